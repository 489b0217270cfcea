//! Clusters of one variable: a histogram stacked by cluster, and the posterior over each one's mean.

use bayescope::Univariate;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::plot::{Binning, DensityCurve, central_interval};

use super::component::Component;
use super::state::InterpolatedState;
use super::view::View;
use crate::keys;

pub fn get_height_label<F: Component>() -> Message {
    if F::IS_DISCRETE { "axis.probability" } else { "axis.belief-density" }.into()
}

/// Adds the legend entry `key`, or for bins of several counts one that says that their bars are averages.
pub fn add_histogram_legend<F: Component>(
    panel: &mut Panel,
    binning: Binning,
    (shape, style): (Shape, Style),
    key: &'static str,
) {
    let is_averaged = F::IS_DISCRETE && binning.width > 1.0;
    panel.add_legend_entry(
        shape,
        style,
        if is_averaged { Message::numbers("legend.data-averaged", &[binning.width]) } else { key.into() },
    );
}

/// The histogram of all plotted points, as a density.
pub fn compute_histogram<F: Component>(view: &View<F>, binning: Binning) -> Vec<f64> {
    let column = &view.plotted.columns[0];
    binning.densities(&view.plotted.bin_counts.counts(column, column.len(), binning), column.len())
}

/// Each cluster's part of that histogram.
fn compute_layers<F: Component>(view: &View<F>, state: &InterpolatedState<F>, binning: Binning) -> Vec<f64> {
    let [from, to] = [&state.from, &state.to].map(|checkpoint| view.plotted.compute_histograms(checkpoint, binning));
    let interpolate = |(&from, &to)| Interval::new(from, to).lerp(state.assignment_fraction);
    binning.densities(&from.iter().zip(to.iter()).map(interpolate).collect::<Vec<_>>(), view.plotted.rows.len())
}

/// The panel of one-dimensional points by cluster.
pub fn draw_histogram<F: Component>(view: &View<F>, state: &InterpolatedState<F>) -> Panel {
    let View { data, grid, .. } = *view;
    let binning = grid.histogram();
    let (layers, order) = (compute_layers(view, state, binning), state.sort_clusters());
    let highest = Interval::from_values(&compute_histogram(view, binning)).max;
    let y_max = if highest > 0.0 { 1.15 * highest } else { 4.0 / binning.range().width() };
    let window = [binning.range(), Interval::new(-0.08 * y_max, y_max)];
    let mut panel = view.create_cluster_panel(state, window, [data.names[0].clone(), get_height_label::<F>()]);

    let mut baselines = vec![0.0; binning.bin_count];
    for &index in &order {
        let mut bars = Vec::new();
        for (bin, (baseline, layer)) in baselines.iter_mut().zip(&layers[index * binning.bin_count..]).enumerate() {
            if *layer > 1e-4 * y_max {
                let Interval { min, max } = binning.bin(bin).padded(-0.08);
                bars.extend([min, *baseline, max, *baseline + layer]);
            }
            *baseline += layer;
        }
        panel.add_bars(bars, state.style(index).opacity(0.55));
    }
    for &index in &order {
        let [from, to] = [&state.from, &state.to].map(|checkpoint| {
            let (posterior, mut density) = (&checkpoint.state.posterior, grid.create_zeros());
            posterior.clusters[index].distribution.fill_predictive(grid, &mut density);
            (posterior.weights.mean()[index], density)
        });
        let heights: Vec<f64> =
            from.1.iter().zip(&to.1).map(|(old, new)| state.interpolate([from.0 * old, to.0 * new])).collect();
        let (curve, style) = (trim_tails(&grid.to_curve(&heights), y_max), state.style(index));
        panel.add_line(curve.clone(), Style::new(ColorRole::Paper).size(4.0).opacity(0.7 * style.opacity));
        panel.add_line(curve.clone(), style.size(2.0));
        if state.cluster(index)[1].is_occupied() {
            let [x, y] = find_peak(&curve);
            panel.add_label(
                Message::number(state.number(index)),
                &[x, y.min(0.9 * y_max)],
                style.opacity(1.0).variant(MarkVariant::Above),
            );
        }
    }
    let rug_y = panel.y.min / 2.0;
    panel.add_rug(&data.columns[0], data.row_count(), rug_y, &view.plotted.rug_counts);
    if let Some(update) = &state.single_site {
        panel.add_vertical_line(update.point[0], Style::new(ColorRole::Text).size(1.0).opacity(0.6));
        view.mark_resampled_point(&mut panel, state, [update.point[0], rug_y]);
    }
    add_histogram_legend::<F>(
        &mut panel,
        binning,
        (Shape::Area, Style::cluster(0).opacity(0.55)),
        "legend.cluster-points",
    );
    panel.add_legend_entry(Shape::Line, Style::cluster(0).size(2.0), "legend.cluster-curve");
    panel.enable_point_editing(PointLayout {
        x: 0,
        y: VerticalLayout::Constant(rug_y),
        visible_count: data.row_count(),
    });
    panel
}

/// A curve without its flat ends, which would paint the axis in its color.
fn trim_tails(curve: &[f64], y_max: f64) -> Vec<f64> {
    let points = curve.as_chunks::<2>().0;
    let is_visible = |point: &[f64; 2]| point[1] > 1e-3 * y_max;
    let ends = points.iter().position(is_visible).zip(points.iter().rposition(is_visible));
    ends.map_or(Vec::new(), |(first, last)| points[first.saturating_sub(1)..points.len().min(last + 2)].concat())
}

