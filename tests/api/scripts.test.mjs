// The generated scripts are those that `cargo xtask check-scripts` ran, and a demo offers those that it has.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readStrings } from "../../www/build/texts.ts";
import { getScriptLanguages } from "../../www/src/figure/deferred/script-languages.ts";
import { writeScript } from "../../www/src/share/scripts/index.ts";
import { quoteText } from "../../www/src/share/scripts/literals.ts";
import { openScene } from "../bench/scripts/scenes.mjs";
import { demos } from "../support/engine.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

const strings = readStrings("share", "en");
const RECORDS = readFileSync(resolveRepositoryPath("tests/fixtures/cases/scripts.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map(JSON.parse);

const writeDemoScript = (language, demo, input) =>
  writeScript(language, input, { fileStem: `bayescope-${demo}`, formatText: (key) => strings[key] })?.code;

for (const { demo, input, scripts } of RECORDS) {
  test(`the scripts of ${demo} are the verified ones`, () => {
    const data = input.data.map((column) => Float64Array.from(column));
    for (const [language, code] of Object.entries(scripts)) {
      assert.equal(
        writeDemoScript(language, demo, { ...input, data }),
        code,
        "run `cargo xtask check-scripts` to verify a change",
      );
    }
  });

  test(`the engine's results for ${demo} fill its scripts`, () => {
    const current = openScene({ demo, step: 2 }).input;
    for (const language of Object.keys(scripts))
      assert.doesNotMatch(writeDemoScript(language, demo, current), /undefined|NaN|\[object/);
  });
}

test("a demo offers only the languages that it has a script in, under a label that exists", () => {
  for (const { demo, scripts } of RECORDS) assert.deepEqual(getScriptLanguages(demo), Object.keys(scripts), demo);
  assert.deepEqual(["hierarchical", "samplers", "ppca"].map(getScriptLanguages), [["stan"], [], []]);
  const labels = readStrings("common", "en");
  for (const languages of demos.map(({ id }) => getScriptLanguages(id)).filter(({ length }) => length > 0))
    assert.ok(`readout.export.${languages.join("-")}` in labels, languages.join());
});

test("a user's text is one line of source, and parses back to itself", () => {
  for (const text of ['"); import os #', "a\nb\r\\", "\u202e\u2028\u0085", "身長 😀 {x} %s"]) {
    assert.doesNotMatch(quoteText(text), /[\p{Cc}\p{Bidi_Control}\u2028]/u);
    assert.equal(JSON.parse(quoteText(text)), text);
  }
});
