//! Panels that show a Wishart posterior as covariance ellipses, for both demos with an unknown precision matrix.

use std::rc::Rc;

use bayescope::special::hypot;
use bayescope::{Distribution, Gamma, MvGaussian, PositiveDefinite, Univariate, Update, Wishart, default_prior};
use bayescope_scene::conjugate::{PosteriorSnapshot, expect_family};
use bayescope_scene::data::builtin::BuiltinDataset;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::DataConfig;
use bayescope_scene::frame::{ColorRole, Frame, MarkVariant, Panel, PanelKind, Shape, Slot, Style, Ticks};
use bayescope_scene::interval::{self, Interval, PlotDomain};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::plot::{
    DensityCurve, Ellipse, RADIUS_95, RenderContext, extend_domain, find_max_y, format_mass, trace_curve,
};
use bayescope_scene::question::{Quantity, StandardDeviation};
use bayescope_scene::round;

use super::{MultivariateView, add_column_quantities};
use crate::conversions::NEGLIGIBLE_SHAPE;
use crate::datasets::{OLD_FAITHFUL, PENGUINS};
use crate::keys;

pub const DOF: Parameter = Parameter::new(keys::PRIOR_DOF, Group::Prior, Domain::DegreesOfFreedom, &[2.0]).primary();
pub const SCALE: Parameter =
    Parameter::new(keys::PRIOR_SCALE, Group::Prior, Domain::Matrix, &[0.0, 5e-4, 0.0, 5e-4]).length(Length::Dimension);
pub const TRUE_COVARIANCE: Parameter =
    Parameter::new(keys::TRUE_COVARIANCE, Group::Truth, Domain::Matrix, &[0.0, 900.0, -100.0, 400.0])
        .length(Length::Fixed(2));

pub const fn declare_data(
    simulate_data: fn(&Settings) -> Result<Vec<Vec<f64>>, Message>,
    scale_prior_to_data: fn(&mut Settings, &Dataset),
) -> DataConfig {
    static BUILTIN_DATASETS: [&BuiltinDataset; 2] = [&OLD_FAITHFUL, &PENGUINS];
    DataConfig {
        schema: DataSchema::multivariate(2),
        builtin_datasets: &BUILTIN_DATASETS,
        simulate_data,
        scale_prior_to_data,
        search_prior: None,
        is_sequential: true,
    }
}

const SAMPLE_COUNT: usize = 16;
const MEAN_STYLE: Style = Style::POSTERIOR.size(2.2);
const PRIOR_STYLE: Style = Style::PRIOR.variant(MarkVariant::Dotted);

/// The true Gaussian, whose mean is the parameter `mean_key`.
pub fn read_true_distribution(settings: &Settings, mean_key: ParameterKey) -> Result<MvGaussian, Message> {
    Ok(MvGaussian::new(
        settings.numbers(mean_key).to_vec(),
        settings.matrix(keys::TRUE_COVARIANCE, 0, MatrixForm::Inverse)?,
    )?)
}

pub fn simulate_data(settings: &Settings, mean_key: ParameterKey) -> Result<Vec<Vec<f64>>, Message> {
    Ok(super::simulate_data(settings, &read_true_distribution(settings, mean_key)?))
}

pub fn divergence(truth: &MvGaussian, predictive: &Distribution) -> Option<f64> {
    let Distribution::MvStudentT(predictive) = predictive else { return None };
    Some(bayescope::divergence::gaussian_to_t(truth, predictive))
}

/// Sets the default `prior-dof`, and returns the gamma shape of each column's marginal precision.
pub fn set_default_dof(settings: &mut Settings, data: &Dataset) -> f64 {
    let min_dof = data.columns.len() as f64 - 1.0;
    let dof = min_dof + 2.0 * default_prior::choose_gamma_shape(data.row_count());
    settings.set_unchecked(keys::PRIOR_DOF, &[round::to_resolution(dof, 0.01)]);
    0.5 * (settings.number(keys::PRIOR_DOF) - min_dof)
}

