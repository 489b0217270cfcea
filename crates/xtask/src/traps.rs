//! Turns a module's panics into plain traps.
//!
//! In a browser a panic has nowhere to print, so it ends as a trap in any case. Trapping at once lets Binaryen drop
//! the formatting code, and the arguments of every bounds check's failure.

use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, Function, InstrSeqBuilder, Module};

/// Name prefixes of the functions that panic.
const PANIC_PREFIXES: [&str; 7] = [
    "core::panicking::",
    "core::slice::index::slice_index_fail",
    "core::slice::copy_from_slice_impl::len_mismatch_fail",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::result::unwrap_failed",
    "core::cell::panic_already",
];

/// Name fragments of the functions that format a value for `unwrap`. Their function table entries keep them alive.
const DEBUG_FRAGMENTS: [&str; 2] = ["::fmt::Debug>::", "::fmt::builders::"];

/// Where a module formats values with `{:?}`.
#[derive(Clone, Copy, PartialEq)]
pub enum DebugFormatting {
    OnlyInPanics,
    Anywhere,
}

/// The function's name without the crate hash of `core[c5930c85a12de822]::panicking::panic`, or else an empty string.
pub fn get_demangled_name(function: &Function) -> String {
    let Some((krate, path)) = function.name.as_deref().and_then(|name| name.split_once("::")) else {
        return String::new();
    };
    format!("{}::{path}", krate.split('[').next().unwrap_or(krate))
}

/// Clears the function's instructions, and returns the builder for new ones.
pub fn replace_body(function: &mut Function) -> InstrSeqBuilder<'_> {
    let mut body = function.kind.unwrap_local_mut().builder_mut().func_body();
    body.instrs_mut().clear();
    body
}

pub fn replace_panics(module: &mut Module, debug_formatting: DebugFormatting) {
    erase_panic_locations(module);
    for function in module.funcs.iter_mut() {
        let name = get_demangled_name(function);
        let is_panic_formatter = debug_formatting == DebugFormatting::OnlyInPanics
            && DEBUG_FRAGMENTS.iter().any(|fragment| name.contains(fragment));
        if is_panic_formatter || PANIC_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            replace_body(function).unreachable();
        }
    }
}

/// Zeroes each `panic::Location` in the data: the address and length of a source file's name, a line and a column.
fn erase_panic_locations(module: &mut Module) {
    for id in module.data.iter().map(walrus::Data::id).collect::<Vec<_>>() {
        let segment = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = segment.kind else { continue };
        let bytes = segment.value.clone();
        for (index, record) in bytes.windows(16).enumerate().step_by(4) {
            let read_u32 = |field: usize| u32::from_le_bytes(record.as_chunks().0[field]) as usize;
            let Some(start) = read_u32(0).checked_sub(base as usize) else { continue };
            let name = start..start + read_u32(1);
            if bytes.get(name.clone()).is_some_and(|name| name.is_ascii() && name.ends_with(b".rs")) {
                segment.value[index..index + 16].fill(0);
                segment.value[name].fill(0);
            }
        }
    }
}
