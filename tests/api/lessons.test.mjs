// The rules that the build enforces on a lesson, each shown to reject a damaged copy of the coin lesson.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Evaluator } from "../../www/build/site/expressions.ts";
import { findProblems } from "../../www/build/site/lesson-checks.ts";
import { parseDefinition } from "../../www/build/site/lesson-definition.ts";
import { copyDisplays, parseProse } from "../../www/build/site/lesson-prose.ts";
import { gradeAnswer } from "../../www/src/site/answers.ts";
import { resolveRepositoryPath } from "../support/server.mjs";

/** `replacements` has a pair of arguments of `replace` for any of the files `yaml`, `en.md` and `ja.md`. */
function checkLesson(replacements = {}) {
  const [yaml, english, japanese] = ["yaml", "en.md", "ja.md"].map((extension) =>
    readFileSync(resolveRepositoryPath(`www/content/bernoulli/lesson.${extension}`), "utf8").replace(
      ...(replacements[extension] ?? ["", ""]),
    ),
  );
  const definition = parseDefinition(yaml);
  const prose = { en: parseProse(english), ja: parseProse(copyDisplays(english, japanese)) };
  return findProblems({ demo: "bernoulli", definition, prose }, new Evaluator("bernoulli", definition)).join("\n");
}

const inBothLanguages = (...replacement) => ({ "en.md": replacement, "ja.md": replacement });

test("the coin lesson satisfies every rule", () => assert.equal(checkLesson(), ""));

for (const [name, replacements, expected] of [
  ["a typed result", inBothLanguages("{{low100:2}}", "0.58"), /en\.md quotes 0\.58,.*ja\.md quotes 0\.58,/s],
  ["a typed percentage", inBothLanguages("{{nextAfter3:0%}}", "80%"), /quotes 80,/],
  ["a claim that is false", { yaml: [/seed: 45/g, "seed: 30"] }, /The check "heads10 === 5.*" is not true/],
  ["a translation that lacks a value", { "ja.md": ["{{low100:2}}", ""] }, /in English, but .* in Japanese/],
  ["a figure that is never shown", inBothLanguages("::: figure streak", ":::"), /must appear once/],
  [
    "a busy first figure",
    { yaml: ["controls: observe", "controls: observe,timeline"] },
    /first figure has \d+ controls/,
  ],
  ["a tall first figure", { yaml: ["panels: data", "panels: data,posterior,predictive"] }, /first figure .* px tall/],
  ["two exercises", inBothLanguages(/::: exercise nextFlip.*?(?=::: exercise)/s, ""), /needs 3 exercises, but has 2/],
  ["an exercise without a hint", inBothLanguages(/::: hint\n.*\n/, ""), /nextFlip needs "::: hint"/],
  ["no prediction", { yaml: ["    reveal: stubbornAfter50\n", ""] }, /must be a prediction/],
  ["a typed answer", { yaml: ["100 * eightNext", "30"] }, /must compute its answer/],
  ["a goal that its solution misses", { yaml: ["solution: convinced", "solution: openMind"] }, /needs a solution/],
]) {
  test(`the build rejects ${name}`, () => assert.match(checkLesson(replacements), expected));
}

test("an unknown key is an error that lists the valid ones", () => {
  assert.throws(() => checkLesson({ yaml: ["panels: data", "panel: data"] }), /figures\.mystery .*"panel".* panels,/);
});

test("a value is formatted for prose and for TeX", () => {
  const evaluator = new Evaluator("bernoulli", parseDefinition("values: { third: 1 / 3, loss: -1.256, tiny: -0.001 }"));
  assert.equal(
    evaluator.interpolate("{{third}} {{loss:1}} {{tiny:1}} $x = {{third:1%}}$ {{third:0%}}"),
    "0.333 −1.3 0.0 $x = 33.3\\%$ 33%",
  );
});

test("an answer may be a decimal, a fraction or a percentage, in full-width digits too", () => {
  const percentage = { kind: "number", expected: 30, tolerance: 0.5, unit: "%" };
  const probability = { kind: "number", expected: 0.3, tolerance: 0.01 };
  for (const typed of ["30", "30 %", "3/10", "３０％", "30.5"])
    assert.equal(gradeAnswer(percentage, typed), "correct", typed);
  for (const typed of ["0.3", "0,3", "30%", "3 / 10", "0.31"])
    assert.equal(gradeAnswer(probability, typed), "correct", typed);
  for (const typed of ["", "1/0", "1/2/3", "half"]) assert.equal(gradeAnswer(probability, typed), "no-number", typed);
  assert.deepEqual(
    ["0.28", "0.32"].map((typed) => gradeAnswer(probability, typed)),
    ["too-low", "too-high"],
  );
});

test("a translated display is kept, and $$same$$ copies the English display of its index", () => {
  assert.equal(copyDisplays("$$\\text{heads}$$ $$x$$", "$$\\text{表}$$ $$same$$"), "$$\\text{表}$$ $$x$$");
  assert.throws(() => copyDisplays("$$x$$ $$y$$", "$$same$$"), /needs 2 displays, but has 1/);
});
