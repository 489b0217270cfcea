//! Builds the [`SceneMetadata`]: the scene's controls, data sources, presets and notes.

use super::Session;
use crate::data::summary::SummaryKind;
use crate::demo::Preset;
use crate::message::Message;
use crate::metadata::{Control, Group, SceneMetadata, Widget, compute_playback_curve};
use crate::parameter::Placement;
use crate::parameter::declaration::{Domain, Parameter};
use crate::parameter::settings::MatrixForm;
use crate::pin::Pin;
use crate::prepared_scene::PreparedScene;
use crate::scene::{Origin, Scene, Source};

const DEFAULT_PRESET: Preset = Preset::new("", &[]);

impl Session {
    pub fn metadata(&self) -> SceneMetadata {
        let PreparedScene { scene, data, animation, .. } = &self.prepared;
        let config = scene.demo.data.as_ref();
        let datasets = config.map_or(&[][..], |config| config.builtin_datasets);
        let (source, fingerprint) = match &scene.source {
            Source::Simulated => ("simulated", None),
            Source::Builtin(index) => (datasets[*index].id, None),
            Source::Summary(summary) => (if summary.kind == SummaryKind::Empty { "empty" } else { "summary" }, None),
            Source::Loaded { fingerprint, .. } => ("loaded", Some(fingerprint)),
            Source::Missing { fingerprint, .. } => ("missing", Some(fingerprint)),
        };
        let current_origin = scene.source.origin();
        let mut own_sources = Vec::new();
        for origin in Origin::ALL {
            if current_origin == Some(origin) || scene.retained_data[origin as usize].is_some() {
                own_sources.push(origin.id());
            }
        }
        let is_current = |preset: &&Preset| {
            preset.builtin_dataset.map_or("simulated", |dataset| dataset.id) == source && scene.matches_preset(preset)
        };
        let preset = scene.demo.presets.iter().chain([&DEFAULT_PRESET]).find(is_current);
        self.filter_metadata(SceneMetadata {
            demo: scene.demo.id,
            step_count: animation.step_count(),
            playback_curve: compute_playback_curve(animation.step_count().into(), animation.playback_speed()),
            seconds_per_step: animation.seconds_per_step(),
            controls: self.create_controls(),
            observations: self.category_names(),
            presets: scene.demo.presets.iter().map(|preset| preset.id).collect(),
            preset: preset.map(|preset| preset.id),
            builtin_datasets: datasets.iter().map(|dataset| dataset.id).collect(),
            source,
            own_sources,
            selected_source: current_origin.map_or(source, Origin::id),
            fingerprint: fingerprint.map(u32::to_string),
            names: self.column_names(),
            categories: data.categories.clone(),
            has_column_labels: config.is_some_and(|data| data.schema.has_column_labels()),
            first_incomplete_column: config.and_then(|data| data.schema.first_incomplete_column()),
            schema: config.map(|data| data.schema),
            summary_kinds: self.list_summary_kinds(),
            summary: data.summary.as_deref().cloned(),
            quantities: self.list_quantity_options(),
            notes: self.list_notes(),
            related: animation.related_demo(),
            pinned: animation.pinned_state(0).map(|_| scene.pin.is_some()),
            edited: !scene.edits.is_empty(),
            can_scale_prior: self.can_scale_prior(),
            exercise: scene.exercise.state(),
            can_undo: self.history.can_undo(),
            can_redo: self.history.can_redo(),
        })
    }

    fn list_notes(&self) -> Vec<Message> {
        let Scene { settings, pin, source, .. } = &self.prepared.scene;
        let mut notes = Vec::new();
        if self.is_missing_data() {
            notes.push("note.missing".into());
        } else if matches!(source, Source::Summary(summary) if summary.kind == SummaryKind::Empty) {
            notes.push("note.empty".into());
        } else if !settings.is_simulated {
            notes.push(if settings.has_user_set_model() { "note.prior-kept" } else { "note.suited" }.into());
        }
        if settings.has_inactive_model() {
            notes.push("note.prior-inactive".into());
        }
        if let Some(&Pin::Posterior { dimension, .. }) = pin.as_deref()
            && dimension != settings.dimension
        {
            notes.push(Message::numbers("note.pin-hidden", &[dimension as f64]));
        }
        notes.extend(self.prepared.animation.notes());
        notes
    }

    fn create_controls(&self) -> Vec<Control> {
        let PreparedScene { scene: Scene { demo, settings, .. }, data, .. } = &self.prepared;
        let is_visible = |parameter: &&Parameter| {
            (parameter.is_visible)(settings) && (settings.is_simulated || parameter.group != Group::Truth)
        };
        let mut controls = Vec::new();
        for parameter in demo.parameters.iter().filter(is_visible) {
            let (widget, options) = match parameter.domain {
                Domain::Matrix => (Widget::Matrix, Vec::new()),
                Domain::Choice(keys) => (Widget::Choice, keys.iter().copied().map(Message::new).collect()),
                Domain::Index { count, name } => {
                    let create_label = |index: usize| {
                        let numbered = Message::numbers(name, &[index as f64 + 1.0, index as f64]);
                        data.categories.get(index).cloned().unwrap_or(numbered)
                    };
                    (Widget::Choice, (0..settings.integer(count)).map(create_label).collect())
                }
                Domain::Column => (Widget::Choice, data.names.clone()),
                Domain::Toggle => (Widget::Toggle, Vec::new()),
                Domain::Text => (Widget::Text, Vec::new()),
                Domain::Seed => (Widget::Seed, Vec::new()),
                _ => (Widget::Numbers, Vec::new()),
            };
            for instance_index in 0..settings.instance_count(parameter) {
                let [entries, inverse] = if widget == Widget::Matrix {
                    [MatrixForm::Declared, MatrixForm::Inverse].map(|form| {
                        self.slider_ranges.create_matrix_sliders(parameter.key, settings, instance_index, form)
                    })
                } else {
                    [self.slider_ranges.create_vector_sliders(parameter, settings, instance_index), Vec::new()]
                };
                let Parameter { key, group, role, primary, placement, .. } = *parameter;
                controls.push(Control {
                    key: key.0,
                    instance_index,
                    group,
                    widget,
                    role,
                    primary,
                    is_listed: placement == Placement::List,
                    alternative_to: if let Placement::AlternativeTo(key) = placement { Some(key.0) } else { None },
                    entries,
                    inverse,
                    options: options.clone(),
                });
            }
        }
        self.prepared.animation.adjust_controls(&mut controls);
        controls
    }
}
