//! Density plots of the prior and posterior marginals of one scalar parameter.

use bayescope::{Distribution, Univariate, Update};
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::plot::{
    DensityCurve, RegionShading, extend_damped, extend_interval, extend_to_factor, plot_range, support_range,
};

use super::{UnivariateView, as_univariate, handles};
use crate::keys;

pub const SAMPLE_GUIDE: Style = Style::new(ColorRole::Data).variant(MarkVariant::Dotted).size(1.6);
/// The y range as a multiple of the peak density, which leaves space for labels and handles.
pub const HEADROOM: f64 = 1.22;
/// The greatest height of the prior or the likelihood that the y range includes, as a multiple of the posterior's.
const MAX_FACTOR_HEIGHT: f64 = 1.6;

pub struct MarginalPlot<'a> {
    pub id: &'static str,
    /// The title keys of the prior and of the posterior.
    pub titles: [&'static str; 2],
    pub axis: Message,
    /// Extracts this parameter's marginal from the joint distribution of all the parameters.
    pub marginal: &'a dyn Fn(&Distribution) -> Option<Distribution>,
    pub truth: Option<f64>,
    /// The sample estimate of the parameter, and its legend key.
    pub estimate: (Option<f64>, &'static str),
    /// The distribution that the parameter's likelihood is proportional to, if that is shown.
    pub likelihood: Option<Distribution>,
}

impl MarginalPlot<'_> {
    /// The plot for a model with one scalar parameter.
    pub fn for_scalar_parameter(axis: Message, truth: Option<f64>, estimate: (Option<f64>, &'static str)) -> Self {
        let titles = ["panel.prior", "panel.posterior"];
        Self {
            id: "posterior",
            titles,
            axis,
            marginal: &|joint| Some(joint.clone()),
            truth,
            estimate,
            likelihood: None,
        }
    }

    /// Shows the likelihood, if it is a proper density.
    pub fn with_likelihood(self, likelihood: Option<impl Into<Distribution>>) -> Self {
        Self { likelihood: likelihood.map(Into::into), ..self }
    }

    /// A Gaussian's mean.
    pub fn mean(view: &UnivariateView) -> Self {
        let axis = if view.truth.is_some() {
            "axis.mean".into()
        } else {
            Message::new("axis.mean-of").with_argument(view.name())
        };
        Self::for_scalar_parameter(
            axis,
            view.true_parameter(keys::TRUE_MEAN),
            (view.sample_mean(), "legend.sample-mean"),
        )
    }

    /// A Gaussian's precision, whose sample estimate uses the squared deviations from `center`.
    pub fn precision(view: &UnivariateView, center: f64) -> Self {
        let estimate = Some(view.n() / view.sum_of_squares_about(center)).filter(|estimate| estimate.is_finite());
        Self::for_scalar_parameter(
            "axis.precision".into(),
            view.true_parameter(keys::TRUE_PRECISION),
            (estimate, "legend.sample-precision"),
        )
    }

    fn extract_marginal(&self, update: &Update) -> Result<Distribution, Message> {
        (self.marginal)(&update.posterior).ok_or_else(|| "problem.mismatch".into())
    }

    /// The x range for fixed axes: the truth, the early and final posteriors, and as much of the prior as leaves those
    /// readable.
    pub fn full_range(&self, view: &UnivariateView) -> Result<Interval, Message> {
        const EARLY_STEP: usize = 20;
        let row_count = view.snapshot.data.row_count();
        let prior = self.extract_marginal(view.snapshot.prior)?;
        let support_range = support_range(as_univariate(&prior)?);
        let prior_range = plot_range(as_univariate(&prior)?);
        if support_range.width().is_finite() {
            return Ok(support_range);
        }
        let mut posterior_range = self.truth.into_iter().fold(Interval::EMPTY, Interval::including);
        for n in [row_count.min(EARLY_STEP), row_count] {
            posterior_range = posterior_range
                .union(plot_range(as_univariate(&self.extract_marginal(&view.snapshot.update_at(n)?)?)?));
        }
        let prior_range = if prior_range.width() < 3.0 * posterior_range.width() {
            prior_range
        } else {
            prior_range.clamp_to(posterior_range.padded(0.5))
        };
        Ok(posterior_range.union(prior_range).padded(0.05).clamp_to(support_range))
    }

    /// The x range at the current step, which always contains the pinned posterior.
    pub fn visible_range(&self, view: &UnivariateView, full_range: Interval, margin: f64) -> Result<Interval, Message> {
        let range = self.zoom_to_posterior(view, full_range, margin)?;
        let pinned = self.pinned_marginal(view);
        let Some(pinned) = pinned.as_ref().and_then(Distribution::univariate) else { return Ok(range) };
        Ok(extend_interval(range, plot_range(pinned)).clamp_to(support_range(pinned)))
    }

    /// Zooms in on a narrow posterior, and includes the truth unless that would make the posterior too small.
    fn zoom_to_posterior(&self, view: &UnivariateView, full_range: Interval, margin: f64) -> Result<Interval, Message> {
        if view.snapshot.has_fixed_axes() {
            return Ok(full_range);
        }
        let posterior = self.extract_marginal(&view.snapshot.interpolated)?;
        let posterior = as_univariate(&posterior)?;
        let posterior_range = plot_range(posterior);
        // A posterior narrower than floating-point resolution is drawn as a spike in `full_range`.
        if posterior_range.width() == 0.0 {
            return Ok(full_range.union(posterior_range));
        }
        let target_range = self.truth.into_iter().fold(posterior_range, Interval::including);
        let mut extended_range = extend_damped(posterior_range, target_range);
        if let Some(likelihood) = &self.likelihood {
            for factor in [likelihood, &self.extract_marginal(view.snapshot.prior)?] {
                let factor_range = plot_range(as_univariate(factor)?).padded(-0.12);
                extended_range = extended_range.union(extend_to_factor(posterior_range, posterior_range, factor_range));
            }
        }
        let extended_range = extended_range.padded(0.08);
        Ok(posterior_range
            .padded(margin)
            .clamp_to(full_range.union(posterior_range))
            .union(extended_range)
            .clamp_to(support_range(posterior)))
    }

    /// The posterior, over the earlier ones. Before any data it is the prior.
    pub fn draw_posterior_panel(&self, view: &UnivariateView, panel_kind: PanelKind) -> Result<Panel, Message> {
        let snapshot = view.snapshot;
        let full_range = self.full_range(view)?;
        let range = snapshot.extend_to_question(self.id, self.visible_range(view, full_range, 0.45)?);
        let interpolated = self.extract_marginal(&snapshot.interpolated)?;
        let posterior = as_univariate(&interpolated)?;
        let mut y_max = DensityCurve::new(posterior, range).max_height;
        let final_update = snapshot.final_update_for_fixed_axis()?;
        if let Some(final_update) = &final_update {
            y_max =
                y_max.max(DensityCurve::new(as_univariate(&self.extract_marginal(final_update)?)?, range).max_height);
        }
        let prior = self.extract_marginal(snapshot.prior)?;
        let likelihood = self.likelihood.as_ref().and_then(Distribution::univariate);
        let factors = prior.univariate().zip(likelihood).map(<[_; 2]>::from);
        let max_factor_height = MAX_FACTOR_HEIGHT * y_max;
        for &factor in factors.iter().flatten().filter(|_| final_update.is_none()) {
            y_max = y_max.max(DensityCurve::new(factor, range).max_height.min(max_factor_height));
        }
        let pinned = self.pinned_marginal(view);
        let pinned = pinned.as_ref().and_then(Distribution::univariate);
        let y_max = pinned.map_or(y_max, |pinned| DensityCurve::new(pinned, range).max_height.max(y_max));
        let title = self.titles[usize::from(!snapshot.is_prior())];
        let (style, legend_key) = snapshot.posterior_style();
        let mut panel = self.create_panel(view, self.id, panel_kind, title, range, y_max);
        // Earlier posteriors would cross the area that a question shades.
        let shading = snapshot.region_shading(self.id);
        let earlier_updates = if shading == RegionShading::Darker { &snapshot.earlier_updates[..] } else { &[] };
        for (update, opacity) in earlier_updates {
            panel.add_density_line(
                as_univariate(&self.extract_marginal(update)?)?,
                Style::POSTERIOR.size(1.2).opacity(*opacity),
            );
        }
        let rule = snapshot.interval_rule();
        let density = panel.add_density_with_region(posterior, &rule.find_region(posterior), shading, style);
        let free_side = factors.map_or(MarkVariant::Left, |factors| panel.add_factor_densities(factors, posterior));
        self.draw_guides(&mut panel);
        let [side, pinned_side] = pinned.map_or([free_side; 2], |pinned| choose_label_sides(posterior, pinned));
        let pinned = pinned.map(|pinned| panel.add_density_line(pinned, Style::PINNED));
        if panel_kind == PanelKind::Main {
            panel.label_density(legend_key, &density, side, style);
            panel.add_legend_entry(Shape::Area, style.opacity(0.5), legend_key);
            if factors.is_some() {
                panel.add_product_legend();
            }
            if !earlier_updates.is_empty() {
                panel.add_legend_entry(Shape::Line, Style::POSTERIOR.size(1.2).opacity(0.4), "legend.earlier");
            }
            if self.estimate.0.is_some() {
                panel.add_legend_entry(Shape::Line, SAMPLE_GUIDE, self.estimate.1);
            }
            if let Some(pinned) = pinned {
                panel.label_density("legend.pinned", &pinned, pinned_side, Style::PINNED);
                panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned");
            }
            self.draw_minimap(&mut panel, full_range, posterior);
        }

        panel.caption =
            rule.format_caption("caption.belief", as_univariate(&self.extract_marginal(&snapshot.at_step)?)?);
        panel.set_univariate_tooltip(interpolated);
        Ok(panel)
    }

    /// The prior, which can be dragged.
    pub fn draw_prior_panel(&self, view: &UnivariateView, id: &'static str) -> Result<Panel, Message> {
        let prior = self.extract_marginal(view.snapshot.prior)?;
        let distribution = as_univariate(&prior)?;
        let support_range = support_range(distribution);
        let range = self.truth.into_iter().chain(self.estimate.0).fold(plot_range(distribution), Interval::including);
        let range =
            if support_range.width().is_finite() { support_range } else { range.padded(0.25).clamp_to(support_range) };
        let mut panel = self.create_panel(
            view,
            id,
            PanelKind::Minor,
            self.titles[0],
            range,
            DensityCurve::new(distribution, range).max_height,
        );
        let density = DensityCurve::new(distribution, panel.domain()[0]);
        panel.add_filled_density(&density, Interval::new(range.min, range.min), Style::PRIOR);
        self.draw_guides(&mut panel);
        handles::add_prior_handles(&mut panel, &prior);
        panel.caption = "caption.prior".into();
        panel.set_univariate_tooltip(prior);
        Ok(panel)
    }

    fn create_panel(
        &self,
        view: &UnivariateView,
        id: &'static str,
        panel_kind: PanelKind,
        title: &'static str,
        x: Interval,
        y_max: f64,
    ) -> Panel {
        let domain = [x, Interval::new(0.0, if y_max > 0.0 { HEADROOM * y_max } else { 1.0 })];
        view.context.create_panel(id, panel_kind, title, domain, [self.axis.clone(), "axis.density".into()])
    }

    fn pinned_marginal(&self, view: &UnivariateView) -> Option<Distribution> {
        (self.marginal)(&view.snapshot.pinned?.posterior)
    }

    /// Draws the sample estimate and the true value, whose label points to it when it is outside the x range.
    fn draw_guides(&self, panel: &mut Panel) {
        if let Some(estimate) = self.estimate.0 {
            panel.add_vertical_line(estimate, SAMPLE_GUIDE);
        }
        let (Some(truth), [x, y]) = (self.truth, panel.domain()) else { return };
        panel.add_vertical_line(truth, Style::TRUTH);
        let (label_key, height) = if truth < x.min {
            ("label.truth-left", 0.5)
        } else if truth > x.max {
            ("label.truth-right", 0.5)
        } else {
            // The minimap occupies the top right corner.
            ("label.truth", if x.inverse_lerp(truth) > 0.78 { 0.7 } else { 0.94 })
        };
        let side = if x.inverse_lerp(truth) < 0.2 { MarkVariant::Right } else { MarkVariant::Left };
        panel.add_label(label_key.into(), &[x.clamp(truth), y.lerp(height)], Style::TRUTH.variant(side));
    }

    fn draw_minimap(&self, panel: &mut Panel, full_range: Interval, posterior: &dyn Univariate) {
        let [x, y] = panel.domain();
        if x.width() < 0.5 * full_range.width() {
            panel.add_minimap([full_range, y], &|minimap| {
                minimap.fill_under_curve(&DensityCurve::new(posterior, x).xy, Style::POSTERIOR.opacity(0.7));
                if let Some(truth) = self.truth {
                    minimap.add_vertical_line(truth, Style::TRUTH.size(0.8));
                }
            });
        }
    }
}

/// The label sides for two curves, each facing away from the other.
pub fn choose_label_sides(first: &dyn Univariate, second: &dyn Univariate) -> [MarkVariant; 2] {
    if first.expectation() < second.expectation() {
        [MarkVariant::Left, MarkVariant::Right]
    } else {
        [MarkVariant::Right, MarkVariant::Left]
    }
}
