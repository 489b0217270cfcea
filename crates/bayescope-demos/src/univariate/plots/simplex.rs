//! A Dirichlet posterior: on the simplex for three categories, and otherwise as a violin plot of the marginals.

use std::rc::Rc;

use bayescope::{Dirichlet, Distribution, Univariate, Update};
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interval::{self, Interval};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{CREDIBLE_LEVELS, HighestDensityRegions, central_interval, extend_domain, simplex};
use bayescope_scene::round;

use super::UnivariateView;
use super::category_counts::CategoryCountPlot;
use crate::keys;

const SAMPLE_MARK: Style = Style::new(ColorRole::Data).variant(MarkVariant::Diamond).size(3.0);

pub struct DirichletPlot<'a> {
    pub view: &'a UnivariateView<'a>,
    pub count_plot: &'a CategoryCountPlot<'a>,
    pub posterior: &'a Dirichlet,
    /// The distribution that the likelihood is proportional to, if that is shown.
    pub likelihood: Option<Dirichlet>,
}

impl DirichletPlot<'_> {
    /// `at_step` is the posterior that gives the displayed numbers.
    pub fn draw_panel(&self, at_step: &Dirichlet) -> Panel {
        let title = if self.view.snapshot.is_prior() { "panel.prior" } else { "panel.posterior" };
        let (style, name) = self.view.snapshot.posterior_style();
        let mut panel = if at_step.alpha().len() == 3 {
            self.draw_simplex_panel(title, style)
        } else {
            self.draw_violin_panel(title, style, at_step)
        };
        panel.add_legend_entry(Shape::Area, style.opacity(0.5), name);
        panel.legend.rotate_right(1);
        if at_step.alpha().len() == 3 && self.likelihood.is_some() {
            panel.add_product_legend();
        }
        panel
    }

    /// The posterior of `update`, if it has as many categories as the current one.
    fn matching_dirichlet<'a>(&self, update: &'a Update) -> Option<&'a Dirichlet> {
        match &update.posterior {
            Distribution::Dirichlet(other) if other.alpha().len() == self.posterior.alpha().len() => Some(other),
            _ => None,
        }
    }

    fn sample_proportions(&self) -> Option<Vec<f64>> {
        (0..self.count_plot.counts.len()).map(|category| self.count_plot.sample_proportion(category)).collect()
    }

    fn draw_simplex_panel(&self, title: &'static str, style: Style) -> Panel {
        let UnivariateView { snapshot, context, .. } = *self.view;
        let regions = HighestDensityRegions::dirichlet(self.posterior, &CREDIBLE_LEVELS);
        let compute_contour = |update| {
            self.matching_dirichlet(update)
                .map(|posterior| HighestDensityRegions::dirichlet(posterior, &CREDIBLE_LEVELS[2..3]))
        };
        let center = simplex::to_cartesian(&self.posterior.mean());
        // Zooms in once the posterior would be too small to read.
        let extent =
            30.0 * (0..3).filter_map(|k| self.posterior.marginal(k).variance()).map(f64::sqrt).fold(0.0, f64::max);
        let zoom = if snapshot.has_fixed_axes() { 1.0 } else { (extent * extent.max(0.5)).min(1.0) };
        let domain = [0, 1].map(|axis| {
            let full_range = simplex::FULL_DOMAIN[axis];
            let midpoint = center[axis] + zoom * zoom * (full_range.lerp(0.5) - center[axis]);
            Interval::from_center(midpoint, zoom * full_range.width() / 2.0)
        });
        let pinned = snapshot.pinned.and_then(|pinned| self.matching_dirichlet(pinned));
        let pinned_contour = pinned.map(|pinned| HighestDensityRegions::dirichlet(pinned, &CREDIBLE_LEVELS[2..3]));
        let domain = match &pinned_contour {
            Some(contour) if contour.is_flat() => simplex::FULL_DOMAIN,
            Some(contour) => extend_domain(domain, contour.bounds()),
            None => domain,
        };
        let corners: Vec<_> =
            self.count_plot.names().into_iter().map(|name| Message::new("label.corner").with_argument(name)).collect();
        let mut panel = context.create_simplex_panel("posterior", title, domain, &corners);
        for (update, opacity) in &snapshot.earlier_updates {
            if let Some(contour) = &compute_contour(update) {
                panel.add_region_outlines(contour, Style::POSTERIOR.size(1.0).opacity(*opacity));
            }
        }
        panel.add_filled_simplex(&regions, style);
        panel.add_dots(&center, style.size(2.0));
        if let Some((prior, likelihood)) = self.matching_dirichlet(snapshot.prior).zip(self.likelihood.as_ref()) {
            let factors = [prior, likelihood];
            panel.add_factor_contours(
                factors.map(|factor| HighestDensityRegions::dirichlet(factor, &CREDIBLE_LEVELS[2..3]).into_paths()),
            );
        }
        if let Some((pinned, contour)) = pinned.zip(pinned_contour) {
            panel.add_region_outlines(&contour, Style::PINNED);
            panel.add_dots(&simplex::to_cartesian(&pinned.mean()), Style::PINNED_MARK);
            panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned-95");
        }
        if let Some(proportions) = self.sample_proportions() {
            panel.add_dots(&simplex::to_cartesian(&proportions), SAMPLE_MARK);
            panel.add_legend_entry(Shape::Dots, SAMPLE_MARK, "legend.sample-share");
        }
        let truth = self.count_plot.truth.as_deref().map(simplex::to_cartesian);
        if let Some(truth) = truth {
            panel.add_dots(&truth, Style::TRUTH_MARK.size(4.5));
            panel.add_legend_entry(Shape::Dots, Style::TRUTH_MARK, "label.truth");
            panel.add_custom_handle(keys::TRUE_PROPORTIONS, truth, ColorRole::Truth, Rc::new(set_true_proportions));
        }
        panel.label_regions(&regions, style);
        if domain[0].width().max(domain[1].width()) < 0.6 * simplex::FULL_DOMAIN[0].width() {
            panel.add_minimap(interval::pad_domain(simplex::FULL_DOMAIN, -0.02), &|minimap| {
                minimap.add_line(simplex::OUTLINE.to_vec(), Style::new(ColorRole::Faint).size(1.0));
                if let Some(truth) = &truth {
                    minimap.add_dots(truth, Style::TRUTH_MARK.size(2.0));
                }
                if let Some(pinned) = &pinned {
                    minimap
                        .add_dots(&simplex::to_cartesian(&pinned.mean()), Style::PINNED.variant(MarkVariant::Diamond));
                }
                minimap.add_dots(&center, style.size(1.5));
            });
        }
        panel.set_dirichlet_tooltip(self.posterior.clone());
        panel.caption = match &snapshot.at_step.posterior {
            _ if regions.is_flat() => "caption.flat".into(),
            Distribution::Dirichlet(at_step) => Message::numbers("caption.triangle", &at_step.mean()),
            _ => Message::default(),
        };
        panel
    }

    fn draw_violin_panel(&self, title: &'static str, style: Style, at_step: &Dirichlet) -> Panel {
        let snapshot = self.view.snapshot;
        let rule = snapshot.interval_rule();
        let regions: Vec<_> =
            (0..at_step.alpha().len()).map(|category| rule.find_region(&at_step.marginal(category))).collect();
        let count_plot = self.count_plot;
        let pinned = snapshot.pinned.and_then(|pinned| self.matching_dirichlet(pinned));
        let means = self.posterior.mean();
        let marginals: Vec<_> = (0..means.len()).map(|category| self.posterior.marginal(category)).collect();
        let deviations: Vec<_> = marginals.iter().map(|beta| beta.variance().unwrap_or_default().sqrt()).collect();
        let upper_bounds = means.iter().zip(&deviations).map(|(mean, deviation)| mean + 4.0 * deviation);
        let pinned_intervals: Vec<_> = pinned
            .iter()
            .flat_map(|pinned| (0..means.len()).map(|category| central_interval(&pinned.marginal(category))))
            .collect();
        let upper_bounds = upper_bounds.chain(pinned_intervals.iter().map(|range| range.max));
        let y_max = upper_bounds.chain(count_plot.truth.iter().flatten().copied()).fold(0.0, f64::max);
        let y = Interval::new(0.0, if snapshot.has_fixed_axes() { 1.0 } else { (1.1 * y_max).min(1.0) });
        let mut panel = count_plot.create_panel("posterior", PanelKind::Main, title, y, "axis.proportion");
        for (category, marginal) in marginals.iter().enumerate() {
            let x = category as f64;
            let range = Interval::from_center(means[category], 5.0 * deviations[category]).clamp_to(Interval::UNIT);
            for (update, opacity) in snapshot.earlier_updates.iter().filter(|_| means.len() <= 8) {
                let Some(earlier) = self.matching_dirichlet(update).map(|earlier| earlier.marginal(category)) else {
                    continue;
                };
                panel.add_area(compute_violin_outline(&earlier, x, y), Style::POSTERIOR.opacity(0.16 * opacity));
            }
            panel.add_area(compute_violin_outline(marginal, x, range), style.opacity(0.35));
            for segment in regions[category].segments() {
                panel.add_line(vec![x, segment.min, x, segment.max], style.size(2.0));
            }
            panel.add_dots(&[x, means[category]], style.size(2.5));
            if let Some(&Interval { min, max }) = pinned_intervals.get(category) {
                panel.add_line(vec![x + 0.25, min, x + 0.25, max], Style::PINNED);
            }
        }
        panel.add_legend_entry(
            Shape::Line,
            style.size(2.0),
            Message::new("legend.interval").with_argument(rule.format_label()),
        );
        if pinned.is_some() {
            panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned-95");
        }
        if let Some(truth) = &count_plot.truth {
            count_plot.draw_level_marks(&mut panel, truth, Style::TRUTH);
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "label.truth");
        }
        let max_width = regions.iter().map(|region| region.bounds.width()).fold(0.0, f64::max);
        panel.caption = Message::numbers("caption.violins", &[max_width]).with_argument(rule.format_label());
        let at_step = at_step.clone();
        panel.set_tooltip(move |[x, _], _| {
            let category = Some(libm::round(x) as usize).filter(|&category| category < at_step.alpha().len());
            category.map(|category| rule.format_estimate(&at_step.marginal(category))).into_iter().collect()
        });
        panel.interaction.hides_y_coordinate = true;
        panel.set_click_parameter(keys::FOCUS);
        panel
    }
}

