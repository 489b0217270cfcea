//! Every analytic gradient against central differences.

use std::rc::Rc;

use bayescope::Rng;
use bayescope::nonconjugate::{Coordinates, Expression, GlmDensity};
use bayescope::sampler::LogDensity;

use crate::simulation::{borrow_columns, create_glm_models, simulate_all, simulate_glm_data};

fn assert_gradient_matches(density: &dyn LogDensity, rng: &mut Rng) {
    const STEP: f64 = 1e-5;
    let position = rng.normals(density.dimension());
    let mut gradient = vec![f64::NAN; position.len()];
    density.compute_log_density(&position, &mut gradient);
    for (index, actual) in gradient.iter().enumerate() {
        let evaluate = |offset: f64| {
            let mut displaced = position.clone();
            displaced[index] += offset;
            density.compute_log_density(&displaced, &mut vec![0.0; position.len()])
        };
        let expected = (evaluate(STEP) - evaluate(-STEP)) / (2.0 * STEP);
        let names = density.parameter_names();
        assert!(
            (actual - expected).abs() < 1e-6 * (1.0 + expected.abs()),
            "{index} of {names:?}: {actual}, {expected}"
        );
    }
}

#[test]
fn gradients_match_finite_differences() {
    let rng = &mut Rng::new(1, 0, 0);
    // The row counts cover no rows, a partial tile, a whole tile, and several blocks.
    for row_count in [0, 3, 8, 301] {
        let mut densities: Vec<_> = simulate_all(row_count, rng).into_iter().map(|run| run.density).collect();
        for model in create_glm_models() {
            let columns = simulate_glm_data(&model, row_count, rng).1;
            let density = GlmDensity::with_coordinates(&model, &borrow_columns(&columns), Coordinates::Coefficients);
            densities.push(Rc::new(density.unwrap()));
        }
        let text = "-sqrt(1 + (x - 0.9)^2) * y + sin(pi * x / 4) - log(1 + exp(-2 * y)) - abs(y - tanh(x))^1.5 \
                    + cos(y) / (2 + x^2) + (1 + x^2)^y + x^3";
        densities.push(Rc::new(Expression::parse(text).unwrap()));
        for density in densities {
            (0..3).for_each(|_| assert_gradient_matches(&*density, rng));
        }
    }
}
