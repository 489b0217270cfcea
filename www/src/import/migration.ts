// Converts version 1 of the store, which held whole files unencrypted and no datasets.

import { del, delMany, get, keys, set } from "idb-keyval";
import type { DataSchema, Options } from "../../generated/table.js";
import { joinChunks, objectStore, withStorageLock } from "./blob-store.ts";
import { computeFingerprint } from "./fingerprint.ts";
import type { ParseJob, ParseResult, ParseSettings } from "./job-types.ts";
import { packDataset } from "./packed-dataset.ts";
import { appendFile, type ImportRecord } from "./store.ts";

const INDEX_KEY = "index";

/** The field names are those that version 1 stored. `picked` is true if the user chose the columns. */
type Version1Import = [
  fingerprint: string,
  { choice: { options: Options; columns?: number[]; skipStrays?: boolean }; picked: boolean },
];

/** Its chunks have the keys `[id, 0]`, `[id, 1]` and so on. */
interface Version1File {
  id: string;
  name: string;
  size: number;
  uses: Version1Import[];
}

type Parse = (job: ParseJob) => Promise<ParseResult>;

const readIndex = async (): Promise<Version1File[]> => (await get<Version1File[]>(INDEX_KEY, objectStore)) ?? [];

/** Migrates the file that gave the dataset `fingerprint` or, if that is empty, the latest. */
export async function migrateFileWith(fingerprint: string, parse: Parse): Promise<void> {
  const file = (await readIndex()).find(({ uses }) => !fingerprint || uses.some(([key]) => key === fingerprint));
  if (file) await migrateFile(file, parse);
}

export async function migrateAllFiles(parse: Parse): Promise<void> {
  for (const file of await readIndex()) await migrateFile(file, parse);
}

async function migrateFile({ id, name, size, uses }: Version1File, parse: Parse): Promise<void> {
  const blob = await joinChunks(size, (index) => get([id, index], objectStore));
  const records: ImportRecord[] = [];
  if (blob) for (const stored of uses) records.push(...(await convertImport(blob, stored, parse)));
  // A file stays as it was unless all its datasets were extracted, and it can be encrypted for this session.
  const retention = isSecureContext && records.every(({ dataset }) => dataset) ? "session" : "persistent";
  await withStorageLock(async () => {
    const files = await readIndex();
    const remaining = files.filter((file) => file.id !== id);
    // Another tab has migrated or deleted it.
    if (remaining.length === files.length) return;
    if (blob) await appendFile({ id, name, origin: name ? "file" : "pasted", blob }, records, retention);
    const isUnlisted = (key: IDBValidKey): boolean => Array.isArray(key) && !remaining.some(({ id }) => id === key[0]);
    await delMany((await keys(objectStore)).filter(isUnlisted), objectStore);
    await (remaining.length > 0 ? set(INDEX_KEY, remaining, objectStore) : del(INDEX_KEY, objectStore));
  });
}

/** Version 1 did not record the schema, so this gives a record for each kind of value that has the fingerprint. */
async function convertImport(
  blob: Blob,
  [fingerprint, { choice: stored, picked: isUserSelected }]: Version1Import,
  parse: Parse,
): Promise<ImportRecord[]> {
  const { columns = [], options, skipStrays: omitNonNumeric } = stored;
  const settings: ParseSettings = { columns, omitNonNumeric, options: { ...options, readerVersion: 1 } };
  const kinds: DataSchema["kind"][] = columns.length > 1 ? ["real"] : ["real", "category"];
  const records: ImportRecord[] = [];
  for (const kind of kinds) {
    const exactSchema = { kind, min: columns.length, max: columns.length, preferred: columns.length };
    const { dataset } = await parse({ ...settings, blob, schema: exactSchema });
    const isMatch = dataset && computeFingerprint(dataset.columns) === fingerprint;
    // No demo has `min: 0`, so no later import displaces this one's dataset.
    const schema = { ...exactSchema, min: 0 };
    const selections = isUserSelected ? [{ schema, columns }] : [];
    records.push({ fingerprint, schema, settings, selections, dataset: isMatch ? packDataset(dataset) : undefined });
  }
  const extracted = records.filter(({ dataset }) => dataset);
  return extracted.length > 0 ? extracted : records;
}
