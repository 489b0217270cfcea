// Finds what was painted under a pointer, without waiting for the engine.

import type { ColorRole, Mark, Panel } from "../../generated/engine.js";
import { clamp, forEachPoint, type Plot, type Point } from "./scale.ts";

function hitsMark({ shape, xy }: Mark, plot: Plot, [px, py]: Point, radius: number): boolean {
  let hit = false;
  let [x0, y0] = [plot.x(xy[xy.length - 2]), plot.y(xy[xy.length - 1])];
  forEachPoint(xy, plot, (x, y, index) => {
    const [dx, dy] = [x0 - x, y0 - y];
    if (shape === "dots") hit ||= Math.hypot(px - x, py - y) <= radius;
    else if (shape === "bars") hit ||= index % 2 === 1 && px < x !== px < x0 && py < y !== py < y0;
    else if (shape === "area") hit = hit !== (py < y !== py < y0 && px < x + ((py - y) * dx) / dy);
    else if (shape === "line" && index > 0) {
      const fraction = clamp(((px - x) * dx + (py - y) * dy) / (dx * dx + dy * dy), 0, 1);
      hit ||= Math.hypot(px - x - fraction * dx, py - y - fraction * dy) <= radius;
    }
    [x0, y0] = [x, y];
  });
  return hit;
}

/** The role of the frontmost mark at `point`. */
export const findRole = (panel: Panel, plot: Plot, point: Point): ColorRole | undefined =>
  panel.marks.findLast(
    (mark) => !["faint", "paper", "text"].includes(mark.style.role) && hitsMark(mark, plot, point, 4),
  )?.style.role;

export const hitsHandle = ({ handles }: Panel, plot: Plot, point: Point, radius: number): boolean =>
  handles.some(({ x, y }) => Math.hypot(plot.x(x) - point[0], plot.y(y) - point[1]) <= radius);

/** Whether a press at `point` would drag a data point. */
export const hitsPoint = ({ click, marks }: Panel, plot: Plot, point: Point, radius: number): boolean =>
  click === "add" &&
  marks.some(
    (mark) =>
      mark.shape === "dots" && ["data", "cluster"].includes(mark.style.role) && hitsMark(mark, plot, point, radius),
  );
