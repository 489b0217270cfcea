// The opening guess and the exercises: their forms, and the module that tests their goals on the page.

import { type Question, VERDICTS } from "../../src/site/answers.ts";
import { compileScene, type FigureContext, formatAttributes, renderFigure } from "./figures.ts";
import type { QuestionDefinition } from "./lesson-definition.ts";
import { type BlockPair, renderParagraphs, renderPhrase } from "./lesson-markdown.ts";
import { listChoices, removeChoices } from "./lesson-prose.ts";
import { escapeHtml } from "./markdown.ts";
import { renderMessage } from "./messages.ts";

/** The messages that the page's script copies into a form's status line. */
export const renderVerdicts = (): string =>
  `<template id="verdicts">${VERDICTS.map((verdict) => `<span data-verdict="${verdict}">${renderMessage(`verdict.${verdict}`)}</span>`).join("")}</template>`;

function renderInput(context: FigureContext, block: BlockPair, { goal, range, unit = "" }: QuestionDefinition): string {
  if (goal) return "";
  const label = renderMessage(`${block.en.kind}.label`);
  const choices = listChoices(block.en).map(
    (_, index) =>
      `<label><input type="radio" name="answer" value="${index + 1}"><span>${renderPhrase(context, (language) => listChoices(block[language])[index])}</span></label>`,
  );
  if (choices.length > 0)
    return `<fieldset><legend class="visually-hidden">${label}</legend>${choices.join("")}</fieldset>`;
  if (!range) {
    return `<label class="entry"><span>${label}</span><input type="text" name="answer" spellcheck="false">${escapeHtml(unit)}</label>`;
  }
  const [min, max, step] = range;
  return `<label class="entry slider"><span>${label}</span><input type="range" name="answer"${formatAttributes({ min, max, step })}>
<span class="slider-value" aria-hidden="true"></span></label>`;
}

/** `number` is the exercise's, from 1. The guess has none. */
export function renderQuestion(
  context: FigureContext,
  block: BlockPair,
  definition: QuestionDefinition,
  number?: number,
): string {
  const { kind, argument } = block.en;
  const { figure, reveal, answer, tolerance, unit, goal } = definition;
  const question: Question = {
    kind: goal ? "goal" : listChoices(block.en).length > 0 ? "choice" : kind === "guess" ? "guess" : "number",
    name: argument,
    expected: answer === undefined ? undefined : context.evaluator.evaluateNumber(answer),
    tolerance,
    unit,
    reveal: reveal ? compileScene(context, reveal).change : undefined,
  };
  const renderFolded = (part: "hint" | "answer"): string =>
    block.en[part]
      ? `<details class="${part}"><summary>${renderMessage(`${kind}.${part}`)}</summary>${renderParagraphs(context, (language) => block[language][part] ?? "")}</details>`
      : "";
  const type = goal ? "goal" : reveal ? "prediction" : "question";
  const heading = number ? `<h3><span class="number">${number}</span> ${renderMessage(`exercise.${type}`)}</h3>` : "";
  const button = renderMessage(kind === "guess" ? "guess.submit" : "exercise.submit");
  return `<div class="question ${kind}"${formatAttributes({ id: number ? `exercise-${number}` : "guess", "data-question": JSON.stringify(question) })}>${heading}
${renderParagraphs(context, (language) => removeChoices(block[language]))}${figure ? renderFigure(context, figure) : ""}
<form autocomplete="off">${renderInput(context, block, definition)}<button class="button">${button}</button><p role="status"></p></form>
${renderFolded("hint")}${renderFolded("answer")}</div>`;
}

/** An ES module whose default export has a predicate for each exercise with a goal. Undefined if there is none. */
export function compileGoals({ definition, evaluator }: FigureContext): string | undefined {
  const predicates = Object.entries(definition.exercises).flatMap(([name, { goal }]) => {
    if (!goal) return [];
    // A free name is one of the lesson's values, or a function of bayescope.js.
    const names = [...new Set(goal.match(/(?<![.\w])[a-z]\w*/g))];
    const constants = names
      .filter((name) => Object.hasOwn(definition.values, name))
      .map((name) => `const ${name} = ${JSON.stringify(evaluator.evaluate(name))};`);
    const functions = names.filter((name) => evaluator.isApiFunction(name));
    const imports =
      functions.length > 0
        ? `const { init, ${functions.join(", ")} } = await import("../bayescope.js"); await init();`
        : "";
    return `${JSON.stringify(name)}: async (figure) => { ${imports} ${constants.join(" ")} return ${goal}; }`;
  });
  return predicates.length > 0 ? `export default {\n${predicates.join(",\n")}\n};\n` : undefined;
}
