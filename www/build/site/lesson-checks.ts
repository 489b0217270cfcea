// The rules that every lesson must satisfy, which docs/lessons.md lists. The build fails on a violation.

import { LANGUAGES } from "../../src/i18n/texts.ts";
import { WEEK_COUNT } from "./course.ts";
import { type Evaluator, PLACEHOLDER } from "./expressions.ts";
import { countControls, estimateHeight } from "./figure-size.ts";
import { type QuestionDefinition, SCENE_KEYS } from "./lesson-definition.ts";
import { type Block, isQuestion, listChoices, listTexts } from "./lesson-prose.ts";
import type { Lesson } from "./lessons.ts";
import { CITATION } from "./markdown.ts";

const MIN_FIGURE_COUNT = 4;
const EXERCISE_COUNT = 3;
const FIRST_FIGURE_LIMITS = { controlCount: 6, height: 720 };
/** Numbers that name a bound, a power or the usual interval mass, and are never worth listing in `givens`. */
const COMMON_NUMBERS = [0, 1, 2, 95];
const NUMERAL = /\d+(?:,\d{3})*(?:\.\d+)?/g;
const LINK_TARGET = /\]\(.*?\)/g;

const listNumerals = (text: string): number[] =>
  (text.match(NUMERAL) ?? []).map((numeral) => Number(numeral.replaceAll(",", "")));

