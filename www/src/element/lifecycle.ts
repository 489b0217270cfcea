// An element's life cycle: idle, then loading, then ready or failed. Each new scene returns it to loading.

export type LifecycleState = "idle" | "loading" | "ready" | "failed";

export class Lifecycle {
  state: LifecycleState = "idle";
  /** Pending while the state is `idle` or `loading`. */
  ready!: Promise<void>;

  #settle?: { resolve(): void; reject(error: unknown): void };
  #loading?: AbortController;

  constructor() {
    this.#renewPromise();
  }

  /** Returns a signal that is aborted by the next `beginLoading` or `fail`. */
  beginLoading(): AbortSignal {
    this.#loading?.abort();
    this.#loading = new AbortController();
    this.state = "loading";
    this.#renewPromise();
    return this.#loading.signal;
  }

  /** With `dataError` the scene is usable but lacks the data of `src`, so `ready` rejects. */
  finishLoading(dataError?: unknown): void {
    this.state = "ready";
    this.#settlePromise(dataError);
  }

  fail(error: unknown): void {
    this.#loading?.abort();
    this.state = "failed";
    this.#settlePromise(error);
  }

  reset(): void {
    this.state = "idle";
    this.#renewPromise();
  }

  #renewPromise(): void {
    if (this.#settle) return;
    this.ready = new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
    });
    this.ready.catch(() => {
      // The element displays the error, so a page that never reads `ready` has no unhandled rejection.
    });
  }

  #settlePromise(error: unknown): void {
    this.#renewPromise();
    if (error) this.#settle?.reject(error);
    else this.#settle?.resolve();
    this.#settle = undefined;
  }
}
