//! The state of a pointer gesture in progress.

use crate::frame::{Handle, Panel, Ticks};
use crate::interaction::{BrushCallback, PointLayout};
use crate::interval::PlotDomain;
use crate::parameter::key::ParameterKey;
use crate::round;

pub struct Gesture {
    /// Each panel's id and domain when the gesture began.
    pub frozen_domains: Vec<(&'static str, PlotDomain)>,
    pub drag: Option<DragState>,
}

#[derive(Clone)]
pub struct DragState {
    pub target: DragTarget,
    /// The target's position minus the pointer's at the start, so that the target does not jump.
    pub offset: [f64; 2],
    pub snapper: CoordinateSnapper,
}

#[derive(Clone)]
pub enum DragTarget {
    Handle(Handle),
    /// The point in this row of the edited data.
    Point(PointLayout, usize),
    /// An integer parameter that follows the pointer's x.
    Parameter(ParameterKey),
    Brush(Stroke),
}

#[derive(Clone)]
pub struct Stroke {
    pub apply_brush: BrushCallback,
    pub start: [f64; 2],
    pub latest: [f64; 2],
}

/// Converts a position in a panel to values that are within its domain and rounded to about one pixel.
#[derive(Clone, Copy)]
pub struct CoordinateSnapper {
    domain: PlotDomain,
    pub pixel_size: [f64; 2],
    is_log: [bool; 2],
}

impl CoordinateSnapper {
    pub fn new(panel: &Panel) -> Self {
        Self {
            domain: panel.domain(),
            pixel_size: panel.pixel_size(),
            is_log: [&panel.x, &panel.y].map(|axis| axis.ticks == Ticks::Log),
        }
    }

    /// The value of `position` along `axis`. On a logarithmic axis it is 10 to the power of the coordinate.
    pub fn snap_coordinate(&self, position: [f64; 2], axis: usize) -> f64 {
        let value = self.domain[axis].clamp(position[axis]);
        if self.is_log[axis] {
            round::to_significant_digits(libm::exp(value * std::f64::consts::LN_10), 3)
        } else {
            round::to_resolution(value, self.pixel_size[axis])
        }
    }
}
