//! Regression in data space: curves sampled from the posterior, and predictive bands.

use std::rc::Rc;

use bayescope::{Basis, Gaussian, Regression, Univariate};
use bayescope_scene::conjugate::{PosteriorSnapshot, expect_family};
use bayescope_scene::frame::{ColorRole, Panel, PanelKind, Shape, Style};
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::{self, Interval, PlotDomain};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{CREDIBLE_LEVELS, LAYER_OPACITY, MAX_DOTS, RenderContext, format_mass};
use bayescope_scene::question::IntervalRule;
use bayescope_scene::{random, round};

use crate::keys;

/// The end of the sliders for the range of simulated x.
pub const MAX_SIMULATED_X: f64 = 10.0;
const SAMPLE_COUNT: usize = 12;
/// The number of points at which a curve is evaluated to size the plot domain.
const RANGE_GRID_SIZE: u32 = 41;

/// The regression function and noise of the simulated data.
#[derive(Clone)]
pub struct TrueCurve {
    /// The coefficients of the powers of x, or `None` for sin x.
    pub weights: Option<Vec<f64>>,
    /// The range from which x is sampled uniformly.
    pub range: Interval,
    pub noise: Gaussian,
}

impl TrueCurve {
    pub fn evaluate(&self, x: f64) -> f64 {
        self.weights.as_ref().map_or_else(|| libm::sin(x), |weights| Basis::RAW.evaluate(weights, x))
    }

    /// Adds one handle per weight. Dragging one makes the polynomial interpolate it and the other handles.
    fn add_handles(&self, panel: &mut Panel) {
        let Some(weights) = self.weights.as_ref().filter(|_| self.range.width() > 0.0) else { return };
        let size = weights.len();
        let pixel = panel.pixel_size()[1];
        let knots: Vec<f64> = (0..size).map(|knot| self.range.lerp((knot as f64 + 0.5) / size as f64)).collect();
        let max_abs_x = self.range.min.abs().max(self.range.max.abs());
        for (index, &x) in knots.iter().enumerate() {
            let weights = weights.clone();
            let knots = knots.clone();
            let y = self.evaluate(x);
            let on_drag = move |settings: &mut Settings, [_, target_y]: [f64; 2]| {
                // Expands the Lagrange basis polynomial of this knot, one factor at a time.
                let mut lagrange_coefficients = vec![0.0; size];
                lagrange_coefficients[0] = target_y - y;
                for other_knot in
                    (0..size).filter(|&other_knot| other_knot != index).map(|other_knot| knots[other_knot])
                {
                    let mut lower = 0.0;
                    for term in &mut lagrange_coefficients {
                        (lower, *term) = (*term, (lower - other_knot * *term) / (x - other_knot));
                    }
                }
                let mut resolution = pixel;
                for (power, (weight, change)) in weights.iter().zip(lagrange_coefficients).enumerate() {
                    settings.set_clamped(keys::TRUE_WEIGHTS, power, round::to_resolution(weight + change, resolution));
                    resolution /= max_abs_x;
                }
            };
            panel.add_custom_handle(keys::TRUE_WEIGHTS, [x, y], ColorRole::Truth, Rc::new(on_drag));
        }
    }
}

pub struct CurvePlot<'a> {
    snapshot: &'a PosteriorSnapshot<'a>,
    context: &'a RenderContext<'a>,
    truth: Option<&'a TrueCurve>,
    predictive: &'a Regression,
    domain: PlotDomain,
}

