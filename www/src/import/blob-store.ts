// Blobs in IndexedDB, as numbered chunks that are optionally encrypted with a session key.

import { createStore, delMany, get, keys, set } from "idb-keyval";
import { createSessionKey, getSessionKey } from "./session-keys.ts";
import { createId, readChunks } from "./source.ts";

const CHUNK_KEY = /^chunk:(.+):\d+$/;

export const objectStore = createStore("bayescope", "tables");

export type Encryption = "none" | "session-key";

export interface BlobReference {
  id: string;
  size: number;
  encryption: Encryption;
}

let queue: Promise<unknown> = Promise.resolve();

/** Every write runs in here. Web Locks need a secure context; elsewhere only this page's writes are serialized. */
export function withStorageLock<T>(task: () => Promise<T>): Promise<T> {
  if (isSecureContext) return navigator.locks.request("bayescope-storage", task) as Promise<T>;
  const result = queue.then(task, task);
  queue = result;
  return result;
}

/** Each blob has its own key, so the chunk's index is a unique nonce. */
const getCipher = (index: number): AesGcmParams => ({ name: "AES-GCM", iv: Uint32Array.of(index, 0, 0) });

/** As buffers, because Safari's private windows refuse to store a `Blob`. */
export async function writeBlob(blob: Blob, encryption: Encryption): Promise<BlobReference> {
  const id = createId();
  const key = encryption === "session-key" && (await createSessionKey(id));
  let index = 0;
  for await (const chunk of readChunks(blob)) {
    const value = key ? await crypto.subtle.encrypt(getCipher(index), key, chunk) : chunk;
    await set(`chunk:${id}:${index++}`, value, objectStore);
  }
  return { id, size: blob.size, encryption };
}

/** Resolves to undefined if the blob's key has expired, or another tab has deleted the blob. */
export async function readBlob({ id, size, encryption }: BlobReference): Promise<Blob | undefined> {
  const key = encryption === "session-key" && (await getSessionKey(id));
  if (key === undefined) return;
  return joinChunks(size, async (index) => {
    const value = await get<ArrayBuffer>(`chunk:${id}:${index}`, objectStore);
    return value && key ? crypto.subtle.decrypt(getCipher(index), key, value) : value;
  });
}

export async function joinChunks(
  size: number,
  readChunk: (index: number) => Promise<ArrayBuffer | undefined>,
): Promise<Blob | undefined> {
  let blob = new Blob();
  for (let index = 0; blob.size < size; index++) {
    const chunk = await readChunk(index);
    if (!chunk) return;
    blob = new Blob([blob, chunk]);
  }
  return blob;
}

export async function deleteBlobs(shouldDelete: (id: string) => boolean): Promise<void> {
  const chunkKeys = (await keys(objectStore)).filter((key) => {
    const id = CHUNK_KEY.exec(String(key))?.[1];
    return id !== undefined && shouldDelete(id);
  });
  await delMany(chunkKeys, objectStore);
}
