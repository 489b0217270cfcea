//! Code shared by the univariate conjugate demos: simulation from the true distribution, and sample statistics.

pub mod category_counts;
pub mod handles;
pub mod histogram;
pub mod joint;
pub mod marginal;
pub mod simplex;

use std::rc::Rc;

use bayescope::{Conjugate, Distribution, Gamma, Gaussian, Model, Univariate, Update, divergence};
use bayescope_scene::conjugate::{self, ConjugateDemo, FromSummary, PosteriorSnapshot};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::frame::{ColorRole, Frame, Panel, Style};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{PrefixHistogram, RenderContext};
use bayescope_scene::question::{Quantity, StandardDeviation};
use bayescope_scene::random;

/// Builds the true distribution from a demo's settings.
pub type TruthFactory = fn(&Settings) -> Result<Distribution, Message>;

/// The model-specific functions of a univariate demo.
pub struct UnivariateConfig {
    pub truth: TruthFactory,
    pub draw: fn(&UnivariateView) -> Result<Frame, Message>,
    pub quantities: fn(&Update, &Dataset) -> Result<Vec<Quantity>, Message>,
}

/// The state that a univariate demo's panels are drawn from.
pub struct UnivariateView<'a> {
    pub snapshot: &'a PosteriorSnapshot<'a>,
    pub context: &'a RenderContext<'a>,
    pub truth: Option<&'a Distribution>,
    pub(super) histogram: &'a PrefixHistogram,
    pub(super) rug: &'a PrefixHistogram,
}

struct UnivariateDemo {
    truth: Option<Distribution>,
    config: &'static UnivariateConfig,
    /// The counts behind the data's histogram and rug plot.
    histograms: Rc<[PrefixHistogram; 2]>,
}

pub fn simulate_data(settings: &Settings, truth: TruthFactory) -> Result<Vec<Vec<f64>>, Message> {
    let truth = truth(settings)?;
    let truth = as_univariate(&truth)?;
    Ok(random::simulate_columns(settings, &mut |rng, point| point[0] = truth.sample(rng)))
}

pub fn create_animation(
    input: &AnimationInput,
    model: impl Conjugate<Statistic: FromSummary> + Into<Model> + 'static,
    config: &'static UnivariateConfig,
) -> Result<Box<dyn Animation>, Message> {
    conjugate::create_univariate_animation(input, model, create_demo(input, config)?)
}

fn create_demo(input: &AnimationInput, config: &'static UnivariateConfig) -> Result<Box<dyn ConjugateDemo>, Message> {
    let truth = input.settings.is_simulated.then(|| (config.truth)(input.settings)).transpose()?;
    // Dragging a threshold must not count millions of points again in each frame.
    let previous = conjugate::find_reusable_demo::<UnivariateDemo>(input).filter(|_| input.has_same_results);
    let histograms = previous.map(|previous| previous.histograms.clone()).unwrap_or_default();
    Ok(Box::new(UnivariateDemo { truth, config, histograms }))
}

/// The Gaussian whose parameters are `mean_key` and `precision_key`.
pub fn read_gaussian(settings: &Settings, [mean_key, precision_key]: [ParameterKey; 2]) -> Result<Gaussian, Message> {
    Ok(Gaussian::new(settings.number(mean_key), settings.number(precision_key))?)
}

pub fn as_univariate(distribution: &Distribution) -> Result<&dyn Univariate, Message> {
    distribution.univariate().ok_or_else(|| "problem.mismatch".into())
}

impl ConjugateDemo for UnivariateDemo {
    fn draw(&self, snapshot: &PosteriorSnapshot, context: &RenderContext) -> Result<Frame, Message> {
        (self.config.draw)(&UnivariateView {
            snapshot,
            context,
            truth: self.truth.as_ref(),
            histogram: &self.histograms[0],
            rug: &self.histograms[1],
        })
    }

    fn quantities(&self, update: &Update, _: &Settings, data: &Dataset) -> Result<Vec<Quantity>, Message> {
        (self.config.quantities)(update, data)
    }

    fn divergence(&self, predictive: &Distribution) -> Option<f64> {
        divergence::between(self.truth.as_ref()?, predictive)
    }
}

impl UnivariateView<'_> {
    /// The number of observations, including those of a summary.
    pub fn n(&self) -> f64 {
        self.snapshot.at_step.n
    }

    pub fn number(&self, key: ParameterKey) -> f64 {
        self.snapshot.settings.number(key)
    }

    /// A parameter of the truth, if there is one.
    pub fn true_parameter(&self, key: ParameterKey) -> Option<f64> {
        self.truth.map(|_| self.number(key))
    }

    pub fn sample_mean(&self) -> Option<f64> {
        (!self.snapshot.is_prior()).then(|| self.snapshot.moments.mean()[0])
    }

    /// Σ x.
    pub fn sum(&self) -> f64 {
        self.n() * self.snapshot.moments.mean()[0]
    }

    /// Σ (x − `center`)².
    pub fn sum_of_squares_about(&self, center: f64) -> f64 {
        let difference = self.snapshot.moments.mean()[0] - center;
        self.snapshot.moments.scatter()[0] + self.n() * difference * difference
    }

    /// Labels a data panel that has neither points nor a true distribution.
    pub fn add_empty_label(&self, panel: &mut Panel) {
        if self.snapshot.is_prior() && self.truth.is_none() {
            panel.add_label(
                "status.prior".into(),
                &panel.domain().map(|range| range.lerp(0.5)),
                Style::new(ColorRole::Faint),
            );
        }
    }

    /// The mean of `distribution`, with the credible interval that the user chose.
    pub fn format_estimate(&self, distribution: &dyn Univariate) -> Message {
        self.snapshot.interval_rule().format_estimate(distribution)
    }

    pub fn name(&self) -> Message {
        self.snapshot.data.names[0].clone()
    }
}

/// Adds readouts of a precision and of the corresponding standard deviation.
pub fn add_precision_readouts(frame: &mut Frame, view: &UnivariateView, posterior: &Gamma) {
    frame.add_readout("readout.precision", view.format_estimate(posterior));
    frame.add_readout("readout.deviation", view.format_estimate(&StandardDeviation(*posterior)));
}
