//! A Gibbs chain and a mean-field fit of one known Gaussian, step by step.

pub mod declaration;
mod panels;

use bayescope::approximation::{ApproximationState, Approximations, GibbsChain, MeanField};
use bayescope::iterative::Schedule;
use bayescope::{Gaussian, Moments, MvGaussian, PositiveDefinite, Statistic, divergence};
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::frame::{Frame, Slot};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::{self, CheckpointedRun, FrameInput, IterativeDemo, RunConfig, Timeline, Tracer};
use bayescope_scene::message::Message;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultValue, Results};
use bayescope_scene::typed_array::Float64Buffer;
use panels::{Divergences, View};

use crate::keys;

/// Until then the chain keeps a coordinate of its start.
const FIRST_SAMPLE: usize = 2;
/// Three samples are the fewest that span the plane.
const FIRST_SUMMARY: usize = FIRST_SAMPLE + 2;

/// A step takes about a microsecond to recompute, so few checkpoints are worth their memory.
const MAX_CHECKPOINT_COUNT: u32 = 500;

struct ApproximationDemo {
    inference: Approximations,
    target: MvGaussian,
    correlation: f64,
    step_count: u32,
    seed: u32,
}

/// Every step of both approximations, as columns for drawing.
#[derive(Clone)]
struct History {
    target: MvGaussian,
    step_count: usize,
    /// The chain's position after each step, from its start.
    chain: [Vec<f64>; 2],
    factors: Vec<[Gaussian; 2]>,
    sample_moments: Moments,
    divergences: Divergences,
    next_charted_step: usize,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    let (variances, correlation) = (settings.numbers(keys::VARIANCES), settings.number(keys::CORRELATION));
    let off_diagonal = correlation * (variances[0] * variances[1]).sqrt();
    let covariance = PositiveDefinite::new("covariance", 2, &[variances[0], off_diagonal, off_diagonal, variances[1]])?;
    let target = MvGaussian::new(settings.numbers(keys::MEAN).to_vec(), covariance.inverse())?;
    let inference = Approximations::new(&target, settings.numbers(keys::START))?;
    let (step_count, seed) = (settings.integer(keys::STEPS) as u32, settings.number(keys::SEED) as u32);
    iterative::create_animation(input, |_| Ok(ApproximationDemo { inference, target, correlation, step_count, seed }))
}

impl Tracer for History {
    type Inference = Approximations;
    type Record = ();
    type Annotation = ();

    fn record(&mut self, ApproximationState { step, gibbs, mean_field }: &ApproximationState, _: bool) {
        let step = *step as usize;
        self.chain.iter_mut().zip(gibbs.point()).for_each(|(column, &value)| column.push(value));
        self.factors.push([mean_field.factors()[0], mean_field.factors()[1]]);
        if step >= FIRST_SAMPLE {
            self.sample_moments.add(gibbs.point(), 1.0);
        }
        // Every early step is charted, and later ones at a steady ratio.
        if step == self.next_charted_step || step == self.step_count {
            let summary = GibbsChain::summary(&self.sample_moments).filter(|_| step >= FIRST_SUMMARY);
            for (curve, q) in self.divergences.iter_mut().zip([summary, MeanField::product(mean_field.factors()).ok()])
            {
                curve.extend(q.iter().flat_map(|q| panels::compute_chart_point(step as f64, q, &self.target)));
            }
            self.next_charted_step = step + 1 + step / 50;
        }
    }
}

impl History {
    fn point(&self, step: usize) -> [f64; 2] {
        [self.chain[0][step], self.chain[1][step]]
    }

    fn samples(&self, step: usize) -> [&[f64]; 2] {
        [0, 1].map(|axis| &self.chain[axis][FIRST_SAMPLE.min(step + 1)..=step])
    }

    /// The Gaussian fitted to the samples up to `step`, of which the last has this weight.
    fn fit_samples(&self, step: usize, weight: f64) -> Option<MvGaussian> {
        if step < FIRST_SUMMARY {
            return None;
        }
        let mut moments = Moments::empty(2);
        moments.add_rows(&[&self.chain[0], &self.chain[1]], FIRST_SAMPLE..step);
        moments.add(&self.point(step), weight);
        GibbsChain::summary(&moments)
    }

    /// The factors a `fraction` of the way through `step`.
    fn interpolate_factors(&self, step: usize, fraction: f64) -> Result<MvGaussian, Message> {
        let (from, to) = (self.factors[step.saturating_sub(1)], self.factors[step]);
        let interpolate = |axis: usize| {
            let deviation =
                Interval::new(to[axis].standard_deviation(), from[axis].standard_deviation()).lerp(1.0 - fraction);
            Gaussian::new(
                Interval::new(to[axis].mean(), from[axis].mean()).lerp(1.0 - fraction),
                1.0 / (deviation * deviation),
            )
        };
        Ok(MeanField::product(&[interpolate(0)?, interpolate(1)?])?)
    }

