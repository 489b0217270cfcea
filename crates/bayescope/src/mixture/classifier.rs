//! Cluster probabilities for any points, computed a block at a time and never stored.

use std::ops::Range;
use std::rc::Rc;

use super::block::{Block, row_as_scalars, split_into_blocks};
use super::probabilities::ProbabilityBlock;
use super::score::Score;

/// Which cluster each point belongs to.
#[derive(Clone, Debug)]
pub enum Assignment {
    /// One cluster a point: a sampler's state, or any initial state.
    Labels(Rc<Vec<u8>>),
    /// The classifier that gives each point's responsibilities.
    Responsibilities(Rc<Classifier>),
}

impl Assignment {
    /// How many points have another label than in `previous`, if both assignments are labels.
    pub fn count_changes(&self, previous: &Self) -> Option<usize> {
        let (Self::Labels(labels), Self::Labels(previous)) = (self, previous) else { return None };
        Some(labels.iter().zip(previous.iter()).filter(|(label, previous)| label != previous).count())
    }
}

/// Gives a point its probability of each cluster. Columns must be as many as the model's, and of equal length.
#[derive(Clone, Debug)]
pub struct Classifier(pub(crate) Vec<Score>);

impl Classifier {
    /// One point's probability of each cluster.
    #[inline]
    pub fn probabilities(&self, point: &[f64]) -> Vec<f64> {
        let mut probabilities = Vec::new();
        let columns: Vec<_> = point.iter().map(|&x| vec![x]).collect();
        self.for_each_responsibility(&columns, &mut |_, _, responsibilities| probabilities.push(responsibilities[0]));
        probabilities
    }

    /// Calls `visit` with a first row, a cluster, and that cluster's probability for each of a few hundred rows.
    pub fn for_each_responsibility(&self, columns: &[Vec<f64>], visit: &mut dyn FnMut(usize, usize, &[f64])) {
        self.for_each_block(columns, &mut |rows, block, probabilities| {
            probabilities.compute_responsibilities(&self.0, block);
            for (cluster, responsibilities) in probabilities.rows.iter().enumerate() {
                visit(rows.start, cluster, &row_as_scalars(responsibilities)[..block.len]);
            }
        });
    }

    /// Each point's most probable cluster.
    pub fn labels(&self, columns: &[Vec<f64>]) -> Vec<u8> {
        let mut labels = vec![0; columns[0].len()];
        self.for_each_block(columns, &mut |rows, block, probabilities| {
            probabilities.find_most_probable(&self.0, block, &mut labels[rows]);
        });
        labels
    }

    /// The logarithm of what each point's probabilities were divided by. For
    /// [`Posterior::predictive_classifier`](super::Posterior::predictive_classifier) that is its log predictive density.
    #[inline]
    pub fn log_normalizers(&self, columns: &[Vec<f64>]) -> Vec<f64> {
        let mut logs = Vec::new();
        self.for_each_block(columns, &mut |_, block, probabilities| {
            let max_scores = probabilities.compute_cumulative_sums(&self.0, block);
            let totals = &row_as_scalars(&probabilities.rows[self.0.len() - 1])[..block.len];
            logs.extend(
                totals.iter().zip(row_as_scalars(&max_scores)).map(|(&total, max_score)| max_score + libm::log(total)),
            );
        });
        logs
    }

    #[inline]
    pub(super) fn for_each_block(
        &self,
        columns: &[Vec<f64>],
        visit: &mut dyn FnMut(Range<usize>, &Block, &mut ProbabilityBlock),
    ) {
        let (mut block, mut probabilities) = (Block::new(columns.len()), ProbabilityBlock::new(self.0.len()));
        for rows in split_into_blocks(0..columns[0].len()) {
            block.load(columns, rows.clone());
            visit(rows, &block, &mut probabilities);
        }
    }
}
