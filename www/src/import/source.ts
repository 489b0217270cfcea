// A table's bytes, with where they came from.

/** Copying more at once would block the main thread noticeably. */
const CHUNK_BYTES = 4e6;

/** An `excerpt` is a CSV file generated from stored columns, once the file that they came from is gone. */
export type Origin = "file" | "pasted" | "typed" | "excerpt";

export interface Source {
  /** Its key in the browser's storage. */
  id: string;
  origin: Origin;
  /** Empty for typed or pasted text. */
  name: string;
  /** Empty until `url` has been fetched or `generate` has run. */
  blob: Blob;
  /** Set for a table that the page's author gave. */
  url?: URL;
  generate?: () => Promise<Blob>;
}

export const createId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

export function createSource(input: Blob | string | URL, textOrigin: Origin = "typed"): Source {
  const id = createId();
  if (input instanceof URL) {
    const name = /^https?:$/.test(input.protocol) ? input.pathname.replace(/.*\//, "") : "";
    return { id, origin: "file", name, blob: new Blob(), url: input };
  }
  // The byte-order mark stops the reader from guessing the encoding.
  if (typeof input === "string") return { id, origin: textOrigin, name: "", blob: new Blob(["\ufeff", input]) };
  if (typeof input?.arrayBuffer !== "function") throw new Error("file must be a File or a Blob");
  return { id, origin: "file", name: (input as File).name ?? "", blob: input };
}

export async function* readChunks(blob: Blob): AsyncGenerator<ArrayBuffer> {
  for (let start = 0; start < blob.size; start += CHUNK_BYTES) {
    yield blob.slice(start, start + CHUNK_BYTES).arrayBuffer();
  }
}

/** A `File` refers to the disk, and cannot be read once it has been moved or saved again. A copy can. */
export async function copyToMemory(source: Source): Promise<void> {
  if (!(source.blob instanceof File)) return;
  const chunks: Blob[] = [];
  for await (const chunk of readChunks(source.blob)) chunks.push(new Blob([chunk]));
  source.blob = new Blob(chunks);
}
