// Fills an equation's slots with numbers and matrices.

import { createMathNode } from "./math.ts";
import { formatNumber } from "./number.ts";

/** One number, or a matrix by rows. */
interface SlotValues {
  values: number[];
  columns: number;
}

const MAX_ROW_COUNT = 5;
const MAX_COLUMN_COUNT = 4;

/** The indices to show, with −1 where the rest are left out. */
const selectIndices = (count: number, maxCount: number): number[] =>
  count > maxCount ? [...Array(maxCount - 2).keys(), -1, count - 1] : [...Array(count).keys()];

export function fillSlot(slot: MathMLElement, { values, columns }: SlotValues): void {
  const formatCell = (row: number, column: number): string => {
    if (row < 0) return column < 0 ? "⋱" : "⋮";
    return column < 0 ? "⋯" : formatNumber(values[row * columns + column] ?? Number.NaN);
  };
  const rows = selectIndices(values.length / columns, MAX_ROW_COUNT).map((row) =>
    selectIndices(columns, MAX_COLUMN_COUNT).map((column) => formatCell(row, column)),
  );
  const shape = `${values.length}/${columns}`;
  if (slot.dataset.shape !== shape) {
    slot.dataset.shape = shape;
    const table = rows.map((row) =>
      createMathNode("mtr", ...row.map(() => createMathNode("mtd", createMathNode("mn")))),
    );
    slot.replaceChildren(values.length === 1 ? createMathNode("mn") : createMathNode("mtable", ...table));
  }
  const cells = rows.flat();
  slot.querySelectorAll("mn").forEach((node, index) => {
    if (node.textContent !== cells[index]) node.textContent = cells[index] ?? "";
  });
}
