// The data as CSV and the results as JSON, written in chunks so that millions of rows do not block the main thread.

import type { Session } from "../../generated/engine.js";
import { BIDI_CONTROLS } from "../i18n/bidi.ts";
import { localizeResults } from "../i18n/results.ts";
import { formatCell } from "./cells.ts";
import { querySnapshot, type Snapshot, type TaskContext, yieldToEventLoop } from "./snapshot.ts";

const CHUNK_LENGTH = 20_000;

/** For each of the data's columns, the names of its values 0, 1, …. A column of numbers has none. */
export function listColumnLabels({ metadata, texts }: Pick<Snapshot, "metadata" | "texts">): string[][] {
  const names = metadata.categories.map((category) => texts.format(category));
  return metadata.hasColumnLabels ? names.map((joined) => joined.split("\n")) : [names];
}

/** A value's label or else its number. A missing value is an empty cell. */
export const formatValue = (value: number, labels?: string[]): string =>
  labels?.[value] || (Number.isNaN(value) ? "" : String(value));

/** `header` and each column's `labels` are formatted cells. */
export function* formatNumberTable(
  header: string[],
  columns: Float64Array[],
  labels: string[][] = [],
): Generator<string> {
  // Without a byte-order mark, Excel reads non-ASCII text in the system's encoding.
  yield `${/[^\0-~]/.test([header, labels].join()) ? "\ufeff" : ""}${header.join()}\r\n`;
  const rowCount = columns[0]?.length ?? 0;
  for (let start = 0; start < rowCount; start += CHUNK_LENGTH) {
    let chunk = "";
    for (let row = start; row < Math.min(rowCount, start + CHUNK_LENGTH); row++) {
      chunk += `${columns.map((column, index) => formatValue(column[row], labels[index])).join()}\r\n`;
    }
    yield chunk;
  }
}

/** Escapes bidi controls, which parse to the same string but no longer reorder the file's text. */
const stringifyValue = (value: unknown): string =>
  JSON.stringify(value).replace(
    BIDI_CONTROLS,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Indented, but with each array of primitives on one line. */
export function* formatJson(value: unknown, indent: string): Generator<string> {
  if (typeof value !== "object" || value === null) return yield stringifyValue(value ?? null);
  const isArray = "length" in value;
  const array = value as number[];
  if (isArray && typeof array[0] !== "object") {
    yield "[";
    for (let start = 0; start < array.length; start += CHUNK_LENGTH) {
      yield (start ? "," : "") + stringifyValue([...array.slice(start, start + CHUNK_LENGTH)]).slice(1, -1);
    }
    return yield "]";
  }
  yield isArray ? "[" : "{";
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  for (const [index, [key, item]] of entries.entries()) {
    yield `${index ? "," : ""}\n${indent}  ${isArray ? "" : `${stringifyValue(key)}: `}`;
    yield* formatJson(item, `${indent}  `);
  }
  yield `\n${indent}${isArray ? "]" : "}"}${indent ? "" : "\n"}`;
}

export async function createBlob(chunks: Iterable<string>, type: string, task: TaskContext): Promise<Blob> {
  const parts: Blob[] = [];
  let text = "";
  for (const chunk of chunks) {
    text += chunk;
    if (text.length < CHUNK_LENGTH) continue;
    parts.push(new Blob([text]));
    text = "";
    await yieldToEventLoop(task);
  }
  return new Blob([...parts, text], { type });
}

const getResults = (snapshot: Snapshot, task: TaskContext): Promise<ReturnType<Session["results"]>> =>
  querySnapshot(snapshot, task, (session) => session.call("results", snapshot.step));

/** The points used up to the snapshot's step. */
export async function exportCsv(snapshot: Snapshot, task: TaskContext): Promise<Blob> {
  const { data = [], columnNames } = await getResults(snapshot, task);
  const { texts } = snapshot;
  const header = data.map((_, index) => formatCell(texts.format(columnNames[index] ?? `x${index + 1}`)));
  const labels = listColumnLabels(snapshot).map((names) => names.map((name) => formatCell(name)));
  return createBlob(formatNumberTable(header, data, labels), "text/csv", task);
}

/** What the element's `results()` gives. While an exercise hides its answers, only the model and the data. */
export async function exportJson(snapshot: Snapshot, task: TaskContext): Promise<Blob> {
  const results = localizeResults(await getResults(snapshot, task), snapshot.texts);
  const { columnNames, categoryNames, model, data, summary } = results;
  const inputs = { columnNames, categoryNames, model, data, summary };
  return createBlob(
    formatJson(snapshot.metadata.exercise.hidesAnswers ? inputs : results, ""),
    "application/json",
    task,
  );
}
