// Converts between the `summary` attribute, which has the fields of `update`'s summaries, and the engine's numbers.

import type { SceneMetadata, Summary } from "../../../generated/engine.js";
import { createError, isRecord } from "./validation.ts";

/** By the engine's kind, in the order of its numbers. */
const FIELDS: Record<string, string[] | undefined> = {
  trials: ["n", "sum"],
  total: ["n", "sum"],
  counts: ["counts"],
  moments: ["n", "mean", "sd"],
};

/** The arguments of `Session.setSummary`, which checks the numbers. */
export function encodeSummary(summary: unknown, { summaryKinds }: SceneMetadata): [string, Float64Array] {
  const kind = summaryKinds.find((name) => FIELDS[name]);
  const fields = kind && FIELDS[kind];
  if (!fields) throw createError("problem.takes-no-summary");
  const hasFields = isRecord(summary) && Object.keys(summary).length === fields.length;
  const numbers = hasFields ? fields.flatMap((field) => summary[field]) : [undefined];
  if (!numbers.every((value) => typeof value === "number"))
    throw createError("problem.expected-summary", fields.join(", "));
  return [kind, Float64Array.from(numbers)];
}

/** Undefined for a kind that the attribute cannot hold. */
export function decodeSummary({ kind, numbers }: Summary): object | undefined {
  if (kind === "counts") return { counts: numbers };
  const entries = FIELDS[kind]?.map((field, index) => [field, numbers[index]]);
  return entries && Object.fromEntries(entries);
}
