// Documents of plain text as the rows of a table, so that results can be exported beside them.

import type { Records } from "../../../generated/table.js";

/** `rows` have equal lengths. `rowIndices` has the index in `rows` of each observation. */
export function createRecords(header: string[], rows: string[][], rowIndices: Uint32Array): Records {
  const cells = [header, ...rows].flat();
  const cellOffsets = new Uint32Array(cells.length + 1);
  for (const [index, cell] of cells.entries()) cellOffsets[index + 1] = cellOffsets[index] + cell.length;
  return {
    text: cells.join(""),
    cellOffsets,
    firstCells: Uint32Array.from({ length: rows.length + 2 }, (_, record) => record * header.length),
    sheetRows: Uint32Array.from({ length: rows.length + 1 }, (_, record) => record),
    observationRecords: rowIndices.map((row) => row + 1),
    headerRecord: 0,
    firstDataRecord: 1,
    columnCount: header.length,
    isWorksheet: false,
    usesSemicolons: false,
    hasDecimalComma: false,
  };
}
