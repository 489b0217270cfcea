// How data coordinates map onto a panel's plot area.

import type { Axis, Panel } from "../../generated/engine.js";
import type { Box } from "./surface.ts";

export type Point = [x: number, y: number];

export interface Scale {
  (value: number): number;
  invert(pixel: number): number;
}

export interface Plot {
  box: Box;
  x: Scale;
  y: Scale;
}

function createScale({ min, max }: Axis, start: number, length: number): Scale {
  const slope = length / (max - min);
  const forward = (value: number): number => start + (value - min) * slope;
  return Object.assign(forward, { invert: (pixel: number) => min + (pixel - start) / slope });
}

export function createPlot(box: Box, { x, y }: Panel): Plot {
  return { box, x: createScale(x, box.left, box.width), y: createScale(y, box.top + box.height, -box.height) };
}

export const contains = (box: Box, [x, y]: Point, tolerance = 0): boolean =>
  x >= box.left - tolerance &&
  x <= box.left + box.width + tolerance &&
  y >= box.top - tolerance &&
  y <= box.top + box.height + tolerance;

/** Calls `visit` with the pixel position of each pair in `xy`. */
export function forEachPoint(xy: Float64Array, plot: Plot, visit: (x: number, y: number, index: number) => void): void {
  for (let index = 0; index < xy.length / 2; index++) {
    visit(plot.x(xy[2 * index]), plot.y(xy[2 * index + 1]), index);
  }
}

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(value, max));
