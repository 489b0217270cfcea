// The Share dialog for one snapshot: its header, its tabs, and the previews that they show.

import { html, nothing, render, type TemplateResult } from "lit/html.js";
import type { Frame } from "../../generated/engine.js";
import type { RemoteSession } from "../engine/client.ts";
import { getScriptLanguages } from "../figure/deferred/index.ts";
import { renderButton, renderMessage } from "../figure/widgets.ts";
import { createMessage, type MessageArgument, type MessageDescriptor } from "../i18n/texts.ts";
import { CodeTab } from "./code-tab.ts";
import { Downloads } from "./downloads.ts";
import { EmbedTab } from "./embed-tab.ts";
import { FileTab } from "./file-tab.ts";
import { ImageTab } from "./image-tab.ts";
import { computeImage, type ImageOptions, paintImage, type StaticImage } from "./images.ts";
import { LinkTab } from "./link-tab.ts";
import { Links } from "./links.ts";
import resultStyles from "./results.css";
import { ResultsTab } from "./results-tab.ts";
import styles from "./share.css";
import { describeError, type Snapshot, takeSnapshot } from "./snapshot.ts";
import type { Tab, TabContext } from "./tab.ts";

const TABS = { link: LinkTab, embed: EmbedTab, image: ImageTab, file: FileTab, results: ResultsTab, code: CodeTab };
type TabName = keyof typeof TABS;
/** An exercise hides these with its answers. */
const ANSWER_TABS = ["results", "code"];
const MAX_PREVIEW_HEIGHT = 480;
const COPIED_NOTICE_MS = 2000;
/** Lets a burst of changes end, and the timeline move to the new scene's step. */
const SCENE_DEBOUNCE_MS = 100;

export class Dialog implements TabContext {
  readonly #closeController = new AbortController();
  readonly closeSignal = this.#closeController.signal;
  readonly snapshot: Snapshot;
  readonly links: Links;
  readonly downloads: Downloads;
  frame?: Frame;
  copiedKey?: string;

  readonly #node = document.createElement("dialog");
  readonly #canvas = document.createElement("canvas");
  readonly #tabs: Partial<Record<TabName, Tab>> = {};
  /** Each use waits for the previous one, since each sets the session's viewport. */
  #sessionCopy: Promise<RemoteSession>;
  readonly #tabNames: TabName[];
  #activeTab: TabName;
  #previewKey = "";
  /** The completed fraction of the inference that the previews wait for. */
  #progress?: number;
  #error?: MessageDescriptor;
  #copiedTimer?: ReturnType<typeof setTimeout>;
  #sceneTimer?: ReturnType<typeof setTimeout>;
  #newerSnapshot?: Snapshot;

