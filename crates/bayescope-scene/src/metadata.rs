//! The description from which the front end builds its controls. It depends on the scene, not on the step.

pub use bayescope_schema::{DataKind, DataSchema};
use serde::Serialize;

use crate::color_role::ColorRole;
use crate::data::summary::{Summary, SummaryKind};
use crate::exercise::ExerciseState;
use crate::message::Message;
pub use crate::parameter::domain::Group;

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "each flag enables one button")]
pub struct SceneMetadata {
    pub demo: &'static str,
    pub step_count: u32,
    /// At normal speed the timeline advances `curve[0] + curve[1] * t` steps per second, so early steps are slowest.
    pub playback_curve: [f64; 2],
    /// The estimated computation time of a step, so that the front end can confirm a long run with the user.
    pub seconds_per_step: f64,
    pub controls: Vec<Control>,
    /// The labels of the buttons that add the observation 0, 1, … through `observe`.
    pub observations: Vec<Message>,
    /// Preset ids. The string `preset.<id>` is the name, and `preset.<id>.notice` the description.
    pub presets: Vec<&'static str>,
    /// The preset that this scene equals, ignoring the `View` group. The default scene has the empty id.
    pub preset: Option<&'static str>,
    /// Built-in dataset ids, named by the strings `sample.<id>` and credited by `sample.<id>.credit`.
    pub builtin_datasets: Vec<&'static str>,
    /// `simulated`, `summary` (typed), `empty` (cleared), `loaded`, `missing` (loaded elsewhere, and not in the link), or a built-in dataset's id.
    pub source: &'static str,
    /// The user's data that `source` can return to, the current ones included: `linked` came in a link, and `loaded`
    /// were loaded last. The string `source.<id>` is the name.
    pub own_sources: Vec<&'static str>,
    /// Like `source`, but `linked` for data that came in a link.
    pub selected_source: &'static str,
    /// Identifies loaded or missing data without revealing them.
    pub fingerprint: Option<String>,
    /// The data's column names.
    pub names: Vec<Message>,
    /// The names of the values 0, 1, …, or empty if the values have none.
    pub categories: Vec<Message>,
    /// Whether `categories` instead have one entry for each column: its labels, separated by line feeds.
    pub has_column_labels: bool,
    /// The index from which columns may have missing cells, if any may.
    pub first_incomplete_column: Option<usize>,
    /// The data that the demo can use, if it takes any.
    pub schema: Option<DataSchema>,
    /// The kinds that `setSummary` accepts.
    pub summary_kinds: Vec<SummaryKind>,
    /// The summary that the data came from.
    pub summary: Option<Summary>,
    /// What `ask` can select, which is empty for a demo that takes no question.
    pub quantities: Vec<QuantityOption>,
    /// Notices for the user, such as that the prior was scaled to the data.
    pub notes: Vec<Message>,
    /// The id of another demo to link to, labeled by the string `related.<id>`.
    pub related: Option<&'static str>,
    /// Whether a posterior is pinned, for a demo that can pin.
    pub pinned: Option<bool>,
    /// Whether the user has added, moved or removed points.
    pub edited: bool,
    /// Whether the data are real and the user set part of the prior or the model, which `scalePrior` would replace.
    pub can_scale_prior: bool,
    pub exercise: ExerciseState,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuantityOption {
    pub label: Message,
    pub is_selected: bool,
    /// Whether it is a count, for which "above" and "at least" differ.
    pub is_discrete: bool,
    /// Whether it depends on the parameter `predict-at`.
    pub has_x: bool,
}

/// One parameter instance, labeled by the string `control.<key>`, whose `{0}` is `instance_index + 1`.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Control {
    pub key: &'static str,
    /// The zero-based index within a repeated parameter, such as the mean of each true cluster.
    pub instance_index: usize,
    /// Its heading is the string `group.<group>`.
    pub group: Group,
    pub widget: Widget,
    pub role: ColorRole,
    /// Whether the control is always visible. The others are in a collapsed section.
    pub primary: bool,
    /// Whether the control is among the settings of its group, and not only in an editor or an alternative.
    pub is_listed: bool,
    /// The key of the control that the user can switch for this one, as a precision for a standard deviation.
    pub alternative_to: Option<&'static str>,
    /// A symmetric matrix has all its entries, in row-major order.
    pub entries: Vec<SliderValue>,
    /// The inverse of the matrix, labeled by `control.<key>.inverse`. The user may edit either.
    pub inverse: Vec<SliderValue>,
    /// A choice's value is an index into these.
    pub options: Vec<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Widget {
    /// One number or a vector: a slider and a text input for each entry.
    Numbers,
    Matrix,
    Choice,
    /// 0 or 1.
    Toggle,
    /// A text input, and a button that calls `reseed`.
    Seed,
    /// A text input. Each entry is a code point. An error's first argument, if a number, is its one-based position.
    Text,
}

/// A number and its slider's range. The text input accepts values beyond the range.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SliderValue {
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// Whether the slider is logarithmic. If it is also `integer`, `min` may be 0, and its scale is ln(1 + value).
    pub log: bool,
    pub integer: bool,
}

/// Returns `[start, growth]` such that `step_count` steps at `start + growth × t` steps per second take `seconds`.
pub(crate) fn compute_playback_curve(step_count: f64, (start, seconds): (f64, f64)) -> [f64; 2] {
    // dt/ds = start + growth × t, so seconds = ln(1 + growth × step_count / start) / growth.
    let growth = (0..40).fold(1.0, |growth, _| libm::log1p(growth * step_count / start) / seconds);
    [start, growth]
}
