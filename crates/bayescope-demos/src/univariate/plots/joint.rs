//! The joint posterior of a Gaussian's mean and precision.

use bayescope::{Distribution, GaussianGamma, Moments, Statistic, Update};
use bayescope_scene::conjugate::expect_family;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::message::Message;
use bayescope_scene::plot::{CREDIBLE_LEVELS, HighestDensityRegions, extend_domain, extend_to_factor};

use super::UnivariateView;
use super::marginal::{MarginalPlot, SAMPLE_GUIDE};
use crate::keys;

/// Contours over (μ, λ), whose `marginals` are in that order.
pub fn draw_panel(view: &UnivariateView, marginals: [&MarginalPlot; 2]) -> Result<Panel, Message> {
    let UnivariateView { snapshot, context, .. } = *view;
    let [mean, precision] = marginals;
    let posterior = *expect_family!(GaussianGamma, &snapshot.interpolated.posterior);
    let compute_contour = |update: &Update| match &update.posterior {
        Distribution::GaussianGamma(posterior) => {
            Some(HighestDensityRegions::gaussian_gamma(posterior, &CREDIBLE_LEVELS[2..3]))
        }
        _ => None,
    };
    let full_range = [mean.full_range(view)?, precision.full_range(view)?];
    let domain = [
        mean.visible_range(view, full_range[0], 0.3)?.padded(0.04),
        precision.visible_range(view, full_range[1], 0.3)?.padded(0.02),
    ];
    let pinned = snapshot.pinned.and_then(compute_contour);
    // Below two degrees of freedom the contour extends far beyond the mode, which the marginals' ranges already
    // contain.
    let is_compact = |pinned: &Update| matches!(&pinned.posterior, Distribution::GaussianGamma(d) if d.shape() >= 1.0);
    let bounds = pinned.as_ref().filter(|_| snapshot.pinned.is_some_and(is_compact)).map(HighestDensityRegions::bounds);
    let domain = bounds.map_or(domain, |bounds| extend_domain(domain, bounds));
    let regions = HighestDensityRegions::gaussian_gamma(&posterior, &CREDIBLE_LEVELS);
    let likelihood = snapshot.likelihood_moments().as_ref().and_then(normalize_likelihood);
    let factors = compute_contour(snapshot.prior)
        .zip(likelihood)
        .map(|(prior, likelihood)| [prior, HighestDensityRegions::gaussian_gamma(&likelihood, &CREDIBLE_LEVELS[2..3])]);
    let mut domain = domain;
    if let Some([_, likelihood]) = factors.as_ref().filter(|_| !snapshot.has_fixed_axes()) {
        let [posterior_bounds, bounds] = [&regions, likelihood].map(HighestDensityRegions::bounds);
        domain = [0, 1].map(|axis| extend_to_factor(domain[axis], posterior_bounds[axis], bounds[axis].padded(0.04)));
    }
    let title = if snapshot.is_prior() { "panel.prior" } else { "panel.posterior" };
    let (style, legend_key) = snapshot.posterior_style();
    let mut panel = context.create_panel(
        "posterior",
        PanelKind::Main,
        title,
        domain,
        marginals.map(|marginal| marginal.axis.clone()),
    );
    for (update, opacity) in &snapshot.earlier_updates {
        if let Some(contour) = &compute_contour(update) {
            panel.add_region_outlines(contour, Style::POSTERIOR.size(1.0).opacity(*opacity));
        }
    }
    let center = [posterior.mean(), posterior.precision_marginal().mean()];
    panel.add_filled_regions(&regions, style);
    panel.add_dots(&center, style.size(2.0));
    panel.add_legend_entry(Shape::Area, style.opacity(0.5), legend_key);
    if let Some(factors) = factors {
        panel.add_factor_contours(factors.map(HighestDensityRegions::into_paths));
        panel.add_product_legend();
    }
    if let Some(pinned) = pinned {
        panel.add_region_outlines(&pinned, Style::PINNED);
        panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned-95");
    }
    if let Some(estimate) = mean.estimate.0.zip(precision.estimate.0) {
        let mark = SAMPLE_GUIDE.variant(MarkVariant::Diamond).size(3.0);
        panel.add_dots(&<[f64; 2]>::from(estimate), mark);
        panel.add_legend_entry(Shape::Dots, mark, "legend.sample-values");
    }
    let truth = mean.truth.zip(precision.truth).map(<[f64; 2]>::from);
    if let Some(truth) = truth {
        panel.add_crosshair(truth, Style::TRUTH_GUIDE);
        panel.add_dots(&truth, Style::TRUTH_MARK);
        panel.add_legend_entry(Shape::Dots, Style::TRUTH_MARK, "label.truth");
    }
    panel.label_regions(&regions, style);
    if (0..2).any(|axis| domain[axis].width() < 0.5 * full_range[axis].width()) {
        panel.add_minimap(full_range, &|minimap| {
            minimap.add_filled_regions(&regions, style.opacity(0.5));
            if let Some(truth) = &truth {
                minimap.add_dots(truth, Style::TRUTH_MARK.size(2.0));
            }
        });
    }
    if snapshot.is_prior() {
        panel.add_handle(keys::PRIOR_MEAN, [Some(0), None], center, ColorRole::Prior);
    }
    panel.set_gaussian_gamma_tooltip(posterior);
    let at_step = expect_family!(GaussianGamma, &snapshot.at_step.posterior);
    let scale = at_step.mean_marginal().precision().sqrt().recip();
    let mean_precision = at_step.precision_marginal().mean();
    panel.caption = Message::numbers("caption.joint", &[mean_precision, mean_precision.sqrt().recip()])
        .with_argument(Message::rounded(at_step.mean(), scale));
    Ok(panel)
}

/// The likelihood as a density over (μ, λ). It has none until two different values have been observed.
fn normalize_likelihood(moments: &Moments) -> Option<GaussianGamma> {
    let n = moments.weight();
    GaussianGamma::new(moments.mean()[0], n, n.midpoint(1.0), moments.scatter()[0] / 2.0).ok().filter(|_| n >= 2.0)
}
