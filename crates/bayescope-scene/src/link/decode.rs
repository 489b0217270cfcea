//! Builds a scene from the fields of a link. Every function returns `None` for fields that no release could write.

use std::mem;
use std::rc::Rc;

use bayescope_schema::MAX_ROWS;

use super::checksum::compute_fingerprint;
use super::field::{Field, compute_parameter_id, id};
use super::options::{Language, LinkOptions};
use crate::data::dataset::Dataset;
use crate::data::edits::{Edits, InsertedPoint, MAX_EDITS};
use crate::data::summary::{Summary, SummaryKind};
use crate::demo::Demo;
use crate::exercise::Exercise;
use crate::message::Message;
use crate::parameter::{ParameterValue, Settings};
use crate::pin::{Pin, PinnedPosterior};
use crate::scene::{Origin, Scene, Source};

const MAX_U32: usize = u32::MAX as usize;

pub fn build_scene(mut fields: Vec<Field>, demo: &'static Demo) -> Option<(Scene, LinkOptions)> {
    let pin_start = fields.iter().position(|field| field.id == id::PINNED_STEP).unwrap_or(fields.len());
    let (fields, pin_fields) = fields.split_at_mut(pin_start);
    let language = Language::ALL[read_integer(fields, id::LANGUAGE, Language::ALL.len() - 1)?];
    let step = read_integer(fields, id::STEP, MAX_U32)? as u32;

    let mut scene = Scene::new(demo);
    scene.exercise = Exercise(read_integer(fields, id::EXERCISE, Exercise::ALL_BITS.into())? as u8);
    read_source(fields, &mut scene)?;
    (scene.settings, scene.edits) = read_state(fields, &scene)?;
    if let [dimension, parameters @ ..] = find_numbers(fields, id::PINNED_POSTERIOR) {
        let parameters = Rc::new(PinnedPosterior(parameters.to_vec()));
        scene.pin = Some(Rc::new(Pin::Posterior { dimension: to_integer(*dimension, MAX_U32)?, parameters }));
    } else if !pin_fields.is_empty() {
        let (settings, edits) = read_state(pin_fields, &scene)?;
        let step = read_integer(pin_fields, id::PINNED_STEP, MAX_U32)? as u32;
        scene.pin = Some(Rc::new(Pin::Scene { settings, edits, step }));
    }
    Some((scene, LinkOptions { step, language }))
}

/// The numbers of the first field with this `id`, which are empty if there is none.
fn find_numbers<'a>(fields: &'a [Field], id: u16) -> &'a [f64] {
    fields.iter().find(|field| field.id == id).map_or(&[], |field| &field.numbers)
}

/// An absent field is 0.
fn read_integer(fields: &[Field], id: u16, max: usize) -> Option<usize> {
    to_integer(find_numbers(fields, id).first().copied().unwrap_or_default(), max)
}

fn to_integer(number: f64, max: usize) -> Option<usize> {
    let integer = number as usize;
    (integer as f64 == number && integer <= max).then_some(integer)
}

fn read_source(fields: &mut [Field], scene: &mut Scene) -> Option<()> {
    let mut dataset = Dataset::new(Vec::new(), Vec::new(), Vec::new());
    let mut columns = Vec::new();
    for field in fields.iter_mut() {
        match field.id {
            id::COLUMN => columns.push(mem::take(&mut field.numbers)),
            id::COLUMN_NAME => dataset.names.push(Message::literal(field.text)),
            id::CATEGORY_NAME => dataset.categories.push(Message::literal(field.text)),
            _ => {}
        }
    }
    let config = scene.demo.data.as_ref();
    if let [index] = find_numbers(fields, id::BUILTIN_DATASET) {
        let index = to_integer(*index, MAX_U32)?;
        scene.settings.dimension = config?.builtin_datasets.get(index)?.column_count();
        scene.source = Source::Builtin(index);
    } else if let [dimension, fingerprint, name_hashes @ ..] = find_numbers(fields, id::MISSING_DATA) {
        let schema = config?.schema;
        scene.settings.dimension = to_integer(*dimension, schema.max).filter(|&dimension| dimension >= schema.min)?;
        let name_hashes = name_hashes.iter().take(schema.max).map(|&hash| hash as u32).collect();
        scene.source = Source::Missing { fingerprint: to_integer(*fingerprint, MAX_U32)? as u32, name_hashes };
    } else if let [kind, numbers @ ..] = find_numbers(fields, id::SUMMARY) {
        let kind = SummaryKind::ALL[to_integer(*kind, SummaryKind::ALL.len() - 1)?];
        let summary = Summary::new(kind, numbers, config?.schema).ok()?;
        scene.settings.dimension = summary.column_count();
        scene.source = Source::Summary(Rc::new(summary));
    } else if !columns.is_empty() {
        scene.settings.dimension = columns.len();
        dataset.columns = columns.into();
        dataset.validate(config?.schema).ok()?;
        scene.source =
            Source::Loaded { fingerprint: compute_fingerprint(&dataset.columns), dataset, origin: Origin::Link };
    }
    scene.settings.is_simulated = scene.source == Source::Simulated;
    Some(())
}

fn read_state(fields: &[Field], scene: &Scene) -> Option<(Settings, Edits)> {
    let mut values = Vec::new();
    for parameter in scene.demo.parameters {
        let id = compute_parameter_id(parameter.key.0);
        let mut value = ParameterValue::default();
        for field in fields.iter().filter(|field| field.id == id) {
            value.is_user_set |= field.is_user_set;
            if value.numbers.is_empty() { &mut value.numbers } else { &mut value.inactive }.clone_from(&field.numbers);
        }
        values.push(value);
    }
    Some((scene.settings.with_stored(values), read_edits(fields, scene)?))
}

fn read_edits(fields: &[Field], scene: &Scene) -> Option<Edits> {
    let mut edits = Edits::default();
    let dimension = scene.settings.dimension;
    for numbers in find_numbers(fields, id::INSERTED).chunks(1 + dimension) {
        let (&before_row, point) = numbers.split_first()?;
        let kind = scene.demo.data.as_ref()?.schema.kind;
        if edits.inserted.len() == MAX_EDITS || point.len() != dimension || kind.check_values(point).is_err() {
            return None;
        }
        edits.inserted.push(InsertedPoint {
            before_row: to_integer(before_row, MAX_ROWS)?,
            point: point.to_vec(),
            is_hidden: false,
        });
    }
    for &row in find_numbers(fields, id::REMOVED) {
        edits.removed.push(to_integer(row, MAX_ROWS)?);
    }
    let max_removed = if scene.demo.data.is_some() { MAX_EDITS } else { 0 };
    let is_sorted =
        edits.inserted.is_sorted_by_key(|inserted| inserted.before_row) && edits.removed.is_sorted_by(|a, b| a < b);
    (is_sorted && edits.removed.len() <= max_removed).then_some(edits)
}
