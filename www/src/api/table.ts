// Reads a table's bytes into columns, with a WebAssembly module that loads on first use.

import english from "../../content/data/en.json";
import type { Message, Options, Table } from "../../generated/table.js";
import { Texts } from "../i18n/texts.ts";
import { ANSWERS, isMessage, OPTION_VALUES, toLocalizedMessage } from "../import/messages.ts";
import { withTableModule } from "./table-module.ts";
import { describe } from "./values.ts";

export interface TableOptions extends Omit<Options, "frequencies" | "keepRecords" | "readerVersion"> {
  /** Called periodically with the fraction that has been read, from 0 to 1. */
  onProgress?: (fraction: number) => void;
}

export interface TableColumn {
  /** "Column 1", "Column 2", … where the file gives none. */
  name: string;
  /** Numbers with NaN for a missing cell, or text with "" for one. */
  values: Float64Array | string[];
  /** Whether the column only numbers or identifies the rows. */
  isRowNumber: boolean;
  /** Set if the workbook hides the column. */
  isHidden?: true;
  /** Set for dates, as days since 1970-01-01 UTC, and for durations, as days. */
  days?: Float64Array;
}

export interface TableContents {
  columns: TableColumn[];
  /** What was skipped or assumed. */
  notes: string[];
}

const texts = /* @__PURE__ */ new Texts("en", [english]);

/**
 * Reads CSV, TSV, space-separated text, a list of numbers or an .xlsx, .xls or .ods workbook, also zipped or gzipped.
 * A file that cannot be read, or is ambiguous, throws an `Error` whose `cause` has a stable `key`.
 */
export async function readTable(bytes: Uint8Array | ArrayBuffer, options: TableOptions = {}): Promise<TableContents> {
  const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!ArrayBuffer.isView(view) || view.BYTES_PER_ELEMENT !== 1) {
    throw new Error(`bytes must be a Uint8Array, but is ${describe(bytes)}`);
  }
  checkOptions(options);
  const { onProgress = () => {}, ...readerOptions } = options;
  return withTableModule([bytes, options], ({ Table, checkLength }) => {
    try {
      checkLength(view.length);
      const table = new Table(view, readerOptions, onProgress);
      try {
        return extractContents(table);
      } finally {
        table.free();
      }
    } catch (error) {
      throw isMessage(error) ? new Error(formatError(error), { cause: error }) : error;
    }
  });
}

function checkOptions(options: TableOptions): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new Error(`options must be an object, but is ${describe(options)}`);
  }
  const types: Record<string, string> = {
    sheet: "string",
    file: "string",
    expectJapanese: "boolean",
    onProgress: "function",
  };
  const names = [
    ...Object.keys(OPTION_VALUES).filter((name) => name !== "frequencies"),
    ...Object.keys(types),
    "keepLines",
  ];
  for (const [name, value] of Object.entries(options)) {
    if (!names.includes(name)) throw new Error(`options.${name} is unknown: the options are ${names.join(", ")}`);
    if (name === "keepLines" && value !== undefined) {
      const isLine = (line: number): boolean => Number.isInteger(line) && line >= 1 && line < 2 ** 32;
      if (Array.isArray(value) && Array.from(value).every(isLine)) continue;
      throw new Error(`options.keepLines must be an array of positive integers, but is ${describe(value)}`);
    }
    const allowed: unknown[] = Object.values(OPTION_VALUES[name as keyof typeof OPTION_VALUES] ?? {});
    if (value === undefined || allowed.includes(value) || typeof value === types[name]) continue;
    const expected = name in types ? `a ${types[name]}` : `one of ${allowed.map(describe).join(", ")}`;
    throw new Error(`options.${name} must be ${expected}, but is ${describe(value)}`);
  }
}

function extractContents(table: Table): TableContents {
  const { columns, notes, question } = table.preview(0);
  if (question) throw question;
  return {
    columns: columns.map(({ name, isRowNumber, isHidden }, index) => {
      const days = table.convertToDays(index);
      return {
        name: name || texts.format("data.column", index + 1),
        values: table.values(index),
        isRowNumber,
        ...(isHidden && { isHidden }),
        ...(days && { days }),
      };
    }),
    notes: notes.map((note) => texts.format(toLocalizedMessage(note))),
  };
}

function formatError(message: Message): string {
  const answers = ANSWERS[message.key]?.map(({ options }) => JSON.stringify(options));
  return texts.format(toLocalizedMessage(message)) + (answers ? ` Pass the options ${answers.join(" or ")}.` : "");
}