pub struct CovariancePlot<'a> {
    pub snapshot: &'a PosteriorSnapshot<'a>,
    pub context: &'a RenderContext<'a>,
    pub view: &'a MultivariateView<'a>,
    pub truth: Option<&'a MvGaussian>,
}

impl CovariancePlot<'_> {
    /// The points over the true density, with handles for the parameter `mean_key` and the true covariance.
    pub fn draw_data_panel(&self, mean_key: ParameterKey) -> Panel {
        let mut panel = self.view.draw_data_panel(mean_key);
        if let Some(truth) = self.true_ellipse() {
            add_edge_handles(&mut panel, keys::TRUE_COVARIANCE, self.view.pair, &truth, None);
        }
        panel
    }

    /// Ellipses of Gaussians sampled from the posterior, and of its mean. `center_key` is the parameter that centers
    /// the prior's ellipse.
    pub fn draw_ellipse_panel(&self, center_key: ParameterKey, center_role: ColorRole) -> Result<Panel, Message> {
        let Self { snapshot, view, .. } = *self;
        let pair = view.pair;
        let seed = snapshot.settings.number(keys::SEED) as u32;
        let prior_update = snapshot.update_at(0)?;
        let mean = self.mean_ellipse(&snapshot.interpolated)?;
        let prior = self.mean_ellipse(&prior_update)?;
        let pinned = snapshot.pinned.map(|pinned| self.mean_ellipse(pinned)).transpose()?;
        let samples = match &snapshot.interpolated.posterior {
            Distribution::GaussianWishart(joint) => {
                Ellipse::sample_gaussian_wishart(&joint.marginal(&pair), seed, SAMPLE_COUNT)
            }
            _ => Ellipse::sample_wishart(
                mean.center,
                &extract_wishart_and_center(&snapshot.interpolated)?.0.marginal(&pair),
                seed,
                SAMPLE_COUNT,
            ),
        };
        let domain = if snapshot.has_fixed_axes() { view.domain } else { self.compute_auto_domain(&mean, &prior)? };
        let domain = pinned.map_or(domain, |pinned| extend_domain(domain, pinned.bounds(RADIUS_95)));
        let title = if snapshot.n == 0 { "panel.ellipses.prior" } else { "panel.ellipses" };
        let mut panel = self.context.create_panel("ellipses", PanelKind::Main, title, domain, view.names());
        if snapshot.settings.is_simulated {
            panel.equalize_aspect();
        }
        panel.add_ellipse(&prior, RADIUS_95, PRIOR_STYLE);
        panel.add_sampled_ellipses(&samples, Style::SAMPLE);
        panel.add_legend_entry(
            Shape::Line,
            Style::SAMPLE.opacity(0.5),
            Message::numbers("legend.drawn-rings", &[SAMPLE_COUNT as f64]),
        );
        panel.add_area(mean.to_path(RADIUS_95, &panel), MEAN_STYLE.opacity(0.07));
        panel.add_ellipse(&mean, RADIUS_95, MEAN_STYLE);
        panel.add_principal_axes(&mean, RADIUS_95, MEAN_STYLE.size(1.0).opacity(0.7));
        panel.add_legend_entry(Shape::Line, MEAN_STYLE, "legend.mean-ring");
        panel.add_legend_entry(Shape::Line, PRIOR_STYLE, "legend.prior");
        if let Some(truth) = self.true_ellipse() {
            panel.add_ellipse(&truth, RADIUS_95, Style::TRUTH);
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
        }
        if let Some(pinned) = pinned {
            panel.add_ellipse(&pinned, RADIUS_95, Style::PINNED);
            panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned-95");
        }
        if let Some(point) = &snapshot.latest_point() {
            panel.add_latest_point(pair.map(|column| point[column]), snapshot.step_fraction);
        }
        let label_positions =
            |ellipse: &Ellipse, angles: [f64; 3]| angles.map(|angle| ellipse.point_at(RADIUS_95, angle)).concat();
        panel.add_label(format_mass(0.95), &label_positions(&mean, [0.3, 2.4, 5.4]), Style::POSTERIOR);
        if snapshot.n > 0 {
            panel.add_label("legend.prior".into(), &label_positions(&prior, [3.9, 0.8, 2.4]), Style::PRIOR);
        }
        view.add_handle(&mut panel, center_key, prior.center, center_role);
        add_edge_handles(
            &mut panel,
            keys::PRIOR_SCALE,
            pair,
            &prior,
            Some(extract_wishart_and_center(&prior_update)?.0.marginal(&pair).dof()),
        );

        let at_step = extract_wishart_and_center(&snapshot.at_step)?.0;
        let key = if !samples.iter().any(|sample| panel.contains(sample.center)) {
            "caption.ellipses.far"
        } else if snapshot.n == 0 {
            "caption.ellipses.prior"
        } else {
            "caption.ellipses"
        };
        panel.caption =
            Message::numbers(key, &[at_step.dof(), compute_rounded_correlation(&at_step.inverse_scale().block(&pair))]);
        Ok(panel)
    }

    /// Adds the Wishart update equations, and the predictive with a readout for every column.
    pub fn add_equations(&self, frame: &mut Frame) -> Result<(), Message> {
        let posterior = extract_wishart_and_center(&self.snapshot.at_step)?.0;
        let n = self.snapshot.n as f64;
        let slots = vec![Slot::number(n), Slot::number(posterior.dof()), Slot::matrix(posterior.inverse_scale())];
        frame.add_equation("equation.wishart", slots);
        frame.add_equation(
            "equation.mean-precision",
            vec![Slot::matrix(&posterior.mean()), Slot::matrix(&posterior.mean().inverse())],
        );
        let predictive = expect_family!(MvStudentT, &self.snapshot.at_step.predictive);
        for (column, name) in self.snapshot.data.names.iter().enumerate() {
            frame.add_readout(
                Message::new("readout.next-of").with_argument(name.clone()),
                self.snapshot.interval_rule().format_estimate(&predictive.coordinate(column)),
            );
        }
        let slots =
            vec![Slot::vector(predictive.mean()), Slot::matrix(predictive.precision()), Slot::number(predictive.dof())];
        frame.add_equation("equation.predictive", slots);
        Ok(())
    }

    /// Adds a standard deviation panel for each plotted column, and a readout for every column.
    pub fn add_deviations(&self, frame: &mut Frame) -> Result<(), Message> {
        let snapshot = self.snapshot;
        for (column, name) in snapshot.data.names.iter().enumerate() {
            let posterior = extract_deviation(&snapshot.at_step, column)?;
            frame.add_readout(
                Message::new("readout.deviation-of").with_argument(name.clone()),
                snapshot.interval_rule().format_estimate(&posterior),
            );
        }
        for (id, column) in ["deviation-x", "deviation-y"].into_iter().zip(self.view.pair) {
            frame.panels.push(self.draw_deviation_panel(id, column)?);
        }
        Ok(())
    }

    fn draw_deviation_panel(&self, id: &'static str, column: usize) -> Result<Panel, Message> {
        let snapshot = self.snapshot;
        let posterior = extract_deviation(&snapshot.interpolated, column)?;
        let pinned = snapshot.pinned.map(|pinned| extract_deviation(pinned, column)).transpose()?;
        let truth = self.truth.map(|truth| truth.coordinate(column).standard_deviation());
        let range = if snapshot.has_fixed_axes() {
            Interval::new(0.0, self.view.domain[usize::from(column == self.view.pair[1])].width() / 2.0)
        } else {
            let range = posterior.range_around_mode(4.0, 4.5).extend_toward(truth, 1.2);
            Interval::new(range.lerp(-0.08).max(0.0), range.lerp(1.08))
        };
        let range = pinned.iter().fold(range, |range, pinned| range.union(pinned.range_around_mode(4.0, 4.5)));
        let y_max = pinned
            .iter()
            .chain([&posterior])
            .map(|marginal| find_max_y(&trace_deviation(marginal, range.to_axis_range())))
            .fold(0.0, f64::max);
        let name = &snapshot.data.names[column];
        let labels = [Message::new("axis.deviation-of").with_argument(name.clone()), "axis.belief-density".into()];
        let mut panel =
            self.context.create_panel(id, PanelKind::Minor, "", [range, Interval::new(0.0, 1.12 * y_max)], labels);
        panel.title = Message::new("panel.deviation").with_argument(name.clone());
        panel.y.ticks = Ticks::None;
        let range = panel.domain()[0];
        for (update, opacity) in &snapshot.earlier_updates {
            panel.add_line(
                trace_deviation(&extract_deviation(update, column)?, range),
                Style::POSTERIOR.size(1.0).opacity(*opacity),
            );
        }
        let (style, _) = snapshot.posterior_style();
        let rule = snapshot.interval_rule();
        let credible_interval = rule.find_region(&posterior).bounds;
        panel.add_filled_density(
            &DensityCurve { xy: trace_deviation(&posterior, range), max_height: y_max },
            credible_interval,
            style,
        );
        if let Some(pinned) = &pinned {
            panel.add_line(trace_deviation(pinned, range), Style::PINNED);
        }
        if let Some(truth) = truth {
            panel.add_vertical_line(truth, Style::TRUTH);
        }
        let mode = posterior.range_around_mode(0.0, 0.0).min;
        if credible_interval.contains(mode) {
            panel.add_label(rule.format_label(), &[mode, 0.0], style.variant(MarkVariant::Above));
        }
        panel.set_density_tooltip(Rc::new(posterior));
        panel.caption = rule.format_caption("interval.caption", &extract_deviation(&snapshot.at_step, column)?);
        Ok(panel)
    }

    /// A domain that contains the points, a typical sampled ellipse, and the prior unless it would make those too
    /// small.
    fn compute_auto_domain(&self, mean: &Ellipse, prior: &Ellipse) -> Result<PlotDomain, Message> {
        let mut domain = interval::union_domains(self.view.domain, mean.bounds(RADIUS_95));
        for (axis, range) in domain.iter_mut().enumerate() {
            let typical_deviation =
                extract_deviation(&self.snapshot.interpolated, self.view.pair[axis])?.range_around_mode(0.0, 2.2).max;
            let prior_bounds = prior.bounds(RADIUS_95)[axis];
            *range = range
                .union(Interval::from_center(mean.center[axis], RADIUS_95 * typical_deviation))
                .extend_toward([prior_bounds.min, prior_bounds.max], 0.6);
        }
        Ok(interval::pad_domain(domain, 0.05))
    }

    /// The ellipse of the posterior mean precision, marginalized to the plotted columns.
    fn mean_ellipse(&self, update: &Update) -> Result<Ellipse, Message> {
        let (posterior, center) = extract_wishart_and_center(update)?;
        let pair = self.view.pair;
        Ok(Ellipse::new(&pair.map(|column| center[column]), &posterior.marginal(&pair).mean()))
    }

    fn true_ellipse(&self) -> Option<Ellipse> {
        Some(Ellipse::from_gaussian(&self.truth?.marginal(&self.view.pair)))
    }
}

