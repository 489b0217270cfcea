//! The panels of both runs, over the target that both approximate.

use std::rc::Rc;

use bayescope::{Gaussian, MvGaussian, Univariate, divergence};
use bayescope_grid::histogram;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::{self, Interval, PlotDomain};
use bayescope_scene::iterative::set_curve_tooltip;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{Binning, DensityCurve, EllipticalContours, RADIUS_95, RenderContext, trace_curve};
use bayescope_scene::round;

use crate::keys;

const PAIR: [usize; 2] = [0, 1];
const GIBBS: Style = Style::cluster(0).size(2.0);
const MEAN_FIELD: Style = Style::POSTERIOR.size(2.0);
/// Where a divergence of zero is drawn on the logarithmic axis.
const MIN_DIVERGENCE: f64 = 1e-4;
/// How many of the latest moves show.
const TRAIL_LENGTH: usize = 24;

/// For Gibbs and then for mean-field, pairs of a step and a height.
pub type Divergences = [Vec<f64>; 2];

pub fn compute_chart_point(step: f64, q: &MvGaussian, target: &MvGaussian) -> [f64; 2] {
    [step, libm::log10(divergence::gaussians(q, target).clamp(MIN_DIVERGENCE, f64::MAX))]
}

/// One instant of both runs.
pub struct View<'a> {
    pub context: &'a RenderContext<'a>,
    pub target: &'a MvGaussian,
    pub correlation: f64,
    /// The step under way, the fraction of it that is done, and the coordinate that it updates.
    pub step: usize,
    pub fraction: f64,
    pub axis: usize,
    /// From the start to the end of this step.
    pub chain: [&'a [f64]; 2],
    pub samples: [&'a [f64]; 2],
    pub factors: &'a [[Gaussian; 2]],
    /// The Gaussian fitted to the samples, and the product of the factors: what panels show.
    pub summary: Option<MvGaussian>,
    pub product: MvGaussian,
    /// The same at the end of the step: what numbers show.
    pub summary_at_step: Option<MvGaussian>,
    pub product_at_step: MvGaussian,
}

impl View<'_> {
    /// The smallest divergence that any product of factors can have.
    pub fn min_divergence(&self) -> f64 {
        -0.5 * libm::log1p(-self.correlation * self.correlation) + 0.0
    }

    pub fn draw_gibbs_panel(&self) -> Panel {
        let mut panel = self.create_target_panel("gibbs", "panel.gibbs");
        let point = |step: usize| self.chain.map(|column| column[step]);
        panel.add_scatter(self.context, self.samples.map(|column| &column[..column.len().saturating_sub(1)]), None);
        panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.samples");
        let [axis, other] = [self.axis, 1 - self.axis];
        let from = point(self.step.saturating_sub(1));
        let next = self.target.conditional(axis, &from);
        if self.step > 0 {
            add_conditional(&mut panel, next, axis, from[other]);
        }
        let position = self.add_path(&mut panel, &point, GIBBS);
        panel.add_latest_point(position, 1.0);
        panel.label_elliptical_contours(&EllipticalContours::gaussian(self.target, PAIR), Style::TRUTH);
        self.add_start_handle(&mut panel);
        let numbers = [axis as f64 + 1.0, other as f64 + 1.0, from[other], point(self.step)[axis]];
        panel.caption =
            Message::numbers(if self.step == 0 { "caption.gibbs.start" } else { "caption.gibbs" }, &numbers);
        panel
    }

    pub fn draw_mean_field_panel(&self) -> Panel {
        let mut panel = self.create_target_panel("mean-field", "panel.mean-field");
        // Each move ends on the line of the conditional's mean, so the two lines bound the staircase.
        for axis in PAIR {
            let span = panel.domain()[1 - axis];
            let on_line = |at: f64| to_point(axis, self.target.conditional(axis, &[at; 2]).mean(), at);
            panel.add_line(
                [on_line(span.min), on_line(span.max)].concat(),
                Style::new(ColorRole::Faint).size(1.0).opacity(0.45),
            );
        }
        let contours = EllipticalContours::gaussian(&self.product, PAIR);
        panel.add_filled_ellipses(&contours, MEAN_FIELD);
        panel.add_legend_entry(Shape::Area, MEAN_FIELD.opacity(0.5), "legend.product");
        panel.add_legend_entry(Shape::Line, Style::new(ColorRole::Faint).size(1.0), "legend.conditional-means");
        let get_center = |step: usize| self.factors[step].map(|factor| factor.mean());
        self.add_path(&mut panel, &get_center, MEAN_FIELD);
        panel.add_dots(&contours.center(), MEAN_FIELD.size(4.0));
        panel.label_elliptical_contours(&contours, MEAN_FIELD);
        self.add_start_handle(&mut panel);
        let kl = divergence::gaussians(&self.product_at_step, self.target);
        let key = match () {
            () if self.step == 0 => "caption.mean-field.start",
            () if kl - self.min_divergence() > 5e-5 => "caption.mean-field",
            () if self.min_divergence() < 5e-5 => "caption.mean-field.exact",
            () => "caption.mean-field.done",
        };
        let numbers = [
            self.axis as f64 + 1.0,
            2.0 - self.axis as f64,
            round::to_resolution(
                get_center(self.step)[self.axis],
                self.factors[0][self.axis].standard_deviation() / 1e3,
            ),
            kl,
        ];
        panel.caption = Message::numbers(key, &numbers);
        panel
    }

    pub fn draw_comparison_panel(&self) -> Panel {
        let bounds =
            self.summary.iter().chain([&self.product]).map(|q| EllipticalContours::gaussian(q, PAIR).bounds(2));
        let mut panel = self.create_panel(
            "comparison",
            "panel.comparison",
            bounds.fold([Interval::EMPTY; 2], interval::union_domains),
        );
        let entries = [
            (Some(&self.product), MEAN_FIELD, "legend.mean-field", 5.2),
            (self.summary.as_ref(), GIBBS, "legend.gibbs", 2.2),
            (Some(self.target), Style::TRUTH, "legend.target", 3.7),
        ];
        for (distribution, style, name, angle) in entries {
            panel.add_legend_entry(Shape::Line, style, name);
            let Some(contours) = distribution.map(|distribution| EllipticalContours::gaussian(distribution, PAIR))
            else {
                continue;
            };
            panel.add_area(
                contours.ellipse.to_path(RADIUS_95, &panel),
                Style { variant: MarkVariant::Plain, ..style.opacity(0.07) },
            );
            panel.add_95_contour(&contours, style);
            let positions = [0.0, 0.7, -0.7, 3.1].map(|offset| contours.ellipse.point_at(RADIUS_95, angle + offset));
            panel.add_label(name.into(), positions.as_flattened(), style.variant(MarkVariant::Plain));
        }
        let ellipse = EllipticalContours::gaussian(self.target, PAIR).ellipse;
        let (center_y, half_height) = (ellipse.center[1], ellipse.bounds(RADIUS_95)[1].width() / 2.0);
        let on_drag = move |settings: &mut Settings, [_, y]: [f64; 2]| {
            settings.set_clamped(keys::CORRELATION, 0, round::to_resolution((y - center_y) / half_height, 0.011));
        };
        panel.add_custom_handle(
            keys::CORRELATION,
            ellipse.extreme_point(RADIUS_95, 0),
            ColorRole::Truth,
            Rc::new(on_drag),
        );
        panel.add_handle(keys::MEAN, PAIR.map(Some), ellipse.center, ColorRole::Truth);
        // A contour's area is inversely proportional to the density at its center.
        let area = |q: &MvGaussian| round::to_resolution(libm::exp(self.target.log_peak() - q.log_peak()), 0.011);
        panel.caption = match &self.summary_at_step {
            Some(summary) => Message::numbers("caption.comparison", &[area(&self.product_at_step), area(summary)]),
            None => Message::numbers("caption.comparison.early", &[area(&self.product_at_step)]),
        };
        panel
    }

    pub fn draw_divergence_panel(&self, steps: u32, curves: &Divergences, pinned: Option<&Divergences>) -> Panel {
        let all = curves.iter().chain(pinned.into_iter().flatten()).flat_map(|curve| curve.iter().skip(1).step_by(2));
        let heights = all.fold(Interval::new(-2.0, 0.0), |span, &height| span.including(height));
        // The first steps matter as much as the last thousands, so steps are on a logarithmic axis too.
        let to_log_steps = |curve: &[f64]| {
            let later = curve.as_chunks::<2>().0.iter().filter(|point| point[0] >= 1.0);
            later.flat_map(|&[step, height]| [libm::log10(step), height]).collect::<Vec<_>>()
        };
        let window = [Interval::new(0.0, libm::log10(steps.max(10).into())).padded(0.02), heights.padded(0.14)];
        let labels = ["axis.step".into(), "axis.divergence".into()];
        let mut panel = self.context.create_panel("divergence", PanelKind::Minor, "panel.divergence", window, labels);
        (panel.x.ticks, panel.y.ticks) = (Ticks::Log, Ticks::Log);
        for curve in pinned.into_iter().flatten() {
            panel.add_line(to_log_steps(curve), Style::PINNED);
        }
        if pinned.is_some() {
            panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned-runs");
        }
        let t = self.step as f64 - 1.0 + self.fraction;
        let runs =
            [(self.summary.as_ref(), GIBBS, "legend.gibbs"), (Some(&self.product), MEAN_FIELD, "legend.mean-field")];
        let mut tooltip_curves = Vec::new();
        for (curve, (q, style, name)) in curves.iter().zip(runs) {
            let current = q.filter(|_| t >= 1.0).map(|q| compute_chart_point(libm::log10(t), q, self.target));
            let curve = to_log_steps(curve);
            panel.add_partial_line(&curve, current, style);
            // A divergence that was raised to the bottom of the axis has no value to report.
            let vertices = curve.as_chunks::<2>().0.iter().filter(|vertex| vertex[1] > libm::log10(MIN_DIVERGENCE));
            tooltip_curves.push((name.into(), vertices.copied().collect()));
            // The Gibbs label is at the start of its curve, and the mean-field label near the end of its own.
            let ([dx, dy], is_gibbs) = (panel.pixel_size(), style == GIBBS);
            let position = match curve[..] {
                [x, y, ..] if is_gibbs => [x + 14.0 * dx, y + 5.0 * dy],
                [.., x, y] => [x - 45.0 * dx, y],
                _ => continue,
            };
            panel.add_label(
                name.into(),
                &position,
                style.variant(if is_gibbs { MarkVariant::Right } else { MarkVariant::Above }),
            );
        }
        set_curve_tooltip(&mut panel, tooltip_curves);
        let kl = |q: &MvGaussian| divergence::gaussians(q, self.target);
        let numbers = [kl(&self.product_at_step), self.min_divergence(), self.summary_at_step.as_ref().map_or(0.0, kl)];
        let key = if self.summary_at_step.is_some() { "caption.divergence" } else { "caption.divergence.early" };
        panel.caption = Message::numbers(key, &numbers);
        panel
    }

    pub fn draw_marginal_panel(&self, id: &'static str, axis: usize) -> Panel {
        let (truth, factor) = (self.target.coordinate(axis), self.product.coordinate(axis));
        let span = Interval::from_center(truth.mean(), 3.4 * truth.standard_deviation())
            .extend_toward([self.chain[axis][0]], 0.5)
            .padded(0.06);
        // The height that the factor has or ends at, unless that would flatten the target.
        let peak = |gaussian: &Gaussian| DensityCurve::new(gaussian, span).max_height;
        let y_max = (libm::exp(self.min_divergence()) * peak(&truth)).max(peak(&factor)).min(4.0 * peak(&truth));
        let labels = [name_axis(axis), "axis.belief-density".into()];
        let mut panel =
            self.context.create_panel(id, PanelKind::Minor, "", [span, Interval::new(0.0, 1.15 * y_max)], labels);
        (panel.title, panel.y.ticks) = (Message::new("panel.marginal").with_argument(name_axis(axis)), Ticks::None);
        let (binning, samples) = (Binning::continuous(panel.domain()[0], 32.0), self.samples[axis]);
        // Until there are thirty samples the bars grow, since each would otherwise exceed the axis.
        let heights = binning.densities(&histogram(samples, binning.bins()), samples.len().max(30));
        panel.add_bin_bars(binning, &heights, Style::new(ColorRole::Data).opacity(0.3));
        let target = panel.add_density_line(&truth, Style::TRUTH);
        let fitted = panel.add_density_line(&factor, MEAN_FIELD);
        let is_left = factor.mean() < truth.mean() - truth.standard_deviation() / 2.0;
        let sides =
            if is_left { [MarkVariant::Left, MarkVariant::Right] } else { [MarkVariant::Right, MarkVariant::Left] };
        panel.label_density("legend.mean-field", &fitted, sides[0], MEAN_FIELD);
        panel.label_density("legend.target", &target, sides[1], Style::TRUTH);
        panel.set_tooltip(move |[x, _], _| {
            let describe = |(name, gaussian): (&'static str, Gaussian)| {
                let density = Message::numbers("probe.density", &[libm::exp(gaussian.log_density(x))]);
                Message::new("probe.value").with_argument(name.into()).with_argument(density)
            };
            [("legend.target", truth), ("legend.mean-field", factor)].map(describe).into()
        });
        let deviations = [self.product_at_step.coordinate(axis).standard_deviation(), truth.standard_deviation()];
        panel.caption = Message::numbers("caption.marginal", &deviations);
        panel
    }

    /// An empty panel that holds the target, the first factors and the first move, and extends toward `extra_bounds`.
    fn create_panel(&self, id: &'static str, title: &'static str, extra_bounds: PlotDomain) -> Panel {
        let target = EllipticalContours::gaussian(self.target, PAIR).ellipse.bounds(3.2);
        let first_move = [self.target.conditional(0, &self.start()).mean(), self.start()[1]];
        let window = PAIR.map(|axis| {
            let start =
                Interval::from_center(self.factors[0][axis].mean(), 3.0 * self.factors[0][axis].standard_deviation());
            let others = [extra_bounds[axis].min, extra_bounds[axis].max].into_iter().filter(|end| end.is_finite());
            // A slowly mixing chain stays near the end of its first move for many steps.
            let early_range =
                Interval::from_center(first_move[axis], self.target.coordinate(axis).standard_deviation());
            target[axis].union(start).extend_toward(others.chain([early_range.min, early_range.max]), 0.4).padded(0.05)
        });
        let mut panel = self.context.create_panel(id, PanelKind::Main, title, window, PAIR.map(name_axis));
        panel.equalize_aspect();
        panel.set_bivariate_tooltip(Some(self.target.clone().into()), PAIR);
        panel
    }

    fn create_target_panel(&self, id: &'static str, title: &'static str) -> Panel {
        let mut panel = self.create_panel(id, title, [Interval::EMPTY; 2]);
        panel.add_filled_ellipses(&EllipticalContours::gaussian(self.target, PAIR), Style::TRUTH.opacity(0.35));
        panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.target");
        panel
    }

    fn add_start_handle(&self, panel: &mut Panel) {
        let [x, y] = self.start();
        panel.add_label(
            "label.start".into(),
            &[x, y - 8.0 * panel.pixel_size()[1]],
            Style::new(ColorRole::Text).variant(MarkVariant::Below),
        );
        panel.add_handle(keys::START, PAIR.map(Some), [x, y], ColorRole::Text);
    }

    fn start(&self) -> [f64; 2] {
        self.chain.map(|column| column[0])
    }

    /// The moves so far, of which the latest are bold. Returns the position within the current move.
    fn add_path(&self, panel: &mut Panel, point: &dyn Fn(usize) -> [f64; 2], style: Style) -> [f64; 2] {
        let before = self.step.saturating_sub(1);
        panel.add_line((0..=before.min(4 * TRAIL_LENGTH)).flat_map(point).collect(), style.size(1.0).opacity(0.2));
        for step in before.saturating_sub(TRAIL_LENGTH)..before {
            let age = (before - step) as f64 - 1.0 + self.fraction;
            panel.add_line(
                [point(step), point(step + 1)].concat(),
                style.size(1.5).opacity(1.0 - age / TRAIL_LENGTH as f64),
            );
        }
        let position =
            PAIR.map(|axis| Interval::new(point(self.step)[axis], point(before)[axis]).lerp(1.0 - self.fraction));
        panel.add_line([point(before), position].concat(), style);
        position
    }
}

