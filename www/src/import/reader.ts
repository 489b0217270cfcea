// Runs parse jobs and downloads. Each job has its own worker, so terminating it cancels the job and frees its memory.

import { type Assets, memoizeAsync } from "../engine/assets.ts";
import { startWorker } from "../engine/thread.ts";
import { runJob } from "./job.ts";
import type { ParseJob, ParseResult } from "./job-types.ts";
import { createReaderMessage } from "./messages.ts";
import workerScript from "./worker.ts?script";

/** Equal to `limits::MAX_BYTES` in the table crate. */
const MAX_BYTES = 200e6;

export interface TaskContext {
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

let loadModule: ((name: string) => Promise<WebAssembly.Module>) | undefined;

export async function runParseJob(
  assets: Assets,
  job: ParseJob,
  { signal, onProgress }: TaskContext,
): Promise<ParseResult> {
  loadModule ??= memoizeAsync(assets.compileModule);
  const module = await raceWithAbort(loadModule("table"), signal);
  const worker = await startWorker(workerScript, module).catch(() => undefined);
  try {
    signal.throwIfAborted();
    if (!worker) return await raceWithAbort(runJob(module, job, onProgress), signal);
    const result = new Promise<ParseResult>((resolve, reject) => {
      worker.onmessage = ({ data }) => (typeof data === "number" ? onProgress(data) : resolve(data));
      worker.onerror = ({ message }) => reject(new Error(message));
    });
    worker.postMessage(job);
    return await raceWithAbort(result, signal);
  } finally {
    worker?.terminate();
  }
}

function raceWithAbort<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    promise.then(resolve, reject);
  });
}

/** Throws a `Message` as soon as the file is known to be too large. */
export async function downloadTable(url: URL, { signal, onProgress }: TaskContext): Promise<Blob> {
  const response = await fetch(url, { signal });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  const declaredSize = Number(response.headers.get("Content-Length"));
  const stream = response.body.getReader();
  const chunks: Blob[] = [];
  for (let size = 0; Math.max(size, declaredSize) <= MAX_BYTES; ) {
    const { value } = await stream.read();
    if (!value) return new Blob(chunks);
    // One Blob per chunk, because copying the whole file at once would block the main thread.
    chunks.push(new Blob([value]));
    size += value.length;
    if (declaredSize) onProgress(Math.min(size / declaredSize, 1));
  }
  await stream.cancel();
  throw createReaderMessage("too-many-bytes", { limit: MAX_BYTES });
}
