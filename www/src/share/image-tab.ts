// The tab that saves an image or an animation.

import { html, nothing, type TemplateResult } from "lit/html.js";
import { TEXT_PARTS, type TextPart } from "../render/layout.ts";
import type { Theme } from "../render/palette.ts";
import {
  labelOptions,
  type Option,
  renderCheckboxGroup,
  renderCopyBox,
  renderPanelPicker,
  renderRadioGroup,
} from "./form-controls.ts";
import { exportGif } from "./gif.ts";
import { encodePng, encodeSvg, paintImage } from "./images.ts";
import { getPrimaryPanelIds } from "./snapshot.ts";
import { createMarkdownSnippet } from "./snippets.ts";
import type { Tab, TabContext } from "./tab.ts";

type ImageFormat = "png" | "svg" | "gif";

const FORMAT_OPTIONS: Option<ImageFormat>[] = [
  ["png", "PNG"],
  ["svg", "SVG"],
  ["gif", "GIF"],
];

export class ImageTab implements Tab {
  readonly #dialog: TabContext;
  #format: ImageFormat = "png";
  #panelIds?: string[];
  #textParts?: TextPart[];
  #theme?: Theme;
  /** The options of the last GIF, as JSON. */
  #gifKey = "";

  constructor(dialog: TabContext) {
    this.#dialog = dialog;
  }

  render(): TemplateResult {
    const dialog = this.#dialog;
    const { snapshot, frame, downloads } = dialog;
    const { host, texts } = snapshot;
    const format = this.#format;
    const isAnimated = format === "gif";
    const options = {
      theme: this.#theme ?? host.theme,
      panels: this.#panelIds ?? (isAnimated && frame ? getPrimaryPanelIds(frame, host.panelIds) : host.panelIds),
      textParts: this.#textParts ?? TEXT_PARTS.filter((part) => !isAnimated || part !== "captions"),
    };
    const createPng = async (): Promise<Blob> => encodePng(paintImage(await dialog.computeImage(options)));
    const save = (): void => {
      this.#gifKey = isAnimated ? JSON.stringify(options) : "";
      downloads.saveFile(`.${format}`, async (task) => {
        if (isAnimated) return exportGif(snapshot, task, options);
        return format === "png" ? createPng() : encodeSvg(await dialog.computeImage(options));
      });
    };
    const copy = (): void => {
      const png = createPng();
      // A browser that refuses the clipboard never handles this promise's rejection.
      dialog.trackTask(png);
      dialog.copyToClipboard("image", () => navigator.clipboard.write([new ClipboardItem({ "image/png": png })]));
    };
    const copyLabel = dialog.renderMessage(dialog.copiedKey === "image" ? "share.copied" : "share.copy");
    const gif = isAnimated && this.#gifKey === JSON.stringify(options) && downloads.lastFile;
    const textOptions = labelOptions(dialog, "share.text", TEXT_PARTS);
    const themeOptions = labelOptions<Theme>(dialog, "share.theme", ["light", "dark"]);

    return html`<div class="columns">
        <div class="preview">${gif ? html`<img src=${gif.url} alt=${texts.format("description")}>` : dialog.renderPreview(options)}</div>
        <div class="options">
          ${renderRadioGroup(dialog, "share.format", FORMAT_OPTIONS, format, (name) => (this.#format = name))}
          <p class="help-text">${dialog.renderMessage(`share.${format}.about`)}</p>
          ${renderPanelPicker(dialog, options.panels, (ids) => (this.#panelIds = ids))}
          ${renderCheckboxGroup(dialog, "share.text", textOptions, options.textParts, (parts) => (this.#textParts = parts))}
          ${renderRadioGroup(dialog, "share.theme", themeOptions, options.theme, (theme) => (this.#theme = theme))}
          <div class="buttons"><button class="primary" @click=${save}>${dialog.renderMessage("share.save", format.toUpperCase())}</button>
            ${format === "png" ? html`<button @click=${copy}>${copyLabel}</button>` : nothing}</div>
        </div>
      </div>
      ${isAnimated ? this.#renderMarkdown() : nothing}`;
  }

  #renderMarkdown(): TemplateResult {
    const dialog = this.#dialog;
    const { snapshot, downloads, links } = dialog;
    const markdown = createMarkdownSnippet(
      snapshot.texts.format("title"),
      downloads.getFileName(".gif"),
      links.getUrl(0),
    );
    return html`${links.renderNotices("page")}${renderCopyBox(dialog, "share.markdown", markdown, { rowCount: 2 })}
      <p class="help-text">${dialog.renderMessage("share.markdown.about")}</p>`;
  }
}
