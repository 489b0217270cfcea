//! A mixture as an [`IterativeDemo`].

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::mixture::{Algorithm, MixtureInference, MixtureModel, Start, State};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::frame::{Frame, Panel};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::{self, FrameInput, IterativeDemo, Timeline};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};
use bayescope_scene::typed_array::Float64Buffer;

use super::component::Component;
use super::config::FitConfig;
use super::density_grid::DensityGrid;
use super::elbo_chart::ElboChart;
use super::estimates::Estimates;
use super::phase::{Phase, Subdivision};
use super::plotted::PlottedSubset;
use super::predictive::PredictiveAverage;
use super::state::{InterpolatedState, SingleSiteUpdate};
use super::tracer::{MixtureRun, MixtureTracer, compute_held_out_score};
use super::truth::Truth;
use super::view::View;
use super::{charts, comparison, line, membership, numbers, predictive};
use crate::keys;

/// Draws one run's points by cluster.
type DrawClusters<F> = fn(&View<F>, &InterpolatedState<F>) -> Panel;
type Input<'a, F> = FrameInput<'a, MixtureTracer<F>>;

struct MixtureDemo<F: Component> {
    settings: Settings,
    data: Dataset,
    subdivision: Subdivision,
    grid: DensityGrid,
    draw_clusters: DrawClusters<F>,
    /// These three are kept when only the view changes.
    config: Rc<FitConfig<F>>,
    plotted: Rc<PlottedSubset>,
    elbo_chart: Option<Rc<RefCell<ElboChart<F>>>>,
    /// The rest are caches for the latest frame.
    predictive_average: PredictiveAverage,
    estimates: [Option<Estimates<F>>; 3],
    single_site: Option<Rc<SingleSiteUpdate<F>>>,
}

pub fn create_animation<F: Component>(
    input: &AnimationInput,
    read_model: fn(&Settings) -> Result<MixtureModel<F>, Message>,
    read_truth: fn(&Settings) -> Result<Truth<F>, Message>,
    draw_clusters: DrawClusters<F>,
) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, is_preview, .. } = *input;
    let model = read_model(settings)?;
    let truth = settings.is_simulated.then(|| read_truth(settings)).transpose()?;
    iterative::create_animation(input, |previous: Option<&MixtureDemo<F>>| {
        let (config, plotted) = if let Some(previous) = previous.filter(|_| input.has_same_results) {
            (previous.config.clone(), previous.plotted.clone())
        } else {
            let config = FitConfig::new(settings, data, model, truth)?;
            let plotted = PlottedSubset::new(&config.points, data);
            (Rc::new(config), Rc::new(plotted))
        };
        let elbo_chart = match previous.and_then(|previous| previous.elbo_chart.clone()) {
            _ if config.is_comparison() || !settings.is_enabled(keys::ELBO_BY_K) => None,
            // A gesture leaves the chart as it was until it ends.
            Some(chart) if is_preview || chart.borrow().is_valid_for(&config) => Some(chart),
            _ => Some(Rc::new(RefCell::new(ElboChart::new(&config)?))),
        };
        let subdivision = if settings.is_enabled(keys::SUBSTEPS) {
            Subdivision::for_algorithms(config.algorithms, config.points.len())
        } else {
            Subdivision::None
        };
        Ok(MixtureDemo {
            settings: settings.clone(),
            data: data.clone(),
            subdivision,
            grid: create_grid(settings, &config, &plotted),
            draw_clusters,
            config,
            plotted,
            elbo_chart,
            predictive_average: PredictiveAverage::default(),
            estimates: [None, None, None],
            single_site: None,
        })
    })
}

