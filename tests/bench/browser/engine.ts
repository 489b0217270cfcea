// Measures the engine without the element, on the main thread, where its WebAssembly memory is accessible.

import instantiate, { Session } from "../../../www/generated/engine.js";
import { getHashedPath, parseBuildId } from "../../../www/src/engine/asset-path.ts";
import { findEngineFiles } from "../../../www/src/engine/catalog.ts";
import { applyPatch } from "../../../www/src/engine/code-section.ts";
import { getEnginePaths } from "../../../www/src/engine/engine-paths.ts";

async function loadEngine(demo: string) {
  const buildId = parseBuildId(await (await fetch("/dist/element.js")).text());
  if (!buildId) throw new Error("dist/element.js has no build id; run `cargo xtask build`");
  const fetchFile = async (path: string) =>
    new Uint8Array(await (await fetch(`/dist/${getHashedPath(path, buildId)}`)).arrayBuffer());
  const files = await Promise.all(getEnginePaths(findEngineFiles(demo)).map(fetchFile));
  return instantiate({ module_or_path: files.reduce(applyPatch) });
}

function measureBestTime(trialCount: number, run: () => void): number {
  let bestMs = Infinity;
  for (let i = 0; i < trialCount; i++) {
    const startMs = performance.now();
    run();
    bestMs = Math.min(bestMs, performance.now() - startMs);
  }
  return bestMs;
}

function openSessionWithPoints(demo: string, pointCount: number, key = "n"): Session {
  const session = Session.open(demo);
  session.set(key, 0, Float64Array.of(pointCount), false, false);
  return session;
}

function computeFrame(session: Session, step: number): void {
  const t = Math.min(step, session.metadata().stepCount);
  while (session.computeToward(t, 1000) < 1);
  session.frame(t);
}

/**
 * The time to sample the data, run inference up to `step` and compute its frame, and the resulting memory size. The
 * parameter `key` gives the size of the data.
 */
export async function measureCost(demo: string, pointCount: number, step: number, key: string) {
  const { memory } = await loadEngine(demo);
  const ms = measureBestTime(2, () => {
    const session = openSessionWithPoints(demo, pointCount, key);
    computeFrame(session, step);
    session.free();
  });
  return { ms, bytes: memory.buffer.byteLength };
}

/** The module's memory with a mixture fitted to two columns of loaded data. */
export async function measureFitMemory(url: string): Promise<number> {
  const { memory } = await loadEngine("gaussian-mixture");
  const values = new Float64Array(await (await fetch(url)).arrayBuffer());
  const session = Session.open("gaussian-mixture");
  session.load(["x", "y"], [], [values.subarray(0, values.length / 2), values.subarray(values.length / 2)]);
  computeFrame(session, Infinity);
  return memory.buffer.byteLength;
}

/** The time to compute each step's frame after that of step 0. Points in panel `hiddenPanelId` are not rasterized. */
export async function measureSeekTimes(demo: string, steps: number[], hiddenPanelId?: string): Promise<number[]> {
  await loadEngine(demo);
  const session = openSessionWithPoints(demo, Math.max(...steps));
  const visiblePanelIds = session.frame(0).panels.flatMap(({ id }) => (id === hiddenPanelId ? [] : id));
  session.resize(visiblePanelIds, new Float64Array(2 * visiblePanelIds.length).fill(300), 1);
  const measureSeek = (step: number): number => {
    computeFrame(session, 0);
    return measureBestTime(1, () => session.frame(step));
  };
  const rounds = Array.from({ length: 100 }, () => steps.map(measureSeek));
  return steps.map((_, index) => Math.min(...rounds.map((times) => times[index])));
}
