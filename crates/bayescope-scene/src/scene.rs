//! A scene: the state from which every frame, link and export is derived.

use std::rc::Rc;

use bayescope_schema::{DataKind, MAX_ROWS};

use crate::data::dataset::Dataset;
use crate::data::edits::Edits;
use crate::data::summary::Summary;
use crate::demo::{DataConfig, Demo, Preset};
use crate::exercise::Exercise;
use crate::message::Message;
use crate::parameter::domain::Group;
use crate::parameter::key::CATEGORY_COUNT;
use crate::parameter::settings::Settings;
use crate::pin::Pin;
use crate::prior_search::PriorSearch;

#[derive(Clone)]
pub struct Scene {
    pub demo: &'static Demo,
    pub settings: Settings,
    pub source: Source,
    pub edits: Edits,
    pub pin: Option<Rc<Pin>>,
    /// A session carries it over to each of its scenes, so it is not part of the history.
    pub exercise: Exercise,
    /// Whether the figure draws no truth. It carries over like `exercise`, but no link holds it.
    pub omits_truth: bool,
    /// For each [`Origin`], the user's data that another source replaced, with their edits. No link holds them.
    pub retained_data: [Option<Rc<(Source, Edits)>>; 2],
}

#[derive(Clone)]
pub enum Source {
    Simulated,
    /// An index into [`DataConfig::builtin_datasets`].
    Builtin(usize),
    /// The user's data.
    Loaded {
        fingerprint: u32,
        dataset: Dataset,
        origin: Origin,
    },
    /// A summary that the user typed, or no data at all. Every link holds it.
    Summary(Rc<Summary>),
    /// The user's data, which a link omitted. A version 1 link has no `name_hashes`.
    Missing {
        fingerprint: u32,
        name_hashes: Vec<u32>,
    },
}

/// How the user's data reached the session.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Link,
    Load,
}

impl Origin {
    pub const ALL: [Self; 2] = [Self::Link, Self::Load];

    /// The source's id in [`crate::SceneMetadata`] and for [`crate::Session::select_source`].
    pub fn id(self) -> &'static str {
        ["linked", "loaded"][self as usize]
    }
}

impl Source {
    pub fn origin(&self) -> Option<Origin> {
        if let Self::Loaded { origin, .. } = self { Some(*origin) } else { None }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing { .. })
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Simulated, Self::Simulated) => true,
            (Self::Summary(a), Self::Summary(b)) => a == b,
            (Self::Builtin(a), Self::Builtin(b)) => a == b,
            (Self::Loaded { dataset: a, .. }, Self::Loaded { dataset: b, .. }) => Rc::ptr_eq(&a.columns, &b.columns),
            (Self::Missing { fingerprint: a, .. }, Self::Missing { fingerprint: b, .. }) => a == b,
            _ => false,
        }
    }
}

impl Scene {
    pub fn new(demo: &'static Demo) -> Self {
        let dimension = demo.data.as_ref().map_or(0, |data| data.schema.default_column_count);
        let settings = Settings::new(demo.parameters, dimension);
        let edits = Edits::default();
        Self {
            demo,
            settings,
            source: Source::Simulated,
            edits,
            pin: None,
            exercise: Exercise::default(),
            omits_truth: false,
            retained_data: [None, None],
        }
    }

    pub fn from_preset(demo: &'static Demo, preset: &Preset, search: &mut PriorSearch) -> Result<Self, Message> {
        let mut scene = Self::new(demo);
        if let Some(dataset) = preset.builtin_dataset {
            scene = scene.with_builtin_dataset(dataset.id, search)?;
        }
        scene.apply_preset(preset)?;
        Ok(scene)
    }

    fn apply_preset(&mut self, preset: &Preset) -> Result<(), Message> {
        for &(key, values) in preset.values {
            self.settings.set_unchecked(key, values);
            self.settings.mark_user_set(key);
        }
        for &(index, point) in preset.points {
            self.edits.insert(index, point.to_vec(), MAX_ROWS)?;
        }
        Ok(())
    }

    /// Whether this scene, which has the preset's source, equals the preset, ignoring the `View` group.
    /// It runs no inference.
    pub fn matches_preset(&self, preset: &Preset) -> bool {
        let mut expected = Self::new(self.demo);
        expected.settings = self.settings.to_defaults();
        expected.apply_preset(preset).is_ok()
            && self.edits == expected.edits
            && self.settings.matches_preset(&expected.settings)
    }

