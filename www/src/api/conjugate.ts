// Exact inference and densities.

import { callNumbers } from "./init.ts";
import type { Data, Distribution, Model, Point, Summary, SummaryUpdate, Update } from "./types.ts";

/** The posterior, predictive and evidence of a conjugate model, given columns of data. Empty columns give the prior. */
export function update<M extends Model>(model: M, data: Data): Update<M["kind"]>;
/** The same for any data with this summary. */
export function update<M extends Model>(model: M, summary: Summary<M["kind"]>): SummaryUpdate<M["kind"]>;
export function update(model: Model, data: Data | Summary): Update {
  return callNumbers("update", model, data);
}

/** The log density, or log mass, at a point. It is `-Infinity` outside the support. */
export function logDensity(distribution: Distribution, point: Point): number {
  return callNumbers("logDensity", distribution, point);
}
