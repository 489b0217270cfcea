//! The pin: a posterior that stays on screen while the scene changes.

use std::any::Any;
use std::rc::Rc;

use bayescope::{
    Basis, Bernoulli, Beta, Categorical, Dirichlet, Distribution, Gamma, Gaussian, GaussianGamma, GaussianWishart,
    MvGaussian, MvStudentT, PositiveDefinite, Regression, StudentT, Update, Wishart,
};

use crate::data::edits::Edits;
use crate::parameter::settings::Settings;

#[derive(PartialEq)]
pub enum Pin {
    /// The distributions themselves, so that the pin needs no data. It is shown on data with `dimension` columns.
    Posterior { dimension: usize, parameters: Rc<PinnedPosterior> },
    /// The scene as it was at `step`, on the current scene's source. Preparing the scene replaces it with a
    /// `Posterior` if the animation has one and the data are present.
    Scene { settings: Settings, edits: Edits, step: u32 },
}

/// The parameters of a conjugate model's posterior and predictive. Links store them, in the order that
/// `docs/links.md` specifies.
#[derive(PartialEq)]
pub struct PinnedPosterior(pub Vec<f64>);

impl PinnedPosterior {
    pub fn encode(update: &Update) -> Rc<dyn Any> {
        let mut encoded = Self(vec![update.n]);
        encoded.write_distribution(&update.posterior);
        encoded.write_distribution(&update.predictive);
        Rc::new(encoded)
    }

    /// The update that [`Self::encode`] was given, if it has the families and the dimension of `template`. The log
    /// evidence is not kept.
    pub fn decode(encoded: &dyn Any, template: &Update) -> Option<Update> {
        let mut reader = ParameterReader(&encoded.downcast_ref::<Self>()?.0);
        let [n] = reader.read_scalars()?;
        let posterior = reader.read_distribution(&template.posterior)?;
        let predictive = match (&posterior, &template.predictive) {
            (Distribution::Gamma(rate), Distribution::NegativeBinomial(_)) => rate.predictive().into(),
            (Distribution::Dirichlet(weights), _) => Categorical::new(weights.mean()).ok()?.into(),
            (_, template) => reader.read_distribution(template)?,
        };
        let update = Update { n, posterior, predictive, log_evidence: 0.0 };
        let expected_dimension = match &update.predictive {
            Distribution::Regression(regression) => regression.weights().dimension(),
            predictive if get_dimension(predictive) == get_dimension(&template.predictive) => get_dimension(predictive),
            _ => return None,
        };
        (get_dimension(&update.posterior) == expected_dimension).then_some(update)
    }

    fn write_distribution(&mut self, distribution: &Distribution) {
        match distribution {
            Distribution::Bernoulli(bernoulli) => self.write_scalars(&[bernoulli.p()]),
            Distribution::Beta(beta) => self.write_scalars(&[beta.a(), beta.b()]),
            Distribution::Dirichlet(dirichlet) => self.write_vector(dirichlet.alpha()),
            Distribution::Gamma(gamma) => self.write_scalars(&[gamma.shape(), gamma.rate()]),
            Distribution::Gaussian(gaussian) => self.write_scalars(&[gaussian.mean(), gaussian.precision()]),
            Distribution::StudentT(t) => self.write_scalars(&[t.mean(), t.precision(), t.dof()]),
            Distribution::GaussianGamma(joint) => {
                self.write_scalars(&[joint.mean(), joint.beta(), joint.shape(), joint.rate()]);
            }
            Distribution::MvGaussian(gaussian) => self.write_multivariate(&[], gaussian.mean(), gaussian.precision()),
            Distribution::MvStudentT(t) => self.write_multivariate(&[t.dof()], t.mean(), t.precision()),
            Distribution::Wishart(wishart) => self.write_multivariate(&[wishart.dof()], &[], wishart.scale()),
            Distribution::GaussianWishart(joint) => {
                self.write_multivariate(&[joint.beta(), joint.dof()], joint.mean(), joint.scale());
            }
            Distribution::Regression(regression) => {
                let rewritten = regression.rewrite_for_nodes(quantize_nodes(regression));
                let regression = rewritten.as_ref().unwrap_or(regression);
                let (basis, weights) = (regression.basis(), regression.weights());
                let scalars = [regression.precision(), basis.centre(), basis.scale()];
                self.write_multivariate(&scalars, weights.mean(), weights.precision());
                self.write_vector(regression.nodes());
            }
            // The categorical and the negative binomial predictive follow from their posteriors.
            _ => {}
        }
    }

    fn write_scalars(&mut self, scalars: &[f64]) {
        self.0.extend_from_slice(scalars);
    }

    fn write_vector(&mut self, vector: &[f64]) {
        self.write_scalars(&[vector.len() as f64]);
        self.write_scalars(vector);
    }

