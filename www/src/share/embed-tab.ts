// The tab that writes a snippet for a post, beside a live preview of the figure that it embeds.

import { html, nothing, type TemplateResult } from "lit/html.js";
import type { Frame } from "../../generated/engine.js";
import { CONTROL_GROUPS, parseList } from "../element/attributes.ts";
import { SCRIPT_URL } from "../engine/build-constants.ts";
import {
  type AttributeList,
  listCustomProperties,
  listTextAttributes,
  listViewAttributes,
} from "./figure-attributes.ts";
import {
  labelOptions,
  type Option,
  renderCheckbox,
  renderCheckboxGroup,
  renderCopyBox,
  renderNotice,
  renderPanelPicker,
  renderRadioGroup,
} from "./form-controls.ts";
import { getPrimaryPanelIds } from "./snapshot.ts";
import { createIframeSnippet, createScriptSnippet, type Measurement } from "./snippets.ts";
import type { Tab, TabContext } from "./tab.ts";

const COLUMN_WIDTHS = [360, 720, 1000];
const MIN_COLUMN_WIDTH = 280;
const MEASUREMENT_INTERVAL = 20;
/** For each row of panels, whose captions and legends grow by a line or two as the scene plays. */
const CAPTION_ALLOWANCE = 40;
const PREVIEW_HEIGHT = 380;
/** A figure that would need a smaller scale to fit the preview scrolls instead. */
const MIN_PREVIEW_SCALE = 0.5;
/** Parts of other groups, offered only if the figure lists them. */
const CONTROL_SUBGROUPS = ["diagnostics", "observe", "prior", "summary", "clear"];

type SnippetKind = "iframe" | "script";

export class EmbedTab implements Tab {
  readonly #dialog: TabContext;
  readonly #figure = document.createElement("bayescope-demo");
  readonly #viewport = document.createElement("div");
  readonly #observer = new ResizeObserver(() => requestAnimationFrame(() => this.#fitPreview()));
  readonly #observedPanels = new WeakSet<Element>();
  #kind: SnippetKind;
  #panelIds?: string[];
  /** The items of the figure's own `controls` attribute. */
  readonly #listedControls?: string[];
  #controls: string[];
  #theme?: string;
  #autoplay: boolean;
  #isReadable = false;
  #columnWidth = COLUMN_WIDTHS[1];
  /** At `#columnWidth`, and then at narrower widths. */
  #heights: Measurement[] = [];

