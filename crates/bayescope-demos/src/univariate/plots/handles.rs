//! Drag handles on a density curve: one sets its mean, and one a standard deviation away sets its width.

use std::rc::Rc;

use bayescope::Distribution;
use bayescope_scene::frame::{ColorRole, Panel};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::round;

use crate::keys;

/// Sets entry `index` of `key` to three digits of `value`, clamped to its domain. Ignores a `value` that is not finite
/// and positive.
pub fn set_positive(settings: &mut Settings, key: ParameterKey, index: usize, value: f64) {
    if value.is_finite() && value > 0.0 {
        settings.set_clamped(key, index, round::to_significant_digits(value, 3));
    }
}

/// Adds handles for a scalar prior, or a marginal of a Gaussian-gamma, bound to the demos' `prior-*` keys.
pub fn add_prior_handles(panel: &mut Panel, prior: &Distribution) {
    let set_parameters = |settings: &mut Settings, [a, b]: [f64; 2]| {
        set_positive(settings, keys::PRIOR_A, 0, a);
        set_positive(settings, keys::PRIOR_B, 0, b);
    };
    let Some(density) = prior.univariate() else { return };
    let mean = density.expectation().unwrap_or_default();
    let deviation = density.variance().unwrap_or_default().sqrt();
    let y_max = panel.domain()[1].lerp(0.9);
    let point_on_curve = |x: f64| [x, libm::exp(density.log_density(x)).min(y_max)];
    let mut add_handle = |x: f64, parameters_at: Rc<dyn Fn(f64) -> [f64; 2]>| {
        panel.add_custom_handle(
            keys::PRIOR_A,
            point_on_curve(x),
            ColorRole::Prior,
            Rc::new(move |settings, [x, _]| set_parameters(settings, parameters_at(x))),
        );
    };
    match *prior {
        Distribution::Beta(beta) => {
            let to_shapes = |total: f64, mean: f64| [total * mean, total * (1.0 - mean)];
            let total = move |x: f64| (mean * (1.0 - mean) / ((x - mean) * (x - mean)) - 1.0).max(0.1);
            add_handle(mean + deviation.copysign(0.5 - mean), Rc::new(move |x| to_shapes(total(x), mean)));
            add_handle(mean, Rc::new(move |x| to_shapes(beta.a() + beta.b(), x.clamp(0.001, 0.999))));
        }
        Distribution::Gamma(gamma) => {
            add_handle(
                mean + deviation,
                Rc::new(move |x| [mean, 1.0].map(|factor| factor * mean / ((x - mean) * (x - mean)))),
            );
            add_handle(mean, Rc::new(move |x| [gamma.shape(), gamma.shape() / x]));
        }
        Distribution::Gaussian(_) => {
            add_gaussian_handles(panel, prior, [keys::PRIOR_MEAN, keys::PRIOR_PRECISION], ColorRole::Prior);
        }
        Distribution::StudentT(t) => {
            let on_drag = move |settings: &mut Settings, [x, _]: [f64; 2]| {
                let variance = settings.number(keys::PRIOR_B) / settings.number(keys::PRIOR_A);
                set_positive(settings, keys::PRIOR_BETA, 0, variance / ((x - t.mean()) * (x - t.mean())));
            };
            panel.add_custom_handle(
                keys::PRIOR_BETA,
                point_on_curve(t.mean() + t.precision().sqrt().recip()),
                ColorRole::Prior,
                Rc::new(on_drag),
            );
            panel.add_handle(keys::PRIOR_MEAN, [Some(0), None], point_on_curve(t.mean()), ColorRole::Prior);
        }
        _ => {}
    }
}

/// Adds handles for a Gaussian whose parameters are `mean_key` and `precision_key`.
pub fn add_gaussian_handles(
    panel: &mut Panel,
    distribution: &Distribution,
    [mean_key, precision_key]: [ParameterKey; 2],
    role: ColorRole,
) {
    let Distribution::Gaussian(gaussian) = *distribution else { return };
    let point_on_curve = |x: f64| [x, libm::exp(bayescope::Univariate::log_density(&gaussian, x))];
    let on_drag = move |settings: &mut Settings, [x, _]: [f64; 2]| {
        set_positive(settings, precision_key, 0, 1.0 / ((x - gaussian.mean()) * (x - gaussian.mean())));
    };
    panel.add_custom_handle(
        precision_key,
        point_on_curve(gaussian.mean() + gaussian.standard_deviation()),
        role,
        Rc::new(on_drag),
    );
    panel.add_handle(mean_key, [Some(0), None], point_on_curve(gaussian.mean()), role);
}
