// Parses the attributes that choose what a figure shows of its scene. It needs no DOM.

import type { Annotation, ViewOptions } from "../render/view-options.ts";
import { type Attributes, parseList } from "./attributes.ts";
import { parseNames } from "./authoring/declaration.ts";
import { createError, findName, isRecord, parseJson } from "./authoring/validation.ts";

const HIDEABLE = ["captions", "notes", "history", "truth"] as const;
const ANNOTATION_FIELDS = ["panel", "text", "x", "y", "ink"];
const INKS = ["truth", "data", "prior", "likelihood", "posterior", "predictive", "pinned"];

function parseAnnotations(text: string): Annotation[] {
  const annotations = parseJson(text, "annotations");
  const isCoordinate = (value: unknown): boolean => value === undefined || Number.isFinite(value);
  const isValid = (item: unknown): boolean =>
    isRecord(item) &&
    [item.panel, item.text].every((value) => typeof value === "string") &&
    [item.x, item.y].every(isCoordinate);
  if (!Array.isArray(annotations) || !annotations.every(isValid)) throw createError("problem.expected-annotation");
  for (const annotation of annotations) {
    for (const field of Object.keys(annotation)) findName(field, ANNOTATION_FIELDS, "annotations");
    findName(annotation.ink ?? "posterior", INKS, "ink");
  }
  return annotations;
}

/** The ids in `panels`, `controls` and `annotations` depend on the demo: `checkIds` validates them. */
export const parseViewOptions = (attributes: Attributes): ViewOptions & { panels?: string[]; controls?: string[] } => ({
  panels: parseList(attributes.panels),
  controls: parseList(attributes.controls),
  heading: attributes.heading,
  labels: parseNames(attributes.labels),
  hide: parseList(attributes.hide)?.map((name) => HIDEABLE[findName(name, HIDEABLE, "hide")]),
  annotations: attributes.annotations ? parseAnnotations(attributes.annotations) : undefined,
});
