// Finds the panels that each demo can draw. A panel may exist only in some scenes, so it tries each preset, dataset
// and option.

import { writeFileSync } from "node:fs";
import type { Message, Session } from "../generated/engine.js";
import { demos, openSession } from "./engines.js";
import { GENERATED } from "./options.ts";

/** A panel's title in the first scene that has it, by the panel's id. */
export type PanelTitles = Map<string, Message>;

const cache = new Map<string, PanelTitles>();

/** Calls `visit` with each choice and toggle of the current scene at each of its other values. */
function visitOptions(session: Session, visit: () => void): void {
  for (const { key, kind, options, instances } of session.listParameters()) {
    const optionCount = kind === "toggle" ? 2 : options.length;
    for (let option = 0; option < optionCount; option++) {
      if (option === instances[0][0]) continue;
      try {
        session.setParameters([key], [Float64Array.of(option)]);
      } catch (error) {
        // The engine throws a `Message` for an option that does not suit this scene.
        if (error instanceof Error) throw error;
        continue;
      }
      visit();
      session.undo();
    }
  }
}

export function listPanels(demo: string): PanelTitles {
  const titles: PanelTitles = cache.get(demo) ?? new Map();
  if (cache.has(demo)) return titles;
  const session = openSession(demo);
  // With no visible panel, no point is drawn.
  session.resize([""], Float64Array.of(0, 0), 1);
  const collect = (): void => {
    for (const { id, title } of session.frame(0).panels) if (!titles.has(id)) titles.set(id, title);
  };
  const { presets, builtinDatasets } = session.metadata();
  for (const source of ["simulated", ...builtinDatasets]) {
    if (source !== "simulated") session.selectSource(source);
    collect();
    visitOptions(session, collect);
  }
  for (const preset of presets) {
    session.loadPreset(preset);
    collect();
  }
  session.free();
  cache.set(demo, titles);
  return titles;
}

/** The element validates its `panels` attribute against this file. */
export function writePanelCatalog(): void {
  const panelIds = Object.fromEntries(demos.map(({ id }) => [id, [...listPanels(id).keys()]]));
  writeFileSync(`${GENERATED}/panels.json`, JSON.stringify(panelIds));
}
