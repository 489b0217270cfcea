//! The built-in datasets, which `build.rs` compiles from `data/`. Rows that lack a used cell are omitted.

use bayescope_scene::data::builtin::{BuiltinDataset, Column, Storage};

include!(concat!(env!("OUT_DIR"), "/datasets.rs"));

/// A dataset that `$decode` reads from `data/files/<$id>.txt`. An engine omits the file, and requests it on first use.
macro_rules! file_dataset {
    ($id:literal, $column_count:expr, $decode:expr) => {
        bayescope_scene::data::builtin::BuiltinDataset {
            id: $id,
            storage: bayescope_scene::data::builtin::Storage::File {
                file: bayescope_scene::data::file::DataFile {
                    name: $id,
                    embedded_text: if cfg!(target_arch = "wasm32") {
                        None
                    } else {
                        Some(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/files/", $id, ".txt")))
                    },
                },
                column_count: $column_count,
                decode: $decode,
            },
        }
    };
}
pub(crate) use file_dataset;
