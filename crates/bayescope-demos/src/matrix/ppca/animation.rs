//! The run of the `ppca` demo, and its frames.

use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::latent::{PpcaInference, PpcaState};
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::iterative::{self, CheckpointedRun, FrameInput, IterativeDemo, Timeline};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, Results};
use bayescope_scene::{Control, Frame, Message, PanelKind, Style};

use super::components::ComponentView;
use super::erasure::{FOCUS, PATTERN, Pattern};
use super::estimate::{Axes, AxesTracer, Estimate, TABLE_COUNT};
use super::table::Table;
use super::{cell_panels, interval_panel, model, results};
use crate::latent::{self, CountChart, params};
use crate::matrix::factors::TableCache;
use crate::matrix::input::read_image_side;

/// About one multiplication and addition in WebAssembly.
const SECONDS_PER_OPERATION: f64 = 5e-10;

struct PpcaDemo {
    settings: Settings,
    table: Rc<Table>,
    inference: PpcaInference,
    count_chart: CountChart,
    /// The axes last drawn with this number of components. A preview has none of its own, and keeps these.
    axes: Option<Rc<Axes>>,
    cache: TableCache<TABLE_COUNT>,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, .. } = *input;
    iterative::create_animation(input, |previous: Option<&PpcaDemo>| {
        let table = match previous {
            Some(previous) if input.has_same_results => previous.table.clone(),
            _ => Rc::new(Table::new(settings, data)?),
        };
        let model = model::create_model(settings, params::read_component_count(settings))?;
        let previous_chart = previous.map(|previous| &previous.count_chart);
        let create_search = || model::create_count_search(settings, data);
        Ok(PpcaDemo {
            settings: settings.clone(),
            inference: PpcaInference::new(&model, &table.cells, model::read_start(settings))?,
            table,
            count_chart: CountChart::open(input, previous_chart, model::SEARCH_DEPENDENCIES, &create_search)?,
            axes: previous
                .filter(|previous| previous.get_component_count() == model.component_count())
                .and_then(|previous| previous.axes.clone()),
            cache: TableCache::default(),
        })
    })
}

impl PpcaDemo {
    fn get_component_count(&self) -> usize {
        self.inference.model().component_count()
    }

    /// The state of the iteration in progress, the axes, and the estimate at the frame's time.
    fn read_run<'a>(
        &mut self,
        input: &FrameInput<'a, AxesTracer>,
    ) -> Result<(&'a PpcaState, Rc<Axes>, Estimate), Message> {
        let run = &input.runs[0];
        let state = &run.checkpoint(input.position.iteration)?.state;
        let axes = run.tracer().0.get().or(self.axes.as_ref()).cloned().ok_or(Message::new("problem.mismatch"))?;
        self.axes = Some(axes.clone());
        let compute_tables =
            |iteration| Ok(Estimate::compute_tables(&self.table, &run.checkpoint(iteration)?.state, &axes));
        let estimate = Estimate::new(&self.table, self.cache.interpolate(input, &compute_tables)?);
        Ok((state, axes, estimate))
    }

    fn add_numbers(&self, frame: &mut Frame, view: &ComponentView) {
        let (noise, table) = (view.state.noise(), &self.table);
        if let Some(score) = view.estimate.score_erased_cells() {
            frame.add_readout("readout.error", Message::number(score.model_error));
            frame.add_readout("readout.column-mean-error", Message::number(score.column_mean_error));
            frame.add_readout("readout.coverage", Message::numbers("percent", &[score.coverage]));
        }
        let explained_fraction = view.compute_explained_fraction(self.get_component_count());
        frame.add_readout("readout.explained", Message::numbers("percent", &[explained_fraction]));
        frame.add_readout("readout.noise", Message::number(table.get_error_unit() / noise.mean().sqrt()));
        frame.add_readout("readout.elbo", Message::numbers("precise", &[view.state.elbo]));
        let sizes = [table.data.row_count(), table.column_count(), self.get_component_count()];
        frame.add_scalar_equation("equation.model", &sizes.map(|size| size as f64));
        frame.add_scalar_equation("equation.latent", &[noise.mean()]);
        frame
            .add_scalar_equation("equation.noise", &[noise.shape(), noise.rate(), table.cells.observed_count() as f64]);
    }
}

impl IterativeDemo for PpcaDemo {
    type Tracer = AxesTracer;

