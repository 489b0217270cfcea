// Paints a heat map, whose cells the engine gives as levels: 0 if missing, or else from 1 to 255 along the color scale.

import type { Mark } from "../../generated/engine.js";
import { parseColor } from "./palette.ts";
import { getColor, getOpacity, type RenderOptions, resolvePalette } from "./render-options.ts";
import type { Box, Surface } from "./surface.ts";

/** A missing cell of at least this many pixels is crossed out, so that color is not the only cue. */
const MIN_CROSSED_CELL_SIZE = 6;

export function paintHeatMap(surface: Surface, { style, rgba }: Mark, box: Box, renderOptions: RenderOptions): void {
  const levels = rgba ?? [];
  const { colors, clusters } = resolvePalette(renderOptions);
  const stops = (
    style.variant === "diverging"
      ? [clusters[0], colors.surface, clusters[1]]
      : [colors.surface, getColor(style, renderOptions)]
  ).map(parseColor);
  const missingColor = parseColor(colors.border);
  const isOverlay = style.variant === "overlay";
  const pixels = new Uint8Array(4 * levels.length).fill(255);
  for (let index = 0; index < levels.length; index++) {
    const position = ((levels[index] - 1) / 254) * (stops.length - 1);
    const stop = Math.min(Math.floor(position), stops.length - 2);
    if (isOverlay && !levels[index]) pixels[4 * index + 3] = 0;
    for (let channel = 0; channel < 3; channel++) {
      const shift = 16 - 8 * channel;
      const from = ((levels[index] ? stops[stop] : missingColor) >> shift) & 255;
      const to = levels[index] ? (stops[stop + 1] >> shift) & 255 : from;
      pixels[4 * index + channel] = Math.round(from + (position - stop) * (to - from));
    }
  }
  const columnCount = style.size;
  const opacity = getOpacity(style, renderOptions);
  surface.image(pixels, columnCount, box, opacity);

  const [width, height] = [box.width / columnCount, (box.height * columnCount) / levels.length];
  const radius = Math.min(width, height, 4 * MIN_CROSSED_CELL_SIZE) / 4;
  if (isOverlay || 4 * radius < MIN_CROSSED_CELL_SIZE) return;
  surface.draw({ color: colors["input-border"], opacity, width: 1 }, (path) => {
    for (const [index, level] of levels.entries()) {
      const x = box.left + ((index % columnCount) + 0.5) * width;
      const y = box.top + (Math.floor(index / columnCount) + 0.5) * height;
      for (const dy of level ? [] : [radius, -radius]) {
        path.moveTo(x - radius, y - dy);
        path.lineTo(x + radius, y + dy);
      }
    }
  });
}
