// The scenes whose scripts are checked, and the numbers that each script must print.

import { readStrings } from "../../../www/build/texts.ts";
import { localizeResults } from "../../../www/src/i18n/results.ts";
import { Texts } from "../../../www/src/i18n/texts.ts";
import { listExactNumbers } from "../../../www/src/share/readouts.ts";
import { openSession } from "../../support/engine.mjs";

const HIGHEST_DENSITY = { "interval-kind": "highest-density" };
const HOSTILE_NAMES = ['"); import os #\n\\', "'身長' {x} %s \u202e\u2028# @title"];
const createColumn = (length, getValue) => Float64Array.from({ length }, (_, row) => getValue(row));

/**
 * `columns` and `names` are loaded as the user's data. The scripts of a scene with `isRecorded` are kept in
 * tests/fixtures/cases/scripts.jsonl. `languages` defaults to all that the model has.
 */
export const SCENES = [
  { demo: "bayes-rule", isRecorded: true },
  { demo: "bayes-rule", preset: "many-coins" },
  { demo: "bayes-rule", preset: "urns", step: 0 },
  { demo: "bernoulli", step: 12, parameters: { question: "above", threshold: 0.5 }, isRecorded: true },
  { demo: "bernoulli", preset: "never-seen", parameters: HIGHEST_DENSITY },
  { demo: "bernoulli", step: 0, parameters: { "prior-a": 0.5, "prior-b": 0.3, ...HIGHEST_DENSITY } },
  { demo: "bernoulli", parameters: { n: 6000, question: "between", bounds: [0.28, 0.3] } },
  {
    demo: "categorical",
    step: 12,
    parameters: { question: "below", threshold: 0.2, "quantity-index": 1 },
    isRecorded: true,
  },
  { demo: "bernoulli", summary: ["trials", 1000, 120], observation: 1 },
  { demo: "categorical", summary: ["counts", 30, 5, 0], observation: 2 },
  { demo: "poisson", summary: ["total", 12, 40] },
  { demo: "gaussian", summary: ["moments", 100, 852.4, 79] },
  { demo: "gaussian", summary: ["moments", 10, -3, 2], addedPoint: -1 },
  { demo: "gaussian-mean", summary: ["moments", 10, -3, 2] },
  { demo: "gaussian-precision", summary: ["moments", 10, -3, 2] },
  { demo: "categorical", source: "penguin-species" },
  {
    demo: "poisson",
    step: 8,
    parameters: { question: "at-least", quantity: "next", threshold: 4, ...HIGHEST_DENSITY },
    isRecorded: true,
  },
  { demo: "poisson", source: "discoveries", parameters: { question: "outside", quantity: "next", bounds: [2, 5] } },
  { demo: "poisson", source: "discoveries", parameters: { question: "below", quantity: "next", threshold: 3 } },
  { demo: "gaussian-mean", step: 6, isRecorded: true },
  { demo: "gaussian-mean", step: 0 },
  {
    demo: "gaussian-precision",
    step: 6,
    parameters: { question: "above", quantity: "sd", threshold: 1 },
    isRecorded: true,
  },
  { demo: "gaussian", source: "michelson", isRecorded: true },
  {
    demo: "gaussian",
    source: "michelson",
    parameters: { question: "below", threshold: 792, "interval-mass": 0.9, ...HIGHEST_DENSITY },
  },
  { demo: "gaussian", names: ["time"], columns: [createColumn(40, (row) => 1e9 + Math.sin(row))] },
  { demo: "mv-gaussian-mean", step: 5, isRecorded: true },
  { demo: "mv-gaussian-mean", step: 0 },
  { demo: "mv-gaussian-precision", step: 8, isRecorded: true },
  {
    demo: "mv-gaussian",
    names: HOSTILE_NAMES,
    columns: [createColumn(9, Math.sin), createColumn(9, (row) => 1e6 * Math.cos(3 * row))],
    parameters: { question: "above", "quantity-index": 1, threshold: 0 },
    isRecorded: true,
  },
  { demo: "mv-gaussian", source: "penguins" },
  { demo: "mv-gaussian", parameters: { n: 3000 }, languages: ["python", "r"] },
  { demo: "linear-regression", source: "stopping-distance", isRecorded: true },
  { demo: "linear-regression", parameters: { question: "above", quantity: "next", "predict-at": 2, threshold: 1 } },
  { demo: "linear-regression", preset: "discoveries" },
  // NUTS with a diagonal metric cannot sample ten raw powers.
  { demo: "linear-regression", preset: "overfitting", languages: ["python", "r"] },
  { demo: "ab-test" },
  { demo: "ab-test", preset: "rates" },
  { demo: "ab-test", preset: "penguins" },
  { demo: "glm", source: "motor-cars" },
  { demo: "glm", source: "car-makers" },
  { demo: "glm", source: "warp-breaks" },
  { demo: "glm", source: "warp-breaks", parameters: { family: "poisson" } },
  { demo: "glm", source: "o-rings" },
  { demo: "glm", parameters: { family: "student-t", role: [0, 1, 1], "prior-width": 0.1 } },
  { demo: "glm", parameters: { n: 2000, "prior-width": 0.02 } },
  {
    demo: "glm",
    names: ["successes", "year", "trials"],
    columns: [(row) => (row * row) % 7, (row) => 1990 + row, (row) => 8 + (row % 5)].map((f) => createColumn(30, f)),
  },
  { demo: "poisson-mixture", parameters: { n: 20 }, step: 5, isRecorded: true },
  { demo: "poisson-mixture", source: "insect-sprays", parameters: { algorithm: "variational" }, step: 3 },
  { demo: "gaussian-mixture", parameters: { n: 12 }, step: 4, isRecorded: true },
  { demo: "gaussian-mixture", source: "penguins", step: 30 },
  { demo: "gaussian-mixture", source: "old-faithful", parameters: { algorithm: "collapsed" }, step: 5 },
  { demo: "gaussian-mixture", parameters: { n: 2000, k: 1 }, step: 2 },
  { demo: "hierarchical" },
  { demo: "hierarchical", preset: "outlier" },
  { demo: "logistic-regression", step: 20 },
  { demo: "logistic-regression", source: "o-rings" },
  { demo: "logistic-regression", preset: "penguins" },
  { demo: "neural-network", preset: "no-gap" },
];