  /** `previous` is the dialog that this one replaces. */
  constructor(snapshot: Snapshot, tab?: string, previous?: Dialog) {
    this.snapshot = snapshot;
    const { demo, exercise } = snapshot.metadata;
    const omittedTabs = exercise.hidesAnswers ? ANSWER_TABS : getScriptLanguages(demo).length > 0 ? [] : ["code"];
    this.#tabNames = (Object.keys(TABS) as TabName[]).filter((name) => !omittedTabs.includes(name));
    this.#activeTab = this.#tabNames.find((name) => name === tab) ?? "link";
    this.links = new Links(this, previous?.links);
    this.downloads = new Downloads(this);
    const pendingSession = snapshot.host.openSession(snapshot.scene);
    this.closeSignal.addEventListener("abort", () => this.trackTask(pendingSession.then((session) => session.free())));
    this.#sessionCopy = pendingSession.then(async (session) => {
      session.onProgress = (fraction) => {
        this.#progress = fraction;
        this.render();
      };
      this.frame = await session.frame(snapshot.step);
      return session;
    });
    this.trackTask(this.#sessionCopy);
    this.#canvas.setAttribute("role", "img");
    this.#canvas.setAttribute("aria-label", snapshot.texts.format("share.preview"));
  }

  /** Resolves when the dialog closes: to a dialog for the new scene, if it closed because the scene changed. */
  async show(): Promise<Dialog | undefined> {
    const node = this.#node;
    const { host } = this.snapshot;
    const signal = this.closeSignal;
    node.className = "share";
    node.setAttribute("aria-labelledby", "share-title");
    // The figure would handle these to undo, to import a table and to highlight marks.
    for (const type of ["keydown", "paste", "pointerover"]) {
      node.addEventListener(type, (event) => event.stopPropagation());
    }
    node.addEventListener("pointerdown", ({ target }) => target === node && node.close());
    host.closeSignal.addEventListener("abort", () => node.close(), { signal });
    host.element.addEventListener("scene", () => this.#scheduleSceneCheck(), { signal });
    // The scene may have changed while the snapshot was being taken.
    if (host.metadata.fingerprint !== this.snapshot.metadata.fingerprint) this.#scheduleSceneCheck();
    host.getSlot("share", styles + resultStyles).append(node);
    this.render();
    node.showModal();
    this.#focus("[aria-selected=true]");
    await new Promise((resolve) => node.addEventListener("close", resolve));
    clearTimeout(this.#sceneTimer);
    this.#closeController.abort();
    node.remove();
    return this.#newerSnapshot && !host.closeSignal.aborted
      ? new Dialog(this.#newerSnapshot, this.#activeTab, this)
      : undefined;
  }

  renderMessage(message: string | MessageDescriptor, ...args: MessageArgument[]): unknown {
    return renderMessage(this.snapshot.texts, message, ...args);
  }

  showError(message: MessageDescriptor | undefined): void {
    this.#error = message;
    this.render();
  }

  trackTask(task: Promise<unknown>): void {
    task.then(
      () => this.render(),
      (error) => {
        // An `AbortError` means that the user cancelled the task or closed the dialog.
        if (error?.name !== "AbortError")
          this.showError(createMessage("share.failed", describeError(error, this.snapshot.texts)));
      },
    );
  }

  async copyToClipboard(key: string, write: () => Promise<void>): Promise<boolean> {
    clearTimeout(this.#copiedTimer);
    try {
      await write();
    } catch {
      this.showError(createMessage(key === "image" ? "share.no-clipboard.image" : "share.no-clipboard"));
      return false;
    }
    this.copiedKey = key;
    this.#copiedTimer = setTimeout(() => {
      this.copiedKey = undefined;
      this.render();
    }, COPIED_NOTICE_MS);
    this.showError(undefined);
    return true;
  }

  computeImage(options: ImageOptions): Promise<StaticImage> {
    const previous = this.#sessionCopy;
    const image = previous.then((session) => computeImage(session, this.snapshot, options));
    this.#sessionCopy = Promise.allSettled([image]).then(() => previous);
    this.#sessionCopy.catch(() => {
      // `image` is rejected with the same error.
    });
    return image;
  }

  renderPreview(options: ImageOptions): HTMLCanvasElement {
    const key = JSON.stringify(options);
    if (key !== this.#previewKey) {
      this.#previewKey = key;
      this.trackTask(this.computeImage(options).then((image) => this.#paintPreview(image)));
    }
    return this.#canvas;
  }

  openFileTab(): void {
    this.#selectTab("file");
    this.#focus("[data-format=html]");
  }

  cancelDownload(): void {
    this.downloads.clear();
    this.render();
    this.#focus("[role=tabpanel] .primary");
  }

  render(): void {
    if (this.closeSignal.aborted) return;
    const { texts } = this.snapshot;
    const active = this.#activeTab;
    this.#tabs[active] ??= new TABS[active](this);
    const renderTab = (name: TabName): TemplateResult =>
      html`<button role="tab" id="share-${name}" aria-selected=${name === active} aria-controls="share-panel"
        tabindex=${name === active ? 0 : -1} @click=${() => this.#selectTab(name)}>${this.renderMessage(`share.tab.${name}`)}</button>`;
    render(
      html`<div class="dialog-header"><h2 id="share-title">${this.renderMessage("share.title")}</h2>
          <div role="tablist" @keydown=${(event: KeyboardEvent) => this.#onTabKey(event)}>${this.#tabNames.map(renderTab)}</div>
          ${renderButton({ icon: "close", label: texts.format("share.close"), onClick: () => this.#node.close() })}</div>
        <div role="tabpanel" id="share-panel" aria-labelledby="share-${active}">${this.#tabs[active].render()}</div>
        <div class="dialog-status" role="status">${this.#renderStatus()}</div>
        <p class="visually-hidden" role="status">${this.copiedKey ? this.renderMessage("share.copied") : nothing}</p>`,
      this.#node,
    );
  }

  #scheduleSceneCheck(): void {
    const closeIfChanged = async (): Promise<void> => {
      const snapshot = await takeSnapshot(this.snapshot.host);
      if (snapshot.sceneKey === this.snapshot.sceneKey || !this.#node.open) return;
      this.#newerSnapshot = snapshot;
      this.#node.close();
    };
    clearTimeout(this.#sceneTimer);
    this.#sceneTimer = setTimeout(() => this.trackTask(closeIfChanged()), SCENE_DEBOUNCE_MS);
  }

  #renderStatus(): unknown {
    if (this.#error) return html`<p>${this.renderMessage(this.#error)}</p>`;
    const download = this.downloads.render();
    if (download !== nothing || this.frame || this.#progress === undefined) return download;
    return html`<label>${this.renderMessage("ui.computing")}<progress value=${this.#progress}></progress></label>`;
  }

  /** At twice the displayed size, since browsers downsample a canvas poorly by more than that. */
  #paintPreview(image: StaticImage): void {
    const { width, height } = image.layout;
    const scale = Math.min(1, (this.#canvas.parentElement?.clientWidth || width) / width, MAX_PREVIEW_HEIGHT / height);
    paintImage(image, this.#canvas, scale * Math.max(2, devicePixelRatio)).style.width = `${width * scale}px`;
  }

  #selectTab(name: TabName): void {
    if (name === this.#activeTab) return;
    this.#activeTab = name;
    this.downloads.clear();
    this.showError(undefined);
  }

  #onTabKey(event: KeyboardEvent): void {
    const index = this.#tabNames.indexOf(this.#activeTab);
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    this.#selectTab(this.#tabNames[(next + this.#tabNames.length) % this.#tabNames.length]);
    this.#focus("[aria-selected=true]");
  }

  #focus(selector: string): void {
    this.#node.querySelector<HTMLElement>(selector)?.focus();
  }
}
