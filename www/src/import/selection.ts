// Which of a file's columns a demo opens on, given those that the user chose in this and other demos.

import type { DataSchema, TableLayout } from "../../generated/table.js";

/** Columns that the user chose in a demo with the data schema `schema`. */
export interface Selection {
  schema: DataSchema;
  columns: number[];
}

/** A schema from a version 1 store has no layout. */
export const getLayout = ({ layout = "variables" }: DataSchema): TableLayout => layout;

export const isSameSchema = (left: DataSchema | undefined, right: DataSchema): boolean =>
  left?.kind === right.kind &&
  left.min === right.min &&
  left.max === right.max &&
  !left.ordered === !right.ordered &&
  !left.grouped === !right.grouped &&
  getLayout(left) === getLayout(right);

export const isCategorical = ({ kind }: DataSchema): boolean => kind === "binary" || kind === "category";

/** `selections` has the latest first, and one for each schema. */
export const addSelection = (selections: Selection[], added: Selection): Selection[] => [
  added,
  ...selections.filter(({ schema }) => !isSameSchema(schema, added.schema)),
];

/** A selection made for `schema` gives way only to a later one of the same kind and number of columns. */
export function getPreferredColumns(selections: Selection[], schema: DataSchema): number[] | undefined {
  const own = selections.find((selection) => isSameSchema(selection.schema, schema));
  const candidates = selections
    .filter(
      (selection) => !selection.schema.grouped === !schema.grouped && getLayout(selection.schema) === getLayout(schema),
    )
    .filter(({ columns }) => (own ? columns.length === own.columns.length : columns.length >= schema.min));
  const preferred = candidates.find((selection) => selection.schema.kind === schema.kind) ?? candidates[0];
  // The last column is a regression's response.
  return preferred?.columns.slice(-schema.max);
}
