// Where a line segment crosses a box.

import type { Box } from "./surface.ts";

export type Segment = [x0: number, y0: number, x1: number, y1: number];

/** A test that rejects most segments without dividing: whether the bounds of the segment and `box` overlap. */
export const mayCross = (x0: number, y0: number, x1: number, y1: number, box: Box): boolean =>
  (x0 >= box.left || x1 >= box.left) &&
  (y0 >= box.top || y1 >= box.top) &&
  (x0 <= box.left + box.width || x1 <= box.left + box.width) &&
  (y0 <= box.top + box.height || y1 <= box.top + box.height);

/** The fractions of `segment` at which it enters and leaves `box`, by the Liang–Barsky algorithm. */
export function findCrossing(segment: Segment, { left, top, width, height }: Box): [number, number] | undefined {
  const dx = segment[2] - segment[0] || 1e-9;
  const dy = segment[3] - segment[1] || 1e-9;
  const atLeft = (left - segment[0]) / dx;
  const atTop = (top - segment[1]) / dy;
  const start = Math.max(0, atLeft + Math.min(0, width / dx), atTop + Math.min(0, height / dy));
  const end = Math.min(1, atLeft + Math.max(0, width / dx), atTop + Math.max(0, height / dy));
  return start < end ? [start, end] : undefined;
}
