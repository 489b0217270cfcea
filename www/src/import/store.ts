// The user's latest tables in IndexedDB. Chosen columns persist; a whole file is readable only during the browsing
// session, unless the user asks to keep it.

import { clear, get, update } from "idb-keyval";
import type { DataSchema } from "../../generated/table.js";
import { type BlobReference, deleteBlobs, objectStore, readBlob, withStorageLock, writeBlob } from "./blob-store.ts";
import type { ParseSettings } from "./job-types.ts";
import { MARKER, readMarker } from "./marker.ts";
import { EXCERPT_TEXT_SETTINGS, getExcerptOptions, type PackedDataset, writeExcerpt } from "./packed-dataset.ts";
import { isCategorical, isSameSchema, type Selection } from "./selection.ts";
import { hasSessionKey } from "./session-keys.ts";
import type { Origin, Source } from "./source.ts";

const INDEX_KEY = "index-2";
/** For each of the groups that `getEvictionGroup` tells apart. */
const MAX_FILES = 5;
const MAX_IMPORTS_PER_FILE = 50;
/** A tab that has navigated elsewhere holds no lock, but may come back with its key. */
const CIPHERTEXT_EXPIRY_MS = 24 * 3600 * 1000;

/** What is stored of a file beside its chosen columns: nothing, all of it for the session, or all of it for good. */
export type Retention = "columns" | "session" | "persistent";

/** One dataset that was made from a file. */
export interface ImportRecord<Values = Blob> {
  fingerprint: string;
  schema: DataSchema;
  /** With `columns` set. */
  settings: ParseSettings;
  selections: Selection[];
  /** Dropped when other columns of the file are chosen for the same schema. */
  dataset?: PackedDataset<Values>;
}

export interface SavedTable extends ImportRecord {
  source: Source;
  retention: Retention;
}

interface FileRecord {
  id: string;
  name: string;
  origin: Origin;
  savedAt: number;
  content?: BlobReference;
  /** The latest first. */
  imports: ImportRecord<BlobReference>[];
}

/** The latest first. */
const readIndex = async (): Promise<FileRecord[]> => (await get<FileRecord[]>(INDEX_KEY, objectStore)) ?? [];

const listBlobIds = (files: FileRecord[]): Set<string | undefined> =>
  new Set(files.flatMap(({ content, imports }) => [content?.id, ...imports.map(({ dataset }) => dataset?.values.id)]));

/** Deletes every blob that the new index does not refer to. The caller holds the storage lock. */
async function updateIndex(change: (files: FileRecord[]) => FileRecord[]): Promise<void> {
  let previous: FileRecord[] = [];
  let next: FileRecord[] = [];
  const applyChange = (files: FileRecord[] = []): FileRecord[] => {
    previous = files;
    next = change(files);
    return next;
  };
  await update(INDEX_KEY, applyChange, objectStore);
  const previousIds = listBlobIds(previous);
  const nextIds = listBlobIds(next);
  // Without Web Locks, a blob that no index has referred to may be one that another tab is writing.
  await deleteBlobs((id) => !nextIds.has(id) && (isSecureContext || previousIds.has(id)));
}

function getRetention({ content, origin }: Pick<FileRecord, "content" | "origin">): Retention {
  if (!content || origin === "excerpt") return "columns";
  return content.encryption === "none" ? "persistent" : "session";
}

/** A table evicts only others of its own group, so that edits of a typed list never displace a file. */
const getEvictionGroup = (file: FileRecord): string => (getRetention(file) === "persistent" ? "kept" : file.origin);

function evictOldest(files: FileRecord[]): FileRecord[] {
  const counts = new Map<string, number>();
  return files.filter((file) => {
    const count = (counts.get(getEvictionGroup(file)) ?? 0) + 1;
    counts.set(getEvictionGroup(file), count);
    return count <= MAX_FILES;
  });
}

function addImport(
  files: FileRecord[],
  { id, name, origin }: Source,
  added: ImportRecord<BlobReference>,
): FileRecord[] {
  const isDuplicate = ({ fingerprint, schema }: ImportRecord<BlobReference>): boolean =>
    fingerprint === added.fingerprint && isSameSchema(schema, added.schema);
  const existing = files.find((file) => file.id === id);
  const earlier = (existing?.imports ?? [])
    .filter((record) => !isDuplicate(record))
    .map((record) => (isSameSchema(record.schema, added.schema) ? { ...record, dataset: undefined } : record));
  const imports = [added, ...earlier].slice(0, MAX_IMPORTS_PER_FILE);
  // A file that is loaded again replaces its earlier copy.
  const isReplaced = (file: FileRecord): boolean =>
    getEvictionGroup(file) === origin && file.imports.every(isDuplicate);
  const others = files.filter((file) => file !== existing && !isReplaced(file));
  return evictOldest([{ ...existing, id, name, origin, savedAt: Date.now(), imports }, ...others]);
}

