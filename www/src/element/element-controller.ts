// Opens and closes an element's figures, and connects them to the element, the page and the on-demand chunks.

import type { ColorRole, SceneMetadata } from "../../generated/engine.js";
import { assets } from "../engine/assets.ts";
import { findDemoInLink } from "../engine/catalog.ts";
import { RemoteSession } from "../engine/client.ts";
import { createAbortError, EngineError } from "../engine/engine-error.ts";
import type { FigureHost, FigureMessage } from "../figure/context.ts";
import { detectPageLanguage } from "../figure/environment.ts";
import { Figure } from "../figure/figure.ts";
import { ignoreDisplayedError } from "../figure/rejections.ts";
import { localizeResults } from "../i18n/results.ts";
import { createMessage, type Language, type Texts } from "../i18n/texts.ts";
import type { Palette, Theme } from "../render/palette.ts";
import { resolvePalette } from "../render/render-options.ts";
import type { ViewOptions } from "../render/view-options.ts";
import { getSiteUrl, probeSite, readHostPageScene } from "../share/site.ts";
import { readAttributes } from "./attributes.ts";
import { ChunkCommands } from "./chunk-commands.ts";
import { loadAuthoringChunk } from "./chunks.ts";
import type { Controller, ControllerFactory, ControllerListener, Results } from "./controller.ts";
import { DownloadError } from "./download-error.ts";
import { DownloadRecovery } from "./download-recovery.ts";
import { loadColumns } from "./drop-and-paste.ts";
import { chooseRemedy, describeError } from "./failure.ts";
import { paintFirstFrame } from "./first-frame.ts";
import type { ChunkHost } from "./host.ts";
import { listenToPage } from "./page-listeners.ts";
import { SceneLink } from "./scene-link.ts";
import { loadInitialData, openSession, type SceneRequest } from "./scene-opener.ts";
import type { DataOptions, ParameterValues, TableInput } from "./script-types.ts";
import { SettingsLoader } from "./settings-loader.ts";
import { ShadowContainer } from "./shadow-container.ts";
import { UrlSync } from "./url-sync.ts";

