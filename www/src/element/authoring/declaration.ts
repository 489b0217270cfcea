// Translates the attributes that declare a scene into calls of a session. The page and the site's build both run them.

import type { NamedParameter, SceneMetadata, Session } from "../../../generated/engine.js";
import { type Attributes, parseList } from "../attributes.ts";
import { encodeTable, parseDataAttribute } from "./columns.ts";
import { encodeParameters } from "./parameters.ts";
import { encodeSummary } from "./summary.ts";
import { createError, findName, parseJson } from "./validation.ts";

type DeclaredMethod =
  "loadPreset" | "selectSource" | "load" | "setSummary" | "clearData" | "setParameters" | "setExercise";
export type SessionCall = { [M in DeclaredMethod]: [method: M, ...args: Parameters<Session[M]>] }[DeclaredMethod];

/** The flag at index i is bit i of `Session.setExercise`. */
export const EXERCISE_FLAGS = ["lock-data", "hide-truth", "hide-answers"];

export const parseNames = (text?: string): string[] | undefined => text?.split(",").map((name) => name.trim());

export function parseExercise(text: string | undefined): number {
  const flags = text === undefined ? [] : (parseList(text) ?? EXERCISE_FLAGS);
  return flags.reduce((bits, flag) => bits | (1 << findName(flag, EXERCISE_FLAGS, "exercise")), 0);
}

/** `end` is infinity. With no `step`, declared data show in full, and any other scene keeps its own step. */
export function parseStep({ step, dataset = "simulated", data, summary }: Attributes): number | undefined {
  if (step === undefined)
    return dataset === "simulated" && (data ?? summary) === undefined ? undefined : Number.POSITIVE_INFINITY;
  if (!/^\s*(end|\d+)\s*$/.test(step)) throw createError("problem.expected-step", step);
  return step.includes("end") ? Number.POSITIVE_INFINITY : Number(step);
}

/** `metadata` and `parameters` may be those of any scene of the demo. */
export function listSessionCalls(
  attributes: Attributes,
  metadata: SceneMetadata,
  parameters: NamedParameter[],
): SessionCall[] {
  const { preset, dataset, data, summary, src, columns, categories, exercise } = attributes;
  const calls: SessionCall[] = [];
  if ([dataset, data, summary, src].filter((source) => source !== undefined).length > 1)
    throw createError("problem.conflicting-data");
  if (preset) {
    findName(preset, metadata.presets, "preset");
    calls.push(["loadPreset", preset]);
  }
  if (dataset !== undefined) {
    findName(dataset, ["simulated", ...(metadata.schema ? ["empty"] : []), ...metadata.builtinDatasets], "dataset");
    calls.push(dataset === "empty" ? ["clearData"] : ["selectSource", dataset]);
  }
  if (data !== undefined) {
    const options = { names: parseNames(columns), categories: parseNames(categories) };
    calls.push(["load", ...encodeTable(parseDataAttribute(data), options, metadata)]);
  }
  if (summary !== undefined) calls.push(["setSummary", ...encodeSummary(parseJson(summary, "summary"), metadata)]);
  if (attributes.parameters)
    calls.push(["setParameters", ...encodeParameters(parseJson(attributes.parameters, "parameters"), parameters)]);
  if (exercise !== undefined) calls.push(["setExercise", parseExercise(exercise)]);
  return calls;
}