impl<'a> CurvePlot<'a> {
    pub fn new(
        snapshot: &'a PosteriorSnapshot<'a>,
        context: &'a RenderContext<'a>,
        truth: Option<&'a TrueCurve>,
    ) -> Result<Self, Message> {
        let predictive = expect_family!(Regression, &snapshot.interpolated.predictive);
        let basis_range = || Interval::from_center(predictive.basis().centre(), predictive.basis().scale());
        let mut x = truth.map_or(snapshot.extents[0], |truth| truth.range.union(snapshot.extents[0]));
        if x.width() <= 0.0 {
            x = x.union(basis_range());
        }
        let mut y = snapshot.extents[1];
        if let Some(truth) = truth {
            y = iter_range_grid(x).fold(y, |y, x| {
                y.union(Interval::from_center(truth.evaluate(x), 2.6 * truth.noise.standard_deviation()))
            });
        }
        if !snapshot.has_fixed_axes() || y.width() <= 0.0 {
            y = y.union(find_narrowest_band(predictive, x));
        }
        if let Some(pinned) = snapshot.pinned {
            let pinned = expect_family!(Regression, &pinned.predictive);
            // A posterior pinned on other data is meaningful only over their range, which its basis or the simulation
            // spans.
            let range = match *pinned.basis() {
                basis if basis == *predictive.basis() => x,
                basis if basis == Basis::RAW => Interval::from_center(0.0, MAX_SIMULATED_X),
                basis => Interval::from_center(basis.centre(), basis.scale()),
            };
            [x, y] = interval::union_domains([x, y], find_informed_domain(pinned, range));
        }
        Ok(Self { snapshot, context, truth, predictive, domain: interval::pad_domain([x, y], 0.05) })
    }

    /// Where the equations evaluate the predictive: at the next point, or else at the edge of the data.
    pub fn next_x(&self) -> f64 {
        let edge = self.domain[0].lerp(1.05 / 1.1);
        let x = self.snapshot.data.columns[0].get(self.snapshot.n).copied().unwrap_or(edge);
        round::to_resolution(x, self.domain[0].width() / 100.0)
    }

    pub fn draw_data_panel(&self) -> Result<Panel, Message> {
        let Self { snapshot, predictive, .. } = *self;
        let weights = predictive.weights();
        let mut panel = self.create_panel("data", if snapshot.n == 0 { "panel.curves.prior" } else { "panel.curves" });
        if snapshot.n > MAX_DOTS {
            // Dense points would hide the curves and bands, so they are drawn translucent, under the curves, in this
            // panel only.
            self.draw_points(&mut panel);
            panel.marks.iter_mut().for_each(|mark| mark.style.opacity = 0.4);
        }
        let mut rng = random::auxiliary_rng(snapshot.settings.number(keys::SEED) as u32);
        for _ in 0..SAMPLE_COUNT {
            // Each curve consumes `MAX_WEIGHTS` normal variates, so that it keeps the same ones when M changes.
            let noise = rng.normals(bayescope::LinearRegressionModel::MAX_WEIGHTS);
            let sampled_weights = weights.sample_from_noise(&noise[..weights.dimension()]);
            panel.add_line(evaluate_curve(&panel, &|x| predictive.evaluate(&sampled_weights, x)), Style::SAMPLE);
        }
        panel.add_legend_entry(
            Shape::Line,
            Style::SAMPLE.opacity(0.5),
            Message::numbers("legend.drawn-curves", &[SAMPLE_COUNT as f64]),
        );
        draw_mean_curve(&mut panel, predictive, Style::POSTERIOR.size(2.2), "legend.mean-curve");
        if let Some(pinned) = snapshot.pinned {
            draw_mean_curve(
                &mut panel,
                expect_family!(Regression, &pinned.predictive),
                Style::PINNED,
                "legend.pinned-curve",
            );
        }
        self.draw_truth_and_points(&mut panel);
        if let Some(truth) = &self.truth {
            truth.add_handles(&mut panel);
        }
        let n = snapshot.n as f64;
        let size = weights.dimension() as f64;
        let key = if snapshot.n == 0 {
            "caption.curves.prior"
        } else if n < size {
            "caption.curves.few"
        } else {
            "caption.curves"
        };
        panel.caption = Message::numbers(key, &[n, size]);
        Ok(panel)
    }

