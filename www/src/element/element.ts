// `<bayescope-demo>`: its attributes, its members and its life cycle. A `Controller` does the work.

import type { ColorRole } from "../../generated/engine.js";
import { createAbortError } from "../engine/engine-error.ts";
import { ignoreDisplayedError } from "../figure/rejections.ts";
import { DECLARATION_ATTRIBUTES, LIVE_ATTRIBUTES, VIEW_ATTRIBUTES } from "./attributes.ts";
import type { Command, Controller, ControllerFactory, ControllerListener, Results } from "./controller.ts";
import { createController } from "./element-controller.ts";
import { Lifecycle, type LifecycleState } from "./lifecycle.ts";
import type { DataOptions, ParameterValues, TableInput } from "./script-types.ts";

const SCENE_ATTRIBUTES = ["demo", "scene", "src", "columns", ...DECLARATION_ATTRIBUTES];

// A server that renders a page imports this module, and has no DOM.
const BaseElement: typeof HTMLElement = globalThis.HTMLElement ?? Object;

/**
 * A live figure. It sends `step`, `scene` and `reveal` events with `{ demo, step }` as their detail, and `highlight` events
 * with `{ ink }`.
 */
export class BayescopeDemo extends BaseElement {
  static readonly observedAttributes: string[] = [...SCENE_ATTRIBUTES, ...VIEW_ATTRIBUTES, "site", "lang", "theme"];

