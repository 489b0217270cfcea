//! Lets a long search be written as an `async fn`, which its caller runs to the end or in time slices.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Returns control to the caller of [`poll_once`].
pub async fn yield_now() {
    let mut has_yielded = false;
    poll_fn(|_| if std::mem::replace(&mut has_yielded, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}

/// Runs `task` until it next yields.
pub fn poll_once<F: Future + ?Sized>(task: Pin<&mut F>) -> Poll<F::Output> {
    task.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs `task` to its end.
pub fn block_on<F: Future>(task: F) -> F::Output {
    let mut task = pin!(task);
    loop {
        if let Poll::Ready(output) = poll_once(task.as_mut()) {
            return output;
        }
    }
}
