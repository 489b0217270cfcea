//! The chart of the ELBO along a run.

use bayescope::iterative::Schedule;
use bayescope_scene::frame::{Panel, Shape, Style};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::{
    CheckpointedRun, TimelinePosition, Tracer, add_partial_line, create_iteration_panel, set_curve_tooltip,
};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;

use super::params::read_iteration_count;

/// The vertices that a chart may show at `position`.
pub fn read_elbo_curve<T: Tracer<Record = f64>>(run: &CheckpointedRun<T>, position: TimelinePosition) -> Vec<[f64; 2]> {
    run.charted_trace(position.iteration).iter().map(|record| [record.iteration.into(), record.value]).collect()
}

/// The panel `objective`, with named `curves`, and a legend if there are several. `elbo` is the caption's number.
pub fn draw_elbo_chart(
    context: &RenderContext,
    settings: &Settings,
    position: TimelinePosition,
    elbo: f64,
    curves: Vec<(Message, Style, Vec<[f64; 2]>)>,
) -> Panel {
    // A random start scores so far below the rest that it would flatten them.
    let vertices = curves.iter().flat_map(|(_, _, curve)| curve.iter().skip(usize::from(curve.len() > 2)));
    let y_range = vertices.fold(Interval::from_center(elbo, 0.5), |range, vertex| range.including(vertex[1]));
    let schedule = Schedule::unthinned(read_iteration_count(settings), None);
    let mut panel = create_iteration_panel(context, "objective", "panel.elbo", ("axis.elbo".into(), y_range), schedule);
    let (has_legend, mut named_curves) = (curves.len() > 1, Vec::new());
    for (name, style, curve) in curves {
        add_partial_line(&mut panel, &curve, position.time, style.size(2.0), style.size(3.5));
        if has_legend {
            panel.add_legend_entry(Shape::Line, style.size(2.0), name.clone());
        }
        named_curves.push((name, curve));
    }
    set_curve_tooltip(&mut panel, named_curves);
    // Adding 0 turns −0 into 0.
    panel.caption = Message::numbers("caption.elbo", &[elbo + 0.0]);
    panel
}
