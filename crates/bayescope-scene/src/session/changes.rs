//! The changes that controls make to the scene.

use std::rc::Rc;

use super::history::History;
use super::slider_ranges::SliderRanges;
use super::{Change, Phase, SeekTarget, Session};
use crate::data::dataset::Dataset;
use crate::data::edits::Edits;
use crate::link;
use crate::message::Message;
use crate::parameter::key::ParameterKey;
use crate::parameter::settings::MatrixForm;
use crate::pin::Pin;
use crate::scene::{Origin, Scene, Source};

impl Session {
    /// Sets one instance of a parameter. For a matrix, `values` has all entries of the given `form`, row-major.
    pub fn set(&mut self, key: &str, instance_index: usize, values: &[f64], form: MatrixForm, phase: Phase) -> Change {
        let key = self.prepared.scene.demo.find_key(key).ok_or(Message::new("problem.unknown"))?;
        let mut scene = self.prepared.scene.clone();
        if let Err(error) = scene.settings.set(key, instance_index, values, form) {
            if phase == Phase::Finished {
                self.release()?;
            }
            return Err(error);
        }
        self.change_setting(scene, key, phase)
    }

    pub(super) fn change_setting(&mut self, mut scene: Scene, key: ParameterKey, phase: Phase) -> Change {
        (scene.demo.update_dependents)(&mut scene.settings, Some(key));
        self.apply_change(scene, phase)
    }

    /// Loads the preset `id`, or the default scene for `None`.
    pub fn load_preset(&mut self, id: Option<&str>) -> Change {
        let demo = self.prepared.scene.demo;
        let scene = match id {
            Some(id) => {
                let preset = demo.presets.iter().find(|preset| preset.id == id);
                Scene::from_preset(demo, preset.ok_or(Message::new("problem.unknown"))?, &mut self.search)?
            }
            None => Scene::new(demo),
        };
        self.start_scene(scene, SeekTarget::Step(0))?;
        Ok(Some(self.seek(SeekTarget::Step(self.prepared.animation.initial_step()))))
    }

    /// Switches to `simulated` data, a built-in dataset, or one of the metadata's `own_sources`.
    pub fn select_source(&mut self, id: &str) -> Change {
        let current = &self.prepared.scene;
        let scene = match Origin::ALL.into_iter().find(|origin| origin.id() == id) {
            Some(origin) if current.source.origin() == Some(origin) => return Ok(None),
            Some(origin) => {
                let Some((source @ Source::Loaded { dataset, .. }, edits)) =
                    current.retained_data[origin as usize].as_deref()
                else {
                    return Err("problem.unknown".into());
                };
                Scene { edits: edits.clone(), ..current.with_dataset(source.clone(), dataset, &mut self.search)? }
            }
            None if id == "simulated" => current.to_simulated(),
            None => current.with_builtin_dataset(id, &mut self.search)?,
        };
        self.start_scene(scene, SeekTarget::End)
    }

    /// Loads the user's data, and scales the parameters that the user has not set. Data that a link omitted restore
    /// that link's scene instead.
    pub fn load(&mut self, dataset: &Dataset) -> Change {
        let current = &self.prepared.scene;
        let fingerprint = link::compute_fingerprint(&dataset.columns);
        let source = Source::Loaded { fingerprint, dataset: dataset.clone(), origin: Origin::Load };
        let Some(awaiting) = self.find_scene_awaiting(fingerprint, dataset.columns.len()).cloned() else {
            let scene = current.with_dataset(source, dataset, &mut self.search)?;
            return self.start_scene(scene, SeekTarget::End);
        };
        dataset.validate(current.data_config()?.schema)?;
        let was_missing = self.is_missing_data();
        let step = self.replace_scene(Scene { source, ..awaiting }, SeekTarget::Step(self.link_options.step))?;
        if was_missing {
            self.history = History::default();
        }
        Ok(step)
    }

    /// The indices in `names` of the columns that the link omitted, in the link's order. It is `None` if no data
    /// are missing, if the link does not identify its columns, or if `names` lacks one.
    pub fn find_linked_columns(&self, names: &[String]) -> Option<Vec<u32>> {
        let Source::Missing { name_hashes, .. } = &self.prepared.scene.source else { return None };
        let mut indices = Vec::new();
        for &hash in name_hashes {
            let is_match = |index: &u32| link::hash_name(&names[*index as usize]) == hash && !indices.contains(index);
            indices.push((0..names.len() as u32).find(is_match)?);
        }
        (!indices.is_empty()).then_some(indices)
    }

    /// Whether loading `columns` would restore the scene of a link that omitted its data.
    pub fn matches_linked_data(&self, columns: &[Vec<f64>]) -> bool {
        self.find_scene_awaiting(link::compute_fingerprint(columns), columns.len()).is_some()
    }

    /// Replaces the prior and the model, including what the user set, with the defaults scaled to the current points.
    pub fn scale_prior(&mut self) -> Change {
        self.release()?;
        if !self.can_scale_prior() {
            return Ok(None);
        }
        let mut scene = self.prepared.scene.clone();
        scene.settings.clear_user_set_model();
        scene.settings = scene.scale_settings(&scene.settings, &self.prepared.data, &mut self.search)?;
        let step = self.apply_change(scene, Phase::Finished)?;
        self.slider_ranges = SliderRanges::new(&self.prepared);
        Ok(step)
    }

    /// Pins the posterior at `step`, or removes the pin for `None`.
    pub fn set_pin(&mut self, step: Option<u32>) -> Change {
        let mut scene = self.prepared.scene.clone();
        scene.pin =
            step.map(|step| Rc::new(Pin::Scene { settings: scene.settings.clone(), edits: scene.edits.clone(), step }));
        self.apply_change(scene, Phase::Finished)
    }

    /// Discards all edits to the points.
    pub fn reset_points(&mut self) -> Change {
        self.apply_change(Scene { edits: Edits::default(), ..self.prepared.scene.clone() }, Phase::Finished)
    }

    pub(super) fn can_scale_prior(&self) -> bool {
        let settings = &self.prepared.scene.settings;
        !settings.is_simulated && !self.is_missing_data() && settings.has_user_set_model()
    }

    /// The latest scene whose missing data have this `fingerprint` and `dimension`. It searches the history too, since
    /// the user may have loaded other columns of the file first.
    fn find_scene_awaiting(&self, fingerprint: u32, dimension: usize) -> Option<&Scene> {
        self.history.undo_stack().chain([&self.prepared.scene]).rfind(|scene| {
            matches!(scene.source, Source::Missing { fingerprint: expected, .. } if expected == fingerprint)
                && scene.settings.dimension == dimension
        })
    }

    pub(super) fn start_scene(&mut self, mut scene: Scene, target: SeekTarget) -> Change {
        scene.inherit_from(&self.prepared.scene);
        self.replace_scene(scene, target)
    }

    fn replace_scene(&mut self, scene: Scene, target: SeekTarget) -> Change {
        self.release()?;
        self.apply_change(scene, Phase::Finished)?;
        self.slider_ranges = SliderRanges::new(&self.prepared);
        Ok(Some(self.seek(target)))
    }
}
