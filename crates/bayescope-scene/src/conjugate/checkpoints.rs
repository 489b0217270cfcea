//! Checkpointed sufficient statistics, which give the posterior after any n points at nearly constant cost.

use bayescope::{Moments, OnlineUpdater, Statistic, Update};

use crate::data::dataset::Dataset;
use crate::data::summary::Summary;
use crate::message::Message;

const MAX_CHECKPOINTS: usize = 1024;
const MIN_SPACING: usize = 128;

/// Statistics are accumulated and never subtracted, so a deleted point leaves no rounding error.
pub struct PosteriorCheckpoints {
    data: Dataset,
    spacing: usize,
    checkpoints: Vec<(Box<dyn OnlineUpdater>, Moments)>,
}

impl PosteriorCheckpoints {
    /// `updater` already holds the statistic of `data`, if they have one.
    pub fn new(mut updater: Box<dyn OnlineUpdater>, data: &Dataset) -> Self {
        let spacing = data.row_count().div_ceil(MAX_CHECKPOINTS).next_power_of_two().max(MIN_SPACING);
        let columns = data.column_slices();
        let mut moments = match data.statistic().map(Summary::moments) {
            Some([n, mean, scatter]) => Moments::new(n, vec![mean], vec![scatter]),
            None => Moments::empty(columns.len()),
        };
        let mut checkpoints = vec![(updater.clone_box(), moments.clone())];
        for end in (spacing..=data.row_count()).step_by(spacing) {
            updater.add_rows(&columns, end - spacing..end);
            moments.add_rows(&columns, end - spacing..end);
            checkpoints.push((updater.clone_box(), moments.clone()));
        }
        Self { data: data.clone(), spacing, checkpoints }
    }

    /// The update at time `t`. For a fractional `t` the next point has weight `t − ⌊t⌋`, which is still an exact
    /// posterior.
    pub fn update(&self, t: f64) -> Result<Update, Message> {
        let n = t as usize;
        let mut updater = self.checkpoints[n / self.spacing].0.clone_box();
        updater.add_rows(&self.data.column_slices(), n - n % self.spacing..n);
        if t > n as f64 {
            updater.add(&self.data.point(n), t - n as f64);
        }
        Ok(updater.compute_update()?)
    }

    pub fn moments(&self, n: usize) -> Moments {
        let mut moments = self.checkpoints[n / self.spacing].1.clone();
        moments.add_rows(&self.data.column_slices(), n - n % self.spacing..n);
        moments
    }
}
