// Places and paints a panel's labels.

import type { MarkVariant, Panel, Style } from "../../generated/engine.js";
import type { LabelPlacer } from "./label-placer.ts";
import { getColor, getOpacity, type RenderOptions, resolvePalette } from "./render-options.ts";
import { contains, forEachPoint, type Plot, type Point } from "./scale.ts";
import type { Box, Surface } from "./surface.ts";
import { drawText, getSmallFontSize, measureWidth } from "./text.ts";

const ANCHOR_DIRECTIONS: Partial<Record<MarkVariant, Point>> = {
  above: [0, -1],
  below: [0, 1],
  left: [-1, 0],
  right: [1, 0],
};
/** The distances that a label may keep from its anchor, in units of its font size. */
const GAPS = [0.2, 0.7, 1.2, 1.9];

export interface PlacedLabel {
  runs: string[];
  style: Style;
  box: Box;
}

export function placeLabels(
  surface: Surface,
  panel: Panel,
  plot: Plot,
  placer: LabelPlacer,
  { texts, fontSize }: RenderOptions,
): PlacedLabel[] {
  const size = getSmallFontSize(fontSize);
  return panel.marks.flatMap(({ shape, text, style, xy }) => {
    if (shape !== "label") return [];
    const runs = texts.formatRuns(text ?? "");
    const anchors: Point[] = [];
    forEachPoint(xy, plot, (x, y) => contains(plot.box, [x, y], 1) && anchors.push([x, y]));
    const box = placer.place({
      anchors,
      width: measureWidth(surface, runs, size) + size / 3,
      height: size * 1.15,
      direction: ANCHOR_DIRECTIONS[style.variant],
      gaps: GAPS.map((gap) => gap * size),
    });
    return box ? { runs, style, box } : [];
  });
}

export function paintLabels(surface: Surface, labels: PlacedLabel[], renderOptions: RenderOptions): void {
  for (const { runs, style, box } of labels) {
    drawText(surface, runs, box.left + box.width / 2, box.top + box.height / 2, {
      color: getColor(style, renderOptions),
      opacity: getOpacity(style, renderOptions),
      size: getSmallFontSize(renderOptions.fontSize),
      halo: resolvePalette(renderOptions).colors.paper,
    });
  }
}
