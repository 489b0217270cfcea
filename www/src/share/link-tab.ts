// The tab with the scene's link and its QR code.

import { guard } from "lit/directives/guard.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import { encode } from "uqr";
import { renderCopyBox } from "./form-controls.ts";
import { encodePng } from "./images.ts";
import { getPrimaryPanelIds } from "./snapshot.ts";
import type { Tab, TabContext } from "./tab.ts";

/** The capacity of the largest QR code. */
const MAX_QR_BYTES = 2953;
const MIN_QR_PIXELS = 1000;

/** Black on white in any theme, since some cameras read nothing else. */
function paintQrCode(url: string, label: string): HTMLCanvasElement {
  const { size, data } = encode(url, { border: 4, boostEcc: true });
  const scale = Math.ceil(MIN_QR_PIXELS / size);
  const canvas = Object.assign(document.createElement("canvas"), { width: size * scale, height: size * scale });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = "#000";
  for (const [y, row] of data.entries()) {
    for (const [x, isDark] of row.entries()) if (isDark) context.fillRect(x * scale, y * scale, scale, scale);
  }
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", label);
  return canvas;
}

export class LinkTab implements Tab {
  readonly #dialog: TabContext;
  #isEnlarged = false;

  constructor(dialog: TabContext) {
    this.#dialog = dialog;
  }

  render(): TemplateResult {
    const dialog = this.#dialog;
    const { links, frame, snapshot } = dialog;
    const url = links.getUrl();
    const { theme, panelIds: panels } = snapshot.host;
    const aboutKey = snapshot.siteUrl ? "share.link.about" : "share.link.about.host-page";
    return html`<div class="columns ${this.#isEnlarged ? "enlarged" : ""}">
        <div class="preview">${frame ? dialog.renderPreview({ theme, panels: getPrimaryPanelIds(frame, panels) }) : nothing}</div>
        ${url ? html`<div class="qr">${this.#renderQrCode(url)}</div>` : nothing}
      </div>
      ${links.renderNotices("chat")}
      ${url ? renderCopyBox(dialog, "share.link", url, { rowCount: 2, buttonClass: "primary" }) : nothing}
      ${url && links.isSelfContained ? html`<p class="help-text">${dialog.renderMessage(aboutKey)}</p>` : nothing}
      <div class="link-options">${links.renderTargetPicker()}<div>${links.renderExercisePicker()}</div></div>`;
  }

  #renderQrCode(url: string): TemplateResult {
    const dialog = this.#dialog;
    if (url.length > MAX_QR_BYTES) return html`<p class="help-text">${dialog.renderMessage("share.qr.too-long")}</p>`;
    const paint = (): HTMLCanvasElement => paintQrCode(url, dialog.snapshot.texts.format("share.qr"));
    const toggleSize = (): void => {
      this.#isEnlarged = !this.#isEnlarged;
      dialog.render();
    };
    const save = (): void => dialog.downloads.saveFile("-qr.png", () => encodePng(paint()));
    return html`${guard([url], paint)}<div class="buttons">
      <button @click=${toggleSize}>${dialog.renderMessage(this.#isEnlarged ? "share.qr.shrink" : "share.qr.enlarge")}</button>
      <button @click=${save}>${dialog.renderMessage("share.qr.save")}</button></div>`;
  }
}
