//! The distribution explorer: a timeline of samples from one distribution, their running mean, and the likelihoods that
//! they define.

pub mod declaration;
mod density;
mod running_mean;
mod sampled_likelihoods;
mod samples;
mod view;

use bayescope::Distribution;
use bayescope::plain::Plain;
use bayescope_scene::demo::Animation;
use bayescope_scene::frame::{Frame, PanelKind};
use bayescope_scene::iterative::timeline::StepPosition;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::question::{self, IntervalRule, Quantity, QuantitySource, Question};
use bayescope_scene::results::{ResultValue, Results};
use bayescope_scene::typed_array::Float64Buffer;
use samples::Samples;
use view::ExplorerView;
pub use view::TextKeys;

use crate::keys;

struct DistributionExplorer {
    settings: Settings,
    distribution: Distribution,
    samples: Samples,
    text_keys: &'static TextKeys,
}

pub fn create_animation(
    settings: &Settings,
    distribution: Distribution,
    text_keys: &'static TextKeys,
) -> Result<Box<dyn Animation>, Message> {
    let samples = Samples::new(&distribution, settings.number(keys::SEED) as u32, settings.integer(keys::SAMPLE_SIZE))?;
    Ok(Box::new(DistributionExplorer { settings: settings.clone(), distribution, samples, text_keys }))
}

impl Animation for DistributionExplorer {
    fn step_count(&self) -> u32 {
        self.samples.count() as u32
    }

    fn playback_speed(&self) -> (f64, f64) {
        (2.0, 16.0)
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let Self { settings, distribution, samples, text_keys } = &*self;
        let StepPosition { step, fraction } = StepPosition::from_time(t);
        let question = Question::read(settings, &|| self.quantities(step));
        let view = ExplorerView {
            distribution,
            samples,
            text_keys,
            context,
            interval_rule: IntervalRule::read(settings),
            question: question.as_ref(),
            n: step as usize,
            step_fraction: fraction,
        };
        let mut frame = Frame { status: Message::numbers("status.draws", &[step.into()]), ..Frame::default() };
        frame.panels.push(view.draw_distribution_panel());
        frame.panels.extend(view.draw_likelihood_panel());
        // Every family has two primary panels, so that the controls do not move when the family changes.
        let panel_kind = if frame.panels.len() == 1 { PanelKind::Main } else { PanelKind::Minor };
        frame.panels.push(view.draw_running_mean_panel(panel_kind));
        view.add_moment_readouts(&mut frame);
        if let Some(question) = &question {
            question.draw(&mut frame, context);
        }
        for key in text_keys.equations {
            frame.add_equation(key, Vec::new());
        }
        Ok(frame)
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let columns = self.samples.coordinates.iter().map(|coordinate| coordinate.values[..step as usize].to_vec());
        let mut results = Results(vec![
            ("distribution", ResultValue::Plain(self.distribution.to_value())),
            ("data", ResultValue::Columns(columns.map(Float64Buffer).collect())),
            ("n", ResultValue::Number(step.into())),
        ]);
        question::add_results(&mut results, &self.settings, &self.quantities(step));
        Ok(results)
    }

    /// A univariate family has one, unless its values are categories, which have no order.
    fn quantities(&self, _step: u32) -> Vec<Quantity> {
        const NAME: &str = "quantity.value";
        let label = self.samples.names().swap_remove(0);
        let quantity = match self.distribution {
            Distribution::Binomial(d) => Quantity::new(NAME, label, d),
            Distribution::Poisson(d) => Quantity::new(NAME, label, d),
            Distribution::NegativeBinomial(d) => Quantity::new(NAME, label, d),
            Distribution::Beta(d) => Quantity::new(NAME, label, d),
            Distribution::Gamma(d) => Quantity::new(NAME, label, d),
            Distribution::Gaussian(d) => Quantity::new(NAME, label, d),
            Distribution::StudentT(d) => Quantity::new(NAME, label, d),
            _ => return Vec::new(),
        };
        vec![quantity.with_source(QuantitySource::Distribution).in_panel("distribution")]
    }

    fn column_names(&self) -> Option<Vec<Message>> {
        Some(self.samples.names())
    }

    fn related_demo(&self) -> Option<&'static str> {
        Some(self.text_keys.demo)
    }
}
