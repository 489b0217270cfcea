// An open scene on the page: lays out its parts, and synchronizes them with the player.

import { html, nothing, render } from "lit/html.js";
import type { ColorRole, Frame, SceneMetadata, Session } from "../../generated/engine.js";
import type { RemoteSession } from "../engine/client.ts";
import { EngineError } from "../engine/engine-error.ts";
import type { Texts } from "../i18n/texts.ts";
import { getEngineColors } from "../render/palette.ts";
import { BASE_FONT_SIZE, type RenderOptions, resolvePalette } from "../render/render-options.ts";
import { renderHeader, renderNotes, renderTimeline, renderToolbar } from "./bars.ts";
import type {
  DetailsSection,
  FigureContext,
  FigureHost,
  FigureMessage,
  FigureSettings,
  HighlightScope,
  Tool,
} from "./context.ts";
import { Controls } from "./controls.ts";
import { Panels } from "./panels.ts";
import { type ChangeMethod, Player, type PlayerListener, TEXT_UPDATE_INTERVAL_MS } from "./player.ts";
import { ignoreSessionEnd, isCrash } from "./rejections.ts";
import { lockMinHeights, renderButton, renderMessage } from "./widgets.ts";

const HIGHLIGHTABLE = "[data-role], .truth, .data, .prior, .likelihood, .posterior, .predictive";
/** The groups of controls that change the data, which an exercise may lock. */
const DATA_CONTROLS = ["data", "summary", "clear", "observe"];
const DETAILS_SECTIONS: DetailsSection[] = ["diagnostics", "equations", "numbers"];

export class Figure implements FigureContext, PlayerListener {
  readonly node = document.createElement("div");
  readonly host: FigureHost;
  readonly player: Player;
  settings: FigureSettings;
  renderOptions: RenderOptions;
  tool: Tool = "move";
  isHintVisible = true;
  message?: FigureMessage;

