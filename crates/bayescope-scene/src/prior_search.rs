//! Runs a demo's search for its default prior, at once or in time slices.

use std::pin::Pin;
use std::task::Poll;

use bayescope::iterative::{block_on, poll_once};

use crate::message::Message;
use crate::parameter::settings::Settings;

/// Yields about once a millisecond, and gives the scaled settings.
pub type SearchTask = Pin<Box<dyn Future<Output = Settings>>>;

#[derive(Default)]
pub enum PriorSearch {
    /// A search runs to its end inside the change that needs it.
    #[default]
    Blocking,
    Idle,
    Running(SearchTask),
    Finished(Settings),
}

impl PriorSearch {
    /// The result of `task`, or of the same task that an earlier call began.
    pub fn run(&mut self, task: SearchTask) -> Result<Settings, Message> {
        if matches!(self, Self::Blocking) {
            return Ok(block_on(task));
        }
        if let Self::Finished(settings) = std::mem::replace(self, Self::Idle) {
            return Ok(settings);
        }
        *self = Self::Running(task);
        Err(Message::new("search-pending"))
    }

    /// Runs the task until it next yields, and returns whether none is running.
    pub fn advance(&mut self) -> bool {
        let Self::Running(task) = self else { return true };
        let Poll::Ready(settings) = poll_once(task.as_mut()) else { return false };
        *self = Self::Finished(settings);
        true
    }
}
