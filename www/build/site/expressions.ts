// Evaluates a lesson's expressions against the engine, and puts their values into its prose.

import { readFileSync } from "node:fs";
import type { Session } from "../../generated/engine.js";
import * as numbers from "../../generated/numbers.js";
import { decodeParameters } from "../../src/element/authoring/parameters.ts";
import { formatNumber } from "../../src/i18n/number.ts";
import { listExactNumbers } from "../../src/share/readouts.ts";
import { GENERATED } from "../options.ts";
import { type Expression, type LessonDefinition, resolveScene, type SceneDefinition } from "./lesson-definition.ts";
import { describeError, withScene } from "./scenes.ts";

numbers.initSync({ module: readFileSync(`${GENERATED}/numbers_bg.wasm`) });

/** `{{name}}`, `{{name:2}}` with two decimals, or `{{name:0%}}` as a percentage with none. */
export const PLACEHOLDER = /\{\{([a-z]\w*)(?::(\d)(%)?)?\}\}/g;

/** The numbers of each row of the figure's table, by the key of its label. Rows that share a key are concatenated. */
function readReadouts(session: Session, step: number): Record<string, number[]> {
  const readouts: Record<string, number[]> = {};
  for (const { label, value } of session.frame(step).readouts) {
    const key = label.key.replace(/^readout\./, "");
    readouts[key] = [...(readouts[key] ?? []), ...listExactNumbers(value)];
  }
  return readouts;
}

function readScene(demo: string, scene: SceneDefinition): object {
  return withScene(demo, { ...scene, exercise: null, hide: undefined }, (session, step) => ({
    ...session.results(step),
    step,
    parameters: decodeParameters(session.listParameters()),
    readouts: readReadouts(session, step),
    at: (otherStep: number) => readScene(demo, { ...scene, step: otherStep }),
  }));
}

function formatValue(value: number, decimals?: string): string {
  if (decimals === undefined) return formatNumber(value, 3);
  const magnitude = Math.abs(value).toFixed(Number(decimals));
  return value < 0 && Number(magnitude) > 0 ? `−${magnitude}` : magnitude;
}

export class Evaluator {
  readonly #scope: Record<string, unknown> = { ...numbers };

  /** Each scene and value is computed on first use. */
  constructor(demo: string, definition: LessonDefinition) {
    const defineLazily = (name: string, compute: () => unknown): void => {
      let value: unknown;
      Object.defineProperty(this.#scope, name, { get: () => (value ??= compute()) });
    };
    for (const name of Object.keys({ ...definition.figures, ...definition.scenes }))
      defineLazily(name, () => readScene(demo, resolveScene(definition, name)));
    for (const [name, expression] of Object.entries(definition.values))
      defineLazily(name, () => this.evaluate(expression));
  }

  /** `variables` adds to the names that `expression` may use. */
  evaluate(expression: Expression, variables: object = {}): unknown {
    try {
      return new Function("scope", "variables", `with (scope) with (variables) return (${expression})`)(
        this.#scope,
        variables,
      );
    } catch (cause) {
      throw new Error(`"${expression}" failed: ${describeError(cause)}`, { cause });
    }
  }

  evaluateNumber(expression: Expression): number {
    const value = this.evaluate(expression);
    if (typeof value === "number" && Number.isFinite(value)) return value;
    throw new Error(`"${expression}" must be a finite number, but is ${JSON.stringify(value)}`);
  }

  isApiFunction(name: string): boolean {
    return name in numbers;
  }

  /** Replaces each `PLACEHOLDER` in Markdown. */
  interpolate(source: string): string {
    return source.replace(PLACEHOLDER, (_, name, decimals, percent, offset) => {
      const value = this.evaluateNumber(name);
      if (!percent) return formatValue(value, decimals);
      const isInTex = (source.slice(0, offset).match(/\$+/g)?.length ?? 0) % 2 === 1;
      return formatValue(100 * value, decimals) + (isInTex ? "\\%" : "%");
    });
  }
}
