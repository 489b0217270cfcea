//! Tensor factorization as an [`IterativeDemo`].

use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::latent::{TensorData, TensorInference, TensorModel};
use bayescope::plain::Plain;
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::frame::Slot;
use bayescope_scene::iterative::{self, CheckpointedRun, FrameInput, IterativeDemo, Timeline};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};
use bayescope_scene::typed_array::Float64Buffer;
use bayescope_scene::{Control, Frame, Message, Style, round};

use super::charts::{draw_held_out, draw_paths, draw_series};
use super::defaults::{compute_max_component_count, create_search};
use super::fitted_cells::FittedCells;
use super::parameters::{COLUMN, FIT_KEYS, PRIOR_SPREAD, ROW, create_model};
use super::paths::{TensorTracer, compute_paths, compute_root_mean_square};
use super::table::Table;
use super::table_panel::draw_table;
use super::view::{HeldOutScore, Page, View, predict_cell};
use crate::latent::params::{limit_index_slider, read_component_count, read_run_seed, read_start_name};
use crate::latent::{
    CountChart, Restarted, create_run, create_timeline, describe_status, draw_elbo_chart, read_elbo_curve,
};

type Input<'a> = FrameInput<'a, TensorTracer>;

struct TensorDemo {
    settings: Settings,
    page: Rc<Page>,
    model: TensorModel,
    fitted_data: TensorData,
    count_chart: CountChart,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, .. } = *input;
    iterative::create_animation(input, |previous: Option<&TensorDemo>| {
        let table = match previous.map(|previous| &previous.page.table) {
            Some(table) if Rc::ptr_eq(&table.data.columns, &data.columns) => table.clone(),
            _ => Rc::new(Table::new(data)?),
        };
        let (component_count, max_count) = (read_component_count(settings), compute_max_component_count(&table));
        if component_count > max_count {
            return Err(Message::numbers("problem.too-many-components", &[max_count as f64]));
        }
        let (cells, fitted_data) = if let Some(previous) = previous.filter(|_| input.has_same_results) {
            (previous.page.cells.clone(), previous.fitted_data.clone())
        } else {
            let cells = FittedCells::new(settings, &table);
            let data = cells.create_data(&table, 1)?;
            (Rc::new(cells), data)
        };
        let model = create_model(&fitted_data, component_count, settings.number(PRIOR_SPREAD))?;
        let previous_chart = previous.map(|previous| &previous.count_chart);
        let count_chart =
            CountChart::open(input, previous_chart, FIT_KEYS, &|| create_search(settings, &table, &cells))?;
        let page = Rc::new(Page::new(settings, table, cells));
        Ok(TensorDemo { settings: settings.clone(), page, model, fitted_data, count_chart })
    })
}

impl TensorDemo {
    fn create_inference(&self) -> Result<Restarted<TensorInference>, Message> {
        Ok(Restarted::new(&self.settings, &|start| TensorInference::new(&self.model, &self.fitted_data, start))?)
    }

    fn create_view<'a>(&'a self, input: &Input<'a>) -> Result<View<'a>, Message> {
        let (run, position) = (&input.runs[0], input.position);
        let (from, to) = (run.checkpoint(position.iteration.saturating_sub(1))?, run.checkpoint(position.iteration)?);
        Ok(View { settings: &self.settings, page: &self.page, from, to, fraction: position.fraction })
    }

    fn add_numbers(&self, frame: &mut Frame, view: &View, score: Option<&HeldOutScore>) {
        let state = &view.to.state;
        let counts = [self.fitted_data.cell_count(), self.page.cells.hidden_count].map(|count| count as f64);
        frame.add_readout("readout.elbo", Message::numbers("precise", &[state.elbo]));
        frame.add_readout("readout.visible", Message::numbers("precise", &counts[..1]));
        frame.add_readout("readout.hidden", Message::numbers("precise", &counts[1..]));
        if let Some(score) = score {
            frame.add_readout("readout.error", Message::number(score.error));
            frame.add_readout("readout.baseline-error", Message::number(score.baseline_error));
            frame.add_readout("readout.coverage", Message::numbers("percent", &[score.coverage]));
        }
        frame.add_readout("readout.noise", Message::number(state.noise.mean().sqrt().recip()));
        for (component, path) in compute_paths(view.to).iter().enumerate() {
            let size = compute_root_mean_square(&path.means);
            let label = Message::numbers("readout.component-size", &[component as f64 + 1.0]);
            frame.add_readout(label, Message::numbers("fixed", &[round::to_resolution(size, 0.001), 3.0, size]));
        }
        let cell = [self.page.selection[0], self.page.selection[1], self.page.time_count() - 1];
        let mut slots: Vec<Slot> = cell.iter().map(|&index| Slot::number(index as f64 + 1.0)).collect();
        slots.push(Slot::number(state.predict_mean(cell)));
        frame.add_equation("equation.prediction", slots);
        frame.add_scalar_equation("equation.factor", &[state.noise.mean()]);
        frame.add_scalar_equation("equation.noise", &[counts[0], state.noise.shape(), state.noise.rate()]);
    }
}

impl IterativeDemo for TensorDemo {
    type Tracer = TensorTracer;

