// Finds a table's column of text, and the column that names its documents.

import type { Options, Table, TablePreview } from "../../../generated/table.js";
import type { TextPassage } from "./documents.ts";

/** Shorter cells are labels, unless the column has one of `TEXT_NAMES`. A Japanese character counts as three. */
const MIN_MEAN_TEXT_LENGTH = 20;
const TEXT_NAMES = /^(text|body|content|abstract|review|comment|word|token|term|本文|テキスト|内容|単語)s?$/i;
const DOCUMENT_NAMES = /^(doc|document|doc_?id|document_?id|文書)$/i;
const TITLE_NAMES = /^(title|name|file|filename|id|タイトル|題名|名前)$/i;
const SAMPLE_ROW_COUNT = 2000;
/** A header has short cells, no full stop, and no space after a comma. */
const HEADER = /^[^,;\t\n。]{0,40}([,;\t](?! )[^,;\t\n。]{1,40})+(?<![.!?\r])\r?\n/;

/** Whether pasted text starts like a CSV file or like cells from a spreadsheet. */
export function isTabular(text: string): boolean {
  const lines = text.slice(0, 20_000).trimEnd().split("\n", 5);
  if (lines.length < 2) return false;
  const header = HEADER.exec(text.slice(0, 2000));
  return header ? lines[1].includes(header[1][0]) : lines.every((line) => /\S\t/.test(line));
}

/** If the first line is one heading, the reader must not take the spaces or commas of the text for separators. */
export const getSingleColumnOptions = (text = ""): Options =>
  /^[^,;|\t\n。]{1,40}\n/.test(text) ? { separator: "\t", header: true } : {};

const listCells = (table: Table, index: number): string[] =>
  Array.from<string | number, string>(table.values(index), (cell) => (Number.isNaN(cell) ? "" : String(cell)));

/** The column of names, if there is one, and then the column of text. It is empty if no column holds text. */
export function suggestTextColumns(table: Table, { columns }: TablePreview): number[] {
  const lengths = columns.map(({ isText, name }, index) => {
    if (!isText) return 0;
    const cells = listCells(table, index).filter(Boolean).slice(0, SAMPLE_ROW_COUNT);
    const meanLength = new TextEncoder().encode(cells.join("")).length / Math.max(1, cells.length);
    return meanLength + (TEXT_NAMES.test(name) || columns.length === 1 ? MIN_MEAN_TEXT_LENGTH : 0);
  });
  const textIndex = lengths.indexOf(Math.max(...lengths));
  if (lengths[textIndex] < MIN_MEAN_TEXT_LENGTH) return [];
  // Rows with one title would be joined, which only a column of documents asks for.
  const isNameColumn = ({ name }: { name: string }, index: number): boolean =>
    index !== textIndex &&
    (DOCUMENT_NAMES.test(name) ||
      (TITLE_NAMES.test(name) && listCells(table, index).length === new Set(listCells(table, index)).size));
  const nameIndex = columns.findIndex(isNameColumn);
  return nameIndex < 0 ? [textIndex] : [nameIndex, textIndex];
}

/** A passage for each row. One without a name is named by its row number. */
export function readPassages(table: Table, columns: number[]): TextPassage[] {
  const names = columns.length > 1 ? listCells(table, columns[0]) : [];
  const formatDefaultName = (row: number): string => `${columns.length > 1 ? "#" : ""}${row + 1}`;
  return listCells(table, columns[columns.length - 1]).map((text, row) => ({
    name: names[row] || formatDefaultName(row),
    text,
  }));
}
