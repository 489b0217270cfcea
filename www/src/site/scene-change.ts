// Applies a lesson's scenes to its figures, and keeps the figures' own texts in the page's language.

import type { BayescopeDemo } from "../element/index.ts";
import type { Language } from "../i18n/texts.ts";

const VIEW_ATTRIBUTES = ["panels", "controls", "hide", "labels", "annotations"] as const;

export type ViewAttributes = Partial<Record<(typeof VIEW_ATTRIBUTES)[number], string>>;

export interface SceneChange {
  /** Undefined for the workbench. */
  figureId?: string;
  /** Undefined if only the view changes. */
  link?: string;
  step?: number;
  views?: Record<Language, ViewAttributes>;
}

function applyView(figure: HTMLElement): void {
  const view: ViewAttributes = JSON.parse(figure.dataset.views ?? "{}")[document.documentElement.lang];
  for (const name of VIEW_ATTRIBUTES) {
    const value = view[name];
    if (value === undefined) figure.removeAttribute(name);
    else figure.setAttribute(name, value);
  }
}

export function connectFigureLanguages(): void {
  const applyViews = (): void => document.querySelectorAll<HTMLElement>("[data-views]").forEach(applyView);
  new MutationObserver(applyViews).observe(document.documentElement, { attributeFilter: ["lang"] });
  applyViews();
}

export async function findFigure(id?: string): Promise<BayescopeDemo> {
  await customElements.whenDefined("bayescope-demo");
  return document.querySelector(id ? `#${id}` : "bayescope-demo[address]") as BayescopeDemo;
}

/** Scrolls the figure into view, and resolves once it shows the scene, paused. A figure displays its own errors. */
export async function applySceneChange({ figureId, link, step, views }: SceneChange): Promise<void> {
  const figure = await findFigure(figureId);
  if (views) {
    figure.dataset.views = JSON.stringify(views);
    applyView(figure);
    figure.scrollIntoView({ block: "nearest" });
    if (link) await figure.loadScene(link);
  } else {
    // The workbench follows the URL, so Back returns to the text and to the previous scene.
    history.pushState(null, "", `#${link}`);
    dispatchEvent(new HashChangeEvent("hashchange"));
    figure.parentElement?.focus({ preventScroll: true });
  }
  // This also stops a figure that has `autoplay`.
  if (step !== undefined) await figure.seek(step);
}
