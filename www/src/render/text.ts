// Draws a line of text with subscripts. Runs of ordinary text and of subscripts alternate.

import { SUBSCRIPT } from "../i18n/math.ts";
import type { Surface, TextStyle } from "./surface.ts";

export type TextMeasurer = Pick<Surface, "measure">;

/** The size of tick labels and of labels in a plot. */
export const getSmallFontSize = (fontSize: number): number => Math.round(fontSize * 0.92);

const getRunFontSize = (index: number, size: number): number => (index % 2 ? Math.round(size * 0.78) : size);

export const measureWidth = (surface: TextMeasurer, runs: string[], size: number): number =>
  runs.reduce((sum, run, index) => sum + surface.measure(run, getRunFontSize(index, size)), 0);

/** Truncates text that is wider than `maxWidth`, keeping its subscripts. The result ends with an ordinary run. */
export function truncateText(surface: TextMeasurer, runs: string[], size: number, maxWidth: number): string[] {
  const width = measureWidth(surface, runs, size);
  if (width <= maxWidth) return runs;
  const characters = [...runs.join(SUBSCRIPT)];
  const truncated = characters.slice(0, Math.max(1, (characters.length * (maxWidth - size)) / width)).join("");
  const keptRuns = truncated.split(SUBSCRIPT);
  return [...keptRuns, ...(keptRuns.length % 2 ? ["", "…"] : ["…"])];
}

/** Centers the line on `x` and `y`, or with `anchor` 0 or 1 starts or ends it there. */
export function drawText(surface: Surface, runs: string[], x: number, y: number, style: TextStyle, anchor = 0.5): void {
  const spans = runs.map((text, index) => ({
    text,
    size: getRunFontSize(index, style.size),
    baselineOffset: style.size * (index % 2 ? 0.58 : 0.35),
  }));
  surface.text(spans, x, y, style, anchor);
}
