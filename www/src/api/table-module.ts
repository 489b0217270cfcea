// The table.wasm module, which loads on first use.

import createBindings from "../../generated/table.js?instance";
import { EMBEDDED_TABLE } from "../engine/build-constants.ts";
import { WasmModule } from "./module.ts";

const tableModule = /* @__PURE__ */ new WasmModule("table.wasm", createBindings, EMBEDDED_TABLE);

/** Loads the module and runs `task`. `args` are those of `readTable`, which a stale script forwards instead. */
export async function withTableModule<T>(
  args: unknown[],
  task: (bindings: typeof import("../../generated/table.js")) => T,
): Promise<T> {
  await tableModule.load();
  return tableModule.deployedApi ? tableModule.deployedApi.readTable(...args) : tableModule.run("readTable", task);
}
