// Paints lines, areas, bars, dots, words, images and heat maps.

import type { Mark, MarkVariant } from "../../generated/engine.js";
import { paintHeatMap } from "./heat-map.ts";
import { BASE_FONT_SIZE, getColor, getOpacity, type RenderOptions } from "./render-options.ts";
import { contains, forEachPoint, type Plot } from "./scale.ts";
import { findCrossing, mayCross, type Segment } from "./segment.ts";
import type { Box, PathBuilder, PathStyle, Surface } from "./surface.ts";
import { paintWords } from "./words.ts";

/** The truth is a reference for the data, so its lines and areas recede behind them. */
const TRUTH_OPACITY: Partial<Record<Mark["shape"], number>> = { line: 0.72, area: 0.35 };

type Glyph = (path: PathBuilder, x: number, y: number, radius: number) => void;

export const traceDisc: Glyph = (path, x, y, radius) => path.arc(x, y, radius, 0, 2 * Math.PI);

/** Each list is a stroke or an outline, as pairs of x and y in radii. */
const createGlyph =
  (...strokes: number[][]): Glyph =>
  (path, x, y, radius) => {
    for (const corners of strokes) {
      for (let offset = 0; offset < corners.length; offset += 2) {
        path[offset ? "lineTo" : "moveTo"](x + corners[offset] * radius, y + corners[offset + 1] * radius);
      }
    }
  };

const GLYPHS: Partial<Record<MarkVariant, Glyph>> = {
  cross: createGlyph([-1, -1, 1, 1], [-1, 1, 1, -1]),
  tick: createGlyph([0, -1, 0, 1]),
  square: createGlyph([-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9]),
  triangle: createGlyph([0, -1.35, 1.2, 0.8, -1.2, 0.8]),
  diamond: createGlyph([0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0]),
};

const STROKE_WIDTHS: Partial<Record<MarkVariant, number>> = { ring: 1.5, cross: 1.8, tick: 1.3 };

function getDashPattern(variant: MarkVariant, width: number): number[] | undefined {
  if (variant === "dashed") return [2 + 3 * width, 2 + width];
  return variant === "dotted" ? [0.1, 1.5 + 2 * width] : undefined;
}

function paintDots(surface: Surface, { xy, style, rgba }: Mark, plot: Plot, fill: PathStyle, zoom: number): void {
  const glyph = GLYPHS[style.variant] ?? traceDisc;
  const radius = style.size * zoom;
  const baseStyle = { ...fill, width: (STROKE_WIDTHS[style.variant] ?? 0) * zoom, buttCap: style.variant === "tick" };
  const getPointStyle = (offset: number): PathStyle =>
    rgba
      ? {
          ...baseStyle,
          color: `rgb(${rgba[offset]},${rgba[offset + 1]},${rgba[offset + 2]})`,
          opacity: (fill.opacity * rgba[offset + 3]) / 255,
        }
      : baseStyle;
  // One by one, so that where they overlap they darken.
  forEachPoint(xy, plot, (x, y, index) => {
    if (contains(plot.box, [x, y], radius)) surface.draw(getPointStyle(4 * index), (path) => glyph(path, x, y, radius));
  });
}

/** Continues a path along `segment`, without the parts that lie in `labelBoxes`. */
function traceInterruptedSegment(path: PathBuilder, segment: Segment, labelBoxes: Box[]): void {
  const [x0, y0, x1, y1] = segment;
  const extendPath = (method: "moveTo" | "lineTo", fraction: number): void =>
    path[method](x0 + fraction * (x1 - x0), y0 + fraction * (y1 - y0));
  const crossings = labelBoxes.map((box) => findCrossing(segment, box)).filter((crossing) => crossing !== undefined);
  let tracedFraction = 0;
  for (const [start, end] of crossings.sort(([a], [b]) => a - b)) {
    if (start > tracedFraction) extendPath("lineTo", start);
    tracedFraction = end;
    extendPath("moveTo", end);
  }
  if (tracedFraction < 1) path.lineTo(x1, y1);
}

/** Traces a line, without the parts that lie in `labelBoxes`. */
export function traceLine(path: PathBuilder, xy: Float64Array, plot: Plot, labelBoxes: Box[]): void {
  let x0 = 0;
  let y0 = 0;
  for (let offset = 0; offset < xy.length; offset += 2) {
    const x1 = plot.x(xy[offset]);
    const y1 = plot.y(xy[offset + 1]);
    let isNearLabel = false;
    for (let index = 0; index < labelBoxes.length; index++) isNearLabel ||= mayCross(x0, y0, x1, y1, labelBoxes[index]);
    if (offset === 0) path.moveTo(x1, y1);
    else if (isNearLabel) traceInterruptedSegment(path, [x0, y0, x1, y1], labelBoxes);
    else path.lineTo(x1, y1);
    x0 = x1;
    y0 = y1;
  }
}

/** A line is interrupted where it passes through one of `labelBoxes`, which must not overlap. */
export function paintMark(
  surface: Surface,
  mark: Mark,
  plot: Plot,
  renderOptions: RenderOptions,
  labelBoxes: Box[] = [],
): void {
  const { shape, style, xy, rgba } = mark;
  const zoom = renderOptions.fontSize / BASE_FONT_SIZE;
  const emphasis = (style.role === "truth" && renderOptions.highlight !== "truth" && TRUTH_OPACITY[shape]) || 1;
  const fill = { color: getColor(style, renderOptions), opacity: emphasis * getOpacity(style, renderOptions) };
  const tracePath = (path: PathBuilder): void => traceLine(path, xy, plot, shape === "line" ? labelBoxes : []);
  const getCorners = (offset: number): number[] => [
    plot.x(xy[offset]),
    plot.y(xy[offset + 1]),
    plot.x(xy[offset + 2]),
    plot.y(xy[offset + 3]),
  ];

  if (shape === "line" && style.size > 0) {
    const width = style.size * zoom;
    surface.draw(
      { ...fill, width, dash: getDashPattern(style.variant, width), buttCap: style.variant === "dashed" },
      tracePath,
    );
  } else if (shape === "area") surface.draw(fill, tracePath);
  else if (shape === "dots") paintDots(surface, mark, plot, fill, zoom);
  else if (shape === "words") paintWords(surface, mark, plot, fill, renderOptions.texts);
  else if (shape === "bars") {
    surface.draw(fill, (path) => {
      for (let offset = 0; offset < xy.length; offset += 4) {
        const [x0, y0, x1, y1] = getCorners(offset);
        path.rect(x0, y0, x1 - x0, y1 - y0);
      }
    });
  } else if (rgba) {
    const [left, bottom, right, top] = getCorners(0);
    const box = { left, top, width: right - left, height: bottom - top };
    if (shape === "heatmap") paintHeatMap(surface, mark, box, renderOptions);
    else surface.image(rgba, style.size, box, fill.opacity);
  }
}
