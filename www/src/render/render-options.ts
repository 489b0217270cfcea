// Everything beside a panel and its size that decides how it is painted.

import type { ColorRole, Style } from "../../generated/engine.js";
import type { Texts } from "../i18n/texts.ts";
import { getPalette, type Palette, type Theme } from "./palette.ts";

/** The font size for which marks give their own sizes. */
export const BASE_FONT_SIZE = 12;

export interface RenderOptions {
  texts: Texts;
  theme: Theme;
  /** Replaces the theme's colors and font. */
  palette?: Palette;
  /** The font size of axis labels, in pixels. Marks grow with it. */
  fontSize: number;
  /** Marks of the other roles are dimmed. */
  highlight?: ColorRole;
}

export const resolvePalette = ({ palette, theme }: Pick<RenderOptions, "palette" | "theme">): Palette =>
  getPalette(palette ?? theme);

export function getColor({ role, cluster }: Pick<Style, "role" | "cluster">, renderOptions: RenderOptions): string {
  const { colors, clusters } = resolvePalette(renderOptions);
  return role === "cluster" ? clusters[cluster % clusters.length] : colors[role];
}

export function getOpacity({ role, opacity }: Style, { highlight }: RenderOptions): number {
  // A mixture's data and posteriors have their clusters' colors.
  const isClusterHighlighted = role === "cluster" && (highlight === "data" || highlight === "posterior");
  return opacity * (!highlight || role === highlight || role === "paper" || isClusterHighlighted ? 1 : 0.18);
}
