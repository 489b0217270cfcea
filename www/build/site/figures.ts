// A page's `<bayescope-demo>` elements, each with a still image and a reserved height.

import { LANGUAGES, type Language } from "../../src/i18n/texts.ts";
import type { SceneChange, ViewAttributes } from "../../src/site/scene-change.ts";
import type { Evaluator } from "./expressions.ts";
import { estimateHeight, FIGURE_WIDTHS, listControls, splitList } from "./figure-size.ts";
import { renderStill } from "./images.ts";
import { type FigureDefinition, type LessonDefinition, resolveScene, SCENE_KEYS } from "./lesson-definition.ts";
import { escapeHtml } from "./markdown.ts";
import { createSceneLink, withScene } from "./scenes.ts";

/** What is needed to render the figures of one page. */
export interface FigureContext {
  demo: string;
  definition: LessonDefinition;
  evaluator: Evaluator;
  /** The page's directory in dist/, which is empty or ends in `/`. */
  directory: string;
  /** Whether one of the page's figures has been rendered. */
  hasFigure?: boolean;
}

const WORKBENCH_WIDTHS = { narrow: FIGURE_WIDTHS.narrow, wide: 1200 };

export const formatAttributes = (attributes: Record<string, string | number | undefined>): string =>
  Object.entries(attributes)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${escapeHtml(String(value))}"`))
    .join("");

function getViewAttributes(figure: FigureDefinition, evaluator: Evaluator): Record<Language, ViewAttributes> {
  const getAttributes = (language: Language): ViewAttributes => {
    const annotations = figure.annotations?.map(({ panel, x, y, ink, ...texts }) => ({
      panel,
      x: x === undefined ? x : evaluator.evaluateNumber(x),
      y: y === undefined ? y : evaluator.evaluateNumber(y),
      ink,
      text: evaluator.interpolate(texts[language]),
    }));
    return {
      panels: figure.panels,
      controls: listControls(figure).join(),
      hide: figure.hide || undefined,
      labels: figure.labels?.[language],
      annotations: annotations && JSON.stringify(annotations),
    };
  };
  return { en: getAttributes("en"), ja: getAttributes("ja") };
}

function checkPanels(demo: string, name: string, figure: FigureDefinition): void {
  const validIds = withScene(demo, figure, (session) => session.frame(0).panels.map(({ id }) => id));
  const ids = [...splitList(figure.panels), ...(figure.annotations ?? []).map(({ panel }) => panel)];
  const unknownId = ids.find((id) => !validIds.includes(id));
  if (unknownId) throw new Error(`${name} names the panel "${unknownId}", which is not one of ${validIds.join(", ")}`);
}

export function renderFigure(context: FigureContext, name: string): string {
  const { demo, definition, evaluator, directory, hasFigure } = context;
  context.hasFigure = true;
  const figure = resolveScene(definition, name);
  checkPanels(demo, name, figure);
  const { narrow, wide } = estimateHeight(demo, figure);
  const views = getViewAttributes(figure, evaluator);
  const attributes = formatAttributes({
    id: `figure-${name}`,
    scene: createSceneLink(demo, figure).link,
    ...views.en,
    autoplay: figure.autoplay ? "" : undefined,
    "data-views": LANGUAGES.some((language) => views[language].annotations ?? views[language].labels)
      ? JSON.stringify(views)
      : undefined,
    style: `--narrow-height:${narrow.figure}px;--wide-height:${wide.figure}px`,
  });
  const still = renderStill(demo, figure, {
    directory,
    name,
    views,
    loading: hasFigure ? "lazy" : "eager",
    sizes: {
      narrow: { width: FIGURE_WIDTHS.narrow, height: narrow.panels },
      wide: { width: FIGURE_WIDTHS.wide, height: wide.panels },
    },
  });
  return `<bayescope-demo class="small-figure"${attributes}>${still}</bayescope-demo>`;
}

export function renderWorkbench({ demo, directory }: FigureContext): string {
  const sizes = { narrow: { width: WORKBENCH_WIDTHS.narrow }, wide: { width: WORKBENCH_WIDTHS.wide } };
  const still = renderStill(demo, {}, { directory, name: "workbench", views: { en: {}, ja: {} }, sizes });
  return `<bayescope-demo demo="${demo}" address autoplay>${still}</bayescope-demo>`;
}

/** The URL of the scene `name` in a workbench, and what the page's script does in place of following it. */
export function compileScene(
  { demo, definition, evaluator }: FigureContext,
  name: string,
): { url: string; change: SceneChange } {
  const scene = resolveScene(definition, name);
  const { link, step } = createSceneLink(demo, scene);
  const url = `${scene.demo && scene.demo !== demo ? `../${scene.demo}/` : ""}#${link}`;
  if (!scene.figure) return { url, change: { link, step } };
  checkPanels(demo, name, scene);
  // A scene that changes only the view keeps the reader's own edits.
  const ownKeys = definition.scenes[name] ?? scene;
  const replacesScene = name === scene.figure || SCENE_KEYS.some((key) => key in ownKeys);
  const views = getViewAttributes(scene, evaluator);
  return { url, change: { figureId: `figure-${scene.figure}`, views, ...(replacesScene && { link, step }) } };
}