fn find_peak(curve: &[f64]) -> [f64; 2] {
    curve.as_chunks::<2>().0.iter().fold([0.0; 2], |best, &point| if point[1] > best[1] { point } else { best })
}

/// For one-dimensional data, the K posteriors over the rate or the mean.
pub fn draw_mean_posteriors<F: Component>(view: &View<F>, state: &InterpolatedState<F>) -> Option<Panel> {
    if view.data.columns.len() > 1 {
        return None;
    }
    let first_mean = |parameters: &F::Parameters| F::compute_moments(parameters)[0].0;
    let true_components = view.config.truth.iter().flat_map(|truth| &truth.parameters.components);
    let true_means: Vec<f64> = true_components.map(first_mean).collect();
    // The window covers the means of the whole run, so that it seldom moves.
    let mut range = Interval::from_values(&true_means);
    for record in state.run.charted_trace(view.position.iteration) {
        let clusters = record.value.posterior.clusters.iter().zip(&*record.value.components);
        let occupied = clusters.filter(|(cluster, _)| cluster.is_occupied());
        range = occupied.fold(range, |range, (_, values)| range.including(values.moments[0].0));
    }
    let interpolate = |index| {
        F::interpolate_mean(state.cluster(index).map(|cluster| &cluster.distribution), state.parameter_fraction)
    };
    let posteriors: Vec<_> = (0..state.cluster_count()).map(interpolate).collect::<Option<_>>()?;
    let intervals: Vec<Interval> = posteriors.iter().map(|posterior| central_interval(posterior)).collect();
    let affects_domain = |&index: &usize| {
        state.occupied_count() == 0 || state.cluster(index).iter().any(|cluster| cluster.is_occupied())
    };
    let visible_clusters: Vec<usize> = state.sort_clusters().into_iter().filter(affects_domain).collect();
    let range =
        visible_clusters.iter().map(|&index| intervals[index].padded(0.4)).fold(range.padded(0.15), Interval::union);
    let range = range.clamp_to(view.grid.histogram().range());
    let create_density = |posterior: &F::Mean| {
        let DensityCurve { xy, max_height } = DensityCurve::new(posterior, range);
        DensityCurve { xy: trim_tails(&xy, max_height), max_height }
    };
    let densities: Vec<_> = posteriors.iter().map(create_density).collect();
    let y_max = visible_clusters.iter().fold(0.0, |y_max, &index| densities[index].max_height.max(y_max));
    let labels = ["axis.centre".into(), "axis.belief-density".into()];
    let mut panel = view.context.create_panel(
        "posterior",
        PanelKind::Main,
        "panel.centres",
        [range, Interval::new(0.0, 1.15 * y_max)],
        labels,
    );
    // Only counts are simulated in one dimension.
    for (index, &rate) in true_means.iter().enumerate() {
        panel.add_vertical_line(rate, Style::TRUTH.size(1.0));
        panel.add_handle(keys::TRUE_RATES, [Some(index), None], [rate, panel.domain()[1].lerp(0.96)], ColorRole::Truth);
    }
    let (samples, mut max_width) = (state.sample_parameters(), 0.0_f64);
    for (index, (density, interval)) in densities.iter().zip(intervals).enumerate() {
        let style = state.style(index);
        panel.add_filled_density(density, interval, style.opacity(style.opacity.max(0.3)));
        if let Some([from, to]) = &samples {
            let x = state.interpolate([from, to].map(|sample| first_mean(&sample.components[index])));
            panel.add_dots(
                &[x, panel.domain()[1].lerp(0.025)],
                style.variant(MarkVariant::Triangle).size(4.5).opacity(1.0),
            );
        }
        if state.cluster(index)[1].is_occupied() {
            let [x, y] = find_peak(&density.xy);
            let anchor = if x > panel.domain()[0].lerp(0.85) { MarkVariant::Left } else { MarkVariant::Right };
            panel.add_label(
                Message::number(state.number(index)),
                &[x, y.min(y_max)],
                style.opacity(1.0).variant(anchor),
            );
            max_width = max_width.max(interval.width());
        }
    }
    panel.add_legend_entry(Shape::Area, Style::cluster(0).opacity(0.4), "legend.centre-belief");
    if samples.is_some() {
        panel.add_legend_entry(Shape::Dots, Style::cluster(0).variant(MarkVariant::Triangle).size(4.5), "legend.drawn");
    }
    if !true_means.is_empty() {
        panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
    }
    panel.caption = match state.occupied_count() {
        0 => "caption.centres.prior".into(),
        _ if state.algorithm().is_sampler() => Message::numbers("caption.centres.given", &[max_width]),
        _ => Message::numbers("caption.centres", &[max_width]),
    };
    let colors = *state.colors();
    panel.interaction.hides_y_coordinate = true;
    panel.set_tooltip(move |[x, _], _| {
        let densities =
            visible_clusters.iter().map(|&index| [colors.number(index), libm::exp(posteriors[index].log_density(x))]);
        let visible = densities.filter(|&[_, density]| density > 1e-3 * y_max);
        visible.map(|numbers| Message::numbers("probe.cluster-density", &numbers)).collect()
    });
    Some(panel)
}
