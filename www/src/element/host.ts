// The interfaces between the element and its on-demand chunks, www/src/import and www/src/share.

import type { SceneMetadata } from "../../generated/engine.js";
import type { Assets } from "../engine/assets.ts";
import type { RemoteSession } from "../engine/client.ts";
import type { Language, Texts } from "../i18n/texts.ts";
import type { Palette, Theme } from "../render/palette.ts";
import type { ViewOptions } from "../render/view-options.ts";

/** One object for the whole life of an element. */
export interface ChunkHost {
  readonly element: HTMLElement;
  readonly assets: Assets;
  readonly metadata: SceneMetadata;
  readonly step: number;
  readonly viewOptions: ViewOptions;
  readonly theme: Theme;
  /** The theme's, with the page's custom properties applied. */
  readonly palette: Palette;
  readonly language: Language;
  /** Aborted when the scene that is open now is closed. */
  readonly closeSignal: AbortSignal;
  /** For the data chunk to set: called after a change of scene, language or controls. */
  onUpdate?: () => void;
  /** Whether the figure is on one of the site's own pages, which may store data in the browser's storage. */
  readonly isOnSite: boolean;
  /** The ids of the panels shown. */
  readonly panelIds: string[];
  /** For reading. A change made through it would not be painted. */
  readonly session: RemoteSession;
  /** The figure's texts in its current language, in which the entries of `table` take precedence. */
  loadTexts(table: string): Promise<Texts>;
  /** The chunk's own container in the shadow tree, under the toolbar. `css` is adopted on the first call. */
  getSlot(chunk: string, css: string): HTMLElement;
  /** Whether the `controls` attribute includes this group of controls. */
  shows(controls: string): boolean;
  /**
   * `Session.load`, which may detach the columns' buffers. Resolves to the data's fingerprint once the result is
   * painted. If the engine rejects the data, or `signal` aborts, it rejects and the scene is unchanged.
   */
  loadColumns(names: string[], categories: string[], columns: Float64Array[], signal: AbortSignal): Promise<string>;
  /** A session of the chunk's own, from the part of a link after `#`, that hides what the figure hides. The chunk frees it. */
  openSession(link: string): Promise<RemoteSession>;
  /** The URL of the demo's page on the published site, if that is known. */
  getPageUrl(): string | undefined;
  pause(): void;
  /** What the Share button does. `tab` is the id of the tab to show first. */
  openShareDialog(tab?: string): void;
}

export interface DataChunk {
  /**
   * Takes a file, pasted text, or the `src` attribute. `isUserInitiated` is false for `load(file)` and `src`, for which the
   * page never scrolls. It shows its own failures and questions, and then rejects.
   */
  importTable(host: ChunkHost, input: File[] | File | string | URL, isUserInitiated: boolean): Promise<void>;
  /** Opens the text area for typing values. */
  openTextInput(host: ChunkHost): Promise<void>;
  /** Called when a scene opens with its data missing, or on the site while data are stored. `isDefaultScene`: no link opened it. */
  restoreTable(host: ChunkHost, isDefaultScene: boolean): Promise<void>;
}

export interface ShareChunk {
  /** Shows the Share dialog. */
  share(host: ChunkHost, tab?: string): Promise<void>;
  exportAs(host: ChunkHost, format: string): Promise<Blob>;
}
