// Paints an author's annotations as callouts: a box of text in free space, with a line to the point that it is about.

import type { ColorRole, Mark, Panel } from "../../generated/engine.js";
import { isolateText } from "../i18n/bidi.ts";
import { findRole } from "./hit.ts";
import { type LabelPlacer, padBox } from "./label-placer.ts";
import { traceDisc, traceLine } from "./marks.ts";
import { getColor, type RenderOptions, resolvePalette } from "./render-options.ts";
import { clamp, contains, type Plot, type Point } from "./scale.ts";
import { findCrossing } from "./segment.ts";
import type { Box, PathBuilder, Surface } from "./surface.ts";
import { drawText, measureWidth } from "./text.ts";
import { wrapText } from "./wrap.ts";

export interface Annotation {
  panel: string;
  /** In data coordinates. Without `x`, the callout is in a free corner. */
  x?: number;
  /** Without `y`, the callout points at the curve of `ink`. */
  y?: number;
  ink?: ColorRole;
  text: string;
}

/** Lengths in units of the font size. */
const METRICS = { line: 1.3, padding: 0.45, margin: 0.25, minWidth: 9, maxWidth: 17, gaps: [1.2, 2.2, 3.5, 5, 7, 10] };
/** The costs, in the units of `LabelPlacer`, of covering a mark at one sample point, and of a leader through a label. */
const COSTS = { coveredSample: 14, crossedLabel: 50 };

/** The heights at which a line, or the top of a bar, passes `x`. */
function listHeights({ shape, xy }: Mark, x: number): number[] {
  const heights: number[] = [];
  for (let offset = 0; offset + 3 < xy.length; offset += shape === "bars" ? 4 : 2) {
    const [x0, y0, x1, y1] = xy.subarray(offset, offset + 4);
    if (x0 === x1 ? x0 !== x : (x - x0) * (x - x1) > 0) continue;
    heights.push(shape === "bars" ? Math.max(y0, y1) : y0 + (y1 - y0) * (x0 === x1 ? 0.7 : (x - x0) / (x1 - x0)));
  }
  return heights;
}

/** The top of the boldest curve or bar of `role` at `x`, or else the dot of that role that is nearest to `x`. */
function findPointOnMarks({ marks }: Panel, role: ColorRole, x: number): Point | undefined {
  const getWeight = ({ style }: Mark): number => style.size * style.opacity;
  // Before any data, the posterior is drawn as the prior.
  const roles = role === "posterior" ? [role, "prior"] : [role];
  const candidates = roles.flatMap((candidate) =>
    marks.filter(({ style }) => style.role === candidate).sort((a, b) => getWeight(b) - getWeight(a)),
  );
  for (const mark of candidates.filter(({ shape }) => shape === "line" || shape === "bars")) {
    const heights = listHeights(mark, x);
    if (heights.length > 0) return [x, Math.max(...heights)];
  }
  let nearest: Point | undefined;
  for (const { xy } of candidates.filter(({ shape }) => shape === "dots")) {
    for (let offset = 0; offset < xy.length; offset += 2) {
      const improvement = nearest ? Math.abs(nearest[0] - x) - Math.abs(xy[offset] - x) : 1;
      if (improvement > 0 || (improvement === 0 && nearest && xy[offset + 1] > nearest[1]))
        nearest = [xy[offset], xy[offset + 1]];
    }
  }
  return nearest;
}

/** The pixel that `annotation` points at, if it has one inside the plot area. */
function findAnchor({ x, y, ink = "posterior" }: Annotation, panel: Panel, plot: Plot): Point | undefined {
  if (x === undefined) return;
  const toCoordinate = (axis: "x" | "y", value: number): number =>
    panel[axis].ticks === "log" ? Math.log10(value) : value;
  const point =
    y === undefined ? findPointOnMarks(panel, ink, toCoordinate("x", x)) : [toCoordinate("x", x), toCoordinate("y", y)];
  const pixel: Point | undefined = point && [plot.x(point[0]), plot.y(point[1])];
  return pixel && contains(plot.box, pixel, 1) ? pixel : undefined;
}

const findNearestPoint = (box: Box, [x, y]: Point): Point => [
  clamp(x, box.left, box.left + box.width),
  clamp(y, box.top, box.top + box.height),
];

