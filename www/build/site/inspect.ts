// Prints what a lesson's expressions can use, or the values of the given ones.
//
//   npx tsx www/build/site/inspect.ts DEMO [EXPRESSION…]
//
// The scene `workbench` is the demo's default scene at its last step.

import { existsSync } from "node:fs";
import { inspect } from "node:util";
import { writeTexts } from "../texts.ts";
import { Evaluator } from "./expressions.ts";
import { EMPTY_DEFINITION, readDefinition } from "./lesson-definition.ts";
import { withScene } from "./scenes.ts";

// Error messages come from the compiled strings.
writeTexts();

const [demo, ...expressions] = process.argv.slice(2);
const path = `www/content/${demo}/lesson.yaml`;
const definition = existsSync(path) ? readDefinition(path) : EMPTY_DEFINITION;
const evaluator = new Evaluator(demo, { ...definition, scenes: { workbench: {}, ...definition.scenes } });

const printValue = (name: string, value: unknown): void =>
  console.log(`${name}:`, inspect(value, { depth: 4, maxArrayLength: 24, breakLength: 160, compact: 4 }));

if (expressions.length === 0) {
  withScene(demo, {}, (session, step) => {
    const { presets, builtinDatasets } = session.metadata();
    printValue(demo, { panels: session.frame(step).panels.map(({ id }) => id), presets, datasets: builtinDatasets });
  });
  expressions.push("workbench", ...Object.keys(definition.values));
}
for (const expression of expressions) printValue(expression, evaluator.evaluate(expression));
