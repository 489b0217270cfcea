//! Migrates a version 1 link, which stores its values by position, to the fields of version 2.

use super::bytes::Reader;
use super::field::{Field, id};
use crate::demo::Demo;
use crate::parameter::key::CATEGORY_COUNT;
use crate::scene::Scene;

const MAX_NAMES: usize = 64;

/// `input` starts after the header. The result is `None` if it is not a version 1 link.
pub fn migrate<'a>(input: Reader<'a>, demo: &Demo) -> Option<Vec<Field<'a>>> {
    let parameter_ids = Some(demo.version1_parameter_ids).filter(|ids| !ids.is_empty())?;
    let mut migration = Migration { input, fields: Vec::new() };
    migration.copy_integers(id::LANGUAGE, 1)?;
    migration.copy_integers(id::STEP, 1)?;
    let dimension = migration.copy_source(demo)?;
    migration.copy_state(parameter_ids, dimension)?;
    if let Some(step) = migration.input.read_varint()?.checked_sub(1) {
        migration.push_field(id::PINNED_STEP, vec![step as f64]);
        migration.copy_state(parameter_ids, dimension)?;
    }
    migration.input.0.is_empty().then_some(migration.fields)
}

/// Version 1 does not record who set a value. Any that differs from the default counts as the user's, so that none
/// is lost, although on real data it may have been scaled automatically.
pub fn infer_user_set(scene: &mut Scene) {
    let defaults = scene.settings.to_defaults();
    for parameter in scene.demo.parameters {
        let (actual, default) = (scene.settings.numbers(parameter.key), defaults.numbers(parameter.key));
        let is_default = |index: usize| {
            actual[index] == default.get(index).copied().unwrap_or_else(|| parameter.get_next_entry(&actual[..index]))
        };
        let is_data_determined = !defaults.is_simulated && scene.has_categories() && parameter.key == CATEGORY_COUNT;
        if !is_data_determined && !(0..actual.len()).all(is_default) {
            scene.settings.mark_user_set(parameter.key);
        }
    }
}

struct Migration<'a> {
    input: Reader<'a>,
    fields: Vec<Field<'a>>,
}

impl Migration<'_> {
    /// Returns the number of the source's columns.
    fn copy_source(&mut self, demo: &Demo) -> Option<usize> {
        let config = demo.data.as_ref();
        match self.input.read_varint()? {
            0 => Some(config.map_or(0, |data| data.schema.default_column_count)),
            1 => {
                let index = self.copy_integers(id::BUILTIN_DATASET, 1)?[0] as usize;
                Some(config?.builtin_datasets.get(index)?.column_count())
            }
            2 => {
                let dimension = self.copy_names(id::COLUMN_NAME).filter(|&count| count > 0)?;
                self.copy_names(id::CATEGORY_NAME)?;
                for _ in 0..dimension {
                    self.copy_numbers(id::COLUMN)?;
                }
                Some(dimension)
            }
            3 => Some(self.copy_integers(id::MISSING_DATA, 2)?[0] as usize),
            _ => None,
        }
    }

    fn copy_state(&mut self, parameter_ids: &[u16], dimension: usize) -> Option<()> {
        for &id in parameter_ids {
            self.copy_numbers(id)?;
        }
        let mut inserted = Vec::new();
        for _ in 0..self.input.read_count()? {
            inserted.push(self.input.read_varint()? as f64);
            for _ in 0..dimension {
                inserted.push(self.input.read_number()?);
            }
        }
        self.push_field(id::INSERTED, inserted);
        let removed_count = self.input.read_count()?;
        self.copy_integers(id::REMOVED, removed_count)?;
        Some(())
    }

    /// Returns the number of names.
    fn copy_names(&mut self, id: u16) -> Option<usize> {
        let count = self.input.read_bounded(MAX_NAMES)?;
        for _ in 0..count {
            self.fields.push(Field { id, text: self.input.read_string()?, ..Field::default() });
        }
        Some(count)
    }

    fn copy_numbers(&mut self, id: u16) -> Option<()> {
        let numbers = self.input.read_numbers()?;
        self.push_field(id, numbers);
        Some(())
    }

    fn copy_integers(&mut self, id: u16, count: usize) -> Option<&[f64]> {
        let mut integers = Vec::new();
        for _ in 0..count {
            integers.push(self.input.read_varint()? as f64);
        }
        self.push_field(id, integers);
        Some(&self.fields.last()?.numbers)
    }

    fn push_field(&mut self, id: u16, numbers: Vec<f64>) {
        self.fields.push(Field::from_numbers(id, numbers));
    }
}

/// Whether `demo` still declares every parameter that its version 1 links store.
pub fn declares_all_parameters(demo: &Demo) -> bool {
    demo.version1_parameter_ids.iter().all(|&id| Field::from_numbers(id, Vec::new()).is_known_to(demo))
}