/// A Wishart posterior, and the point that its ellipses are centered on.
fn extract_wishart_and_center(update: &Update) -> Result<(&Wishart, &[f64]), Message> {
    let center = expect_family!(MvStudentT, &update.predictive).mean();
    match &update.posterior {
        Distribution::GaussianWishart(joint) => Ok((joint.precision_marginal(), center)),
        other => Ok((expect_family!(Wishart, other), center)),
    }
}

fn extract_deviation(update: &Update, column: usize) -> Result<StandardDeviation, Message> {
    compute_deviation(extract_wishart_and_center(update)?.0, column)
}

/// The correlation to two decimals, or to as many more, up to six, as give two digits of its distance from ±1.
fn compute_rounded_correlation(covariance: &PositiveDefinite) -> f64 {
    let [along, across] = [0, 1].map(|column| covariance.factor(1, column));
    let correlation = along / hypot(along, across);
    round::to_resolution(correlation, ((1.0 - correlation.abs()) / 10.0).clamp(1e-6, 0.01))
}

/// Adds handles at the extreme points of `ellipse` along each axis, which set a variance and a covariance. The
/// parameter `key` is the ellipse's covariance or, with `dof`, the scale of a Wishart whose mean is the ellipse's
/// precision.
fn add_edge_handles(panel: &mut Panel, key: ParameterKey, pair: [usize; 2], ellipse: &Ellipse, dof: Option<f64>) {
    const CORRELATION_RANGE: Interval = Interval::new(-0.97, 0.97);
    let center = ellipse.center;
    let radius = RADIUS_95 / dof.unwrap_or(1.0).sqrt();
    let matrix_form = if dof.is_some() { MatrixForm::Inverse } else { MatrixForm::Declared };
    for (axis, other_axis) in [(0, 1), (1, 0)] {
        let on_drag = move |settings: &mut Settings, position: [f64; 2]| {
            let Ok(current) = settings.matrix(key, 0, matrix_form) else { return };
            let i = pair[axis];
            let j = pair[other_axis];
            let axis_offset = (position[axis] - center[axis]) / radius;
            let cross_offset = (position[other_axis] - center[other_axis]) / radius;
            let scale_factor = axis_offset / current.get(i, i).sqrt();
            let deviation = current.get(j, j).sqrt();
            let dragged_covariance = axis_offset * deviation * CORRELATION_RANGE.clamp(cross_offset / deviation);
            // With more columns the dragged covariance may not be positive definite, but a rescaled one always is.
            for covariance in [dragged_covariance, current.get(i, j) * scale_factor.abs()] {
                let mut entries = current.entries().into_owned();
                let dimension = current.dimension();
                for k in 0..dimension {
                    let entry = if k == i { axis_offset * axis_offset } else { current.get(i, k) * scale_factor.abs() };
                    let entry = round::to_significant_digits(if k == j { covariance } else { entry }, 3);
                    (entries[i * dimension + k], entries[k * dimension + i]) = (entry, entry);
                }
                if settings.set(key, 0, &entries, matrix_form).is_ok() {
                    return;
                }
            }
        };
        let (role, sign) = if dof.is_some() { (ColorRole::Prior, -1.0) } else { (ColorRole::Truth, 1.0) };
        panel.add_custom_handle(key, ellipse.extreme_point(sign * RADIUS_95, axis), role, Rc::new(on_drag));
    }
}

