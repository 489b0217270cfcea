//! Regressions: their density against the distributions' own, and data that are hard to fit.

use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::nonconjugate::{
    Coordinates, GlmDensity, GlmModel, GlmPreparation, Grouping, Likelihood, PredictiveModel,
};
use bayescope::sampler::{Draws, LogDensity, Posterior, PosteriorConfig, Problem, sample_posterior};
use bayescope::{Binomial, Gaussian, NegativeBinomial, Poisson, Requirement, Result, Rng, StudentT, Univariate};

use crate::simulation::{borrow_columns, create_glm_models, simulate_glm_data};

fn fit_with_defaults(likelihood: Likelihood, grouping: Grouping, columns: &[Vec<f64>]) -> Result<Posterior> {
    let data = borrow_columns(columns);
    let density = GlmDensity::new(&GlmModel::with_default_priors(likelihood, grouping, &data)?, &data)?;
    let posterior = sample_posterior(Rc::new(density), PosteriorConfig::default())?;
    assert!(posterior.is_converged(), "{likelihood:?}: {:?}", posterior.warnings);
    Ok(posterior)
}

fn compute_reference_log_likelihood(model: &GlmModel, parameters: &[f64], row: &[f64]) -> f64 {
    let effect = model.group_prior.map_or(0.0, |_| parameters[model.global_parameter_count() + row[2] as usize]);
    let eta = parameters[0] + parameters[1] * row[0] + parameters[2] * row[1] + effect;
    let (y, p) = (row[row.len() - 1], 1.0 / (1.0 + (-eta).exp()));
    match model.likelihood {
        Likelihood::Gaussian => Gaussian::new(eta, parameters[3].powi(-2)).unwrap().log_density(y),
        Likelihood::StudentT { dof } => StudentT::new(eta, parameters[3].powi(-2), dof).unwrap().log_density(y),
        Likelihood::Bernoulli => Binomial::new(1.0, p).unwrap().log_density(y),
        Likelihood::Binomial => Binomial::new(row[row.len() - 2], p).unwrap().log_density(y),
        Likelihood::Poisson => Poisson::new(eta.exp()).unwrap().log_density(y),
        Likelihood::NegativeBinomial => {
            NegativeBinomial::new(parameters[3], eta.exp() / (eta.exp() + parameters[3])).unwrap().log_density(y)
        }
    }
}

#[test]
fn the_log_density_is_the_joint_density_times_the_jacobian() {
    let rng = &mut Rng::new(3, 0, 0);
    for model in create_glm_models() {
        let mut columns = simulate_glm_data(&model, 139, rng).1;
        if model.group_prior.is_some() {
            // The logarithms of 16 groups' shrinkages are taken at once.
            columns[2] = (0..139).map(|row| f64::from(row % 19)).collect();
        }
        for coordinates in [Coordinates::Whitened, Coordinates::Coefficients] {
            let density = GlmDensity::with_coordinates(&model, &borrow_columns(&columns), coordinates).unwrap();
            let transform = |position: &[f64]| {
                let mut parameters = position.to_vec();
                density.compute_parameters(position, &mut parameters);
                parameters
            };
            let [first, second] = [(); 2].map(|()| {
                let position = rng.normals(density.dimension());
                let parameters = transform(&position);
                let draws = Draws::new(parameters.clone(), 1).unwrap();
                let mut expected = model.prior.log_density(&parameters[..3]);
                expected +=
                    model.likelihood.auxiliary_name().map_or(0.0, |_| model.auxiliary_prior.log_density(parameters[3]));
                if let Some(prior) = model.group_prior {
                    let [tau, effects @ ..] = &parameters[model.global_parameter_count() - 1..] else { unreachable!() };
                    let population = Gaussian::new(0.0, tau.powi(-2)).unwrap();
                    expected +=
                        prior.log_density(*tau) + effects.iter().map(|&u| population.log_density(u)).sum::<f64>();
                }
                for index in 0..columns[0].len() {
                    let row: Vec<f64> = columns.iter().map(|column| column[index]).collect();
                    let term = compute_reference_log_likelihood(&model, &parameters, &row);
                    let predicted = model.predict(&draws, &row, rng).compute_log_likelihoods(row[row.len() - 1]);
                    assert!((predicted[0] - term).abs() < 1e-10, "{:?}: {predicted:?}, {term}", model.likelihood);
                    expected += term;
                }
                // The Jacobian is triangular, and constant for the coefficients.
                for index in 3..position.len() {
                    let [low, high] = [-1e-4, 1e-4].map(|offset| {
                        let mut displaced = position.clone();
                        displaced[index] += offset;
                        transform(&displaced)[index]
                    });
                    expected += (high - low).ln();
                }
                density.compute_log_density(&position, &mut position.clone()) - expected
            });
            assert!((first - second).abs() < 1e-7, "{:?}: {first}, {second}", model.likelihood);
        }
    }
}

