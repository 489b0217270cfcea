//! The likelihoods that samples from a prior define, and their average, the prior predictive.

use bayescope::{
    Bernoulli, BernoulliModel, Categorical, CategoricalModel, Conjugate, Distribution as D, Gaussian,
    GaussianMeanModel, GaussianModel, MvGaussianMeanModel, MvGaussianModel, MvGaussianPrecisionModel, Poisson,
    PoissonModel, PositiveDefinite, Result,
};
use bayescope_scene::frame::{ColorRole, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::{self, Interval, PlotDomain};
use bayescope_scene::message::Message;
use bayescope_scene::plot::EllipticalContours;

use super::density::{compute_contour_domain, compute_range_and_binning};
use super::view::ExplorerView;

/// The number of most recent samples that are shown.
const VISIBLE_SAMPLE_COUNT: usize = 20;
const SAMPLE_STYLE: Style = Style::new(ColorRole::Data);
const PREDICTIVE_STYLE: Style = Style::PREDICTIVE.size(2.2);

fn compute_prior_predictive(model: &impl Conjugate) -> D {
    model.predictive(model.prior()).into()
}

/// The predictive of the model that has this `prior`, and the key of the caption that describes a sample.
fn find_predictive_and_caption(prior: &D) -> Result<Option<(D, &'static str)>> {
    Ok(Some(match prior.clone() {
        D::Beta(d) => (compute_prior_predictive(&BernoulliModel::new(d)), "caption.coins"),
        D::Dirichlet(d) => (compute_prior_predictive(&CategoricalModel::new(d)), "caption.dice"),
        D::Gamma(d) => (compute_prior_predictive(&PoissonModel::new(d)), "caption.rates"),
        D::Gaussian(d) => (compute_prior_predictive(&GaussianMeanModel::new(1.0, d)?), "caption.centers"),
        D::GaussianGamma(d) => (compute_prior_predictive(&GaussianModel::new(d)), "caption.bells"),
        D::MvGaussian(d) => (
            compute_prior_predictive(&MvGaussianMeanModel::new(PositiveDefinite::diagonal("", &[1.0; 2])?, d)?),
            "caption.circles",
        ),
        D::Wishart(d) => {
            (compute_prior_predictive(&MvGaussianPrecisionModel::new(vec![0.0; 2], d)?), "caption.ellipses")
        }
        D::GaussianWishart(d) => (compute_prior_predictive(&MvGaussianModel::new(d)), "caption.placed-ellipses"),
        _ => return Ok(None),
    }))
}

/// The density or mass at the center of a Poisson, a Gaussian or a Student's t.
fn compute_peak_density(distribution: &D) -> f64 {
    distribution.univariate().map_or(0.0, |univariate| {
        let center = univariate.expectation().unwrap_or_else(|| univariate.quantile(0.5));
        libm::exp(univariate.log_density(if univariate.is_discrete() { center.floor() } else { center }))
    })
}

impl ExplorerView<'_> {
    pub fn draw_likelihood_panel(&self) -> Option<Panel> {
        let (predictive, caption) = find_predictive_and_caption(self.distribution).ok()??;
        let mut panel = match EllipticalContours::from_distribution(&predictive, [0, 1]) {
            Some(contours) => self.draw_ellipse_panel(&contours),
            None => self.draw_curve_panel(&predictive)?,
        };
        panel.add_legend_entry(Shape::Line, SAMPLE_STYLE.size(2.0), "legend.newest");
        panel.add_legend_entry(Shape::Line, SAMPLE_STYLE.size(1.0).opacity(0.5), "legend.earlier");
        panel.add_legend_entry(Shape::Line, PREDICTIVE_STYLE, "legend.average");
        if predictive.univariate().is_some() {
            panel.set_univariate_tooltip(predictive);
        } else {
            panel.set_bivariate_tooltip(Some(predictive), [0, 1]);
        }
        // The panel shows many distributions, so the tooltip names the one that it describes.
        if let Some(describe) = panel.interaction.tooltip.take() {
            panel.set_tooltip(move |position, point| {
                describe(position, point)
                    .into_iter()
                    .map(|line| Message::new("probe.predictive").with_argument(line))
                    .collect()
            });
        }
        panel.caption = caption.into();
        Some(panel)
    }

    /// The univariate likelihood that sample `index` defines. Fails for a precision that underflowed to 0.
    fn likelihood_at(&self, index: usize) -> Result<D> {
        let sample = self.samples.point(index);
        Ok(match self.distribution {
            D::Beta(_) => Bernoulli::new(sample[0])?.into(),
            D::Dirichlet(_) => Categorical::new(sample)?.into(),
            D::Gamma(_) => Poisson::new(sample[0])?.into(),
            _ => Gaussian::new(sample[0], sample.get(1).copied().unwrap_or(1.0))?.into(),
        })
    }

    fn create_likelihood_panel(&self, domain: PlotDomain, labels: [Message; 2]) -> Panel {
        self.context.create_panel("defined", PanelKind::Main, "panel.defined", domain, labels)
    }

    /// The indices of the latest samples, oldest first, each with a style that fades with its age.
    fn recent_samples(&self) -> impl Iterator<Item = (usize, Style)> {
        (self.n.saturating_sub(VISIBLE_SAMPLE_COUNT)..self.n).map(|index| {
            let age = (self.n - index - 1) as f64 + self.step_fraction;
            let faded = SAMPLE_STYLE.size(1.0).opacity(0.55 * (1.0 - age / (VISIBLE_SAMPLE_COUNT as f64 + 1.0)));
            (index, if age <= 1.0 { SAMPLE_STYLE.size(2.2).opacity((0.4 + 2.0 * age).min(1.0)) } else { faded })
        })
    }

    fn draw_ellipse_panel(&self, predictive: &EllipticalContours) -> Panel {
        let names = [1.0, 2.0].map(|index| Message::numbers("axis.x-of", &[index]));
        let mut panel =
            self.create_likelihood_panel(interval::pad_domain(compute_contour_domain(predictive), 0.02), names);
        panel.equalize_aspect();
        for (index, style) in self.recent_samples() {
            panel.add_sampled_ellipses(&self.samples.ellipses[index..=index], style);
        }
        panel.add_95_contour(predictive, PREDICTIVE_STYLE);
        panel
    }

    fn draw_curve_panel(&self, predictive: &D) -> Option<Panel> {
        let univariate = predictive.univariate()?;
        let (range, binning) = compute_range_and_binning(predictive, univariate);
        let y_max = match predictive {
            D::Bernoulli(_) | D::Categorical(_) => 1.0,
            // Only the first samples set the y range, so that it is constant along the timeline.
            _ => {
                let first_likelihoods = (0..self.samples.count().min(VISIBLE_SAMPLE_COUNT))
                    .filter_map(|index| self.likelihood_at(index).ok());
                let predictive_peak = if univariate.is_discrete() {
                    Interval::from_values(&binning.masses(univariate)).max
                } else {
                    compute_peak_density(predictive)
                };
                first_likelihoods
                    .map(|distribution| compute_peak_density(&distribution))
                    .fold(predictive_peak, f64::max)
                    .min(8.0 * predictive_peak)
            }
        };
        let y_label = if univariate.is_discrete() { "axis.probability" } else { "axis.density" };
        let is_categorical = matches!(predictive, D::Categorical(_));
        let x_label = if is_categorical { "axis.category" } else { "axis.x" };
        let mut panel =
            self.create_likelihood_panel([range, Interval::new(0.0, 1.08 * y_max)], [x_label.into(), y_label.into()]);
        if univariate.is_discrete() {
            panel.x.ticks = Ticks::Integer;
        }
        if is_categorical {
            panel.x.names = [1.0, 2.0, 3.0].map(Message::number).into();
        }
        let mut draw_distribution = |distribution: &D, style: Style| match distribution.univariate() {
            Some(univariate) if univariate.is_discrete() => {
                let masses = binning.masses(univariate);
                let bin_masses = masses.iter().enumerate().map(|(bin, &mass)| (binning.bin(bin), mass));
                if style.role == SAMPLE_STYLE.role && style.size > 1.0 {
                    panel.add_bin_bars(binning, &masses, style.opacity(0.3 * style.opacity));
                }
                if binning.bin_count <= 3 {
                    for (bin, mass) in bin_masses {
                        panel.add_line(vec![bin.lerp(0.14), mass, bin.lerp(0.86), mass], style);
                    }
                } else {
                    panel.add_line(bin_masses.flat_map(|(bin, mass)| [bin.lerp(0.5), mass]).collect(), style);
                }
            }
            Some(univariate) => drop(panel.add_density_line(univariate, style)),
            None => {}
        };
        for (index, style) in self.recent_samples() {
            if let Ok(distribution) = self.likelihood_at(index) {
                draw_distribution(&distribution, style);
            }
        }
        draw_distribution(predictive, PREDICTIVE_STYLE);
        Some(panel)
    }
}
