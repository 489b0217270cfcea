// The tab that saves the scene as one page, its data, or its results.

import { html, nothing, type TemplateResult } from "lit/html.js";
import { EXPORTERS } from "./exporters.ts";
import { renderCopyBox } from "./form-controls.ts";
import { hasUserData } from "./snapshot.ts";
import type { Tab, TabContext } from "./tab.ts";

/** A larger file would make the text box slow. */
const MAX_DISPLAYED_BYTES = 200_000;

export class FileTab implements Tab {
  readonly #dialog: TabContext;
  #fileText = "";

  constructor(dialog: TabContext) {
    this.#dialog = dialog;
  }

  render(): TemplateResult {
    const dialog = this.#dialog;
    const { snapshot, downloads, frame } = dialog;
    const renderCard = (format: "html" | "csv" | "json"): TemplateResult => {
      const save = (): void =>
        downloads.saveFile(`.${format}`, async (task) => {
          const file = await EXPORTERS[format](snapshot, task);
          this.#fileText = format !== "html" && file.size < MAX_DISPLAYED_BYTES ? await file.text() : "";
          return file;
        });
      const containsData = format === "html" && hasUserData(snapshot.metadata);
      return html`<div class="card"><h3>${dialog.renderMessage(`share.${format}`)}</h3>
        <p>${dialog.renderMessage(`share.${format}.about`, frame?.status ?? "…")}
          ${containsData ? dialog.renderMessage("share.html.holds-data") : nothing}</p>
        <button class=${format === "html" ? "primary" : ""} data-format=${format} @click=${save}
          >${dialog.renderMessage("share.save", format.toUpperCase())}</button></div>`;
    };
    return html`<div class="cards">${renderCard("html")}${renderCard("csv")}${renderCard("json")}</div>
      ${downloads.lastFile && this.#fileText ? renderCopyBox(dialog, "share.contents", this.#fileText, { rowCount: 8 }) : nothing}`;
  }
}