    fn add_numbers(&self, frame: &mut Frame, step: usize, view: &View) {
        let (summary, product) = (view.summary_at_step.as_ref(), &view.product_at_step);
        let divergence = |q: &MvGaussian| Message::number(divergence::gaussians(q, &self.target));
        frame.add_readout("readout.gibbs", summary.map_or("readout.too-few".into(), divergence));
        frame.add_readout("readout.mean-field", divergence(product));
        frame.add_readout("readout.samples", Message::numbers("precise", &[view.samples[0].len() as f64]));
        frame.add_readout("readout.limit", Message::number(view.min_divergence()));
        for axis in 0..2 {
            let deviation = |q: &MvGaussian| Message::number(q.coordinate(axis).standard_deviation());
            let value = Message::new("readout.deviations").with_argument(deviation(&self.target));
            let value =
                value.with_argument(summary.map_or(Message::literal("–"), deviation)).with_argument(deviation(product));
            frame.add_readout(Message::numbers("readout.deviation", &[axis as f64 + 1.0]), value);
        }

        frame.add_equation(
            "equation.target",
            vec![Slot::vector(self.target.mean()), Slot::matrix(self.target.precision())],
        );
        // At the start, the equations show the step to come.
        let (before, axis) = (step.saturating_sub(1), view.axis);
        let centers = self.factors[before].map(|factor| factor.mean());
        for (key, point) in [("equation.gibbs", self.point(before)), ("equation.mean-field", centers)] {
            let next = self.target.conditional(axis, &point);
            let numbers = [axis as f64 + 1.0, 2.0 - axis as f64, point[1 - axis], next.mean(), 1.0 / next.precision()];
            frame.add_scalar_equation(key, &numbers);
        }
        let numbers = [divergence::gaussians(product, &self.target), view.min_divergence()];
        frame.add_scalar_equation("equation.divergence", &numbers);
    }
}

impl IterativeDemo for ApproximationDemo {
    type Tracer = History;

    const CAN_PIN: bool = true;

    fn create_runs(&self) -> Result<Vec<CheckpointedRun<History>>, Message> {
        let history = History {
            target: self.target.clone(),
            step_count: self.step_count as usize,
            chain: Default::default(),
            factors: Vec::new(),
            sample_moments: Moments::empty(2),
            divergences: Divergences::default(),
            next_charted_step: 0,
        };
        // The divergence chart shows the whole run from the first frame.
        let config = RunConfig {
            schedule: Schedule::unthinned(self.step_count, None),
            seed: self.seed,
            precomputed_iterations: self.step_count,
            max_checkpoint_count: MAX_CHECKPOINT_COUNT,
        };
        Ok(vec![CheckpointedRun::new(self.inference.clone(), history, config)])
    }

    fn timeline(&self) -> Timeline {
        Timeline { iteration_count: self.step_count, steps_per_iteration: 1, playback_speed: (1.0, 30.0) }
    }

    fn draw(&mut self, input: &FrameInput<History>, context: &RenderContext) -> Result<Frame, Message> {
        let (history, step, fraction) =
            (input.runs[0].tracer(), input.position.iteration as usize, input.position.fraction);
        let before = step.saturating_sub(1);
        let view = View {
            context,
            target: &self.target,
            correlation: self.correlation,
            step,
            fraction,
            axis: before % 2,
            chain: [&history.chain[0][..=step], &history.chain[1][..=step]],
            samples: history.samples(step),
            factors: &history.factors[..=step],
            summary: history.fit_samples(step, fraction),
            product: history.interpolate_factors(step, fraction)?,
            summary_at_step: history.fit_samples(step, 1.0),
            product_at_step: MeanField::product(&history.factors[step])?,
        };
        let pinned = input.pinned_runs.first().map(|run| &run.tracer().divergences);
        let mut panels = vec![view.draw_gibbs_panel(), view.draw_mean_field_panel(), view.draw_comparison_panel()];
        panels.push(view.draw_divergence_panel(self.step_count, &history.divergences, pinned));
        panels.extend([view.draw_marginal_panel("marginal-x", 0), view.draw_marginal_panel("marginal-y", 1)]);
        let key = if step == 0 { "status.start" } else { "status.step" };
        let status = Message::numbers(key, &[step as f64, view.axis as f64 + 1.0]);
        let mut frame = Frame { status, panels, ..Frame::default() };
        history.add_numbers(&mut frame, step, &view);
        Ok(frame)
    }

    fn results(&mut self, input: &FrameInput<History>) -> Result<Results, Message> {
        let (run, step) = (&input.runs[0], input.position.iteration);
        let (history, mut results) = (run.tracer(), run.summarize(&run.checkpoint(step)?.state));
        let samples = history.samples(step as usize).map(|column| Float64Buffer(column.to_vec()));
        results.0.push(("data", ResultValue::Columns(samples.into())));
        if let Some(fitted) = history.fit_samples(step as usize, 1.0) {
            results.0.push(("gibbs", ResultValue::Plain(Approximations::describe(&fitted, &self.target))));
        }
        Ok(results)
    }
}
