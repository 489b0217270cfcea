//! How a panel responds to the pointer. The front end sends only positions, which the session interprets.

use std::rc::Rc;

use bayescope_schema::DataKind;
use serde::Serialize;

use crate::data::dataset::Dataset;
use crate::message::Message;
use crate::parameter::key::ParameterKey;
use crate::parameter::settings::Settings;

pub struct Pointer<'a> {
    pub panel: &'a str,
    /// In the panel's data coordinates.
    pub position: [f64; 2],
    /// In CSS pixels.
    pub hit_radius: f64,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct HitTestResult {
    pub lines: Vec<Message>,
    /// The handle or point that a press would start dragging.
    #[cfg_attr(feature = "js", tsify(optional))]
    pub target: Option<[f64; 2]>,
}

/// Returns the tooltip lines, given a position and, if the pointer is on a point, all of that point's coordinates.
pub type TooltipCallback = Box<dyn Fn([f64; 2], Option<&[f64]>) -> Vec<Message>>;

/// Updates the settings so that a handle moves to the given position.
pub type DragCallback = Rc<dyn Fn(&mut Settings, [f64; 2])>;

/// Given the start of a stroke and a position on it, updates the settings or returns an edit to the data.
pub type BrushCallback = Rc<dyn Fn(&mut Settings, [f64; 2], [f64; 2]) -> Option<CellEdit>>;

/// A new value, which the demo's schema must accept, for one cell of the data.
pub struct CellEdit {
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

#[derive(Default)]
pub struct PanelInteraction {
    pub brush: Option<BrushCallback>,
    pub points: Option<PointLayout>,
    pub click_parameter: Option<ParameterKey>,
    pub tooltip: Option<TooltipCallback>,
    /// Whether the tooltip omits the pointer's y, which is meaningless over a curve or a bar.
    pub hides_y_coordinate: bool,
    /// Whether the tooltip omits both coordinates, because `tooltip` names the cell under the pointer.
    pub hides_coordinates: bool,
}

/// The positions of the first `visible_count` points in a panel.
#[derive(Clone, Copy)]
pub struct PointLayout {
    /// The column along x or, of a series, along y.
    pub x: usize,
    pub y: VerticalLayout,
    pub visible_count: usize,
}

#[derive(Clone, Copy)]
pub enum VerticalLayout {
    Column(usize),
    /// All in one row at this y, for data of one dimension.
    Constant(f64),
    Stacked(DotStack),
    /// A series of values of this `kind` in row order, whose first row is at x = `first_time`.
    Series {
        first_time: f64,
        kind: DataKind,
    },
}

/// A dot plot of categorical observations, stacked in rows in data order.
#[derive(Clone, Copy)]
pub struct DotStack {
    pub dots_per_row: f64,
    /// The x distance between adjacent dots in a row.
    pub spacing: f64,
}

impl DotStack {
    /// The position of the observation with zero-based `index` within `category`. The unit of y is observations.
    pub fn position(self, category: f64, index: f64) -> [f64; 2] {
        let row = (index / self.dots_per_row).floor();
        let offset = index - row * self.dots_per_row - (self.dots_per_row - 1.0) / 2.0;
        [category + offset * self.spacing, (row + 0.5) * self.dots_per_row]
    }
}

impl PointLayout {
    pub fn position(self, data: &Dataset, row: usize) -> [f64; 2] {
        let y = match self.y {
            VerticalLayout::Column(column) => data.columns[column][row],
            VerticalLayout::Constant(y) => y,
            VerticalLayout::Series { first_time, .. } => return [first_time + row as f64, data.columns[self.x][row]],
            VerticalLayout::Stacked(stack) => {
                let column = &data.columns[self.x];
                return stack.position(column[row], column[..row].iter().filter(|&&x| x == column[row]).count() as f64);
            }
        };
        [data.columns[self.x][row], y]
    }
}
