// Parses a file and converts it to a demo's dataset, in the worker or, if there is none, on the main thread.

import { checkLength, initSync, Table, type TablePreview } from "../../generated/table.js";
import { isOutOfMemory } from "../engine/memory.ts";
import { computeFingerprint } from "./fingerprint.ts";
import type { ParseJob, ParseResult } from "./job-types.ts";
import { findMatch } from "./match.ts";
import { createReaderMessage, isMessage } from "./messages.ts";
import { readCorpus } from "./text/job.ts";

const PREVIEW_HEAD_ROW_COUNT = 5;
const PREVIEW_TAIL_ROW_COUNT = 3;

export async function runJob(
  module: WebAssembly.Module,
  job: ParseJob,
  onProgress: (fraction: number) => void,
): Promise<ParseResult> {
  const result: ParseResult = { columns: [] };
  let wasmExports: object | undefined;
  try {
    wasmExports = initSync({ module });
    checkLength(job.blob.size);
    const bytes = new Uint8Array(await job.blob.arrayBuffer());
    if (job.schema.layout === "corpus") {
      readCorpus(bytes, job, result, onProgress);
      return result;
    }
    if (job.target) {
      result.match = findMatch(bytes, job.options, job.schema, job.target);
      if (!result.match) return result;
      job = { ...job, ...result.match };
    }
    const table = parseTable(bytes, job, onProgress);
    try {
      result.preview = table.preview(PREVIEW_HEAD_ROW_COUNT, PREVIEW_TAIL_ROW_COUNT);
      result.columns = job.columns ?? selectColumns(table, result.preview, job);
      result.dataset = table.dataset(job.schema, Uint32Array.from(result.columns), job.omitNonNumeric ?? false);
      result.preview.notes.unshift(...(result.dataset.notes ?? []));
      if (job.options.keepRecords) {
        result.records = table.takeRecords(job.schema, Uint32Array.from(result.columns), job.omitNonNumeric ?? false);
        result.fingerprint = computeFingerprint(result.dataset.columns);
      }
    } finally {
      table.free();
    }
  } catch (error) {
    if (isMessage(error)) result.readerError = error;
    else if (isOutOfMemory(error, wasmExports)) result.readerError = createReaderMessage("out-of-memory", {});
    else result.failure = (error as Error).message;
  }
  return result;
}

function parseTable(bytes: Uint8Array, { options, schema }: ParseJob, onProgress: (fraction: number) => void): Table {
  try {
    return new Table(bytes, options, onProgress);
  } catch (error) {
    // "170,65" may be one number or two, but only the latter satisfies `schema.min >= 2`.
    if (!isMessage(error) || error.key !== "ambiguous-comma" || schema.min < 2) throw error;
    return new Table(bytes, { ...options, decimal: "." }, onProgress);
  }
}

function selectColumns(table: Table, preview: TablePreview, { schema, preferredColumns }: ParseJob): number[] {
  if (preferredColumns) {
    const hasNames = preferredColumns.some((column) => typeof column === "string");
    const findIndex = (column: number | string): number => {
      const index = typeof column === "number" ? column : preview.columns.findIndex(({ name }) => name === column);
      if (index >= 0) return index;
      throw createReaderMessage("no-such-column", { column: String(column) });
    };
    const columns = preferredColumns.map(findIndex);
    // Columns that the page's author named are never replaced.
    if (hasNames || table.satisfiesSchema(schema, Uint32Array.from(columns))) return columns;
  }
  return [...table.suggestColumns(schema)];
}
