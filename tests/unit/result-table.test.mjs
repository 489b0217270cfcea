// Results beside a file's rows: the reader's records, joined and formatted, then parsed by another CSV library.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Papa from "papaparse";
import { initSync, Table } from "../../www/generated/table.js";
import { formatCell } from "../../www/src/share/cells.ts";
import { createRecordTable, formatResultColumns, formatWholeTable } from "../../www/src/share/result-table.ts";
import { openSession } from "../support/engine.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

initSync({ module: readFileSync(resolveRepositoryPath("www/generated/table_bg.wasm")) });

const parseRows = (chunks, delimiter) => Papa.parse([...chunks].join("").replace(/\r\n$/, ""), { delimiter }).data;

/** The one result of each point is its first value, plus a half. */
function joinResults(text, demo, selected, options = {}) {
  const session = openSession(demo);
  const { schema } = session.metadata();
  session.free();
  const reader = new Table(new TextEncoder().encode(text), { ...options, keepRecords: true }, () => {});
  const [values] = reader.dataset(schema, Uint32Array.from(selected), false).columns;
  const records = reader.takeRecords(schema, Uint32Array.from(selected), false);
  reader.free();
  const sourceRows = values.map((_, row) => row);
  return createRecordTable({ names: ["result"], columns: [values.map((value) => value + 0.5)], sourceRows }, records);
}

test("every row keeps its cells and its position, and only the rows that were used get a result", () => {
  const lines = [
    "Survey of 2024",
    "",
    "id,note,x",
    '007,"two\nlines, 😀",1.50',
    "008,,NA",
    "",
    "009,ok,3",
    "010,ok,8",
    "011,ok,2",
    "Total,,14.5",
  ];
  const table = joinResults(lines.join("\r\n"), "gaussian", [2]);
  const results = ["result", "2", "", "", "3.5", "8.5", "2.5", ""];
  assert.deepEqual(parseRows(formatResultColumns(table, "."), "\t").flat(), results);
  const original = Papa.parse(lines.join("\r\n"), { delimiter: "," }).data;
  const expected = original.map((cells, row) => (cells.length === 3 ? [...cells, results[row - 2]] : cells));
  assert.deepEqual(parseRows(formatWholeTable(table), ","), expected);
});

test("the interleaved observations of a frequency table return to their rows", () => {
  const table = joinResults("value,frequency\n0,4\n1,0\n2,9\n5,2\n", "poisson", [0], { frequencies: "expand" });
  assert.deepEqual(parseRows(formatResultColumns(table, "."), "\t").flat(), ["result", "0.5", "", "2.5", "5.5"]);
});

test("a file with decimal commas gets results with decimal commas", () => {
  const table = joinResults("name;x\na;-1,25\nb;2,75\nc;3,5\n", "gaussian", [1]);
  assert.equal(
    [...formatWholeTable(table)].join(""),
    "\ufeffname;x;result\r\na;-1,25;-0,75\r\nb;2,75;3,25\r\nc;3,5;4\r\n",
  );
});

test("a list has a row for each value, and a header only in the saved table", () => {
  const table = joinResults("4, 7, 1", "poisson", [0]);
  assert.deepEqual(parseRows(formatResultColumns(table, "."), "\t").flat(), ["4.5", "7.5", "1.5"]);
  const results = parseRows(formatWholeTable(table), ",").map(([, result]) => result);
  assert.deepEqual(results, ["result", "4.5", "7.5", "1.5"]);
});

test("no cell starts a formula, and a signed number stays a number", () => {
  const formulas = ["=1+1", " =A1", "+SUM(A1)", "-1+cmd|x", "@x", "\t=1", "＝1", "\u202e=1", "-2-3"];
  for (const separator of [",", ";", "\t"]) {
    const roundTrip = (text) => Papa.parse(formatCell(text, separator), { delimiter: separator }).data.flat();
    for (const formula of formulas) assert.deepEqual(roundTrip(formula), [`'${formula.replace("\u202e", "")}`]);
    for (const text of ["-1.5", "+3", "-1,5", "-1e-3", "-5%", "-", 'a\t=1,"b";=2'])
      assert.deepEqual(roundTrip(text), [text]);
  }
});
