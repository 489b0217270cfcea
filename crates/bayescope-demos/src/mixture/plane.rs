//! Gaussian clusters over the pair of columns that the user selects.

use bayescope::GaussianWishart;
use bayescope_grid::{Colors, interpolate_colors};
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, Shape, Style};
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::message::Message;
use bayescope_scene::plot::{Ellipse, RADIUS_95};

use super::density_grid::{DensityGrid, Plane};
use super::line::draw_histogram;
use super::phase::compute_easing;
use super::state::{InterpolatedState, SingleSiteUpdate};
use super::view::View;

const HELD_OUT: Style = Style::new(ColorRole::Faint).variant(MarkVariant::Cross).size(2.2).opacity(0.7);

/// The covariance at the expected precision, and the radius on it that holds 95 % of the mean's posterior.
fn compute_contours(posterior: &GaussianWishart, columns: [usize; 2]) -> (Ellipse, f64) {
    let precision = posterior.precision_marginal().inverse_scale().block(&columns).inverse().scaled(posterior.dof());
    let dof = posterior.dof() + 1.0 - posterior.dimension() as f64;
    // The mean's marginal is a t of the same shape, whose mass within a contour has a closed form in two dimensions.
    let radius = (posterior.dof() / posterior.beta() * libm::expm1(RADIUS_95 * RADIUS_95 / dof)).sqrt();
    (Ellipse::new(&columns.map(|column| posterior.mean()[column]), &precision), radius.min(1e3))
}

/// The panel of the points by cluster, which for one column is a histogram.
pub fn draw_gaussian_clusters(view: &View<GaussianWishart>, state: &InterpolatedState<GaussianWishart>) -> Panel {
    let View { data, config, plotted, context, .. } = *view;
    let DensityGrid::Plane(Plane { columns, window, .. }) = *view.grid else { return draw_histogram(view, state) };
    let mut panel = view.create_cluster_panel(state, window, columns.map(|column| data.names[column].clone()));
    let interpolate_contours = |index| {
        let [from, to] = state.cluster(index).map(|cluster| compute_contours(&cluster.distribution, columns));
        (from.0.lerp(&to.0, state.parameter_fraction), state.interpolate([from.1, to.1]))
    };
    let contours: Vec<(Ellipse, f64)> = (0..state.cluster_count()).map(interpolate_contours).collect();
    for (index, (ellipse, _)) in contours.iter().enumerate() {
        let style = state.style(index);
        panel.add_area(ellipse.to_path(RADIUS_95, &panel), style.opacity(0.09 * style.opacity));
    }

    let to = plotted.compute_colors(&state.to, context);
    let fading = (state.assignment_fraction < 1.0)
        .then(|| interpolate_colors(&plotted.compute_colors(&state.from, context), &to, state.assignment_fraction));
    let colors = Colors::PerPoint(fading.as_ref().unwrap_or(&to));
    panel.add_scatter(context, columns.map(|column| &plotted.columns[column][..]), Some(colors));
    if config.is_comparison() && config.truth.is_none() {
        let [xs, ys] = columns.map(|column| &config.held_out[column]);
        panel.add_dots(&xs.iter().zip(ys).flat_map(|(&x, &y)| [x, y]).collect::<Vec<_>>(), HELD_OUT);
    }

    let samples = state.sample_parameters();
    for (index, (ellipse, mean_radius)) in contours.iter().enumerate() {
        let style = state.style(index);
        // An empty cluster has the prior's ellipse, which is drawn faintly.
        panel.add_ellipse(ellipse, RADIUS_95, style.size(1.0).opacity(0.3 * (1.0 - style.opacity)));
        panel.add_ellipse(ellipse, RADIUS_95, style.size(2.0));
        if let Some([from, to]) = &samples {
            let [from, to] =
                [from, to].map(|sample| Ellipse::from_gaussian(&sample.components[index].marginal(&columns)));
            panel.add_ellipse(
                &from.lerp(&to, state.parameter_fraction),
                RADIUS_95,
                style.variant(MarkVariant::Dotted).size(1.8),
            );
        }
        let mean = ellipse.to_path(*mean_radius, &panel);
        let mean_opacity = style.opacity / mean_radius.max(1.0);
        panel.add_line(mean.clone(), Style::new(ColorRole::Paper).size(3.0).opacity(0.8 * mean_opacity));
        panel.add_area(mean.clone(), style.opacity(0.5 * mean_opacity));
        panel.add_line(mean, style.size(1.2).opacity(mean_opacity));
    }
    if let Some(update) = &state.single_site {
        add_assignment_lines(&mut panel, view, state, update, &contours, columns);
    }
    for (index, (ellipse, _)) in contours.iter().enumerate().filter(|&(index, _)| state.cluster(index)[1].is_occupied())
    {
        // Just outside the contour, on the side that faces away from the middle of the panel.
        let middle = panel.domain().map(|span| span.lerp(0.5));
        let (pixel, bounds) = (panel.pixel_size(), ellipse.bounds(1.0));
        let radius = RADIUS_95 + 20.0 * (pixel[0] / bounds[0].width()).max(pixel[1] / bounds[1].width());
        let outward = if ellipse.center[1] >= middle[1] { 1.0 } else { -1.0 };
        let positions = [1.6, 0.8, 2.4, 0.0, 3.1, 4.7].map(|angle| ellipse.point_at(radius, outward * angle));
        panel.add_label(
            Message::number(state.number(index)),
            positions.as_flattened(),
            state.style(index).opacity(1.0),
        );
    }

    let key = Style::cluster(0);
    panel.add_legend_entry(Shape::Line, key.size(2.0), "legend.cluster-ring");
    panel.add_legend_entry(Shape::Area, key.opacity(0.5), "legend.mean-belief");
    if samples.is_some() {
        panel.add_legend_entry(Shape::Line, key.variant(MarkVariant::Dotted).size(1.8), "legend.drawn");
    }
    if config.is_comparison() && config.truth.is_none() {
        panel.add_legend_entry(Shape::Dots, HELD_OUT, "legend.held-out");
    }
    panel.enable_point_editing(PointLayout {
        x: columns[0],
        y: VerticalLayout::Column(columns[1]),
        visible_count: data.row_count(),
    });
    panel
}

/// Lines from the removed point to each cluster, with widths that follow its assignment probabilities.
fn add_assignment_lines(
    panel: &mut Panel,
    view: &View<GaussianWishart>,
    state: &InterpolatedState<GaussianWishart>,
    update: &SingleSiteUpdate<GaussianWishart>,
    contours: &[(Ellipse, f64)],
    columns: [usize; 2],
) {
    let (point, growth) =
        (columns.map(|column| update.point[column]), compute_easing(view.position.fraction, 0.15, 0.4));
    let to_point = |index: usize, fraction: f64| {
        [0, 1].map(|axis| point[axis] + fraction * (contours[index].0.center[axis] - point[axis]))
    };
    let likely =
        || update.probabilities.iter().enumerate().filter(|&(_, &probability)| probability >= 0.005 && growth > 0.0);
    for (index, probability) in likely() {
        let style = state.style(index).opacity(0.8).size(1.0 + 6.0 * probability);
        panel.add_line([point, to_point(index, growth)].concat(), style);
    }
    view.mark_resampled_point(panel, state, point);
    for (index, &probability) in likely().filter(|_| growth > 0.9) {
        let positions = [0.55, 0.8, 1.0, 0.3].map(|fraction| to_point(index, fraction));
        panel.add_label(
            Message::numbers("percent", &[probability]),
            positions.as_flattened(),
            Style::new(ColorRole::Text).variant(MarkVariant::Above),
        );
    }
}