  constructor(dialog: TabContext) {
    this.#dialog = dialog;
    this.#kind = dialog.snapshot.siteUrl ? "iframe" : "script";
    // A figure that an author has configured starts as it is.
    const { host } = dialog.snapshot;
    const { panels, controls } = Object.fromEntries(host.isOnSite ? [] : listViewAttributes(host));
    this.#listedControls = parseList(controls)?.filter((name) => name !== "none");
    this.#controls = this.#listedControls ?? ["timeline"];
    this.#panelIds = panels ? host.panelIds : undefined;
    this.#autoplay = !controls || host.element.hasAttribute("autoplay");
    this.#viewport.className = "embed-viewport";
    this.#viewport.append(this.#figure);
    for (const node of [this.#viewport, this.#figure]) this.#observer.observe(node);
    dialog.closeSignal.addEventListener("abort", () => this.#observer.disconnect());
  }

  render(): unknown {
    const dialog = this.#dialog;
    const { links, frame, snapshot } = dialog;
    const { host, texts, step, siteUrl } = snapshot;
    // A CDN serves the script, though not the iframe's page. An application's own bundle is neither.
    const scriptUrl = siteUrl ? `${siteUrl}element.js` : /^https?:[^?#]*\/element\.js/.exec(SCRIPT_URL ?? "")?.[0];
    if (!scriptUrl) return links.renderNoSiteNotice();
    if (!frame) return nothing;
    const panelIds = this.#panelIds ?? getPrimaryPanelIds(frame, host.panelIds);
    // An iframe cannot detect its parent's theme.
    const theme = this.#theme ?? (this.#kind === "iframe" ? host.theme : "auto");
    const initialStep = this.#autoplay ? 0 : step;
    const form = this.#isReadable ? links.getReadableForm() : undefined;
    const declaration = Array.isArray(form) ? [...form, ...this.#describePosition(initialStep)] : undefined;
    const scene = declaration || form === "pending" ? "" : links.getScene(initialStep);
    const chosenAttributes = Object.entries({
      panels: panelIds.length < frame.panels.length && panelIds.join(),
      controls: this.#controls.join() || "none",
      theme: theme !== "auto" && theme,
      autoplay: this.#autoplay && "",
    }).filter((entry): entry is [string, string] => entry[1] !== false);
    const attributes = [...(declaration ?? []), ...chosenAttributes, ...listTextAttributes(host)];
    const isReady = Boolean(scene || declaration);
    if (isReady)
      this.#configurePreview({ ...Object.fromEntries(attributes), site: siteUrl, scene: scene || undefined });
    const embedding = { scene, attributes, height: this.#heights[0]?.height ?? 0 };
    const snippet =
      this.#kind === "iframe" && siteUrl
        ? createIframeSnippet({
            ...embedding,
            siteUrl,
            title: host.viewOptions.heading || texts.format("title"),
            narrowHeights: this.#heights,
          })
        : createScriptSnippet({ ...embedding, scriptUrl, customProperties: listCustomProperties(host) });
    return html`<div class="columns">
        <div class="preview live" role="group" aria-label=${texts.format("share.preview")}>${this.#viewport}</div>
        ${this.#renderOptions(frame, panelIds, theme)}
      </div>
      ${links.renderNotices("page", scriptUrl)}
      ${form === "unavailable" ? renderNotice("note", dialog.renderMessage("share.readable.unavailable")) : nothing}
      ${renderCopyBox(dialog, "share.snippet", isReady ? snippet : "", { rowCount: declaration ? 7 : 4, buttonClass: "primary" })}
      ${renderCheckbox(dialog, dialog.renderMessage("share.readable"), this.#isReadable, () => (this.#isReadable = !this.#isReadable))}
      <p class="help-text">${dialog.renderMessage(`share.kind.${this.#kind}.about`)}</p>`;
  }

  /** The step and the language, which a link would hold. */
  #describePosition(step: number): AttributeList {
    const { metadata, texts } = this.#dialog.snapshot;
    return [
      ["step", step === metadata.stepCount ? "end" : String(step)],
      ["lang", texts.language],
    ];
  }

  #renderOptions(frame: Frame, panelIds: string[], theme: string): TemplateResult {
    const dialog = this.#dialog;
    const { metadata, siteUrl } = dialog.snapshot;
    const isAbsent: Record<string, boolean> = {
      scenes: metadata.presets.length === 0,
      data: !metadata.schema,
      pin: metadata.pinned === undefined,
      equations: frame.equations.length === 0,
      numbers: frame.readouts.length === 0,
    };
    const groups = CONTROL_GROUPS.filter((name) => !isAbsent[name] && !CONTROL_SUBGROUPS.includes(name));
    const controlOptions = [...new Set([...groups, ...(this.#listedControls ?? [])])].map(
      (name): Option<string> => [
        name,
        dialog.renderMessage(CONTROL_GROUPS.includes(name) ? `share.controls.${name}` : `control.${name}`, 1),
      ],
    );
    const kindOptions = labelOptions<SnippetKind>(dialog, "share.kind", ["iframe", "script"]);
    const widthOptions = COLUMN_WIDTHS.map((width): Option<number> => [width, `${width} px`]);
    const themeOptions = labelOptions(dialog, "share.theme", ["light", "dark", "auto"]);
    return html`<div class="options">
      ${siteUrl ? renderRadioGroup(dialog, "share.kind", kindOptions, this.#kind, (kind) => (this.#kind = kind)) : nothing}
      ${renderRadioGroup(dialog, "share.column", widthOptions, this.#columnWidth, (width) => (this.#columnWidth = width))}
      ${renderCheckbox(dialog, dialog.renderMessage("share.autoplay"), this.#autoplay, () => (this.#autoplay = !this.#autoplay))}
      ${renderPanelPicker(dialog, panelIds, (ids) => (this.#panelIds = ids))}
      ${renderCheckboxGroup(dialog, "share.controls", controlOptions, this.#controls, (names) => (this.#controls = names))}
      ${renderRadioGroup(dialog, "share.theme", themeOptions, theme, (name) => (this.#theme = name))}
      ${dialog.links.renderExercisePicker()}
    </div>`;
  }

  #configurePreview(attributes: Record<string, string | undefined>): void {
    const figure = this.#figure;
    for (const name of figure.getAttributeNames())
      if (name !== "style" && attributes[name] === undefined) figure.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) if (value !== undefined) figure.setAttribute(name, value);
    figure.style.width = `${this.#columnWidth}px`;
  }

  /** The figure is laid out at the column's width, and then scaled down to fit the dialog. */
  #fitPreview(): void {
    const figure = this.#figure;
    const { clientWidth, style } = this.#viewport;
    if (!clientWidth) return;
    const height = figure.offsetHeight;
    const scale = Math.min(1, clientWidth / this.#columnWidth, Math.max(MIN_PREVIEW_SCALE, PREVIEW_HEIGHT / height));
    figure.style.transform = `translateX(${(clientWidth - scale * this.#columnWidth) / 2}px) scale(${scale})`;
    style.height = `${height * scale}px`;
    const heights = this.#measureHeights();
    if (JSON.stringify(heights) === JSON.stringify(this.#heights)) return;
    this.#heights = heights;
    this.#dialog.render();
  }

  /** The width is restored within the task, so no other layout is painted or observed. */
  #measureHeights(): Measurement[] {
    const figure = this.#figure;
    const panels = [...(figure.shadowRoot?.querySelectorAll<HTMLElement>(".panel") ?? [])];
    // A change of panels may change the figure's height only in a narrower column, but it resizes the other panels.
    for (const panel of panels) {
      if (!this.#observedPanels.has(panel)) this.#observer.observe(panel);
      this.#observedPanels.add(panel);
    }
    const node = figure.shadowRoot?.querySelector(".figure");
    node?.classList.add("framed");
    const setWidth = (width: number): void => {
      figure.style.width = `${width}px`;
      node?.dispatchEvent(new Event("rearrange"));
    };
    const heights: Measurement[] = [];
    for (let width = this.#columnWidth; width >= MIN_COLUMN_WIDTH; width -= MEASUREMENT_INTERVAL) {
      setWidth(width);
      const rowCount = new Set(panels.map(({ offsetTop }) => offsetTop)).size;
      heights.push({ width, height: 10 * Math.ceil(figure.offsetHeight / 10) + rowCount * CAPTION_ALLOWANCE });
    }
    setWidth(this.#columnWidth);
    return heights;
  }
}
