//! Holding out rows, and scoring predictions on them.

use crate::Rng;
use crate::math::special::log_sum_exp;

/// At most `max_count` of `row_count` rows, ascending: one at random from each of as many equal strata, so that no
/// periodicity in the data is aliased.
#[inline]
pub fn sample_stratified_rows(row_count: usize, max_count: usize, rng: &mut Rng) -> Vec<u32> {
    let count = row_count.min(max_count) as u64;
    let edge = |index: u64| index * row_count as u64 / count;
    (0..count).map(|index| (edge(index) + rng.bits() % (edge(index + 1) - edge(index))) as u32).collect()
}

/// These rows of every column.
#[inline]
pub fn select_rows(columns: &[Vec<f64>], rows: &[u32]) -> Vec<Vec<f64>> {
    columns.iter().map(|column| rows.iter().map(|&row| column[row as usize]).collect()).collect()
}

/// Every column without `rows`, which must be ascending.
#[inline]
pub fn omit_rows(columns: &[Vec<f64>], rows: &[u32]) -> Vec<Vec<f64>> {
    let omit = |column: &Vec<f64>| {
        let (mut kept, mut start) = (Vec::with_capacity(column.len()), 0);
        for end in rows.iter().map(|&row| row as usize).chain([column.len()]) {
            kept.extend_from_slice(&column[start..end]);
            start = end + 1;
        }
        kept
    };
    columns.iter().map(omit).collect()
}

/// The mean log density of held-out points, under a predictive that is averaged over samples.
#[derive(Clone, Debug, Default)]
pub struct HeldOutScore {
    /// For each point, the logarithm of its density summed over the samples.
    log_sums: Vec<f64>,
    sample_count: u32,
}

impl HeldOutScore {
    /// Adds a sample, given each point's log density under it.
    #[inline]
    pub fn add_sample(&mut self, mut log_densities: Vec<f64>) {
        for (log_density, &log_sum) in log_densities.iter_mut().zip(&self.log_sums) {
            *log_density = log_sum_exp(&[*log_density, log_sum]);
        }
        (self.log_sums, self.sample_count) = (log_densities, self.sample_count + 1);
    }

    /// The score, if there are samples and points and it is finite.
    #[inline]
    pub fn mean_log_density(&self) -> Option<f64> {
        let mean = self.log_sums.iter().sum::<f64>() / self.log_sums.len() as f64;
        Some(mean - libm::log(self.sample_count.into())).filter(|score| score.is_finite())
    }
}
