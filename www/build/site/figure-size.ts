// Estimates a small figure's size with no browser. The page reserves that height, and the plots stretch to fill it.

import type { Control } from "../../generated/engine.js";
import { parseList } from "../../src/element/attributes.ts";
import type { FigureDefinition } from "./lesson-definition.ts";
import { withScene } from "./scenes.ts";

export type Breakpoint = "narrow" | "wide";

/** In CSS pixels: the whole figure, and the part of it that its panels take. */
export type FigureHeights = Record<Breakpoint, { figure: number; panels: number }>;

/** A small figure's width on a 390 px phone, and on a desktop. */
export const FIGURE_WIDTHS: Record<Breakpoint, number> = { narrow: 378, wide: 760 };

/** Heights in CSS pixels. `plot` is indexed by the number of panels less one. */
const METRICS = {
  narrow: { plot: [230, 180, 160], titleAndLegend: 62, caption: 60, timeline: 70, panelsPerRow: 1, fieldsPerRow: 1 },
  wide: { plot: [280, 250, 220], titleAndLegend: 52, caption: 48, timeline: 56, panelsPerRow: 3, fieldsPerRow: 2 },
};
const FRAME_HEIGHT = 24;
/** By the item of `controls`. Share is in the title row. */
const GROUP_HEIGHTS: Record<string, number> = { share: 0, none: 0, observe: 72, question: 110, prior: 150 };
const BUTTON_ROW_HEIGHT = 42;
const FIELDS_PADDING = 24;
const FIELD_LABEL_HEIGHT = 28;
const FIELD_ROW_HEIGHT = 30;

/** The number of controls in each group that a small figure may show. Any other group has too many for a first figure. */
const GROUP_SIZES: Record<string, number> = {
  share: 1,
  observe: 3,
  clear: 1,
  pin: 1,
  present: 1,
  timeline: 5,
  none: 0,
};
const LARGE_GROUP_SIZE = 6;

export const splitList = (list?: string): string[] => parseList(list) ?? [];

/** Every small figure has a Share button. */
export const listControls = ({ controls }: FigureDefinition): string[] => [
  ...new Set([...splitList(controls), "share"]),
];

const listFields = (demo: string, figure: FigureDefinition): Control[] =>
  withScene(demo, figure, (session) =>
    session.metadata().controls.filter(({ key }) => listControls(figure).includes(key)),
  );

/** A symmetric 2 × 2 matrix has three distinct entries, and a longer value has one slider under a grid of boxes. */
const countRows = ({ entries }: Control): number => Math.min(entries.length, 3);

/** A slider and its number box count as one control. */
export function countControls(demo: string, figure: FigureDefinition): number {
  const fields = listFields(demo, figure);
  const groups = listControls(figure).filter((name) => !fields.some(({ key }) => key === name));
  return [...fields.map(countRows), ...groups.map((name) => GROUP_SIZES[name] ?? LARGE_GROUP_SIZE)].reduce(
    (a, b) => a + b,
  );
}

export function estimateHeight(demo: string, figure: FigureDefinition): FigureHeights {
  const fields = listFields(demo, figure);
  const groups = listControls(figure).filter((name) => !fields.some(({ key }) => key === name));
  const panelCount = splitList(figure.panels).length;
  if (panelCount === 0) throw new Error("Every figure must name its panels");

  const estimate = (metrics: (typeof METRICS)[Breakpoint]): FigureHeights[Breakpoint] => {
    const captionHeight = splitList(figure.hide).includes("captions") ? 0 : metrics.caption;
    const panelHeight = metrics.plot[Math.min(panelCount, 3) - 1] + metrics.titleAndLegend + captionHeight;
    const panels = Math.ceil(panelCount / metrics.panelsPerRow) * panelHeight;
    const fieldHeight = FIELD_LABEL_HEIGHT + FIELD_ROW_HEIGHT * Math.max(0, ...fields.map(countRows));
    const fieldsHeight =
      fields.length && FIELDS_PADDING + Math.ceil(fields.length / metrics.fieldsPerRow) * fieldHeight;
    const groupHeights = groups.map((name) =>
      name === "timeline" ? metrics.timeline : (GROUP_HEIGHTS[name] ?? BUTTON_ROW_HEIGHT),
    );
    const controlsHeight = groupHeights.reduce((a, b) => a + b, fieldsHeight);
    const noticeHeight = figure.exercise === undefined || figure.exercise === "lock-data" ? 0 : BUTTON_ROW_HEIGHT;
    return { panels, figure: FRAME_HEIGHT + noticeHeight + panels + controlsHeight + (figure.extraHeight ?? 0) };
  };
  return { narrow: estimate(METRICS.narrow), wide: estimate(METRICS.wide) };
}
