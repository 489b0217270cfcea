//! The factors of a matrix: at a frame's time, as results, and as a panel with a row for each component.

use std::rc::Rc;

use bayescope_scene::frame::Ticks;
use bayescope_scene::iterative::{FrameInput, Tracer};
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::ResultValue;
use bayescope_scene::typed_array::Float64Buffer;
use bayescope_scene::{Message, Panel, PanelKind};

use super::cell_grid::compute_cell_span;

/// What is drawn of one state: tables of numbers, each of which may be interpolated linearly.
pub type Tables<const N: usize> = [Vec<f64>; N];

/// The tables of the iterations last drawn, which the frames between two iterations share.
#[derive(Default)]
pub struct TableCache<const N: usize>(Vec<(u32, Rc<Tables<N>>)>);

impl<const N: usize> TableCache<N> {
    /// The tables at the time of `input`. `compute_tables` is given an iteration that the run has a checkpoint of.
    pub fn interpolate<T: Tracer>(
        &mut self,
        input: &FrameInput<T>,
        compute_tables: &dyn Fn(u32) -> Result<Tables<N>, Message>,
    ) -> Result<Tables<N>, Message> {
        let (iteration, fraction) = (input.position.iteration, input.position.fraction);
        self.0.retain(|entry| entry.0 == iteration || entry.0 + 1 == iteration);
        let mut get_tables = |iteration: u32| -> Result<Rc<Tables<N>>, Message> {
            if let Some((_, tables)) = self.0.iter().find(|entry| entry.0 == iteration) {
                return Ok(tables.clone());
            }
            Ok(self.0.push_mut((iteration, Rc::new(compute_tables(iteration)?))).1.clone())
        };
        let mut tables = Tables::clone(&*get_tables(iteration)?);
        if fraction < 1.0 && iteration > 0 {
            let previous = get_tables(iteration - 1)?;
            for (value, previous) in tables.iter_mut().flatten().zip(previous.iter().flatten()) {
                *value = previous + fraction * (*value - previous);
            }
        }
        Ok(tables)
    }
}

pub fn to_result_columns(columns: Vec<Vec<f64>>) -> ResultValue {
    ResultValue::Columns(columns.into_iter().map(Float64Buffer).collect())
}

/// An empty panel with a cell for each of `column_count` positions across, and the first component at the top.
pub fn create_factor_panel(
    context: &RenderContext,
    (id, kind, title): (&'static str, PanelKind, &'static str),
    column_count: usize,
    component_count: usize,
) -> Panel {
    let domain = [compute_cell_span(column_count), compute_cell_span(component_count)];
    let mut panel = context.create_panel(id, kind, title, domain, [Message::default(), "axis.component".into()]);
    (panel.x.ticks, panel.y.ticks) = (Ticks::Integer, Ticks::Integer);
    panel.y.names = (1..=component_count).rev().map(|number| Message::number(number as f64)).collect();
    panel
}
