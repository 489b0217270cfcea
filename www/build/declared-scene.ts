// Opens the scene that an element's attributes declare, in the built engine, as the element would.

import type { Message, Session } from "../generated/engine.js";
import type { Attributes } from "../src/element/attributes.ts";
import { listSessionCalls, parseStep } from "../src/element/authoring/declaration.ts";
import { checkIds } from "../src/element/authoring/ids.ts";
import { parseViewOptions } from "../src/element/view-attributes.ts";
import { EngineError } from "../src/engine/engine-error.ts";
import { Texts } from "../src/i18n/texts.ts";
import { openLink, openSession } from "./engines.js";
import { listPanels } from "./panel-catalog.ts";
import { readStrings } from "./texts.ts";

/** Returns the step that the attributes ask for. */
export function applyAttributes(session: Session, attributes: Attributes): number {
  const metadata = session.metadata();
  const parameters = session.listParameters();
  const viewOptions = parseViewOptions(attributes);
  const parameterKeys = parameters.map(({ key }) => key);
  // Listing a demo's panels draws many of its scenes.
  const panelIds = attributes.panels || attributes.annotations ? [...listPanels(metadata.demo).keys()] : [];
  checkIds(viewOptions, panelIds, parameterKeys);
  for (const [method, ...args] of listSessionCalls(attributes, metadata, parameters)) {
    Reflect.apply(session[method], session, args);
  }
  session.clearHistory();
  session.hide(viewOptions.hide ?? []);
  return Math.min(parseStep(attributes) ?? session.linkedStep(), session.metadata().stepCount);
}

/** An attribute that the engine rejects is thrown as an `Error` in English. */
export function openDeclaredScene(attributes: Attributes): { session: Session; step: number } {
  const { scene, demo = "" } = attributes;
  const session = scene ? openLink(scene.replace(/^.*#/, "")) : openSession(demo);
  try {
    return { session, step: applyAttributes(session, attributes) };
  } catch (error) {
    if (error instanceof Error && !(error instanceof EngineError)) throw error;
    const text = error instanceof EngineError ? error.text : (error as Message);
    const tables = [session.metadata().demo, "common"].map((table) => readStrings(table, "en"));
    throw new Error(`${JSON.stringify(attributes)}: ${new Texts("en", tables).format(text)}`);
  }
}
