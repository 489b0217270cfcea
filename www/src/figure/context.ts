// The interfaces through which a figure, its parts and its element refer to each other.

import type { ColorRole, Frame, HitTestResult, Panel, Session } from "../../generated/engine.js";
import type { MessageDescriptor, Texts } from "../i18n/texts.ts";
import type { Palette, Theme } from "../render/palette.ts";
import type { RenderOptions } from "../render/render-options.ts";
import type { Plot, Point } from "../render/scale.ts";
import type { ViewMetadata, ViewOptions } from "../render/view-options.ts";
import type { ChangeMethod, Player } from "./player.ts";

export type Tool = "move" | "spray" | "erase";

/** `symbols` highlights a role in text and legends; `all` also dims the marks of the other roles. */
export type HighlightScope = "symbols" | "all";

export interface FigureSettings extends ViewOptions {
  texts: Texts;
  theme: Theme;
  /** Replaces the theme's colors and font. */
  palette?: Palette;
  /** The items of the `controls` and `panels` attributes. If undefined, everything shows. */
  controls?: string[];
  panels?: string[];
  /** Defined once the deferred chunk is loaded. `texts` then has the deferred strings too. */
  deferred?: DeferredViews;
}

/** An error, or a question with its `answers`. */
export interface FigureMessage {
  text: MessageDescriptor;
  answers?: [label: string, onSelect?: () => void][];
  retry?: () => void;
}

/** What a figure needs from its element. */
export interface FigureHost {
  /** Holds the on-demand chunks' own controls. */
  readonly slots: HTMLElement;
  /** The figure is on the site and not in a frame, so its equations and numbers start expanded. */
  readonly isFullPage: boolean;
  importTable(input: File[] | File | string): void;
  openTextInput(): void;
  openShareDialog(tab?: string): void;
  /** Configures the figure with `deferred`, or displays why it cannot. It never rejects. */
  loadDeferred(): Promise<void>;
  /** The URL of a demo's page on the published site, if that is known. */
  getPageUrl(demo: string): string | undefined;
  renderFooter(): unknown;
  onChange(change: "scene" | "step" | "state"): void;
  onHighlight(role: ColorRole | undefined): void;
}

/** What a figure's parts need from it. */
export interface FigureContext {
  readonly node: HTMLElement;
  readonly host: FigureHost;
  readonly player: Player;
  readonly settings: FigureSettings;
  readonly texts: Texts;
  readonly tool: Tool;
  readonly isPresenting: boolean;
  /** A small figure for use in prose: its `panels` and a few `controls` are listed. */
  readonly isCompact: boolean;
  readonly message?: FigureMessage;
  /** The frame last painted. */
  readonly frame?: Frame;
  /** The id of the first panel that takes points. */
  readonly editablePanelId: string | undefined;
  renderOptions: RenderOptions;
  isHintVisible: boolean;
  /** Whether the `controls` attribute has the item `name`. */
  lists(name: string): boolean;
  /** Whether the `controls` attribute includes the group of controls `name`. */
  shows(name: string): boolean;
  /** Makes a change, and displays the error if the engine rejects it. It never rejects for that. */
  applyChange<M extends ChangeMethod>(method: M, ...args: Parameters<Session[M]>): Promise<void>;
  /** Loads the deferred chunk and strings, unless that has been tried. */
  requestDeferred(): void;
  selectTool(tool: Tool): void;
  setHighlight(role: ColorRole | undefined, scope: HighlightScope): void;
  togglePresentation(): void;
  render(): void;
  scheduleRender(): void;
}

/** What pointer and keyboard handling needs from a panel's view. */
export interface PanelContext {
  readonly panel: Panel;
  readonly plot: Plot;
  /** The width and height of `stage`, in CSS pixels. */
  readonly size: number[];
  /** Receives pointer and keyboard events. */
  readonly stage: HTMLElement;
}

/** The pointer or keyboard cursor in one panel. */
export interface InteractionState {
  /** In data coordinates. */
  readonly position?: Point;
  /** The tool of the gesture in progress. */
  readonly activeTool?: Tool;
  readonly isKeyboardDriven: boolean;
  /** The tool that a gesture would use. */
  readonly tool: Tool;
  readonly hitTestResult?: HitTestResult;
}

export type DetailsSection = "diagnostics" | "equations" | "numbers";

export interface Editor {
  render(): unknown;
  /** Discards text that was typed but not applied. */
  reset(): void;
}

export type Editors = Record<"question" | "prior" | "summary", Editor>;

/** The exports of the deferred chunk. */
export interface DeferredViews {
  readonly styles: string;
  createEditors(figure: FigureContext, refresh: () => void): Editors;
  renderDetails(figure: FigureContext, section: DetailsSection, frame: Frame): unknown;
  applyViewOptions(frame: Frame, view: ViewOptions, metadata: ViewMetadata): Frame;
  /** The coin, the die or the button that shows the next observation. */
  renderObserver(figure: FigureContext): unknown;
  renderOverlay(figure: FigureContext, view: PanelContext, interaction: InteractionState): unknown;
  /** Presents `figure` until `signal` is aborted. */
  startPresentation(figure: FigureContext, signal: AbortSignal): void;
}
