// Paints a whole figure as one image, on any surface.

import type { Frame, Panel } from "../../generated/engine.js";
import { type Cell, computeCellPlot, type FigureLayout, flowLegend, METRICS } from "./layout.ts";
import { getSwatchWidth, paintPanel, paintSwatch } from "./panel.ts";
import { type RenderOptions, resolvePalette } from "./render-options.ts";
import type { Box, PathBuilder, Surface } from "./surface.ts";
import { drawText, measureWidth, truncateText } from "./text.ts";
import { wrapText } from "./wrap.ts";

/** `surface`, with its origin at the corner of a box. */
function translateSurface(surface: Surface, { left, top }: Box): Surface {
  const translateBox = (box: Box): Box => ({ ...box, left: box.left + left, top: box.top + top });
  const translatePath = (path: PathBuilder): PathBuilder => ({
    moveTo: (x, y) => path.moveTo(x + left, y + top),
    lineTo: (x, y) => path.lineTo(x + left, y + top),
    rect: (x, y, width, height) => path.rect(x + left, y + top, width, height),
    arc: (x, y, radius, from, to) => path.arc(x + left, y + top, radius, from, to),
  });
  return {
    draw: (style, trace) => surface.draw(style, (path) => trace(translatePath(path))),
    text: (spans, x, y, style, anchor) => surface.text(spans, x + left, y + top, style, anchor),
    measure: (text, size) => surface.measure(text, size),
    image: (rgba, columns, box, opacity) => surface.image(rgba, columns, translateBox(box), opacity),
    clip: (box, paint) => surface.clip(translateBox(box), paint),
  };
}

function paintCell(surface: Surface, panel: Panel, cell: Cell, hasTitle: boolean, renderOptions: RenderOptions): void {
  const { texts, fontSize } = renderOptions;
  const { colors } = resolvePalette(renderOptions);
  const { width, height } = cell.stage;
  const drawLine = (runs: string[], x: number, y: number, role: "text" | "faint", size = fontSize): void =>
    drawText(
      surface,
      truncateText(surface, runs, size, width - x + size),
      x,
      y,
      { color: colors[role], opacity: 1, size },
      0,
    );
  const getLineCenter = (line: number): number => height + (line + 0.6) * METRICS.line * fontSize;

  if (hasTitle)
    drawLine(texts.formatRuns(panel.title), 0, (-METRICS.title / 2) * fontSize, "text", Math.round(1.17 * fontSize));
  paintPanel(surface, panel, computeCellPlot(panel, cell, renderOptions), renderOptions);
  for (const [line, entries] of flowLegend(surface, panel, width, renderOptions).slice(0, cell.legendLines).entries()) {
    for (const [entry, left] of entries) {
      const box = {
        left,
        top: getLineCenter(line) - fontSize / 2,
        width: getSwatchWidth(entry) * fontSize,
        height: fontSize,
      };
      paintSwatch(surface, entry, box, renderOptions);
      drawLine(texts.formatRuns(entry.text), left + box.width + 0.3 * fontSize, getLineCenter(line), "faint");
    }
  }
  for (const [line, runs] of wrapText(surface, texts.formatRuns(panel.caption), fontSize, width)
    .slice(0, cell.captionLines)
    .entries()) {
    drawLine(runs, 0, getLineCenter(cell.legendLines + line + 0.3), panel.kind === "minor" ? "faint" : "text");
  }
}

/** The demo's title, and where the timeline is: as text, and as a bar filled to the fraction `progress`. */
function paintHeading(
  surface: Surface,
  frame: Frame,
  { width, heading }: FigureLayout,
  progress: number,
  renderOptions: RenderOptions,
): void {
  const { texts, fontSize } = renderOptions;
  const { colors } = resolvePalette(renderOptions);
  const margin = Math.round(METRICS.margin * fontSize);
  const innerWidth = width - 2 * margin;
  const centerY = margin + 0.5 * fontSize;
  const size = Math.round(1.4 * fontSize);
  const status = truncateText(surface, texts.formatRuns(frame.status), fontSize, innerWidth / 2);
  const title = truncateText(
    surface,
    heading ? texts.formatRuns("plain", heading) : texts.formatRuns("title"),
    size,
    innerWidth - measureWidth(surface, status, fontSize) - fontSize,
  );
  drawText(surface, title, margin, centerY, { color: colors.text, opacity: 1, size }, 0);
  drawText(surface, status, width - margin, centerY, { color: colors.text, opacity: 1, size: fontSize }, 1);
  const drawBar = (color: string, fraction: number): void =>
    surface.draw({ color, opacity: 1 }, (path) =>
      path.rect(margin, Math.round(centerY + 1.3 * fontSize), fraction * innerWidth, 2),
    );
  drawBar(colors.border, 1);
  drawBar(colors.posterior, progress);
}

/** `frame` is one drawn after `Session.resize` was given `computeViewport(layout)`. */
export function paintFigure(
  surface: Surface,
  frame: Frame,
  layout: FigureLayout,
  renderOptions: RenderOptions,
  progress: number,
): void {
  if (layout.textParts.includes("heading")) paintHeading(surface, frame, layout, progress, renderOptions);
  const { panels } = layout.applyView(frame);
  for (const cell of layout.cells) {
    const panel = panels.find(({ id }) => id === cell.id);
    if (panel)
      paintCell(translateSurface(surface, cell.stage), panel, cell, layout.textParts.includes("titles"), renderOptions);
  }
}
