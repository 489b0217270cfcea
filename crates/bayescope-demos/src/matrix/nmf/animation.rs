//! The run of the `nmf` demo, its frames and its results.

use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::latent::NmfInference;
use bayescope::plain::Plain;
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::iterative::{self, FrameInput, IterativeDemo, Timeline};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};
use bayescope_scene::{Frame, Message, Style};

use super::chords::{self, Note};
use super::estimate::{Estimate, TABLE_COUNT, compute_fractions, compute_normalized_factors};
use super::matrix::Matrix;
use super::{matrix_panel, model, part_panels};
use crate::latent::{self, CountChart, ElboTracer, LatentRun, params};
use crate::matrix::factors::{TableCache, to_result_columns};
use crate::matrix::input::read_image_side;

/// Of one component in one cell, in WebAssembly.
const SECONDS_PER_OPERATION: f64 = 1e-9;

type Input<'a> = FrameInput<'a, ElboTracer<NmfInference>>;

struct NmfDemo {
    settings: Settings,
    matrix: Rc<Matrix>,
    inference: NmfInference,
    count_chart: CountChart,
    cache: TableCache<TABLE_COUNT>,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, .. } = *input;
    iterative::create_animation(input, |previous: Option<&NmfDemo>| {
        let matrix = match previous {
            Some(previous) if Rc::ptr_eq(&previous.matrix.data.columns, &data.columns) => previous.matrix.clone(),
            _ => Rc::new(Matrix::new(data)?),
        };
        let model = model::create_model(settings, params::read_component_count(settings))?;
        let previous_chart = previous.map(|previous| &previous.count_chart);
        let create_search = || model::create_count_search(settings, data);
        Ok(NmfDemo {
            settings: settings.clone(),
            inference: NmfInference::new(&model, &matrix.counts, params::read_start(settings))?,
            matrix,
            count_chart: CountChart::open(input, previous_chart, model::SEARCH_DEPENDENCIES, &create_search)?,
            cache: TableCache::default(),
        })
    })
}

impl NmfDemo {
    /// The numbers of rows, columns and components.
    fn get_shape(&self) -> [usize; 3] {
        [self.matrix.counts.row_count(), self.matrix.counts.column_count(), self.inference.model().component_count()]
    }

    fn list_true_notes(&self) -> &'static [Note] {
        if self.settings.is_simulated { chords::list_notes(&self.settings) } else { &[] }
    }

    fn compute_estimate(&mut self, input: &Input) -> Result<Estimate, Message> {
        let compute_tables =
            |iteration| Ok(Estimate::compute_tables(&self.matrix, &input.runs[0].checkpoint(iteration)?.state));
        Ok(Estimate::new(&self.matrix, self.cache.interpolate(input, &compute_tables)?))
    }

    /// For each true note, its highest cosine similarity with a component.
    fn compute_similarities(&self, estimate: &Estimate) -> Vec<f64> {
        let find_max_similarity = |note: &Note| {
            let spectrum = note.compute_spectrum();
            (0..estimate.component_count())
                .map(|index| estimate.compute_similarity(index, &spectrum))
                .fold(0.0, f64::max)
        };
        self.list_true_notes().iter().map(find_max_similarity).collect()
    }

    fn add_numbers(&self, frame: &mut Frame, estimate: &Estimate, elbo: f64) {
        frame.add_readout("readout.used", Message::number(part_panels::count_used_components(estimate) as f64));
        for (index, &fraction) in estimate.fractions.iter().enumerate() {
            frame.add_readout(
                Message::numbers("readout.share", &[index as f64 + 1.0]),
                Message::numbers("percent", &[fraction]),
            );
        }
        if let Some(similarity) = self.compute_similarities(estimate).into_iter().reduce(f64::min) {
            frame.add_readout("readout.similarity", Message::number(similarity));
        }
        frame.add_readout("readout.elbo", Message::numbers("precise", &[elbo + 0.0]));
        let (basis, activation) = (self.inference.model().basis_prior(), self.inference.model().activation_prior());
        let component_count = estimate.component_count() as f64;
        let numbers = [component_count, basis.shape(), basis.rate(), activation.shape(), activation.rate()];
        frame.add_scalar_equation("equation.model", &numbers);
        frame.add_equation("equation.allocation", vec![bayescope_scene::frame::Slot::vector(&estimate.fractions)]);
        frame.add_scalar_equation("equation.factors", &[basis.shape(), activation.shape()]);
    }
}

