// Creates one file at a time for the dialog, shows its progress, and downloads it.

import { html, nothing } from "lit/html.js";
import type { DialogContext } from "./context.ts";
import type { TaskContext } from "./snapshot.ts";

export class Downloads {
  lastFile?: { name: string; url: string; size: number };
  readonly #dialog: DialogContext;
  #running?: AbortController;
  #progress?: number;

  constructor(dialog: DialogContext) {
    this.#dialog = dialog;
    dialog.closeSignal.addEventListener("abort", () => this.clear());
  }

  getFileName(suffix: string): string {
    return `bayescope-${this.#dialog.snapshot.metadata.demo}${suffix}`;
  }

  saveFile(suffix: string, createFile: (task: TaskContext) => Promise<Blob>): void {
    const dialog = this.#dialog;
    this.clear();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const onProgress = (fraction: number): void => {
      this.#progress = fraction;
      dialog.render();
    };
    const startDownload = (file: Blob): void => {
      signal.throwIfAborted();
      this.lastFile = { name: this.getFileName(suffix), url: URL.createObjectURL(file), size: file.size };
      Object.assign(document.createElement("a"), { href: this.lastFile.url, download: this.lastFile.name }).click();
    };
    const onSettled = (): void => {
      if (!signal.aborted) this.#running = undefined;
    };
    dialog.trackTask(createFile({ signal, onProgress }).then(startDownload).finally(onSettled));
    dialog.showError(undefined);
  }

  /** Aborts the file that is being created, and releases the last one. */
  clear(): void {
    this.#running?.abort();
    if (this.lastFile) URL.revokeObjectURL(this.lastFile.url);
    this.lastFile = this.#running = this.#progress = undefined;
  }

  /** A sandbox blocks a download silently, so a link to the file stays visible. */
  render(): unknown {
    const dialog = this.#dialog;
    if (this.#running) {
      return html`<label>${dialog.renderMessage("share.making")}<progress value=${this.#progress ?? nothing}></progress></label>
        <button @click=${() => dialog.cancelDownload()}>${dialog.renderMessage("share.cancel")}</button>`;
    }
    if (!this.lastFile) return nothing;
    const { name, url, size } = this.lastFile;
    const formattedSize = size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
    return html`<p><a href=${url} download=${name}>${name}</a> · ${formattedSize}
      ${window === top ? nothing : html`<br>${dialog.renderMessage("share.blocked")}`}</p>`;
  }
}
