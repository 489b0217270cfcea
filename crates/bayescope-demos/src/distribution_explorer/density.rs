//! The density or mass function with its samples: on one axis, on the simplex or in two dimensions.

use bayescope::{Distribution, Gamma, Multinomial, Univariate};
use bayescope_grid::histogram;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::{self, Interval, PlotDomain};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::plot::{
    Binning, CREDIBLE_LEVELS, DensityCurve, EllipticalContours, HighestDensityRegions, RegionShading, central_interval,
    plot_range, simplex, support_range,
};

use super::view::{ExplorerView, extend_to_default_range};
use crate::keys;

const DISTRIBUTION_STYLE: Style = Style::POSTERIOR;
const HISTOGRAM_STYLE: Style = Style::new(ColorRole::Data).opacity(0.42);
/// Up to this many integers, samples always get one bar each.
const MAX_UNAVERAGED_BARS: usize = 200;
const DEFAULT_RANGE: Interval = Interval::new(-4.5, 4.5);

/// The x range over which to plot a univariate distribution, and the bins of its histogram.
pub fn compute_range_and_binning(distribution: &Distribution, univariate: &dyn Univariate) -> (Interval, Binning) {
    // A discrete distribution's plot range can be a single integer, so its neighbors are included.
    let bulk_range = if univariate.is_discrete() {
        plot_range(univariate).union(Interval::from_center(univariate.quantile(0.5), 1.0))
    } else {
        plot_range(univariate)
    };
    let range = match distribution {
        Distribution::Bernoulli(_) => Interval::UNIT,
        Distribution::Categorical(_) => Interval::new(0.0, 2.0),
        Distribution::Binomial(d) => {
            extend_to_default_range(Interval::new(0.0, d.trials()), bulk_range).clamp_to(Interval::new(0.0, d.trials()))
        }
        Distribution::Beta(_) => extend_to_default_range(Interval::UNIT, bulk_range).clamp_to(Interval::UNIT),
        _ if univariate.is_discrete() => extend_to_default_range(Interval::new(0.0, 10.0), bulk_range),
        Distribution::Gamma(_) => {
            extend_to_default_range(Interval::new(0.0, 6.0), bulk_range).clamp_to(support_range(univariate))
        }
        _ => extend_to_default_range(
            DEFAULT_RANGE,
            bulk_range.union(central_interval(univariate).padded(0.2).clamp_to(bulk_range.padded(0.6))),
        ),
    };
    if univariate.is_discrete() {
        let binning = Binning::for_masses(range);
        (binning.range().padded(0.02), binning)
    } else {
        let (low, high) = univariate.interval(0.5);
        let max_bin_count = Interval::new(25.0, 120.0).clamp(5.0 * range.width() / (high - low));
        (range.padded(0.02), Binning::continuous(range, max_bin_count))
    }
}

