//! Limits and identifiers that all of the mixture code shares.

pub use bayescope_schema::MAX_DIMENSION;

/// The largest K.
pub const MAX_CLUSTERS: usize = 32;
/// The label of a point that is in no cluster.
pub const UNASSIGNED: u8 = u8::MAX;

/// The streams of random numbers. Saved links depend on the first three.
pub(super) mod stream {
    pub const START: u32 = 0;
    pub const PARAMETERS: u32 = 1;
    pub const LABELS: u32 = 2;
    pub const SELECTION: u32 = 3;
}