/// The grid covers the points and the truth or, if those have no extent, where the prior expects the points.
fn create_grid<F: Component>(settings: &Settings, config: &FitConfig<F>, plotted: &PlottedSubset) -> DensityGrid {
    let compute_range = |column: usize| {
        let true_components = config.truth.iter().flat_map(|truth| &truth.parameters.components);
        let range =
            true_components.map(|truth| F::true_range(truth, column)).fold(plotted.extents[column], Interval::union);
        if range.width() > 0.0 { range } else { range.union(config.model.prior().prior_range(column)) }
    };
    if F::IS_DISCRETE {
        return DensityGrid::for_counts(compute_range(0), &plotted.columns[0]);
    }
    if config.model.dimension() == 1 {
        return DensityGrid::for_line(compute_range(0), config.points.len());
    }
    // The extremes of many points leave enough margin, and random labels begin with clusters as wide as the data.
    let padding = match config.start {
        _ if config.points.len() > 5000 => [0.02, 0.02],
        Start::Random => [0.09, 0.24],
        _ => [0.09, 0.17],
    };
    DensityGrid::for_plane(settings.plotted_columns(), settings.plotted_columns().map(compute_range), padding)
}

impl<F: Component> MixtureDemo<F> {
    fn interpolate_states<'a>(&mut self, input: &Input<'a, F>) -> Result<Vec<InterpolatedState<'a, F>>, Message> {
        let (phase, mut states) = (self.subdivision.find_phase(input.position), Vec::new());
        for run in input.runs {
            states.push(InterpolatedState::new(run, &self.config, input.position, phase, &mut self.single_site)?);
        }
        Ok(states)
    }

    /// The fields of `state()` for what is shown. In the assign phase that is the new labels with the old components.
    fn describe_run(&self, state: &InterpolatedState<F>, input: &Input<F>) -> Results {
        let (shown, iteration) = (state.at_step(), input.position.iteration);
        let labels = state.to.state.labels(&self.config.points);
        let mut results = state.run.summarize(&State { iteration, ..shown.state.clone() });
        results.0.extend([
            ("algorithm", ResultValue::Tag(state.algorithm().name())),
            ("labels", ResultValue::Numbers(labels.iter().map(|&label| label.into()).collect())),
            ("shownAs", ResultValue::Numbers((0..state.cluster_count()).map(|index| state.number(index)).collect())),
        ]);
        if input.position.completed_iteration < iteration {
            match self.subdivision.find_phase(input.position) {
                Phase::SingleSite(row) => results.0.push(("resampledPoints", ResultValue::Number(row as f64 + 1.0))),
                _ => results.0.push(("phase", ResultValue::Tag("assign"))),
            }
        }
        if let Some(score) = compute_held_out_score(state.run, shown) {
            results.0.push(("heldOutLogDensity", ResultValue::Number(score)));
        }
        results
    }
}

impl<F: Component> IterativeDemo for MixtureDemo<F> {
    type Tracer = MixtureTracer<F>;

    fn create_runs(&self) -> Result<Vec<MixtureRun<F>>, Message> {
        let (config, mut runs) = (&self.config, Vec::new());
        for &algorithm in config.algorithms {
            let tracer = MixtureTracer::new(config, algorithm);
            runs.push(MixtureRun::new(config.create_inference(algorithm)?, tracer, config.run_config(algorithm)));
        }
        Ok(runs)
    }

    fn timeline(&self) -> Timeline {
        self.subdivision.create_timeline(self.config.iteration_count)
    }

    fn seconds_per_iteration(&self) -> f64 {
        self.config.seconds_per_iteration()
    }

    /// Collapsed Gibbs sampling needs labels for the changed points, so plain Gibbs sampling previews it.
    fn create_preview(&self, previous: &Self, run_index: usize) -> Option<MixtureInference<F>> {
        let shape = |config: &FitConfig<F>| (config.algorithms, config.model.cluster_count(), config.model.dimension());
        if shape(&self.config) != shape(&previous.config) {
            return None;
        }
        let is_sampler = self.config.algorithms[run_index].is_sampler();
        self.config.create_inference(if is_sampler { Algorithm::Gibbs } else { Algorithm::Variational }).ok()
    }

