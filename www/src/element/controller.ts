// The interface between `<bayescope-demo>` and its implementation.
//
// A custom element cannot be redefined, so after a redeploy a cached element adopts the new build's controller.
// An older build therefore calls this interface: add members, but do not change or remove any.

import type { ColorRole, Session } from "../../generated/engine.js";
import type { LocalizedResults } from "../i18n/results.ts";
import type { DataOptions, ParameterValues, TableInput } from "./script-types.ts";

export type Results = LocalizedResults<ReturnType<Session["results"]>>;

export type ControllerFactory = (element: HTMLElement, listener: ControllerListener) => Controller;

export type Command = (controller: Controller) => void;

export interface ControllerListener {
  /** The element is near the viewport, or the page's URL names it, so it should leave the `idle` state. */
  onNeeded(): void;
  /** The user or the URL asks for the scene of `link`. If it is empty, for the `demo` attribute's. */
  onOpenRequest(link: string): void;
  /** The open scene crashed. `link` is the last scene that it painted. */
  onCrash(error: unknown, link: string): void;
  /** The server has another build, whose controller should open `link` and then run the interrupted `command`. */
  onRedeploy(createController: ControllerFactory, link: string, command?: Command): void;
}

export interface Controller {
  readonly step: number;
  readonly stepCount: number;
  readonly isPlaying: boolean;
  highlight: ColorRole | undefined;

  /** Starts observing the page. */
  connect(): void;
  /** Stops observing the page and frees the scene, keeping only its link. */
  disconnect(): void;
  /** Applies the language, the theme, `site` and the view attributes. It displays its errors. */
  refresh(): void;

  /** The link to open: the previous scene's, else the URL's, else the `scene` attribute's. */
  findLink(): Promise<string>;
  forgetLink(): void;
  /** Rejects if `link` cannot be opened. Otherwise the page's URL takes it, if that holds the scene. */
  acceptLink(link: string): Promise<void>;
  /** Resolves once the first frame is painted. `signal` is aborted when another scene is requested. */
  openScene(link: string, signal: AbortSignal): Promise<void>;
  /** Loads the data of `src` or of the browser's storage. Resolves to whether the scene should play by itself. */
  loadInitialData(): Promise<boolean>;
  /** Applies a change of `parameters`, `step` or `exercise` to the open scene. It displays an invalid value. */
  applyAttribute(name: string, oldValue: string | undefined, value: string | undefined): Promise<void>;
  /** Displays why `link` failed, and resolves to the error for callers. It may call `onRedeploy` instead. */
  showFailure(error: unknown, link: string, signal: AbortSignal): Promise<unknown>;
  /** `error`, with its message in the figure's language. */
  localizeError(error: unknown): Promise<unknown>;

  /** Resolves once every change requested so far is applied or rejected. */
  waitForChanges(): Promise<unknown>;
  /** Resolves once the frames requested so far are painted. */
  waitForPaint(): Promise<void>;
  play(): void;
  pause(): void;
  seek(step: number): Promise<void>;
  loadFile(file: File): Promise<void>;
  getParameters(): Promise<ParameterValues>;
  /** These three resolve once the change is applied, before it is painted. */
  setParameters(values: ParameterValues): Promise<void>;
  setData(table: TableInput, options: DataOptions): Promise<void>;
  reveal(): Promise<void>;
  getResults(): Promise<Results>;
  getLink(): Promise<string>;
  export(format: string): Promise<Blob>;

  /** The user's commands that need a download. They display their errors. */
  importTable(input: File[] | File | string): void;
  openTextInput(): void;
  openShareDialog(tab?: string): void;
}
