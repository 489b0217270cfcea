// A table of the user's original rows, each with the results that the demo declares for it.

import type { Records } from "../../generated/table.js";
import { formatCell, type Separator } from "./cells.ts";

const ROWS_PER_CHUNK = 5000;
const NO_POINT = -1;

/** The results of every point of a scene. */
export interface PointResults {
  names: string[];
  columns: Float64Array[];
  /** Each point's row in the data as they were loaded, or NaN if the user added or moved the point. */
  sourceRows: Float64Array;
}

/** One row of a spreadsheet. */
export interface ResultRow {
  cells: string[];
  /** Names in the header, numbers beside a point, and nothing in any other row. */
  results: (string | number)[];
}

export interface ResultTable {
  resultNames: string[];
  /** The number of original columns, after which the results start. */
  columnCount: number;
  separator: Separator;
  decimalMark: "." | ",";
  /** Every row. With `from: "header"`, only those from the header, or else the first row of data, on. */
  iterateRows(from: "top" | "header"): Generator<ResultRow>;
}

/** The scene's own points, for data that have no file. `formatValue` gives a data value's text. */
export function createPointTable(
  results: PointResults,
  dataNames: string[],
  data: Float64Array[],
  formatValue: (value: number, column: number) => string,
): ResultTable {
  function* iterateRows(): Generator<ResultRow> {
    yield { cells: dataNames, results: results.names };
    for (let point = 0; point < results.sourceRows.length; point++) {
      yield {
        cells: data.map((column, index) => formatValue(column[point], index)),
        results: results.columns.map((column) => column[point]),
      };
    }
  }
  return { resultNames: results.names, columnCount: data.length, separator: ",", decimalMark: ".", iterateRows };
}

/** The rows of a file, at the positions that they have in a spreadsheet. */
export function createRecordTable(results: PointResults, records: Records): ResultTable {
  const { text, cellOffsets, firstCells, sheetRows, observationRecords, headerRecord, firstDataRecord } = records;
  const pointByRecord = new Int32Array(sheetRows.length).fill(NO_POINT);
  results.sourceRows.forEach((row, point) => {
    if (!Number.isNaN(row)) pointByRecord[observationRecords[row]] = point;
  });

  function* iterateRows(from: "top" | "header"): Generator<ResultRow> {
    const start = from === "top" ? 0 : (headerRecord ?? firstDataRecord);
    let sheetRow = from === "top" ? 0 : sheetRows[start];
    for (let record = start; record < sheetRows.length; record++, sheetRow++) {
      for (; sheetRow < sheetRows[record]; sheetRow++) yield { cells: [], results: [] };
      const cells: string[] = [];
      for (let cell = firstCells[record]; cell < firstCells[record + 1]; cell++) {
        cells.push(text.slice(cellOffsets[cell], cellOffsets[cell + 1]));
      }
      // This line names the original file's separator, and is not a row in a spreadsheet.
      if (record === 0 && record < firstDataRecord && cells[0].startsWith("sep=")) continue;
      if (from === "top" && headerRecord === undefined && record === firstDataRecord) {
        yield { cells: [], results: results.names };
      }
      const point = pointByRecord[record];
      if (record === headerRecord) yield { cells, results: results.names };
      else if (point !== NO_POINT) yield { cells, results: results.columns.map((column) => column[point]) };
      else yield { cells, results: record < firstDataRecord ? [] : results.names.map(() => Number.NaN) };
    }
  }
  const { columnCount, hasDecimalComma, usesSemicolons } = records;
  return {
    resultNames: results.names,
    columnCount,
    separator: hasDecimalComma || usesSemicolons ? ";" : ",",
    decimalMark: hasDecimalComma ? "," : ".",
    iterateRows,
  };
}

function formatResult(result: string | number, separator: Separator, decimalMark: string): string {
  if (typeof result === "string") return formatCell(result, separator);
  return Number.isNaN(result) ? "" : String(result).replace(".", decimalMark);
}

function* joinLines(rows: Iterable<ResultRow>, formatRow: (row: ResultRow) => string): Generator<string> {
  let chunk = "";
  let rowCount = 0;
  for (const row of rows) {
    chunk += `${formatRow(row)}\r\n`;
    if (++rowCount % ROWS_PER_CHUNK > 0) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** The whole table as CSV. The byte-order mark stops Excel from reading it in the system's encoding. */
export function* formatWholeTable({
  iterateRows,
  columnCount,
  separator,
  decimalMark,
}: ResultTable): Generator<string> {
  yield "\ufeff";
  yield* joinLines(iterateRows("top"), ({ cells, results }) => {
    const fields = cells.map((cell) => formatCell(cell, separator));
    while (results.length > 0 && fields.length < columnCount) fields.push("");
    return [...fields, ...results.map((result) => formatResult(result, separator, decimalMark))].join(separator);
  });
}

/** The result columns alone, separated by tabs, to paste beside the original rows. */
export function formatResultColumns(table: ResultTable, decimalMark: string): Generator<string> {
  const blankRow = "\t".repeat(table.resultNames.length - 1);
  return joinLines(table.iterateRows("header"), ({ results }) =>
    results.length > 0 ? results.map((result) => formatResult(result, "\t", decimalMark)).join("\t") : blankRow,
  );
}
