//! The prior and the likelihood, drawn on the axes of the posterior that is their product.
//!
//! A likelihood is passed as the distribution that it is proportional to, so that it has the posterior's scale.

use bayescope::Univariate;

use super::density::DensityCurve;
use super::ellipse::EllipticalContours;
use super::extend::extend_damped;
use crate::frame::{MarkVariant, Panel, Shape, Style};
use crate::interval::{Interval, PlotDomain, pad_domain};
use crate::message::Message;

const PRIOR_STYLE: Style = Style::PRIOR.size(1.8);
/// Dashed, because under a flat prior it coincides with the posterior.
const LIKELIHOOD_STYLE: Style = Style::LIKELIHOOD.variant(MarkVariant::Dashed).size(2.0);
/// The styles and label keys of the prior and the likelihood.
const FACTORS: [(Style, &str); 2] = [(PRIOR_STYLE, "legend.prior"), (LIKELIHOOD_STYLE, "legend.likelihood")];

/// `range`, extended toward the bulk of the prior or the likelihood. A factor much wider than the `posterior`'s bulk
/// has little effect on it, and so extends the range little.
pub fn extend_to_factor(range: Interval, posterior: Interval, factor: Interval) -> Interval {
    let ratio = posterior.width() / factor.width();
    let weight = (4.0 * ratio * ratio).min(1.0);
    let [min, max] = [(posterior.min, factor.min), (posterior.max, factor.max)]
        .map(|(from, to)| Interval::new(from, to).lerp(weight));
    if (max - min).is_finite() { extend_damped(range, Interval::new(min, max)) } else { range }
}

impl EllipticalContours {
    /// `domain`, extended from this posterior toward the prior and the likelihood, if they are shown.
    pub fn extend_to_factors(&self, domain: PlotDomain, factors: Option<&[Self; 2]>) -> PlotDomain {
        let posterior = self.bounds(2);
        factors.into_iter().flatten().fold(domain, |extended, factor| {
            let bounds = pad_domain(factor.bounds(2), 0.08);
            [0, 1].map(|axis| extended[axis].union(extend_to_factor(domain[axis], posterior[axis], bounds[axis])))
        })
    }
}

impl Panel {
    /// Draws and labels the densities of the prior and the likelihood, in that order in `factors`. Each label faces
    /// away from `posterior`, and the side that is returned is left for the posterior's.
    pub fn add_factor_densities(&mut self, factors: [&dyn Univariate; 2], posterior: &dyn Univariate) -> MarkVariant {
        let is_likelihood_left = factors[1].expectation() < posterior.expectation();
        let [likelihood_side, prior_side] = if is_likelihood_left {
            [MarkVariant::Left, MarkVariant::Right]
        } else {
            [MarkVariant::Right, MarkVariant::Left]
        };
        for ((factor, (style, key)), side) in factors.into_iter().zip(FACTORS).zip([prior_side, likelihood_side]) {
            let density = DensityCurve::new(factor, self.domain()[0]);
            self.add_line(density.xy.clone(), style);
            self.label_density(key, &density, side, style);
        }
        prior_side
    }

    /// Draws and labels closed contours of the prior and of the likelihood, in that order in `factors`.
    pub fn add_factor_contours(&mut self, factors: [Vec<Vec<f64>>; 2]) {
        for (paths, (style, key)) in factors.into_iter().zip(FACTORS) {
            if let Some(path) = paths.first() {
                self.label_line(key.into(), path, style.role);
            }
            for path in paths {
                self.add_line(path, style.size(1.5));
            }
        }
    }

    /// The same for the 95 % contours of two Gaussians, if they are shown, with the legend.
    pub fn add_factor_ellipses(&mut self, factors: Option<&[EllipticalContours; 2]>) {
        if let Some(factors) = factors {
            self.add_factor_contours(
                factors.each_ref().map(|factor| vec![factor.ellipse.to_path(factor.radii[2], self)]),
            );
            self.add_product_legend();
        }
    }

    /// Starts the legend with "prior × likelihood = posterior".
    pub fn add_product_legend(&mut self) {
        let entry_count = self.legend.len();
        self.add_legend_entry(Shape::Line, PRIOR_STYLE, "legend.prior");
        self.add_legend_entry(Shape::Line, LIKELIHOOD_STYLE, "legend.times-likelihood");
        self.legend.rotate_left(entry_count);
        if let Some(entry) = self.legend.iter_mut().find(|entry| entry.text.key == "legend.posterior") {
            entry.text = Message::new("legend.product");
        }
    }
}
