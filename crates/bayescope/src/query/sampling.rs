//! Independent samples from a distribution of any family.

use crate::{Distribution, Error, Requirement, Result, Rng};

/// Draws one point, flattened as [`crate::PointShape`] describes, and passes its parts to the callback in order.
type Sampler<'a> = Box<dyn Fn(&mut Rng, &mut dyn FnMut(&[f64])) + 'a>;

/// `count` independent samples, as one column for each coordinate of a flattened point. A regression is an error,
/// because it has no distribution over x.
pub fn sample_columns(distribution: &Distribution, count: usize, rng: &mut Rng) -> Result<Vec<Vec<f64>>> {
    let sampler = create_sampler(distribution)?;
    let column_count = distribution.point_shape().flattened_length();
    let mut columns: Vec<_> = (0..column_count).map(|_| Vec::with_capacity(count)).collect();
    for _ in 0..count {
        let mut remaining_columns = columns.iter_mut();
        sampler(rng, &mut |part| part.iter().zip(&mut remaining_columns).for_each(|(&x, column)| column.push(x)));
    }
    Ok(columns)
}

fn create_sampler(distribution: &Distribution) -> Result<Sampler<'_>> {
    Ok(match distribution {
        Distribution::Categorical(d) => {
            let sample_index = create_index_sampler(d.p());
            Box::new(move |rng, emit| emit(&[sample_index(rng) as f64]))
        }
        Distribution::Mixture(d) => {
            let sample_index = create_index_sampler(d.weights());
            let samplers = d.components().iter().map(create_sampler).collect::<Result<Vec<_>>>()?;
            Box::new(move |rng, emit| samplers[sample_index(rng)](rng, emit))
        }
        Distribution::Multinomial(d) => Box::new(|rng, emit| emit(&d.sample(rng))),
        Distribution::Dirichlet(d) => Box::new(|rng, emit| emit(&d.sample(rng))),
        Distribution::GaussianGamma(d) => Box::new(|rng, emit| emit(&d.sample(rng))),
        Distribution::MvGaussian(d) => Box::new(|rng, emit| emit(&d.sample(rng))),
        Distribution::MvStudentT(d) => Box::new(|rng, emit| emit(&d.sample(rng))),
        Distribution::Wishart(d) => Box::new(|rng, emit| emit(&d.sample(rng).entries())),
        Distribution::GaussianWishart(d) => Box::new(|rng, emit| {
            let gaussian = d.sample(rng);
            emit(gaussian.mean());
            emit(&gaussian.precision().entries());
        }),
        _ => {
            let d = distribution.univariate().ok_or_else(|| Error::new("distribution", Requirement::Unconditional))?;
            Box::new(|rng, emit| emit(&[d.sample(rng)]))
        }
    })
}

/// Samples an index by binary search of the cumulative `weights`, where [`Rng::index`] scans them.
fn create_index_sampler(weights: &[f64]) -> impl Fn(&mut Rng) -> usize + use<> {
    let mut total = 0.0;
    let accumulate = |weight: &f64| {
        total += weight;
        total
    };
    let cumulative: Vec<f64> = weights.iter().map(accumulate).collect();
    move |rng| {
        let target = rng.uniform() * total;
        cumulative.partition_point(|&sum| sum < target)
    }
}
