// Runs the sessions of every figure on a page, in the worker or, without one, on the main thread.

import type { Frame, Message, Session } from "../../generated/engine.js";
import createBindings from "../../generated/engine.js?instance";
import { isOutOfMemory } from "./memory.ts";

export interface Request {
  id: number;
  session: number;
  method: string;
  args: unknown[];
  /** Set in a session's first request, which is `open` or `fromLink`. */
  engine?: { name: string; module: WebAssembly.Module };
  /** Set by the service: when it began to compute for this request. */
  startTime?: number;
}

/** A trap or an exception, after which the instance's memory may be inconsistent. */
export interface Crash {
  /** The sessions that ran in the instance. They no longer exist. */
  sessions: number[];
  message: string;
  isOutOfMemory: boolean;
}

export interface Reply {
  id: number;
  value?: unknown;
  /** The fraction of the work that is done. More replies follow. */
  progress?: number;
  /** With `progress`: the results so far. */
  interimFrame?: Frame;
  /** The engine's `Message` for a validation error. */
  error?: unknown;
  crash?: Crash;
  /** The name of a data file that the request needs. The session waits for a `resume` request, and more replies follow. */
  dataFile?: string;
}

interface Instance {
  engine: string;
  Session: typeof Session;
  exports: object;
}

const TIME_SLICE_MS = 8;
/** A quicker computation sends no interim frame, which would only flash. */
const INTERIM_DELAY_MS = 400;
/**
 * Up to this many sessions get an instance each, which isolates a crash and returns the memory of a closed figure.
 * Later ones share instances, because browsers reserve gigabytes of address space for each and allow about 100.
 */
const MAX_ISOLATED_SESSIONS = 32;

/** Only images are transferred: a small buffer is faster to copy. */
const listImageBuffers = (frame: Frame): ArrayBuffer[] =>
  frame.panels.flatMap(({ marks }) =>
    marks.flatMap(({ shape, rgba }) => (shape === "image" && rgba ? rgba.buffer : [])),
  );

