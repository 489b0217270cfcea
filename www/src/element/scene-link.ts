// The link to an element's scene: for callers, for the footer, for the page's URL, and to resume from.

import { html, nothing } from "lit/html.js";
import { assets } from "../engine/assets.ts";
import { EngineError } from "../engine/engine-error.ts";
import type { FigureContext } from "../figure/context.ts";
import { ignoreSessionEnd } from "../figure/rejections.ts";
import { renderIcon } from "../figure/widgets.ts";
import { createMessage } from "../i18n/texts.ts";
import { getLinkPrefix } from "../share/site.ts";
import { MAX_LINK_LENGTH } from "./address.ts";
import type { ChunkHost } from "./host.ts";
import type { UrlSync } from "./url-sync.ts";

interface LinkHost extends ChunkHost {
  readonly settings: { readonly linkedLanguage?: string };
}

export class SceneLink {
  /** The last scene painted, to resume from after a crash or a removal from the document. */
  last = "";
  /** The fingerprint of data that came in the link. They were shared already, so they stay in it. */
  linkedFingerprint?: string;

  readonly #host: LinkHost;
  readonly #urlSync: UrlSync;
  #figure?: FigureContext;
  /** Aborted once another scene is requested, after which this one must stay out of the URL. */
  #signal?: AbortSignal;
  #requestedStep?: number;
  #finalRequest?: Promise<string | undefined>;

  constructor(host: LinkHost, urlSync: UrlSync) {
    this.#host = host;
    this.#urlSync = urlSync;
  }

  /** The `scene` attribute. */
  get attribute(): string {
    return this.#host.element.getAttribute("scene") ?? "";
  }

  attach(figure: FigureContext, link: string, signal: AbortSignal): void {
    const { source, fingerprint } = figure.player.metadata;
    this.#figure = figure;
    this.#signal = signal;
    this.#requestedStep = undefined;
    this.last = link;
    this.linkedFingerprint = source === "loaded" ? fingerprint : undefined;
  }

  detach(): void {
    this.#figure = undefined;
  }

  /** The absolute URL, with any loaded data. */
  async createShareUrl(): Promise<string> {
    const host = this.#host;
    const [prefix, link] = await Promise.all([
      getLinkPrefix(host.element, host.metadata.demo, assets.getDirectoryUrl()),
      host.session.call("link", host.step, host.language, true),
    ]);
    if (!prefix) throw new EngineError(createMessage("ui.no-site"));
    if (prefix.length + link.length > MAX_LINK_LENGTH) throw new EngineError(createMessage("ui.link-too-large"));
    return prefix + link;
  }

  renderFooter(): unknown {
    const page = this.#figure && this.#host.getPageUrl();
    if (!page) return nothing;
    // Loaded data are added to the link on hover or focus, unless it would exceed `MAX_LINK_LENGTH`.
    const includeData = async ({ currentTarget }: Event): Promise<void> => {
      (currentTarget as HTMLAnchorElement).href = await this.createShareUrl().catch(() => `${page}#${this.last}`);
    };
    return html`<a class="full" part="full" target="_blank" rel="noopener" href="${page}#${this.last}" @pointerenter=${includeData}
      @focus=${includeData}>${this.#figure?.texts.format("ui.open-full")}${renderIcon("open")}</a>`;
  }

  /** Records the scene's link without delay, so that a reload loses nothing. A gesture is recorded when it ends. */
  update(): void {
    const figure = this.#figure;
    if (figure && !figure.player.isInGesture) this.#record(figure).catch(ignoreSessionEnd);
  }

  updateStep(): void {
    const player = this.#figure?.player;
    if (!player || player.step === this.#requestedStep) return;
    // During a change, the engine may have the new scene while the timeline still has the old step.
    if (player.isChanging) player.waitForChanges().then(() => this.updateStep());
    else this.update();
  }

  /** Returns `last`, and puts it back in the URL, where a later scene would crash again on a reload. */
  revert(): string {
    if (this.#urlSync.hasLink) this.#urlSync.writeLink(this.last);
    return this.last;
  }

  /** The link that carries the scene to another build. The site restores loaded data from its storage instead. */
  async createHandoverLink(): Promise<string> {
    const { session, isOnSite } = this.#host;
    const [step, language, withData] = this.#getArguments();
    const link = await session.call("link", step, language, withData || !isOnSite);
    return link.length > MAX_LINK_LENGTH ? this.last : link;
  }

  /** Requests the link of a scene that is about to be freed, with changes that `last` may not have yet. */
  suspend(): void {
    const session = this.#figure?.player.session;
    if (session) this.#finalRequest = session.callBeforeFree("link", ...this.#getArguments()).catch(ignoreSessionEnd);
  }

  /** Resolves once `last` is the link to resume from. */
  async resume(): Promise<void> {
    const request = this.#finalRequest;
    const link = await request;
    if (link && request === this.#finalRequest) this.last = link;
    this.#finalRequest = undefined;
  }

  forget(): void {
    this.last = "";
    this.#finalRequest = undefined;
  }

  #getArguments(): [step: number, language: string, withData: boolean] {
    const { step, settings, metadata } = this.#host;
    return [
      step,
      settings.linkedLanguage ?? "",
      this.linkedFingerprint !== undefined && this.linkedFingerprint === metadata.fingerprint,
    ];
  }

  async #record(figure: FigureContext): Promise<void> {
    const { player } = figure;
    const signal = this.#signal;
    this.#requestedStep = player.step;
    const link = await player.session.call("link", ...this.#getArguments());
    if (signal?.aborted) return;
    const belongsInUrl = this.#host.isOnSite && (player.isModified || this.#urlSync.hasLink);
    if (belongsInUrl && !figure.message?.answers) this.#urlSync.writeLink(link);
    await player.waitForPaint();
    if (signal?.aborted || link === this.last) return;
    this.last = link;
    figure.scheduleRender();
  }
}
