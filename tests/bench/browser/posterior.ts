// Times samplePosterior inside Chromium. The time includes preparing the data and diagnosing the draws.

import { init, samplePosterior } from "bayescope";
import type { PosteriorMeasurement, PosteriorTask } from "../posterior-task.ts";

/** V8 optimizes a function in the background, after it has run for a while. The peers are compiled before they are timed. */
const JIT_WARMUP_MS = 1000;

export async function measurePosterior(task: PosteriorTask): Promise<PosteriorMeasurement> {
  await init();
  const values = new Float64Array(await (await fetch(task.file)).arrayBuffer());
  const rowCount = values.length / task.columnCount;
  const data = Array.from({ length: task.columnCount }, (_, i) => values.subarray(i * rowCount, (i + 1) * rowCount));
  const options = { chains: task.chains, warmup: task.warmup, draws: task.draws, seed: 1 };
  const deadline = performance.now() + JIT_WARMUP_MS + task.minMilliseconds;
  let milliseconds = Infinity;
  while (true) {
    const start = performance.now();
    const { parameters } = samplePosterior(task.model, data, options);
    milliseconds = Math.min(milliseconds, performance.now() - start);
    if (performance.now() < deadline) continue;
    const summaries = Object.entries(parameters)
      .filter(([name]) => task.model.kind !== "neural-network" || name.startsWith("f["))
      .map(([, summary]) => summary);
    return {
      milliseconds,
      means: summaries.map(({ mean }) => mean),
      sds: summaries.map(({ sd }) => sd),
      bulkEffectiveSizes: summaries.map(({ essBulk }) => essBulk),
    };
  }
}
