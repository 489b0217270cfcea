//! One algorithm over the contours of the target.

use bayescope::sampler::{Algorithm, ChainState};
use bayescope_scene::plot::{EllipticalContours, RenderContext};
use bayescope_scene::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};

use super::chains::{ChainGroup, RunSetup};
use super::diagnosis::{is_divergent, select_draws};
use super::interior::{DIVERGENCE, GROWTH_FRACTION, add_interior};
use super::target::Target;
use crate::keys;

const MAX_DOTS_PER_CHAIN: usize = 200;
const MAX_DIVERGENCES_PER_CHAIN: usize = 40;
/// The number of a chain's latest positions that a line joins.
const TRAIL_LENGTH: usize = 7;

pub struct PlaneView<'a> {
    pub context: &'a RenderContext<'a>,
    pub target: &'a Target,
    pub setup: &'a RunSetup,
    /// The fraction of the current iteration that is shown.
    pub progress: f64,
}

impl PlaneView<'_> {
    pub fn create_panel(&self, id: &'static str, group: &ChainGroup) -> Panel {
        let domain = [0, 1].map(|axis| {
            self.setup
                .starts
                .iter()
                .fold(self.target.domain[axis], |range, start| range.including(start[axis]))
                .padded(0.03)
        });
        let mut panel = self.context.create_panel(id, PanelKind::Main, "", domain, ["axis.x".into(), "axis.y".into()]);
        panel.title = group.get_name();
        let aspect_ratio = domain[0].width() / domain[1].width();
        if (0.25..4.0).contains(&aspect_ratio) {
            panel.equalize_aspect();
        }
        self.target.contours.add_to_panel(&mut panel, &|panel| {
            panel.add_filled_contours(
                &self.target.densities,
                self.target.grid,
                Style::new(ColorRole::Faint).opacity(0.7),
            );
        });
        panel.add_legend_entry(Shape::Area, Style::new(ColorRole::Faint).opacity(0.3), "legend.target");
        panel.caption = "caption.start".into();
        if group.algorithm.is_markov_chain() {
            self.add_chains(&mut panel, group);
        } else {
            for &(index, states) in &group.chains {
                add_approximation(&mut panel, states, group.get_sampler(index).warmup(), Style::cluster(index));
            }
            panel.add_legend_entry(Shape::Line, Style::cluster(0), "legend.approximation");
            let is_laplace = group.algorithm == Algorithm::Laplace;
            panel.caption = if is_laplace { "caption.laplace" } else { "caption.variational" }.into();
        }
        for (index, &start) in self.setup.starts.iter().enumerate() {
            panel.add_dots(&start, Style::cluster(index).variant(MarkVariant::Square).size(4.0));
            panel.add_handle(keys::START, [Some(2 * index), Some(2 * index + 1)], start, ColorRole::Text);
        }
        panel
    }

    fn add_chains(&self, panel: &mut Panel, group: &ChainGroup) {
        let previous = group.iteration.checked_sub(1);
        let current = previous.filter(|_| self.progress < GROWTH_FRACTION).unwrap_or(group.iteration);
        let stride = (current / 2).div_ceil(MAX_DOTS_PER_CHAIN).next_power_of_two();
        let mut divergences = Vec::new();
        for &(index, states) in &group.chains {
            let draws = &states[select_draws(current)];
            let shown = draws.iter().filter(|state| (state.iteration() as usize).is_multiple_of(stride));
            let xy: Vec<f64> = shown.flat_map(get_position).collect();
            panel.add_dots(&xy, Style::cluster(index).size(if current < 100 { 2.6 } else { 1.9 }).opacity(0.6));
            let trail = states[..=current].iter().rev().take(TRAIL_LENGTH).flat_map(get_position);
            panel.add_line(trail.collect(), Style::cluster(index).size(1.0).opacity(0.35));
            let divergent = draws.iter().filter(|state| is_divergent(state));
            let locate = |state: &ChainState| group.locate_divergence(index, state.iteration(), self.setup.seed);
            divergences.extend(divergent.rev().take(MAX_DIVERGENCES_PER_CHAIN).flat_map(locate));
        }
        panel.add_dots(&divergences, DIVERGENCE);
        panel.add_legend_entry(Shape::Dots, Style::cluster(0).size(2.6), "legend.draws");
        if !divergences.is_empty() {
            panel.add_legend_entry(Shape::Dots, DIVERGENCE, "label.divergence");
        }
        if let Some((&(index, states), previous)) = group.chains.first().zip(previous) {
            let trace = group.get_sampler(index).trace_iteration(&states[previous], self.setup.seed);
            panel.caption = add_interior(panel, group.algorithm, &trace, self.progress);
        }
        for &(index, states) in &group.chains {
            panel.add_dots(states[current].position(), Style::new(ColorRole::Paper).size(6.5));
            panel.add_dots(states[current].position(), Style::cluster(index).size(5.0));
        }
    }
}

fn get_position(state: &ChainState) -> [f64; 2] {
    [state.position()[0], state.position()[1]]
}

/// The last state's approximation, and the optimizer's path over the first `warmup` iterations.
fn add_approximation(panel: &mut Panel, states: &[ChainState], warmup: u32, style: Style) {
    let Some(approximation) = states.last().and_then(ChainState::approximation) else { return };
    let mut path = approximation.optimizer_path().concat();
    if path.is_empty() {
        path.extend(states.iter().take(warmup as usize + 1).flat_map(get_position));
    }
    panel.add_line(path, style.size(1.0).opacity(0.6));
    panel.add_dots(approximation.mean(), style.size(4.0));
    if let Ok(gaussian) = approximation.compute_marginal(&[0, 1]) {
        panel.add_95_contour(&EllipticalContours::gaussian(&gaussian, [0, 1]), style.size(2.0));
    }
}
