//! The trait that a conjugate demo implements, and the posteriors that it draws at one timeline position.

use std::any::Any;
use std::rc::Rc;

use bayescope::{Distribution, Model, Moments, Statistic, Update};

use super::checkpoints::PosteriorCheckpoints;
use crate::credible_region::IntervalRule;
use crate::data::dataset::Dataset;
use crate::frame::{Frame, Style};
use crate::interval::Interval;
use crate::message::Message;
use crate::parameter::key;
use crate::parameter::settings::Settings;
use crate::plot::{RegionShading, RenderContext};
use crate::question::{Quantity, Question};
use crate::results::ResultValue;

/// The model-specific part of a conjugate demo.
pub trait ConjugateDemo: Any {
    /// The demo's own panels, readouts and equations.
    fn draw(&self, snapshot: &PosteriorSnapshot, context: &RenderContext) -> Result<Frame, Message>;

    /// What the user can ask about, given `update`.
    fn quantities(&self, update: &Update, settings: &Settings, data: &Dataset) -> Result<Vec<Quantity>, Message>;

    /// KL(truth ‖ predictive), or `None` if the data are not simulated.
    fn divergence(&self, predictive: &Distribution) -> Option<f64>;

    fn notes(&self) -> Vec<Message> {
        Vec::new()
    }

    /// A field that this demo adds to the results of `update`.
    fn extra_result(&self, _update: &Update) -> Option<(&'static str, ResultValue)> {
        None
    }
}

/// The data and posteriors at one timeline position.
pub struct PosteriorSnapshot<'a> {
    pub settings: &'a Settings,
    pub model: &'a Model,
    /// All the points, of which the first `n` are shown.
    pub data: &'a Dataset,
    /// The range of each column over all the points, so that plot domains are constant during playback.
    pub extents: &'a [Interval],
    /// The number of points shown, including a partially weighted one.
    pub n: usize,
    /// The weight of the latest point, in (0, 1].
    pub step_fraction: f64,
    /// The update with the latest point at weight `step_fraction`, used for plots.
    pub interpolated: Update,
    /// The update with all `n` points at weight 1, used for displayed numbers.
    pub at_step: Update,
    /// The update given no data, not even a summary.
    pub prior: &'a Update,
    /// The sample moments of the first `n` points, and of a summary.
    pub moments: Moments,
    /// The updates at 0, 1, 2, 4, … points, oldest first, each with an opacity that decreases with age.
    pub earlier_updates: Vec<(Update, f64)>,
    /// The pinned update. It is from the same demo, but its K or number of weights may differ.
    pub pinned: Option<&'a Update>,
    pub question: Option<&'a Question>,
    pub(super) checkpoints: &'a Rc<PosteriorCheckpoints>,
}

impl PosteriorSnapshot<'_> {
    /// The first `n` values of `column`.
    pub fn column(&self, column: usize) -> &[f64] {
        &self.data.columns[column][..self.n]
    }

    pub fn latest_point(&self) -> Option<Vec<f64>> {
        self.n.checked_sub(1).map(|row| self.data.point(row))
    }

    /// Whether nothing has been observed, either as a point or in a summary.
    pub fn is_prior(&self) -> bool {
        self.at_step.n == 0.0
    }

    /// Whether the prior is a reference prior, whose width is no scale for an axis, and there are points that give one.
    pub fn has_reference_prior(&self) -> bool {
        self.settings.is_enabled(key::REFERENCE_PRIOR) && self.data.row_count() > 0
    }

    /// Whether the axes span the data instead of following the posterior. They never follow a reference prior.
    pub fn has_fixed_axes(&self) -> bool {
        self.settings.is_enabled(key::FIXED_DOMAIN) || self.is_prior() && self.has_reference_prior()
    }

    pub fn interval_rule(&self) -> IntervalRule {
        IntervalRule::read(self.settings)
    }

    /// See [`Question::region_shading`].
    pub fn region_shading(&self, panel_id: &str) -> RegionShading {
        self.question.map_or(RegionShading::Darker, |question| question.region_shading(panel_id))
    }

    /// See [`Question::extend_range`].
    pub fn extend_to_question(&self, panel_id: &str, range: Interval) -> Interval {
        self.question.map_or(range, |question| question.extend_range(panel_id, range))
    }

    /// The moments that the plotted likelihood depends on, with the latest point at weight `step_fraction`. It is
    /// `None` without data, or if [`Parameter::LIKELIHOOD`](crate::parameter::Parameter::LIKELIHOOD) is off.
    pub fn likelihood_moments(&self) -> Option<Moments> {
        if self.is_prior() || !self.settings.is_enabled(key::LIKELIHOOD) {
            return None;
        }
        let mut moments = self.checkpoints.moments(self.n.saturating_sub(1));
        if let Some(point) = &self.latest_point() {
            moments.add(point, self.step_fraction);
        }
        Some(moments)
    }

    /// The style and legend key of the posterior, or of the prior before any data.
    pub fn posterior_style(&self) -> (Style, &'static str) {
        if self.is_prior() { (Style::PRIOR, "legend.prior") } else { (Style::POSTERIOR, "legend.posterior") }
    }

    /// The update given the first `n` points.
    pub fn update_at(&self, n: usize) -> Result<Update, Message> {
        self.checkpoints.update(n as f64)
    }

    /// The update given all the points, if the y axis is fixed and so must fit the final density at every step.
    pub fn final_update_for_fixed_axis(&self) -> Result<Option<Update>, Message> {
        let has_fixed_axes = self.settings.is_enabled(key::FIXED_DOMAIN) && !self.settings.is_enabled(key::FREE_HEIGHT);
        has_fixed_axes.then(|| self.update_at(self.data.row_count())).transpose()
    }
}
