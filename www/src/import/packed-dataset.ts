// A dataset with its values in one blob: the form in which chosen columns are stored.

import type { Dataset, Options } from "../../generated/table.js";
import type { TextSettings } from "./text/preview.ts";

const ROWS_PER_CHUNK = 50_000;

export interface PackedDataset<Values = Blob> extends Omit<Dataset, "columns"> {
  /** The columns' doubles, one column after another. */
  values: Values;
}

export const packDataset = ({ columns, ...labels }: Dataset): PackedDataset => ({
  ...labels,
  values: new Blob(columns as Float64Array<ArrayBuffer>[]),
});

export async function unpackDataset({ values, ...labels }: PackedDataset): Promise<Dataset> {
  const columnBytes = values.size / labels.names.length;
  const readColumn = async (_: string, index: number): Promise<Float64Array> =>
    new Float64Array(await values.slice(index * columnBytes, (index + 1) * columnBytes).arrayBuffer());
  return { ...labels, columns: await Promise.all(labels.names.map(readColumn)) };
}

const hasHeader = ({ names }: PackedDataset): boolean => names.some(Boolean);

/** The options with which the reader takes every row of `writeExcerpt`'s file as it stands. */
export const getExcerptOptions = (dataset: PackedDataset): Options => ({
  readerVersion: 1,
  header: hasHeader(dataset),
  separator: ",",
  decimal: ".",
  shape: "table",
});

/** The words of a stored corpus have already been filtered. */
export const EXCERPT_TEXT_SETTINGS: TextSettings = {
  keepsStopWords: true,
  keepsRareWords: true,
  keepsCommonWords: true,
};

/** The dataset as a CSV file, from which the import panel can preview it and other demos can take columns. */
export async function writeExcerpt(dataset: PackedDataset): Promise<Blob> {
  const quote = (text: string): string => `"${text.replaceAll('"', '""')}"`;
  const { names, categories, hasColumnLabels, values } = dataset;
  // Otherwise the categories are those of the first column.
  const listLabels = (index: number): string[] =>
    hasColumnLabels ? categories[index].split("\n").filter(Boolean) : index === 0 ? categories : [];
  const labels = names.map((_, index) => listLabels(index).map(quote));
  const columnBytes = values.size / names.length;
  const parts = [new Blob(["\ufeff", hasHeader(dataset) ? `${names.map(quote).join()}\n` : ""])];
  for (let start = 0; start < columnBytes; start += 8 * ROWS_PER_CHUNK) {
    const end = Math.min(columnBytes, start + 8 * ROWS_PER_CHUNK);
    const slices = names.map((_, index) => values.slice(index * columnBytes + start, index * columnBytes + end));
    const { columns } = await unpackDataset({ ...dataset, values: new Blob(slices) });
    const formatRow = (_: number, row: number): string =>
      `${columns.map((column, index) => labels[index][column[row]] ?? column[row]).join()}\n`;
    parts.push(new Blob([Array.from(columns[0], formatRow).join("")]));
  }
  return new Blob(parts);
}
