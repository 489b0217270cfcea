// Every color of the product. Each role's color is legible as text on its background (WCAG AA).

export type Theme = "light" | "dark";

const LIGHT = {
  truth: "#c62f1e",
  data: "#cc2f83",
  prior: "#77679f",
  likelihood: "#906800",
  posterior: "#6633cc",
  predictive: "#3f4fc4",
  pinned: "#087a6e",
  text: "#211d2e",
  /** Secondary text, and marks that should recede. */
  faint: "#696479",
  paper: "#ffffff",
  /** Behind controls and notes. */
  surface: "#f7f6fb",
  /** Behind what is selected or highlighted. */
  selection: "#eee7fc",
  grid: "#f0eef5",
  border: "#dcd8e7",
  /** The border of a text input. */
  "input-border": "#918ba3",
};

export type Colors = typeof LIGHT;

const DARK: Colors = {
  truth: "#ff7d66",
  data: "#f78ac4",
  prior: "#aca0cf",
  likelihood: "#f0b955",
  posterior: "#b794ff",
  predictive: "#8fa2ff",
  pinned: "#4fd1bd",
  text: "#edeaf5",
  faint: "#a5a0b6",
  paper: "#17151f",
  surface: "#201d2b",
  selection: "#31284b",
  grid: "#24212f",
  border: "#3a3649",
  "input-border": "#746e88",
};

export const COLORS: Record<Theme, Colors> = { light: LIGHT, dark: DARK };

// The first seven follow Okabe and Ito's color-blind-safe hues. The rest go around the hue circle by the golden angle.
const OKABE_ITO: Record<Theme, string[]> = {
  light: ["#0072b2", "#e08e00", "#009e73", "#cc79a7", "#56b4e9", "#8a4a10", "#9c9400"],
  dark: ["#3d97e0", "#f0a91f", "#1fbf92", "#e08fbd", "#a3dbfa", "#c0753a", "#f0e442"],
};

function generateColor(index: number, theme: Theme): string {
  const lightness = (theme === "light" ? 0.36 : 0.56) + (index % 3) * 0.09;
  const formatChannel = (offset: number): string => {
    const sector = (offset + (index * 137.508) / 30) % 12;
    const amplitude = 0.62 * Math.min(lightness, 1 - lightness) * Math.max(-1, Math.min(sector - 3, 9 - sector, 1));
    return (256 + Math.round(255 * (lightness - amplitude))).toString(16).slice(1);
  };
  return `#${formatChannel(0)}${formatChannel(8)}${formatChannel(4)}`;
}

const listClusterColors = (theme: Theme): string[] =>
  Array.from({ length: 32 }, (_, index) => OKABE_ITO[theme][index] ?? generateColor(index, theme));

export const CLUSTERS: Record<Theme, string[]> = { light: listClusterColors("light"), dark: listClusterColors("dark") };

export const FONT = 'Inter, system-ui, "Hiragino Sans", "Yu Gothic UI", "Noto Sans CJK JP", sans-serif';

/** The colors, each as `#rrggbb`, and the font family. */
export interface Palette {
  colors: Colors;
  clusters: string[];
  font: string;
}

/** A theme's palette, or `source` itself if it is a palette. */
export const getPalette = (source: Theme | Palette): Palette =>
  typeof source === "string" ? { colors: COLORS[source], clusters: CLUSTERS[source], font: FONT } : source;

export const parseColor = (color: string): number => Number.parseInt(color.slice(1), 16);

/** What `Session.setColors` takes. */
export function getEngineColors(source: Theme | Palette): Uint32Array {
  const { colors, clusters } = getPalette(source);
  return Uint32Array.from([colors.data, ...clusters], parseColor);
}

/** CSS declarations: `--truth`, `--paper` and so on. */
export const getCssVariables = (theme: Theme): string =>
  Object.entries(COLORS[theme]).reduce((css, [name, color]) => `${css}--${name}:${color};`, `color-scheme:${theme};`);
