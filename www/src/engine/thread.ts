// Starts a worker in the one way that other origins, sandboxes and files on disk all allow.

import { getTrustedTypesPolicy } from "../i18n/trusted.ts";

const HANDSHAKE_TIMEOUT_MS = 4000;

/**
 * Runs a classic `script` from a `blob:` URL, posts it `module`, and waits for its first message.
 * A content security policy blocks a worker with an `error` event or silently, so only that message shows that the worker runs.
 */
export async function startWorker(script: string, module: WebAssembly.Module): Promise<Worker> {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  let worker: Worker | undefined;
  try {
    const started = new Worker(getTrustedTypesPolicy().createScriptURL(url));
    worker = started;
    await new Promise((resolve, reject) => {
      started.onmessage = resolve;
      started.onerror = reject;
      started.postMessage(module);
      setTimeout(reject, HANDSHAKE_TIMEOUT_MS);
    });
    return started;
  } catch (error) {
    worker?.terminate();
    throw error;
  } finally {
    URL.revokeObjectURL(url);
  }
}