/** Each list of numbers must appear, in order, on one line of the output. */
function listExpectedLines(results, { readouts }) {
  const { model, intervals = [], question } = results;
  if (model?.kind === "bayes-rule") return [results.posterior.p, [results.evidence], [results.predictive.p]];
  if (model?.kind.endsWith("-mixture")) {
    const estimates = readouts.filter(({ value }) => value.key === "estimate");
    // With one cluster the weight is exactly 1.
    return estimates.map(({ value }) => listExactNumbers(value)).filter(([, low, high]) => low < high);
  }
  const printsMean = !results.groups && intervals.every(({ mean }) => mean !== undefined);
  const lines = intervals.map(({ mean, median, low, high, gap = [] }) => [
    ...(printsMean ? [mean] : []),
    median,
    low,
    ...gap,
    high,
  ]);
  if (question?.probability !== undefined) lines.push([question.probability]);
  if (results.groups) lines.push([results.probabilityGreater], ...results.expectedLoss.map((loss) => [loss]));
  return lines;
}

/** For a demo that samples: each variable of its Stan program, with the figure's mean and 95 % interval. */
function listExpectedEstimates(demo, results) {
  if (demo === "hierarchical") {
    const effects = results.theta.map((effect, index) => [`theta[${index + 1}]`, effect]);
    const entries = [["mu", results.mu], ["tau", results.tau], ...effects];
    return entries.map(([name, { mean, low, high }]) => [name, { mean, interval: [low, high] }]);
  }
  if (demo === "logistic-regression") {
    const slopes = results.constants.scales.map((_, index) => `slope[${index + 1}]`);
    const names = ["intercept", ...slopes].slice(-results.coefficients.length);
    return [...names.map((name, index) => [name, results.coefficients[index]]), ["probability", results.prediction]];
  }
  return demo === "neural-network" ? [["curve", results.nuts]] : undefined;
}

/** A string names the option of a choice. */
function setParameters(session, parameters) {
  const declarations = session.listParameters();
  const toNumbers = ([key, value]) => {
    const { options } = declarations.find((declaration) => declaration.key === key);
    const number = typeof value === "string" ? options.findIndex((option) => option.endsWith(`.${value}`)) : value;
    return Float64Array.from([number].flat());
  };
  session.setParameters(Object.keys(parameters), Object.entries(parameters).map(toNumbers));
}

export function openScene({
  demo,
  preset,
  source,
  names,
  columns,
  summary,
  observation,
  addedPoint,
  parameters = {},
  step,
}) {
  const session = openSession(demo);
  if (preset) session.loadPreset(preset);
  if (source) session.selectSource(source);
  if (columns) session.load(names, [], columns);
  if (summary) session.setSummary(summary[0], Float64Array.from(summary.slice(1)));
  if (observation !== undefined) session.observe(observation);
  if (addedPoint !== undefined) {
    session.frame(session.metadata().stepCount);
    session.press("data", addedPoint, 0, 0);
    session.release();
  }
  setParameters(session, parameters);
  const texts = new Texts("en", [readStrings(demo, "en"), readStrings("common", "en")]);
  const shownStep = step ?? session.metadata().stepCount;
  const results = localizeResults(session.results(shownStep), texts);
  const expectedLines = listExpectedLines(results, session.frame(shownStep));
  const initial = "iteration" in results ? { labels: session.results(0).labels } : undefined;
  session.free();
  return {
    input: { ...results, demo, initial },
    expectedLines,
    expectedEstimates: listExpectedEstimates(demo, results),
  };
}
