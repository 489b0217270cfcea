// The uses of a demo that the build runs, to find the code that each of them needs.

import { existsSync, readFileSync } from "node:fs";
import type { Frame, Message, SceneMetadata, Session } from "../../generated/engine.js";
import { applyAttributes } from "../declared-scene.ts";
import { openSession } from "../engines.js";
import { splitList } from "../site/figure-size.ts";
import { type FigureDefinition, readDefinition } from "../site/lesson-definition.ts";
import { createSceneLink } from "../site/scenes.ts";

/** Runs in an instrumented engine, whose class it receives. */
export type Workload = (sessionClass: typeof Session) => void;

type Change = (session: Session) => unknown;

/** A plot's width and height, and the pixel ratio. */
const VIEWPORTS = [
  [290, 170, 1],
  [400, 300, 2],
  [700, 450, 1],
];
/** Those of a lesson's figure, on a phone and on a desktop. */
const FIGURE_VIEWPORTS = [
  [308, 200, 3],
  [690, 260, 1],
];
/** Whole steps, and fractional ones as playing draws them. */
const EARLY_TIMES = [0.1, 0.5, 1, 1.5, 2, 2.9, 4.2, 7.7, 20];
const TIMELINE_FRACTIONS = [0.13, 0.27, 0.41, 0.55, 0.69, 0.83, 0.97, 1];
/** Only the default scene is computed to its end: this keeps the build short. */
const MAX_COMPUTE_SECONDS = 0.03;
const MAX_EMPTY_SLICE_COUNT = 500;
/** The choices of the parameter `question` that ask one. */
const RELATIONS = [1, 2, 3, 4];
/** A wider table runs the same code for longer. */
const MAX_COLUMN_COUNT = 8;
/** Enough points to be rasterized, and to fill more than one checkpoint. */
const LARGE_POINT_COUNT = 3000;

function drawFrame(session: Session, t: number): Frame {
  // Empty time slices pause the computation at every point where a slow device can.
  for (let slice = 0; slice < MAX_EMPTY_SLICE_COUNT && session.computeToward(t, 0) < 1; slice++) {
    if (slice === 0) session.drawInterimFrame(t);
  }
  session.computeToward(t, Number.POSITIVE_INFINITY);
  return session.frame(t);
}

const findLastQuickStep = ({ stepCount, secondsPerStep }: SceneMetadata): number =>
  Math.min(stepCount, Math.ceil(MAX_COMPUTE_SECONDS / secondsPerStep));

/** Makes the calls with which a figure opens, and draws each of the times. */
function drawScene(session: Session, [firstTime, ...laterTimes]: number[]): void {
  session.sliceSearches();
  session.linkedLanguage();
  session.hide([]);
  session.setColors(new Uint32Array(33));
  const panelIds = drawFrame(session, firstTime).panels.map(({ id }) => id);
  for (const [index, t] of laterTimes.entries()) {
    const [width, height, pixelRatio] = VIEWPORTS[index % VIEWPORTS.length];
    // Panels in a collapsed section or behind a tab have no size.
    const shownIds = index % 2 ? panelIds.slice(0, 2) : panelIds;
    session.resize(shownIds, Float64Array.from(shownIds.flatMap(() => [width, height])), pixelRatio);
    drawFrame(session, t);
  }
  for (const withData of [true, false]) session.link(0, withData ? "en" : "", withData);
}

/** Draws the linked step and the last one. `open` returns undefined if there is no such scene. */
const createWorkload =
  (open: (sessionClass: typeof Session) => Session | undefined): Workload =>
  (sessionClass) => {
    const session = open(sessionClass);
    if (!session) return;
    const lastStep = findLastQuickStep(session.metadata());
    drawScene(
      session,
      [session.linkedStep(), lastStep].map((t) => Math.min(t, lastStep)),
    );
    session.free();
  };

