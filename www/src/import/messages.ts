// Maps the table reader's messages to localized text, and its questions to the options that answer them.

import type { Key, Message, Options } from "../../generated/table.js";
import { createMessage, type MessageDescriptor } from "../i18n/texts.ts";

/** Each option's values, keyed by the last segment of their label's key in the string table. */
export const OPTION_VALUES = {
  separator: { comma: ",", semicolon: ";", tab: "\t", space: " ", bar: "|", none: "none" },
  decimal: { point: ".", comma: "," },
  header: { names: true, data: false },
  encoding: { utf8: "utf-8", utf16: "utf-16le", japanese: "shift_jis", western: "windows-1252" },
  shape: { table: "table", list: "list" },
  summaryRows: { skip: "skip", keep: "keep" },
  hiddenRows: { skip: "skip", keep: "keep" },
  missingCodes: { missing: "missing", value: "value" },
  naLabels: { missing: "missing", value: "value" },
  dateOrder: { "day-first": "day-first", "month-first": "month-first" },
  frequencies: { expand: "expand", ignore: "ignore" },
} as const satisfies { [Name in keyof Options]: Record<string, Options[Name]> };

export interface Answer {
  label: string;
  options: Options;
  /** Formats the ambiguous value under this answer, as the label's argument. */
  formatValue?(value: string): string;
}

const listAnswers = (option: keyof typeof OPTION_VALUES, ...names: string[]): Answer[] =>
  Object.entries(OPTION_VALUES[option])
    .filter(([name]) => names.length === 0 || names.includes(name))
    .map(([name, value]) => ({ label: `data.${option}.${name}`, options: { [option]: value } }));

export const ANSWERS: Partial<Record<Key, Answer[]>> = {
  "ambiguous-decimal": [
    { label: "data.answer.means", options: { decimal: "." }, formatValue: (value) => value.replace(",", "") },
    {
      label: "data.answer.means",
      options: { decimal: "," },
      formatValue: (value) => value.replace(".", "").replace(",", "."),
    },
  ],
  "ambiguous-comma": [
    { label: "data.answer.columns", options: { separator: "," } },
    { label: "data.answer.number", options: { separator: "none" } },
  ],
  "ambiguous-shape": listAnswers("shape", "list", "table"),
  "ambiguous-header": listAnswers("header", "names", "data"),
  "ambiguous-summary": listAnswers("summaryRows"),
  "ambiguous-missing-code": listAnswers("missingCodes"),
  "ambiguous-na": listAnswers("naLabels"),
  "ambiguous-date": listAnswers("dateOrder"),
  "ambiguous-frequencies": listAnswers("frequencies"),
};

/** For a note on an automatic decision, the answer that reverses it. */
export const REVERSALS: Partial<Record<Key, Answer[]>> = {
  "summary-rows": listAnswers("summaryRows", "keep"),
  "hidden-rows": listAnswers("hiddenRows", "keep"),
  "missing-code": listAnswers("missingCodes", "value"),
  "frequencies-expanded": listAnswers("frequencies", "ignore"),
};

export const isMessage = (value: unknown): value is Message => typeof (value as Message | null)?.key === "string";

/** The arguments of every entry `table.<key>` are the line, the column, the value, the count and the limit. */
export function toLocalizedMessage({ key, line, column, value, count, limit }: Message): MessageDescriptor {
  const amount = key === "too-many-bytes" ? limit / 1e6 : limit;
  return createMessage(
    `table.${key}`,
    String(line),
    column,
    value,
    count,
    amount < 1e15 ? amount.toLocaleString("en") : amount,
  );
}

export function createReaderMessage(key: Key, details: Partial<Message>): Message {
  return { key, line: 0, column: "", value: "", count: 0, limit: 0, ...details };
}
