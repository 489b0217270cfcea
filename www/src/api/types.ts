// The types of arguments and results. Those of distributions and models are generated from Rust.

import type { Distribution, Family, Model } from "../../generated/numbers.js";

export type { Distribution, Family, Model };

/** Numbers, in an array or a typed array. */
export type Numbers = readonly number[] | Float64Array | Float32Array | Int32Array | Uint32Array | Uint8Array;

/** Data as columns of equal length: `[xs]`, `[xs, ys]`, …. */
export type Data = readonly Numbers[];

/** A vector; a matrix for `wishart`; a vector and a matrix for `gaussian-wishart`. */
export type Point = Numbers | readonly Numbers[] | readonly [Numbers, readonly Numbers[]];

interface PredictiveFamilies {
  bernoulli: "bernoulli";
  categorical: "categorical";
  poisson: "negative-binomial";
  "gaussian-mean": "gaussian";
  "gaussian-precision": "student-t";
  gaussian: "student-t";
  "mv-gaussian-mean": "mv-gaussian";
  "mv-gaussian-precision": "mv-student-t";
  "mv-gaussian": "mv-student-t";
  "linear-regression": "regression";
}

/** The result of conditioning a model of the given kind on data. */
export interface Update<Kind extends Model["kind"] = Model["kind"]> {
  /** The number of observations. */
  n: number;
  /** The posterior over the parameters. It can serve as the next prior. */
  posterior: Extract<Model, { kind: Kind }>["prior"];
  /** The distribution of the next observation. */
  predictive: Family<PredictiveFamilies[Kind]>;
  /** ln p(data), with every constant included. */
  logEvidence: number;
}

/** What `update` accepts in place of data. `sd` is on n − 1 degrees of freedom, and may be left out if `n` is below 2. */
export type Summary<Kind extends Model["kind"] = Model["kind"]> = Kind extends "bernoulli" | "poisson"
  ? { n: number; sum: number }
  : Kind extends "categorical"
    ? { counts: Numbers }
    : Kind extends "gaussian-mean" | "gaussian-precision" | "gaussian"
      ? { n: number; mean: number; sd?: number }
      : never;

/** The result of conditioning on a summary. A Poisson model's evidence needs the individual counts. */
export type SummaryUpdate<Kind extends Model["kind"]> = Kind extends "poisson"
  ? Omit<Update<Kind>, "logEvidence">
  : Update<Kind>;
