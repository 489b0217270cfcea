// Paints words that the engine has laid out.

import type { Mark } from "../../generated/engine.js";
import type { Texts } from "../i18n/texts.ts";
import type { Plot } from "./scale.ts";
import type { PathStyle, Surface } from "./surface.ts";
import { drawText, measureWidth } from "./text.ts";

/** Each word is centered between two points, or with the variant `right` starts at the first, and shrinks to fit. */
export function paintWords(
  surface: Surface,
  { style, xy, text }: Mark,
  plot: Plot,
  fill: PathStyle,
  texts: Texts,
): void {
  const anchor = style.variant === "right" ? 0 : 0.5;
  text?.args.forEach((word, index) => {
    const runs = texts.formatRuns("plain", word);
    const left = plot.x(xy[4 * index]);
    const width = plot.x(xy[4 * index + 2]) - left;
    const size = Math.floor(style.size * Math.min(1, width / measureWidth(surface, runs, style.size)));
    drawText(surface, runs, left + anchor * width, plot.y(xy[4 * index + 1]), { ...fill, size }, anchor);
  });
}
