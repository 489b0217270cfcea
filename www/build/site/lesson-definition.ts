// Reads www/content/<demo>/lesson.yaml: everything in a lesson that is the same in both languages.

import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { DECLARATION_ATTRIBUTES } from "../../src/element/attributes.ts";
import type { Language } from "../../src/i18n/texts.ts";

/** JavaScript over the lesson's scenes and values. YAML parses a literal number itself. */
export type Expression = string | number;

export interface AnnotationDefinition extends Record<Language, string> {
  panel: string;
  x?: Expression;
  y?: Expression;
  ink?: string;
}

/** The attributes of a `<bayescope-demo>`, with YAML in place of JSON. */
export interface FigureDefinition {
  demo?: string;
  preset?: string;
  dataset?: string;
  data?: unknown;
  categories?: string;
  summary?: Record<string, unknown>;
  parameters?: Record<string, unknown>;
  exercise?: string | null;
  /** Methods of `Session` with their arguments, for state that no attribute sets. */
  calls?: [method: string, ...args: unknown[]][];
  step?: number | "end";
  panels?: string;
  controls?: string;
  hide?: string;
  annotations?: AnnotationDefinition[];
  labels?: Record<Language, string>;
  autoplay?: boolean;
  /** Pixels to add to the estimated height. */
  extraHeight?: number;
}

/** Overrides the keys of `figure`. Without `figure`, the scene opens in the workbench. */
export interface SceneDefinition extends FigureDefinition {
  figure?: string;
}

export interface QuestionDefinition {
  figure?: string;
  /** The scene that `figure` moves to once the reader has answered. */
  reveal?: string;
  /** A number or, where the prose lists choices, the 1-based index of the correct one. */
  answer?: Expression;
  tolerance?: number;
  unit?: string;
  /** The minimum, maximum and step of a slider that replaces the text box. */
  range?: [number, number, number];
  /** A condition on the live `figure`, which the scene `solution` satisfies. */
  goal?: string;
  solution?: string;
}

export interface LessonDefinition {
  week?: number;
  /** The position within the week. */
  order?: number;
  book?: string;
  cover: SceneDefinition;
  figures: Record<string, FigureDefinition>;
  scenes: Record<string, SceneDefinition>;
  values: Record<string, Expression>;
  /** Conditions that the prose states in words. */
  checks: string[];
  /** Literal numbers in the prose that are not results, each with its origin. */
  givens: Record<string, string>;
  guess?: QuestionDefinition;
  exercises: Record<string, QuestionDefinition>;
  graph?: string;
}

/** The keys that determine the scene, as opposed to how it is displayed. */
export const SCENE_KEYS = ["demo", ...DECLARATION_ATTRIBUTES, "calls"];
const FIGURE_KEYS = [...SCENE_KEYS, "panels", "controls", "hide", "annotations", "labels", "autoplay", "extraHeight"];
const QUESTION_KEYS = ["figure", "reveal", "answer", "tolerance", "unit", "range", "goal", "solution"];

export const EMPTY_DEFINITION: LessonDefinition = {
  cover: {},
  figures: {},
  scenes: {},
  values: {},
  checks: [],
  givens: {},
  exercises: {},
};

function checkKeys(path: string, object: object, validKeys: string[]): void {
  const unknownKey = Object.keys(object).find((key) => !validKeys.includes(key));
  if (unknownKey) throw new Error(`${path} has the key "${unknownKey}", which is not one of ${validKeys.join(", ")}`);
}

export function parseDefinition(source: string): LessonDefinition {
  const definition: LessonDefinition = { ...EMPTY_DEFINITION, ...parse(source) };
  const { cover, figures, scenes, values, guess, exercises, book } = definition;
  checkKeys("lesson.yaml", definition, [...Object.keys(EMPTY_DEFINITION), "week", "order", "book", "guess", "graph"]);
  checkKeys("cover", cover, FIGURE_KEYS);
  for (const [name, figure] of Object.entries(figures)) checkKeys(`figures.${name}`, figure, FIGURE_KEYS);
  for (const [name, scene] of Object.entries(scenes)) checkKeys(`scenes.${name}`, scene, [...FIGURE_KEYS, "figure"]);
  for (const [name, question] of Object.entries({ ...exercises, ...(guess && { guess }) }))
    checkKeys(`The question ${name}`, question, QUESTION_KEYS);
  const names = [figures, scenes, values].flatMap(Object.keys);
  const invalidName = names.find((name, index) => !/^[a-z]\w*$/.test(name) || names.indexOf(name) !== index);
  if (invalidName) {
    throw new Error(`"${invalidName}" must be a camelCase identifier that only one figure, scene or value has`);
  }
  return { ...definition, book: book === undefined ? undefined : String(book) };
}

export const readDefinition = (path: string): LessonDefinition => parseDefinition(readFileSync(path, "utf8"));

/** The figure or scene `name`, with the keys that a scene inherits from its figure. */
export function resolveScene({ figures, scenes }: LessonDefinition, name: string): SceneDefinition {
  if (Object.hasOwn(figures, name)) return { ...figures[name], figure: name };
  if (!Object.hasOwn(scenes, name)) {
    throw new Error(`"${name}" is not one of the scenes ${Object.keys({ ...figures, ...scenes }).join(", ")}`);
  }
  const scene = scenes[name];
  if (!scene.figure) return scene;
  const base = figures[scene.figure];
  if (!base) throw new Error(`scenes.${name}.figure must be one of ${Object.keys(figures).join(", ")}`);
  return { ...base, ...scene, parameters: { ...base.parameters, ...scene.parameters } };
}
