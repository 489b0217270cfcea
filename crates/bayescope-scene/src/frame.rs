//! The data that the front end renders: panels of marks in data coordinates, readouts and equations.

use serde::Serialize;

pub use crate::color_role::ColorRole;
use crate::interaction::{DragCallback, PanelInteraction};
use crate::message::Message;
use crate::parameter::key::ParameterKey;
use crate::typed_array::{ByteBuffer, Float64Buffer};

#[derive(Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Frame {
    /// The timeline position, such as "12 observations" or "iteration 3: assign".
    pub status: Message,
    pub panels: Vec<Panel>,
    /// The figure's table of numbers.
    pub readouts: Vec<Readout>,
    pub equations: Vec<Equation>,
    #[cfg_attr(feature = "js", tsify(optional))]
    pub question: Option<QuestionView>,
    /// Why the results cannot be trusted, and the remedy. The page shows it as a banner.
    #[cfg_attr(feature = "js", tsify(optional))]
    pub warning: Option<Message>,
}

/// The answer to the scene's question at this step.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct QuestionView {
    /// The id of the panel that shows it.
    pub panel: &'static str,
    /// The probability, unless only the interval is asked for.
    pub answer: Option<Message>,
    /// The quantity's mean and credible interval.
    pub estimate: Message,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Readout {
    pub label: Message,
    pub value: Message,
}

/// A TeX entry of the string tables, whose `\slot{0}`, `\slot{1}`, … take the current numbers.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Equation {
    /// The string `key` is the TeX source, and `key.title` its heading.
    pub key: &'static str,
    pub slots: Vec<Slot>,
}

/// One number, or a row-major matrix; a vector has one column.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Slot {
    pub values: Vec<f64>,
    pub columns: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Panel {
    pub id: &'static str,
    pub kind: PanelKind,
    pub title: Message,
    /// A one-line description of the panel at this step.
    pub caption: Message,
    pub x: Axis,
    pub y: Axis,
    /// From back to front. Every coordinate is finite, and paths are already clipped near the domain.
    pub marks: Vec<Mark>,
    pub legend: Vec<LegendEntry>,
    pub handles: Vec<Handle>,
    /// What a click away from any handle or point does.
    pub click: ClickAction,
    /// The plot area in CSS pixels.
    #[serde(skip)]
    pub size: [f64; 2],
    #[serde(skip)]
    pub interaction: PanelInteraction,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum PanelKind {
    /// Large, and in a row with the other main panels.
    Main,
    /// A short chart, in rows beneath the others.
    Minor,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ClickAction {
    Nothing,
    /// Adds a point. Points can be dragged, removed and sprayed here too.
    Add,
    /// Sets a parameter to the value clicked.
    Choose,
    /// Edits the cells of a matrix, as does a drag.
    Paint,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Axis {
    pub min: f64,
    pub max: f64,
    pub label: Message,
    pub ticks: Ticks,
    /// If not empty, the ticks are 0, 1, … and carry these names.
    pub names: Vec<Message>,
    /// Ticks and grid lines start here, which leaves the rest of the axis to marks with another scale.
    #[serde(rename = "tickMin", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "js", tsify(optional))]
    pub tick_min: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Ticks {
    Linear,
    Integer,
    /// Coordinates are base-10 logarithms, and ticks show the values themselves.
    Log,
    /// No axis line, ticks or grid.
    None,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Mark {
    pub shape: Shape,
    pub style: Style,
    /// Pairs of x and y.
    pub xy: Float64Buffer,
    /// RGBA bytes, not premultiplied: an image's pixels from its top row down, or a color for each dot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rgba: Option<ByteBuffer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Line,
    /// A polygon, filled by the even-odd rule.
    Area,
    /// Filled rectangles, each from two opposite corners.
    Bars,
    Dots,
    /// `text` at or near one of the positions in `xy`, clear of curves and of earlier labels. If there is no such space,
    /// it is omitted.
    Label,
    /// `rgba` without smoothing, from the lower left to the upper right corner in `xy`; `style.size` pixels wide.
    Image,
    /// Like `Image`, but `rgba` has one byte for each cell: 0 if it is missing, or else its position on the color scale,
    /// from 1 to 255. The front end's theme supplies the colors.
    HeatMap,
    /// Each argument of `text`, centered between two points of `xy` and shrunk to fit. `style.size` is the font size.
    Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Style {
    pub role: ColorRole,
    /// The palette index for [`ColorRole::Cluster`].
    pub cluster: u8,
    pub opacity: f64,
    /// A line's width or a dot's radius, in CSS pixels.
    pub size: f64,
    pub variant: MarkVariant,
}

/// A line's dash pattern, a dot's symbol, a label's placement relative to its position, or a heat map's color scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum MarkVariant {
    /// A solid line, a disc, a centered label, a sequential scale in the role's color.
    Plain,
    Dashed,
    Dotted,
    Ring,
    Cross,
    Square,
    Triangle,
    Diamond,
    /// A short vertical stroke.
    Tick,
    Above,
    Below,
    Left,
    Right,
    /// A scale with one hue below its center and another above.
    Diverging,
    /// A sequential scale whose missing cells are transparent.
    Overlay,
    /// In a legend, the symbol of a heat map's missing cells.
    Missing,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct LegendEntry {
    pub shape: Shape,
    pub style: Style,
    pub text: Message,
}

/// A parameter that can be dragged. The front end draws the handle, and exports omit it.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Handle {
    pub x: f64,
    pub y: f64,
    pub role: ColorRole,
    /// The parameter's key.
    #[cfg_attr(feature = "js", tsify(type = "string"))]
    pub key: ParameterKey,
    /// The indices of the parameter's entries that a drag sets to x and to y.
    #[serde(skip)]
    pub element_indices: [Option<usize>; 2],
    #[serde(skip)]
    pub(crate) on_drag: Option<DragCallback>,
}
