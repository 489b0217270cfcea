// Derives a figure's settings from its element's attributes, custom properties and page, and keeps them current.

import { EngineError } from "../engine/engine-error.ts";
import type { FigureSettings } from "../figure/context.ts";
import { detectPageLanguage, detectPageTheme, parseLanguage } from "../figure/environment.ts";
import type { Figure } from "../figure/figure.ts";
import type { Language } from "../i18n/texts.ts";
import { getPalette, type Palette, type Theme } from "../render/palette.ts";
import { CONTROL_GROUPS, DEFERRED_VIEW_ATTRIBUTES, hasAnyAttribute, parseList, readAttributes } from "./attributes.ts";
import { loadAuthoringChunk, loadDeferredChunk } from "./chunks.ts";
import type { ShadowContainer } from "./shadow-container.ts";
import { loadAllTexts, loadFirstFrameTexts } from "./text-tables.ts";

interface SettingsHost {
  readonly element: HTMLElement;
  readonly figure?: Figure;
  onUpdate?: () => void;
}

const toSettingsKey = ({ texts, deferred, ...otherSettings }: FigureSettings): string =>
  JSON.stringify([texts.language, Boolean(deferred), otherSettings]);

/** The values of the `--bayescope-<name>` properties that are set on `element`, by name. */
function readCustomProperties(element: Element, { colors, clusters }: Palette): [name: string, value: string][] {
  const style = getComputedStyle(element);
  return ["font", ...Object.keys(colors), ...clusters.map((_, index) => `cluster-${index + 1}`)]
    .map((name): [string, string] => [name, style.getPropertyValue(`--bayescope-${name}`)])
    .filter(([, value]) => value);
}

export class SettingsLoader {
  /** The language that the opened link names, until the user chooses another. */
  linkedLanguage?: string;
  /** Whether settings include the deferred chunk and strings. */
  usesDeferred = false;

  readonly #host: SettingsHost;
  readonly #container: ShadowContainer;
  /** The latest call of `apply`. */
  #update?: Promise<void>;
  /** Why the view attributes could not be parsed, when settings were last loaded. */
  #parseError?: EngineError;
  /** The error in the view attributes that was last displayed. */
  #displayedError?: EngineError;

  constructor(host: SettingsHost, container: ShadowContainer) {
    this.#host = host;
    this.#container = container;
  }

  get theme(): Theme {
    const { element } = this.#host;
    const attribute = element.getAttribute("theme");
    return attribute === "light" || attribute === "dark" ? attribute : detectPageTheme(element);
  }

  get language(): Language {
    const { element } = this.#host;
    const tag = element.lang || this.linkedLanguage;
    return tag ? parseLanguage(tag) : detectPageLanguage(element);
  }

  async load(demo: string): Promise<FigureSettings> {
    const { language, theme } = this;
    const { element } = this.#host;
    const attributes = readAttributes(element);
    const hasViewOptions = hasAnyAttribute(attributes, DEFERRED_VIEW_ATTRIBUTES);
    this.usesDeferred ||= hasViewOptions || /equations|numbers|observe/.test(attributes.controls ?? "");
    const palette = getPalette(theme);
    const properties = readCustomProperties(element, palette);
    const [texts, deferred, authoring] = await Promise.all([
      this.usesDeferred
        ? loadAllTexts(language, demo)
        : loadFirstFrameTexts(language, demo, () => this.#host.figure?.requestDeferred()),
      this.usesDeferred ? loadDeferredChunk() : undefined,
      hasViewOptions || properties.length > 0 ? loadAuthoringChunk() : undefined,
    ]);
    if (deferred) this.#container.adoptStyles(deferred.styles);
    const settings: FigureSettings = {
      texts,
      deferred,
      theme,
      palette: authoring?.customizePalette(palette, Object.fromEntries(properties), this.#container.slots) ?? palette,
      panels: parseList(attributes.panels),
      controls: parseList(attributes.controls),
      heading: attributes.heading,
    };
    this.#parseError = undefined;
    try {
      return { ...settings, ...authoring?.parseViewOptions(attributes) };
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      this.#parseError = error;
      return settings;
    }
  }

  /** Loads the settings again, and configures the figure if they changed. */
  apply(): Promise<void> {
    const isLatest = (): boolean => this.#update === update;
    const update: Promise<void> = this.#configureFigure(isLatest).then(() => (isLatest() ? undefined : this.#update));
    this.#update = update;
    return update;
  }

  /** Displays and returns the error in the view attributes, if there is one. The figure stays usable. */
  async validate(figure: Figure): Promise<EngineError | undefined> {
    const { player, settings, panelIds } = figure;
    const { panels = [], controls = [], annotations = [] } = settings;
    const controlNames = ["all", "none", ...CONTROL_GROUPS, ...player.metadata.controls.map(({ key }) => key)];
    // Any other id may be valid in another scene of the demo, which only the chunk knows.
    const areAllPresent =
      [...panels, ...annotations.map(({ panel }) => panel)].every((id) => panelIds.includes(id)) &&
      controls.every((name) => controlNames.includes(name));
    let error = this.#parseError;
    try {
      if (!areAllPresent) await (await loadAuthoringChunk()).checkFigureIds(player, settings, panelIds);
    } catch (idError) {
      if (!(idError instanceof EngineError)) throw idError;
      error = idError;
    }
    const isDisplayed = this.#displayedError && figure.message?.text === this.#displayedError.text;
    if (error || isDisplayed) figure.showMessage(error && { text: error.text });
    this.#displayedError = error;
    return error;
  }

  /** Detecting the theme reads computed styles, so this does not run at every step. */
  applyAppearance(): void {
    this.#container.setAppearance(this.language, this.theme, this.#host.figure?.settings.palette);
  }

  async #configureFigure(isLatest: () => boolean): Promise<void> {
    const { figure } = this.#host;
    const settings = await (figure && this.load(figure.player.metadata.demo));
    if (figure !== this.#host.figure || !isLatest()) return;
    const previous = figure?.settings;
    const isChanged = settings && previous && toSettingsKey(settings) !== toSettingsKey(previous);
    if (isChanged) figure.configure(settings);
    this.applyAppearance();
    if (!figure) return;
    figure.render();
    this.#container.render(figure);
    if (isChanged) {
      const painted = Promise.all([figure.player.session.call("hide", settings.hide ?? []), figure.player.draw()]);
      this.#host.onUpdate?.();
      await painted;
    }
    if (isChanged || this.#parseError?.message !== this.#displayedError?.message) await this.validate(figure);
  }
}
