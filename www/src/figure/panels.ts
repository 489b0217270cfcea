// A figure's panels: where they are, how large they are, and which are visible.

import { html, nothing } from "lit/html.js";
import type { Frame } from "../../generated/engine.js";
import { BASE_FONT_SIZE } from "../render/render-options.ts";
import { type Arrangement, arrangePanels, NARROW_WIDTH, selectPanels } from "./arrangement.ts";
import type { FigureContext } from "./context.ts";
import { PanelView } from "./panel-view.ts";
import { ignoreSessionEnd } from "./rejections.ts";
import { renderMessage } from "./widgets.ts";

const BODY_FONT_SIZE = 14;
/** Secondary panels change slowly, so while the rest is in motion they are painted once in this many frames. */
const SECONDARY_FRAME_INTERVAL = 3;
/** In a window lower than this, as on a phone held sideways, the scene is made lower. */
const SHORT_WINDOW_HEIGHT = 480;

export class Panels {
  views: PanelView[] = [];
  isNarrow = false;

  readonly #figure: FigureContext;
  readonly #resizeObserver = new ResizeObserver(() => this.#onResize());
  readonly #visibilityObserver = new IntersectionObserver((entries) => this.#onVisibilityChange(entries), {
    rootMargin: "100px",
  });
  #viewport = "";
  #layout = "";
  #arrangement?: Arrangement;
  #selectedTab?: string;
  #questionPanelId?: string;
  /** The figure's width, in units of its font size. */
  #width = 0;
  #isShort = false;
  /** The first frame has created the figure's nodes, and the next one will measure them. */
  #awaitsMeasuring = false;

  constructor(figure: FigureContext) {
    this.#figure = figure;
  }

  /** Arranges the panels for a new width at once, where the observer would wait for the next frame. */
  rearrange(): void {
    this.#measure();
  }

  /** Paints a frame's panels, unless their sizes have changed, in which case it must be drawn again. */
  show({ panels: allPanels, question }: Frame): "painted" | "resized" {
    const figure = this.#figure;
    const panels = selectPanels(allPanels, figure.settings.panels);
    this.views = panels.map((panel) => {
      const view = this.findView(panel.id) ?? new PanelView(figure, panel);
      view.panel = panel;
      return view;
    });

    if (question?.panel !== this.#questionPanelId) {
      this.#questionPanelId = question?.panel;
      // The panel that shows a new question's answer must not be behind another's tab.
      if (question && question.panel !== this.#arrangement?.primary) this.#selectedTab = question.panel;
      this.invalidateLayout();
    }
    const layout = panels.map(({ id, kind }) => id + kind).join();
    if (this.#awaitsMeasuring) this.#measure();
    this.#awaitsMeasuring = !this.#arrangement;
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.stopObserving();
      this.#resizeObserver.observe(figure.node);
      for (const { stage } of this.views) {
        this.#resizeObserver.observe(stage);
        this.#visibilityObserver.observe(stage);
      }
      this.#arrangement = undefined;
      if (this.#awaitsMeasuring) {
        // Creating the nodes and laying them out are the longest parts of opening, so each gets a task of its own.
        this.#arrange();
        return "resized";
      }
      this.#measure();
    }
    if (this.#sendViewport()) return "resized";
    for (const view of this.views) {
      const isDue =
        view.panel.kind !== "minor" ||
        this.#arrangement?.scene.includes(view.panel.id) ||
        view.interaction.activeTool ||
        ++view.skippedFrameCount >= SECONDARY_FRAME_INTERVAL;
      if (!figure.player.isMoving || (view.isVisible && isDue)) view.paint();
    }
    return "painted";
  }

  get hasDiagnostics(): boolean {
    return Boolean(this.#arrangement?.diagnostics.length);
  }

  /** The scene's captions are below the timeline, where they scroll away and leave the screen to the controls. */
  get #hasDetachedFooters(): boolean {
    return (this.isNarrow || this.#isShort) && !this.#figure.isCompact && !this.#figure.settings.panels;
  }

  renderText(): void {
    const { scene = [], tabs = [], primary } = this.#arrangement ?? {};
    for (const view of this.views) {
      const { id } = view.panel;
      const isInScene = scene.includes(id);
      view.node.className = `panel ${isInScene ? "main" : "minor"}${id === primary ? " largest" : ""}`;
      view.renderText(
        isInScene && tabs.includes(id) ? this.#renderTabs(tabs, id) : undefined,
        isInScene && this.#hasDetachedFooters ? nothing : view.footer,
      );
    }
  }

  renderRow(row: "scene" | "docked" | "diagnostics"): unknown {
    const ids = this.#arrangement?.[row] ?? [];
    if (ids.length === 0) return nothing;
    const isOneRow = row === "scene" && !this.isNarrow && ids.length <= Math.max(3, this.#width / 17);
    // Panels that compare methods, with no data beside them, have equal widths.
    const isComparison = !ids.some((id) => ["data", "posterior", "question"].includes(id));
    const primaryWeight = isComparison ? 1 : this.#width / ids.length > 20 ? 1.35 : 1.15;
    const columns = ids.map((id) => `minmax(0,${id === this.#arrangement?.primary ? primaryWeight : 1}fr)`);
    return html`<div class="panels" data-count=${ids.length} .style=${isOneRow ? `grid-template-columns:${columns.join(" ")}` : ""}
      >${ids.map((id) => this.findView(id)?.node)}</div>`;
  }

  renderDetachedFooters(): unknown {
    const ids = this.#hasDetachedFooters ? this.#arrangement?.scene : undefined;
    return ids?.map((id) => html`<div class="detached">${this.findView(id)?.footer}</div>`);
  }

  findView(id: string): PanelView | undefined {
    return this.views.find(({ panel }) => panel.id === id);
  }

  invalidateLayout(): void {
    this.#layout = "";
  }

  stopObserving(): void {
    this.#resizeObserver.disconnect();
    this.#visibilityObserver.disconnect();
  }

  #onVisibilityChange(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      const view = this.views.find(({ stage }) => stage === target);
      if (view) view.isVisible = isIntersecting;
      if (isIntersecting) view?.paint();
    }
  }

  #renderTabs(ids: string[], selectedId: string): unknown {
    const { texts, node } = this.#figure;
    const selectTab = (id: string): void => {
      this.#selectedTab = id;
      this.#onResize();
      // The tabs are now part of another panel.
      node.querySelector<HTMLElement>(".tabs [aria-pressed=true]")?.focus({ preventScroll: true });
    };
    const renderTab = (id: string): unknown => {
      // The string `ui.tab.<id>` is a shorter name than the panel's title.
      const hasName = texts.has(`ui.tab.${id}`);
      return html`<button class=${hasName ? "named" : nothing} aria-pressed=${id === selectedId} @click=${() => selectTab(id)}
        >${renderMessage(texts, hasName ? `ui.tab.${id}` : (this.findView(id)?.panel.title ?? ""))}</button>`;
    };
    return html`<div class="tabs" role="group" aria-label=${texts.format("ui.tabs")}>${ids.map(renderTab)}</div>`;
  }

  #measure(): void {
    this.#arrange();
    for (const view of this.views) view.measure();
  }

  /** Arranges the panels for the figure's width. */
  #arrange(): void {
    const figure = this.#figure;
    const { node } = figure;
    const bodyFontSize = Number.parseFloat(getComputedStyle(node).fontSize) || BODY_FONT_SIZE;
    const fontSize = Math.round((bodyFontSize * BASE_FONT_SIZE) / BODY_FONT_SIZE);
    if (fontSize !== figure.renderOptions.fontSize) figure.renderOptions = { ...figure.renderOptions, fontSize };
    // Until it has content, the figure is not displayed.
    const width = (node.offsetWidth || node.parentElement?.offsetWidth || 0) / bodyFontSize;
    const hasNewWidth = width !== this.#width;
    const getState = (): string => JSON.stringify([this.#arrangement, this.isNarrow, this.#isShort]);
    const previousState = getState();
    this.#width = width;
    this.isNarrow = width < NARROW_WIDTH;
    // An iframe's height may follow its content.
    this.#isShort = window === top && innerHeight < SHORT_WINDOW_HEIGHT;
    this.#arrangement = arrangePanels(
      this.views.map(({ panel }) => panel),
      { width, listedIds: figure.settings.panels, isCompact: figure.isCompact, selectedTab: this.#selectedTab },
    );
    node.classList.toggle("narrow", this.isNarrow);
    if (window !== top) node.classList.add("framed");
    node.classList.toggle("short", this.#isShort);
    if (hasNewWidth || getState() !== previousState) {
      for (const box of node.querySelectorAll<HTMLElement>(".locked-height")) box.style.minHeight = "";
      figure.render();
    }
  }

  #onResize(): void {
    if (this.#awaitsMeasuring) return;
    this.#measure();
    if (!this.#sendViewport()) return;
    for (const view of this.views) view.paint();
    this.#figure.player.requestDraw();
  }

  /** Tells the engine the plots' sizes, and returns whether they changed. */
  #sendViewport(): boolean {
    const shown = this.views.filter(({ size }) => !size.includes(0));
    const ids = shown.map(({ panel }) => panel.id);
    const sizes = shown.flatMap(({ plot: { box } }) => [box.width, box.height]);
    const viewport = [ids, sizes, devicePixelRatio].join();
    if (viewport === this.#viewport) return false;
    this.#viewport = viewport;
    this.#figure.player.session.call("resize", ids, Float64Array.from(sizes), devicePixelRatio).catch(ignoreSessionEnd);
    return true;
  }
}
