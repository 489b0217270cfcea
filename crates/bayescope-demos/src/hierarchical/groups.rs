//! The rows that have a positive standard error, and their means given τ.

use bayescope::Gaussian;
use bayescope_scene::{Dataset, Message};

#[derive(Default)]
pub struct Groups {
    /// The row of the dataset that each group comes from.
    pub rows: Vec<usize>,
    pub estimates: Vec<f64>,
    pub errors: Vec<f64>,
}

impl Groups {
    pub fn from_dataset(data: &Dataset) -> Self {
        let rows: Vec<usize> = (0..data.row_count()).filter(|&row| data.columns[1][row] > 0.0).collect();
        let [estimates, errors] = [0, 1].map(|column| rows.iter().map(|&row| data.columns[column][row]).collect());
        Self { rows, estimates, errors }
    }

    /// The label of each of the first `max_count` groups, or else its row number.
    pub fn list_names(&self, data: &Dataset, max_count: usize) -> Vec<Message> {
        let labels = data.list_labels(2);
        let get_name = |&row: &usize| {
            let index = data.columns.get(2).map(|column| column[row]).filter(|index| index.fract() == 0.0);
            let label = index.and_then(|index| labels.get(index as usize));
            label.map_or_else(|| Message::numbers("precise", &[row as f64 + 1.0]), |label| Message::literal(label))
        };
        self.rows.iter().take(max_count).map(get_name).collect()
    }

    /// The posterior mean and standard deviation of μ given `tau`. A `tau` of 0 is complete pooling.
    pub fn compute_pooled_estimate(&self, prior: &Gaussian, tau: f64) -> (f64, f64) {
        let (mut precision, mut mean) = (prior.precision(), prior.mean());
        for (estimate, error) in self.estimates.iter().zip(&self.errors) {
            let weight = (error * error + tau * tau).max(1e-300).recip();
            precision += weight;
            mean += weight / precision * (estimate - mean);
        }
        (mean, precision.sqrt().recip())
    }

    /// The posterior mean of group `index` given `tau`, at which μ has the mean `pooled_mean`.
    pub fn compute_conditional_mean(&self, index: usize, pooled_mean: f64, tau: f64) -> f64 {
        let ratio = tau / self.errors[index];
        self.estimates[index] + (pooled_mean - self.estimates[index]) / (1.0 + ratio * ratio)
    }

    /// The log likelihood of `tau`, with μ and every effect integrated out, up to a constant.
    pub fn compute_marginal_log_likelihood(&self, prior: &Gaussian, tau: f64) -> f64 {
        let (mean, sd) = self.compute_pooled_estimate(prior, tau);
        let mut deviance = prior.precision() * (mean - prior.mean()) * (mean - prior.mean()) - 2.0 * libm::log(sd);
        for (estimate, error) in self.estimates.iter().zip(&self.errors) {
            let variance = (error * error + tau * tau).max(1e-300);
            deviance += libm::log(variance) + (estimate - mean) * (estimate - mean) / variance;
        }
        -0.5 * deviance
    }

    /// Whether the estimates differ by much more than their errors, which suits the centered parameterization.
    pub fn has_strong_data(&self) -> bool {
        let count = self.rows.len() as f64;
        let mean = self.estimates.iter().sum::<f64>() / count;
        let scatter: f64 = self.estimates.iter().map(|estimate| (estimate - mean) * (estimate - mean)).sum();
        scatter > (2.0 + 16.0 / count) * self.errors.iter().map(|error| error * error).sum::<f64>()
    }
}
