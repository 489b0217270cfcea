//! The core file: Gibbs sampling of a Gaussian's mean, which has a flat prior, and of its precision.

use bayescope::iterative::{Iterative, Progress, Summary};
use bayescope::plain::Value;
use bayescope::{Gamma, Gaussian, Moments, Result, Rng, Statistic, Univariate};

const STREAM: u32 = 1;

#[derive(Clone)]
pub struct GaussianGibbs {
    pub precision_prior: Gamma,
    pub data: Moments,
}

#[derive(Clone, Copy)]
pub struct Draw {
    pub mean: f64,
    pub precision: f64,
}

impl Summary for Draw {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        vec![("mean", self.mean.into()), ("precision", self.precision.into())]
    }
}

impl Iterative for GaussianGibbs {
    type State = Draw;
    /// The previous precision, and the iteration's generator.
    type Work = (f64, Rng);
    type Summary = Draw;

    fn begin_iteration(&self, previous: Option<&Draw>, seed: u32, iteration: u32) -> Self::Work {
        (previous.map_or(1.0, |draw| draw.precision), Rng::new(seed, STREAM, iteration.into()))
    }

    fn advance(&self, (precision, rng): &mut Self::Work) -> Result<Progress<Draw>> {
        let (count, sample_mean) = (self.data.weight(), self.data.mean()[0]);
        let mean = Gaussian::new(sample_mean, count * *precision)?.sample(rng);
        let square_sum = self.data.scatter()[0] + count * (mean - sample_mean) * (mean - sample_mean);
        let prior = self.precision_prior;
        let precision = Gamma::new(prior.shape() + count / 2.0, prior.rate() + square_sum / 2.0)?.sample(rng);
        Ok(Progress::Done(Draw { mean, precision }))
    }

    fn summarize(&self, state: &Draw) -> Draw {
        *state
    }
}