  readonly #controls = new Controls(this);
  readonly #timeline = Object.assign(document.createElement("div"), { className: "timeline" });
  /** The main panels and the timeline, which stay in view while the controls below them scroll. */
  readonly #scene = Object.assign(document.createElement("div"), { className: "scene" });
  readonly #sceneObserver = new ResizeObserver(() =>
    this.#scene.parentElement?.style.setProperty("--scene-height", `${this.#scene.offsetHeight}px`),
  );
  readonly #panels = new Panels(this);
  /** The sections that the user has collapsed or expanded. */
  readonly #isExpanded: Partial<Record<DetailsSection, boolean>> = {};
  #presentation?: AbortController;
  #hasRequestedDeferred = false;
  #frame?: Frame;
  #warning?: Frame["warning"];
  #paintedStep?: number;
  #timelineStep?: number;
  #renderTimer?: ReturnType<typeof setTimeout>;

  constructor(host: FigureHost, session: RemoteSession, metadata: SceneMetadata, settings: FigureSettings) {
    this.host = host;
    this.player = new Player(session, metadata, this);
    this.settings = settings;
    this.renderOptions = { texts: settings.texts, theme: settings.theme, fontSize: BASE_FONT_SIZE };
    this.configure(settings);
    const { node } = this;
    node.className = "figure";
    node.setAttribute("part", "figure");
    this.#timeline.setAttribute("part", "timeline");
    this.#controls.node.setAttribute("part", "controls");
    this.#sceneObserver.observe(this.#scene);
    node.addEventListener("keydown", (event) => this.#onKeyDown(event));
    // The browser's own undo would change a number box's text and leave the scene as it is.
    node.addEventListener("beforeinput", (event) => {
      const direction = { historyUndo: "undo" as const, historyRedo: "redo" as const }[event.inputType];
      if (direction) this.#navigateHistory(event, direction);
    });
    node.addEventListener("focusin", ({ target }) => {
      this.requestDeferred();
      this.#uncoverFocus(target as Element);
    });
    // The Share dialog measures its preview at many widths within one task.
    node.addEventListener("rearrange", () => this.#panels.rearrange());
    node.addEventListener("pointerleave", () => this.setHighlight(undefined, "all"));
    node.addEventListener("pointerover", ({ target }) => {
      this.requestDeferred();
      const symbol = (target as Element).closest<HTMLElement>(HIGHLIGHTABLE);
      const role = symbol?.dataset.role ?? symbol?.classList[symbol.classList.length - 1];
      this.setHighlight(role as ColorRole | undefined, "all");
    });
  }

  get texts(): Texts {
    return this.settings.texts;
  }

  get frame(): Frame | undefined {
    return this.#frame;
  }

  get panelIds(): string[] {
    return this.#panels.views.map(({ panel }) => panel.id);
  }

  get editablePanelId(): string | undefined {
    return this.#panels.views.find(({ panel }) => panel.click === "add")?.panel.id;
  }

  get isPresenting(): boolean {
    return this.#presentation !== undefined;
  }

  get isCompact(): boolean {
    return Boolean(this.settings.panels) && !this.shows("scenes") && !this.isPresenting;
  }

  lists(name: string): boolean {
    return this.settings.controls?.includes(name) ?? false;
  }

  shows(name: string): boolean {
    if (this.player.metadata.exercise.locksData && DATA_CONTROLS.includes(name)) return false;
    return !this.settings.controls || this.lists("all") || this.lists(name);
  }

  /** Takes effect with the next frame. */
  configure(settings: FigureSettings): void {
    this.settings = settings;
    const { texts, theme, palette } = settings;
    this.renderOptions = { ...this.renderOptions, texts, theme, palette };
    this.#panels.invalidateLayout();
    this.player.session.call("setColors", getEngineColors(resolvePalette(settings))).catch(ignoreSessionEnd);
  }

  /** Loads the deferred chunk and strings, once: after a failure, the user retries. */
  requestDeferred(): void {
    if (!this.#hasRequestedDeferred && !this.settings.deferred) this.host.loadDeferred();
    this.#hasRequestedDeferred = true;
  }

  async applyChange<M extends ChangeMethod>(method: M, ...args: Parameters<Session[M]>): Promise<void> {
    // The end of a gesture must not clear the error of its beginning.
    const endsGesture = ["drag", "release", "cancel"].includes(method);
    if (!endsGesture && !this.message?.answers && !this.message?.retry) this.message = undefined;
    if (["loadPreset", "selectSource", "undo", "redo"].includes(method)) this.#controls.discardDrafts();
    await this.player.change(method, ...args).catch((error) => {
      if (error instanceof EngineError && !isCrash(error)) this.showMessage({ text: error.text });
      else ignoreSessionEnd(error);
    });
  }

  showMessage(message: FigureMessage | undefined): void {
    this.message = message;
    this.render();
  }

  selectTool(tool: Tool): void {
    this.tool = tool;
    this.render();
  }

  setHighlight(role: ColorRole | undefined, scope: HighlightScope): void {
    const highlight = scope === "all" ? role : undefined;
    if (highlight !== this.renderOptions.highlight) {
      this.renderOptions = { ...this.renderOptions, highlight };
      for (const view of this.#panels.views) view.paint();
    }
    if ((role ?? "") === (this.node.dataset.highlight ?? "")) return;
    this.node.dataset.highlight = role ?? "";
    this.host.onHighlight(role);
  }

  async togglePresentation(): Promise<void> {
    if (!this.settings.deferred) await this.host.loadDeferred();
    const { deferred } = this.settings;
    this.#presentation?.abort();
    this.#presentation = deferred && this.#frame && !this.#presentation ? new AbortController() : undefined;
    if (this.#presentation) deferred?.startPresentation(this, this.#presentation.signal);
    this.render();
  }

  close(): void {
    this.#presentation?.abort();
    this.player.close();
    this.#panels.stopObserving();
    this.#sceneObserver.disconnect();
    clearTimeout(this.#renderTimer);
    this.#frame = undefined;
  }

  onFrame(engineFrame: Frame): "painted" | "resized" {
    const { settings, player } = this;
    const frame = settings.deferred?.applyViewOptions(engineFrame, settings, player.metadata) ?? engineFrame;
    this.#frame = frame;
    if (this.#panels.show(frame) === "resized") return "resized";
    if (this.player.isMoving) this.scheduleRender();
    else this.render();
    if (this.#paintedStep === undefined) this.#lockHeights();
    if (this.#paintedStep !== this.player.step) {
      this.#paintedStep = this.player.step;
      this.host.onChange("step");
    }
    return "painted";
  }

  onSceneChange(): void {
    this.scheduleRender();
    this.host.onChange("scene");
  }

  onStateChange(): void {
    this.#renderTimeline();
    this.host.onChange("state");
  }

  render(): void {
    clearTimeout(this.#renderTimer);
    this.#renderTimer = undefined;
    const frame = this.#frame;
    if (!frame) return;
    const { texts, player, host, message, settings } = this;
    const panels = this.#panels;
    this.node.classList.toggle("compact", this.isCompact);
    this.node.setAttribute("role", "group");
    this.node.setAttribute("aria-label", settings.heading || texts.format("title"));
    this.node.setAttribute("aria-describedby", "description");
    panels.renderText();
    this.#renderTimeline();
    this.#controls.render();
    const question = message?.answers ? message : undefined;
    const error = question ? undefined : message;
    const observer = this.lists("observe") && this.shows("observe") ? settings.deferred?.renderObserver(this) : nothing;
    // A banner that appeared during a gesture would move the slider from under the pointer.
    if (!player.isInGesture) this.#warning = frame.warning;
    render(
      html`${panels.renderRow("scene")}${observer}${this.#timeline}<div role="status" aria-busy=${player.isPlaying}
        >${this.#warning && html`<p class="warning" part="warning">${renderMessage(texts, this.#warning)}</p>`}</div>`,
      this.#scene,
    );
    render(
      html`<p hidden id="description">${texts.format("description")}</p>${renderHeader(this, panels.isNarrow ? "menu" : "chips")}${this.#renderMessage(question)}
        <div class="workspace">${this.#scene}${this.#controls.questionNode}${panels.renderDetachedFooters()}${renderToolbar(this)}${this.isCompact ? nothing : renderNotes(this)}${this.#renderMessage(error)}${host.slots}
          <div class="dock">${this.#controls.node}${panels.renderRow("docked")}</div>${this.isCompact ? renderNotes(this) : nothing}</div>
        ${DETAILS_SECTIONS.map((section) => this.#renderDetails(section, frame))}${this.isCompact ? nothing : host.renderFooter()}`,
      this.node,
    );
    if (player.isPlaying) this.#lockHeights();
  }

  /** Renders the timeline now if its step has changed, and everything within `TEXT_UPDATE_INTERVAL_MS`. */
  scheduleRender(): void {
    if (this.#timelineStep !== this.player.step) this.#renderTimeline();
    this.#renderTimer ??= setTimeout(() => this.render(), TEXT_UPDATE_INTERVAL_MS);
  }

  #lockHeights(): void {
    lockMinHeights(this.node.querySelectorAll(".locked-height"));
  }

  #renderDetails(section: DetailsSection, frame: Frame): unknown {
    const isDiagnostics = section === "diagnostics";
    const items = section === "equations" ? frame.equations : frame.readouts;
    if (isDiagnostics ? !this.#panels.hasDiagnostics : items.length === 0 || !this.shows(section)) return nothing;
    const startsExpanded = this.lists(section) || (this.host.isFullPage && !isDiagnostics && !this.#panels.isNarrow);
    const isExpanded = this.#isExpanded[section] ?? startsExpanded;
    if (isExpanded) this.requestDeferred();
    const renderContent = (): unknown =>
      isDiagnostics ? this.#panels.renderRow(section) : this.settings.deferred?.renderDetails(this, section, frame);
    const toggle = (event: Event): void => {
      event.preventDefault();
      this.#isExpanded[section] = !isExpanded;
      if (!this.settings.deferred) this.host.loadDeferred();
      this.render();
    };
    return html`<details ?open=${isExpanded}><summary @click=${toggle}>${renderMessage(this.texts, `ui.${section}`)}</summary>
      ${isExpanded ? renderContent() : nothing}</details>`;
  }

  #renderMessage(message?: FigureMessage): unknown {
    if (!message) return nothing;
    const { texts } = this;
    const { text, answers, retry } = message;
    const dismiss = (): void => this.showMessage(undefined);
    const buttons = (answers ?? (retry ? [["ui.try-again", retry] as const] : [])).map(
      ([label, onSelect]) => html`<button @click=${() => [dismiss(), onSelect?.()]}>${texts.format(label)}</button>`,
    );
    return html`<div class=${answers ? "note" : "error"} role="alert"><p>${renderMessage(texts, text)}</p>
      ${buttons}${answers ? nothing : renderButton({ icon: "close", label: texts.format("ui.dismiss"), onClick: dismiss })}</div>`;
  }

  #renderTimeline(): void {
    this.#timelineStep = this.player.step;
    if (this.#frame) render(renderTimeline(this, this.#frame.status), this.#timeline);
  }

  /** Scrolls a control that the keyboard has reached out from under the scene. */
  #uncoverFocus(target: Element): void {
    const scene = this.#scene;
    const isBelowScene = target.matches(".scene ~ * :focus-visible:not(dialog *)");
    if (isBelowScene && target.getBoundingClientRect().top < scene.getBoundingClientRect().bottom)
      target.scrollIntoView({ block: "end" });
  }

  #onKeyDown(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    if (event.defaultPrevented || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    this.#navigateHistory(event, key === "y" || event.shiftKey ? "redo" : "undo");
  }

  #navigateHistory(event: Event, direction: "undo" | "redo"): void {
    const target = event.target as Element;
    const isNumberBox = target.matches(".control [type=text]");
    // Other text boxes keep the browser's own undo.
    if (!isNumberBox && target.matches("textarea, [type=text], [type=search]")) return;
    event.preventDefault();
    // Text that was typed but not applied is the latest edit.
    if (isNumberBox && direction === "undo" && this.#controls.discardDrafts()) this.#controls.render();
    else this.applyChange(direction);
  }
}