    pub fn draw_predictive_panel(&self) -> Result<Panel, Message> {
        let Self { snapshot, predictive, .. } = *self;
        let mut panel = self.create_panel("predictive", "panel.predictive");
        let sections = compute_sections(&panel, predictive);
        for (mass, fractions) in CREDIBLE_LEVELS.into_iter().zip([[0.2, 0.7], [0.35, 0.8], [0.5, 0.1], [0.65, 0.9]]) {
            let [lower, upper] = compute_band_edges(&sections, mass);
            let upper_reversed = upper.as_chunks::<2>().0.iter().rev().flatten();
            panel.add_area(
                lower.iter().chain(upper_reversed).copied().collect(),
                Style::PREDICTIVE.opacity(LAYER_OPACITY),
            );
            let point_at = |edge: &[f64], fraction: f64| {
                edge.as_chunks::<2>()
                    .0
                    .get((fraction * sections.len() as f64) as usize)
                    .copied()
                    .unwrap_or([f64::NAN; 2])
            };
            let label_positions = fractions.map(|fraction| [point_at(&lower, fraction), point_at(&upper, fraction)]);
            for edge in [lower, upper] {
                panel.add_line(edge, Style::PREDICTIVE.size(0.8).opacity(0.5));
            }
            panel.add_label(format_mass(mass), label_positions.as_flattened().as_flattened(), Style::PREDICTIVE);
        }
        panel.add_line(sections.iter().flat_map(|&[x, mean, _]| [x, mean]).collect(), Style::PREDICTIVE.size(2.0));
        panel.add_legend_entry(Shape::Area, Style::PREDICTIVE.opacity(0.5), "legend.predictive");
        if let Some(pinned) = snapshot.pinned {
            for edge in compute_band_edges(
                &self::compute_sections(&panel, expect_family!(Regression, &pinned.predictive)),
                0.95,
            ) {
                panel.add_line(edge, Style::PINNED);
            }
            panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned-95");
        }
        self.draw_truth_and_points(&mut panel);
        if let Some(x) = snapshot.question.and_then(|question| question.quantity.x) {
            panel.add_vertical_line(x, Style::new(ColorRole::Text).size(1.2));
        }

        let at_step = expect_family!(Regression, &snapshot.at_step.predictive).clone();
        let radius = Gaussian::STANDARD.quantile(0.975);
        let deviations =
            (0..=100).map(|index| at_step.at(self.domain[0].lerp(f64::from(index) / 100.0)).standard_deviation());
        let Interval { min, max } = deviations.fold(Interval::EMPTY, Interval::including);
        let noise = 1.0 / at_step.precision().sqrt();
        panel.caption = Message::numbers("caption.bands", &[min, max, noise].map(|deviation| radius * deviation));
        let rule = snapshot.interval_rule();
        panel.set_tooltip(move |[x, _], _| {
            vec![Message::new("probe.next").with_argument(format_prediction_at(&at_step, x, rule))]
        });
        Ok(panel)
    }

    fn create_panel(&self, id: &'static str, title: &'static str) -> Panel {
        let names = [0, 1].map(|column| self.snapshot.data.names[column].clone());
        let mut panel = self.context.create_panel(id, PanelKind::Main, title, self.domain, names);
        panel.enable_point_editing(PointLayout { x: 0, y: VerticalLayout::Column(1), visible_count: self.snapshot.n });
        panel
    }

    fn draw_points(&self, panel: &mut Panel) {
        panel.add_scatter(self.context, [0, 1].map(|column| self.snapshot.column(column)), None);
        panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.data");
    }

    fn draw_truth_and_points(&self, panel: &mut Panel) {
        let snapshot = self.snapshot;
        if snapshot.n <= MAX_DOTS {
            self.draw_points(panel);
        }
        if let Some(truth) = self.truth {
            panel.add_line(evaluate_curve(panel, &|x| truth.evaluate(x)), Style::TRUTH);
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
        }
        if let Some(point) = &snapshot.latest_point() {
            panel.add_latest_point([point[0], point[1]], snapshot.step_fraction);
        }
    }
}

fn iter_range_grid(x: Interval) -> impl Iterator<Item = f64> {
    (0..RANGE_GRID_SIZE).map(move |index| x.lerp(f64::from(index) / f64::from(RANGE_GRID_SIZE - 1)))
}

