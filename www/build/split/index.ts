// Splits an engine, for one of its demos, into a primary module and up to three patches that add the rest of its code.
//
// The primary module draws the default scene and the lesson's first figures. The first patch adds the code of other first
// frames, as far as the budget allows, and the second that of any that did not fit. Code that comes too late costs a
// figure only a wait: see www/src/engine/client.ts.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Message } from "../../generated/engine.js";
import type { Bytes } from "../../src/engine/code-section.ts";
import { dataFiles } from "../data-files.js";
import type { engines } from "../engines.js";
import { getBudget } from "./budgets.ts";
import { type Coverage, Splitter } from "./splitter.ts";
import {
  createDefaultWorkload,
  createInteractionWorkload,
  listLessonWorkloads,
  listSceneWorkloads,
  type Workload,
} from "./workloads.ts";

type Engine = (typeof engines)[number];
type Demo = Pick<Engine["demos"][number], "id" | "code">;

/** Shorter regions save little, and each is one more place where a scene that was not profiled can trap. */
const MIN_REGION_LENGTH = 48;
/** What a budget leaves to the scripts and the strings, gzipped. A scene other than the default needs more of both. */
const RESERVED_BYTES = { defaultScene: 58_000, anyScene: 66_000 };
/** The fraction of the primary module's unused budget that goes to branches which no workload takes. */
const PRIMARY_SPARE_FRACTION = 0.25;
/** The bytes of code in a patch that go to such branches. */
const PATCH_SPARE_LENGTH = { min: 3000, max: 12_000 };

/** The demos of an engine share its analysis and its compiled code. */
const instrumentedEngines = new Map<Engine, { splitter: Splitter; module: WebAssembly.Module }>();

function instrumentEngine(engine: Engine) {
  const splitter = new Splitter(new Uint8Array(readFileSync(engine.path)), MIN_REGION_LENGTH);
  return { splitter, module: new WebAssembly.Module(splitter.instrumentModule()) };
}

/** Runs workloads in a new instance, and accumulates the regions that they enter. */
async function createProfiler(engine: Engine, demo: Demo) {
  const { splitter, module } = instrumentedEngines.get(engine) ?? instrumentEngine(engine);
  instrumentedEngines.set(engine, { splitter, module });
  // The query makes this another instance of the bindings.
  const { initSync, Session }: typeof import("../../generated/engine.js") = await import(
    `${new URL("engine.js", engine.path)}?${demo.id}`
  );
  const exports = initSync({ module });
  const getCoverage = (): Coverage => new Uint8Array(exports.memory.buffer, 0, splitter.regionCount);
  // The allocator's branches depend on the layout of the heap, which no workload can predict.
  for (const { name } of [exports.__wbindgen_malloc, exports.__wbindgen_realloc, exports.__wbindgen_free]) {
    // An exported function's name is its index.
    splitter.addFunction(getCoverage(), Number(name));
  }
  // A data file is provided on request, as the page does, so that the request's code is covered too.
  function runWorkload(workload: Workload): void {
    try {
      workload(Session);
    } catch (error) {
      const { key, args } = error as Message;
      const file = dataFiles.find(({ name }) => key === "data-file-pending" && name === args[0]);
      if (!file) throw error instanceof Error ? error : new Error(`${demo.id}: ${JSON.stringify(error)}`);
      Session.provideDataFile(file.name, file.text);
      runWorkload(workload);
    }
  }
  return { splitter, runWorkload, getCoverage };
}

/** Returns the primary module, and then the patches. */
export async function splitEngine(engine: Engine, demo: Demo): Promise<Bytes[]> {
  const { splitter, runWorkload, getCoverage } = await createProfiler(engine, demo);
  runWorkload(createDefaultWorkload(demo.id));

  // The gzipped size is close to linear in the length of the code.
  const complete: Coverage = new Uint8Array(splitter.regionCount).fill(1);
  const [smallest, largest] = [getCoverage(), complete].map((coverage) => ({
    codeLength: splitter.measureCode(coverage),
    size: gzipSync(splitter.createModule(coverage)).length,
  }));
  const slope = (largest.codeLength - smallest.codeLength) / (largest.size - smallest.size);
  const [maxPrimaryLength, maxPatchedLength] = (["defaultScene", "anyScene"] as const).map(
    (scene) => smallest.codeLength + slope * (getBudget(demo)[scene] - RESERVED_BYTES[scene] - smallest.size),
  );

  /** Keeps the coverage of `workload` if it fits. Otherwise returns the coverage that it would have made. */
  function addWorkload(workload: Workload, maxCodeLength: number): Coverage | undefined {
    const earlierCoverage = getCoverage().slice();
    runWorkload(workload);
    if (splitter.measureCode(getCoverage()) <= maxCodeLength) return;
    const excessCoverage = getCoverage().slice();
    getCoverage().set(earlierCoverage);
    return excessCoverage;
  }
  const lessonWorkloads = listLessonWorkloads(demo.id);
  // No patch is filled for an interaction: once a figure has painted, a trap loads them all.
  for (const workload of lessonWorkloads.slice(0, 2).toSpliced(1, 0, createInteractionWorkload(demo.id))) {
    addWorkload(workload, maxPrimaryLength);
  }
  const profiledLength = splitter.measureCode(getCoverage());
  const spareLength = PRIMARY_SPARE_FRACTION * (maxPrimaryLength - profiledLength);
  const primary = splitter.addUntakenBranches(getCoverage(), profiledLength + spareLength);
  getCoverage().set(primary);
  const coverages = [primary];
  if (largest.codeLength > maxPatchedLength) {
    const workloads = [...lessonWorkloads, ...listSceneWorkloads(demo.id)];
    const excessCoverages = workloads.flatMap(
      (workload) => addWorkload(workload, maxPatchedLength - PATCH_SPARE_LENGTH.min) ?? [],
    );
    const patchedLength = Math.min(maxPatchedLength, splitter.measureCode(getCoverage()) + PATCH_SPARE_LENGTH.max);
    const patched = splitter.addUntakenBranches(getCoverage(), patchedLength);
    coverages.push(patched);
    if (excessCoverages.length > 0) {
      const union = patched.map((isKept, index) => Math.max(isKept, ...excessCoverages.map((other) => other[index])));
      coverages.push(splitter.addUntakenBranches(union, splitter.measureCode(union) + PATCH_SPARE_LENGTH.max));
    }
  }
  coverages.push(complete);
  return coverages.map((coverage, index) =>
    index === 0 ? splitter.createModule(coverage) : splitter.createPatch(coverages[index - 1], coverage),
  );
}
