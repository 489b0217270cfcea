// One panel on the page: its title, canvas, legend and caption.

import { guard } from "lit/directives/guard.js";
import { html, nothing, render } from "lit/html.js";
import type { LegendEntry, Panel } from "../../generated/engine.js";
import { computePlotArea } from "../render/axes.ts";
import { CanvasSurface } from "../render/canvas.ts";
import { getSwatchWidth, paintAxes, paintHandles, paintMarks, paintSwatch } from "../render/panel.ts";
import { type RenderOptions, resolvePalette } from "../render/render-options.ts";
import type { Plot } from "../render/scale.ts";
import type { FigureContext, PanelContext } from "./context.ts";
import { InteractionController } from "./interaction.ts";
import { listenToKeys } from "./keyboard.ts";
import { listenToPointers } from "./pointer.ts";
import { renderMessage } from "./widgets.ts";

const IMAGE_THRESHOLD_BYTES = 10_000;

/** Deep equality of the engine's plain values. An image takes longer to compare than to paint, so it never equals. */
function isDeepEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (
    typeof a !== "object" ||
    typeof b !== "object" ||
    !a ||
    !b ||
    (a instanceof Uint8Array && a.length > IMAGE_THRESHOLD_BYTES)
  )
    return false;
  if ("length" in a) {
    const [itemsA, itemsB] = [a, b] as unknown[][];
    return itemsA.length === itemsB.length && itemsA.every((item, index) => isDeepEqual(item, itemsB[index]));
  }
  return isDeepEqual(Object.values(a), Object.values(b));
}

function createSwatch(legend: LegendEntry, renderOptions: RenderOptions): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  const { fontSize } = renderOptions;
  const box = { left: 0, top: 0, width: getSwatchWidth(legend) * fontSize, height: fontSize };
  paintSwatch(
    new CanvasSurface(canvas, box.width, box.height, Math.max(2, devicePixelRatio)),
    legend,
    box,
    renderOptions,
  );
  return canvas;
}

export class PanelView implements PanelContext {
  readonly node = document.createElement("div");
  readonly stage = document.createElement("div");
  /** Holds the caption. */
  readonly footer = document.createElement("div");
  readonly interaction: InteractionController;
  panel: Panel;
  size = [0, 0];
  isVisible = true;
  skippedFrameCount = 0;

  readonly #figure: FigureContext;
  readonly #canvas = document.createElement("canvas");
  #painted?: { renderOptions: RenderOptions; axesKey: unknown[]; content: unknown[] };
  /** An image of the axes, kept while only the marks move. */
  #axes?: HTMLCanvasElement;
  /** The widest left margin so far. It never shrinks, so that the plot stays still while its ticks change. */
  #plotLeft = 0;

