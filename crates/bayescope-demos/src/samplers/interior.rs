//! The interior of one transition: its proposal or trajectory, and its outcome.

use bayescope::sampler::{Algorithm, IterationTrace, Termination, TraceStep};
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, Style};

pub const DIVERGENCE: Style = Style::new(ColorRole::Text).variant(MarkVariant::Cross).size(4.5);
const TRAJECTORY: Style = Style::new(ColorRole::Text);
/// The fraction of an iteration in which the trajectory grows. The remainder shows the outcome.
pub const GROWTH_FRACTION: f64 = 0.75;

/// A divergent step may be infinite or NaN.
fn get_position(step: &TraceStep) -> [f64; 2] {
    [0, 1].map(|axis| if step.position[axis].is_nan() { 0.0 } else { step.position[axis].clamp(-1e100, 1e100) })
}

/// Draws `trace` as far as `progress`, from 0 to 1, and returns its caption.
pub fn add_interior(panel: &mut Panel, algorithm: Algorithm, trace: &IterationTrace, progress: f64) -> Message {
    let step_count = trace.steps.len().saturating_sub(1);
    if step_count == 0 {
        return Message::default();
    }
    let extent = (progress / GROWTH_FRACTION).min(1.0) * step_count as f64;
    let last_index = (extent.ceil() as usize).clamp(1, step_count);
    let is_complete = progress >= GROWTH_FRACTION;
    let last = &trace.steps[last_index];
    let is_discarded =
        is_complete && matches!(trace.transition.termination, Termination::SubtreeUTurn | Termination::Divergence);
    // The latest positions backward and forward in time.
    let mut ends = [get_position(&trace.steps[0]); 2];
    let mut paths: [[Vec<f64>; 2]; 2] = Default::default();
    for (index, step) in trace.steps.iter().enumerate().take(last_index + 1).skip(1) {
        let direction = usize::from(step.time_index > 0);
        let (from, to) = (ends[direction], get_position(step));
        let fraction = (extent + 1.0 - index as f64).min(1.0);
        ends[direction] = [0, 1].map(|axis| from[axis] + fraction * (to[axis] - from[axis]));
        let path = &mut paths[usize::from(step.doubling == last.doubling)][direction];
        if path.is_empty() {
            path.extend(from);
        }
        path.extend(ends[direction]);
    }
    let latest_style = if is_discarded { TRAJECTORY.variant(MarkVariant::Dotted) } else { TRAJECTORY.size(2.2) };
    for (paths, style) in paths.into_iter().zip([TRAJECTORY.size(1.2), latest_style]) {
        for path in paths {
            panel.add_dots(&path, TRAJECTORY.size(2.3));
            panel.add_line(path, style);
        }
    }
    panel.add_dots(&get_position(&trace.steps[0]), TRAJECTORY.variant(MarkVariant::Ring).size(6.0));
    let evaluation_count = last_index as f64;
    if !is_complete {
        return match algorithm {
            Algorithm::Metropolis => "caption.proposal".into(),
            Algorithm::Hmc => Message::numbers("caption.leapfrog", &[evaluation_count]),
            _ => Message::numbers("caption.doubling", &[evaluation_count, last.doubling.into()]),
        };
    }
    if let Some(span) = &trace.u_turn {
        for step in trace.steps.iter().filter(|step| [*span.start(), *span.end()].contains(&step.time_index)) {
            add_velocity_arrow(panel, step, if step.time_index == *span.end() { 1.0 } else { -1.0 });
        }
    }
    let (label, caption) = match trace.transition.termination {
        Termination::Divergence => ("label.divergence", "caption.divergent"),
        Termination::UTurn => ("label.u-turn", "caption.u-turn"),
        Termination::SubtreeUTurn => ("label.u-turn", "caption.subtree-u-turn"),
        Termination::MaxTreeDepth => ("label.max-depth", "caption.max-depth"),
        Termination::Completed if trace.transition.has_moved => ("label.accepted", "caption.accepted"),
        Termination::Completed => ("label.rejected", "caption.rejected"),
    };
    let positions = [get_position(last), get_position(&trace.steps[0])];
    panel.add_label(label.into(), positions.as_flattened(), TRAJECTORY.variant(MarkVariant::Above));
    Message::numbers(caption, &[evaluation_count, trace.transition.acceptance])
}

/// An arrow along the velocity times `sign`.
fn add_velocity_arrow(panel: &mut Panel, step: &TraceStep, sign: f64) {
    let (origin, pixel) = (get_position(step), panel.pixel_size());
    let [dx, dy] = [0, 1].map(|axis| sign * step.velocity[axis] / pixel[axis]);
    let norm = libm::hypot(dx, dy);
    if !norm.is_normal() {
        return;
    }
    let (cos, sin) = (dx / norm, dy / norm);
    let to_position = |[along, across]: [f64; 2]| {
        [origin[0] + (along * cos - across * sin) * pixel[0], origin[1] + (along * sin + across * cos) * pixel[1]]
    };
    let vertices = [[0.0, 0.0], [26.0, 0.0], [19.0, 4.0], [26.0, 0.0], [19.0, -4.0]].map(to_position);
    panel.add_line(vertices.concat(), Style::POSTERIOR.size(2.0));
}
