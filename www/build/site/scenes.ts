// Opens the scenes that lessons define, in the built engine.

import type { Session } from "../../generated/engine.js";
import { type Attributes, DECLARATION_ATTRIBUTES } from "../../src/element/attributes.ts";
import { openDeclaredScene } from "../declared-scene.ts";
import type { FigureDefinition } from "./lesson-definition.ts";

/** The engine throws a message's key and arguments, and not an `Error`. */
export const describeError = (error: unknown): string =>
  error instanceof Error ? error.message : JSON.stringify(error);

/** The keys that `openDeclaredScene` applies or validates. */
const DECLARED_KEYS = ["demo", ...DECLARATION_ATTRIBUTES.filter((name) => name !== "step"), "controls", "hide"];

const toAttribute = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** A scene's checks, values and images share one session, so that its inference runs once. */
const sessions = new Map<string, Session>();

function openScene(attributes: Attributes, calls: NonNullable<FigureDefinition["calls"]>): Session {
  const { session } = openDeclaredScene(attributes);
  for (const [method, ...args] of calls) {
    // A gesture acts on the last frame that was drawn.
    if (["press", "observe"].includes(method)) session.frame(session.metadata().stepCount);
    Reflect.apply(session[method as "set"], session, args);
  }
  return session;
}

/** Calls `callback` with the scene, which it must not edit, and its step: the last, unless the scene gives one. */
export function withScene<T>(
  defaultDemo: string,
  scene: FigureDefinition,
  callback: (session: Session, step: number) => T,
): T {
  const { calls = [], step = "end" } = scene;
  const values: Record<string, unknown> = { demo: defaultDemo, ...scene };
  const attributes: Attributes = Object.fromEntries(
    DECLARED_KEYS.flatMap((name) => (values[name] == null ? [] : [[name, toAttribute(values[name])]])),
  );
  const key = JSON.stringify([attributes, calls]);
  const session = sessions.get(key) ?? openScene(attributes, calls);
  sessions.set(key, session);
  // With no sizes, every panel is visible.
  session.resize([], new Float64Array(), 1);
  const { stepCount } = session.metadata();
  if (step !== "end" && !(step <= stepCount)) throw new Error(`step must be at most ${stepCount}, but is ${step}`);
  return callback(session, step === "end" ? stepCount : step);
}

/** The link names no language, so the reader's stays. */
export const createSceneLink = (demo: string, scene: FigureDefinition): { link: string; step: number } =>
  withScene(demo, scene, (session, step) => ({ link: session.link(step, "", true), step }));
