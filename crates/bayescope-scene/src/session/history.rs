//! The undo and redo stacks. A gesture or a slider drag of any length is one entry.

use crate::scene::{Scene, Source};

const MAX_ENTRIES: usize = 200;
/// The maximum number of distinct user datasets that the undo stack keeps in memory.
const MAX_DATASETS: usize = 3;

/// A scene, and the step that was displayed.
pub type Entry = (Scene, u32);

#[derive(Clone, Copy)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History {
    undo: Vec<Entry>,
    redo: Vec<Entry>,
    /// The state before the changes that are in progress.
    pub pending: Option<Entry>,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// The scenes on the undo stack, oldest first.
    pub fn undo_stack(&self) -> impl DoubleEndedIterator<Item = &Scene> {
        self.undo.iter().map(|(scene, _)| scene)
    }

    /// The stack that moving in `direction` pops, and the one that it pushes to.
    pub fn stacks_mut(&mut self, direction: Direction) -> (&mut Vec<Entry>, &mut Vec<Entry>) {
        match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        }
    }

    /// Pushes the pending entry to the undo stack, unless its scene equals `current`.
    pub fn commit_pending(&mut self, current: &Scene) {
        let Some(entry) = self.pending.take().filter(|(scene, _)| scene != current) else { return };
        self.undo.push(entry);
        self.redo.clear();
        while self.undo.len() > MAX_ENTRIES || self.count_datasets() > MAX_DATASETS {
            self.undo.remove(0);
        }
    }

    fn count_datasets(&self) -> usize {
        let mut sources: Vec<&Source> = Vec::new();
        for scene in self.undo_stack() {
            if matches!(scene.source, Source::Loaded { .. }) && !sources.contains(&&scene.source) {
                sources.push(&scene.source);
            }
        }
        sources.len()
    }
}