impl ExplorerView<'_> {
    pub fn draw_distribution_panel(&self) -> Panel {
        let mut panel = match self.distribution {
            Distribution::Multinomial(d) => self.draw_multinomial_panel(d),
            Distribution::Dirichlet(d) => {
                let mut panel = self.create_simplex_panel();
                let regions = HighestDensityRegions::dirichlet(d, &CREDIBLE_LEVELS);
                panel.add_filled_simplex(&regions, DISTRIBUTION_STYLE);
                let positions: Vec<_> =
                    (0..self.n).map(|index| simplex::to_cartesian(&self.samples.point(index))).collect();
                let [xs, ys] = [0, 1].map(|axis| positions.iter().map(|position| position[axis]).collect::<Vec<_>>());
                self.draw_scatter(&mut panel, [&xs, &ys], "caption.triangle");
                panel.label_regions(&regions, DISTRIBUTION_STYLE);
                panel.set_dirichlet_tooltip(d.clone());
                panel
            }
            Distribution::GaussianGamma(d) => {
                let regions = HighestDensityRegions::gaussian_gamma(d, &CREDIBLE_LEVELS);
                let means = d.mean_marginal();
                let y_range = extend_to_default_range(Interval::new(0.0, 2.0), plot_range(&d.precision_marginal()));
                let mut panel = self.create_bivariate_panel([
                    extend_to_default_range(DEFAULT_RANGE, plot_range(&means)),
                    y_range.clamp_to(Interval::new(0.0, f64::MAX)),
                ]);
                panel.add_filled_regions(&regions, DISTRIBUTION_STYLE);
                self.draw_scatter(&mut panel, self.plotted_columns(), "caption.rings");
                panel.label_regions(&regions, DISTRIBUTION_STYLE);
                panel.add_handle(
                    keys::CENTER,
                    [Some(0), None],
                    [d.mean(), d.precision_marginal().mean()],
                    DISTRIBUTION_STYLE.role,
                );
                panel.set_gaussian_gamma_tooltip(*d);
                panel
            }
            Distribution::MvGaussian(d) => self.draw_contour_panel(
                &EllipticalContours::gaussian(d, [0, 1]),
                d.clone().into(),
                keys::MEAN_VECTOR,
                "caption.rings",
            ),
            Distribution::MvStudentT(d) => self.draw_contour_panel(
                &EllipticalContours::student_t(d, [0, 1]),
                d.clone().into(),
                keys::MEAN_VECTOR,
                "caption.rings",
            ),
            Distribution::GaussianWishart(d) => {
                let means = d.mean_marginal();
                self.draw_contour_panel(
                    &EllipticalContours::student_t(&means, [0, 1]),
                    means.into(),
                    keys::CENTER_VECTOR,
                    "caption.mean-marginal",
                )
            }
            Distribution::Wishart(d) => {
                let first_entry_marginal = Gamma::new(0.5 * d.dof(), 0.5 / d.scale().get(0, 0));
                let mut panel = self.draw_univariate_panel(
                    &first_entry_marginal.map_or_else(|_| self.distribution.clone(), Into::into),
                );
                panel.caption = "caption.corner".into();
                panel
            }
            other => self.draw_univariate_panel(other),
        };
        panel.add_legend_entry(Shape::Area, DISTRIBUTION_STYLE.opacity(0.5), "legend.exact");
        panel
    }

    fn create_panel(&self, domain: PlotDomain, labels: [Message; 2]) -> Panel {
        self.context.create_panel("distribution", PanelKind::Main, self.text_keys.name, domain, labels)
    }

    /// The histogram is normalized by the final sample count, so that it grows toward the density during playback.
    fn draw_univariate_panel(&self, distribution: &Distribution) -> Panel {
        let Some(univariate) = distribution.univariate() else {
            return self.create_panel([Interval::UNIT; 2], Default::default());
        };
        let (range, binning) = compute_range_and_binning(distribution, univariate);
        let is_categorical = matches!(distribution, Distribution::Categorical(_));
        let category = |index| self.samples.column(1)[index] + 2.0 * self.samples.column(2)[index];
        let values = if is_categorical {
            (0..self.samples.count()).map(category).collect()
        } else {
            self.samples.column(0).to_vec()
        };
        // A sample at the upper end of the support belongs to the bin below it.
        let max_value = support_range(univariate).max.max(binning.start + 0.5 * binning.width) - 1e-9 * binning.width;
        let values: Vec<f64> =
            values.iter().map(|&value| if univariate.is_discrete() { value } else { value.min(max_value) }).collect();
        let is_wide = univariate.is_discrete() && binning.bin_count > MAX_UNAVERAGED_BARS;
        let histogram_binning = if is_wide { Binning::for_counts(binning.range(), &values) } else { binning };
        let compute_heights =
            |n: usize| histogram_binning.densities(&histogram(&values[..n], histogram_binning.bins()), values.len());

        let masses = if univariate.is_discrete() { binning.masses(univariate) } else { Vec::new() };
        let density = if univariate.is_discrete() {
            DensityCurve::stepped(binning, &masses)
        } else {
            DensityCurve::new(univariate, range)
        };
        let y_max = density.max_height.max(Interval::from_values(&compute_heights(values.len())).max);
        let (headroom, y_label) =
            if univariate.is_discrete() { (1.12, "axis.probability") } else { (1.25, "axis.density") };
        let x_label = if is_categorical { "axis.category".into() } else { self.samples.names().swap_remove(0) };
        let mut panel = self.create_panel([range, Interval::new(0.0, headroom * y_max)], [x_label, y_label.into()]);

        let heights = compute_heights(self.n);
        if univariate.is_discrete() {
            panel.x.ticks = Ticks::Integer;
            panel.add_bin_bars(binning, &masses, DISTRIBUTION_STYLE.opacity(0.18));
            panel.add_bin_bars(histogram_binning, &heights, HISTOGRAM_STYLE);
            panel.add_bin_outlines(binning, &masses, DISTRIBUTION_STYLE);
        } else {
            panel.add_filled_density(&density, Interval::EMPTY, DISTRIBUTION_STYLE);
            panel.add_bin_bars(histogram_binning, &heights, HISTOGRAM_STYLE);
            if self.question.is_none_or(|question| question.region_shading(panel.id) == RegionShading::Darker) {
                let region = self.interval_rule.find_region(univariate);
                for segment in region.segments() {
                    panel.fill_density_range(&density, segment, DISTRIBUTION_STYLE.opacity(0.2));
                    panel.add_labeled_interval_bar(segment, region.format_label(), 0.9, DISTRIBUTION_STYLE);
                }
            }
        }
        if is_categorical {
            panel.x.names = [1.0, 2.0, 3.0].map(Message::number).into();
        }
        if let Some(&x) = values[..self.n].last() {
            let bar_height = histogram_binning.bins().index(x).map_or(0.0, |bin| heights[bin]);
            let drop_fraction = (2.0 * self.step_fraction).min(1.0);
            panel
                .add_latest_point([x, Interval::new(panel.y.max, bar_height).lerp(drop_fraction * drop_fraction)], 1.0);
        }
        if let Distribution::Gaussian(_) | Distribution::StudentT(_) = distribution {
            panel.add_handle(
                keys::MEAN,
                [Some(0), None],
                [univariate.quantile(0.5), density.max_height],
                DISTRIBUTION_STYLE.role,
            );
        }
        let legend = if is_wide && histogram_binning.width > 1.0 { "legend.draws-averaged" } else { "legend.draws" };
        panel.add_legend_entry(Shape::Area, HISTOGRAM_STYLE, Message::numbers(legend, &[histogram_binning.width]));
        panel.set_univariate_tooltip(distribution.clone());
        panel.caption = Message::numbers("caption.pile", &[values.len() as f64]);
        panel
    }

    fn create_simplex_panel(&self) -> Panel {
        self.context.create_simplex_panel(
            "distribution",
            self.text_keys.name,
            simplex::FULL_DOMAIN,
            &self.samples.names(),
        )
    }

    /// Draws every count vector as a disc with area proportional to its probability, filled by its sample frequency.
    fn draw_multinomial_panel(&self, multinomial: &Multinomial) -> Panel {
        let mut panel = self.create_simplex_panel();
        // The grid lines' labels would overlap the discs along the edges.
        panel.marks.retain(|mark| mark.text.is_none() || mark.style.role != ColorRole::Faint);
        let trials = multinomial.trials();
        let grid_size = multinomial.trials() as usize + 1;
        let to_position = |second: f64, third: f64| simplex::to_cartesian(&[0.0, second / trials, third / trials]);
        let mut frequencies = vec![0.0; grid_size * grid_size];
        let [second, third] = [1, 2].map(|coordinate| &self.samples.column(coordinate)[..self.n]);
        for (&second, &third) in second.iter().zip(third) {
            frequencies[second as usize * grid_size + third as usize] += 1.0 / self.samples.count() as f64;
        }
        let counts = |cell: usize| [(cell / grid_size) as f64, (cell % grid_size) as f64];
        let mass =
            |[second, third]: [f64; 2]| libm::exp(multinomial.log_density(&[trials - second - third, second, third]));
        let masses: Vec<f64> = (0..frequencies.len()).map(counts).map(mass).collect();
        let radius_scale =
            (0.46 / trials / panel.pixel_size()[0]).min(20.0) / Interval::from_values(&masses).max.sqrt();
        let layers = [
            (&masses, DISTRIBUTION_STYLE.opacity(0.18)),
            (&frequencies, HISTOGRAM_STYLE),
            (&masses, DISTRIBUTION_STYLE.variant(MarkVariant::Ring).opacity(0.8)),
        ];
        for (areas, style) in layers {
            for (cell, area) in areas.iter().enumerate().filter(|(_, area)| radius_scale * area.sqrt() > 0.6) {
                let [second, third] = counts(cell);
                panel.add_dots(&to_position(second, third), style.size(radius_scale * area.sqrt()));
            }
        }
        if let Some((&second, &third)) = second.last().zip(third.last()) {
            panel.add_latest_point(to_position(second, third), self.step_fraction);
        }
        panel.add_legend_entry(Shape::Area, HISTOGRAM_STYLE, "legend.draws");
        let multinomial = multinomial.clone();
        panel.set_tooltip(move |position, _| {
            let [_, second, third] =
                simplex::to_proportions(position).map(|proportion| libm::round(proportion * trials) + 0.0);
            let counts = [trials - second - third, second, third];
            let mass = Message::numbers("probe.mass", &[libm::exp(multinomial.log_density(&counts))]);
            let is_inside = counts.iter().all(|&count| count >= 0.0);
            if is_inside { vec![Message::numbers("probe.counts", &counts), mass] } else { Vec::new() }
        });
        panel.caption = "caption.lattice".into();
        panel
    }

    fn create_bivariate_panel(&self, domain: PlotDomain) -> Panel {
        let names = self.samples.names();
        self.create_panel(interval::pad_domain(domain, 0.02), [names[0].clone(), names[1].clone()])
    }

    fn draw_contour_panel(
        &self,
        contours: &EllipticalContours,
        distribution: Distribution,
        center_key: ParameterKey,
        caption: &'static str,
    ) -> Panel {
        let mut panel = self.create_bivariate_panel(compute_contour_domain(contours));
        panel.equalize_aspect();
        panel.add_filled_ellipses(contours, DISTRIBUTION_STYLE);
        self.draw_scatter(&mut panel, self.plotted_columns(), caption);
        panel.label_elliptical_contours(contours, DISTRIBUTION_STYLE);
        panel.add_handle(center_key, [Some(0), Some(1)], contours.center(), DISTRIBUTION_STYLE.role);
        panel.set_bivariate_tooltip(Some(distribution), [0, 1]);
        panel
    }

    fn plotted_columns(&self) -> [&[f64]; 2] {
        [0, 1].map(|coordinate| &self.samples.column(coordinate)[..self.n])
    }

    fn draw_scatter(&self, panel: &mut Panel, [xs, ys]: [&[f64]; 2], caption: &'static str) {
        panel.add_scatter(self.context, [xs, ys], None);
        if let Some((&x, &y)) = xs.last().zip(ys.last()) {
            panel.add_latest_point([x, y], self.step_fraction);
        }
        panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.draws");
        panel.caption = caption.into();
    }
}

pub fn compute_contour_domain(contours: &EllipticalContours) -> PlotDomain {
    contours.outer_bounds(5.0).map(|range| extend_to_default_range(DEFAULT_RANGE, range))
}