    /// The matrix is written as its Cholesky factor, since the entries of an ill-conditioned one would lose it.
    fn write_multivariate(&mut self, scalars: &[f64], mean: &[f64], matrix: &PositiveDefinite) {
        self.write_scalars(scalars);
        self.write_vector(mean);
        self.write_vector(&matrix.factor_entries());
    }
}

/// A node away from the basis's center is the x of a data point, which a link must not keep once it is erased. This
/// moves each by up to 1/64 of the distance to its nearest neighbor, so that the features stay well conditioned.
fn quantize_nodes(regression: &Regression) -> Vec<f64> {
    let nodes = regression.nodes();
    let center = regression.basis().centre();
    let quantize = |&node: &f64| {
        let distances = nodes.iter().map(|other| (other - node).abs()).filter(|&distance| distance > 0.0);
        let nearest = distances.fold((center - node).abs(), f64::min);
        let resolution = libm::exp2(libm::log2(nearest).floor() - 6.0);
        if node == center { node } else { ((node / resolution).floor() + 1.0 / 3.0) * resolution }
    };
    nodes.iter().map(quantize).collect()
}

/// The length of a multivariate distribution's vectors, and 0 for any other distribution.
fn get_dimension(distribution: &Distribution) -> usize {
    match distribution {
        Distribution::MvGaussian(gaussian) => gaussian.dimension(),
        Distribution::MvStudentT(t) => t.dimension(),
        Distribution::Wishart(wishart) => wishart.dimension(),
        Distribution::GaussianWishart(joint) => joint.dimension(),
        _ => 0,
    }
}

/// Every method returns `None` for numbers that [`PinnedPosterior::encode`] cannot have written.
struct ParameterReader<'a>(&'a [f64]);

impl<'a> ParameterReader<'a> {
    fn read_distribution(&mut self, template: &Distribution) -> Option<Distribution> {
        Some(match template {
            Distribution::Bernoulli(_) => self.read_scalars().and_then(|[p]| Bernoulli::new(p).ok())?.into(),
            Distribution::Beta(_) => self.read_scalars().and_then(|[a, b]| Beta::new(a, b).ok())?.into(),
            Distribution::Dirichlet(_) => Dirichlet::new(self.read_vector()?.to_vec()).ok()?.into(),
            Distribution::Gamma(_) => {
                self.read_scalars().and_then(|[shape, rate]| Gamma::new(shape, rate).ok())?.into()
            }
            Distribution::Gaussian(_) => {
                let [mean, precision] = self.read_scalars()?;
                Gaussian::new(mean, precision).ok()?.into()
            }
            Distribution::StudentT(_) => {
                let [mean, precision, dof] = self.read_scalars()?;
                StudentT::new(mean, precision, dof).ok()?.into()
            }
            Distribution::GaussianGamma(_) => {
                let [mean, beta, shape, rate] = self.read_scalars()?;
                GaussianGamma::new(mean, beta, shape, rate).ok()?.into()
            }
            Distribution::MvGaussian(_) => self.read_gaussian()?.into(),
            Distribution::MvStudentT(_) => {
                let [dof] = self.read_scalars()?;
                let (mean, precision) = self.read_mean_and_matrix()?;
                MvStudentT::new(mean, precision, dof).ok()?.into()
            }
            Distribution::Wishart(_) => {
                let [dof] = self.read_scalars()?;
                Wishart::new(dof, self.read_mean_and_matrix()?.1).ok()?.into()
            }
            Distribution::GaussianWishart(_) => {
                let [beta, dof] = self.read_scalars()?;
                let (mean, scale) = self.read_mean_and_matrix()?;
                GaussianWishart::new(mean, beta, dof, scale).ok()?.into()
            }
            Distribution::Regression(_) => {
                let [precision, center, scale] = self.read_scalars()?;
                let regression = Regression::new(self.read_gaussian()?, precision, Basis::new(center, scale).ok()?);
                regression.ok()?.with_nodes(self.read_vector()?.to_vec()).ok()?.into()
            }
            _ => return None,
        })
    }

    fn read_scalars<const N: usize>(&mut self) -> Option<[f64; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn read_vector(&mut self) -> Option<&'a [f64]> {
        let [length] = self.read_scalars()?;
        self.0.split_off(..length as usize)
    }

    fn read_mean_and_matrix(&mut self) -> Option<(Vec<f64>, PositiveDefinite)> {
        let mean = self.read_vector()?.to_vec();
        let factor = self.read_vector()?;
        Some((mean, PositiveDefinite::from_factor("pin", factor.len().isqrt(), factor).ok()?))
    }

    fn read_gaussian(&mut self) -> Option<MvGaussian> {
        let (mean, precision) = self.read_mean_and_matrix()?;
        MvGaussian::new(mean, precision).ok()
    }
}
