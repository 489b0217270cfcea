// Finds space for text in a plot: near its anchor, clear of earlier text, and over as little of the marks as possible.

import type { Mark, Panel } from "../../generated/engine.js";
import { clamp, type Plot, type Point } from "./scale.ts";
import { findCrossing, mayCross, type Segment } from "./segment.ts";
import type { Box } from "./surface.ts";

/** The cost of covering each kind of mark, as the distance in pixels that text would move to avoid it. */
const COSTS = { marker: 200, curve: 60, faintCurve: 4, dots: 8 };
/** The cost of each step down the order of preference of the anchors. */
const RANK_COST = 6;
/** The cost of each pixel between the text and its anchor. */
const GAP_COST = 1.5;
/** The cost of each unit of distance between two of `DIRECTIONS`. */
const TURN_COST = 7;
/** Beyond this count a mark's dots are a cloud, which text cannot avoid. */
const MAX_AVOIDED_DOTS = 500;

/** Sixteen points on the perimeter of the square from −1 to 1. */
const DIRECTIONS = [-1, -0.5, 0, 0.5].flatMap((along): Point[] => [
  [along, -1],
  [1, along],
  [-along, 1],
  [-1, -along],
]);

interface Obstacle {
  cost: number;
  /** How far the mark extends around its segments. */
  radius: number;
  segments: Segment[];
}

export interface PlacementRequest {
  /** In pixels, in order of preference. */
  anchors: Point[];
  width: number;
  height: number;
  /** The preferred side of the anchor. Undefined, the text is centered on it, as a contour's label is. */
  direction?: Point;
  /** The distances from the anchor to try. */
  gaps: number[];
  getExtraCost?(box: Box): number;
}

const intersects = (a: Box, b: Box): boolean =>
  a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

export const padBox = ({ left, top, width, height }: Box, padding: number): Box => ({
  left: left - padding,
  top: top - padding,
  width: width + 2 * padding,
  height: height + 2 * padding,
});

/** The segments of a line, or of dots that extend `halfHeight` up and down, whose bounds reach into `area`. */
function findSegments({ shape, xy }: Pick<Mark, "shape" | "xy">, halfHeight: number, plot: Plot, area: Box): Segment[] {
  const isDots = shape === "dots";
  const segments: Segment[] = [];
  let x0 = 0;
  let y0 = 0;
  for (let offset = 0; offset < xy.length; offset += 2) {
    const x1 = plot.x(xy[offset]);
    const y1 = plot.y(xy[offset + 1]) + halfHeight;
    if (isDots) {
      x0 = x1;
      y0 = y1 - 2 * halfHeight;
    }
    if ((isDots || offset > 0) && mayCross(x0, y0, x1, y1, area)) segments.push([x0, y0, x1, y1]);
    x0 = x1;
    y0 = y1;
  }
  return segments;
}

/** The parts of a panel's handles and marks that reach into `searchArea`. */
function findObstacles({ marks, handles }: Panel, plot: Plot, zoom: number, searchArea: Box): Obstacle[] {
  const obstacles: Obstacle[] = [];
  const addObstacle = (mark: Pick<Mark, "shape" | "xy">, cost: number, radius: number, halfHeight = 0): void => {
    const segments = findSegments(mark, halfHeight, plot, padBox(searchArea, radius));
    if (segments.length > 0) obstacles.push({ cost, radius, segments });
  };
  for (const { x, y } of handles) addObstacle({ shape: "dots", xy: Float64Array.of(x, y) }, COSTS.marker, 8 * zoom);
  for (const mark of marks) {
    const { shape, style, xy } = mark;
    const isDots = shape === "dots";
    // The background of a minimap.
    const isInset = shape === "area" && style.role === "paper";
    if (isDots ? xy.length > 2 * MAX_AVOIDED_DOTS : shape !== "line" && !isInset) continue;
    const tickRadius = isDots && style.variant === "tick" ? style.size * zoom : 0;
    const isMarker = isInset || (isDots && xy.length <= 4);
    const isBold = isDots ? tickRadius > 0 : style.opacity > 0.55;
    const cost = isMarker ? COSTS.marker : isBold ? COSTS.curve : isDots ? COSTS.dots : COSTS.faintCurve;
    addObstacle(mark, cost, tickRadius ? zoom / 2 : (isDots ? 0.7 : 0.5) * style.size * zoom, tickRadius);
  }
  return obstacles;
}

export class LabelPlacer {
  /** The text placed so far. */
  readonly boxes: Box[] = [];
  readonly #area: Box;
  readonly #findObstacles: (searchArea: Box) => Obstacle[];

  constructor(panel: Panel, plot: Plot, zoom: number) {
    this.#area = plot.box;
    this.#findObstacles = (searchArea) => findObstacles(panel, plot, zoom, searchArea);
  }

  /** Reserves the box of least cost. It is undefined if every candidate overlaps earlier text. */
  place({ anchors, width, height, direction, gaps, getExtraCost }: PlacementRequest): Box | undefined {
    const area = this.#area;
    let best: Box | undefined;
    let minCost = Infinity;
    const sides = direction
      ? [direction, ...DIRECTIONS].map(([dx, dy]) => ({
          dx,
          dy,
          turnCost: TURN_COST * Math.sqrt((dx - direction[0]) ** 2 + (dy - direction[1]) ** 2),
        }))
      : [{ dx: 0, dy: 0, turnCost: 0 }];
    for (const [rank, [x, y]] of anchors.entries()) {
      if (RANK_COST * rank >= minCost) break;
      const searchArea = padBox(
        { left: x - width, top: y - height, width: 2 * width, height: 2 * height },
        Math.max(...gaps),
      );
      const obstacles = this.#findObstacles(searchArea);
      for (const gap of direction ? gaps : [0]) {
        for (const { dx, dy, turnCost } of sides) {
          const offsetCost = RANK_COST * rank + GAP_COST * gap + turnCost;
          if (offsetCost >= minCost) continue;
          const left = x + dx * (width / 2 + gap) - width / 2;
          const top = y + dy * (height / 2 + gap) - height / 2;
          const box = {
            // Text that is wider than the plot extends to the left, where the axis leaves a margin.
            left: Math.min(Math.max(left, area.left), area.left + area.width - width),
            top: clamp(top, area.top, area.top + area.height - height),
            width,
            height,
          };
          let cost = offsetCost + Math.sqrt((box.left - left) ** 2 + (box.top - top) ** 2) / 2;
          if (cost >= minCost || this.boxes.some((other) => intersects(box, other))) continue;
          for (const obstacle of obstacles) {
            if (cost >= minCost) break;
            const padded = padBox(box, obstacle.radius);
            if (obstacle.segments.some((segment) => findCrossing(segment, padded))) cost += obstacle.cost;
          }
          if (cost < minCost) cost += getExtraCost?.(box) ?? 0;
          if (cost < minCost) [best, minCost] = [box, cost];
        }
      }
    }
    if (best) this.boxes.push(best);
    return best;
  }
}
