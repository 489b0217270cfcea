// Decides where each of a frame's panels goes on the page. It needs no DOM.

import type { Panel } from "../../generated/engine.js";

/** Widths in units of the figure's font size. Below `NARROW_WIDTH`, panels are stacked. */
export const NARROW_WIDTH = 37;
const COLUMN_WIDTH = 19.5;

export interface ArrangementOptions {
  /** The figure's width, in units of its font size. */
  width: number;
  /** The ids in the `panels` attribute. These panels are all shown, in this order. */
  listedIds?: string[];
  /** A small figure has all its panels in the scene. */
  isCompact: boolean;
  selectedTab?: string;
}

/** Lists of panel ids. */
export interface Arrangement {
  /** The panels that stay in view while a control moves. */
  scene: string[];
  /** The largest panel of the scene. */
  primary: string;
  /** The panels that share one position in the scene, where only one of them is shown. */
  tabs: string[];
  /** The secondary panels that are shown beside the controls. */
  docked: string[];
  /** The secondary panels in the collapsed section. */
  diagnostics: string[];
}

type PanelSummary = Pick<Panel, "id" | "kind" | "click">;

/** The panels that `listedIds` names, or all if it names none. */
export function selectPanels<P extends PanelSummary>(panels: P[], listedIds: string[] = []): P[] {
  const listed = [...new Set(listedIds)].flatMap((id) => panels.filter((panel) => panel.id === id));
  return listed.length > 0 ? listed : panels;
}

export function arrangePanels(
  panels: PanelSummary[],
  { width, listedIds, isCompact, selectedTab = "" }: ArrangementOptions,
): Arrangement {
  const listIds = (predicate: (panel: PanelSummary) => unknown): string[] =>
    panels.filter(predicate).map(({ id }) => id);
  const isListed = panels.some(({ id }) => listedIds?.includes(id));
  const hasMain = !isCompact && panels.some(({ kind }) => kind === "main");
  const main = listIds(({ kind }) => kind === "main" || !hasMain);
  // The prior is dragged, and a panel that takes clicks sets a parameter, so both are controls.
  const docked = listIds(({ id, click }) => !main.includes(id) && (isListed || id === "prior" || click !== "nothing"));
  const diagnostics = listIds(({ id }) => !main.includes(id) && !docked.includes(id));
  // With no panel of either name, the posterior follows the data, or is drawn over them.
  const primary =
    ["question", "posterior"].find((id) => main.includes(id)) ?? main[main.length > 2 && main[0] === "data" ? 1 : 0];

  const capacity = Math.max(2, Math.floor(width / COLUMN_WIDTH));
  if (isListed || (main.length <= capacity && width >= NARROW_WIDTH)) {
    return { scene: main, primary, tabs: [], docked, diagnostics };
  }
  const tabs = [...main.filter((id) => id !== primary).slice(capacity - 2), ...docked];
  const selected = tabs.includes(selectedTab) ? selectedTab : tabs[0];
  const scene = [...main, ...docked].flatMap((id) => (id === tabs[0] ? selected : tabs.includes(id) ? [] : id));
  return { scene, primary, tabs: tabs.length > 1 ? tabs : [], docked: [], diagnostics };
}
