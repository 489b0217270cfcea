// The authoring chunk: the attributes, methods and custom properties that a plain figure does not use.

import panelCatalog from "../../../generated/panels.json";
import type { Method, RemoteSession } from "../../engine/client.ts";
import type { Player } from "../../figure/player.ts";
import type { Attributes } from "../attributes.ts";
import type { DataOptions, ParameterValues } from "../script-types.ts";
import { encodeTable } from "./columns.ts";
import { listSessionCalls, parseExercise, parseStep } from "./declaration.ts";
import { checkIds, type NamedIds } from "./ids.ts";
import { decodeParameters, encodeParameters } from "./parameters.ts";
import { parseJson } from "./validation.ts";

export { parseViewOptions } from "../view-attributes.ts";
export { customizePalette } from "./custom-palette.ts";
// The share chunk imports these from here, so that the bundler keeps this chunk in one file.
export { EXERCISE_FLAGS, parseExercise } from "./declaration.ts";
export { decodeParameter, encodeParameters } from "./parameters.ts";
export { decodeSummary } from "./summary.ts";

/**
 * Applies `attributes` to a session that has just opened, and resolves to their step. With `src`, the parameters wait
 * for `finishDeclaration`, because the data decide their shapes and the scale of those that are not given.
 */
export async function declareScene(session: RemoteSession, attributes: Attributes): Promise<number | undefined> {
  const step = parseStep(attributes);
  const [metadata, parameters] = await Promise.all([session.call("metadata"), session.call("listParameters")]);
  for (const [method, ...args] of listSessionCalls(attributes, metadata, parameters)) {
    if (method !== "setParameters" || !attributes.src) await session.call<Method>(method, ...args);
  }
  await session.call("clearHistory");
  return step;
}

/** Runs after `src` has loaded. */
export async function finishDeclaration(player: Player, attributes: Attributes): Promise<void> {
  if (attributes.parameters) await setParameters(player, parseJson(attributes.parameters, "parameters"));
  await player.session.call("clearHistory");
  // It also fetches the metadata, which no longer offer Undo.
  await player.change("release");
  await player.seek(parseStep(attributes) ?? player.step);
}

/** Applies a changed attribute to the open scene. Resolves to false if the scene must be opened again instead. */
export async function applyAttribute(
  player: Player,
  name: string,
  oldValue: string | undefined,
  value: string | undefined,
): Promise<boolean> {
  if (name === "exercise") await player.change("setExercise", parseExercise(value));
  else if (name === "step") player.requestSeek(parseStep({ step: value }) ?? player.step);
  else {
    const values = parseJson(value || "{}", "parameters");
    if (listValidKeys(oldValue).some((key) => !Object.hasOwn(Object(values), key))) return false;
    await setParameters(player, values);
  }
  return true;
}

function listValidKeys(json = ""): string[] {
  try {
    return Object.keys(JSON.parse(json));
  } catch {
    // An invalid value set no parameter.
    return [];
  }
}

export const getParameters = async ({ session }: Player): Promise<ParameterValues> =>
  decodeParameters(await session.call("listParameters"));

export async function setParameters(player: Player, values: unknown): Promise<void> {
  await player.change("setParameters", ...encodeParameters(values, await player.session.call("listParameters")));
}

export async function setData(player: Player, table: unknown, options: DataOptions): Promise<void> {
  await player.change("load", ...encodeTable(table, options, player.metadata));
  player.requestSeek(player.step);
}

/** `currentPanelIds` are those on screen. */
export async function checkFigureIds(player: Player, ids: NamedIds, currentPanelIds: string[]): Promise<void> {
  const catalogIds = (panelCatalog as Record<string, string[]>)[player.metadata.demo];
  const parameterKeys = (await player.session.call("listParameters")).map(({ key }) => key);
  checkIds(ids, [...new Set([...catalogIds, ...currentPanelIds])], parameterKeys);
}
