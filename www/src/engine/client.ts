// A session in the engine, as the main thread uses it.
//
// A session opens in the engine's primary module, which lacks the code that a default scene does not need. It moves to a
// module with more patches, by replaying its calls there, when one of them traps. It also moves once all the patches
// have loaded in the background and it is idle.

import type { Frame, Session } from "../../generated/engine.js";
import { createMessage } from "../i18n/texts.ts";
import { findDemoInLink, findEngineFiles } from "./catalog.ts";
import { type Channel, listTransferables, openChannel } from "./channel.ts";
import { createAbortError, EngineError } from "./engine-error.ts";
import type { EngineFiles } from "./engine-paths.ts";
import { loadModule } from "./modules.ts";

export type Method = Exclude<keyof Session, symbol | "free" | "frame" | "computeToward" | "drawInterimFrame">;

/** Leaves the network to the first frames of the page's other figures. */
const PREFETCH_DELAY_MS = 2000;
/** A session with no call for this long is idle. A replay during an animation or a drag would drop frames. */
const IDLE_INTERVAL_MS = 300;

interface Call {
  method: string;
  args: unknown[];
  /** Whether the call stays pending after its session is freed. */
  outlivesSession?: boolean;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** Calls are answered in order, except that `frame` and `results` wait for computing. */
export class RemoteSession {
  onProgress?: (fraction: number, interimFrame?: Frame) => void;
  onCrash?: (error: EngineError) => void;
  /** Until this is set, a trap loads one more patch. Afterward it loads them all, because each move costs a replay. */
  hasPainted = false;
  readonly #files: EngineFiles;
  /** In the order in which they were made. */
  readonly #pendingCalls = new Set<Call>();
  /** Undefined while the session moves to another module. */
  #channel?: Channel;
  /** The number of patches in the module that the session runs in, or that it is moving to. */
  #patchCount = -1;
  /** The answered calls that reproduce the session, in the order of their replies. Undefined once it has every patch. */
  #log?: Call[] = [];
  #isIdle = false;
  #closeReason?: Error;

  private constructor(files: EngineFiles) {
    this.#files = files;
  }