impl IterativeDemo for NmfDemo {
    type Tracer = ElboTracer<NmfInference>;

    fn create_runs(&self) -> Result<Vec<LatentRun<NmfInference>>, Message> {
        let [row_count, column_count, component_count] = self.get_shape();
        let (inference, state_size) = (self.inference.clone(), 2 * (row_count + column_count) * component_count);
        Ok(vec![latent::create_run(
            inference,
            ElboTracer::default(),
            &self.settings,
            state_size,
            self.seconds_per_iteration(),
        )])
    }

    fn timeline(&self) -> Timeline {
        Timeline { playback_speed: (1.5, 10.0), ..latent::create_timeline(&self.settings) }
    }

    fn initial_step(&self) -> u32 {
        self.timeline().step_count()
    }

    fn seconds_per_iteration(&self) -> f64 {
        let [row_count, column_count, component_count] = self.get_shape().map(|count| count as f64);
        SECONDS_PER_OPERATION * (row_count + 30.0) * (column_count + 30.0) * (component_count + 4.0)
    }

    fn create_preview(&self, previous: &Self, _: usize) -> Option<NmfInference> {
        (self.get_shape() == previous.get_shape()).then(|| self.inference.clone())
    }

    fn prepare_frame(&mut self, _: &Input) -> Progress<()> {
        self.count_chart.advance()
    }

    fn draw(&mut self, input: &Input, context: &RenderContext) -> Result<Frame, Message> {
        let state = &input.runs[0].checkpoint(input.position.iteration)?.state;
        let estimate = &Rc::new(self.compute_estimate(input)?);
        let image_side = read_image_side(&self.settings);
        let data_panel = match image_side {
            Some(side) => matrix_panel::draw_gallery(context, estimate, state, side),
            None => matrix_panel::draw_matrix(context, &self.matrix, state),
        };
        let mut panels =
            vec![data_panel, part_panels::draw_parts(context, estimate, self.list_true_notes(), image_side)];
        if image_side.is_none() {
            panels.push(part_panels::draw_basis(context, estimate));
        }
        panels.push(part_panels::draw_activations(context, estimate));
        let curve = ("axis.elbo".into(), Style::POSTERIOR, latent::read_elbo_curve(&input.runs[0], input.position));
        panels.push(latent::draw_elbo_chart(context, &self.settings, input.position, state.elbo, vec![curve]));
        panels.extend(self.count_chart.draw(context));
        let mut frame = Frame { status: latent::describe_status(input), panels, ..Frame::default() };
        self.add_numbers(&mut frame, estimate, state.elbo);
        Ok(frame)
    }

    fn results(&mut self, input: &Input) -> Result<Results, Message> {
        let state = &input.runs[0].checkpoint(input.position.iteration)?.state;
        let (estimate, [basis, activations]) = (self.compute_estimate(input)?, compute_normalized_factors(state));
        let mut fields = vec![
            ("model", ResultValue::Plain(self.inference.model().to_value())),
            ("data", ResultValue::from_dataset(&self.matrix.data, self.matrix.data.row_count())),
            ("iteration", ResultValue::Number(state.iteration.into())),
            ("elbo", ResultValue::Number(state.elbo)),
            ("basis", to_result_columns(basis)),
            ("activations", to_result_columns(activations)),
            ("reconstruction", to_result_columns(state.compute_reconstruction())),
            ("shares", ResultValue::Numbers(compute_fractions(state))),
        ];
        if self.settings.is_simulated {
            fields.push(("similarities", ResultValue::Numbers(self.compute_similarities(&estimate))));
        }
        Ok(Results(fields))
    }

    fn row_results(&mut self, input: &Input, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        let state = &input.runs[0].checkpoint(input.position.iteration)?.state;
        let create_column = |(component, weights): (usize, Vec<f64>)| {
            let total: f64 = weights.iter().sum();
            ResultColumn {
                name: Message::numbers("result.activation", &[component as f64 + 1.0]),
                values: rows.clone().map(|row| total * state.activation_posterior(component, row).mean()).collect(),
            }
        };
        Ok(state.compute_basis().into_iter().enumerate().map(create_column).collect())
    }
}
