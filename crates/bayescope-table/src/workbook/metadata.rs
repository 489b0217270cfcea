//! The properties of a worksheet that affect its values, and that calamine's cell readers do not report.

use calamine::Dimensions;

use crate::source::HiddenRanges;

#[derive(Default)]
pub(super) struct SheetMetadata {
    pub hidden: HiddenRanges,
    pub merged: Vec<Dimensions>,
    /// The `(row, column)` of each formula without a cached result, in ascending order.
    pub uncomputed: Vec<(u32, u32)>,
}