#[test]
fn default_priors_reproduce_least_squares_on_mtcars() {
    let mut lines =
        include_str!("../data/mtcars-horsepower.csv").lines().map(|line| line.split(',').collect::<Vec<_>>());
    let (header, rows): (_, Vec<_>) = (lines.next().unwrap(), lines.collect());
    let columns = ["wt", "hp", "mpg"].map(|name| {
        let index = header.iter().position(|heading| heading.trim_matches('"') == name).unwrap();
        rows.iter().map(|row| row[index].parse().unwrap()).collect()
    });
    let posterior = fit_with_defaults(Likelihood::Gaussian, Grouping::None, &columns).unwrap();
    // The estimates and standard errors of R's lm(mpg ~ wt + hp).
    for (summary, (mean, sd)) in
        posterior.parameters.iter().zip([(37.227, 1.599), (-3.878, 0.633), (-0.03177, 0.00903)])
    {
        assert!((summary.mean - mean).abs() < 0.1 * sd && (summary.sd / sd - 1.0).abs() < 0.12, "{summary:?}");
    }
}

#[test]
fn default_priors_make_the_fit_equivariant_to_units() {
    let rng = &mut Rng::new(4, 0, 0);
    let x = rng.normals(40);
    let y: Vec<f64> = x.iter().map(|x| 2.0 * x + rng.normal()).collect();
    let rescale = |column: &[f64], factor: f64, offset: f64| column.iter().map(|x| x * factor + offset).collect();
    let converted = [rescale(&x, 1e3, 1.7e9), rescale(&y, 1e-6, 5.0)];
    let converted = fit_with_defaults(Likelihood::Gaussian, Grouping::None, &converted).unwrap().parameters[1];
    let original = fit_with_defaults(Likelihood::Gaussian, Grouping::None, &[x, y]).unwrap().parameters[1];
    assert!((converted.mean * 1e9 - original.mean).abs() < 0.1 * original.sd, "{converted:?}, {original:?}");
}

#[test]
fn degenerate_data_give_a_proper_posterior() {
    let x: Vec<f64> = (0..20).map(f64::from).collect();
    let separated: Vec<f64> = x.iter().map(|&x| f64::from(x > 9.0)).collect();
    let posterior = fit_with_defaults(Likelihood::Bernoulli, Grouping::None, &[x.clone(), separated.clone()]).unwrap();
    assert!(posterior.parameters[1].interval.0 > 0.0);

    for likelihood in [Likelihood::Bernoulli, Likelihood::Poisson, Likelihood::NegativeBinomial] {
        let posterior = fit_with_defaults(likelihood, Grouping::None, &[vec![0.0; 20]]).unwrap();
        assert!(posterior.parameters[0].interval.1 < -1.0, "{likelihood:?}");
    }

    for (redundant, likelihood) in [(x.clone(), Likelihood::Gaussian), (vec![7.0; 20], Likelihood::Poisson)] {
        let columns = [x.clone(), redundant, separated.clone()];
        let warnings = fit_with_defaults(likelihood, Grouping::None, &columns).unwrap().warnings;
        let found: Vec<_> =
            warnings.iter().map(|warning| (warning.problem, warning.parameter.unwrap().index)).collect();
        assert_eq!(found, [(Problem::CollinearPredictor, Some(1))]);
    }
}