/** Reuses the values that `file` already has for the same fingerprint. */
async function writeImport(record: ImportRecord, file?: FileRecord): Promise<ImportRecord<BlobReference>> {
  const { dataset, fingerprint } = record;
  if (!dataset) return { ...record, dataset };
  const existing = file?.imports.find((other) => other.fingerprint === fingerprint && other.dataset)?.dataset?.values;
  return { ...record, dataset: { ...dataset, values: existing ?? (await writeBlob(dataset.values, "none")) } };
}

/** WebCrypto needs a secure context, so elsewhere a file is stored only if the user asks. */
async function writeContent(blob: Blob, retention: Retention): Promise<BlobReference | undefined> {
  if (retention === "persistent") return writeBlob(blob, "none");
  return isSecureContext ? writeBlob(blob, "session-key") : undefined;
}

/** Stores a dataset, and makes it the active one. With no `retention`, a stored file keeps the one that it has. */
export function saveTable(source: Source, record: ImportRecord, retention?: Retention): Promise<Retention> {
  return withStorageLock(async () => {
    const existing = (await readIndex()).find(({ id }) => id === source.id);
    const written = await writeImport(record, existing);
    await updateIndex((files) => addImport(files, source, written));
    localStorage.setItem(MARKER, record.fingerprint);
    if (existing?.content && !retention) return getRetention(existing);
    const content = await writeContent(source.blob, retention ?? "session").catch((error) => {
      // The chosen columns are stored even if the whole file exceeds the quota, and the result says so.
      if (retention === "persistent") throw error;
      return undefined;
    });
    await updateIndex((files) =>
      evictOldest(files.map((file) => (file.id === source.id ? { ...file, content } : file))),
    );
    return getRetention({ content, origin: source.origin });
  });
}

/** Adds a file from an earlier format as the oldest. The caller holds the storage lock. */
export async function appendFile(source: Source, records: ImportRecord[], retention: Retention): Promise<void> {
  const { id, name, origin, blob } = source;
  const file: FileRecord = { id, name, origin, savedAt: Date.now(), imports: [] };
  for (const record of records) file.imports.push(await writeImport(record, file));
  file.content = await writeContent(blob, retention);
  await updateIndex((files) => [...files.filter((other) => other.id !== id), file]);
}

/**
 * The table that gave the dataset `fingerprint` or, if that is empty, the latest. With `schema`, the dataset must
 * have category labels if and only if that schema takes them, since the fingerprint covers only the values.
 */
export async function loadSavedTable(fingerprint: string, schema?: DataSchema): Promise<SavedTable | undefined> {
  const files = await readIndex();
  const target = fingerprint || files[0]?.imports[0]?.fingerprint;
  const matches = files
    .flatMap((file) => file.imports.map((record) => ({ file, record })))
    .filter(({ record }) => record.fingerprint === target)
    .filter(({ record }) => !schema || isCategorical(record.schema) === isCategorical(schema))
    .sort((left, right) => Number(left.file.origin === "excerpt") - Number(right.file.origin === "excerpt"));
  for (const { file, record } of matches) {
    const { id, name, origin, content } = file;
    const blob = content && (await readBlob(content));
    if (!blob) continue;
    const dataset = await readDataset(record);
    return { ...record, dataset, source: { id, name, origin, blob }, retention: getRetention(file) };
  }
  for (const { file, record } of matches) {
    const dataset = await readDataset(record);
    if (!dataset) continue;
    const columns = [...dataset.names.keys()];
    const id = `excerpt-${record.dataset?.values.id}`;
    return {
      ...record,
      dataset,
      settings: { options: getExcerptOptions(dataset), columns, text: EXCERPT_TEXT_SETTINGS },
      selections: [{ schema: record.schema, columns }],
      source: {
        id,
        name: file.name,
        origin: "excerpt",
        blob: new Blob(),
        generate: () => writeExcerpt(dataset),
      },
      retention: "columns",
    };
  }
}

async function readDataset({ dataset }: ImportRecord<BlobReference>): Promise<PackedDataset | undefined> {
  const values = dataset && (await readBlob(dataset.values));
  return values && { ...dataset, values };
}

/** Frees the space of encrypted files whose session has ended, and of blobs that were never completely written. */
export function deleteExpiredFiles(): Promise<void> {
  return withStorageLock(async () => {
    if (readMarker() === null) return;
    const expired = new Set<string>();
    for (const { id, content, savedAt } of await readIndex()) {
      const isOld = content?.encryption === "session-key" && Date.now() - savedAt > CIPHERTEXT_EXPIRY_MS;
      if (isOld && !(await hasSessionKey(content.id))) expired.add(id);
    }
    await updateIndex((files) => files.map((file) => (expired.has(file.id) ? { ...file, content: undefined } : file)));
  });
}

/** Sets the stored dataset that other demos open on. With no `fingerprint`, they open on their own data. */
export function setActiveTable(fingerprint = ""): void {
  if (readMarker() !== null) localStorage.setItem(MARKER, fingerprint);
}

export function clearStorage(): Promise<void> {
  return withStorageLock(async () => {
    await clear(objectStore);
    localStorage.removeItem(MARKER);
  });
}
