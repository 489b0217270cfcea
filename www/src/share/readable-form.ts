// Describes a scene with the attributes that an author would write, in place of its link.

import type { NamedParameter, SceneMetadata } from "../../generated/engine.js";
import {
  declareScene,
  decodeParameter,
  decodeSummary,
  EXERCISE_FLAGS,
  encodeParameters,
} from "../element/authoring/index.ts";
import type { ParameterValues } from "../element/script-types.ts";
import { RemoteSession } from "../engine/client.ts";
import { EngineError } from "../engine/engine-error.ts";
import type { Texts } from "../i18n/texts.ts";
import type { AttributeList } from "./figure-attributes.ts";

/** Larger data are not readable as an attribute. */
const MAX_INLINE_VALUES = 500;

const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The attributes that give the scene its data, or undefined if none can. */
async function describeData(
  session: RemoteSession,
  metadata: SceneMetadata,
  texts: Texts,
): Promise<AttributeList | undefined> {
  const { preset, source, builtinDatasets, edited, secondsPerStep, stepCount } = metadata;
  if (preset) return [["preset", preset]];
  if (source !== "loaded") {
    if (edited) return undefined;
    const summary = metadata.summary && decodeSummary(metadata.summary);
    if (summary) return [["summary", JSON.stringify(summary)]];
    return source === "simulated" ? [] : builtinDatasets.includes(source) ? [["dataset", source]] : undefined;
  }
  // Every step of an iterative algorithm has all the data, and its last may be slow to compute.
  const { data } = await session.call("results", secondsPerStep > 0 ? 0 : stepCount);
  if (data.length * data[0].length > MAX_INLINE_VALUES) return undefined;
  const columns = Object.fromEntries(metadata.names.map((name, index) => [texts.format(name), [...data[index]]]));
  const attributes: AttributeList = [["data", JSON.stringify(columns)]];
  if (metadata.categories.length > 0)
    attributes.push(["categories", metadata.categories.map((name) => texts.format(name)).join()]);
  return attributes;
}

/** Sets the parameters of `copy` that differ from `targets`, and returns them. It is undefined if any still differs. */
async function matchParameters(copy: RemoteSession, targets: NamedParameter[]): Promise<ParameterValues | undefined> {
  const values: ParameterValues = {};
  let current = await copy.call("listParameters");
  const differs = ({ key, instances }: NamedParameter): boolean =>
    !isEqual(current.find((parameter) => parameter.key === key)?.instances, instances);
  // One parameter may change others, or be valid only after a later one, so there are two passes.
  for (const target of [...targets, ...targets]) {
    if (!differs(target)) continue;
    const value = { [target.key]: decodeParameter(target) };
    try {
      await copy.call("setParameters", ...encodeParameters(value, current));
    } catch (error) {
      if (error instanceof EngineError) continue;
      throw error;
    }
    Object.assign(values, value);
    current = await copy.call("listParameters");
  }
  return targets.some(differs) ? undefined : values;
}

/**
 * `session` is a copy, and is changed. The result is undefined for a scene that only a link can hold: one with a pin,
 * edited or many points, or a hidden truth, which the attributes would disclose.
 */
export async function describeScene(session: RemoteSession, texts: Texts): Promise<AttributeList | undefined> {
  const { exercise, source } = await session.call("metadata");
  if ((exercise.hidesTruth && source === "simulated") || exercise.isRevealed) return undefined;
  await session.call("setExercise", 0);
  const metadata = await session.call("metadata");
  const dataAttributes = metadata.pinned ? undefined : await describeData(session, metadata, texts);
  if (!dataAttributes) return undefined;
  const attributes: AttributeList = [["demo", metadata.demo], ...dataAttributes];
  const copy = await RemoteSession.open("open", metadata.demo);
  try {
    await declareScene(copy, Object.fromEntries(attributes));
    const parameters = await session.call("listParameters");
    const targets = parameters.filter(({ group }) => group !== "truth" || source === "simulated");
    const values = await matchParameters(copy, targets);
    const { names, categories } = await copy.call("metadata");
    if (!values || !isEqual([names, categories], [metadata.names, metadata.categories])) return undefined;
    if (Object.keys(values).length > 0) attributes.push(["parameters", JSON.stringify(values)]);
  } catch (error) {
    // Names that an attribute cannot hold, such as two columns with one name.
    if (error instanceof EngineError) return undefined;
    throw error;
  } finally {
    copy.free();
  }
  const flags = [exercise.locksData, exercise.hidesTruth, exercise.hidesAnswers];
  if (flags.includes(true)) attributes.push(["exercise", EXERCISE_FLAGS.filter((_, index) => flags[index]).join()]);
  return attributes;
}
