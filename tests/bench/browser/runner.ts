// The benchmark's runner inside Chromium.

import { init } from "bayescope";
import type { Implementation, Task } from "../job.ts";
import { createBaselineWorkload } from "./baselines.ts";
import { createBayescopeWorkload } from "./bayescope.ts";
import type { Workload } from "./workload.ts";

const workloads = new Map<Implementation, Workload>();

export async function prepare(implementation: Implementation, task: Task): Promise<number[]> {
  await init();
  const buffer = task.file ? await (await fetch(task.file)).arrayBuffer() : new ArrayBuffer(0);
  const columnBytes = buffer.byteLength / (task.columnCount ?? 1);
  const columns = Array.from(
    { length: task.columnCount ?? 0 },
    (_, i) => new Float64Array(buffer, i * columnBytes, columnBytes / 8),
  );
  workloads.get(implementation)?.free?.();
  const createWorkload = implementation === "Bayescope" ? createBayescopeWorkload : createBaselineWorkload;
  const workload = createWorkload(task, columns, new Uint8Array(buffer));
  workloads.set(implementation, workload);
  await measureTime(implementation, task.warmupCount);
  return Array.from(workload.getOutput());
}

export async function measureTime(implementation: Implementation, repetitions: number): Promise<number> {
  const { run } = workloads.get(implementation) as Workload;
  const start = performance.now();
  for (let i = 0; i < repetitions; i++) {
    const pending = run();
    if (pending instanceof Promise) await pending;
  }
  return performance.now() - start;
}