fn name_axis(axis: usize) -> Message {
    Message::numbers("axis.z", &[axis as f64 + 1.0])
}

/// The point with `value` on this axis and `other_value` on the other.
fn to_point(axis: usize, value: f64, other_value: f64) -> [f64; 2] {
    if axis == 0 { [value, other_value] } else { [other_value, value] }
}

/// The conditional that a Gibbs step samples from, standing on the line that the step moves along.
fn add_conditional(panel: &mut Panel, conditional: Gaussian, axis: usize, level: f64) {
    const HEIGHT_PIXELS: f64 = 34.0;
    let (peak_height, span) = (HEIGHT_PIXELS * panel.pixel_size()[1 - axis], panel.domain()[axis]);
    panel.add_line(
        [to_point(axis, span.min, level), to_point(axis, span.max, level)].concat(),
        GIBBS.size(1.0).opacity(0.35),
    );
    let shape = trace_curve(Interval::from_center(0.0, 3.6), Interval::new(0.0, 0.0), &|z| libm::exp(-0.5 * z * z));
    let position = |&[z, height]: &[f64; 2]| {
        to_point(axis, conditional.mean() + z * conditional.standard_deviation(), level + peak_height * height)
    };
    let xy: Vec<f64> = shape.as_chunks::<2>().0.iter().flat_map(position).collect();
    panel.add_area(xy.clone(), GIBBS.opacity(0.22));
    panel.add_line(xy, GIBBS.size(1.2));
    let text = Message::numbers("label.conditional", &[axis as f64 + 1.0, 2.0 - axis as f64]);
    panel.add_label(
        text,
        &position(&[0.0, 1.0]),
        GIBBS.variant(if axis == 0 { MarkVariant::Above } else { MarkVariant::Right }),
    );
}