/// Points across `x`, each with the predictive of y there, where it does not overflow.
fn evaluate_predictive(predictive: &Regression, x: Interval) -> impl Iterator<Item = (f64, Gaussian)> {
    iter_range_grid(x)
        .map(|x| (x, predictive.at(x)))
        .filter(|(_, prediction)| prediction.precision() > 0.0 && prediction.mean().is_finite())
}

/// The y range of the bands where they are narrowest. Elsewhere a polynomial's bands exceed any domain.
fn find_narrowest_band(predictive: &Regression, x: Interval) -> Interval {
    let mut total_precision = 0.0;
    let mut center = 0.0;
    for (_, prediction) in evaluate_predictive(predictive, x) {
        total_precision += prediction.precision();
        center += prediction.precision() / total_precision * (prediction.mean() - center);
    }
    Interval::from_center(center, 3.0 / (total_precision / f64::from(RANGE_GRID_SIZE)).sqrt())
}

/// The bounding box of the 95 % band wherever, across `x`, it is at most twice as wide as at its narrowest.
fn find_informed_domain(predictive: &Regression, x: Interval) -> PlotDomain {
    let max_precision =
        evaluate_predictive(predictive, x).map(|(_, prediction)| prediction.precision()).fold(0.0, f64::max);
    let informed =
        evaluate_predictive(predictive, x).filter(|(_, prediction)| 4.0 * prediction.precision() >= max_precision);
    informed.fold([Interval::EMPTY; 2], |bounds, (x, prediction)| {
        interval::union_domains(
            bounds,
            [Interval::new(x, x), Interval::from_center(prediction.mean(), 2.0 * prediction.standard_deviation())],
        )
    })
}

/// The predictive mean of y at `x`, with its credible interval.
pub fn format_prediction_at(predictive: &Regression, x: f64, rule: IntervalRule) -> Message {
    let prediction = predictive.at(x);
    if prediction.mean().is_finite() && prediction.precision() > 0.0 {
        rule.format_estimate(&prediction)
    } else {
        "problem.overflow".into()
    }
}

fn draw_mean_curve(panel: &mut Panel, predictive: &Regression, style: Style, legend_key: &'static str) {
    panel.add_line(evaluate_curve(panel, &|x| predictive.evaluate(predictive.weights().mean(), x)), style);
    panel.add_legend_entry(Shape::Line, style, legend_key);
}

fn iter_x_grid(panel: &Panel) -> impl Iterator<Item = f64> + use<> {
    let range = panel.domain()[0];
    let step_count = (panel.size[0] / 2.0).clamp(100.0, 240.0) as u32;
    (0..=step_count).map(move |step| range.lerp(f64::from(step) / f64::from(step_count)))
}

/// The polyline of `curve` across the panel, without the points at which it overflows to NaN.
fn evaluate_curve(panel: &Panel, curve: &dyn Fn(f64) -> f64) -> Vec<f64> {
    iter_x_grid(panel).map(|x| [x, curve(x)]).filter(|point| !point[1].is_nan()).flatten().collect()
}

/// Each x, with the predictive's mean and standard deviation there.
fn compute_sections(panel: &Panel, predictive: &Regression) -> Vec<[f64; 3]> {
    let compute_section = |x| {
        let prediction = predictive.at(x);
        [x, prediction.mean(), prediction.standard_deviation()]
    };
    iter_x_grid(panel)
        .map(compute_section)
        .filter(|&[_, mean, deviation]| mean.is_finite() && !deviation.is_nan())
        .collect()
}

/// The lower and upper edges of the pointwise band with probability `mass`.
fn compute_band_edges(sections: &[[f64; 3]], mass: f64) -> [Vec<f64>; 2] {
    let radius = Gaussian::STANDARD.quantile(0.5 + mass / 2.0);
    [-radius, radius]
        .map(|radius| sections.iter().flat_map(|&[x, mean, deviation]| [x, mean + radius * deviation]).collect())
}
