//! What the panels of one frame are drawn from.

use bayescope_scene::frame::Style;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;

use super::analysis::Analysis;
use super::groups::GroupSummary;
use super::parameters::{GOAL, Input, Outcome};
use super::timeline::GroupTimeline;

pub const GROUP_STYLES: [Style; 2] = [Style::cluster(0), Style::cluster(1)];

pub struct View<'a> {
    pub context: &'a RenderContext<'a>,
    pub settings: &'a Settings,
    pub outcome: Outcome,
    pub timeline: &'a GroupTimeline,
    pub names: [Message; 2],
    /// The data at the current step.
    pub summaries: [GroupSummary; 2],
    /// The analysis at the current step, if the posteriors are proper.
    pub at_step: Option<&'a Analysis>,
}

impl View<'_> {
    /// The true values of A and B, if they are known and may be shown.
    pub fn truths(&self) -> Option<[f64; 2]> {
        let is_known = self.settings.is_simulated && Input::from_settings(self.settings) == Input::Simulated;
        is_known.then(|| self.outcome.true_values(self.settings))
    }

    /// The message `key`, with the names of A and B as its first two arguments.
    pub fn format_with_names(&self, key: &'static str) -> Message {
        self.names.iter().cloned().fold(Message::new(key), Message::with_argument)
    }

    /// The title of an axis of proportions, rates or means.
    pub fn format_axis(&self) -> Message {
        if Input::from_settings(self.settings) == Input::Table {
            let key = self.outcome.select(["axis.proportion-of", "axis.rate-of", "axis.mean-of"]);
            Message::new(key).with_argument(self.timeline.data.names[1].clone())
        } else {
            self.outcome.select(["axis.proportion", "axis.rate", "axis.mean"]).into()
        }
    }

    /// Puts the losses of choosing A and B for a higher value in the order that the user's goal gives them.
    pub fn apply_goal(&self, mut losses: [f64; 2]) -> [f64; 2] {
        if self.settings.is_enabled(GOAL) {
            losses.reverse();
        }
        losses
    }
}
