// The input and the result of a parse job.

import type { DataSchema, Dataset, Message, Options, Records, TablePreview } from "../../generated/table.js";
import type { Match, MatchTarget } from "./match.ts";
import type { CorpusPreview, DocumentUnit, TextSettings } from "./text/preview.ts";

/** The user's settings for one file. */
export interface ParseSettings {
  options: Options;
  /** If unset, the columns are suggested from the demo's schema. */
  columns?: number[];
  /** Whether a row with a non-numeric cell in a selected column is omitted, and not an error. */
  omitNonNumeric?: boolean;
  /** For a demo that takes a corpus. */
  text?: TextSettings;
}

export interface ParseJob extends ParseSettings {
  blob: Blob;
  schema: DataSchema;
  /** Its extension tells a table from plain text. */
  fileName?: string;
  /** The headings of the records of plain text: a document's name, and its text. */
  recordHeader?: [string, string];
  /** Preferred columns: indices, which are used if they satisfy `schema`, or names, which always are. */
  preferredColumns?: (number | string)[];
  /** If set, the options and columns are those that reproduce this dataset, if any do. */
  target?: MatchTarget;
}

/** The results of the stages that succeeded, and the error of the one that failed. */
export interface ParseResult {
  preview?: TablePreview;
  columns: number[];
  dataset?: Dataset;
  /** For a corpus. Plain text has no `preview`. */
  documentUnit?: DocumentUnit;
  corpusPreview?: CorpusPreview;
  /** With the option `keepRecords`: the file's rows as text, and the fingerprint of `dataset`. */
  records?: Records;
  fingerprint?: string;
  match?: Match;
  readerError?: Message;
  /** The message of an exception that the file's contents did not cause. */
  failure?: string;
}