/** The part of a link after `#`. */
const toFragment = (urlOrLink: string): string => urlOrLink.replace(/^[^#]*#(?!\?)/, "");

class ElementController implements Controller, FigureHost, ChunkHost {
  readonly element: HTMLElement;
  readonly listener: ControllerListener;
  readonly assets = assets;
  readonly container: ShadowContainer;
  readonly slots: HTMLElement;
  readonly settings: SettingsLoader;
  readonly urlSync = new UrlSync();
  readonly link = new SceneLink(this, this.urlSync);
  figure?: Figure;
  isVisible = false;
  onUpdate?: () => void;

  readonly #recovery: DownloadRecovery;
  readonly #commands: ChunkCommands;
  #request?: SceneRequest;
  #connection?: AbortController;
  #closing = new AbortController();
  #deferredRequest?: Promise<void>;
  /** The error in the latest change to an attribute of the open scene. */
  #attributeMessage?: FigureMessage;
  #wasRevealed = false;

  constructor(element: HTMLElement, listener: ControllerListener) {
    this.element = element;
    this.listener = listener;
    this.container = new ShadowContainer(element, listener.onOpenRequest);
    this.slots = this.container.slots;
    this.settings = new SettingsLoader(this, this.container);
    this.#recovery = new DownloadRecovery(this, this.link, listener);
    this.#commands = new ChunkCommands(this, this.#recovery);
  }

  get #openFigure(): Figure {
    if (!this.figure) throw this.closeSignal.reason ?? createAbortError();
    return this.figure;
  }

  get metadata(): SceneMetadata {
    return this.#openFigure.player.metadata;
  }

  get session(): RemoteSession {
    return this.#openFigure.player.session;
  }

  get step(): number {
    return this.figure?.player.step ?? 0;
  }

  get stepCount(): number {
    return this.figure?.player.metadata.stepCount ?? 0;
  }

  get isPlaying(): boolean {
    return this.figure?.player.isPlaying ?? false;
  }

  get highlight(): ColorRole | undefined {
    return (this.figure?.node.dataset.highlight as ColorRole) || undefined;
  }

  set highlight(role: ColorRole | undefined) {
    this.figure?.setHighlight(role, "all");
  }

  get panelIds(): string[] {
    return this.#openFigure.panelIds;
  }

  get closeSignal(): AbortSignal {
    return this.#closing.signal;
  }

  get isOnSite(): boolean {
    return this.element.hasAttribute("address");
  }

  get isFullPage(): boolean {
    return this.isOnSite && window === top;
  }

  get viewOptions(): ViewOptions {
    return this.#openFigure.settings;
  }

  get palette(): Palette {
    return resolvePalette(this.#openFigure.settings);
  }

  get theme(): Theme {
    return this.settings.theme;
  }

  get language(): Language {
    return this.settings.language;
  }

  connect(): void {
    this.#connection = new AbortController();
    listenToPage(this, this.#connection.signal);
    this.#applyAppearance();
  }

  disconnect(): void {
    this.#connection?.abort();
    this.link.suspend();
    this.#closeFigure();
    this.container.releaseOutgoingFigure();
    this.#render();
  }

  refresh(): Promise<void> {
    return this.settings.apply().catch((error) => this.#recovery.handleCommandError(error, (next) => next.refresh()));
  }

  loadDeferred(): Promise<void> {
    const { settings } = this;
    settings.usesDeferred = true;
    this.#deferredRequest ??= settings
      .apply()
      .catch((error) => {
        settings.usesDeferred = Boolean(this.figure?.settings.deferred);
        // Another build's controller loads its own deferred chunk when it needs it.
        return this.#recovery.handleCommandError(error, (controller) => controller === this && this.loadDeferred());
      })
      .finally(() => {
        this.#deferredRequest = undefined;
      });
    return this.#deferredRequest;
  }

  async findLink(): Promise<string> {
    await this.link.resume();
    const urlLink = this.isOnSite ? this.urlSync.readLink() : readHostPageScene(this.element);
    return this.link.last || urlLink || this.link.attribute;
  }

  forgetLink(): void {
    this.link.forget();
  }

  async acceptLink(urlOrLink: string): Promise<void> {
    const link = toFragment(urlOrLink);
    (await RemoteSession.open("fromLink", link)).free();
    if (this.isOnSite) this.urlSync.writeLink(link);
  }

  async openScene(urlOrLink: string, signal: AbortSignal): Promise<void> {
    const startTime = performance.now();
    const { element, settings, container, isOnSite } = this;
    const pageLanguage = detectPageLanguage(element);
    const link = toFragment(urlOrLink);
    const attributes = readAttributes(element);
    const request = { link, attributes, isOnSite, isFromAttributes: !link || link === toFragment(this.link.attribute) };
    container.failure = settings.linkedLanguage = undefined;
    this.#render();
    if (!link && !attributes.demo) throw new EngineError(createMessage("ui.no-demo"));
    settings.usesDeferred ||= this.isFullPage || attributes.exercise !== undefined;
    const expectedDemo = link ? findDemoInLink(link) : /^[a-z-]+/.exec(attributes.demo ?? "")?.[0];
    if (expectedDemo)
      settings.load(expectedDemo).catch(() => {
        // This call only starts the downloads beside the engine's. The call below reports a failure.
      });
    const opening = openSession(request);
    const { session, metadata, step, language } = await (this.figure?.player.trackProgress(opening) ?? opening);
    try {
      signal.throwIfAborted();
      // The user may have switched the page's language while the engine loaded.
      if (pageLanguage === detectPageLanguage(element)) settings.linkedLanguage = language;
      settings.usesDeferred ||= Object.values(metadata.exercise).includes(true);
      const figureSettings = await settings.load(metadata.demo);
      if (figureSettings.hide) await session.call("hide", figureSettings.hide);
      signal.throwIfAborted();
      const figure = new Figure(this, session, metadata, figureSettings);
      container.retainOutgoingFigure(this.figure);
      this.#closeFigure();
      this.figure = figure;
      this.#request = request;
      this.#wasRevealed = metadata.exercise.isRevealed;
      this.#closing = new AbortController();
      this.link.attach(figure, link, signal);
      this.onUpdate?.();
      // Once `signal` is aborted this figure is about to be replaced, so its crash is ignored.
      session.onCrash = (error) => signal.aborted || this.listener.onCrash(error, this.link.revert());
      this.#applyAppearance();
      await paintFirstFrame(figure, step, startTime, () => {
        container.releaseOutgoingFigure();
        this.#render();
      });
      session.hasPainted = true;
      // An attribute may have changed while the settings were loading.
      await Promise.all([this.#deferredRequest, this.refresh()]);
      this.closeSignal.throwIfAborted();
      figure.player.setVisible(this.isVisible);
      this.#dispatch("scene", { demo: metadata.demo, step: figure.player.step });
      probeSite(element, metadata.demo, assets.getDirectoryUrl()).then(() => figure.render());
    } catch (error) {
      session.free();
      throw error;
    }
  }

  async loadInitialData(): Promise<boolean> {
    const figure = this.#openFigure;
    const autoplays = await loadInitialData(this.#request as SceneRequest, figure, this.#commands).catch((error) => {
      if (error instanceof EngineError) figure.showMessage({ text: error.text });
      throw error;
    });
    const error = await this.#recovery.guard(this.settings.validate(figure));
    if (error) throw error;
    return autoplays;
  }

  async applyAttribute(name: string, oldValue: string | undefined, value: string | undefined): Promise<void> {
    const figure = this.#openFigure;
    try {
      const isApplied = await (await this.#loadAuthoring()).applyAttribute(figure.player, name, oldValue, value);
      if (!isApplied) this.listener.onOpenRequest(this.link.attribute);
      else if (figure.message === this.#attributeMessage) figure.showMessage(undefined);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      this.#attributeMessage = { text: error.text };
      figure.showMessage(this.#attributeMessage);
    }
  }

  async showFailure(error: unknown, link: string, signal: AbortSignal): Promise<unknown> {
    if (!(error instanceof EngineError) && (await this.#recovery.handOver(signal, async () => link))) return;
    const failure = await describeError(error, this.language, this.figure?.player.metadata.demo);
    if (signal.aborted) return;
    const localizedError = new EngineError(failure.text, failure.texts.format(failure.text));
    this.#closeFigure(localizedError);
    this.container.releaseOutgoingFigure();
    this.container.failure = {
      ...failure,
      remedy: chooseRemedy(failure.text, link, this.element.getAttribute("demo")),
    };
    this.#applyAppearance();
    return localizedError;
  }

  async localizeError(error: unknown): Promise<unknown> {
    if (!(error instanceof EngineError || error instanceof DownloadError)) return error;
    const { text, texts } = await describeError(error, this.language, this.figure?.player.metadata.demo);
    return new EngineError(text, texts.format(text));
  }

  waitForChanges(): Promise<unknown> {
    return this.#openFigure.player.waitForChanges();
  }

  waitForPaint(): Promise<void> {
    return this.#openFigure.player.waitForPaint();
  }

  play(): void {
    this.figure?.player.play();
  }

  pause(): void {
    this.figure?.player.pause();
  }

  seek(step: number): Promise<void> {
    if (Number.isNaN(Number(step))) throw new EngineError(createMessage("ui.bad-step"));
    return this.#openFigure.player.seek(step);
  }

  loadFile(file: File): Promise<void> {
    return this.#commands.loadTable(file, "script");
  }

  async getParameters(): Promise<ParameterValues> {
    return (await this.#loadAuthoring()).getParameters(this.#openFigure.player);
  }

  async setParameters(values: ParameterValues): Promise<void> {
    return (await this.#loadAuthoring()).setParameters(this.#openFigure.player, values);
  }

  async setData(table: TableInput, options: DataOptions): Promise<void> {
    return (await this.#loadAuthoring()).setData(this.#openFigure.player, table, options);
  }

  reveal(): Promise<void> {
    return this.#openFigure.player.change("setRevealed", true);
  }

  async getResults(): Promise<Results> {
    const { texts } = this.#openFigure;
    return localizeResults(await this.session.call("results", this.step), texts);
  }

  getLink(): Promise<string> {
    return this.link.createShareUrl();
  }

  export(format: string): Promise<Blob> {
    return this.#commands.export(format);
  }

  importTable(input: File[] | File | string): void {
    this.#commands.loadTable(input, "user").catch(ignoreDisplayedError);
  }

  openTextInput(): void {
    this.#commands.openTextInput();
  }

  openShareDialog(tab?: string): void {
    this.#commands.openShareDialog(tab);
  }

  async loadTexts(table: string): Promise<Texts> {
    return this.#commands.loadTexts(table, this.#openFigure.texts);
  }

  getSlot(chunk: string, css: string): HTMLElement {
    return this.container.getSlot(chunk, css);
  }

  shows(controls: string): boolean {
    return this.#openFigure.shows(controls);
  }

  loadColumns(...args: Parameters<ChunkHost["loadColumns"]>): Promise<string> {
    return loadColumns(this.#openFigure.player, ...args);
  }

  async openSession(link: string): Promise<RemoteSession> {
    const { hide = [] } = this.viewOptions;
    const session = await RemoteSession.open("fromLink", link);
    await session.call("hide", hide);
    return session;
  }

  getPageUrl(demo = this.metadata.demo): string | undefined {
    const site = getSiteUrl(this.element);
    return site && `${site}${demo}/`;
  }

  renderFooter(): unknown {
    return this.isFullPage ? undefined : this.link.renderFooter();
  }

  onChange(change: "scene" | "step" | "state"): void {
    // A closed figure still reports its wait for the scene that was to replace it.
    if (!this.figure) return;
    const { player } = this.figure;
    // Until the first frame, the progress bar stands in the placeholder.
    this.#render();
    if (change === "scene") this.link.update();
    else if (!player.isPlaying && player.progress === undefined) this.link.updateStep();
    if (change !== "state") this.#dispatch(change, { demo: player.metadata.demo, step: player.step });
    if (change !== "scene") return;
    this.onUpdate?.();
    const { demo, exercise } = player.metadata;
    if (exercise.isRevealed && !this.#wasRevealed) this.#dispatch("reveal", { demo, step: player.step });
    this.#wasRevealed = exercise.isRevealed;
  }

  onHighlight(role: ColorRole | undefined): void {
    this.#dispatch("highlight", { ink: role });
  }

  #loadAuthoring(): ReturnType<typeof loadAuthoringChunk> {
    return this.#recovery.guard(loadAuthoringChunk());
  }

  #closeFigure(reason: unknown = createAbortError()): void {
    this.link.detach();
    this.#closing.abort(reason);
    this.figure?.close();
    this.figure = undefined;
  }

  #dispatch(type: string, detail: object): void {
    this.element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }

  #applyAppearance(): void {
    this.settings.applyAppearance();
    this.#render();
  }

  #render(): void {
    this.container.render(this.figure);
  }
}

export const createController: ControllerFactory = (element, listener) => new ElementController(element, listener);
