//! Lets JavaScript tell a failed allocation from any other trap, through the exported global `outOfMemory`.

use anyhow::Result;
use walrus::ir::{BinaryOp, Call, Instr, InstrLocId, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, FunctionBuilder, FunctionId, Module, ValType};

use crate::traps::{get_demangled_name, replace_body};

/// Called instead of the allocator when a request exceeds `isize::MAX` bytes, and after the allocator fails.
const ALLOCATION_FAILURES: [&str; 3] =
    ["alloc::alloc::handle_alloc_error", "alloc::raw_vec::capacity_overflow", "alloc::raw_vec::handle_error"];

/// Replaces each `memory.grow` with a call to this function.
struct RedirectGrow(FunctionId);

impl VisitorMut for RedirectGrow {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        if instruction.is_memory_grow() {
            *instruction = Call { func: self.0 }.into();
        }
    }
}

/// The flag is 1 if the latest `memory.grow` failed, or if one of [`ALLOCATION_FAILURES`] was called.
/// Watching `memory.grow` also covers wasm-bindgen's own allocations, which abort without calling any of those.
pub fn export_out_of_memory_flag(module: &mut Module) -> Result<()> {
    let memory = module.get_memory_id()?;
    let flag = module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
    module.exports.add("outOfMemory", flag);

    let pages = module.locals.add(ValType::I32);
    let mut builder = FunctionBuilder::new(&mut module.types, &[ValType::I32], &[ValType::I32]);
    let mut body = builder.func_body();
    body.local_get(pages).memory_grow(memory).local_tee(pages);
    body.i32_const(-1).binop(BinaryOp::I32Eq).global_set(flag).local_get(pages);
    let checked_grow = builder.finish(vec![pages], &mut module.funcs);

    for (_, function) in module.funcs.iter_local_mut().filter(|&(id, _)| id != checked_grow) {
        dfs_pre_order_mut(&mut RedirectGrow(checked_grow), function, function.entry_block());
    }
    for function in module.funcs.iter_mut() {
        let name = get_demangled_name(function);
        if ALLOCATION_FAILURES.iter().any(|prefix| name.starts_with(prefix)) {
            replace_body(function).i32_const(1).global_set(flag).unreachable();
        }
    }
    Ok(())
}
