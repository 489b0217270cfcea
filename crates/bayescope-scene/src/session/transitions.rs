//! Replaces the session's scene, and updates the history and the timeline position to match.

use std::mem;

use super::history::Direction;
use super::slider_ranges::SliderRanges;
use super::{Change, Phase, SeekTarget, Session};
use crate::iterative::timeline::StepPosition;
use crate::message::Message;
use crate::prepared_scene::{PreparedScene, Quality};
use crate::scene::Scene;

impl Session {
    pub fn undo(&mut self) -> Change {
        self.navigate_history(Direction::Undo)
    }

    pub fn redo(&mut self) -> Change {
        self.navigate_history(Direction::Redo)
    }

    /// Ends the gesture and reverts its changes.
    pub fn cancel(&mut self) -> Change {
        self.gesture = None;
        let Some((scene, step)) = self.history.pending.take() else { return Ok(None) };
        self.prepare_scene(scene, Quality::Final)?;
        Ok(Some(self.seek(SeekTarget::Step(step))))
    }

    /// Ends the gesture or slider drag in progress, which becomes one history entry.
    pub fn release(&mut self) -> Change {
        self.gesture = None;
        if self.prepared.is_preview {
            self.prepare_scene(self.prepared.scene.clone(), Quality::Final)?;
        }
        self.history.commit_pending(&self.prepared.scene);
        Ok(None)
    }

    /// Makes `scene` the current one. A timeline at its end stays at the end, and any other stays on its iteration.
    pub(super) fn apply_change(&mut self, scene: Scene, phase: Phase) -> Change {
        let step = self.step();
        let old_step_count = self.step_count();
        let old_steps_per_iteration = self.prepared.animation.steps_per_iteration();
        let quality = if phase == Phase::InProgress { Quality::Preview } else { Quality::Final };
        let result = self.prepare_scene(scene, quality).map(|old_scene| {
            self.history.pending.get_or_insert((old_scene, step));
        });
        if phase == Phase::Finished {
            self.release()?;
        }
        result?;
        let steps_per_iteration = self.prepared.animation.steps_per_iteration();
        Ok(if step == old_step_count && old_step_count != self.step_count() {
            Some(self.seek(SeekTarget::End))
        } else if steps_per_iteration == old_steps_per_iteration {
            None
        } else {
            let iteration = step.div_ceil(old_steps_per_iteration);
            Some(self.seek(SeekTarget::Step(iteration.saturating_mul(steps_per_iteration))))
        })
    }

    /// The time last drawn, rounded up to a step.
    pub(super) fn step(&self) -> u32 {
        StepPosition::from_time(self.t).step.min(self.step_count())
    }

    /// Moves the timeline, and returns its new step.
    pub(super) fn seek(&mut self, target: SeekTarget) -> u32 {
        let last_step = self.step_count();
        let step = match target {
            SeekTarget::Step(step) => step.min(last_step),
            SeekTarget::End => last_step,
        };
        self.t = step.into();
        step
    }

    fn navigate_history(&mut self, direction: Direction) -> Change {
        self.release()?;
        let Some((scene, step)) = self.history.stacks_mut(direction).0.pop() else { return Ok(None) };
        let old_step = self.step();
        let old_scene = self.prepare_scene(scene, Quality::Final)?;
        self.history.stacks_mut(direction).1.push((old_scene, old_step));
        Ok(Some(self.seek(SeekTarget::Step(step))))
    }

    /// Makes `scene` the current one, and returns the scene that it replaced.
    fn prepare_scene(&mut self, mut scene: Scene, quality: Quality) -> Result<Scene, Message> {
        scene.exercise = self.prepared.scene.exercise;
        scene.omits_truth = self.prepared.scene.omits_truth;
        let prepared = PreparedScene::new(scene, Some((&self.prepared, self.t)), quality)?;
        if self.violates_lock(&prepared.data) {
            return Err("problem.data-locked".into());
        }
        if prepared.scene.source != self.prepared.scene.source {
            self.slider_ranges = SliderRanges::new(&prepared);
        }
        Ok(mem::replace(&mut self.prepared, prepared).scene)
    }
}