    fn create_runs(&self) -> Result<Vec<CheckpointedRun<TensorTracer>>, Message> {
        let index_count: usize = self.page.table.shape().iter().sum();
        let state_size = index_count * (self.model.component_count() + 1).pow(2);
        Ok(vec![create_run(
            self.create_inference()?,
            TensorTracer,
            &self.settings,
            state_size,
            self.seconds_per_iteration(),
        )])
    }

    fn timeline(&self) -> Timeline {
        create_timeline(&self.settings)
    }

    fn seconds_per_iteration(&self) -> f64 {
        let (data, width) = (&self.fitted_data, self.model.component_count() as f64 + 2.0);
        let index_count: usize = data.shape().iter().sum();
        1e-9 * width * width * (data.cell_count() as f64 + width * index_count as f64)
    }

    fn create_preview(&self, previous: &Self, _: usize) -> Option<Restarted<TensorInference>> {
        let get_shape = |demo: &Self| (demo.fitted_data.shape(), demo.model.component_count());
        self.create_inference().ok().filter(|_| get_shape(self) == get_shape(previous))
    }

    fn prepare_frame(&mut self, _: &Input) -> Progress<()> {
        self.count_chart.advance()
    }

    fn draw(&mut self, input: &Input, context: &RenderContext) -> Result<Frame, Message> {
        let view = self.create_view(input)?;
        let score = view.compute_score();
        let mut panels = vec![
            draw_table(&view, context),
            draw_held_out(&view, context, score.as_ref()),
            draw_paths(&view, context),
            draw_series(&view, context),
        ];
        panels.extend(self.count_chart.draw(context));
        let curve = ("axis.elbo".into(), Style::POSTERIOR, read_elbo_curve(&input.runs[0], input.position));
        panels.push(draw_elbo_chart(context, &self.settings, input.position, view.to.state.elbo, vec![curve]));
        let mut frame = Frame { status: describe_status(input), panels, ..Frame::default() };
        self.add_numbers(&mut frame, &view, score.as_ref());
        Ok(frame)
    }

    /// The model and the factors are those of the standardized values. `paths` are in the order of the page.
    fn results(&mut self, input: &Input) -> Result<Results, Message> {
        let (view, Page { table, cells, .. }) = (self.create_view(input)?, &*self.page);
        let hidden_records = (0..table.record_count()).filter(|&record| cells.is_hidden[record]);
        let paths = compute_paths(view.to).into_iter().map(|path| Float64Buffer(path.means));
        let mut fields = vec![
            ("model", ResultValue::Plain(self.model.to_value())),
            ("data", ResultValue::from_dataset(&table.data, table.record_count())),
            ("hidden", ResultValue::Numbers(hidden_records.map(|record| record as f64).collect())),
            ("centers", ResultValue::Numbers(cells.scales.iter().map(|scale| scale.center).collect())),
            ("scales", ResultValue::Numbers(cells.scales.iter().map(|scale| scale.scale).collect())),
            ("seed", ResultValue::Number(read_run_seed(&self.settings).into())),
            ("start", ResultValue::Tag(read_start_name(&self.settings))),
            ("paths", ResultValue::Columns(paths.collect())),
        ];
        fields.extend(input.runs[0].summarize(&view.to.state).0);
        if let Some(HeldOutScore { error, baseline_error, coverage }) = view.compute_score() {
            let scores = [("error", error), ("baselineError", baseline_error), ("coverage", coverage)];
            let scores = scores.map(|(name, value)| (name, ResultValue::Number(value)));
            fields.push(("heldOut", ResultValue::Object(Results(scores.into()))));
        }
        Ok(Results(fields))
    }

    /// The value or else its prediction, the prediction, its standard deviation, and whether the fit saw the value.
    fn row_results(&mut self, input: &Input, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        let state = &input.runs[0].checkpoint(input.position.iteration)?.state;
        let Page { table, cells, .. } = &*self.page;
        let names = ["result.filled", "result.prediction", "result.deviation", "result.fitted"];
        let mut columns = names.map(|name| ResultColumn { name: name.into(), values: Vec::new() });
        for record in rows {
            let (cell, value) = (table.get_cell(record), table.values()[record]);
            let ([mean, deviation], scale) = (predict_cell(state, cell), cells.scales[cell[1]]);
            let prediction = scale.to_data_units(mean);
            let is_fitted = !value.is_nan() && !cells.is_hidden[record];
            let filled = if value.is_nan() { prediction } else { value };
            let entries = [filled, prediction, scale.scale * deviation, is_fitted.into()];
            columns.iter_mut().zip(entries).for_each(|(column, entry)| column.values.push(entry));
        }
        Ok(columns.into())
    }

    fn adjust_controls(&self, controls: &mut Vec<Control>) {
        for control in controls {
            let Some(axis) = [ROW, COLUMN].iter().position(|key| key.0 == control.key) else { continue };
            limit_index_slider(control, self.page.table.shape()[axis]);
        }
    }

    fn notes(&self) -> Vec<Message> {
        let (Page { rows, columns, .. }, shape) = (&*self.page, self.page.table.shape());
        let numbers = [rows.start + 1, rows.end, shape[0], columns.start + 1, columns.end, shape[1]];
        let is_partial = rows.len() < shape[0] || columns.len() < shape[1];
        is_partial.then(|| Message::numbers("note.page", &numbers.map(|number| number as f64))).into_iter().collect()
    }
}
