//! The distribution of any two regression weights, in the data's units.

use std::rc::Rc;

use bayescope::{Basis, Distribution, MvGaussian, PositiveDefinite, Statistic, Update};
use bayescope_scene::conjugate::{PosteriorSnapshot, expect_family};
use bayescope_scene::frame::{ColorRole, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::{self, Interval, PlotDomain};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{
    DensityCurve, EllipticalContours, RegionShading, RenderContext, extend_interval, extend_to_factor, plot_range,
};
use bayescope_scene::round;

use crate::keys;

/// With the basis's center more than this many scales from x = 0, the coefficients of the powers of x are so
/// correlated that their contours collapse to a line, and their rounded values no longer give the curve.
const MAX_ORIGIN_DISTANCE: f64 = 5.0;
/// The coordinates of a marginal over the two plotted weights.
const AXES: [usize; 2] = [0, 1];

/// The powers of x, or of x − center if the data are far from x = 0.
pub fn select_display_basis(model_basis: Basis) -> bayescope::Result<Basis> {
    let is_origin_near = model_basis.centre().abs() <= MAX_ORIGIN_DISTANCE * model_basis.scale();
    if is_origin_near { Ok(Basis::RAW) } else { Basis::new(model_basis.centre(), 1.0) }
}

/// Every distribution here is the marginal over the plotted `powers`, in `plot_basis`.
pub struct WeightPlot<'a> {
    snapshot: &'a PosteriorSnapshot<'a>,
    context: &'a RenderContext<'a>,
    model_basis: Basis,
    plot_basis: Basis,
    /// Two, or one if the model has one weight.
    powers: Vec<usize>,
    prior: MvGaussian,
    posterior: MvGaussian,
    truth: Option<[f64; 2]>,
}

impl<'a> WeightPlot<'a> {
    /// `true_weights` are in the model's basis.
    pub fn new(
        snapshot: &'a PosteriorSnapshot<'a>,
        context: &'a RenderContext<'a>,
        pair: [usize; 2],
        true_weights: Option<Vec<f64>>,
    ) -> Result<Self, Message> {
        let model_basis = *expect_family!(Regression, &snapshot.interpolated.predictive).basis();
        let prior = expect_family!(MvGaussian, snapshot.model.prior());
        let posterior = expect_family!(MvGaussian, &snapshot.interpolated.posterior);
        let powers = pair[..posterior.dimension().min(2)].to_vec();
        let data_units = select_display_basis(model_basis)?;
        let convert = |basis: Basis| -> bayescope::Result<_> {
            let marginal = |weights| model_basis.convert_marginal(weights, basis, &powers);
            Ok((basis, marginal(&prior)?, marginal(posterior)?))
        };
        // High powers of extreme units overflow, and then only the model's own basis can be plotted.
        let (plot_basis, prior, posterior) =
            convert(data_units).unwrap_or_else(|_| (model_basis, prior.marginal(&powers), posterior.marginal(&powers)));
        let truth = true_weights.map(|weights| model_basis.convert_weights(&weights, plot_basis));
        let truth = truth.map(|weights| pair.map(|power| weights.get(power).copied().unwrap_or_default()));
        let truth = truth.filter(|truth| truth.iter().all(|weight| weight.is_finite()));
        Ok(Self { snapshot, context, model_basis, plot_basis, powers, prior, posterior, truth })
    }

    /// The posterior whose range replaces that of a reference prior. It has enough points to determine every weight.
    fn compute_early_posterior(&self) -> Option<MvGaussian> {
        const EARLY_STEP: usize = 20;
        let snapshot = Some(self.snapshot).filter(|snapshot| snapshot.has_reference_prior())?;
        self.convert(&snapshot.update_at(snapshot.data.row_count().min(EARLY_STEP)).ok()?)
    }

