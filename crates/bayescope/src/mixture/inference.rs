//! The three algorithms and their initialization, as an [`Iterative`].

use std::rc::Rc;

use super::classifier::{Assignment, Classifier};
use super::collapsed::CollapsedSampler;
use super::family::{ComponentDistribution, Family};
use super::kmeans::KMeansInitializer;
use super::limits::stream;
use super::model::{ClusterStatistics, MixtureModel};
use super::points::Points;
use super::posterior::Posterior;
use super::summary::Summary;
use super::sweep::{AssignmentRule, Sweep};
use crate::iterative::{Iterative, Progress};
use crate::{Result, Rng, check};

/// How a mixture is fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Samples the parameters given the labels, then each label given the parameters.
    Gibbs,
    /// Updates the responsibilities from the posterior, then the posterior from the responsibilities.
    Variational,
    /// Samples each label given all the others, with the parameters integrated out.
    CollapsedGibbs,
}

impl Algorithm {
    /// The value of `algorithm` in JavaScript.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gibbs => "gibbs",
            Self::Variational => "variational",
            Self::CollapsedGibbs => "collapsed-gibbs",
        }
    }

    /// Whether its states are samples, which are averaged, and not approximations, which converge.
    pub fn is_sampler(self) -> bool {
        self != Self::Variational
    }
}

/// How the points get their first labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start<'a> {
    /// By k-means++ on the standardized columns.
    Spread,
    /// Uniformly at random, as in the book.
    Random,
    /// By k-means++ in coordinates where the prior expects spherical clusters of equal width. It separates clusters
    /// that are close compared with the whole data, but far apart compared with their own width.
    Whitened,
    /// As given, from 0.
    Labels(&'a [u8]),
}

impl Start<'_> {
    /// The value of `start` in JavaScript, where given labels are an option of their own.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Spread => "spread",
            Self::Random => "random",
            Self::Whitened => "whitened",
            Self::Labels(_) => "labels",
        }
    }
}

/// A run between two iterations. It is cheap to clone, and is all that resuming needs.
#[derive(Clone, Debug)]
pub struct State<F = ComponentDistribution> {
    /// 0 at the start.
    pub iteration: u32,
    /// The labels or the responsibilities.
    pub assignment: Assignment,
    /// The conjugate posterior given that assignment.
    pub posterior: Rc<Posterior<F>>,
    /// The evidence lower bound of that assignment, constants included. For labels it equals ln p(X, S).
    pub objective: f64,
}

impl<F> State<F> {
    /// Each point's cluster, or its most probable one.
    pub fn labels(&self, points: &Points) -> Rc<Vec<u8>> {
        match &self.assignment {
            Assignment::Labels(labels) => labels.clone(),
            Assignment::Responsibilities(classifier) => Rc::new(classifier.labels(points.columns())),
        }
    }
}

/// One mixture model, one algorithm and its data.
///
/// Collapsed Gibbs sampling must resume from a state of these points. The other two algorithms can resume from any
/// state with the same K and dimension, and so follow data or a prior that have changed.
#[derive(Clone, Debug)]
pub struct MixtureInference<F: Family = ComponentDistribution> {
    model: MixtureModel<F>,
    points: Points,
    algorithm: Algorithm,
    initialization: Initialization,
}

/// A [`Start`] that owns its labels.
#[derive(Clone, Debug)]
enum Initialization {
    Standardized,
    Whitened,
    Uniform,
    Labels(Rc<[u8]>),
}

/// An iteration in progress.
pub struct Work<F: Family> {
    iteration: u32,
    phase: Phase,
    statistics: ClusterStatistics<F>,
}

enum Phase {
    KMeans(Box<KMeansInitializer>),
    Sweep(Box<Sweep>),
}

impl<F: Family> MixtureInference<F> {
    /// Checks that `points` and `start` fit the model.
    pub fn new(model: &MixtureModel<F>, points: &Points, algorithm: Algorithm, start: Start) -> Result<Self> {
        model.check_points(points)?;
        let initialization = match start {
            Start::Spread => Initialization::Standardized,
            Start::Whitened => Initialization::Whitened,
            Start::Random => Initialization::Uniform,
            Start::Labels(labels) => {
                check::length("labels", labels.len(), points.len())?;
                let max_label = model.cluster_count() as f64 - 1.0;
                for (row, &label) in labels.iter().enumerate() {
                    check::integer("labels", label.into(), max_label).map_err(|error| error.at_row(row))?;
                }
                Initialization::Labels(labels.into())
            }
        };
        Ok(Self { model: model.clone(), points: points.clone(), algorithm, initialization })
    }

    /// The model.
    pub fn model(&self) -> &MixtureModel<F> {
        &self.model
    }

