// Resolves the page's `--bayescope-*` custom properties to the colors and the font that a canvas or an export takes.

import type { Palette } from "../../render/palette.ts";

/** `properties` has the values by name, without the prefix. `probe` is an element of the figure's shadow tree. */
export function customizePalette(base: Palette, properties: Record<string, string>, probe: HTMLElement): Palette {
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  /** As `#rrggbb`, blended over `background`. */
  const resolveColor = (name: string, fallback: string, background: string): string => {
    if (!context || !CSS.supports("color", properties[name] ?? "")) return fallback;
    // A canvas cannot parse `light-dark()`, but it can parse every computed color.
    probe.style.outlineColor = properties[name];
    for (const color of [background, getComputedStyle(probe).outlineColor]) {
      context.fillStyle = color;
      context.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
    return `#${((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).slice(1)}`;
  };
  const paper = resolveColor("paper", base.colors.paper, base.colors.paper);
  const colors = Object.entries(base.colors).map(([name, color]) => [name, resolveColor(name, color, paper)]);
  return {
    ...base,
    colors: { ...Object.fromEntries(colors), paper },
    clusters: base.clusters.map((color, index) => resolveColor(`cluster-${index + 1}`, color, paper)),
    font: CSS.supports("font", `1px ${properties.font ?? ""}`) ? properties.font : base.font,
  };
}
