//! Writes a scene as the fields of a link.

use super::bytes::Writer;
use super::field::{compute_parameter_id, hash_name, id};
use super::options::{LinkData, LinkOptions};
use crate::data::edits::Edits;
use crate::parameter::declaration::Parameter;
use crate::parameter::domain::Group;
use crate::parameter::settings::Settings;
use crate::pin::Pin;
use crate::scene::{Scene, Source};

pub fn write_scene(writer: &mut Writer, scene: &Scene, options: LinkOptions, data: LinkData) {
    for (id, value) in
        [(id::LANGUAGE, options.language as u32), (id::STEP, options.step), (id::EXERCISE, scene.exercise.0.into())]
    {
        if value != 0 {
            writer.write_field(id, &[value.into()]);
        }
    }
    let edits = write_source(writer, scene, data);
    write_state(writer, scene.demo.parameters, &scene.settings, &edits);
    match scene.pin.as_deref() {
        None => {}
        Some(Pin::Posterior { dimension, parameters }) => {
            let mut numbers = parameters.0.clone();
            numbers.insert(0, *dimension as f64);
            writer.write_field(id::PINNED_POSTERIOR, &numbers);
        }
        Some(Pin::Scene { settings, edits, step }) => {
            writer.write_field(id::PINNED_STEP, &[(*step).into()]);
            write_state(writer, scene.demo.parameters, settings, edits);
        }
    }
}

/// Returns the edits that apply to the source as it was written.
fn write_source(writer: &mut Writer, scene: &Scene, data: LinkData) -> Edits {
    let mut write_missing = |fingerprint: u32, name_hashes: &[u32]| {
        let mut numbers = vec![scene.settings.dimension as f64, fingerprint.into()];
        for &hash in name_hashes {
            numbers.push(hash.into());
        }
        writer.write_field(id::MISSING_DATA, &numbers);
    };
    match &scene.source {
        Source::Simulated => {}
        Source::Missing { fingerprint, name_hashes } => write_missing(*fingerprint, name_hashes),
        Source::Loaded { fingerprint, dataset, .. } if data == LinkData::Omit => {
            let name_hashes: Vec<u32> = dataset.names.iter().map(|name| hash_name(name.as_literal())).collect();
            write_missing(*fingerprint, &name_hashes);
        }
        Source::Summary(summary) => {
            let mut numbers = summary.numbers.clone();
            numbers.insert(0, (summary.kind as u8).into());
            writer.write_field(id::SUMMARY, &numbers);
        }
        Source::Builtin(index) => writer.write_field(id::BUILTIN_DATASET, &[*index as f64]),
        Source::Loaded { dataset, .. } => {
            for (id, names) in [(id::COLUMN_NAME, &dataset.names), (id::CATEGORY_NAME, &dataset.categories)] {
                for name in names {
                    writer.write_text_field(id, name.as_literal());
                }
            }
            // The original value of an erased or moved point must not be in the link.
            let (removals, other_edits) = scene.edits.split_removals();
            for (index, column) in dataset.columns.iter().enumerate() {
                writer.write_field(id::COLUMN, &removals.apply(column, index));
            }
            return other_edits;
        }
    }
    scene.edits.clone()
}

fn write_state(writer: &mut Writer, parameters: &[Parameter], settings: &Settings, edits: &Edits) {
    let entries = parameters.iter().zip(settings.values());
    let is_truth_set = entries.clone().any(|(parameter, value)| parameter.group == Group::Truth && value.is_user_set);
    for (parameter, value) in entries {
        // On real data the truth affects no result, so absent parameters of that group take their defaults.
        let is_unused = parameter.group == Group::Truth && !settings.is_simulated;
        if parameter.is_derived() || is_unused && !is_truth_set {
            continue;
        }
        let id = compute_parameter_id(parameter.key.0);
        if value.is_user_set {
            writer.write_user_set_field(id, &value.numbers);
        } else if is_unused || value.numbers != parameter.if_absent || !value.inactive.is_empty() {
            writer.write_field(id, &value.numbers);
        }
        if !value.inactive.is_empty() {
            writer.write_field(id, &value.inactive);
        }
    }
    let mut inserted = Vec::new();
    for point in &edits.inserted {
        inserted.push(point.before_row as f64);
        inserted.extend_from_slice(&point.point);
    }
    let removed = edits.removed.iter().map(|&row| row as f64).collect();
    for (id, numbers) in [(id::INSERTED, inserted), (id::REMOVED, removed)] {
        if !numbers.is_empty() {
            writer.write_field(id, &numbers);
        }
    }
}