    pub fn data_config(&self) -> Result<&'static DataConfig, Message> {
        self.demo.data.as_ref().ok_or_else(|| "problem.takes-no-data".into())
    }

    /// Whether the animation is created without the truth.
    pub fn hides_truth(&self) -> bool {
        self.omits_truth || self.exercise.state().hides_truth
    }

    pub fn has_categories(&self) -> bool {
        self.data_config().is_ok_and(|data| data.schema.kind == DataKind::Category)
    }

    pub fn with_builtin_dataset(&self, id: &str, search: &mut PriorSearch) -> Result<Self, Message> {
        let datasets = self.data_config()?.builtin_datasets;
        let index = datasets.iter().position(|dataset| dataset.id == id).ok_or(Message::new("problem.unknown"))?;
        self.with_dataset(Source::Builtin(index), &datasets[index].dataset()?, search)
    }

    /// A scene on simulated data, with the settings that carry over from this one.
    pub fn to_simulated(&self) -> Self {
        let mut scene = Self::new(self.demo);
        scene.settings.retain_from(&self.settings, None);
        scene.settings.reset_columns();
        (self.demo.update_dependents)(&mut scene.settings, None);
        scene
    }

    /// A scene on real data, with the settings that carry over from this one and the other defaults scaled.
    pub fn with_dataset(&self, source: Source, dataset: &Dataset, search: &mut PriorSearch) -> Result<Self, Message> {
        dataset.validate(self.data_config()?.schema)?;
        let mut previous = self.settings.clone();
        previous.reset_columns();
        if let Source::Loaded { dataset: old, .. } = &self.source
            && self.has_categories()
        {
            let find_old_index = |name: &Message| old.categories.iter().position(|old_name| old_name == name);
            previous.reorder_prior(CATEGORY_COUNT, &dataset.categories.iter().map(find_old_index).collect::<Vec<_>>());
        }
        Ok(Self { settings: self.scale_settings(&previous, dataset, search)?, source, ..Self::new(self.demo) })
    }

    /// Settings for `dataset`, in which what does not carry over from `previous` is scaled to it.
    pub fn scale_settings(
        &self,
        previous: &Settings,
        dataset: &Dataset,
        search: &mut PriorSearch,
    ) -> Result<Settings, Message> {
        let config = self.data_config()?;
        let mut settings = Settings::new(self.demo.parameters, dataset.columns.len());
        settings.is_simulated = false;
        settings.retain_from(previous, self.has_categories().then_some(CATEGORY_COUNT));
        let mut settings = settings.scale_defaults(|mut settings| {
            (config.scale_prior_to_data)(&mut settings, dataset);
            match config.search_prior {
                Some(begin_search) => search.run(begin_search(settings, dataset.clone())),
                None => Ok(settings),
            }
        })?;
        (self.demo.update_dependents)(&mut settings, None);
        Ok(settings)
    }

    /// Inherits the pin and the user's data from the scene that this one replaces.
    pub fn inherit_from(&mut self, previous: &Self) {
        let is_valid = |pin: &Rc<Pin>| matches!(**pin, Pin::Posterior { .. }) || self.source == previous.source;
        self.pin = previous.pin.clone().filter(is_valid);
        self.retained_data.clone_from(&previous.retained_data);
        if let Some(origin) = previous.source.origin() {
            self.retained_data[origin as usize] = Some(Rc::new((previous.source.clone(), previous.edits.clone())));
        }
        if let Some(origin) = self.source.origin() {
            self.retained_data[origin as usize] = None;
        }
    }

    /// Hides the inserted points whose category index is at least the current category count, and shows the others.
    pub fn update_hidden_points(&mut self) {
        if self.has_categories() {
            let category_count = self.settings.number(CATEGORY_COUNT);
            for inserted in &mut self.edits.inserted {
                inserted.is_hidden = inserted.point[0] >= category_count;
            }
        }
    }

    /// Whether the two have the same source and edits, and equal settings outside `groups`.
    pub fn equals_ignoring_groups(&self, other: &Self, groups: &[Group]) -> bool {
        self.source == other.source
            && self.edits == other.edits
            && self.settings.equals_ignoring_groups(&other.settings, groups)
    }
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
            && self.edits == other.edits
            && self.settings == other.settings
            && self.pin == other.pin
    }
}