    /// The data.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    fn begin_initialization(&self, seed: u32) -> Phase {
        let (columns, cluster_count) = (self.points.columns(), self.model.cluster_count());
        let rng = Rng::new(seed, stream::START, 0);
        match &self.initialization {
            Initialization::Uniform => self.begin_labeling(AssignmentRule::Uniform, rng, None),
            Initialization::Labels(labels) => self.begin_labeling(AssignmentRule::Keep, rng, Some(labels)),
            _ if cluster_count == 1 || self.points.is_empty() => self.begin_labeling(AssignmentRule::Keep, rng, None),
            Initialization::Standardized => {
                Phase::KMeans(KMeansInitializer::standardized(columns, cluster_count, rng).into())
            }
            Initialization::Whitened => {
                let whiten = |point: &mut [f64]| self.model.prior().whiten(point);
                Phase::KMeans(KMeansInitializer::transformed(columns, &whiten, cluster_count, rng).into())
            }
        }
    }

    fn begin_nearest_center_sweep(&self, kmeans: &KMeansInitializer) -> Phase {
        let scores = match self.initialization {
            Initialization::Whitened => {
                kmeans.centers().map(|center| self.model.prior().whitened_score(center)).collect()
            }
            _ => kmeans.distance_scores(),
        };
        let unused_rng = Rng::new(0, stream::START, 0);
        self.begin_labeling(AssignmentRule::MostProbable(Classifier(scores)), unused_rng, None)
    }

    fn begin_sweep(&self, previous: &State<F>, seed: u32, iteration: u32) -> Phase {
        let Self { model, points, .. } = self;
        let (posterior, rng) = (&previous.posterior, Rng::new(seed, stream::LABELS, iteration.into()));
        match self.algorithm {
            Algorithm::Variational => {
                Phase::Sweep(Sweep::with_soft_assignments(points, posterior.variational_classifier()).into())
            }
            Algorithm::Gibbs => {
                let classifier = posterior.sample_parameters(seed, iteration).classifier();
                self.begin_labeling(AssignmentRule::sample_from(classifier, points), rng, None)
            }
            Algorithm::CollapsedGibbs => {
                let (clusters, counts): (Vec<_>, Vec<_>) = (posterior.clusters.iter())
                    .map(|cluster| ((cluster.count, &cluster.distribution), cluster.count))
                    .unzip();
                let cache = F::create_predictive_cache(&model.empty, &clusters);
                let sampler = CollapsedSampler::new(cache, model.weights().alpha(), &counts, model.dimension());
                self.begin_labeling(AssignmentRule::Collapsed(sampler.into()), rng, Some(&previous.labels(points)))
            }
        }
    }

    fn begin_labeling(&self, rule: AssignmentRule, rng: Rng, labels: Option<&[u8]>) -> Phase {
        let labels = labels.map_or_else(|| vec![0; self.points.len()], <[u8]>::to_vec);
        Phase::Sweep(Sweep::with_hard_assignments(self.model.cluster_count(), &self.points, rule, rng, labels).into())
    }
}

impl<F: Family> Iterative for MixtureInference<F> {
    type State = State<F>;
    type Work = Work<F>;
    type Summary = Summary<F>;

    fn begin_iteration(&self, previous: Option<&State<F>>, seed: u32, iteration: u32) -> Work<F> {
        let phase = match previous {
            Some(previous) => self.begin_sweep(previous, seed, iteration),
            None => self.begin_initialization(seed),
        };
        Work { iteration, phase, statistics: ClusterStatistics::new(&self.model) }
    }

    fn advance(&self, work: &mut Work<F>) -> Result<Progress<State<F>>> {
        let sweep = match &mut work.phase {
            Phase::Sweep(sweep) => sweep,
            Phase::KMeans(kmeans) => {
                if kmeans.advance().is_done() {
                    work.phase = self.begin_nearest_center_sweep(kmeans);
                }
                return Ok(Progress::Pending(0.0));
            }
        };
        if let Progress::Pending(fraction) = sweep.advance(&self.points, &mut work.statistics.as_sink()) {
            return Ok(Progress::Pending(fraction));
        }
        let (assignment, entropy) = sweep.finish(&self.points, &mut work.statistics.as_sink())?;
        let posterior = Rc::new(work.statistics.compute_posterior(self.model.weights())?);
        // With q(π, θ) conjugate to the responsibilities, every other term of the bound is in the log joint.
        let objective = posterior.log_joint + entropy;
        Ok(Progress::Done(State { iteration: work.iteration, assignment, posterior, objective }))
    }

    fn summarize(&self, state: &State<F>) -> Summary<F> {
        let objective_name = if self.algorithm.is_sampler() { "logJoint" } else { "elbo" };
        let (iteration, objective) = (state.iteration, state.objective);
        Summary { iteration, posterior: state.posterior.clone(), objective_name, objective }
    }
}
