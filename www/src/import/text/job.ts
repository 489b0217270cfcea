// Reads a corpus from plain text, from several text files, or from a table's column of text.

import { readPlainText, Table } from "../../../generated/table.js";
import { computeFingerprint } from "../fingerprint.ts";
import type { ParseJob, ParseResult } from "../job-types.ts";
import { createReaderMessage, isMessage } from "../messages.ts";
import { truncateText } from "../truncate.ts";
import { getSingleColumnOptions, isTabular, readPassages, suggestTextColumns } from "./columns.ts";
import { type Corpus, createCorpus } from "./corpus.ts";
import { detectUnit, splitDocuments, type TextPassage } from "./documents.ts";
import { unbundleFiles } from "./file-bundle.ts";
import { createCorpusPreview } from "./preview.ts";
import { createRecords } from "./records.ts";

/** Plain text of this size has about `MAX_TOKENS` words that are not stop words. */
const MAX_TEXT_BYTES = 40e6;
/** A spreadsheet's cell holds 32,767 UTF-16 code units. */
const MAX_EXPORTED_LENGTH = 16_000;
const TABLE_EXTENSION = /\.(csv|tsv)$/i;
/** The start of a file from which its format is detected. */
const SAMPLE_BYTES = 1 << 16;
const PREVIEW_ROW_COUNT = 3;

type ProgressListener = (fraction: number) => void;

/** Fills in `result` stage by stage, and throws a `Message` from the one that fails. */
export function readCorpus(bytes: Uint8Array, job: ParseJob, result: ParseResult, onProgress: ProgressListener): void {
  const files = unbundleFiles(bytes);
  const unit = job.text?.unit;
  if (files.length === 1) {
    // A zip archive's directory, which tells its format, is at its end.
    const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
    const sample = readPlainText(isZip ? bytes : bytes.subarray(0, SAMPLE_BYTES), job.options);
    const hasTableSettings = Boolean(job.columns?.length || job.options.separator);
    const isTable = hasTableSettings || TABLE_EXTENSION.test(job.fileName ?? "");
    if (sample === undefined || unit === "row" || (!unit && isTable)) {
      readTable(bytes, { ...job, options: { ...getSingleColumnOptions(sample), ...job.options } }, result, onProgress);
      return;
    }
    if (!unit && isTabular(sample) && tryReadingTable(bytes, job, result, onProgress)) return;
  }
  if (bytes.length > MAX_TEXT_BYTES) throw createReaderMessage("too-many-bytes", { limit: MAX_TEXT_BYTES });
  const texts = files.map(({ name, bytes: content }) => ({ name, text: decodeFile(name, content, job) }));
  result.documentUnit = unit && unit !== "row" ? unit : detectUnit(texts);
  const passages = splitDocuments(texts, result.documentUnit);
  const { passageIndices } = convertPassages(passages, job, result, onProgress);
  if (job.options.keepRecords) {
    const rows = passages.map(({ name, text }) => [name, truncateText(text, MAX_EXPORTED_LENGTH)]);
    result.records = createRecords(job.recordHeader ?? ["document", "text"], rows, passageIndices);
  }
}

/** Among several files, one that is not plain text is reported by name. */
function decodeFile(name: string, bytes: Uint8Array, { options }: ParseJob): string {
  try {
    const text = readPlainText(bytes, options);
    if (text !== undefined) return text;
  } catch (error) {
    if (!isMessage(error) || !name) throw error;
  }
  throw createReaderMessage("not-plain-text", { value: name });
}

/** Prose can start like a table. It is one only if it parses as one, with a column of text. */
function tryReadingTable(bytes: Uint8Array, job: ParseJob, result: ParseResult, onProgress: ProgressListener): boolean {
  const attempt: ParseResult = { columns: [] };
  try {
    readTable(bytes, job, attempt, onProgress);
  } catch (error) {
    if (!isMessage(error)) throw error;
    if (!attempt.preview) return false;
    Object.assign(result, attempt);
    throw error;
  }
  Object.assign(result, attempt);
  return true;
}

function readTable(bytes: Uint8Array, job: ParseJob, result: ParseResult, onProgress: ProgressListener): void {
  result.documentUnit = "row";
  const table = new Table(bytes, job.options, onProgress);
  try {
    const preview = table.preview(PREVIEW_ROW_COUNT, 0);
    result.preview = preview;
    const findIndex = (column: number | string): number => {
      const index = typeof column === "number" ? column : preview.columns.findIndex(({ name }) => name === column);
      if (preview.columns[index]) return index;
      throw createReaderMessage("no-such-column", { column: String(column) });
    };
    const chosen = job.columns?.length ? job.columns : job.preferredColumns;
    result.columns = chosen?.length ? chosen.map(findIndex) : suggestTextColumns(table, preview);
    if (result.columns.length === 0) throw createReaderMessage("no-text-column", {});
    const { passageIndices } = convertPassages(readPassages(table, result.columns), job, result, onProgress);
    if (job.options.keepRecords) result.records = table.takeRecordsOfRows(passageIndices);
  } finally {
    table.free();
  }
}

function convertPassages(
  passages: TextPassage[],
  job: ParseJob,
  result: ParseResult,
  onProgress: ProgressListener,
): Corpus {
  const corpus = createCorpus(passages, job.text ?? {}, onProgress);
  const { documentNames, vocabulary, columns } = corpus;
  result.corpusPreview = createCorpusPreview(corpus, passages);
  result.dataset = {
    names: ["document", "word"],
    categories: [documentNames.join("\n"), vocabulary.join("\n")],
    hasColumnLabels: true,
    columns,
    omittedRowCount: 0,
  };
  if (job.options.keepRecords) result.fingerprint = computeFingerprint(columns);
  return corpus;
}