    pub fn draw_posterior_panel(&self) -> Panel {
        let snapshot = self.snapshot;
        let title = if snapshot.n == 0 { "panel.weights.prior" } else { "panel.weights" };
        let (style, legend_key) = snapshot.posterior_style();
        let has_fixed_axes = snapshot.has_fixed_axes();
        let early_posterior = self.compute_early_posterior();
        let widest = early_posterior.as_ref().unwrap_or(&self.prior);
        if self.powers.len() == 1 {
            let range = plot_range(&if has_fixed_axes { widest } else { &self.posterior }.coordinate(0));
            return self.draw_curve_panel("posterior", PanelKind::Main, title, &self.posterior, range, style);
        }
        let compute_contours = |update: &Update| Some(EllipticalContours::gaussian(&self.convert(update)?, AXES));
        let [prior, posterior] =
            [&self.prior, &self.posterior].map(|marginal| EllipticalContours::gaussian(marginal, AXES));
        let pinned = snapshot.pinned.and_then(compute_contours);
        let prior_domain = self.prior_domain(&EllipticalContours::gaussian(widest, AXES));
        let factors = self
            .compute_likelihood()
            .map(|likelihood| [prior.clone(), EllipticalContours::gaussian(&likelihood, AXES)]);
        let domain = if has_fixed_axes {
            prior_domain
        } else {
            posterior.extend_to_factors(posterior.tracking_domain(self.truth), factors.as_ref())
        };
        let domain = EllipticalContours::extend_to_pinned(domain, pinned.as_ref());
        let mut panel = self.context.create_panel(
            "posterior",
            PanelKind::Main,
            title,
            domain,
            AXES.map(|axis| self.axis_label(axis)),
        );
        for (update, opacity) in &snapshot.earlier_updates {
            if let Some(earlier) = &compute_contours(update) {
                panel.add_95_contour(earlier, Style::POSTERIOR.size(1.0).opacity(*opacity));
            }
        }
        panel.add_filled_ellipses(&posterior, style);
        panel.add_legend_entry(Shape::Area, style.opacity(0.5), legend_key);
        panel.add_factor_ellipses(factors.as_ref());
        panel.add_pinned_contour(pinned.as_ref());
        if let Some(truth) = self.truth {
            panel.add_crosshair(truth, Style::TRUTH_GUIDE);
            panel.add_dots(&truth, Style::TRUTH_MARK);
            panel.add_legend_entry(Shape::Dots, Style::TRUTH_MARK, "legend.true-weights");
        }
        panel.label_elliptical_contours(&posterior, style);
        if snapshot.n == 0 {
            self.add_prior_handle(&mut panel, prior.center());
        } else if !has_fixed_axes {
            panel.add_minimap(prior_domain, &|minimap| {
                minimap.add_95_contour(&prior, Style::PRIOR.size(0.8));
                minimap.add_area(posterior.ellipse.to_path(posterior.radii[2], minimap), style.opacity(0.6));
            });
        }
        panel.set_bivariate_tooltip(Some(self.posterior.clone().into()), AXES);
        if let Some(at_step) = &compute_contours(&snapshot.at_step) {
            panel.caption = at_step.extent_caption("caption.mean");
        }
        panel
    }

    /// The prior, whose mean can be dragged at any step.
    pub fn draw_prior_panel(&self) -> Panel {
        if self.powers.len() == 1 {
            let range = plot_range(&self.prior.coordinate(0));
            return self.draw_curve_panel(
                "prior",
                PanelKind::Minor,
                "panel.weights.prior",
                &self.prior,
                range,
                Style::PRIOR,
            );
        }
        let (prior, labels) = (EllipticalContours::gaussian(&self.prior, AXES), AXES.map(|axis| self.axis_label(axis)));
        let mut panel = self.context.create_panel(
            "prior",
            PanelKind::Minor,
            "panel.weights.prior",
            self.prior_domain(&prior),
            labels,
        );
        panel.add_filled_ellipses(&prior, Style::PRIOR);
        if let Some(truth) = &self.truth {
            panel.add_dots(truth, Style::TRUTH_MARK);
        }
        panel.label_elliptical_contours(&prior, Style::PRIOR);
        self.add_prior_handle(&mut panel, prior.center());
        panel.set_bivariate_tooltip(Some(self.prior.clone().into()), AXES);
        panel.caption = "caption.prior-mean".into();
        panel
    }

    /// A model with one weight has a density curve in place of contours.
    fn draw_curve_panel(
        &self,
        id: &'static str,
        panel_kind: PanelKind,
        title: &'static str,
        marginal: &MvGaussian,
        range: Interval,
        style: Style,
    ) -> Panel {
        let convert =
            |update: &Update| Some(self.convert(update).filter(|_| panel_kind == PanelKind::Main)?.coordinate(0));
        let weight = marginal.coordinate(0);
        let pinned = self.snapshot.pinned.and_then(convert);
        let truth = self.truth.map(|truth| truth[0]);
        let likelihood = self
            .compute_likelihood()
            .filter(|_| panel_kind == PanelKind::Main)
            .map(|likelihood| likelihood.coordinate(0));
        let range = likelihood.map_or(range, |likelihood| extend_to_factor(range, range, plot_range(&likelihood)));
        let range = range.extend_toward(truth, 1.0).padded(0.15);
        let range = pinned.map_or(range, |pinned| extend_interval(range, plot_range(&pinned)));
        let density = DensityCurve::new(&weight, range);
        let y_max = pinned.map_or(0.0, |pinned| DensityCurve::new(&pinned, range).max_height).max(density.max_height);
        let labels = [self.axis_label(0), "axis.belief-density".into()];
        let mut panel =
            self.context.create_panel(id, panel_kind, title, [range, Interval::new(0.0, 1.12 * y_max)], labels);
        panel.y.ticks = Ticks::None;
        for (update, opacity) in &self.snapshot.earlier_updates {
            if let Some(earlier) = &convert(update) {
                panel.add_density_line(earlier, style.size(1.0).opacity(*opacity));
            }
        }
        if let Some(pinned) = &pinned {
            panel.add_density_line(pinned, Style::PINNED);
        }
        panel.add_density_with_region(
            &weight,
            &self.snapshot.interval_rule().find_region(&weight),
            RegionShading::Darker,
            style,
        );
        if let Some(likelihood) = &likelihood {
            let side = panel.add_factor_densities([&self.prior.coordinate(0), likelihood], &weight);
            panel.label_density("legend.posterior", &density, side, style);
            panel.add_legend_entry(Shape::Area, style.opacity(0.5), "legend.posterior");
            panel.add_product_legend();
        }
        if let Some(truth) = truth {
            panel.add_vertical_line(truth, Style::TRUTH);
        }
        if style.role == ColorRole::Prior {
            panel.add_handle(keys::PRIOR_MEAN, [Some(0), None], [weight.mean(), density.max_height], ColorRole::Prior);
        }
        panel.set_univariate_tooltip(weight.into());
        panel.caption = if panel_kind == PanelKind::Main { "caption.one-weight" } else { "caption.prior-mean" }.into();
        panel
    }

