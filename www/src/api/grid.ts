// Densities on grids, and their contours.

import { callNumbers } from "./init.ts";
import type { Distribution, Numbers } from "./types.ts";

/** `count` evenly spaced points, at most 4,096, that include both ends. */
export type Axis = readonly [min: number, max: number, count: number];

/**
 * The density, or mass, at each point of a grid, with `x` varying fastest. Leave `y` out for a distribution over one
 * number. A Dirichlet over three categories takes its first two proportions as `x` and `y`.
 * Pass `out` to have it filled and returned, which is faster than making a new array.
 */
export function densityGrid(distribution: Distribution, axes: { x: Axis; y?: Axis }, out?: Float64Array): Float64Array {
  return callNumbers("densityGrid", distribution, axes, out);
}

/**
 * For each level, the lines between the values above it and the rest, as x, y pairs in data coordinates. A closed line
 * repeats its first point; any other ends on the grid's edge. `NaN` counts as lower than every level.
 */
export function contours(grid: Numbers, axes: { x: Axis; y: Axis }, levels: Numbers): Float64Array[][] {
  return callNumbers("contours", grid, axes, levels);
}
