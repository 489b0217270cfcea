// The errors for an author's invalid input.

import { EngineError } from "../../engine/engine-error.ts";
import { createMessage, type MessageArgument } from "../../i18n/texts.ts";

/** Its `message` is for a caller with no string table, such as the site's build. */
export const createError = (key: string, ...args: MessageArgument[]): EngineError =>
  new EngineError(createMessage(key, ...args), `${key} ${JSON.stringify(args)}`);

/** Returns the index of `name` in `validNames`, or throws an error that lists them. `field` is where it was given. */
export function findName(name: unknown, validNames: readonly string[], field: string): number {
  const index = validNames.indexOf(name as string);
  if (index < 0) throw createError("problem.unknown-name", String(name), field, validNames.join(", ") || "–");
  return index;
}

export function parseJson(text: string, attribute: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw createError("problem.invalid-json", attribute, (error as Error).message);
  }
}

export const isList = (value: unknown): value is Iterable<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !isList(value);