    fn create_runs(&self) -> Result<Vec<CheckpointedRun<AxesTracer>>, Message> {
        let (table, count) = (&self.table, self.get_component_count());
        let state_size = table.data.row_count() * count + table.column_count() * count * (count + 4);
        let inference = self.inference.clone();
        Ok(vec![latent::create_run(
            inference,
            AxesTracer::default(),
            &self.settings,
            state_size,
            self.seconds_per_iteration(),
        )])
    }

    fn timeline(&self) -> Timeline {
        Timeline { playback_speed: (1.5, 9.0), ..latent::create_timeline(&self.settings) }
    }

    fn initial_step(&self) -> u32 {
        self.timeline().step_count()
    }

    fn seconds_per_iteration(&self) -> f64 {
        let (cells, count) = (&self.table.cells, self.get_component_count() as f64);
        let solve_count = (cells.row_count() + cells.column_count()) as f64;
        SECONDS_PER_OPERATION
            * (solve_count * (count + 4.0).powi(3) + 4.0 * cells.observed_count() as f64 * (count + 4.0))
    }

    fn create_preview(&self, previous: &Self, _: usize) -> Option<PpcaInference> {
        let get_shape = |demo: &Self| (demo.table.column_count(), demo.get_component_count());
        (get_shape(self) == get_shape(previous) && self.axes.is_some()).then(|| self.inference.clone())
    }

    fn prepare_frame(&mut self, _: &FrameInput<AxesTracer>) -> Progress<()> {
        self.count_chart.advance()
    }

    fn draw(&mut self, input: &FrameInput<AxesTracer>, context: &RenderContext) -> Result<Frame, Message> {
        let (state, axes, estimate) = self.read_run(input)?;
        let (settings, estimate) = (&self.settings, &Rc::new(estimate));
        let view = ComponentView { context, estimate, state, axes: &axes };
        let focus = settings.integer(FOCUS).min(self.table.slot_rows.len()).saturating_sub(1);
        let (image_side, intervals) =
            (read_image_side(settings), interval_panel::draw_intervals(context, estimate, focus));
        let mut panels = match image_side {
            Some(side) => vec![
                cell_panels::draw_gallery(context, settings, estimate, focus, side),
                intervals,
                view.draw_plane("latent", PanelKind::Minor, focus),
            ],
            None => vec![
                view.draw_plane("posterior", PanelKind::Main, focus),
                cell_panels::draw_table(context, settings, estimate, focus),
                intervals,
            ],
        };
        panels.push(view.draw_loadings(image_side));
        let curve = ("axis.elbo".into(), Style::POSTERIOR, latent::read_elbo_curve(&input.runs[0], input.position));
        panels.push(latent::draw_elbo_chart(context, settings, input.position, state.elbo, vec![curve]));
        panels.extend(self.count_chart.draw(context));
        let mut frame = Frame { status: latent::describe_status(input), panels, ..Frame::default() };
        self.add_numbers(&mut frame, &view);
        Ok(frame)
    }

    fn results(&mut self, input: &FrameInput<AxesTracer>) -> Result<Results, Message> {
        let (state, axes, estimate) = self.read_run(input)?;
        Ok(results::create_results(self.inference.model(), state, &axes, &estimate))
    }

    fn row_results(
        &mut self,
        input: &FrameInput<AxesTracer>,
        rows: Range<usize>,
    ) -> Result<Vec<ResultColumn>, Message> {
        let (state, axes, _) = self.read_run(input)?;
        Ok(results::create_row_results(self.inference.model(), state, &axes, &self.table, rows))
    }

    fn notes(&self) -> Vec<Message> {
        let table = &self.table;
        let empty_column =
            table.scales.iter().position(|scale| scale.count == 0).filter(|_| table.data.row_count() > 0);
        let create_note =
            |column: usize| Message::new("note.empty-column").with_argument(table.data.names[column].clone());
        empty_column.map(create_note).into_iter().collect()
    }

    fn adjust_controls(&self, controls: &mut Vec<Control>) {
        for control in controls {
            if control.key == FOCUS.0 {
                params::limit_index_slider(control, self.table.slot_rows.len());
            } else if control.key == PATTERN.0 && read_image_side(&self.settings).is_none() {
                control.options[Pattern::Half as usize] = "erase.last-columns".into();
            }
        }
    }
}
