//! A demo's static declaration, and the animation that it creates for a scene.

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use bayescope_schema::DataSchema;

use crate::data::builtin::BuiltinDataset;
use crate::data::dataset::Dataset;
use crate::frame::Frame;
use crate::message::Message;
use crate::parameter::declaration::Parameter;
use crate::parameter::key::ParameterKey;
use crate::parameter::settings::Settings;
use crate::plot::RenderContext;
use crate::prior_search::SearchTask;
use crate::question::Quantity;
use crate::results::{ResultColumn, Results};

pub struct Demo {
    pub id: &'static str,
    /// Identifies the demo in links. It must never change.
    pub link_code: u8,
    /// The parameters that a version 1 link stores, in their stored order, from [`crate::compute_parameter_ids`].
    /// It is empty for a demo that is newer than version 1.
    pub version1_parameter_ids: &'static [u16],
    /// Links store values by key: never remove or rename one, and see [`Parameter::if_absent`] before adding one.
    pub parameters: &'static [Parameter],
    pub presets: &'static [Preset],
    pub data: Option<DataConfig>,
    /// Updates the parameters that depend on the one with this key, which the user has just set. After a change of
    /// data source the key is `None`.
    pub update_dependents: fn(&mut Settings, Option<ParameterKey>),
    pub create_animation: fn(&AnimationInput) -> Result<Box<dyn Animation>, Message>,
}

impl Demo {
    /// The key of the declared parameter whose string form is `text`.
    pub(crate) fn find_key(&self, text: &str) -> Option<ParameterKey> {
        self.parameters.iter().map(|parameter| parameter.key).find(|key| key.0 == text)
    }
}

/// Demos that share most of their code. Each group is linked as one engine, so that a figure downloads only its own.
pub type DemoGroup = &'static [&'static Demo];

pub fn iter_demos(groups: &'static [DemoGroup]) -> impl Iterator<Item = &'static Demo> {
    groups.iter().copied().flatten().copied()
}

pub struct DataConfig {
    pub schema: DataSchema,
    /// Links store a dataset's index in this list, so append new ones.
    pub builtin_datasets: &'static [&'static BuiltinDataset],
    /// Samples `schema.default_column_count` columns, with [`crate::random::simulate_columns`]. It may read only the
    /// `Truth` and `Model` groups.
    pub simulate_data: fn(&Settings) -> Result<Vec<Vec<f64>>, Message>,
    /// Sets the prior and the known quantities to data-dependent short decimals. Values that the user set are already
    /// present, and [`Settings::set_unchecked`] skips them: see [`Settings::is_user_set`].
    pub scale_prior_to_data: fn(&mut Settings, &Dataset),
    /// Continues `scale_prior_to_data` with work that takes longer than a time slice.
    pub search_prior: Option<fn(Settings, Dataset) -> SearchTask>,
    /// Whether each step adds one observation. Otherwise every step uses all the points.
    pub is_sequential: bool,
}

/// A named scene, defined by its differences from the default scene.
pub struct Preset {
    pub id: &'static str,
    pub builtin_dataset: Option<&'static BuiltinDataset>,
    /// Applied in order, after the prior has been scaled to `builtin_dataset`, if there is one.
    pub values: &'static [(ParameterKey, &'static [f64])],
    /// Extra points, each with its index in the edited data.
    pub points: &'static [(usize, &'static [f64])],
}

impl Preset {
    pub const fn new(id: &'static str, values: &'static [(ParameterKey, &'static [f64])]) -> Self {
        Self { id, builtin_dataset: None, values, points: &[] }
    }

    pub const fn with_builtin_dataset(mut self, dataset: &'static BuiltinDataset) -> Self {
        self.builtin_dataset = Some(dataset);
        self
    }

    pub const fn with_points(mut self, points: &'static [(usize, &'static [f64])]) -> Self {
        self.points = points;
        self
    }
}

/// The input of [`Demo::create_animation`]. `settings` has been validated.
pub struct AnimationInput<'a> {
    pub settings: &'a Settings,
    /// The data with the user's edits applied.
    pub data: &'a Dataset,
    /// The result of [`Animation::pinned_state`] for the pinned scene.
    pub pinned: Option<Rc<dyn Any>>,
    /// The animation that this one replaces, with the time last drawn.
    pub previous: Option<(&'a dyn Any, f64)>,
    /// Only the view has changed, so `previous` has the same results.
    pub has_same_results: bool,
    /// A gesture is in progress, so a fast approximation is acceptable. The animation is recreated on release.
    pub is_preview: bool,
}

/// Returns the milliseconds since an arbitrary fixed origin.
pub type Clock = fn() -> f64;

/// The timeline of one scene. A frame depends only on `t` and the render context, so any mutable state is a cache.
pub trait Animation: Any {
    fn step_count(&self) -> u32;

    /// The step at which the default scene and each preset open.
    fn initial_step(&self) -> u32 {
        0
    }

    /// The number of timeline steps in one iteration. When it changes, the session stays on the same iteration.
    fn steps_per_iteration(&self) -> u32 {
        1
    }

    /// The initial steps per second, and the maximum duration of the timeline in seconds.
    fn playback_speed(&self) -> (f64, f64) {
        (1.5, 24.0)
    }

    fn seconds_per_step(&self) -> f64 {
        0.0
    }

    /// Computes toward `t` until `clock` passes `deadline`, and returns the completed fraction.
    fn compute_until(&mut self, _t: f64, _clock: Clock, _deadline: f64) -> f64 {
        1.0
    }

    /// Whether an unfinished computation has reached a stage that can be drawn, and that no earlier call reported.
    fn advance_interim_stage(&mut self) -> bool {
        false
    }

    /// `t` is within the timeline. [`Self::compute_until`] has returned 1 for it, or [`Self::advance_interim_stage`]
    /// has just returned `true`.
    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message>;

    fn results(&mut self, step: u32) -> Result<Results, Message>;

    /// What was inferred about each of the `rows` of the scene's data, for export beside the user's own rows. Every
    /// range of one step gives the same columns. [`Self::compute_until`] has returned 1 for `step`.
    fn row_results(&mut self, _step: u32, _rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        Ok(Vec::new())
    }

    /// What the user can ask about at `step`, in a demo that declares its parameters with [`crate::with_question`].
    fn quantities(&self, _step: u32) -> Vec<Quantity> {
        Vec::new()
    }

    /// Whether the inference includes [`Dataset::statistic`], so that the user may type one.
    fn accepts_statistic(&self) -> bool {
        false
    }

    /// The state to keep on screen when the user pins `step`, or `None` if the demo does not support pinning.
    fn pinned_state(&self, _step: u32) -> Option<Rc<dyn Any>> {
        None
    }

    /// The column names of the results' `data`, if that field is not the scene's dataset.
    fn column_names(&self) -> Option<Vec<Message>> {
        None
    }

    /// The names of the observations 0, 1, …, if they are not those of the scene's dataset.
    fn category_names(&self) -> Option<Vec<Message>> {
        None
    }

    /// Adapts the declared controls to the data: it may remove some, or change their widgets and ranges.
    fn adjust_controls(&self, _controls: &mut Vec<crate::metadata::Control>) {}

    /// Adjusts a `point` that the pointer has added, or has moved from `row`, to one that the model accepts.
    fn constrain_point(&self, _point: &mut [f64], _row: Option<usize>) {}

    /// The id of another demo to link to from this scene.
    fn related_demo(&self) -> Option<&'static str> {
        None
    }

    fn notes(&self) -> Vec<Message> {
        Vec::new()
    }
}