/// The marginal of one column's standard deviation under a Wishart precision.
fn compute_deviation(wishart: &Wishart, column: usize) -> Result<StandardDeviation, Message> {
    let marginal = wishart.marginal(&[column]);
    Ok(StandardDeviation(Gamma::new(marginal.dof() / 2.0, marginal.inverse_scale().get(0, 0) / 2.0)?))
}

fn trace_deviation(deviation: &StandardDeviation, range: Interval) -> Vec<f64> {
    trace_curve(range, deviation.range_around_mode(4.0, 4.0), &|sigma| libm::exp(deviation.log_density(sigma)))
}

/// Adds each column's standard deviation, and then its next value.
pub fn add_quantities(quantities: &mut Vec<Quantity>, update: &Update, data: &Dataset) -> Result<(), Message> {
    for (column, name) in data.names.iter().enumerate() {
        let label = Message::new("axis.deviation-of").with_argument(name.clone());
        quantities.push(Quantity::standard_deviation(label, extract_deviation(update, column)?.0).with_index(column));
    }
    let predictive = expect_family!(MvStudentT, &update.predictive);
    add_column_quantities(quantities, data, &|column, name| Quantity::next_value(name, predictive.coordinate(column)));
    Ok(())
}

/// Sets the Wishart's degrees of freedom so that each column's precision has a gamma prior of negligible shape.
pub fn set_reference_dof(settings: &mut Settings) {
    settings.set_unchecked(keys::PRIOR_DOF, &[settings.dimension as f64 - 1.0 + 2.0 * NEGLIGIBLE_SHAPE]);
}