/// The outline of `density` over `range` of the y axis, mirrored about `x` and scaled to the column width.
fn compute_violin_outline(density: &dyn Univariate, x: f64, range: Interval) -> Vec<f64> {
    const STEP_COUNT: u32 = 48;
    // Midpoints of equal steps avoid the poles at 0 and 1.
    let ys = (0..STEP_COUNT).map(|step| range.lerp((f64::from(step) + 0.5) / f64::from(STEP_COUNT)));
    let widths: Vec<f64> = ys.clone().map(|y| libm::exp(density.log_density(y))).collect();
    let max_width = Interval::from_values(&widths).max.max(f64::MIN_POSITIVE);
    let compute_side =
        |sign: f64| ys.clone().zip(&widths).map(move |(y, width)| [x + sign * 0.42 * (width / max_width).min(1.0), y]);
    let right: Vec<_> = compute_side(1.0).collect();
    compute_side(-1.0).chain(right.into_iter().rev()).flatten().collect()
}

fn set_true_proportions(settings: &mut Settings, position: [f64; 2]) {
    let [a, b, c] = simplex::to_proportions(position).map(|proportion| proportion.max(0.0));
    let first = round::to_resolution(a / (a + b + c), 0.001);
    let second = round::to_resolution(b / (a + b + c), 0.001).min(1.0 - first);
    let proportions =
        [first, second, 1.0 - first - second].map(|proportion| round::to_resolution(proportion.max(0.0), 0.001));
    settings.set_unchecked(keys::TRUE_PROPORTIONS, &proportions);
}
