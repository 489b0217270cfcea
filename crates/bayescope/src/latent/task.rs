//! Slices an iteration by running it as a coroutine, which suspends whenever it has used a slice's budget.

use std::cell::Cell;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use crate::Result;
use crate::iterative::{Progress, poll_once};

/// Costs are in multiply-adds, of which this many take about half a millisecond.
const SLICE_COST: usize = 1_000_000;
/// About how many iterations an initialization costs. It only scales the reported progress.
const INITIALIZATION_COST_RATIO: f64 = 200.0;

/// The cost of the current slice so far.
#[derive(Clone, Default)]
pub(super) struct Budget(Rc<Cell<usize>>);

impl Budget {
    /// Records `cost`, and suspends the task if the slice is used up.
    #[inline]
    pub fn record_work(&self, cost: usize) -> impl Future<Output = ()> {
        self.0.set(self.0.get().saturating_add(cost));
        poll_fn(|_| if self.0.get() < SLICE_COST { Poll::Ready(()) } else { Poll::Pending })
    }

    /// Calls `process` with consecutive ranges of `0..count`, and suspends between them.
    pub async fn for_each_range(&self, count: usize, item_cost: usize, process: &mut dyn FnMut(Range<usize>)) {
        let range_length = SLICE_COST / 4 / item_cost.max(1) + 1;
        for start in (0..count).step_by(range_length) {
            let range = start..count.min(start + range_length);
            let cost = range.len().saturating_mul(item_cost);
            process(range);
            self.record_work(cost).await;
        }
    }
}

/// An iteration in progress.
pub struct Task<T> {
    future: Pin<Box<dyn Future<Output = Result<T>>>>,
    budget: Budget,
    total_cost: f64,
    expected_cost: f64,
}

impl<T> Task<T> {
    /// `iteration_cost` estimates the cost of any iteration but the initialization.
    pub(super) fn new<F: Future<Output = Result<T>> + 'static>(
        iteration: u32,
        iteration_cost: f64,
        create_future: impl FnOnce(Budget) -> F,
    ) -> Self {
        let budget = Budget::default();
        let expected_cost = iteration_cost * if iteration == 0 { INITIALIZATION_COST_RATIO } else { 1.0 };
        Self { future: Box::pin(create_future(budget.clone())), budget, total_cost: 0.0, expected_cost }
    }

    /// Runs one slice.
    pub(super) fn advance(&mut self) -> Result<Progress<T>> {
        match poll_once(self.future.as_mut()) {
            Poll::Ready(result) => result.map(Progress::Done),
            Poll::Pending => {
                self.total_cost += self.budget.0.take() as f64;
                Ok(Progress::Pending((self.total_cost / self.expected_cost).min(0.99)))
            }
        }
    }
}
