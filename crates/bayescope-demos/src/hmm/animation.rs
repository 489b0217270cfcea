//! The hidden Markov model as an [`IterativeDemo`].

use std::ops::Range;

use bayescope::iterative::Progress;
use bayescope::latent::{HmmModel, MAX_TABLE_SIZE};
use bayescope::mixture::{Family, Points};
use bayescope::plain::{Plain, Value};
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::iterative::{self, CheckpointedRun, FrameInput, IterativeDemo, Timeline};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};
use bayescope_scene::{ColorRole, Dataset, Frame, MarkVariant, Message, Style};

use super::defaults::create_search;
use super::inference::{SeriesInference, SeriesTracer};
use super::numbers::{add_equations, add_readouts, describe_series};
use super::parameters::{FIT_KEYS, HORIZON, are_counts, is_poisson, is_single_method, read_methods, read_model};
use super::series_panel::draw_series;
use super::summary::SeriesSummary;
use super::transition_panel::draw_transitions;
use super::view::{PlottedSeries, RunView, View};
use crate::latent::params::{read_component_count, read_run_seed, read_start_name};
use crate::latent::{
    CountChart, Restarted, create_run, create_timeline, describe_status, draw_elbo_chart, read_elbo_curve,
};
use crate::ranking::find_max_index;

/// The ELBO curves of the runs, in order.
const CURVE_STYLES: [Style; 3] = [
    Style::POSTERIOR,
    Style::new(ColorRole::Text).variant(MarkVariant::Dashed),
    Style::new(ColorRole::Faint).variant(MarkVariant::Dotted),
];

type Input<'a> = FrameInput<'a, SeriesTracer>;

/// A run's index and an iteration.
type SummaryKey = (usize, u32);

struct HmmDemo {
    settings: Settings,
    data: Dataset,
    model: HmmModel,
    points: Points,
    series: PlottedSeries,
    count_chart: CountChart,
    /// Those of the latest frame.
    summaries: Vec<(SummaryKey, SeriesSummary)>,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, .. } = *input;
    let state_count = read_component_count(settings);
    if data.row_count() > MAX_TABLE_SIZE / state_count {
        let numbers = [data.row_count(), MAX_TABLE_SIZE / data.row_count()].map(|number| number as f64);
        return Err(Message::numbers("problem.too-many-states", &numbers));
    }
    if is_poisson(settings) && !are_counts(&data.columns) {
        return Err("problem.not-counts".into());
    }
    let model = read_model(settings, state_count)?;
    let points = model.points(data.columns.clone())?;
    iterative::create_animation(input, |previous: Option<&HmmDemo>| {
        let previous_chart = previous.map(|previous| &previous.count_chart);
        let count_chart = if is_single_method(settings) {
            CountChart::open(input, previous_chart, FIT_KEYS, &|| create_search(settings, data))?
        } else {
            CountChart::default()
        };
        let series = PlottedSeries::new(settings, data);
        let (settings, data) = (settings.clone(), data.clone());
        Ok(HmmDemo { settings, data, model, points, series, count_chart, summaries: Vec::new() })
    })
}

/// The iterations that a frame lies between.
fn list_iterations(input: &Input) -> [u32; 2] {
    let iteration = input.position.iteration;
    [if input.position.fraction < 1.0 { iteration.saturating_sub(1) } else { iteration }, iteration]
}

impl HmmDemo {
    fn create_inference(&self, run_index: usize) -> Result<Restarted<SeriesInference>, Message> {
        let method = read_methods(&self.settings)[run_index];
        Ok(Restarted::new(&self.settings, &|start| SeriesInference::new(&self.model, &self.points, method, start))?)
    }

    fn create_summary(&self, input: &Input, (run_index, iteration): SummaryKey) -> Result<SeriesSummary, Message> {
        let horizon = if input.runs.len() == 1 { self.settings.integer(HORIZON) } else { 0 };
        SeriesSummary::new(input.runs[run_index].checkpoint(iteration)?, self.series.column, horizon)
    }

