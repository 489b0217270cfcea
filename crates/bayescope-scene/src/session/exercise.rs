//! Turns exercise mode on and off, and enforces its lock on the data.

use std::rc::Rc;

use super::history::History;
use super::slider_ranges::SliderRanges;
use super::{Change, Session};
use crate::data::dataset::Dataset;
use crate::exercise::Exercise;
use crate::frame::ColorRole;
use crate::metadata::{Group, SceneMetadata};
use crate::prepared_scene::{PreparedScene, Quality};
use crate::scene::Scene;

impl Session {
    /// This is not a step of the history. Locking the data clears the history, whose scenes may have other data.
    pub fn set_exercise(&mut self, exercise: Exercise) -> Change {
        let was_locked = self.prepared.scene.exercise.state().locks_data;
        self.update_visibility(Scene { exercise, ..self.prepared.scene.clone() })?;
        if exercise.state().locks_data && !was_locked {
            self.history = History::default();
        }
        Ok(None)
    }

    /// Draws frames without the truth, or with it again. Unlike an exercise, it changes no control and no link.
    pub fn set_omits_truth(&mut self, omits_truth: bool) -> Change {
        self.update_visibility(Scene { omits_truth, ..self.prepared.scene.clone() })
    }

    /// `scene` differs from the current one only in what it locks and hides.
    fn update_visibility(&mut self, scene: Scene) -> Change {
        if scene.hides_truth() == self.prepared.scene.hides_truth() {
            self.prepared.scene = scene;
        } else {
            // The current animation's caches depend on whether it has the truth, so none is reused.
            self.prepared = PreparedScene::new(scene, None, Quality::Final)?;
        }
        Ok(None)
    }

    /// Shows what the exercise hides, or hides it again.
    pub fn set_revealed(&mut self, is_revealed: bool) -> Change {
        let bits = self.prepared.scene.exercise.0 & !Exercise::REVEALED;
        let has_hidden_content = bits & (Exercise::HIDE_TRUTH | Exercise::HIDE_ANSWERS) != 0;
        self.set_exercise(Exercise(if is_revealed && has_hidden_content { bits | Exercise::REVEALED } else { bits }))
    }

    /// Runs `change` with the data unlocked. If it changes locked data, it cannot be undone.
    pub fn change_as_author(&mut self, change: &dyn Fn(&mut Self) -> Change) -> Change {
        let exercise = self.prepared.scene.exercise;
        let previous_data = self.prepared.data.clone();
        self.prepared.scene.exercise.0 &= !Exercise::LOCK_DATA;
        let result = change(self);
        self.prepared.scene.exercise = exercise;
        if self.violates_lock(&previous_data) {
            self.history = History::default();
        }
        result
    }

    /// Makes the current scene the initial one: it has no history, and the sliders' ranges derive from it.
    pub fn clear_history(&mut self) {
        self.history = History::default();
        self.slider_ranges = SliderRanges::new(&self.prepared);
    }

    /// Whether the data are locked, and `data` differ from them.
    pub(super) fn violates_lock(&self, data: &Dataset) -> bool {
        let Dataset { columns, summary, .. } = &self.prepared.data;
        self.prepared.scene.exercise.state().locks_data
            && (*summary != data.summary || !Rc::ptr_eq(columns, &data.columns) && *columns != data.columns)
    }

    /// Removes the controls that would change locked data or show a hidden truth.
    pub(super) fn filter_metadata(&self, mut metadata: SceneMetadata) -> SceneMetadata {
        let exercise = &mut metadata.exercise;
        // The reader must be able to load the data that a link omitted.
        exercise.locks_data &= !self.is_missing_data();
        if exercise.locks_data {
            metadata.observations.clear();
            metadata.summary_kinds.clear();
            metadata.edited = false;
        }
        if exercise.locks_data || exercise.hides_truth {
            // A preset's name and description may state its truth.
            metadata.presets.clear();
            metadata.preset = None;
        }
        metadata.controls.retain(|control| {
            let is_hidden = exercise.hides_truth && control.role != ColorRole::Data;
            control.group != Group::Truth || !(exercise.locks_data || is_hidden)
        });
        metadata
    }
}
