// Attributes and script values, applied to the built engines, and the pages that are generated from them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openDeclaredScene } from "../../www/build/declared-scene.ts";
import { decodeParameters } from "../../www/src/element/authoring/parameters.ts";
import { createEmbedUrl, formatAttribute } from "../../www/src/share/snippets.ts";
import { selectedDemos } from "../support/engine.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

function withDeclaredScene(attributes, callback) {
  const { session, step } = openDeclaredScene(attributes);
  return callback(session, step);
}

const getParameters = (attributes) =>
  withDeclaredScene(attributes, (session) => decodeParameters(session.listParameters()));

const getData = (attributes) =>
  withDeclaredScene(attributes, (session, step) => {
    const { data, columnNames } = session.results(step);
    const getTexts = (messages) => messages.map(({ args }) => args[0]);
    return [data.map((column) => [...column]), getTexts(columnNames), getTexts(session.metadata().categories)];
  });

test("every demo's parameters survive JSON, and are in the reference page with a label", () => {
  const page = readFileSync(resolveRepositoryPath("dist/reference/index.html"), "utf8");
  for (const { id: demo } of selectedDemos) {
    const parameters = getParameters({ demo });
    assert.deepEqual(getParameters({ demo, parameters: JSON.stringify(parameters) }), parameters);
    const [section] = new RegExp(`<section id="${demo}".*?</section>`, "s").exec(page);
    for (const key of Object.keys(parameters)) assert.ok(section.includes(`<code>${key}</code>`), `${demo}: ${key}`);
    assert.doesNotMatch(section, />(control|panel|preset|sample|group)\.[\w-]+</);
  }
});

test("choices, toggles, matrices and repeated parameters have their natural shapes", () => {
  const [narrow, wide] = [1, 9].map((variance) => [
    [variance, 0.5],
    [0.5, variance],
  ]);
  const values = { "true-covariance": [narrow, wide], "true-k": 2, algorithm: "collapsed", slow: true };
  const parameters = getParameters({ demo: "gaussian-mixture", parameters: JSON.stringify(values) });
  for (const [key, value] of Object.entries(values)) assert.deepEqual(parameters[key], value);
});

test("inline data may be a list, columns or rows, with missing values and categories", () => {
  const table = [
    [
      [1, 3],
      [5, 7],
    ],
    ["u", "v"],
    [],
  ];
  for (const attributes of [
    { data: "[[1, 2, 3], [5, null, 7]]", columns: "u, v" },
    { data: '{"v": [5, 7], "w": [0, 0], "u": [1, 3]}', columns: "u,v" },
    { data: '[{"u": 1, "v": 5}, {"u": 2}, {"u": 3, "v": "7"}]' },
  ]) {
    assert.deepEqual(getData({ demo: "linear-regression", ...attributes }), table);
  }
  assert.deepEqual(getData({ demo: "poisson", data: " 3, 1,4 " }), [[[3, 1, 4]], ["x"], []]);
  assert.deepEqual(getData({ demo: "poisson", data: "" })[0], [[]]);
  assert.deepEqual(getData({ demo: "bernoulli", data: "[true, true]" })[0], [[1, 1]]);
  assert.deepEqual(getData({ demo: "bernoulli", data: "H T H", categories: "T,H" }), [[[1, 0, 1]], ["x"], ["T", "H"]]);
  assert.deepEqual(getData({ demo: "categorical", data: "10 2 9 2" }), [[[2, 0, 1, 0]], ["x"], ["2", "9", "10"]]);
});

test("inline data keep the missing cells of a model that infers them", () => {
  const [columns] = getData({ demo: "ppca", data: "[[1, 2, 3, 4], [5, null, 7, 9], [2, 1, 0, 4]]" });
  assert.deepEqual(columns[1], [5, Number.NaN, 7, 9]);
});

test("a summary gives the posterior of any data that have it", () => {
  const getPosterior = (attributes) =>
    withDeclaredScene(attributes, (session, step) => session.results(step).posterior);
  const parameters = '{"prior-a": 2, "prior-b": 2}';
  const { a, b } = getPosterior({ demo: "bernoulli", summary: '{"sum": 7, "n": 10}', parameters });
  assert.deepEqual([a, b], [9, 5]);
  assert.deepEqual(getData({ demo: "poisson", dataset: "empty" })[0], [[]]);
  assert.throws(() => getPosterior({ demo: "gaussian", summary: '{"n": 10, "sum": 7}' }), /n, mean, sd/);
});

test("invalid attributes name their cause", () => {
  for (const [attributes, pattern] of [
    [{ parameters: "{a:1}" }, /“.?parameters.?” attribute is not valid JSON/],
    [{ parameters: "[1]" }, /must be an object/],
    [{ parameters: '{"k":"3"}' }, /k.?” cannot be set. It takes a number/],
    [{ parameters: '{"prior-mean":[1,2,3]}' }, /prior-mean.*takes 2 numbers, not 3/],
    [{ parameters: '{"algorithm":"em"}' }, /em.*algorithm.*gibbs, variational/],
    [{ dataset: "iris" }, /iris.*old-faithful/],
    [{ dataset: "old-faithful", data: "1" }, /only one of/],
    [{ data: '[[1, 2], [3, "a"]]' }, /Row 2 .* must be a number/],
    [{ data: "[[1, 2], [3]]" }, /equally long/],
    [{ data: '{"u": 1}' }, /must be an array/],
    [{ step: "-1" }, /whole number/],
    [{ exercise: "hide" }, /lock-data, hide-truth, hide-answers/],
    [{ annotations: '[{"panel":"data"}]' }, /annotations/],
    [{ annotations: '[{"panel":"posterior","text":"a"}]' }, /posterior.*data, predictive/],
  ]) {
    assert.throws(() => getParameters({ demo: "gaussian-mixture", ...attributes }), pattern);
  }
});

test("an attribute's text stays text in a snippet and in a URL", () => {
  const text = `{"a":"it's <b> & #1"}`;
  assert.equal(formatAttribute(["data", text]), `data='{"a":"it&#39;s &#60;b&#62; &#38; #1"}'`);
  const url = new URL(createEmbedUrl("https://example.org/", [["heading", text]], "scene"));
  assert.deepEqual([url.searchParams.get("heading"), url.hash], [text, "#scene"]);
});