    /// A drag changes the two plotted weights, and leaves the others in `plot_basis` as they are.
    fn add_prior_handle(&self, panel: &mut Panel, position: [f64; 2]) {
        let model_basis = self.model_basis;
        let plot_basis = self.plot_basis;
        let powers = [self.powers[0], self.powers[1]];
        if model_basis == plot_basis {
            return panel.add_handle(keys::PRIOR_MEAN, powers.map(Some), position, ColorRole::Prior);
        }
        let initial_mean = self.snapshot.settings.numbers(keys::PRIOR_MEAN).to_vec();
        let on_drag = move |settings: &mut Settings, target: [f64; 2]| {
            let mut shift = vec![0.0; initial_mean.len()];
            for axis in AXES {
                shift[powers[axis]] = target[axis] - position[axis];
            }
            let shift = plot_basis.convert_weights(&shift, model_basis);
            for (index, (initial_mean, shift)) in initial_mean.iter().zip(shift).enumerate() {
                settings.set_clamped(
                    keys::PRIOR_MEAN,
                    index,
                    round::to_resolution(initial_mean + shift, shift.abs() / 1e4),
                );
            }
        };
        panel.add_custom_handle(keys::PRIOR_MEAN, position, ColorRole::Prior, Rc::new(on_drag));
    }

    /// The distribution that the likelihood is proportional to, if it is shown and the model has at most two weights.
    fn compute_likelihood(&self) -> Option<MvGaussian> {
        let Distribution::Regression(predictive) = &self.snapshot.interpolated.predictive else { return None };
        let weight_count = Some(predictive.weights().dimension()).filter(|&count| count <= 2)?;
        let moments = self.snapshot.likelihood_moments()?;
        let (&[mean_x, mean_y], &[scatter_x, scatter_xy, ..]) = (moments.mean(), moments.scatter()) else {
            return None;
        };
        // About the mean of x, the least-squares height and slope are independent.
        let estimates = [mean_y, scatter_xy / scatter_x];
        let precisions = [moments.weight(), scatter_x].map(|weight| weight * predictive.precision());
        let precision = PositiveDefinite::diagonal("likelihood", &precisions[..weight_count]).ok()?;
        let likelihood = MvGaussian::new(estimates[..weight_count].to_vec(), precision).ok()?;
        Basis::new(mean_x, 1.0).ok()?.convert_marginal(&likelihood, self.plot_basis, &self.powers).ok()
    }

    /// The posterior of `update`, which may be pinned with another basis or with too few weights.
    fn convert(&self, update: &Update) -> Option<MvGaussian> {
        let (Distribution::MvGaussian(weights), Distribution::Regression(predictive)) =
            (&update.posterior, &update.predictive)
        else {
            return None;
        };
        if self.powers.iter().any(|&power| power >= weights.dimension()) {
            return None;
        }
        predictive.basis().convert_marginal(weights, self.plot_basis, &self.powers).ok()
    }

    fn axis_label(&self, axis: usize) -> Message {
        let index = self.powers[axis] as f64 + 1.0;
        match self.plot_basis {
            basis if basis == Basis::RAW || self.powers.len() == 1 => Message::numbers("axis.weight", &[index]),
            basis if basis.scale() == 1.0 => Message::numbers("axis.weight.centered", &[index, basis.centre()]),
            _ => Message::numbers("axis.weight.scaled", &[index]),
        }
    }

    fn prior_domain(&self, prior: &EllipticalContours) -> PlotDomain {
        let truth = self.truth.unwrap_or(prior.center());
        interval::pad_domain(AXES.map(|axis| prior.bounds(3)[axis].including(truth[axis])), 0.05)
    }
}
