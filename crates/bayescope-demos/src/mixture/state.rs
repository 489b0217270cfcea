//! One run at one time: the two states that the frame interpolates between.

use std::rc::Rc;

use bayescope::mixture::{Algorithm, Assignment, Classifier, Cluster, ParameterSample, Posterior, State, UNASSIGNED};
use bayescope_scene::data::dataset;
use bayescope_scene::frame::Style;
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::{Checkpoint, TimelinePosition};
use bayescope_scene::message::Message;

use super::component::Component;
use super::config::FitConfig;
use super::labels::LabelPermutation;
use super::phase::{Phase, compute_easing};
use super::tracer::{MixtureCheckpoint, MixtureRun};

/// With more points than this, leaving one out is slow and changes its probabilities too little to show.
const MAX_LEAVE_ONE_OUT_POINTS: usize = 20_000;

pub struct InterpolatedState<'a, F: Component> {
    pub run: &'a MixtureRun<F>,
    pub from: MixtureCheckpoint<F>,
    pub to: MixtureCheckpoint<F>,
    /// How far the points' colors, and the components' parameters, have gone from one to the other.
    pub assignment_fraction: f64,
    pub parameter_fraction: f64,
    pub single_site: Option<Rc<SingleSiteUpdate<F>>>,
}

/// A collapsed sweep at one point.
pub struct SingleSiteUpdate<F: Component> {
    pub row: usize,
    pub point: Vec<f64>,
    pub probabilities: Vec<f64>,
    /// Its cluster before and after.
    pub labels: [usize; 2],
    /// With the point in the first of those, in no cluster, and in the second.
    checkpoints: [MixtureCheckpoint<F>; 3],
}

impl<F: Component> SingleSiteUpdate<F> {
    /// Earlier rows have this sweep's labels and later ones the previous sweep's, so the run need not stop here.
    fn new(
        config: &FitConfig<F>,
        from: &MixtureCheckpoint<F>,
        to: &MixtureCheckpoint<F>,
        row: usize,
    ) -> Result<Self, Message> {
        let (old, new) = (from.state.labels(&config.points), to.state.labels(&config.points));
        let with_label = |label: u8| {
            let labels = [&new[..row], &[label], &old[row + 1..]].concat();
            let posterior = Rc::new(config.model.posterior_given_labels(&config.points, &labels)?);
            let (objective, assignment) = (posterior.log_joint, Assignment::Labels(labels.into()));
            let state = State { iteration: to.iteration, assignment, posterior, objective };
            Ok::<_, Message>(Checkpoint { iteration: to.iteration, state, annotation: to.annotation })
        };
        let checkpoints: [MixtureCheckpoint<F>; 3] =
            [with_label(old[row])?, with_label(UNASSIGNED)?, with_label(new[row])?];
        let point = dataset::point(config.points.columns(), row);
        let probabilities = checkpoints[1].state.posterior.predictive_classifier().probabilities(&point);
        Ok(Self { row, point, probabilities, labels: [old[row].into(), new[row].into()], checkpoints })
    }
}

impl<'a, F: Component> InterpolatedState<'a, F> {
    /// `cached_update` holds the last single-site update that was computed.
    pub fn new(
        run: &'a MixtureRun<F>,
        config: &FitConfig<F>,
        TimelinePosition { iteration, fraction, .. }: TimelinePosition,
        phase: Phase,
        cached_update: &mut Option<Rc<SingleSiteUpdate<F>>>,
    ) -> Result<Self, Message> {
        let mut to = run.checkpoint(iteration)?.clone();
        let (mut from, mut single_site) = (run.checkpoint(iteration.saturating_sub(1))?.clone(), None);
        let (assignment_fraction, parameter_fraction) = match phase {
            _ if run.is_preview() => (1.0, 1.0),
            Phase::Iteration => (fraction, fraction),
            Phase::Assign => (compute_easing(fraction, 0.0, 0.7), 0.0),
            Phase::Update => (1.0, compute_easing(fraction, 0.0, 0.7)),
            Phase::SingleSite(row) => {
                let cached =
                    cached_update.take().filter(|last| (last.checkpoints[0].iteration, last.row) == (iteration, row));
                let update = cached.map_or_else(|| SingleSiteUpdate::new(config, &from, &to, row).map(Rc::new), Ok)?;
                let (first, eased) = if fraction < 0.5 {
                    (0, compute_easing(fraction, 0.0, 0.2))
                } else {
                    (1, compute_easing(fraction, 0.65, 0.85))
                };
                (from, to) = (update.checkpoints[first].clone(), update.checkpoints[first + 1].clone());
                single_site = Some(cached_update.insert(update).clone());
                (eased, eased)
            }
        };
        Ok(Self { run, from, to, assignment_fraction, parameter_fraction, single_site })
    }

