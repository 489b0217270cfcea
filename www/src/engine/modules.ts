// Downloads and compiles an engine's primary module, with as many of its patches as a session needs.

import { assets, fetchBytes, memoizeAsync } from "./assets.ts";
import { getEnginePaths } from "./engine-paths.ts";

export interface EngineModule {
  /** Distinguishes the modules in the worker, where sessions of one module may share an instance. */
  name: string;
  module: WebAssembly.Module;
  /** Until it has all its patches, a call that reaches missing code traps. */
  patchCount: number;
}

/** By engine, the most patches that have been loaded. */
const loadedPatchCounts: Record<string, number> = {};

const compileModule = memoizeAsync(async (name): Promise<WebAssembly.Module> => {
  const [engine, patchCount] = JSON.parse(name);
  if (patchCount === 0) return assets.compileModule(engine);
  const downloads = Promise.all(getEnginePaths({ engine, patchCount }).map(fetchBytes));
  const [{ applyPatch }, files] = await Promise.all([import("./code-section.ts"), downloads]);
  return WebAssembly.compile(files.reduce(applyPatch));
});

/** The module of `engine` with `minPatchCount` patches, or with more if those have been loaded. */
export async function loadModule(engine: string, minPatchCount: number): Promise<EngineModule> {
  const getPatchCount = (): number => Math.max(minPatchCount, loadedPatchCounts[engine] ?? 0);
  const patchCount = getPatchCount();
  const name = JSON.stringify([engine, patchCount]);
  const module = await compileModule(name);
  loadedPatchCounts[engine] = getPatchCount();
  return { name, module, patchCount };
}
