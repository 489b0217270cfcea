//! An engine: the bindings, linked with the demos that the registry assigns to this program's name.
//!
//! `src/main.rs` is the engine `all`. `cargo xtask` generates a copy in `src/bin/` for every other engine.

use bayescope_demos::registry::{Selection, count_demos, select_demos};
use bayescope_engine_wasm::{EngineDemos, register_demos};

const ENGINE: &str = env!("CARGO_BIN_NAME");
const SELECTION: Selection<{ count_demos(ENGINE) }> = select_demos(ENGINE);

fn main() {
    register_demos(EngineDemos { groups: &[&SELECTION.demos], registry_indices: &SELECTION.indices });
}