#[test]
fn a_single_row_leaves_sigma_close_to_its_prior() {
    let data: [&[f64]; 1] = [&[2.0]];
    let model = GlmModel::with_default_priors(Likelihood::Gaussian, Grouping::None, &data).unwrap();
    // σ is exponential with mean 2, and the response is N(2, 5² + σ²).
    let sum_moment = |power: i32| -> f64 {
        let sigmas = (0..4000).map(|index| 0.01 * (f64::from(index) + 0.5));
        sigmas.map(|sigma| sigma.powi(power) * (-0.5 * sigma).exp() / sigma.hypot(5.0)).sum()
    };
    for seed in 0..3 {
        let density = Rc::new(GlmDensity::new(&model, &data).unwrap());
        let posterior = sample_posterior(density, PosteriorConfig { seed, ..PosteriorConfig::default() }).unwrap();
        let sigma = posterior.parameters[1];
        assert!((sigma.mean - sum_moment(1) / sum_moment(0)).abs() < 0.3, "{sigma:?}");
    }
}

#[test]
fn an_exact_fit_is_reported_as_improper() {
    let x: Vec<f64> = (2000..2020).map(f64::from).collect();
    for likelihood in &Likelihood::ALL[..2] {
        for y in [vec![0.0; 20], vec![0.1; 20], x.iter().map(|x| 0.3 * x - 4.0).collect()] {
            let error = fit_with_defaults(*likelihood, Grouping::None, &[x.clone(), y]).unwrap_err();
            assert_eq!((error.requirement, error.column), (Requirement::ResidualVariation, Some(1)));
        }
    }
}

#[test]
fn groups_of_very_different_sizes_shrink_by_their_size() {
    let rng = &mut Rng::new(5, 0, 0);
    // Group 0 has one row, group 1 has none, and the others have from 16 to 1,331.
    let sizes = [1, 0, 16, 27, 64, 125, 216, 343, 512, 729, 1000, 1331];
    let groups: Vec<f64> = (0_u8..).zip(sizes).flat_map(|(group, size)| vec![f64::from(group); size]).collect();
    let mut y: Vec<f64> = groups.iter().map(|group| 0.5 * (group % 3.0 - 1.0) + rng.normal()).collect();
    y[0] = 3.0;
    let posterior = fit_with_defaults(Likelihood::Gaussian, Grouping::VaryingIntercept, &[groups, y]).unwrap();
    let effects = &posterior.parameters[3..];
    assert!(effects[0].mean > 0.3 && effects[0].mean < 1.0 && effects[1].mean.abs() < 0.05, "{effects:?}");
    assert!((effects[11].mean - effects[9].mean - 1.0).abs() < 0.15, "{effects:?}");
}

#[test]
fn huge_counts_are_fitted() {
    let rng = &mut Rng::new(6, 0, 0);
    let x = rng.normals(60);
    let y = x.iter().map(|x| rng.poisson((17.0 + x).exp())).collect();
    let slope = fit_with_defaults(Likelihood::Poisson, Grouping::None, &[x, y]).unwrap().parameters[1];
    assert!((slope.mean - 1.0).abs() < 4.0 * slope.sd && slope.sd < 1e-4, "{slope:?}");
}

#[test]
fn a_sliced_preparation_whitens_the_posterior_about_its_mode() {
    let rng = &mut Rng::new(7, 0, 0);
    let mut columns: Vec<Vec<f64>> = (0..12).map(|_| rng.normals(20_003)).collect();
    columns.push(columns[0].iter().map(|x| rng.poisson((1.0 + 0.5 * x).exp())).collect());
    let data = borrow_columns(&columns);
    for likelihood in [Likelihood::Gaussian, Likelihood::Poisson] {
        let model = GlmModel::with_default_priors(likelihood, Grouping::None, &data).unwrap();
        let mut preparation = GlmPreparation::new(&model, &data, Coordinates::Whitened).unwrap();
        assert!(preparation.advance(&data[1..]).is_err());
        let mut fractions = Vec::new();
        let density = loop {
            match preparation.advance(&data).unwrap() {
                Progress::Pending(fraction) => fractions.push(fraction),
                Progress::Done(density) => break density,
            }
        };
        assert!(fractions.len() > 1 && fractions.is_sorted() && fractions[fractions.len() - 1] < 1.0, "{fractions:?}");

        // A standard Gaussian's gradient is the negated position.
        let position = rng.normals(density.dimension());
        let mut gradient = position.clone();
        density.compute_log_density(&position, &mut gradient);
        assert!(
            position.iter().zip(&gradient).all(|(x, slope)| (x + slope).abs() < 0.15),
            "{position:?}, {gradient:?}"
        );
    }
}
