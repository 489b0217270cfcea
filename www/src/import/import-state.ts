// A file, how it was parsed, and the result.

import type { Message, TablePreview } from "../../generated/table.js";
import type { MessageDescriptor } from "../i18n/texts.ts";
import type { ParseSettings } from "./job-types.ts";
import type { Selection } from "./selection.ts";
import type { Source } from "./source.ts";
import type { ImportRecord, Retention } from "./store.ts";
import type { CorpusPreview, DocumentUnit } from "./text/preview.ts";

export interface ImportState {
  source: Source;
  settings: ParseSettings;
  preview?: TablePreview;
  documentUnit?: DocumentUnit;
  corpusPreview?: CorpusPreview;
  columns: number[];
  /** The columns that the user has chosen from this file, in any demo. */
  selections: Selection[];
  readerError?: Message;
  failure?: MessageDescriptor;
  /** Set once the figure has loaded the dataset. */
  loaded?: { fingerprint: string; rowCount: number; omittedRowCount: number };
  /** The table came from another demo, so it is no error if this one cannot use it. */
  isSuggested?: boolean;
  isUserInitiated?: boolean;
  /** What to store of the loaded dataset. Unset where nothing is stored. */
  record?: ImportRecord;
  storageStatus?: Retention | "failed";
}
