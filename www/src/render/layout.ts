// Lays out a whole figure as one image: its panels, with their titles, legends and captions. It needs no DOM.

import type { Frame, LegendEntry, Panel } from "../../generated/engine.js";
import { computePlotArea } from "./axes.ts";
import { getSwatchWidth } from "./panel.ts";
import type { RenderOptions } from "./render-options.ts";
import { clamp, type Plot } from "./scale.ts";
import type { Box } from "./surface.ts";
import { measureWidth, type TextMeasurer } from "./text.ts";
import { applyViewOptions, type ViewMetadata, type ViewOptions } from "./view-options.ts";
import { wrapText } from "./wrap.ts";

export type TextPart = "heading" | "titles" | "legends" | "captions";
export const TEXT_PARTS: TextPart[] = ["heading", "titles", "legends", "captions"];

export interface FigureLayoutOptions {
  width: number;
  /** Unset, the panels take a height that suits their width. */
  height?: number;
  /** The ids of the panels to show. Unset, all. */
  panels?: string[];
  /** The text drawn around the panels. Unset, all. */
  textParts?: TextPart[];
  /** The author's options. They take effect only together with the scene's `metadata`. */
  view?: ViewOptions;
  metadata?: ViewMetadata;
}

export interface Cell {
  id: string;
  /** What `paintPanel` covers. The title is above it, and the legend and then the caption below. */
  stage: Box;
  /** The left margin of the plot area, which fits the tick labels of every frame. */
  plotLeft: number;
  legendLines: number;
  captionLines: number;
}

export interface FigureLayout {
  width: number;
  height: number;
  textParts: TextPart[];
  cells: Cell[];
  /** Replaces the demo's title. */
  heading?: string;
  applyView(frame: Frame): Frame;
}

/** Lengths in units of `RenderOptions.fontSize`. */
export const METRICS = { margin: 1.4, heading: 3, title: 1.7, line: 1.45, gap: 1.6, minPanelWidth: 19 };

/** Whether the entry explains only a handle, which images leave out. */
const isHandleEntry = ({ style: { role, variant } }: LegendEntry, { handles, marks }: Panel): boolean =>
  variant === "ring" &&
  handles.some((handle) => handle.role === role) &&
  !marks.some(({ style }) => style.role === role && style.variant === variant);

/** Legend entries in lines, each with its distance from the left. */
export function flowLegend(
  measurer: TextMeasurer,
  panel: Panel,
  maxWidth: number,
  { texts, fontSize }: RenderOptions,
): [LegendEntry, number][][] {
  const lines: [LegendEntry, number][][] = [];
  let left = Infinity;
  for (const entry of panel.legend.filter((candidate) => !isHandleEntry(candidate, panel))) {
    const width =
      (getSwatchWidth(entry) + 0.3) * fontSize + measureWidth(measurer, texts.formatRuns(entry.text), fontSize);
    if (left + width > maxWidth) {
      lines.push([]);
      left = 0;
    }
    lines[lines.length - 1].push([entry, left]);
    left += width + fontSize;
  }
  return lines;
}

/** Rows as even as can be, of at most `maxColumnCount` panels. */
function splitIntoRows(panels: Panel[], maxColumnCount: number): Panel[][] {
  const splitEvenly = (items: Panel[], limit: number): Panel[][] => {
    const count = Math.ceil(items.length / limit);
    const getRowStart = (row: number): number => Math.ceil((row * items.length) / count);
    return Array.from({ length: count }, (_, row) => items.slice(getRowStart(row), getRowStart(row + 1)));
  };
  const filterByKind = (kind: Panel["kind"]): Panel[] => panels.filter((panel) => panel.kind === kind);
  return [
    ...splitEvenly(filterByKind("main"), Math.min(maxColumnCount, 4)),
    ...splitEvenly(filterByKind("minor"), maxColumnCount),
  ];
}

/** An image has no banner, so the frame's warning replaces the caption of the first panel among `panelIds`. */
function moveWarningToCaption(frame: Frame, panelIds?: string[]): Frame {
  const { warning, panels } = frame;
  if (!warning) return frame;
  const first = panels.find(({ id }) => panelIds?.includes(id)) ?? panels[0];
  return { ...frame, panels: panels.map((panel) => (panel === first ? { ...panel, caption: warning } : panel)) };
}

