// Paints a panel, its handles and its legend's swatches, on any surface.

import type { LegendEntry, Panel } from "../../generated/engine.js";
import { paintAxis } from "./axes.ts";
import { paintHeatMap } from "./heat-map.ts";
import { LabelPlacer } from "./label-placer.ts";
import { paintLabels, placeLabels } from "./labels.ts";
import { paintMark, traceDisc } from "./marks.ts";
import { BASE_FONT_SIZE, getColor, type RenderOptions, resolvePalette } from "./render-options.ts";
import { clamp, contains, type Plot, type Scale } from "./scale.ts";
import type { Box, Surface } from "./surface.ts";

/** A panel to which `applyViewOptions` may have added callouts. */
export interface AnnotatedPanel extends Panel {
  paintCallouts?(surface: Surface, plot: Plot, placer: LabelPlacer, renderOptions: RenderOptions): void;
}

/** `plot` comes from `computePlotArea`, and its box's size is what the session was given by `resize`. */
export function paintPanel(surface: Surface, panel: Panel, plot: Plot, renderOptions: RenderOptions): void {
  paintAxes(surface, panel, plot, renderOptions);
  paintMarks(surface, panel, plot, renderOptions);
}

export function paintAxes(surface: Surface, panel: Panel, plot: Plot, renderOptions: RenderOptions): void {
  paintAxis(surface, panel.x, "horizontal", plot, renderOptions);
  paintAxis(surface, panel.y, "vertical", plot, renderOptions);
}

export function paintMarks(surface: Surface, panel: AnnotatedPanel, plot: Plot, renderOptions: RenderOptions): void {
  const placer = new LabelPlacer(panel, plot, renderOptions.fontSize / BASE_FONT_SIZE);
  const labels = placeLabels(surface, panel, plot, placer, renderOptions);
  // A margin of one pixel avoids clipping the strokes that run along an edge.
  const { left, top, width, height } = plot.box;
  surface.clip({ left: left - 1, top: top - 1, width: width + 2, height: height + 2 }, () => {
    for (const mark of panel.marks) paintMark(surface, mark, plot, renderOptions, placer.boxes);
  });
  paintLabels(surface, labels, renderOptions);
  panel.paintCallouts?.(surface, plot, placer, renderOptions);
}

/** The rings that show what can be dragged. Exports leave them out. */
export function paintHandles(surface: Surface, panel: Panel, plot: Plot, renderOptions: RenderOptions): void {
  const zoom = renderOptions.fontSize / BASE_FONT_SIZE;
  for (const handle of panel.handles) {
    const [x, y] = [plot.x(handle.x), plot.y(handle.y)];
    if (!contains(plot.box, [x, y], 1)) continue;
    const color = getColor({ role: handle.role, cluster: 0 }, renderOptions);
    const styles = [
      { color, opacity: 0.12 },
      { color: resolvePalette(renderOptions).colors.paper, opacity: 0.8, width: 3.5 * zoom },
      { color, opacity: 1, width: 1.5 * zoom },
    ];
    for (const style of styles) surface.draw(style, (path) => traceDisc(path, x, y, 8 * zoom));
  }
}

/** In units of the font size. A color bar is wider than a symbol. */
export const getSwatchWidth = ({ shape, style }: LegendEntry): number =>
  shape === "heatmap" && style.variant !== "missing" ? 4 : 5 / 3;

/** A sample of a legend's mark, inside `box`. */
export function paintSwatch(
  surface: Surface,
  { shape, style }: LegendEntry,
  box: Box,
  renderOptions: RenderOptions,
): void {
  if (shape === "heatmap") {
    const rgba = style.variant === "missing" ? Uint8Array.of(0) : new Uint8Array(255).map((_, index) => index + 1);
    const colorBar = { shape, style: { ...style, size: rgba.length }, xy: new Float64Array(), rgba };
    paintHeatMap(surface, colorBar, box, renderOptions);
    return;
  }
  const createScale = (start: number, length: number): Scale =>
    Object.assign((fraction: number) => start + fraction * length, {
      invert: (pixel: number) => (pixel - start) / length,
    });
  const plot = { box, x: createScale(box.left, box.width), y: createScale(box.top, box.height) };
  const isFilled = shape !== "line" && shape !== "dots";
  const xy = isFilled ? [0.1, 0.12, 0.9, 0.88] : shape === "line" ? [0.08, 0.5, 0.92, 0.5] : [0.5, 0.5];
  const swatchStyle = {
    ...style,
    size: shape === "dots" ? clamp(style.size, 3, 4.5) : Math.min(style.size, 4),
    opacity: Math.max(style.opacity, 0.3),
  };
  paintMark(
    surface,
    { shape: isFilled ? "bars" : shape, style: swatchStyle, xy: Float64Array.from(xy) },
    plot,
    renderOptions,
  );
}