/** Draws the default scene's first frame, and plays its whole timeline. */
export const createDefaultWorkload =
  (demo: string): Workload =>
  (sessionClass) => {
    const session = sessionClass.open(demo);
    const { stepCount } = session.metadata();
    const laterTimes = TIMELINE_FRACTIONS.map((fraction) => fraction * stepCount);
    const times = [...EARLY_TIMES.filter((t) => t < stepCount), ...laterTimes].sort((a, b) => a - b);
    const firstStep = session.linkedStep();
    drawScene(session, [firstStep, ...VIEWPORTS.map(() => firstStep), ...times]);
    session.free();
  };

const createLinkWorkload = (link: string): Workload => createWorkload((sessionClass) => sessionClass.fromLink(link));

/** Opens a lesson's figure with its own hidden parts and panels, and moves it by a step. */
const createFigureWorkload =
  (demo: string, figure: FigureDefinition): Workload =>
  (sessionClass) => {
    const session = sessionClass.fromLink(createSceneLink(demo, figure).link);
    const step = Math.min(session.linkedStep(), findLastQuickStep(session.metadata()));
    session.hide(splitList(figure.hide));
    session.setColors(new Uint32Array(33));
    const panelIds = splitList(figure.panels);
    drawFrame(session, step);
    // The buttons that add an observation list the data so far.
    if (splitList(figure.controls).includes("observe")) session.results(step);
    const times = [step, Math.max(0, step - 1), step + 0.5, step + 1];
    for (const [width, height, pixelRatio] of FIGURE_VIEWPORTS) {
      session.resize(panelIds, Float64Array.from(panelIds.flatMap(() => [width, height])), pixelRatio);
      for (const t of times) drawFrame(session, Math.min(t, session.metadata().stepCount));
    }
    session.link(step, "", true);
    session.free();
  };

/** Returns `session` with `change` applied, or undefined if the engine rejects it. */
function tryChange(session: Session, change: Change): Session | undefined {
  try {
    change(session);
    return session;
  } catch (error) {
    if (error instanceof Error || (error as Message).key === "data-file-pending") throw error;
  }
}

/** The scene that `change` makes, opened as its link does. */
const createSavedWorkload = (demo: string, change: Change): Workload =>
  createWorkload((sessionClass) => {
    const session = tryChange(openSession(demo), change);
    const link = session?.link(0, "en", true);
    session?.free();
    return link ? sessionClass.fromLink(link) : undefined;
  });

/** No engine writes version 1 links, so these are recorded ones. */
const listVersion1Links = (demo: string): string[] =>
  readFileSync("tests/fixtures/cases/saved-links.jsonl", "utf8")
    .split("\n")
    .flatMap((line) => (line ? JSON.parse(line) : []))
    .filter((saved) => saved.demo === demo && ["default", "edited", "loaded"].includes(saved.name))
    .map(({ link }) => link);

/** The scene that `change` makes, opened as an element's attributes do. */
const createDeclaredWorkload = (demo: string, change: Change): Workload =>
  createWorkload((sessionClass) => tryChange(sessionClass.open(demo), change));

/** Draws an early step, and calls `action` with the center of each panel and with each handle. */
function forEachTarget(session: Session, action: (panel: string, x: number, y: number, step: number) => void): void {
  const step = Math.min(findLastQuickStep(session.metadata()), 20);
  for (const { id, x, y, handles } of session.frame(step).panels) {
    for (const target of [{ x: (x.min + x.max) / 2, y: (y.min + y.max) / 2 }, ...handles.slice(0, 2)]) {
      tryChange(session, () => action(id, target.x, target.y, step));
    }
  }
}

const dragTargets: Change = (session) =>
  forEachTarget(session, (panel, x, y, step) => {
    session.press(panel, x, y, 10);
    session.drag(1.01 * x, 0.99 * y);
    drawFrame(session, step);
    session.release();
  });