    fn get_summary(&self, input: &Input, key: SummaryKey) -> Result<&SeriesSummary, Message> {
        let found = self.summaries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1);
        found.ok_or_else(|| self.create_summary(input, key).err().unwrap_or("problem.mismatch".into()))
    }

    fn create_view(&self, input: &Input) -> Result<View<'_>, Message> {
        let mut runs = Vec::new();
        for (index, &method) in read_methods(&self.settings).iter().enumerate() {
            let [from, to] = list_iterations(input).map(|iteration| self.get_summary(input, (index, iteration)));
            runs.push(RunView { method, from: from?, to: to?, fraction: input.position.fraction });
        }
        Ok(View { settings: &self.settings, data: &self.data, series: &self.series, runs })
    }

    fn describe_run(&self, input: &Input, run_index: usize, run: &RunView) -> Results {
        let SeriesSummary { checkpoint, posterior, predictions, .. } = run.to;
        let probabilities = run.to.compute_probabilities(&self.data.columns, 0..self.data.row_count());
        let labels = probabilities.chunks(run.to.state_count()).map(|row| find_max_index(row) as f64);
        let components = posterior.components.iter().map(|component| component.distribution.to_value());
        let mut results = input.runs[run_index].summarize(&checkpoint.state);
        results.0.extend([
            ("algorithm", ResultValue::Tag(run.method.name())),
            ("iteration", ResultValue::Number(input.position.iteration.into())),
            ("initial", ResultValue::Plain(posterior.initial.to_value())),
            (
                "transitions",
                ResultValue::Plain(Value::List(posterior.transitions.iter().map(Plain::to_value).collect())),
            ),
            ("components", ResultValue::Plain(Value::List(components.collect()))),
            ("labels", ResultValue::Numbers(labels.collect())),
            ("switchCount", ResultValue::Number(run.to.switch_count as f64)),
            ("certainty", ResultValue::Number(run.to.certainty)),
        ]);
        if let Some(next) = predictions.first() {
            let next_states = run.to.forecast_probabilities[..run.to.state_count()].to_vec();
            let fields = vec![
                ("stateProbabilities", ResultValue::Numbers(next_states)),
                ("mean", ResultValue::Number(next.mean)),
                ("interval", ResultValue::Numbers(vec![next.interval.min, next.interval.max])),
            ];
            results.0.push(("next", ResultValue::Object(Results(fields))));
        }
        results
    }
}

impl IterativeDemo for HmmDemo {
    type Tracer = SeriesTracer;

    fn create_runs(&self) -> Result<Vec<CheckpointedRun<SeriesTracer>>, Message> {
        let (state_size, seconds) = (self.points.len() * self.model.state_count(), self.seconds_per_iteration());
        let create =
            |index| Ok(create_run(self.create_inference(index)?, SeriesTracer, &self.settings, state_size, seconds));
        (0..read_methods(&self.settings).len()).map(create).collect()
    }

    fn timeline(&self) -> Timeline {
        create_timeline(&self.settings)
    }

    fn seconds_per_iteration(&self) -> f64 {
        let state_count = self.model.state_count();
        let operation_count = state_count * (state_count + 6 + self.data.columns.len().pow(2));
        1e-9 * (self.points.len() + 1) as f64 * (read_methods(&self.settings).len() * operation_count) as f64
    }

    fn create_preview(&self, previous: &Self, run_index: usize) -> Option<Restarted<SeriesInference>> {
        let get_shape = |demo: &Self| {
            let prior = demo.model.prior();
            (read_methods(&demo.settings), demo.model.state_count(), prior.support(), prior.column_count())
        };
        self.create_inference(run_index).ok().filter(|_| get_shape(self) == get_shape(previous))
    }

