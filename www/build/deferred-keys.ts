// Decides which of a demo's strings its first frame does not need.
//
// A wrong decision costs only a download: a figure that looks up a deferred key fetches the deferred table.

import { readFileSync } from "node:fs";
import type { Control } from "../generated/engine.js";
import type { demos } from "./engines.js";

/** Shown only in a folded section, a tooltip, the keyboard's help or an error message. */
const ON_DEMAND = /^(equation|readout|probe|problem|group)\./;
const ON_DEMAND_UI = [
  /^ui\.(coin|die|observe|keys|held|leave|fewer|drop)\b/,
  /^ui\.(empty|not-number|too-large|ambiguous)$/,
  /^ui\.(unreachable|dataset-unreachable|crashed|out-of-memory|no-webassembly|retry|open-default)$/,
  /^ui\.(no-demo|no-site|link-too-large|bad-step)$/,
];
/** The element names these itself, or composes them from an id. The engine names every other key in full. */
const NAMED_BY_ELEMENT = /^(title|description|plain)$|^(ui|action|source|control|preset|related)\./;

/** Every key in a part of a frame or of the metadata. */
function collectKeys(value: unknown): string[] {
  if (typeof value !== "object" || !value || ArrayBuffer.isView(value)) return [];
  const nested = Object.values(value).flatMap(collectKeys);
  return "args" in value && "key" in value ? [String(value.key), ...nested] : nested;
}

const engineWords = new Map<URL, string>();

/** The runs of bytes in an engine that could contain a key. Searching them is many times faster than searching the file. */
function readEngineWords(path: URL): string {
  const words = engineWords.get(path) ?? [...new Set(readFileSync(path, "latin1").match(/[\w.-]{3,}/g))].join(" ");
  engineWords.set(path, words);
  return words;
}

export function createDeferredKeyTest({ id, engine }: (typeof demos)[number]): (key: string) => boolean {
  const session = engine.Session.open(id);
  const { controls, builtinDatasets, presets } = session.metadata();
  // A primary control names its alternative forms, such as a standard deviation for a precision.
  const isShown = ({ key, alternativeTo = key }: Control): boolean =>
    controls.some((control) => control.key === alternativeTo && control.primary);
  const [primary, folded] = [true, false].map((primary) => controls.filter((control) => isShown(control) === primary));
  // A panel may use a label from the table of numbers.
  const panels = [0, 1, session.linkedStep()].map((step) => session.frame(step).panels);
  for (const preset of presets) {
    session.loadPreset(preset);
    panels.push(session.frame(0).panels);
  }
  const paintedKeys = new Set(collectKeys([panels, primary]));
  session.free();
  const foldedKeys = new Set(
    folded.flatMap(({ key, options }) => [`control.${key}`, `control.${key}.inverse`, ...collectKeys(options)]),
  );
  const words = readEngineWords(engine.path);
  return (key) => {
    if (paintedKeys.has(key)) return false;
    if (foldedKeys.has(key) || [ON_DEMAND, ...ON_DEMAND_UI].some((pattern) => pattern.test(key))) return true;
    const [, dataset] = /^(?:sample|column)\.([^.]+)/.exec(key) ?? [];
    if (dataset) return !builtinDatasets.includes(dataset) && !words.includes(key);
    return !NAMED_BY_ELEMENT.test(key) && !words.includes(key);
  };
}