  constructor(figure: FigureContext, panel: Panel) {
    this.#figure = figure;
    this.panel = panel;
    this.interaction = new InteractionController(figure, this);
    this.node.dataset.panel = panel.id;
    this.node.setAttribute("part", "panel");
    Object.assign(this.stage, { className: "stage", tabIndex: 0 });
    this.stage.setAttribute("role", "application");
    this.stage.setAttribute("aria-describedby", `about-${panel.id} caption-${panel.id}`);
    this.stage.append(this.#canvas, this.interaction.overlay);
    listenToPointers(figure, this, this.interaction);
    listenToKeys(this, this.interaction);
  }

  get plot(): Plot {
    const plot = computePlotArea(this.panel, this.size[0], this.size[1], this.#figure.renderOptions, this.#plotLeft);
    this.#plotLeft = plot.box.left;
    return plot;
  }

  measure(): void {
    if (this.stage.clientWidth !== this.size[0]) this.#plotLeft = 0;
    this.size = [this.stage.clientWidth, this.stage.clientHeight];
  }

  /** Does nothing if the image would not change. */
  paint(): void {
    const { renderOptions, player } = this.#figure;
    const { panel, size, plot } = this;
    this.skippedFrameCount = 0;
    const axesKey = [size, plot.box, devicePixelRatio, panel.x, panel.y];
    const content = [panel.handles, panel.marks];
    const hasSameAxes = this.#painted?.renderOptions === renderOptions && isDeepEqual(this.#painted.axesKey, axesKey);
    if (!hasSameAxes || !player.isMoving) this.#axes = undefined;
    if (size.includes(0) || (hasSameAxes && isDeepEqual(this.#painted?.content, content))) return;
    this.#painted = { renderOptions, axesKey, content };

    const createSurface = (canvas: HTMLCanvasElement, axes?: HTMLCanvasElement): CanvasSurface => {
      // The compositor copies an opaque canvas at device resolution without blending or resampling.
      canvas.getContext("2d", { alpha: false });
      const { colors, font } = resolvePalette(renderOptions);
      const surface = new CanvasSurface(canvas, size[0], size[1], devicePixelRatio, axes ?? colors.paper, font);
      if (axes) return surface;
      canvas.style.width = `${canvas.width / devicePixelRatio}px`;
      canvas.style.height = `${canvas.height / devicePixelRatio}px`;
      paintAxes(surface, panel, plot, renderOptions);
      return surface;
    };
    if (hasSameAxes && player.isMoving && !this.#axes) {
      this.#axes = document.createElement("canvas");
      createSurface(this.#axes);
    }
    const surface = createSurface(this.#canvas, this.#axes);
    paintMarks(surface, panel, plot, renderOptions);
    paintHandles(surface, panel, plot, renderOptions);
  }

  /** `tabs` replace the title. `footer` is this view's, or nothing if that is shown elsewhere. */
  renderText(tabs: unknown, footer: unknown): void {
    const figure = this.#figure;
    const { texts, renderOptions } = figure;
    const { id, title, caption, legend, click, handles, x, y } = this.panel;
    const ranges = [x, y].flatMap(({ label, min, max, ticks }) =>
      ticks === "log" ? [label, 10 ** min, 10 ** max] : [label, min, max],
    );
    const renderLegendEntry = (item: LegendEntry): unknown =>
      html`<li data-role=${item.style.role}>${guard(
        [renderOptions.theme, renderOptions.palette, renderOptions.fontSize, item.shape, JSON.stringify(item.style)],
        () => createSwatch(item, { ...renderOptions, highlight: undefined }),
      )}<span>${renderMessage(texts, item.text)}</span></li>`;
    const getHintKey = (): string => (matchMedia("(hover: none)").matches ? "ui.hint.touch" : "ui.hint");
    const showsHint = figure.isHintVisible && figure.editablePanelId === id && !figure.lists("observe");
    // The hint shares a line with the y axis's title, of which it has an invisible copy, and is clipped if it wraps.
    const hint =
      showsHint && y.label.key
        ? html`<p class="hint" aria-hidden="true"><span data-text=${texts.format(y.label)}></span>${texts.format(getHintKey())}</p>`
        : nothing;
    const keyboardHelp = click !== "nothing" || handles.length > 0 ? "ui.keys" : "ui.keys.reading";
    this.stage.setAttribute("aria-label", texts.format(title));
    render(
      html`<p class=${caption.key ? "caption locked-height" : nothing} part="caption" id="caption-${id}">${renderMessage(texts, caption)}</p>`,
      this.footer,
    );
    render(
      html`<div class="top">${tabs ?? html`<p class="title" part="panel-title">${renderMessage(texts, title)}</p>`}${hint}</div>${this.stage}
        <ul class="legend locked-height" part="legend">${legend.map(renderLegendEntry)}</ul>${footer}
        <p hidden id="about-${id}">${x.label.key && y.label.key ? texts.format("ui.panel", title, ...ranges) : nothing}
          ${figure.settings.deferred ? texts.format(keyboardHelp) : nothing}</p>`,
      this.node,
    );
    this.interaction.refresh();
  }
}