function traceRoundedBox(path: PathBuilder, { left, top, width, height }: Box, radius: number): void {
  const SEGMENTS_PER_CORNER = 4;
  for (let corner = 0; corner <= 4; corner++) {
    const centerX = left + (corner % 4 === 1 || corner === 2 ? radius : width - radius);
    const centerY = top + (corner % 4 < 2 ? height - radius : radius);
    for (let index = 0; index <= (corner < 4 ? SEGMENTS_PER_CORNER : 0); index++) {
      const angle = ((corner + index / SEGMENTS_PER_CORNER) * Math.PI) / 2;
      path[corner + index ? "lineTo" : "moveTo"](
        centerX + radius * Math.cos(angle),
        centerY + radius * Math.sin(angle),
      );
    }
  }
}

export function paintCallout(
  surface: Surface,
  annotation: Annotation,
  panel: Panel,
  plot: Plot,
  placer: LabelPlacer,
  renderOptions: RenderOptions,
): void {
  const size = renderOptions.fontSize;
  const { colors } = resolvePalette(renderOptions);
  const area = plot.box;
  const inset = (METRICS.padding + METRICS.margin) * size;
  const maxTextWidth = clamp(0.42 * area.width, METRICS.minWidth * size, METRICS.maxWidth * size);
  const lines = wrapText(surface, [annotation.text], size, maxTextWidth).map(([line]) => [isolateText(line.trim())]);
  const width = Math.max(0, ...lines.map((runs) => measureWidth(surface, runs, size))) + 2 * inset;
  const height = (lines.length * METRICS.line - 0.3) * size + 2 * inset;

  const anchor = findAnchor(annotation, panel, plot);
  const labelBoxes = [...placer.boxes];
  const getExtraCost = (box: Box): number => {
    const samples = [0.1, 0.5, 0.9].flatMap((across) =>
      [0.15, 0.85].map((down): Point => [box.left + across * width, box.top + down * height]),
    );
    const coverCost = COSTS.coveredSample * samples.filter((sample) => findRole(panel, plot, sample)).length;
    if (!anchor) return coverCost;
    if (contains(box, anchor, size / 2)) return Infinity;
    const crossed = labelBoxes.filter((label) => findCrossing([...anchor, ...findNearestPoint(box, anchor)], label));
    return coverCost + COSTS.crossedLabel * crossed.length;
  };
  const request = { width, height, gaps: METRICS.gaps.map((gap) => gap * size), getExtraCost };
  const cornersAndEdges = [0, 1, 0.5].flatMap((down) =>
    [1, 0, 0.5].map(
      (across): Point => [
        area.left + width / 2 + across * (area.width - width),
        area.top + height / 2 + down * (area.height - height),
      ],
    ),
  );
  // An author's text is never omitted: with no free space, it covers labels.
  const outerBox = (anchor && placer.place({ ...request, anchors: [anchor], direction: [1, -1] })) ??
    placer.place({ ...request, anchors: cornersAndEdges }) ?? { left: area.left, top: area.top, width, height };
  const box = padBox(outerBox, -METRICS.margin * size);

  const color = annotation.ink ? getColor({ role: annotation.ink, cluster: 0 }, renderOptions) : colors.text;
  if (anchor) {
    const [endX, endY] = findNearestPoint(padBox(box, -size / 4), anchor);
    const leader = Float64Array.of(...[anchor, [endX, endY]].flatMap(([x, y]) => [plot.x.invert(x), plot.y.invert(y)]));
    surface.draw({ color, opacity: 0.8, width: size / 12 }, (path) => traceLine(path, leader, plot, labelBoxes));
    surface.draw({ color: colors.paper, opacity: 1 }, (path) => traceDisc(path, ...anchor, size / 3));
    surface.draw({ color, opacity: 1 }, (path) => traceDisc(path, ...anchor, size / 4.5));
  }
  const traceBox = (path: PathBuilder): void => traceRoundedBox(path, box, 0.45 * size);
  surface.draw({ color: colors.paper, opacity: 1 }, traceBox);
  surface.draw({ color, opacity: 0.45, width: size / 12 }, traceBox);
  for (const [index, runs] of lines.entries()) {
    const centerY = outerBox.top + inset + (0.5 + index * METRICS.line) * size;
    drawText(surface, runs, outerBox.left + inset, centerY, { color: colors.text, opacity: 1, size }, 0);
  }
}