  readonly #lifecycle = new Lifecycle();
  readonly #listener: ControllerListener = {
    onNeeded: () => this.#leaveIdle(),
    onOpenRequest: (link) => this.#open(link),
    onCrash: (error, link) => this.#fail(error, link),
    onRedeploy: (factory, link, command) => this.#replaceController(factory, link, command),
  };
  #controller = createController(this, this.#listener);
  #isControllerConnected = false;
  /** What `play()` or `pause()` requested before the state was `ready`. */
  #pendingPlayState?: boolean;
  /** `play()` was called after the latest `seek()`, which may not have taken effect yet. */
  #playsAfterSeek = false;
  /** Resolves once the changes that scripts have requested are applied or rejected. Later calls wait for it. */
  #changes: Promise<unknown> = Promise.resolve();
  /** What `loadScene` requested while the element was not in a document. */
  #pendingLink?: string;

  /** `idle` until the figure is needed, then `loading`, then `ready` or `failed`. */
  get state(): LifecycleState {
    return this.#lifecycle.state;
  }

  /** The first frame is on screen. It rejects, and the element shows why, if that cannot happen. */
  get ready(): Promise<void> {
    this.#leaveIdle();
    return this.#lifecycle.ready;
  }

  get step(): number {
    return this.#controller.step;
  }

  get steps(): number {
    return this.#controller.stepCount;
  }

  get playing(): boolean {
    return this.#controller.isPlaying;
  }

  /** The highlighted role: `truth`, `data`, `prior`, `likelihood`, `posterior` or `predictive`. Setting it dims the others. */
  get highlight(): ColorRole | undefined {
    return this.#controller.highlight;
  }

  set highlight(role: ColorRole | null | undefined) {
    this.#controller.highlight = role || undefined;
  }

  play(): void {
    this.#playsAfterSeek = true;
    if (this.state === "ready") this.#controller.play();
    else this.#pendingPlayState = true;
  }

  pause(): void {
    this.#playsAfterSeek = false;
    if (this.state === "ready") this.#controller.pause();
    else this.#pendingPlayState = false;
  }

  /** Pauses, and resolves once the step, clamped to 0 and `steps`, is painted. */
  seek(step: number): Promise<void> {
    this.#playsAfterSeek = false;
    return this.#callWhenReady((controller) => {
      const painted = controller.seek(step);
      if (this.#playsAfterSeek) controller.play();
      return painted;
    });
  }

  /** Resolves with the last step painted, or rejects and leaves the scene as it was. */
  async load(file: File): Promise<void> {
    await this.#callWhenReady((controller) => controller.loadFile(file));
    this.#clearDataError();
  }

  /** Like `load`, from arrays, which are copied. Rows that lack a required value are omitted. */
  async setData(columns: TableInput, options: DataOptions = {}): Promise<void> {
    await this.#applyChange((controller) => controller.setData(columns, options));
    this.#clearDataError();
  }

  /** The value of every parameter of the demo, by key. */
  getParameters(): Promise<ParameterValues> {
    return this.#callWhenReady((controller) => controller.getParameters());
  }

  /** One undoable change. It resolves once painted, or rejects and changes nothing. */
  setParameters(values: ParameterValues): Promise<void> {
    return this.#applyChange((controller) => controller.setParameters(values));
  }

  /** Shows what an exercise hides, and resolves once that is painted. */
  reveal(): Promise<void> {
    return this.#applyChange((controller) => controller.reveal());
  }

  /** Opens a share link, or its part after `#`. It resolves once painted, or rejects and leaves the scene as it was. */
  loadScene(link: string): Promise<void> {
    const open = async (): Promise<void> => {
      const controller = this.#controller;
      await controller.acceptLink(String(link)).catch(async (error) => {
        throw await controller.localizeError(error);
      });
      this.#open(String(link));
      await this.#lifecycle.ready;
    };
    return this.#enqueue(this.#changes.then(open));
  }

  /** The model, the data used so far, and what has been inferred from them at the current step. */
  results(): Promise<Results> {
    return this.#callWhenReady((controller) => controller.getResults());
  }

  link(): Promise<string> {
    return this.#callWhenReady((controller) => controller.getLink());
  }

  export(
    format:
      | "png"
      | "svg"
      | "gif"
      | "json"
      | "csv"
      | "html"
      | "rows"
      | "numbers"
      | "python"
      | "r"
      | "stan"
      | "script-csv"
      | "script-json",
  ): Promise<Blob> {
    return this.#callWhenReady((controller) => controller.export(format));
  }

  connectedCallback(): void {
    if (this.#isControllerConnected) return;
    this.#isControllerConnected = true;
    if (this.state === "loading") this.#open(this.#pendingLink);
    else this.#lifecycle.reset();
    this.#controller.connect();
  }

  disconnectedCallback(): void {
    // Moving an element removes and inserts it in one task, which must not close its scene.
    queueMicrotask(() => {
      if (this.isConnected || !this.#isControllerConnected) return;
      this.#isControllerConnected = false;
      this.#controller.disconnect();
      this.#lifecycle.fail(createAbortError());
    });
  }

  attributeChangedCallback(name: string, oldValue: string | null, newValue: string | null): void {
    if (oldValue === newValue) return;
    if (this.state === "ready" && LIVE_ATTRIBUTES.includes(name)) {
      const change = (controller: Controller): Promise<void> =>
        controller.applyAttribute(name, oldValue ?? undefined, newValue ?? undefined);
      this.#enqueue(this.#callWhenReady(change));
    } else if (SCENE_ATTRIBUTES.includes(name)) {
      this.#controller.forgetLink();
      if (this.#isControllerConnected && this.state !== "idle") this.#open();
    } else if (this.#isControllerConnected) this.#controller.refresh();
  }

  /** Makes later calls wait for `change`. */
  #enqueue(change: Promise<void>): Promise<void> {
    this.#changes = change.catch(() => {
      // The caller receives the rejection, or the figure displays it.
    });
    return change;
  }

  /** Later calls wait until `change` is applied, and not until it is painted, so that a slider's changes share frames. */
  async #applyChange(change: (controller: Controller) => Promise<void>): Promise<void> {
    await this.#enqueue(this.#callWhenReady(change));
    await this.#controller.waitForPaint();
  }

  /** New data replace a `src` that failed, so `ready` no longer rejects. */
  #clearDataError(): void {
    if (this.state === "ready") this.#lifecycle.finishLoading();
  }

  async #callWhenReady<T>(method: (controller: Controller) => Promise<T>, previous = this.#changes): Promise<T> {
    this.#leaveIdle();
    await previous;
    // `ready` also rejects for a failed `src`, which leaves the scene usable. A `failed` state rethrows below.
    do await this.ready.catch(ignoreDisplayedError);
    while (this.state === "loading");
    if (this.state === "failed") await this.ready;
    const controller = this.#controller;
    try {
      await controller.waitForChanges();
      return await method(controller);
    } catch (error) {
      // After a redeploy, the new build's controller takes the call.
      if (controller !== this.#controller) return this.#callWhenReady(method, previous);
      throw await controller.localizeError(error);
    }
  }

  #leaveIdle(): void {
    if (this.state === "idle") this.#open();
  }

  /** Opens `requestedLink` or, without it, the scene of the attributes, including those set later in this task. */
  async #open(requestedLink?: string): Promise<void> {
    const signal = this.#lifecycle.beginLoading();
    this.#pendingLink = this.#isControllerConnected ? undefined : requestedLink;
    if (!this.#isControllerConnected) return;
    const controller = this.#controller;
    const link = requestedLink ?? (await controller.findLink());
    try {
      signal.throwIfAborted();
      await controller.openScene(link, signal);
      signal.throwIfAborted();
    } catch (error) {
      // After an abort, the later request settles `ready`.
      if (!signal.aborted) await this.#fail(error, link);
      return;
    }
    let dataError: unknown;
    const autoplays = await controller.loadInitialData().catch(async (error) => {
      dataError = await controller.localizeError(error);
    });
    if (signal.aborted) return;
    if (this.#pendingPlayState ?? autoplays) controller.play();
    this.#pendingPlayState = undefined;
    this.#lifecycle.finishLoading(dataError);
  }

  async #fail(error: unknown, link: string): Promise<void> {
    // Describing the error takes a download, during which callers wait.
    const signal = this.#lifecycle.beginLoading();
    const localizedError = await this.#controller.showFailure(error, link, signal);
    if (!signal.aborted) this.#lifecycle.fail(localizedError);
  }

  #replaceController(factory: ControllerFactory, link: string, command?: Command): void {
    this.#controller.disconnect();
    this.#controller = factory(this, this.#listener);
    this.#controller.connect();
    this.#open(link).then(() => this.state === "ready" && command?.(this.#controller));
  }
}
