//! Charts of a quantity along a run.

use bayescope::iterative::Schedule;

use crate::frame::{ColorRole, Panel, PanelKind, Style, Ticks};
use crate::interval::Interval;
use crate::message::Message;
use crate::plot::RenderContext;

/// An empty chart over the iterations, with any burn-in shaded.
pub fn create_iteration_panel(
    context: &RenderContext,
    id: &'static str,
    title: &'static str,
    (y_label, y_range): (Message, Interval),
    schedule: Schedule,
) -> Panel {
    let domain = [Interval::new(0.0, schedule.iteration_count.into()).padded(0.02), y_range.padded(0.1)];
    let mut panel = context.create_panel(id, PanelKind::Minor, title, domain, ["axis.iteration".into(), y_label]);
    panel.x.ticks = Ticks::Integer;
    if let Some(burn_in) = schedule.burn_in {
        panel.add_bars(vec![0.0, panel.y.min, burn_in.into(), panel.y.max], Style::new(ColorRole::Faint).opacity(0.09));
    }
    panel
}

/// Adds a curve that is faint beyond `current_x` and broken where y is not finite, with `marker` at `current_x`.
pub fn add_partial_line(panel: &mut Panel, curve: &[[f64; 2]], current_x: f64, style: Style, marker: Style) {
    let mut head = None;
    for segment in curve.split(|point| !point[1].is_finite()) {
        panel.add_line(segment.concat(), style.size(1.0).opacity(0.18));
        let mut past: Vec<[f64; 2]> = segment.iter().copied().take_while(|point| point[0] <= current_x).collect();
        if let (Some(&last), Some(next)) = (past.last(), segment.get(past.len())) {
            past.push([
                current_x,
                Interval::new(last[1], next[1]).lerp(Interval::new(last[0], next[0]).inverse_lerp(current_x)),
            ]);
        }
        panel.add_line(past.concat(), style);
        head = past.last().copied().filter(|last| last[0] == current_x || Some(last) == curve.last()).or(head);
    }
    if let Some(head) = head {
        panel.add_dots(&head, marker);
    }
}

/// Replaces the pointer's height in the tooltip by each named curve's value at its vertex nearest to the pointer.
/// Where that vertex is at another iteration or step than the pointer, the tooltip gives its x too.
pub fn set_curve_tooltip(panel: &mut Panel, curves: Vec<(Message, Vec<[f64; 2]>)>) {
    let ticks = [panel.x.ticks, panel.y.ticks];
    let (x_label, x_tolerance) =
        (panel.x.label.clone(), if ticks[0] == Ticks::Integer { 0.5 } else { panel.pixel_size()[0] });
    panel.interaction.hides_y_coordinate = true;
    panel.set_tooltip(move |[x, _], _| {
        let mut lines = Vec::new();
        for (name, curve) in &curves {
            let distance = |point: &[f64; 2]| (point[0] - x).abs();
            let nearest = curve.iter().reduce(|best, next| if distance(next) < distance(best) { next } else { best });
            let Some(vertex) = nearest.filter(|vertex| vertex[1].is_finite()) else { continue };
            let [vertex_x, value] = [0, 1].map(|axis| {
                Message::number(if ticks[axis] == Ticks::Log { libm::pow(10.0, vertex[axis]) } else { vertex[axis] })
            });
            let line = |key| Message::new(key).with_argument(name.clone()).with_argument(value.clone());
            if distance(vertex) <= x_tolerance {
                lines.push(line("probe.value"));
            } else if x > curve[0][0] && x < curve[curve.len() - 1][0] {
                lines.push(line("probe.value-at").with_argument(x_label.clone()).with_argument(vertex_x));
            }
        }
        lines
    });
}