    fn prepare_frame(&mut self, input: &Input) -> Progress<()> {
        let iterations = list_iterations(input);
        self.summaries.retain(|((_, iteration), _)| iterations.contains(iteration));
        for key in (0..input.runs.len()).flat_map(|index| iterations.map(|iteration| (index, iteration))) {
            if self.summaries.iter().all(|entry| entry.0 != key) {
                // `draw` reports the error.
                let Ok(summary) = self.create_summary(input, key) else { return Progress::Done(()) };
                self.summaries.push((key, summary));
            }
        }
        for (_, summary) in &mut self.summaries {
            if !summary.advance(&self.data.columns, self.series.bins).is_done() {
                return Progress::Pending(0.0);
            }
        }
        self.count_chart.advance()
    }

    fn draw(&mut self, input: &Input, context: &RenderContext) -> Result<Frame, Message> {
        let view = self.create_view(input)?;
        let mut series_panel = draw_series(&view, context);
        series_panel.caption = match input.position.iteration {
            _ if self.points.is_empty() => "caption.no-points".into(),
            _ if input.runs[0].is_preview() => "caption.preview".into(),
            0 => "caption.start".into(),
            _ => describe_series(&view),
        };
        let mut curves = Vec::new();
        for ((run, run_view), style) in input.runs.iter().zip(&view.runs).zip(CURVE_STYLES) {
            curves.push((run_view.method_label(), style, read_elbo_curve(run, input.position)));
        }
        let elbo = view.runs[0].to.checkpoint.state.elbo();
        let mut panels = vec![series_panel, draw_transitions(&view, context)];
        panels.extend(self.count_chart.draw(context));
        panels.push(draw_elbo_chart(context, &self.settings, input.position, elbo, curves));
        let mut frame = Frame { status: describe_status(input), panels, ..Frame::default() };
        add_readouts(&mut frame, &view);
        add_equations(&mut frame, &view);
        Ok(frame)
    }

    /// States are in the order of the page. In a comparison the fields are the structured run's, and `runs` has all.
    fn results(&mut self, input: &Input) -> Result<Results, Message> {
        let view = self.create_view(input)?;
        let mut fields = vec![
            ("model", ResultValue::Plain((&self.model).into())),
            ("data", ResultValue::from_dataset(&self.data, self.data.row_count())),
            ("seed", ResultValue::Number(read_run_seed(&self.settings).into())),
            ("start", ResultValue::Tag(read_start_name(&self.settings))),
        ];
        fields.extend(self.describe_run(input, 0, &view.runs[0]).0);
        if view.runs.len() > 1 {
            let describe = |(index, run)| ResultValue::Object(self.describe_run(input, index, run));
            fields.push(("runs", ResultValue::List(view.runs.iter().enumerate().map(describe).collect())));
        }
        if !self.series.true_states.is_empty() {
            let true_labels = self.series.true_states.iter().map(|&state| state.into()).collect();
            fields.push(("trueLabels", ResultValue::Numbers(true_labels)));
        }
        Ok(Results(fields))
    }

    /// The most probable state, and then the probability of each. In a comparison they are the structured run's.
    fn row_results(&mut self, input: &Input, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        let summary = self.get_summary(input, (0, input.position.iteration))?;
        let probabilities = summary.compute_probabilities(&self.data.columns, rows);
        let iter_rows = || probabilities.chunks(summary.state_count());
        let numbers = iter_rows().map(|row| find_max_index(row) as f64 + 1.0).collect();
        let mut columns = vec![ResultColumn { name: "result.state".into(), values: numbers }];
        for state in 0..summary.state_count() {
            let name = Message::numbers("result.state-probability", &[state as f64 + 1.0]);
            columns.push(ResultColumn { name, values: iter_rows().map(|row| row[state].min(1.0)).collect() });
        }
        Ok(columns)
    }

    fn notes(&self) -> Vec<Message> {
        let bins = self.series.bins;
        let numbers = [bins.row_count as f64, bins.count as f64];
        (bins.count < bins.row_count).then(|| Message::numbers("note.binned", &numbers)).into_iter().collect()
    }
}
