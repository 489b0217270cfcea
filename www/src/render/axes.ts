// Lays out and paints a panel's grid, axes and their labels.

import type { Axis, Panel } from "../../generated/engine.js";
import { createCache } from "../i18n/cache.ts";
import { type RenderOptions, resolvePalette } from "./render-options.ts";
import { clamp, createPlot, type Plot } from "./scale.ts";
import type { Surface } from "./surface.ts";
import { drawText, getSmallFontSize, measureWidth, truncateText } from "./text.ts";
import { computeTicks, type TickSet } from "./ticks.ts";

type Orientation = "horizontal" | "vertical";

/** A title that is too long shrinks to this fraction of the font size before it is truncated. */
const MIN_TITLE_SCALE = 0.75;
/** The left margin takes at most this fraction of a panel's width. */
const MAX_MARGIN_FRACTION = 0.5;

/** Every frame needs an axis's ticks for its layout, and again to paint them. */
const getCachedTicks = createCache<TickSet>(200);

/** The ticks of an axis that is `length` pixels long. */
function listTicks(
  axis: Axis,
  orientation: Orientation,
  length: number,
  { texts, fontSize }: RenderOptions,
): { values: number[]; labels: string[][]; note: string } {
  if (axis.ticks === "none") return { values: [], labels: [], note: "" };
  if (axis.names.length > 0) {
    const values = [...axis.names.keys()].filter((index) => index >= axis.min && index <= axis.max);
    return { values, labels: values.map((value) => texts.formatRuns(axis.names[value])), note: "" };
  }
  const [spacing, maxLength] = orientation === "vertical" ? [4, 6] : [5.2, 7];
  const min = axis.tickMin ?? axis.min;
  const tickedLength = (length * (axis.max - min)) / (axis.max - axis.min);
  const count = Math.max(2.5, tickedLength / (fontSize * spacing));
  const ticks = getCachedTicks(`${axis.ticks} ${min} ${axis.max} ${count} ${maxLength}`, () =>
    computeTicks({ ...axis, min }, count, maxLength),
  );
  return { ...ticks, labels: ticks.labels.map((label) => [label]) };
}

/** An upper estimate, in ems, which keeps the layout independent of the font. */
const estimateWidth = (runs: string[]): number =>
  [...runs.join("")].reduce((sum, character) => sum + (character === "." ? 0.32 : character > "\u3000" ? 1 : 0.66), 0);

/**
 * The left margin fits five digits, and grows for longer tick labels. To keep a plot still while its ticks change, pass
 * its previous margin as `minLeft`.
 */
export function computePlotArea(
  panel: Panel,
  width: number,
  height: number,
  renderOptions: RenderOptions,
  minLeft = 0,
): Plot {
  const { x, y } = panel;
  const toPixels = (length: number): number => Math.round(length * renderOptions.fontSize);
  const padding = toPixels(0.7);
  const top = y.label.key ? toPixels(1.8) : padding;
  const plotHeight = Math.max(1, height - top - (x.ticks === "none" && !x.label.key ? padding : toPixels(3.1)));
  const labelWidth = Math.max(3, ...listTicks(y, "vertical", plotHeight, renderOptions).labels.map(estimateWidth));
  const margin = Math.max(minLeft, toPixels(0.92 * labelWidth + 0.6));
  const left = y.ticks === "none" ? padding : Math.min(margin, Math.round(MAX_MARGIN_FRACTION * width));
  return createPlot({ left, top, width: Math.max(1, width - left - padding), height: plotHeight }, panel);
}

export function paintAxis(
  surface: Surface,
  axis: Axis,
  orientation: Orientation,
  plot: Plot,
  renderOptions: RenderOptions,
): void {
  const { texts, fontSize } = renderOptions;
  const isVertical = orientation === "vertical";
  const { colors } = resolvePalette(renderOptions);
  const { left, top, width, height } = plot.box;
  const bottom = top + height;
  const panelWidth = left + width + 0.65 * fontSize;
  const length = isVertical ? height : width;
  const tickStyle = { color: colors.faint, opacity: 1, size: getSmallFontSize(fontSize) };
  const drawLines = (color: string, positions: number[], isHorizontal: boolean): void =>
    surface.draw({ color, opacity: 1 }, (path) => {
      for (const position of positions) {
        if (isHorizontal) path.rect(left, Math.round(position), width, 1);
        else path.rect(Math.round(position), top, 1, height);
      }
    });
  const clampCenter = (center: number, textWidth: number): number =>
    clamp(center, textWidth / 2, panelWidth - textWidth / 2);

  const { values, labels: fullLabels, note } = listTicks(axis, orientation, length, renderOptions);
  const isCategorical = axis.names.length > 0;
  const positions = values.map(isVertical ? plot.y : plot.x);
  if (!isCategorical) drawLines(colors.grid, positions, isVertical);
  if (axis.ticks !== "none") drawLines(colors.border, [isVertical ? left : bottom], !isVertical);

  const maxNameWidth = isVertical
    ? left - 0.4 * fontSize
    : Math.max(fontSize * 4, length / values.length - fontSize / 2);
  const labels = fullLabels.map((runs) =>
    isCategorical ? truncateText(surface, runs, tickStyle.size, maxNameWidth) : runs,
  );
  const widths = labels.map((runs) => measureWidth(surface, runs, tickStyle.size));
  const requiredSpacing = isVertical ? fontSize * 1.1 : Math.max(...widths) + fontSize / 2;
  const spacing = Math.min(...positions.slice(1).map((position, index) => Math.abs(position - positions[index])));
  const labelStride = Math.max(1, Math.ceil(requiredSpacing / spacing));
  let previousRight = 0;
  for (let index = 0; index < labels.length; index += labelStride) {
    const center = clampCenter(positions[index], widths[index]);
    if (isVertical) drawText(surface, labels[index], left - fontSize * 0.4, positions[index], tickStyle, 1);
    else if (center - widths[index] / 2 >= previousRight) {
      drawText(surface, labels[index], center, bottom + fontSize, tickStyle);
      previousRight = center + widths[index] / 2 + 2;
    }
  }

  // The vertical axis's title is set horizontally above it, where the panel's whole width is available.
  if (!axis.label.key && !note) return;
  const [firstRun, ...otherRuns] = texts.formatRuns(axis.label);
  const label = [isVertical ? `↑ ${firstRun}` : firstRun, ...otherRuns];
  const suffix = note ? ["", ` (${note})`] : [];
  const fittingSize = Math.floor((fontSize * panelWidth) / measureWidth(surface, [...label, ...suffix], fontSize));
  const size = clamp(fittingSize, Math.round(fontSize * MIN_TITLE_SCALE), fontSize);
  const runs = [...truncateText(surface, label, size, panelWidth - surface.measure(suffix.join(""), size)), ...suffix];
  const titleStyle = { ...tickStyle, size };
  const center = clampCenter(left + width / 2, measureWidth(surface, runs, size));
  if (isVertical) drawText(surface, runs, 0, fontSize * 0.6, titleStyle, 0);
  else drawText(surface, runs, center, bottom + fontSize * 2.25, titleStyle);
}