    pub fn algorithm(&self) -> Algorithm {
        self.run.tracer().algorithm
    }

    /// The state whose numbers are shown.
    pub fn at_step(&self) -> &MixtureCheckpoint<F> {
        match &self.single_site {
            Some(update) => &update.checkpoints[2],
            None if self.parameter_fraction > 0.0 => &self.to,
            None => &self.from,
        }
    }

    pub fn cluster_count(&self) -> usize {
        self.to.state.posterior.clusters.len()
    }

    pub fn occupied_count(&self) -> usize {
        self.at_step().state.posterior.clusters.iter().filter(|cluster| cluster.is_occupied()).count()
    }

    /// A cluster in both states.
    pub fn cluster(&self, index: usize) -> [&Cluster<F>; 2] {
        [&self.from, &self.to].map(|checkpoint| &checkpoint.state.posterior.clusters[index])
    }

    pub fn colors(&self) -> &LabelPermutation {
        &self.to.annotation
    }

    /// The clusters' indices, in the order of their numbers on the page.
    pub fn sort_clusters(&self) -> Vec<usize> {
        self.colors().sort_clusters(self.cluster_count())
    }

    /// What the page calls a cluster.
    pub fn number(&self, index: usize) -> f64 {
        self.colors().number(index)
    }

    /// A parameter between its values in the two states.
    pub fn interpolate(&self, [from, to]: [f64; 2]) -> f64 {
        Interval::new(from, to).lerp(self.parameter_fraction)
    }

    /// A cluster's color, which fades as it empties.
    pub fn style(&self, index: usize) -> Style {
        let opacity = self.interpolate(self.cluster(index).map(|cluster| (cluster.count / 2.0).min(1.0)));
        Style::cluster(self.colors().0[index].into()).opacity(opacity)
    }

    /// The parameters that Gibbs sampling samples in each state, for its next sweep.
    pub fn sample_parameters(&self) -> Option<[ParameterSample<F>; 2]> {
        let tracer = self.run.tracer();
        Some([tracer.sample_parameters(&self.from.state)?, tracer.sample_parameters(&self.to.state)?])
    }

    pub fn assignment_probabilities(&self, config: &Rc<FitConfig<F>>) -> AssignmentProbabilities<F> {
        let state = &self.at_step().state;
        if let Assignment::Responsibilities(classifier) = &self.to.state.assignment {
            return AssignmentProbabilities::Fixed(classifier.clone());
        }
        let classifier = match (self.run.tracer().sample_parameters(state), self.algorithm(), &state.assignment) {
            (Some(sample), ..) => sample.classifier(),
            (_, Algorithm::Variational, _) => state.posterior.variational_classifier(),
            (.., Assignment::Labels(labels)) if labels.len() <= MAX_LEAVE_ONE_OUT_POINTS => {
                return AssignmentProbabilities::LeaveOneOut(config.clone(), labels.clone(), state.posterior.clone());
            }
            _ => state.posterior.predictive_classifier(),
        };
        AssignmentProbabilities::Fixed(Rc::new(classifier))
    }
}

/// Gives the responsibilities that are shown, or the probabilities that a sampler would sample a label from next.
pub enum AssignmentProbabilities<F: Component> {
    Fixed(Rc<Classifier>),
    /// A point of the data is first removed from its cluster.
    LeaveOneOut(Rc<FitConfig<F>>, Rc<Vec<u8>>, Rc<Posterior<F>>),
}

impl<F: Component> AssignmentProbabilities<F> {
    pub fn compute(&self, point: &[f64]) -> Vec<f64> {
        match self {
            Self::Fixed(classifier) => classifier.probabilities(point),
            Self::LeaveOneOut(config, labels, posterior) => {
                let columns = config.points.columns();
                let is_point = |&row: &usize| columns.iter().zip(point).all(|(column, &x)| column[row] == x);
                let without_point = (0..labels.len()).find(is_point).and_then(|row| {
                    let labels = [&labels[..row], &[UNASSIGNED], &labels[row + 1..]].concat();
                    config.model.posterior_given_labels(&config.points, &labels).ok()
                });
                without_point.as_ref().unwrap_or(posterior).predictive_classifier().probabilities(point)
            }
        }
    }
}