/** Reserves space for the text of each of `engineFrames`, so that an animation's panels stay still. The last one gives the panels. */
export function computeLayout(
  measurer: TextMeasurer,
  engineFrames: Frame[],
  options: FigureLayoutOptions,
  renderOptions: RenderOptions,
): FigureLayout {
  const { fontSize, texts } = renderOptions;
  const { width, textParts = TEXT_PARTS, view, metadata } = options;
  const applyView = (frame: Frame): Frame =>
    moveWarningToCaption(view && metadata ? applyViewOptions(frame, view, metadata) : frame, options.panels);
  const frames = engineFrames.map(applyView);
  const toPixels = (length: number): number => Math.round(length * fontSize);
  const margin = toPixels(textParts.length > 0 ? METRICS.margin : 0.3);
  const gap = toPixels(METRICS.gap);
  const allPanels = frames[frames.length - 1].panels;
  const listed = allPanels.filter(({ id }) => options.panels?.includes(id));
  const innerWidth = width - 2 * margin;
  const maxColumnCount = Math.max(1, Math.floor((innerWidth + gap) / (toPixels(METRICS.minPanelWidth) + gap)));

  const rows = splitIntoRows(listed.length > 0 ? listed : allPanels, maxColumnCount).map((panels) => {
    const panelWidth = Math.floor((innerWidth + gap) / panels.length) - gap;
    const states = frames.flatMap((frame) => frame.panels).filter(({ id }) => panels.some((panel) => panel.id === id));
    const countLines = (part: TextPart, getLines: (panel: Panel) => unknown[]): number =>
      textParts.includes(part) ? Math.max(...states.map((panel) => getLines(panel).length)) : 0;
    const legendLines = countLines("legends", (panel) => flowLegend(measurer, panel, panelWidth, renderOptions));
    const captionLines = countLines("captions", ({ caption }) =>
      wrapText(measurer, texts.formatRuns(caption), fontSize, panelWidth),
    );
    const naturalHeight =
      panels[0].kind === "minor" ? toPixels(13) : clamp(0.9 * panelWidth, toPixels(20), toPixels(32));
    const footerHeight = toPixels((legendLines + captionLines) * METRICS.line + (captionLines && 0.4));
    return { panels, states, panelWidth, legendLines, captionLines, naturalHeight, footerHeight };
  });

  const titleHeight = textParts.includes("titles") ? toPixels(METRICS.title) : 0;
  let top = margin + (textParts.includes("heading") ? toPixels(METRICS.heading) : 0);
  const fixedHeight = rows.reduce(
    (sum, { footerHeight }) => sum + titleHeight + footerHeight + gap,
    top + margin - gap,
  );
  const naturalHeight = rows.reduce((sum, row) => sum + row.naturalHeight, 0);
  const stretch = options.height ? (options.height - fixedHeight) / naturalHeight : 1;
  const cells = rows.flatMap(({ panels, panelWidth, legendLines, captionLines, ...row }) => {
    const stage = { top: top + titleHeight, width: panelWidth, height: Math.floor(row.naturalHeight * stretch) };
    top += titleHeight + stage.height + row.footerHeight + gap;
    return panels.map(({ id }, index) => ({
      id,
      stage: { ...stage, left: margin + index * (panelWidth + gap) },
      plotLeft: Math.max(
        ...row.states
          .filter((panel) => panel.id === id)
          .map((panel) => computePlotArea(panel, stage.width, stage.height, renderOptions).box.left),
      ),
      legendLines,
      captionLines,
    }));
  });
  return { width, height: options.height ?? top - gap + margin, textParts, cells, heading: view?.heading, applyView };
}

export const computeCellPlot = (panel: Panel, { stage, plotLeft }: Cell, renderOptions: RenderOptions): Plot =>
  computePlotArea(panel, stage.width, stage.height, renderOptions, plotLeft);

/** The panels and sizes that `Session.resize` takes, so that the next frame is drawn for `layout`. */
export function computeViewport(
  layout: FigureLayout,
  frame: Frame,
  renderOptions: RenderOptions,
): [string[], Float64Array] {
  const plots = layout.applyView(frame).panels.flatMap((panel) => {
    const cell = layout.cells.find(({ id }) => id === panel.id);
    return cell ? { id: panel.id, ...computeCellPlot(panel, cell, renderOptions).box } : [];
  });
  return [plots.map(({ id }) => id), Float64Array.from(plots.flatMap(({ width, height }) => [width, height]))];
}
