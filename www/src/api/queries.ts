// Questions about a distribution: probabilities, quantiles, samples, and comparisons of two.

import { callNumbers } from "./init.ts";
import type { Distribution, Family } from "./types.ts";

/** The comparison of independent variables A and B. */
export interface Comparison {
  /** P(B > A). */
  probabilityGreater: number;
  /** E max(B − A, 0) and E max(A − B, 0): the losses of choosing A and of choosing B. */
  expectedLoss: [choosingA: number, choosingB: number];
  /** The equal-tailed interval of B − A. */
  differenceInterval: [low: number, high: number];
}

/** P(X ≤ x), for a univariate family or a mixture of such families. */
export function cdf(distribution: Distribution, x: number): number {
  return callNumbers("cdf", distribution, x);
}

/** The least x whose `cdf` is at least `p`. For 0 and 1 it is an end of the support, which may be infinite. */
export function quantile(distribution: Distribution, p: number): number {
  return callNumbers("quantile", distribution, p);
}

/** `count` independent draws, as one column for each coordinate. A `seed` is a 32-bit integer, and makes them repeatable. */
export function sample(distribution: Distribution, count: number, options: { seed?: number } = {}): Float64Array[] {
  return callNumbers("sample", distribution, count, options);
}

/** The member of `family` whose equal-tailed interval of this `mass` is from `low` to `high`. */
export function matchInterval<Name extends "beta" | "gamma" | "gaussian">(
  family: Name,
  low: number,
  high: number,
  mass: number,
): Family<Name> {
  return callNumbers("matchInterval", family, low, high, mass);
}

/** Compares two independent distributions of one family, by quadrature. `mass` is that of the interval, 0.95 if left out. */
export function compare<D extends Family<"beta" | "gamma" | "gaussian" | "student-t">>(
  a: D,
  b: Family<D["family"]>,
  options: { mass?: number } = {},
): Comparison {
  return callNumbers("compare", a, b, options);
}
