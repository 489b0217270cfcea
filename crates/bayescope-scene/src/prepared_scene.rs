//! A scene with its dataset and animation, which are reused from the previous scene where unchanged.

use std::any::Any;
use std::rc::Rc;

use bayescope_schema::DataKind;

use crate::data::dataset::Dataset;
use crate::demo::{Animation, AnimationInput};
use crate::message::Message;
use crate::parameter::domain::Group;
use crate::parameter::key;
use crate::pin::Pin;
use crate::scene::{Scene, Source};

/// Whether an animation's results must be exact.
#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    Final,
    /// A fast approximation is acceptable, because a gesture is in progress.
    Preview,
}

pub struct PreparedScene {
    pub scene: Scene,
    /// The data without the user's edits.
    pub source: Dataset,
    pub data: Dataset,
    pub animation: Box<dyn Animation>,
    pub is_preview: bool,
    pinned: Option<Rc<dyn Any>>,
}

impl PreparedScene {
    /// `previous` is the prepared scene to be replaced, with the time last drawn.
    pub fn new(mut scene: Scene, previous: Option<(&Self, f64)>, quality: Quality) -> Result<Self, Message> {
        scene.settings.validate()?;
        scene.update_hidden_points();
        let old = previous.map(|(prepared, _)| prepared);
        let old_with_same_source = old.filter(|old| {
            old.scene.source == scene.source
                && (scene.source != Source::Simulated
                    || old
                        .scene
                        .settings
                        .equals_ignoring_groups(&scene.settings, &[Group::Prior, Group::Run, Group::View]))
        });
        let source = match old_with_same_source {
            Some(old) => old.source.clone(),
            None => load_source(&scene)?,
        };
        let data = match old_with_same_source.filter(|old| old.scene.edits == scene.edits) {
            Some(old) => old.data.clone(),
            None => apply_edits(&scene, &source),
        };
        let pinned = match old.filter(|old| old.scene.pin == scene.pin && old.scene.source == scene.source) {
            Some(old) => old.pinned.clone(),
            None => resolve_pin(&mut scene)?,
        };
        let has_same_results =
            old.is_some_and(|old| !old.is_preview && old.scene.equals_ignoring_groups(&scene, &[Group::View]));
        // A scene that replaces none, as from a link, already holds its prior.
        if old.is_some() && !has_same_results {
            scene.settings.apply_reference_prior(&data);
        }
        scene.settings.update_derived();
        let is_preview = quality == Quality::Preview && !has_same_results;
        // Without the truth, not even an axis range can depend on it.
        let mut settings = scene.settings.clone();
        settings.is_simulated &= !scene.hides_truth();
        let animation = (scene.demo.create_animation)(&AnimationInput {
            settings: &settings,
            data: &data,
            pinned: pinned.clone(),
            previous: previous.map(|(old, t)| (&*old.animation as &dyn Any, t)),
            has_same_results,
            is_preview,
        })?;
        if data.statistic().is_some() && !animation.accepts_statistic() {
            return Err("problem.summary-kind".into());
        }
        Ok(Self { scene, source, data, animation, is_preview, pinned })
    }
}

fn load_source(scene: &Scene) -> Result<Dataset, Message> {
    let Some(config) = &scene.demo.data else { return Ok(Dataset::new(Vec::new(), Vec::new(), Vec::new())) };
    let create_dataset = |columns| Dataset::with_default_names(columns, &config.schema);
    // Categories that come from no table are named 1 to K.
    let number_categories = |mut dataset: Dataset| {
        if config.schema.kind == DataKind::Category {
            dataset.number_categories(scene.settings.integer(key::CATEGORY_COUNT));
        }
        dataset
    };
    Ok(match &scene.source {
        Source::Simulated => number_categories(create_dataset((config.simulate_data)(&scene.settings)?)),
        Source::Summary(summary) => number_categories(Dataset::from_summary(summary, &config.schema)),
        Source::Builtin(index) => {
            let dataset = config.builtin_datasets[*index].dataset()?;
            // A server may have returned something else in place of the data file.
            dataset.validate(config.schema)?;
            dataset
        }
        Source::Loaded { dataset, .. } => dataset.clone(),
        Source::Missing { .. } => create_dataset(vec![Vec::new(); scene.settings.dimension]),
    })
}

fn apply_edits(scene: &Scene, source: &Dataset) -> Dataset {
    if scene.edits.is_empty() {
        return source.clone();
    }
    let columns = source.columns.iter().enumerate().map(|(index, column)| scene.edits.apply(column, index));
    Dataset { columns: columns.collect::<Vec<_>>().into(), ..source.clone() }
}

/// Returns the pinned state for the animation, and converts a [`Pin::Scene`] to a [`Pin::Posterior`] if possible.
fn resolve_pin(scene: &mut Scene) -> Result<Option<Rc<dyn Any>>, Message> {
    let dimension = scene.settings.dimension;
    match scene.pin.as_deref() {
        Some(Pin::Posterior { dimension: pinned_dimension, parameters }) if *pinned_dimension == dimension => {
            Ok(Some(parameters.clone()))
        }
        Some(Pin::Scene { settings, edits, step }) if !scene.source.is_missing() => {
            let pinned = Scene { settings: settings.clone(), edits: edits.clone(), pin: None, ..scene.clone() };
            let animation = PreparedScene::new(pinned, None, Quality::Final)?.animation;
            let state = animation.pinned_state((*step).min(animation.step_count()));
            match state.clone().map(Rc::downcast) {
                Some(Ok(parameters)) => scene.pin = Some(Rc::new(Pin::Posterior { dimension, parameters })),
                Some(Err(_)) => {}
                None => scene.pin = None,
            }
            Ok(state)
        }
        _ => Ok(None),
    }
}
