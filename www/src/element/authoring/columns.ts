// Converts a script's arrays, or the `data` attribute, to the engine's columns.

import type { SceneMetadata } from "../../../generated/engine.js";
import type { DataOptions } from "../script-types.ts";
import { createError, findName, isList, isRecord, parseJson } from "./validation.ts";

/** The arguments of `Session.load`. */
export type EncodedTable = [names: string[], categories: string[], columns: Float64Array[]];

const isMissing = (cell: unknown): boolean => cell === null || cell === undefined || cell === "" || Number.isNaN(cell);

/** NaN unless `cell` is a number, a Boolean, or the text of a number. */
const toNumber = (cell: unknown): number =>
  typeof cell === "object" || (typeof cell === "string" && !cell.trim()) ? Number.NaN : Number(cell);

/** JSON, or else the values of one column, separated by commas or, if there are none, by spaces. */
export function parseDataAttribute(text: string): unknown {
  if (/^\s*[[{]/.test(text)) return parseJson(text, "data");
  return text.trim().split(text.includes(",") ? /\s*,\s*/ : /\s+/);
}

function selectColumns(table: unknown, requestedNames?: string[]): { names?: string[]; columns: unknown[] } {
  const selectNames = (names: string[]): string[] =>
    requestedNames?.map((name) => names[findName(name, names, "columns")]) ?? names;
  if (isRecord(table)) {
    const names = selectNames(Object.keys(table));
    return { names, columns: names.map((name) => table[name]) };
  }
  if (Array.isArray(table) && isRecord(table[0])) {
    const names = selectNames(Object.keys(table[0]));
    return { names, columns: names.map((name) => table.map((row) => row?.[name])) };
  }
  return { names: requestedNames, columns: Array.isArray(table) && isList(table[0]) ? table : [table] };
}

/** The distinct values in ascending order. Binary data that are already 0 and 1 need no names. */
function inferCategories(column: ArrayLike<unknown>, kind: "binary" | "category"): string[] {
  const cells = [...new Set(Array.from(column))].filter((cell) => !isMissing(cell));
  const isNumeric = cells.every((cell) => !Number.isNaN(toNumber(cell)));
  if (isNumeric && kind === "binary") return [];
  const labels = [...new Set(cells.map(String))];
  return labels.sort(isNumeric ? (a, b) => Number(a) - Number(b) : undefined);
}

/** Copies `table`, without the rows that lack a required value. The engine checks the numbers' range. */
export function encodeTable(table: unknown, options: DataOptions, metadata: SceneMetadata): EncodedTable {
  const { schema, firstIncompleteColumn } = metadata;
  if (!schema) throw createError("problem.takes-no-data");
  const { kind, ordered: hasResponse } = schema;
  const isTextList = (list: unknown): boolean => Array.isArray(list) && list.every((name) => typeof name === "string");
  if (!isTextList(options.names ?? []) || !isTextList(options.categories ?? []))
    throw createError("problem.expected-texts");
  const selection = selectColumns(table, options.names);
  if (!selection.columns.every(isList)) throw createError("problem.expected-columns");
  const columns = selection.columns as unknown as ArrayLike<unknown>[];
  if (columns.length < schema.min || columns.length > schema.max)
    throw createError("problem.columns", schema.min, schema.max);
  const getDefaultName = (index: number): string =>
    columns.length === 1 || (hasResponse && columns.length === 2) ? "xy"[index] : `x${index + 1}`;
  const names = selection.names ?? columns.map((_, index) => getDefaultName(index));
  if (names.length !== columns.length) throw createError("problem.expected-names", columns.length);
  const rowCount = columns[0].length;
  if (columns.some(({ length }) => length !== rowCount)) throw createError("problem.ragged");

  const isCategorical = kind === "binary" || kind === "category";
  const categories = isCategorical ? (options.categories ?? inferCategories(columns[0], kind)) : [];
  const categoryIndices = new Map(categories.map((name, index) => [name, index]));
  const encodeCell = (cell: unknown, row: number, columnIndex: number): number => {
    if (isMissing(cell)) return Number.NaN;
    const isIndex = typeof cell === "number" && options.categories;
    const value = (isCategorical && !isIndex ? categoryIndices.get(String(cell)) : undefined) ?? toNumber(cell);
    if (!Number.isNaN(value)) return value;
    if (isCategorical) findName(cell, categories, names[columnIndex]);
    throw createError("problem.cell-not-number", row + 1, names[columnIndex], String(cell));
  };
  const encoded = columns.map(() => new Float64Array(rowCount));
  const requiredColumns = columns.slice(0, firstIncompleteColumn);
  let keptCount = 0;
  for (let row = 0; row < rowCount; row++) {
    if (requiredColumns.some((column) => isMissing(column[row]))) continue;
    for (const [index, column] of columns.entries()) encoded[index][keptCount] = encodeCell(column[row], row, index);
    keptCount++;
  }
  return [names, categories, encoded.map((column) => column.subarray(0, keptCount))];
}
