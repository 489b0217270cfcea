// The pure parts of table storage: fingerprints, the column search, preferred columns and excerpts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import Papa from "papaparse";
import { computeFingerprint } from "../../www/src/import/fingerprint.ts";
import { searchTuples } from "../../www/src/import/match.ts";
import { packDataset, unpackDataset, writeExcerpt } from "../../www/src/import/packed-dataset.ts";
import { addSelection, getPreferredColumns } from "../../www/src/import/selection.ts";

const createColumn = (seed, rowCount) =>
  Float64Array.from({ length: rowCount }, (_, row) => Math.sin(seed * 977 + row));

function computeWithZlib(columns) {
  const buffers = columns.flatMap((column) => [Uint32Array.of(column.length), column]);
  return String(crc32(Buffer.concat(buffers.map(({ buffer }) => Buffer.from(buffer)))));
}

test("a fingerprint is zlib's CRC-32 of the lengths and values", () => {
  for (const lengths of [[0], [1], [7, 7], [1000, 3, 64], Array(16).fill(33)]) {
    const columns = lengths.map((length, index) => createColumn(index, length));
    assert.equal(computeFingerprint(columns), computeWithZlib(columns));
  }
});

test("the search finds columns in any order, whatever cells are missing", () => {
  const values = Array.from({ length: 12 }, (_, index) => createColumn(index, 40));
  for (const index of [1, 4, 5, 9]) values[index][index % 3] = Number.NaN;
  values[2] = undefined;
  for (const expected of [
    [0, 1],
    [11, 4],
    [9, 3, 5],
    [7, 1, 0, 10],
    [0, 1, 3, 4, 5, 6, 8, 9, 11],
  ]) {
    const isComplete = (_, row) => expected.every((index) => !Number.isNaN(values[index][row]));
    const fingerprint = computeWithZlib(expected.map((index) => values[index].filter(isComplete)));
    assert.deepEqual(searchTuples(values, { fingerprint, columnCount: expected.length }).next().value, expected);
  }
  assert.deepEqual([...searchTuples(values, { fingerprint: "1", columnCount: 3 })], []);
});

test("the search does not enumerate the tuples of a wide matrix", () => {
  const values = Array.from({ length: 1000 }, (_, index) => createColumn(index, 3));
  assert.deepEqual([...searchTuples(values, { fingerprint: "1", columnCount: 1000 })], []);
});

test("a demo keeps its columns unless a later selection has the same kind and number", () => {
  const pair = { kind: "real", min: 2, max: 16 };
  const mixture = { kind: "real", min: 1, max: 16 };
  const single = { kind: "real", min: 1, max: 1 };
  const category = { kind: "category", min: 1, max: 1 };
  let selections = addSelection([], { schema: mixture, columns: [4, 2] });
  assert.deepEqual(getPreferredColumns(selections, single), [2]);
  selections = addSelection(selections, { schema: category, columns: [0] });
  selections = addSelection(selections, { schema: single, columns: [5] });
  const preferred = [pair, mixture, single, category].map((schema) => getPreferredColumns(selections, schema));
  assert.deepEqual(preferred, [[4, 2], [4, 2], [5], [0]]);
  selections = addSelection(selections, { schema: pair, columns: [3, 1] });
  assert.deepEqual(getPreferredColumns(selections, mixture), [3, 1]);
});

test("a packed dataset and its excerpt keep every digit and label", async () => {
  const columns = [createColumn(1, 60_000), createColumn(2, 60_000)];
  const dataset = { names: ['a "b"', "c,d"], categories: [], columns, omittedRowCount: 2 };
  assert.deepEqual(await unpackDataset(packDataset(dataset)), dataset);
  const parse = async (input) => {
    const text = await (await writeExcerpt(packDataset(input))).text();
    return Papa.parse(text, { skipEmptyLines: true, delimiter: "," }).data;
  };
  const [header, ...rows] = await parse(dataset);
  assert.deepEqual(header, dataset.names);
  assert.deepEqual(
    [0, 1].map((index) => Float64Array.from(rows, (row) => row[index])),
    columns,
  );
  const labeled = { names: ["pet"], categories: ["cat", "dog, old"], columns: [Float64Array.of(1, 0)] };
  assert.deepEqual(await parse(labeled), [["pet"], ["dog, old"], ["cat"]]);
});