  /** Opens a demo's default scene, or the part of a link after `#`. */
  static async open(method: "open" | "fromLink", name: string): Promise<RemoteSession> {
    const session = new RemoteSession(findEngineFiles(method === "open" ? name : findDemoInLink(name)));
    await session.#moveToModule(0);
    // After a failed download, the first call that needs a patch tries again and reports the error.
    if (session.#log) setTimeout(() => session.#prefetchPatches().catch(ignoreError), PREFETCH_DELAY_MS);
    try {
      await session.#request(method, [name]);
    } catch (error) {
      session.free();
      throw error;
    }
    return session;
  }

  call<M extends Method>(method: M, ...args: Parameters<Session[M]>): Promise<ReturnType<Session[M]>> {
    return this.#request(method, args);
  }

  /** Like `call`, but a following `free` does not reject it. */
  callBeforeFree<M extends Method>(method: M, ...args: Parameters<Session[M]>): Promise<ReturnType<Session[M]>> {
    return this.#request(method, args, { outlivesSession: true });
  }

  /** The frame at `t`, or at the time that `retarget` has given since. */
  frame(t: number): Promise<Frame> {
    return this.#request("frame", [t]);
  }

  /** Changes the time of a pending `frame` call to `t`. */
  retarget(t: number): void {
    for (const call of this.#pendingCalls) if (call.method === "frame") call.args = [t];
    if (!this.#closeReason) this.#channel?.call("retarget", [t]).catch(ignoreError);
  }

  /** Ends the session. Its pending and later calls reject with `reason`. */
  free(reason: Error = createAbortError()): void {
    if (this.#closeReason) return;
    this.#request("free", [], { outlivesSession: true }).catch(ignoreError);
    this.#closeReason = reason;
    // The worker reports progress until it receives the call, and the prefetch's timer keeps this object alive.
    this.onProgress = this.onCrash = undefined;
    for (const call of this.#pendingCalls) if (!call.outlivesSession) call.reject(reason);
  }

  #request<T>(method: string, args: unknown[], { outlivesSession = false } = {}): Promise<T> {
    if (this.#closeReason) return Promise.reject(this.#closeReason);
    this.#isIdle = false;
    // A transferred buffer cannot be sent again.
    if (listTransferables(method, args).length > 0) this.#upgrade(this.#files.patchCount);
    return new Promise((resolve, reject) => {
      const call: Call = { method, args, outlivesSession, resolve, reject };
      this.#pendingCalls.add(call);
      this.#send(call);
    });
  }

  #send(call: Call): void {
    const channel = this.#channel;
    const settle = (callback: (value: never) => void) => (value: unknown) => {
      // A call whose channel has been replaced is sent again.
      if (channel !== this.#channel) return;
      this.#pendingCalls.delete(call);
      // A call depends only on the frame last drawn before it.
      if (call.method === "frame" && this.#log?.at(-1)?.method === "frame") this.#log.pop();
      // A call that failed for lack of a data file would succeed in a replay, and change the scene.
      if (!(value instanceof EngineError && value.text.key === "ui.dataset-unreachable")) this.#log?.push(call);
      callback(value as never);
    };
    channel?.call(call.method, call.args).then(settle(call.resolve), settle(call.reject));
  }

  #fail(error: EngineError): void {
    const wasOpen = !this.#closeReason;
    this.#closeReason ??= error;
    for (const call of this.#pendingCalls) call.reject(error);
    this.#pendingCalls.clear();
    if (wasOpen) this.onCrash?.(error);
  }

  async #prefetchPatches(): Promise<void> {
    const { engine, patchCount } = this.#files;
    await loadModule(engine, patchCount);
    while (!this.#isIdle && this.#log) {
      this.#isIdle = true;
      await new Promise((resolve) => setTimeout(resolve, IDLE_INTERVAL_MS));
    }
    await this.#upgrade(patchCount);
  }

  /** Moves the session to a module with at least `patchCount` patches, unless it is there or on its way. */
  async #upgrade(patchCount: number): Promise<void> {
    if (patchCount <= this.#patchCount || (this.#closeReason && this.#pendingCalls.size === 0)) return;
    await this.#moveToModule(patchCount).catch(({ message }: Error) =>
      this.#fail(new EngineError(createMessage("ui.unreachable", message))),
    );
  }

  /** A later call with more patches supersedes this one. */
  async #moveToModule(minPatchCount: number): Promise<void> {
    this.#channel?.call("free", []).catch(ignoreError);
    this.#channel = undefined;
    this.#patchCount = minPatchCount;
    const module = await loadModule(this.#files.engine, minPatchCount);
    if (this.#patchCount !== minPatchCount) return;
    const { patchCount } = module;
    const isComplete = patchCount === this.#files.patchCount;
    this.#patchCount = patchCount;
    const channel = await openChannel(module, {
      onProgress: (fraction, interimFrame) => this.onProgress?.(fraction, interimFrame),
      onCrash: (error) =>
        isComplete ? this.#fail(error) : this.#upgrade(this.hasPainted ? this.#files.patchCount : patchCount + 1),
    });
    for (const { method, args } of this.#log ?? []) {
      if (this.#patchCount !== patchCount) break;
      // The caller has had its reply.
      const reply = channel.call(method, args).catch(ignoreError);
      if (method === "frame") await reply;
    }
    if (this.#patchCount !== patchCount) return void channel.call("free", []).catch(ignoreError);
    this.#channel = channel;
    if (isComplete) this.#log = undefined;
    for (const call of this.#pendingCalls) this.#send(call);
  }
}

/** For a call with no caller to report to: a crash reaches `onCrash` separately. */
function ignoreError(): void {}
