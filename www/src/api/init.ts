// The numbers.wasm module: loading it, and calling its functions.

import createBindings from "../../generated/numbers.js?instance";
import { EMBEDDED_NUMBERS } from "../engine/build-constants.ts";
import { WasmModule, type WasmSource } from "./module.ts";

export type { WasmSource };

type Bindings = typeof import("../../generated/numbers.js");

export const numbersModule: WasmModule<Bindings> = /* @__PURE__ */ new WasmModule(
  "numbers.wasm",
  createBindings,
  EMBEDDED_NUMBERS,
);

/**
 * Loads the WebAssembly module. Await it once before any other function; calling it again costs nothing.
 * It finds `numbers.wasm` beside this file unless given a `source`.
 */
export function init(source?: WasmSource): Promise<void> {
  return numbersModule.load(source);
}

/** The names of the module's plain functions. */
type FunctionName = {
  [Name in keyof Bindings]: Bindings[Name] extends (...args: never) => unknown ? Name : never;
}[keyof Bindings];

/** Calls the module's function `name`, which has the name and the parameters of a public function. */
export function callNumbers<T>(name: FunctionName, ...args: unknown[]): T {
  if (numbersModule.deployedApi) return numbersModule.deployedApi[name](...args);
  return numbersModule.run(name, (bindings) => (bindings[name] as (...args: unknown[]) => T)(...args));
}