/** What a block must share with its translation. */
function describeBlock(block: Block): string {
  const { kind, argument, body, hint = "", answer = "" } = block;
  const text = [body, hint, answer].join("\n");
  const references = [...text.matchAll(PLACEHOLDER), ...text.matchAll(/\(scene:\w+\)/g)].map(([match]) => match);
  return JSON.stringify({
    block: ["derivation", "model"].includes(kind) ? kind : `${kind} ${argument}`.trim(),
    references: [...new Set(references)].sort(),
    headingCount: body.match(/^#/gm)?.length ?? 0,
    choiceCount: listChoices(block).length,
    hasHint: hint !== "",
    hasAnswer: answer !== "",
  });
}

function* findTranslationProblems({ prose }: Lesson): Generator<string> {
  const [english, japanese] = LANGUAGES.map((language) => prose[language].blocks.map(describeBlock));
  const index = [...english, undefined].findIndex((description, index) => description !== japanese[index]);
  if (index >= 0) yield `Block ${index + 1} is ${english[index]} in English, but ${japanese[index]} in Japanese`;
}

function* findUncheckedNumbers({ definition, prose }: Lesson): Generator<string> {
  const scenes = Object.values({ ...definition.figures, ...definition.scenes });
  const inputs = listNumerals(
    JSON.stringify(
      scenes.flatMap((scene) => SCENE_KEYS.map((key) => Reflect.get(scene, key))),
      null,
      1,
    ),
  );
  const percentages = inputs.map((input) => Number((100 * input).toPrecision(12)));
  const givens = listNumerals(Object.keys(definition.givens).join(" "));
  const allowed = new Set([...COMMON_NUMBERS, ...inputs, ...percentages, ...givens]);
  for (const language of LANGUAGES) {
    const annotations = scenes.flatMap(({ annotations = [] }) => annotations.map((annotation) => annotation[language]));
    const text = [...listTexts(prose[language]), ...annotations].join("\n");
    const literals = text.replace(PLACEHOLDER, " ").replace(CITATION, " ").replace(LINK_TARGET, " ");
    const unchecked = [...new Set(listNumerals(literals))].filter((number) => !allowed.has(number));
    if (unchecked.length > 0) {
      yield `lesson.${language}.md quotes ${unchecked.join(", ")}, which no scene sets. Write a result as {{value}}, and list any other number under givens`;
    }
  }
}

function* findQuestionProblems(block: Block, question: QuestionDefinition, evaluator: Evaluator): Generator<string> {
  const { answer, tolerance, goal, solution, figure, reveal } = question;
  const name = `The ${block.kind} ${block.argument}`.trim();
  const choiceCount = listChoices(block).length;
  if (!block.answer) yield `${name} needs "::: answer"`;
  if (block.kind === "exercise" && !block.hint) yield `${name} needs "::: hint"`;
  if ((goal || reveal) && !figure) yield `${name} needs a figure`;
  if (goal && figure) {
    const isReached = (scene: string): unknown => evaluator.evaluate(goal, { figure: evaluator.evaluate(scene) });
    if (isReached(figure)) yield `${name} has a goal that its figure satisfies from the start`;
    if (!solution || !isReached(solution)) yield `${name} needs a solution scene that satisfies its goal`;
  } else if (answer === undefined) yield `${name} needs an answer or a goal`;
  else if (choiceCount > 0) {
    const choice = evaluator.evaluateNumber(answer);
    if (!Number.isInteger(choice) || choice < 1 || choice > choiceCount)
      yield `${name} must have an answer from 1 to ${choiceCount}, but has ${choice}`;
  } else if (block.kind === "exercise" && tolerance === undefined) yield `${name} needs a tolerance`;
  if (block.kind === "exercise" && typeof answer === "number") yield `${name} must compute its answer with the engine`;
}

function* findFormProblems({ demo, definition, prose }: Lesson, evaluator: Evaluator): Generator<string> {
  const { blocks } = prose.en;
  const { week = 0, figures, guess, exercises, checks } = definition;
  if (!(week >= 1 && week <= WEEK_COUNT)) yield `week must be from 1 to ${WEEK_COUNT}`;
  const getQuestion = ({ kind, argument }: Block): QuestionDefinition | undefined =>
    kind === "guess" ? guess : exercises[argument];
  for (const block of blocks.filter(isQuestion)) {
    const question = getQuestion(block);
    if (question) yield* findQuestionProblems(block, question, evaluator);
    else yield `lesson.yaml does not define "::: ${block.kind} ${block.argument}"`;
  }

  const listFigures = (someBlocks: Block[]): string[] =>
    someBlocks.flatMap((block) =>
      block.kind === "figure" ? block.argument : isQuestion(block) ? (getQuestion(block)?.figure ?? []) : [],
    );
  const [placed, defined] = [listFigures(blocks), Object.keys(figures)].map((names) => names.toSorted().join(", "));
  if (placed !== defined) return yield `Each of the figures ${defined} must appear once, but the prose has ${placed}`;
  const storyFigures = listFigures(blocks.filter(({ kind }) => kind !== "exercise"));
  if (storyFigures.length < MIN_FIGURE_COUNT)
    return yield `A lesson needs ${MIN_FIGURE_COUNT} figures outside its exercises, but has ${storyFigures.length}`;
  const firstFigure = figures[storyFigures[0]];
  const controlCount = countControls(demo, firstFigure);
  const height = estimateHeight(demo, firstFigure).narrow.figure;
  if (controlCount > FIRST_FIGURE_LIMITS.controlCount || height > FIRST_FIGURE_LIMITS.height)
    yield `The first figure has ${controlCount} controls and is ${height} px tall on a phone. The limits are ${JSON.stringify(FIRST_FIGURE_LIMITS)}`;

  if (blocks.filter(({ kind }) => kind === "guess").length !== 1) yield 'A lesson needs one "::: guess"';
  const exerciseBlocks = blocks.filter(({ kind }) => kind === "exercise");
  if (exerciseBlocks.length !== EXERCISE_COUNT)
    yield `A lesson needs ${EXERCISE_COUNT} exercises, but has ${exerciseBlocks.length}`;
  if (!exerciseBlocks.some((block) => getQuestion(block)?.reveal))
    yield "One exercise must be a prediction, with a reveal scene";
  for (const check of checks) if (evaluator.evaluate(check) !== true) yield `The check "${check}" is not true`;
}

export const findProblems = (lesson: Lesson, evaluator: Evaluator): string[] => [
  ...findTranslationProblems(lesson),
  ...findFormProblems(lesson, evaluator),
  ...findUncheckedNumbers(lesson),
];
