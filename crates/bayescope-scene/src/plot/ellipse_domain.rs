//! Plot domains, captions and tooltips for the elliptical contours of a posterior, and the contour of a pinned one.

use bayescope::Distribution;

use super::ellipse::EllipticalContours;
use super::extend::extend_domain;
use crate::frame::{Panel, Shape, Style};
use crate::interval::PlotDomain;
use crate::message::{Message, MessageArgument};

impl EllipticalContours {
    /// A domain around the contours, extended toward `truth` as far as leaves them legible.
    pub fn tracking_domain(&self, truth: Option<[f64; 2]>) -> PlotDomain {
        let bounds = self.outer_bounds(6.0);
        [0, 1].map(|axis| bounds[axis].extend_toward(truth.map(|truth| truth[axis]), 1.2).padded(0.2))
    }

    /// `domain`, extended to contain the 95 % contour of `pinned`, or its core if heavy tails put that contour far outside.
    pub fn extend_to_pinned(domain: PlotDomain, pinned: Option<&Self>) -> PlotDomain {
        let bounds = |pinned: &Self| pinned.ellipse.bounds(pinned.radii[2].min(pinned.core_radius()));
        pinned.map_or(domain, |pinned| extend_domain(domain, bounds(pinned)))
    }

    /// The bounding box of the outermost contour, limited to `max_ratio` times the innermost radius so that heavy tails
    /// do not shrink that contour to a dot.
    pub fn outer_bounds(&self, max_ratio: f64) -> PlotDomain {
        self.ellipse.bounds(self.radii[3].min(max_ratio * self.radii[0]).min(self.core_radius()))
    }

    /// The center, and the half-width of the 95 % contour along each axis.
    pub fn extent_caption(&self, key: &'static str) -> Message {
        if self.radii[0] > self.core_radius() {
            return "caption.heavy-tails".into();
        }
        let half_widths = self.bounds(2).map(|range| range.width() / 2.0);
        let center =
            [0, 1].map(|axis| MessageArgument::Message(Message::rounded(self.center()[axis], half_widths[axis])));
        Message { key, args: center.into_iter().chain(half_widths.map(MessageArgument::Number)).collect() }
    }
}

impl Panel {
    pub fn add_pinned_contour(&mut self, pinned: Option<&EllipticalContours>) {
        if let Some(pinned) = pinned {
            self.add_95_contour(pinned, Style::PINNED);
            self.add_dots(&pinned.center(), Style::PINNED_MARK);
            self.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned-95");
        }
    }

    /// Makes the tooltip give the density of the marginal over `pair` at the pointer.
    pub fn set_bivariate_tooltip(&mut self, distribution: Option<Distribution>, pair: [usize; 2]) {
        self.set_tooltip(move |position, _| {
            let log_density = match &distribution {
                Some(Distribution::MvGaussian(gaussian)) => gaussian.marginal(&pair).log_density(&position),
                Some(Distribution::MvStudentT(t)) => t.marginal(&pair).log_density(&position),
                _ => return Vec::new(),
            };
            vec![Message::numbers("probe.density", &[libm::exp(log_density)])]
        });
    }
}
