//! One quantity's posterior mean and interval, as text, as a result and as marks.

use bayescope::sampler::{Draws, ParameterSummary};
use bayescope_scene::interval::Interval;
use bayescope_scene::results::{ResultValue, Results};
use bayescope_scene::{Message, Panel, Style};

#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    /// The equal-tailed 95 % interval.
    pub interval: Interval,
}

#[derive(Clone, Copy)]
pub enum Orientation {
    Horizontal,
    Vertical,
}

impl Estimate {
    pub fn from_summary(summary: &ParameterSummary) -> Self {
        Self { mean: summary.mean, interval: Interval::new(summary.interval.0, summary.interval.1) }
    }

    /// `draws` must not be empty.
    pub fn from_draws(draws: &[f64]) -> Self {
        let (min, max) = Draws::compute_interval(draws, 0.95);
        Self { mean: draws.iter().sum::<f64>() / draws.len() as f64, interval: Interval::new(min, max) }
    }

    /// `factor` is positive.
    pub fn scale_by(self, factor: f64) -> Self {
        let Interval { min, max } = self.interval;
        Self { mean: self.mean * factor, interval: Interval::new(min * factor, max * factor) }
    }

    pub fn width(self) -> f64 {
        self.interval.width()
    }

    pub fn to_result(self) -> ResultValue {
        ResultValue::Object(Results(vec![
            ("mean", ResultValue::Number(self.mean)),
            ("interval", ResultValue::Numbers(vec![self.interval.min, self.interval.max])),
        ]))
    }

    /// The message `key`, with the mean and the endpoints. Monte Carlo error would make further digits meaningless.
    pub fn format(self, key: &'static str) -> Message {
        let Interval { min, max } = self.interval;
        Message::all_rounded(key, &[self.mean, min, max], self.interval.width())
    }

    /// Draws the interval as a line and the mean as a dot, at `position` on the other axis.
    pub fn draw(self, panel: &mut Panel, orientation: Orientation, position: f64, [line, dot]: [Style; 2]) {
        let to_point = |value: f64| match orientation {
            Orientation::Horizontal => [value, position],
            Orientation::Vertical => [position, value],
        };
        panel.add_line([to_point(self.interval.min), to_point(self.interval.max)].concat(), line);
        panel.add_dots(&to_point(self.mean), dot);
    }
}