    fn prepare_frame(&mut self, input: &Input<F>) -> Progress<()> {
        // `draw` reports the error.
        let Ok(states) = self.interpolate_states(input) else { return Progress::Done(()) };
        if self.elbo_chart.as_ref().is_some_and(|chart| !chart.borrow_mut().advance(&self.config).is_done()) {
            return Progress::Pending(0.0);
        }
        if let [state] = &states[..]
            && !self
                .predictive_average
                .advance(&state.run.averaged_records(input.position.iteration), &self.grid)
                .is_done()
        {
            return Progress::Pending(0.4);
        }
        for (state, cache) in states.iter().zip(&mut self.estimates) {
            let reference = &state.at_step().state.posterior;
            if !Estimates::advance(cache, state.run, reference, input.position.completed_iteration).is_done() {
                return Progress::Pending(0.7);
            }
        }
        Progress::Done(())
    }

    fn draw(&mut self, input: &Input<F>, context: &RenderContext) -> Result<Frame, Message> {
        let states = self.interpolate_states(input)?;
        let estimates: Vec<_> = self.estimates.iter().flatten().collect();
        let Self { settings, data, config, plotted, grid, .. } = &*self;
        let (position, phase) = (input.position, self.subdivision.find_phase(input.position));
        let view = View { settings, data, config, plotted, grid, estimates: &estimates, context, position, phase };
        let mut frame = Frame { status: numbers::describe_status(&view, &states[0]), ..Frame::default() };
        for state in &states {
            let mut panel = (self.draw_clusters)(&view, state);
            numbers::describe_clusters(&mut panel, &view, state);
            frame.panels.push(panel);
        }
        if let [state] = &states[..] {
            frame.panels.extend(line::draw_mean_posteriors(&view, state));
            frame.panels.extend([
                predictive::draw_predictive(&view, state, &self.predictive_average),
                charts::draw_mixing_weights(&view, &states),
                charts::draw_trace(&view, state),
                charts::draw_objective(&view, state),
            ]);
            frame.panels.extend(self.elbo_chart.as_ref().map(|chart| chart.borrow().draw(config, context)));
        } else {
            frame.panels.extend([comparison::draw_scores(&view, &states), charts::draw_mixing_weights(&view, &states)]);
        }
        numbers::add_numbers(&mut frame, &view, &states);
        Ok(frame)
    }

    /// In a comparison the fields are the variational run's, and `runs` has all three.
    fn results(&mut self, input: &Input<F>) -> Result<Results, Message> {
        let (states, config) = (self.interpolate_states(input)?, &self.config);
        let write_columns =
            |columns: &[Vec<f64>]| ResultValue::Columns(columns.iter().cloned().map(Float64Buffer).collect());
        let mut fields = vec![
            ("model", ResultValue::Plain((&config.model).into())),
            ("data", write_columns(config.points.columns())),
            ("seed", ResultValue::Number(config.seed.into())),
            ("start", ResultValue::Tag(config.start.name())),
        ];
        fields.extend(self.describe_run(&states[states.len() / 2], input).0);
        if config.is_comparison() {
            let runs = states.iter().map(|state| ResultValue::Object(self.describe_run(state, input))).collect();
            fields.extend([("heldOut", write_columns(&config.held_out)), ("runs", ResultValue::List(runs))]);
        }
        Ok(Results(fields))
    }

    /// In a comparison these are the variational run's, for the held-out points too.
    fn row_results(&mut self, input: &Input<F>, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        let states = self.interpolate_states(input)?;
        let index = states.len() / 2;
        let alignments = self.estimates[index].as_ref().map_or(&[][..], |estimates| &estimates.alignments);
        let iteration = input.position.completed_iteration;
        Ok(membership::compute_columns(&states[index], &self.config, iteration, alignments, &self.data, rows))
    }

    fn notes(&self) -> Vec<Message> {
        let (row_count, fitted_count, plotted_count) =
            (self.data.row_count(), self.config.points.len(), self.plotted.rows.len());
        let mut notes = Vec::new();
        if fitted_count < row_count {
            notes.push(Message::numbers("note.held-out", &[(row_count - fitted_count) as f64]));
        }
        if !F::IS_DISCRETE && !self.settings.is_simulated && self.plotted.has_redundant_column() {
            notes.push("note.redundant".into());
        }
        if plotted_count < fitted_count {
            notes.push(Message::numbers("note.thinned", &[plotted_count as f64, fitted_count as f64]));
        }
        notes
    }
}
