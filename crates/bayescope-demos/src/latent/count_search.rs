//! The converged ELBO of each number of components, computed in slices.

use std::pin::Pin;
use std::task::Poll;

use bayescope::iterative::{Progress, Stepper, poll_once, yield_now};
use bayescope::mixture::find_best;
use bayescope_scene::message::Message;

use super::run::LatentInference;

/// The counts that are fitted, in this order, until `MAX_DECLINE_COUNT` in a row score below the best.
const CANDIDATE_COUNTS: [usize; 16] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64, 96, 128];
const MAX_DECLINE_COUNT: usize = 2;
/// A fit has converged when an iteration gains less than this many nats, plus the fraction below of its ELBO.
const ABSOLUTE_TOLERANCE: f64 = 0.01;
const RELATIVE_TOLERANCE: f64 = 1e-6;

/// Yields about once a millisecond, and gives the ELBO unless the fit fails.
type FitTask = Pin<Box<dyn Future<Output = Option<f64>>>>;

pub struct CountSearch {
    create_fit: Box<dyn Fn(usize) -> FitTask>,
    max_count: usize,
    /// The finished fits, by count.
    elbos: Vec<(usize, Option<f64>)>,
    pending_fit: Option<(usize, FitTask)>,
    /// The size of the subsample that the fits use, if they do not use all the data.
    pub subsample_size: Option<usize>,
}

impl CountSearch {
    /// `create_inference` gives the algorithm for a count, which should have `Start::Pilot`. A count for which it fails
    /// is omitted. Counts above `max_count` are fitted only when they are the current one.
    pub fn new<I: LatentInference>(
        max_count: usize,
        max_iteration_count: u32,
        seed: u32,
        create_inference: impl Fn(usize) -> Result<I, Message> + 'static,
    ) -> Self {
        let create_fit = move |count| -> FitTask {
            let inference = create_inference(count);
            Box::pin(async move { run_to_convergence(Stepper::new(inference.ok()?, seed), max_iteration_count).await })
        };
        Self { create_fit: Box::new(create_fit), max_count, elbos: Vec::new(), pending_fit: None, subsample_size: None }
    }

    /// Does one slice, and in the end gives each candidate count and `current` with its ELBO, in ascending order.
    pub fn advance(&mut self, current: usize) -> Progress<Vec<(usize, f64)>> {
        let (mut elbos, mut decline_count, max_count) = (Vec::new(), 0, self.max_count);
        for (index, count) in CANDIDATE_COUNTS.into_iter().take_while(|&count| count <= max_count).enumerate() {
            let Poll::Ready(elbo) = self.poll_fit(count) else {
                return Progress::Pending(index as f64 / (index + MAX_DECLINE_COUNT + 1) as f64);
            };
            elbos.extend(elbo.map(|elbo| (count, elbo)));
            decline_count = if find_best(&elbos).is_some_and(|best| best.0 == count) { 0 } else { decline_count + 1 };
            if decline_count == MAX_DECLINE_COUNT {
                break;
            }
        }
        if elbos.iter().all(|&(count, _)| count != current) {
            let Poll::Ready(elbo) = self.poll_fit(current) else { return Progress::Pending(0.9) };
            if let Some(elbo) = elbo {
                elbos.insert(elbos.partition_point(|&(count, _)| count < current), (current, elbo));
            }
        }
        Progress::Done(elbos)
    }

    /// The candidate count with the highest ELBO, for a demo's `search_prior`.
    pub async fn select_count(self) -> Option<usize> {
        self.find_best_fit().await.map(|(count, _)| count)
    }

    /// That count, with its ELBO.
    pub async fn find_best_fit(mut self) -> Option<(usize, f64)> {
        loop {
            if let Progress::Done(elbos) = self.advance(1) {
                return find_best(&elbos);
            }
            yield_now().await;
        }
    }

    /// The result of a finished fit. Otherwise this does one slice of the fit, and is pending even if that finishes it.
    fn poll_fit(&mut self, count: usize) -> Poll<Option<f64>> {
        if let Some(&(_, elbo)) = self.elbos.iter().find(|fit| fit.0 == count) {
            return Poll::Ready(elbo);
        }
        let pending_fit = self.pending_fit.take().filter(|fit| fit.0 == count);
        let mut task = pending_fit.map_or_else(|| (self.create_fit)(count), |(_, task)| task);
        match poll_once(task.as_mut()) {
            Poll::Ready(elbo) => self.elbos.push((count, elbo)),
            Poll::Pending => self.pending_fit = Some((count, task)),
        }
        Poll::Pending
    }
}

async fn run_to_convergence<I: LatentInference>(mut stepper: Stepper<I>, max_iteration_count: u32) -> Option<f64> {
    let mut previous_elbo = f64::NEG_INFINITY;
    loop {
        if let Progress::Done(elbo) = stepper.advance().ok()?.map(I::get_elbo) {
            let tolerance = ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * elbo.abs();
            if elbo - previous_elbo < tolerance || stepper.next_iteration() > max_iteration_count {
                return Some(elbo);
            }
            previous_elbo = elbo;
        }
        yield_now().await;
    }
}
