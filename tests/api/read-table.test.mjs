// `readTable` in Node: its results, notes and errors, and its behavior on arbitrary input.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { randomLcg } from "d3-random";
import Papa from "papaparse";
import { readTable } from "../../dist/bayescope.js";
import { resolveAssetPath, resolveRepositoryPath } from "../support/server.mjs";

const readText = (text, options) => readTable(new TextEncoder().encode(text), options);
const toColumnMap = ({ columns }) => Object.fromEntries(columns.map(({ name, values }) => [name, [...values]]));

test("the built-in files read as PapaParse reads them", async () => {
  for (const name of ["discoveries", "insect-sprays", "michelson", "old-faithful", "penguins", "stopping-distance"]) {
    const bytes = readFileSync(resolveRepositoryPath(`crates/bayescope-demos/data/${name}.csv`));
    const [header, ...rows] = Papa.parse(String(bytes), { dynamicTyping: true, skipEmptyLines: true }).data;
    const expected = header.map((name, index) => {
      const cells = rows.map((row) => (row[index] === "NA" ? null : row[index]));
      const isText = cells.some((cell) => typeof cell === "string");
      const values = isText ? cells.map((cell) => cell ?? "") : Float64Array.from(cells, (cell) => cell ?? NaN);
      return { name, values, isRowNumber: false };
    });
    assert.deepEqual(await readTable(bytes), { columns: expected, notes: [] });
  }
});

/** The question that each ambiguous input must raise, and the answer that gives its expected columns. */
const QUESTIONS = {
  "missing-code.txt": { key: "ambiguous-missing-code", value: "-99.99", answer: { missingCodes: "missing" } },
  "point-thousands.tsv": { key: "ambiguous-decimal", value: "12.500", answer: { decimal: "," } },
  "na-as-label.csv": { key: "ambiguous-na", value: "NA", answer: { naLabels: "value" } },
};
const REQUIRED_NOTES = {
  "summary-rows.csv": /2 rows that summarise/,
  "unlabelled-total.xlsx": /1 row that summarises/,
  "inner-total.csv": /1 row that summarises/,
  "hidden-rows.xlsx": /3 hidden rows/,
  "uncomputed-formula.xlsx": /no stored result.*spreadsheet, and save it/,
};

const readInput = (name) => readFileSync(resolveRepositoryPath(`tests/fixtures/inputs/${name}`));

for (const [file, entry] of Object.entries(JSON.parse(readInput("expected.json")))) {
  if (!entry.columns) continue;
  test(`${file} gives its expected columns`, async () => {
    const question = QUESTIONS[file];
    if (question) {
      const { cause } = await readTable(readInput(file)).catch((error) => error);
      assert.deepEqual([cause?.key, cause?.value], [question.key, question.value]);
    }
    const { columns, notes } = await readTable(readInput(file), question?.answer);
    if (file in REQUIRED_NOTES) assert.match(notes.join("\n"), REQUIRED_NOTES[file]);
    assert.equal(new Set(columns.map(({ name }) => name)).size, columns.length);
    for (const { name, nameContains, values } of entry.columns) {
      const column = columns.find((other) => (name ? other.name === name : other.name.includes(nameContains)));
      const actual = [...column.values].map((value) => (value === "" || Number.isNaN(value) ? null : value));
      // The listed values of these formulas exist only after a spreadsheet has computed them.
      assert.deepEqual(actual, file === "uncomputed-formula.xlsx" ? values.map(() => null) : values);
    }
    if (entry.xOffsets) {
      const { days } = columns[0];
      assert.deepEqual(
        [...days].map((day) => day - days[0]),
        entry.xOffsets,
      );
    }
  });
}

test("notes report skipped lines and non-numeric cells", async () => {
  const table = await readText("Results\n,x\n0,1.5\n1,oops\n2,3");
  assert.deepEqual(toColumnMap(table), { "Column 1": [0, 1, 2], x: [1.5, NaN, 3] });
  assert.equal(table.columns[0].isRowNumber, true);
  assert.match(table.notes.join("\n"), /Line 4, column x: “oops” is not a number[\s\S]*line 1: “Results”/);
});

test("an ambiguous file names the options that resolve it", async () => {
  const text = "a\tb\n1,234\t5";
  const { message, cause } = await readText(text).catch((error) => error);
  assert.equal(cause.key, "ambiguous-decimal");
  const tables = await Promise.all(message.match(/\{.*?\}/g).map((options) => readText(text, JSON.parse(options))));
  assert.deepEqual(
    tables.map((table) => toColumnMap(table).a),
    [[1234], [1.234]],
  );
});

test("an invalid argument is named", async () => {
  await assert.rejects(readTable("1,2"), /bytes must be a Uint8Array/);
  await assert.rejects(readTable(new Float64Array(2)), /bytes must be a Uint8Array/);
  await assert.rejects(readText("1", null), /options must be an object/);
  await assert.rejects(readText("1", { seperator: "," }), /options.seperator is unknown/);
  await assert.rejects(readText("1", { decimal: NaN }), /options.decimal must be one of ".", ","/);
  await assert.rejects(readText("1", { keepLines: [1.5] }), /options.keepLines must be an array of positive integers/);
  await assert.rejects(readTable(new Uint8Array(200_000_001)), /limit of 200 MB/);
});

test("every message key has a string in both languages", () => {
  const keys = /export type Key = (.*);/.exec(
    readFileSync(resolveRepositoryPath("www/generated/table.d.ts"), "utf8"),
  )[1];
  for (const language of ["en", "ja"]) {
    const texts = JSON.parse(readFileSync(resolveAssetPath(`texts/data.${language}.json`), "utf8"));
    assert.deepEqual(
      keys.match(/[a-z-]+/g).filter((key) => !texts[`table.${key}`]),
      [],
    );
  }
});

test("arbitrary bytes give a table or a keyed error, and the module stays usable", async () => {
  const random = randomLcg(5);
  const randomInteger = (count) => Math.floor(random() * count);
  const penguins = readFileSync(resolveRepositoryPath("crates/bayescope-demos/data/penguins.csv")).subarray(0, 400);
  const xls = readFileSync(resolveRepositoryPath("crates/bayescope-table/tests/fixtures/hidden-and-merged.xls"));
  const marks = Buffer.from(',;\t\n\r "#.0[(');
  const generators = [
    () => Uint8Array.from({ length: randomInteger(80) }, () => randomInteger(256)),
    () => Uint8Array.from({ length: randomInteger(40) }, () => marks[randomInteger(marks.length)]),
    () => Uint8Array.from(penguins, (byte) => (randomInteger(30) ? byte : marks[randomInteger(marks.length)])),
    () => Uint8Array.from([0x50, 0x4b, 3, 4, ...generators[0]()]),
    () => Uint8Array.from(xls, (byte) => (randomInteger(1000) ? byte : randomInteger(256))),
  ];
  for (let trial = 0; trial < 4000; trial++) {
    const bytes = generators[trial % generators.length]();
    const result = await readTable(bytes).catch((error) => error);
    if (result instanceof Error) assert.ok(result.cause?.key, `${result.message} for ${bytes}`);
    else assert.equal(new Set(result.columns.map(({ values }) => values.length)).size, 1);
  }
  assert.deepEqual(toColumnMap(await readText("x\n1\n2")), { x: [1, 2] });
});
