// The workload for each task kind, through Bayescope's JavaScript API.

import { contours, densityGrid, fit, logDensity, type MixtureModel, readTable, update } from "bayescope";
import type { Task } from "../job.ts";
import { createLatentWorkload } from "./latent.ts";
import { createWorkload, measurePolyline, subsample, sum, type Workload } from "./workload.ts";

/** A distribution's parameters, in the alphabetical order of their names. */
const flattenParameters = (distribution: object): number[] =>
  Object.entries(distribution)
    .filter(([name]) => name !== "family")
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([, value]) => [value].flat(2));

export function createBayescopeWorkload(task: Task, columns: Float64Array[], bytes: Uint8Array): Workload {
  switch (task.kind) {
    case "update":
      return createWorkload(
        () => update(task.model as never, columns),
        ({ posterior }) => flattenParameters(posterior),
      );
    case "fit": {
      const labels = Array.from(columns[columns.length - 1]);
      const run = fit(task.model as MixtureModel, columns.slice(0, -1), { algorithm: task.algorithm, seed: 1, labels });
      const getMeans = () => run.state().components.flatMap((c) => (c.family === "gamma" ? c.shape / c.rate : c.mean));
      return { run: () => run.step(), getOutput: getMeans, free: () => run.free() };
    }
    case "latent":
      return createLatentWorkload(task, columns);
    case "grid": {
      const axes = { x: task.x, y: task.y };
      const out = new Float64Array(task.x[2] * (task.y?.[2] ?? 1));
      return createWorkload(
        () => densityGrid(task.distribution as never, axes, out),
        (values) => subsample(values, task.stride),
      );
    }
    case "log-density":
      return createWorkload(
        () => logDensity(task.distribution as never, task.point),
        (value) => [value],
      );
    case "contours":
      return createWorkload(
        () => contours(columns[0], { x: task.x, y: task.y }, task.levels),
        (levels) => levels.map((lines) => sum(lines.map(measurePolyline))),
      );
    case "table":
      return createWorkload(
        () => readTable(bytes),
        (table) => table.columns.map(({ values }) => sum(values as Float64Array)),
      );
  }
}
