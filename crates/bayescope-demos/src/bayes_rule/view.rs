//! All that the panels of one frame are drawn from.

use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::round;

use super::hypotheses::{Hypotheses, Update};

/// The colors of a pair of hypotheses: orange, then blue.
pub const PAIR_STYLES: [Style; 2] = [Style::cluster(1), Style::cluster(0)];
/// Labels that start, and that end, at their position.
pub const LABEL_FROM: Style = Style::new(ColorRole::Text).variant(MarkVariant::Right);
pub const LABEL_UNTIL: Style = Style::new(ColorRole::Text).variant(MarkVariant::Left);

pub struct View<'a> {
    pub settings: &'a Settings,
    pub context: &'a RenderContext<'a>,
    pub hypotheses: &'a Hypotheses,
    /// The names of the observations 0 and 1.
    pub outcome_names: &'a [Message; 2],
    /// The observations up to this step.
    pub observations: &'a [f64],
    pub success_count: f64,
    /// How much of the latest observation is shown, in (0, 1].
    pub step_fraction: f64,
    /// For displayed numbers.
    pub at_step: Update,
    /// For marks.
    pub interpolated: Update,
}

impl View<'_> {
    pub fn observation_count(&self) -> f64 {
        self.observations.len() as f64
    }

    /// Prior × likelihood of the hypothesis `index`.
    pub fn joint_probability(&self, index: usize) -> f64 {
        self.hypotheses.prior[index] * self.at_step.likelihood[index]
    }

    /// The observations, as "positive" or "heads × 3, tails × 2".
    pub fn describe_observations(&self) -> Message {
        let counts = [self.observation_count() - self.success_count, self.success_count];
        let describe = |outcome: usize| {
            Message::numbers("observed.repeated", &[counts[outcome]]).with_argument(self.outcome_names[outcome].clone())
        };
        match *self.observations {
            [] => "observed.nothing".into(),
            [only] => self.outcome_names[only as usize].clone(),
            [first, ..] if counts[first as usize] == self.observation_count() => describe(first as usize),
            _ => Message::new("observed.both").with_argument(describe(1)).with_argument(describe(0)),
        }
    }

    /// A panel over the unit square, with no axes.
    pub fn create_diagram(&self, id: &'static str, title: &'static str) -> Panel {
        let labels = [Message::default(), Message::default()];
        let mut panel = self.context.create_panel(id, PanelKind::Main, title, [Interval::UNIT; 2], labels);
        (panel.x.ticks, panel.y.ticks) = (Ticks::None, Ticks::None);
        panel
    }
}

/// A probability as a percentage. Within 0.1 % of 0 or of 1 it has as many digits as distinguish it from them.
pub fn format_percentage(probability: f64) -> Message {
    let resolution = (probability / 10.0).min((1.0 - probability) / 2.0).min(0.001);
    if probability > 0.0 && probability < 1e-6 {
        return "percentage.near-zero".into();
    }
    if probability < 1.0 && probability > 1.0 - 1e-6 {
        return "percentage.near-one".into();
    }
    Message::numbers("percentage", &[round::to_resolution(100.0 * probability, 100.0 * resolution)])
}