/** Returns the request handler. */
export function createRequestHandler(
  post: (reply: Reply, transfer: Transferable[]) => void,
): (request: Request) => void {
  const instances = new Map<number, Instance>();
  const sessions = new Map<number, Session>();
  /** Each session's `frame` and `results` requests. The first session in the map gets the next time slice. */
  const queues = new Map<number, Request[]>();
  /** For a session that is searching for a prior: the request that began the search, and those that came after it. */
  const blockedRequests = new Map<number, Request[]>();
  /** Likewise for a session that waits for a data file. */
  const suspendedRequests = new Map<number, Request[]>();
  const scheduler = new MessageChannel();
  let isScheduled = false;

  function sendReply({ id }: Request, reply: Omit<Reply, "id">, transfer: Transferable[] = []): void {
    post({ id, ...reply }, transfer);
  }

  function removeSession(key: number): void {
    for (const map of [instances, sessions, queues, blockedRequests, suspendedRequests]) map.delete(key);
  }

  function runGuarded(request: Request, task: () => void): void {
    const key = request.session;
    try {
      task();
    } catch (error) {
      const instance = instances.get(key);
      const message = error as Message;
      // Firefox throws the string "out of memory".
      if (error instanceof Error || typeof error === "string") {
        const keys = instance ? [...instances.keys()].filter((other) => instances.get(other) === instance) : [key];
        for (const crashed of keys) {
          // Unregisters wasm-bindgen's finalizer, which would call into the crashed instance.
          (sessions.get(crashed) as { __destroy_into_raw?(): void } | undefined)?.__destroy_into_raw?.();
          removeSession(crashed);
        }
        const crash = {
          sessions: keys,
          message: String(error),
          isOutOfMemory: isOutOfMemory(error, instance?.exports),
        };
        post({ id: 0, crash }, []);
      } else if (message.key === "search-pending") blockedRequests.set(key, [request]);
      else if (message.key === "data-file-pending") {
        suspendedRequests.set(key, [request]);
        sendReply(request, { dataFile: message.args[0] as string });
      } else sendReply(request, { error });
    }
  }

  function runTimeSlice(): void {
    const [key = 0, queue = []] = queues.entries().next().value ?? [];
    const [request, session] = [queue[0], sessions.get(key)];
    queues.delete(key);
    if (!request || !session) return;
    runGuarded(request, () => {
      const t = request.args[0] as number;
      request.startTime ??= performance.now();
      const progress = session.computeToward(t, TIME_SLICE_MS);
      if (progress >= 1) queue.shift();
      if (queue.length > 0) queues.set(key, queue);
      if (progress < 1) {
        const isSlow = request.method === "frame" && performance.now() > request.startTime + INTERIM_DELAY_MS;
        return sendReply(request, { progress, interimFrame: isSlow ? session.drawInterimFrame(t) : undefined });
      }
      if (request.method === "results") return sendReply(request, { value: session.results(t) });
      const frame = session.frame(t);
      sendReply(request, { value: frame }, listImageBuffers(frame));
    });
  }

  function runSearchSlice(): void {
    const [key = 0, requests = []] = blockedRequests.entries().next().value ?? [];
    if (requests.length === 0) return;
    runGuarded(requests[0], () => {
      if (!sessions.get(key)?.advanceSearch(TIME_SLICE_MS)) return;
      blockedRequests.delete(key);
      requests.forEach(receiveRequest);
    });
  }

  // A message between time slices lets other requests run, without a timer's minimum delay.
  function scheduleTimeSlice(): void {
    if (isScheduled || queues.size + blockedRequests.size === 0) return;
    isScheduled = true;
    scheduler.port2.postMessage(0);
  }
  scheduler.port1.onmessage = () => {
    isScheduled = false;
    runSearchSlice();
    runTimeSlice();
    scheduleTimeSlice();
  };

  function getInstance(engine: string, module: WebAssembly.Module): Instance {
    const shared = [...instances.values()].findLast((instance) => instance.engine === engine);
    if (shared && instances.size >= MAX_ISOLATED_SESSIONS) return shared;
    const { initSync, Session } = createBindings();
    return { engine, Session, exports: initSync({ module }) };
  }

  function handleRequest({ session: key, method, args, engine }: Request): unknown {
    if (engine) {
      const instance = instances.get(key) ?? getInstance(engine.name, engine.module);
      instances.set(key, instance);
      const opened = instance.Session[method as "open" | "fromLink"](args[0] as string);
      opened.sliceSearches();
      return void sessions.set(key, opened);
    }
    if (method === "retarget") {
      for (const queued of queues.get(key) ?? []) if (queued.method === "frame") queued.args = args;
      return;
    }
    const session = sessions.get(key) as Record<string, (...args: unknown[]) => unknown> | undefined;
    const value = session?.[method]?.(...args);
    if (method === "free") removeSession(key);
    return value;
  }

  /** Repeats the suspended requests. If the download failed, the first one fails with its error instead. */
  function resumeRequests({ session: key, args }: Request): void {
    const [name, text, error] = args as [string, string, Message?];
    const [first, ...others] = suspendedRequests.get(key) ?? [];
    if (!suspendedRequests.delete(key)) return;
    runGuarded(first, () => {
      if (error) throw error;
      instances.get(key)?.Session.provideDataFile(name, text);
      receiveRequest(first);
    });
    others.forEach(receiveRequest);
  }

  function receiveRequest(request: Request): void {
    const blocked = blockedRequests.get(request.session) ?? suspendedRequests.get(request.session);
    if (request.method === "resume") resumeRequests(request);
    else if (blocked) blocked.push(request);
    else if (request.method === "frame" || request.method === "results") {
      queues.set(request.session, [...(queues.get(request.session) ?? []), request]);
      if (!isScheduled) runTimeSlice();
    } else runGuarded(request, () => sendReply(request, { value: handleRequest(request) }));
    scheduleTimeSlice();
  }

  return receiveRequest;
}
