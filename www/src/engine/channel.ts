// The main thread's connection to the engine service: one worker, shared by every session.

import { createMessage, type MessageDescriptor } from "../i18n/texts.ts";
import { fetchBytes } from "./assets.ts";
import { createAbortError, EngineError } from "./engine-error.ts";
import { isOutOfMemory } from "./memory.ts";
import type { EngineModule } from "./modules.ts";
import type { Crash, Reply, Request } from "./service.ts";
import { startWorker } from "./thread.ts";
import workerScript from "./worker.ts?script";

export interface Listener {
  onProgress(fraction: number, interimFrame: Reply["interimFrame"]): void;
  /** The session no longer exists. Its pending calls reject with `error` next. */
  onCrash(error: EngineError): void;
}

interface PendingCall {
  session: number;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

type Send = (request: Request) => void;

const MAX_COPIED_BYTES = 100_000;

const listeners = new Map<number, Listener>();
const pendingCalls = new Map<number, PendingCall>();
let connection: Promise<Send> | undefined;
let lastId = 0;

/** Copying a large table's columns would block the main thread. A small table is copied, so that it can be sent again. */
export function listTransferables(method: string, args: unknown[]): Transferable[] {
  const columns = method === "load" ? (args[2] as Float64Array[]) : [];
  const byteLength = columns.reduce((sum, column) => sum + column.byteLength, 0);
  return byteLength > MAX_COPIED_BYTES ? columns.map(({ buffer }) => buffer) : [];
}

async function connectToService(module: WebAssembly.Module): Promise<Send> {
  // A content security policy may forbid the worker. The same service then runs on the main thread.
  const worker = await startWorker(workerScript, module).catch(() => undefined);
  if (!worker) return (await import("./service.ts")).createRequestHandler(handleReply);
  worker.onmessage = ({ data }) => handleReply(data);
  // The service catches every exception of a session, so this is a failure of the worker itself.
  worker.onerror = ({ message }) => {
    worker.terminate();
    connection = undefined;
    const sessions = [...listeners.keys(), ...[...pendingCalls.values()].map(({ session }) => session)];
    handleCrash({ sessions, message, isOutOfMemory: isOutOfMemory(message) });
  };
  return (request) => worker.postMessage(request, listTransferables(request.method, request.args));
}

/** Sends a data file, or the error of its download, to the session that waits for it. */
async function sendDataFile(session: number, name: string): Promise<void> {
  const args = await fetchBytes(`datasets/${name}.txt`)
    .then((bytes) => [name, new TextDecoder().decode(bytes)])
    .catch((error: Error) => [name, undefined, createMessage("ui.dataset-unreachable", error.message)]);
  (await connection)?.({ id: 0, session, method: "resume", args });
}

function handleReply({ id, value, progress, interimFrame, error, crash, dataFile }: Reply): void {
  const call = pendingCalls.get(id);
  if (crash) handleCrash(crash);
  else if (dataFile) sendDataFile(call?.session ?? 0, dataFile);
  else if (progress !== undefined) listeners.get(call?.session ?? 0)?.onProgress(progress, interimFrame);
  else {
    pendingCalls.delete(id);
    if (error) call?.reject(new EngineError(error as MessageDescriptor));
    else call?.resolve(value);
  }
}

function handleCrash(crash: Crash): void {
  const error = new EngineError(createMessage(crash.isOutOfMemory ? "ui.out-of-memory" : "ui.crashed"), crash.message);
  for (const session of crash.sessions) {
    const listener = listeners.get(session);
    listeners.delete(session);
    listener?.onCrash(error);
    rejectCalls(session, error);
  }
}

function rejectCalls(session: number, reason: Error): void {
  for (const [id, call] of pendingCalls) {
    if (call.session !== session) continue;
    pendingCalls.delete(id);
    call.reject(reason);
  }
}

/** Carries the calls of one session in one instance of an engine. */
export interface Channel {
  call(method: string, args: unknown[]): Promise<unknown>;
}

/** The first call must be `open` or `fromLink`, and `free` ends the session. */
export async function openChannel({ name, module }: EngineModule, listener: Listener): Promise<Channel> {
  connection ??= connectToService(module).catch((error) => {
    connection = undefined;
    throw error;
  });
  const send = await connection;
  const session = ++lastId;
  let engine: Request["engine"] = { name, module };
  listeners.set(session, listener);
  return {
    async call(method, args) {
      const id = ++lastId;
      const value = await new Promise((resolve, reject) => {
        pendingCalls.set(id, { session, resolve, reject });
        send({ id, session, method, args, engine });
        engine = undefined;
      });
      if (method === "free") {
        listeners.delete(session);
        rejectCalls(session, createAbortError());
      }
      return value;
    },
  };
}
