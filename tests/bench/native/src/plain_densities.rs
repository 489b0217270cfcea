//! The benchmark's posteriors with analytic gradients, as a user of nuts-rs would write them. They use sufficient
//! statistics where those exist, and loops that the compiler can vectorize.

use serde_json::Value;

use crate::json::{flatten_numbers, read_field};

type LogDensity = dyn FnMut(&[f64], &mut [f64]) -> f64;
type Transform = dyn Fn(&[f64]) -> Vec<f64>;

pub struct PlainDensity {
    pub dimension: usize,
    /// Returns the log density at a position, and overwrites the gradient.
    pub evaluate: Box<LogDensity>,
    /// Bayescope's parameters at a position.
    pub compute_parameters: Box<Transform>,
}

pub fn create_density(model: &Value, columns: Vec<Vec<f64>>) -> PlainDensity {
    match (model["kind"].as_str(), model["likelihood"].as_str()) {
        (Some("neural-network"), _) => create_network(model, columns),
        (Some("hierarchical-gaussian"), _) => create_hierarchical(model, columns),
        (_, Some("gaussian")) => create_gaussian_regression(model, columns),
        (_, Some("poisson")) => create_regression(model, columns, |eta, y| {
            let rate = eta.exp();
            (y * eta - rate, y - rate)
        }),
        _ => create_regression(model, columns, |eta, y| {
            let odds = (-eta.abs()).exp();
            (y * eta - eta.max(0.0) - (1.0 + odds).ln(), y - if eta < 0.0 { odds } else { 1.0 } / (1.0 + odds))
        }),
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

fn read_prior_precision(model: &Value) -> f64 {
    flatten_numbers(&model["prior"]["precision"])[0]
}

/// Sets the gradient of an isotropic Gaussian prior, and returns its log density.
fn apply_gaussian_prior(precision: f64, position: &[f64], gradient: &mut [f64]) -> f64 {
    gradient.iter_mut().zip(position).for_each(|(gradient, x)| *gradient = -precision * x);
    -0.5 * precision * dot(position, position)
}

/// The shape and the rate.
fn read_gamma(prior: &Value) -> (f64, f64) {
    (read_field(prior, "shape"), read_field(prior, "rate"))
}

/// `compute_term` maps a linear predictor and a response to the log likelihood and its derivative.
fn create_regression(
    model: &Value,
    mut predictors: Vec<Vec<f64>>,
    compute_term: impl Fn(f64, f64) -> (f64, f64) + 'static,
) -> PlainDensity {
    let (responses, precision) = (predictors.pop().unwrap(), read_prior_precision(model));
    let (dimension, mut scores) = (predictors.len() + 1, vec![0.0; responses.len()]);
    let evaluate = move |position: &[f64], gradient: &mut [f64]| {
        let mut log_density = apply_gaussian_prior(precision, position, gradient);
        scores.fill(position[0]);
        for (column, weight) in predictors.iter().zip(&position[1..]) {
            scores.iter_mut().zip(column).for_each(|(eta, x)| *eta += weight * x);
        }
        let mut score_sum = 0.0;
        for (score, &y) in scores.iter_mut().zip(&responses) {
            let (term, derivative) = compute_term(*score, y);
            (log_density, score_sum, *score) = (log_density + term, score_sum + derivative, derivative);
        }
        gradient[0] += score_sum;
        gradient[1..].iter_mut().zip(&predictors).for_each(|(gradient, column)| *gradient += dot(column, &scores));
        log_density
    };
    PlainDensity { dimension, evaluate: Box::new(evaluate), compute_parameters: Box::new(<[f64]>::to_vec) }
}

/// A position has the coefficients and ln σ. With groups it also has ln τ and each group's centered intercept.
fn create_gaussian_regression(model: &Value, mut columns: Vec<Vec<f64>>) -> PlainDensity {
    let (row_count, precision) = (columns[0].len(), read_prior_precision(model));
    let (scale_prior, group_prior) = (read_gamma(&model["scalePrior"]), model.get("groupPrior").map(read_gamma));
    let groups = if group_prior.is_some() { columns.remove(columns.len() - 2) } else { vec![0.0; row_count] };
    let (order, group_count) = (columns.len(), groups.iter().fold(0.0, |max, x| x.max(max)) as usize + 1);
    let (mut sizes, mut means) = (vec![0.0; group_count], vec![vec![0.0; group_count]; order]);
    for (row, &group) in groups.iter().enumerate() {
        sizes[group as usize] += 1.0;
        columns.iter().zip(&mut means).for_each(|(column, means)| means[group as usize] += column[row]);
    }
    means.iter_mut().flat_map(|means| means.iter_mut().zip(&sizes)).for_each(|(mean, size)| *mean /= size);
    let mut scatter = vec![vec![0.0; order]; order];
    for (i, j) in (0..order).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let between: f64 = means[i].iter().zip(&means[j]).zip(&sizes).map(|((a, b), size)| a * b * size).sum();
        scatter[i][j] = dot(&columns[i], &columns[j]) - between;
        scatter[j][i] = scatter[i][j];
    }
    let (mut direction, mut residuals) = (vec![-1.0; order], vec![0.0; group_count]);
    let evaluate = move |position: &[f64], gradient: &mut [f64]| {
        let mut log_density = apply_gaussian_prior(precision, &position[..order], &mut gradient[..order]);
        let (log_sigma, sigma) = (position[order], position[order].exp());
        let noise_precision = 1.0 / (sigma * sigma);
        let intercepts = if group_prior.is_some() { order + 2..position.len() } else { 0..1 };
        gradient[order..].fill(0.0);
        direction[..order - 1].copy_from_slice(&position[1..order]);
        residuals.copy_from_slice(&position[intercepts.clone()]);
        for (means, weight) in means.iter().zip(&direction) {
            residuals.iter_mut().zip(means).for_each(|(residual, mean)| *residual += weight * mean);
        }
        let mut square_sum = 0.0;
        for ((residual, size), gradient) in residuals.iter_mut().zip(&sizes).zip(&mut gradient[intercepts]) {
            square_sum += size * *residual * *residual;
            *residual *= size;
            *gradient -= noise_precision * *residual;
        }
        for (index, row) in scatter.iter().enumerate() {
            let product = dot(row, &direction);
            square_sum += product * direction[index];
            if index + 1 < order {
                gradient[index + 1] -= noise_precision * (product + dot(&means[index], &residuals));
            }
        }
        let power = scale_prior.0 - row_count as f64;
        log_density += power * log_sigma - scale_prior.1 * sigma - 0.5 * noise_precision * square_sum;
        gradient[order] = power - scale_prior.1 * sigma + noise_precision * square_sum;
        if let Some((shape, rate)) = group_prior {
            let (log_tau, tau) = (position[order + 1], position[order + 1].exp());
            let (group_precision, mut effect_sum, mut square_sum) = (1.0 / (tau * tau), 0.0, 0.0);
            for (gradient, intercept) in gradient[order + 2..].iter_mut().zip(&position[order + 2..]) {
                let effect = intercept - position[0];
                *gradient -= group_precision * effect;
                (effect_sum, square_sum) = (effect_sum + effect, square_sum + effect * effect);
            }
            let power = shape - group_count as f64;
            log_density += power * log_tau - rate * tau - 0.5 * group_precision * square_sum;
            gradient[0] += group_precision * effect_sum;
            gradient[order + 1] = power - rate * tau + group_precision * square_sum;
        }
        log_density
    };
    let compute_parameters = move |position: &[f64]| {
        let transform = |(index, &x): (usize, &f64)| match index.checked_sub(order) {
            None => x,
            Some(0 | 1) => x.exp(),
            Some(_) => x - position[0],
        };
        position.iter().enumerate().map(transform).collect()
    };
    let dimension = order + 1 + group_prior.map_or(0, |_| 1 + group_count);
    PlainDensity { dimension, evaluate: Box::new(evaluate), compute_parameters: Box::new(compute_parameters) }
}

/// A position has μ, ln τ and the non-centered effects.
fn create_hierarchical(model: &Value, columns: Vec<Vec<f64>>) -> PlainDensity {
    let (precision, (shape, rate)) = (read_prior_precision(model), read_gamma(&model["groupPrior"]));
    let precisions: Vec<f64> = columns[1].iter().map(|error| 1.0 / (error * error)).collect();
    let dimension = 2 + precisions.len();
    let evaluate = move |position: &[f64], gradient: &mut [f64]| {
        let (mu, tau) = (position[0], position[1].exp());
        let mut log_density = -0.5 * precision * mu * mu + shape * position[1] - rate * tau;
        (gradient[0], gradient[1]) = (-precision * mu, shape - rate * tau);
        for (index, z) in position[2..].iter().enumerate() {
            let residual = columns[0][index] - mu - tau * z;
            let score = precisions[index] * residual;
            log_density -= 0.5 * (score * residual + z * z);
            gradient[0] += score;
            gradient[1] += score * tau * z;
            gradient[2 + index] = score * tau - z;
        }
        log_density
    };
    let compute_parameters = |position: &[f64]| {
        let (mu, tau) = (position[0], position[1].exp());
        [mu, tau].into_iter().chain(position[2..].iter().map(|z| mu + tau * z)).collect()
    };
    PlainDensity { dimension, evaluate: Box::new(evaluate), compute_parameters: Box::new(compute_parameters) }
}

/// A position has each unit's input weight, bias and output weight, and then the output bias.
fn create_network(model: &Value, columns: Vec<Vec<f64>>) -> PlainDensity {
    let count: usize = read_field(model, "hiddenUnitCount");
    let (weight_precision, precision): (f64, f64) =
        (read_field(model, "weightPrecision"), read_field(model, "precision"));
    let (low, high) = columns[0].iter().fold((f64::MAX, f64::MIN), |(low, high), x| (x.min(low), x.max(high)));
    // This form is several times faster than `f64::tanh`.
    let activate = |unit: &[f64], x: f64| 1.0 - 2.0 / ((2.0 * (unit[0] * x + unit[1])).exp() + 1.0);
    let mut activations = vec![0.0; count];
    let evaluate = move |position: &[f64], gradient: &mut [f64]| {
        let mut log_density = apply_gaussian_prior(weight_precision, position, gradient);
        for (&x, y) in columns[0].iter().zip(&columns[1]) {
            let mut residual = y - position[3 * count];
            for (activation, unit) in activations.iter_mut().zip(position.chunks_exact(3)) {
                *activation = activate(unit, x);
                residual -= unit[2] * *activation;
            }
            let score = precision * residual;
            log_density -= 0.5 * score * residual;
            gradient[3 * count] += score;
            let units = position.chunks_exact(3).zip(gradient.chunks_exact_mut(3));
            for (activation, (unit, gradient)) in activations.iter().zip(units) {
                let slope = score * unit[2] * (1.0 - activation * activation);
                gradient[0] += slope * x;
                gradient[1] += slope;
                gradient[2] += score * activation;
            }
        }
        log_density
    };
    let compute_parameters = move |position: &[f64]| {
        let compute_output =
            |x| position[3 * count] + position.chunks_exact(3).map(|unit| unit[2] * activate(unit, x)).sum::<f64>();
        (0..9).map(|index| compute_output(low + (high - low) * f64::from(index) / 8.0)).collect()
    };
    let dimension = 3 * count + 1;
    PlainDensity { dimension, evaluate: Box::new(evaluate), compute_parameters: Box::new(compute_parameters) }
}
