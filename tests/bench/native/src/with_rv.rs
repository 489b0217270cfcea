//! Collapsed Gibbs sampling on the `rv` crate, keeping each cluster's predictive cached until the cluster changes.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rv::data::DataOrSuffStat;
use rv::dist::{Gamma, MvGaussian, NormalInvWishart, Poisson};
use rv::misc::ln_pflip;
use rv::nalgebra::{DMatrix, DVector};
use rv::traits::{ConjugatePrior, HasDensity, HasSuffStat, SuffStat};
use serde_json::Value;

use crate::json::{flatten_numbers, read_field};
use crate::{Workload, create_workload};

pub fn prepare_collapsed_gibbs(model: &Value, mut columns: Vec<Vec<f64>>) -> Box<dyn Workload> {
    let labels: Vec<usize> = columns.pop().unwrap().iter().map(|&label| label as usize).collect();
    let alpha = read_field(&model["weights"], "alpha");
    let prior = &model["prior"];
    if model["kind"] == "poisson-mixture" {
        let prior = Gamma::new(read_field(prior, "shape"), read_field(prior, "rate")).unwrap();
        let counts = columns[0].iter().map(|&count| count as u32).collect();
        return create_sampler::<_, Poisson, _>(prior, alpha, counts, labels, |posterior| {
            vec![posterior.shape() / posterior.rate()]
        });
    }
    let dimension = columns.len();
    let scatter = DMatrix::from_vec(dimension, dimension, flatten_numbers(&prior["scale"])).try_inverse().unwrap();
    let mean = DVector::from_vec(read_field(prior, "mean"));
    let prior = NormalInvWishart::new(mean, read_field(prior, "beta"), read_field(prior, "dof"), scatter).unwrap();
    let points = (0..labels.len()).map(|row| DVector::from_fn(dimension, |d, _| columns[d][row])).collect();
    create_sampler::<_, MvGaussian, _>(prior, alpha, points, labels, |posterior| posterior.mu().as_slice().to_vec())
}

fn create_sampler<X: 'static, F, P>(
    prior: P,
    alpha: Vec<f64>,
    points: Vec<X>,
    mut labels: Vec<usize>,
    mean: fn(P::Posterior) -> Vec<f64>,
) -> Box<dyn Workload>
where
    F: HasDensity<X> + HasSuffStat<X> + 'static,
    P: ConjugatePrior<X, F> + 'static,
{
    let mut statistics: Vec<F::Stat> = alpha.iter().map(|_| prior.empty_stat()).collect();
    for (point, &label) in points.iter().zip(&labels) {
        statistics[label].observe(point);
    }
    let mut rng = SmallRng::seed_from_u64(1);
    let sweep = move |(prior, statistics): &mut (P, Vec<F::Stat>)| {
        let compute_cache = |k: usize, statistic: &F::Stat| {
            ((alpha[k] + statistic.n() as f64).ln(), prior.ln_pp_cache(DataOrSuffStat::SuffStat(statistic)))
        };
        let mut caches: Vec<_> =
            statistics.iter().enumerate().map(|(k, statistic)| compute_cache(k, statistic)).collect();
        for (point, label) in points.iter().zip(&mut labels) {
            let old_label = *label;
            statistics[old_label].forget(point);
            let cache_with_point =
                std::mem::replace(&mut caches[old_label], compute_cache(old_label, &statistics[old_label]));
            let scores = caches.iter().map(|(log_size, cache)| log_size + prior.ln_pp_with_cache(cache, point));
            *label = ln_pflip(scores, false, &mut rng);
            statistics[*label].observe(point);
            caches[*label] =
                if *label == old_label { cache_with_point } else { compute_cache(*label, &statistics[*label]) };
        }
    };
    create_workload((prior, statistics), sweep, move |(prior, statistics)| {
        statistics.iter().flat_map(|statistic| mean(prior.posterior(DataOrSuffStat::SuffStat(statistic)))).collect()
    })
}
