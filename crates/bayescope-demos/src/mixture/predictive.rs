//! The predictive density: its average over a sampler's sweeps, and its panel.

use std::cell::OnceCell;

use bayescope::iterative::Progress;
use bayescope::mixture::Posterior;
use bayescope_grid::{add_scaled, fill_mixture};
use bayescope_scene::frame::{ColorRole, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::{Interval, PlotDomain};
use bayescope_scene::iterative::TraceRecord;
use bayescope_scene::message::Message;
use bayescope_scene::plot::find_max_y;

use super::component::Component;
use super::density_grid::{DensityGrid, Plane};
use super::line::{add_histogram_legend, compute_histogram, get_height_label};
use super::state::InterpolatedState;
use super::tracer::MixtureTracer;
use super::truth::Truth;
use super::view::View;
use crate::keys;

/// A cluster with a smaller mixing weight than this is invisible in the predictive.
const MIN_VISIBLE_WEIGHT: f64 = 1e-5;

/// The summed density of all the averaged sweeps but the newest, which fades in.
#[derive(Default)]
pub struct PredictiveAverage {
    sum: Vec<f64>,
    sweep_count: usize,
    true_density: OnceCell<Vec<f64>>,
}

impl PredictiveAverage {
    /// Adds one missing sweep. It always sums from the first, so that seeking gives the same bits as playing.
    pub fn advance<F: Component>(
        &mut self,
        records: &[&TraceRecord<MixtureTracer<F>>],
        grid: &DensityGrid,
    ) -> Progress<()> {
        let target_count = records.len().saturating_sub(1);
        if self.sweep_count > target_count || self.sum.is_empty() {
            (self.sum, self.sweep_count) = (grid.create_zeros(), 0);
        }
        if self.sweep_count < target_count {
            add_predictive(&mut self.sum, 1.0, &records[self.sweep_count].value.posterior, grid);
            self.sweep_count += 1;
        }
        Progress::from_counts(self.sweep_count, target_count)
    }

    /// The density to draw, and how many sweeps it is averaged over.
    fn compute_density<F: Component>(&self, view: &View<F>, state: &InterpolatedState<F>) -> (Vec<f64>, usize) {
        let View { grid, position, .. } = *view;
        let mut density = grid.create_zeros();
        let newest = state.run.averaged_records(position.iteration).pop();
        let Some(newest) = newest.filter(|newest| self.sweep_count > 0 || newest.iteration < position.iteration) else {
            add_predictive(&mut density, 1.0 - state.parameter_fraction, &state.from.state.posterior, grid);
            add_predictive(&mut density, state.parameter_fraction, &state.to.state.posterior, grid);
            return (density, 0);
        };
        let weight = match state.single_site {
            _ if newest.iteration < position.iteration => 1.0,
            Some(_) => position.time + 1.0 - f64::from(position.iteration),
            None => state.parameter_fraction,
        };
        let total = self.sweep_count as f64 + weight;
        add_scaled(&mut density, 1.0 / total, &self.sum);
        add_predictive(&mut density, weight / total, &newest.value.posterior, grid);
        (density, self.sweep_count + usize::from(weight > 0.0))
    }
}

fn add_predictive<F: Component>(sum: &mut [f64], weight: f64, posterior: &Posterior<F>, grid: &DensityGrid) {
    let mut density = grid.create_zeros();
    for (cluster, mixing_weight) in posterior.clusters.iter().zip(posterior.weights.mean()) {
        if weight > 0.0 && mixing_weight > MIN_VISIBLE_WEIGHT {
            cluster.distribution.fill_predictive(grid, &mut density);
            add_scaled(sum, weight * mixing_weight, &density);
        }
    }
}

fn compute_true_density<F: Component>(truth: &Truth<F>, grid: &DensityGrid) -> Vec<f64> {
    let mut density = grid.create_zeros();
    let components = &truth.parameters.components;
    fill_mixture(&truth.mixing_weights, &mut density, &mut |index, out| {
        F::fill_likelihood(&components[index], grid, out);
    });
    density
}

pub fn draw_predictive<F: Component>(
    view: &View<F>,
    state: &InterpolatedState<F>,
    average: &PredictiveAverage,
) -> Panel {
    let (density, sweep_count) = average.compute_density(view, state);
    let truth = view.config.truth.as_ref();
    let true_density =
        truth.map(|truth| &average.true_density.get_or_init(|| compute_true_density(truth, view.grid))[..]);
    let mut panel = match view.grid {
        DensityGrid::Plane(plane) if !F::IS_DISCRETE => draw_on_plane(view, plane, &density, true_density),
        _ => draw_on_line(view, &density, true_density),
    };
    let burn_in = view.config.burn_in.into();
    panel.caption = if state.run.is_preview() || !state.algorithm().is_sampler() {
        Message::numbers("caption.predictive", &[state.occupied_count() as f64])
    } else if sweep_count == 0 {
        Message::numbers("caption.predictive.burn-in", &[burn_in])
    } else {
        Message::numbers("caption.predictive.averaged", &[sweep_count as f64, burn_in])
    };
    panel
}

fn create_panel<F: Component>(view: &View<F>, window: PlotDomain, labels: [Message; 2]) -> Panel {
    let mut panel =
        view.context.create_panel("predictive", PanelKind::Main, "panel.mixture-predictive", window, labels);
    panel.add_legend_entry(Shape::Area, Style::PREDICTIVE.opacity(0.5), "legend.predictive");
    if view.config.truth.is_some() {
        panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
    }
    panel
}

fn draw_on_plane<F: Component>(view: &View<F>, plane: &Plane, density: &[f64], true_density: Option<&[f64]>) -> Panel {
    let Plane { columns, grid, .. } = *plane;
    let window = [grid.x, grid.y].map(|axis| Interval::new(axis.min, axis.max));
    let mut panel = create_panel(view, window, columns.map(|column| view.data.names[column].clone()));
    if let Some(true_density) = true_density {
        panel.add_contour_lines(true_density, grid, Style::TRUTH.size(1.1).opacity(0.8));
    } else {
        panel.add_scatter(view.context, columns.map(|column| &view.plotted.columns[column][..]), None);
        panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.data");
    }
    panel.add_filled_contours(density, grid, Style::PREDICTIVE);
    for (index, parameters) in view.config.truth.iter().flat_map(|truth| &truth.parameters.components).enumerate() {
        let (entries, moments) = (columns.map(|column| Some(2 * index + column)), F::compute_moments(parameters));
        panel.add_handle(keys::TRUE_MEAN, entries, columns.map(|column| moments[column].0), ColorRole::Truth);
    }
    panel
}

fn draw_on_line<F: Component>(view: &View<F>, density: &[f64], true_density: Option<&[f64]>) -> Panel {
    let histogram = view.grid.histogram();
    let (curve, observed) = (view.grid.to_curve(density), compute_histogram(view, histogram));
    let y_max = find_max_y(&view.grid.to_curve(true_density.unwrap_or(&observed))).max(find_max_y(&curve));
    let window = [histogram.range(), Interval::new(0.0, 1.12 * y_max)];
    let mut panel = create_panel(view, window, [view.data.names[0].clone(), get_height_label::<F>()]);
    if let DensityGrid::Counts { masses, .. } = *view.grid {
        panel.add_bin_bars(masses, density, Style::PREDICTIVE.opacity(0.5));
    } else {
        panel.fill_under_curve(&curve, Style::PREDICTIVE.opacity(0.25));
        panel.add_line(curve.clone(), Style::PREDICTIVE.size(2.2));
    }
    if let Some(true_density) = true_density {
        panel.add_line(view.grid.to_curve(true_density), Style::TRUTH);
    } else {
        panel.add_bin_outlines(histogram, &observed, Style::new(ColorRole::Data).size(1.2));
        add_histogram_legend::<F>(&mut panel, histogram, (Shape::Line, Style::new(ColorRole::Data)), "legend.data");
    }
    panel.interaction.hides_y_coordinate = true;
    if F::IS_DISCRETE {
        panel.x.ticks = Ticks::Integer;
    }
    panel.set_tooltip(move |[x, _], _| {
        let vertices = curve.as_chunks::<2>().0.iter();
        let nearest = vertices.reduce(|best, next| if (next[0] - x).abs() < (best[0] - x).abs() { next } else { best });
        let key = if F::IS_DISCRETE { "probe.mass" } else { "probe.density" };
        nearest.map(|vertex| Message::numbers(key, &[vertex[1]])).into_iter().collect()
    });
    panel
}