/** Hovers over each panel, drags each target, and moves a slider. */
export const createInteractionWorkload = (demo: string): Workload =>
  createDeclaredWorkload(demo, (session) => {
    forEachTarget(session, (panel, x, y) => session.hitTest(panel, x, y, 10));
    dragTargets(session);
    const slider = session.metadata().controls.find(({ widget, primary }) => widget === "numbers" && primary);
    if (!slider) return;
    const values = slider.entries.map(({ value }) => 1.01 * value);
    for (const isSliding of [true, false]) session.set(slider.key, slider.instanceIndex, values, false, isSliding);
  });

/** The figures of the demo's lesson. */
export function listLessonWorkloads(demo: string): Workload[] {
  const path = `www/content/${demo}/lesson.yaml`;
  const figures = existsSync(path) ? Object.values(readDefinition(path).figures) : [];
  return figures.filter((figure) => (figure.demo ?? demo) === demo).map((figure) => createFigureWorkload(demo, figure));
}

/** Other first frames than the default one, in the order in which they get the space that is left. */
export function listSceneWorkloads(demo: string): Workload[] {
  const session = openSession(demo);
  const { presets, builtinDatasets, controls, quantities, summaryKinds, schema, pinned } = session.metadata();
  const { data, categoryNames } = schema
    ? session.results(findLastQuickStep(session.metadata()))
    : { data: [], categoryNames: [] };
  session.free();
  const setNumber =
    (key: string, value: number): Change =>
    (target) =>
      target.set(key, 0, [value], false, false);
  const firstNumber = controls.find(({ widget, entries }) => widget === "numbers" && entries.length === 1);
  const parameters = JSON.stringify(firstNumber ? { [firstNumber.key]: firstNumber.entries[0].value } : {});
  const loadData: Change = (target) => {
    const columns = data.slice(0, MAX_COLUMN_COUNT);
    const [names, categories] = [columns, categoryNames].map((list) => list.map((_, index) => `name ${index}`));
    // Tables mostly have short decimals, which a link stores in another way than full doubles.
    target.load(
      names,
      categories,
      columns.map((column, index) => (index === 1 ? column : column.map((value) => Number(value.toFixed(2))))),
    );
  };
  const declaredChanges: Change[] = [
    (target) => applyAttributes(target, { demo, parameters, exercise: "hide-truth", hide: "history" }),
    ...(schema ? [loadData, (target: Session) => target.clearData()] : []),
    ...presets.map(
      (id): Change =>
        (target) =>
          target.loadPreset(id),
    ),
    ...builtinDatasets.map(
      (id): Change =>
        (target) =>
          target.selectSource(id),
    ),
    ...summaryKinds.flatMap((kind) =>
      [
        [10, 4],
        [4, 10],
        [10, 4, 1],
      ].map(
        (numbers): Change =>
          (target) =>
            target.setSummary(kind, numbers),
      ),
    ),
  ];
  const savedChanges: Change[] = [
    ...declaredChanges.slice(0, 1),
    ...builtinDatasets.slice(0, 1).map(
      (id): Change =>
        (target) =>
          target.selectSource(id),
    ),
    ...(schema ? [loadData] : []),
    dragTargets,
    ...(pinned === undefined ? [] : [(target: Session) => target.setPin(1)]),
    ...quantities.flatMap((_, index) =>
      (index === 0 ? RELATIONS : RELATIONS.slice(0, 1)).map(
        (relation): Change =>
          (target) =>
            target.setQuestion(index, relation),
      ),
    ),
    ...controls
      .filter(({ widget }) => widget === "choice" || widget === "toggle")
      .flatMap(({ key, options, entries }) =>
        (options.length > 0 ? [...options.keys()] : [0, 1])
          .filter((value) => value !== entries[0].value)
          .map((value) => setNumber(key, value)),
      ),
    setNumber("n", LARGE_POINT_COUNT),
  ];
  return [
    ...listVersion1Links(demo).map((link) => createLinkWorkload(link)),
    ...declaredChanges.map((change) => createDeclaredWorkload(demo, change)),
    ...savedChanges.map((change) => createSavedWorkload(demo, change)),
  ];
}
