// Grades a typed or chosen answer. It needs no DOM.

import { parseNumberInput } from "../figure/number-input.ts";
import type { SceneChange } from "./scene-change.ts";

export interface Question {
  kind: "guess" | "number" | "choice" | "goal";
  /** The key of a goal's predicate. */
  name: string;
  expected?: number;
  tolerance?: number;
  unit?: string;
  reveal?: SceneChange;
}

/** Each has the string `verdict.<name>`. */
export const VERDICTS = [
  "correct",
  "incorrect",
  "too-low",
  "too-high",
  "not-reached",
  "guessed",
  "no-number",
  "no-choice",
  "failed",
] as const;

export type Verdict = (typeof VERDICTS)[number];

/** Parses a decimal, a fraction or a percentage, as a number of `unit`. Returns NaN for anything else. */
export function parseAnswer(typed: string, unit?: string): number {
  const text = typed.normalize("NFKC").trim();
  const terms = text.replace(/%$/, "").split("/").map(parseNumberInput);
  const [numerator, denominator = 1] = terms;
  if (terms.length > 2 || typeof numerator !== "number" || typeof denominator !== "number") return Number.NaN;
  const value = numerator / denominator;
  if (text.endsWith("%")) return unit === "%" ? value : value / 100;
  return unit === "%" && terms.length === 2 ? 100 * value : value;
}

export function gradeAnswer({ kind, expected = 0, tolerance = 0, unit }: Question, typed: string): Verdict {
  if (kind === "choice") return typed ? (Number(typed) === expected ? "correct" : "incorrect") : "no-choice";
  const error = parseAnswer(typed, unit) - expected;
  if (!Number.isFinite(error)) return "no-number";
  if (kind === "guess") return "guessed";
  // An answer at the edge of the tolerance must not fail by rounding.
  if (Math.abs(error) <= tolerance + 1e-9 * Math.abs(expected)) return "correct";
  return error < 0 ? "too-low" : "too-high";
}
