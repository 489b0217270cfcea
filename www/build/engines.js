// The built engines in Node, for static images, lessons' links and tests.

import { readdirSync, readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { parseDemoCode } from "../src/engine/link-header.js";
import { provideDataFiles } from "./data-files.js";

// By default V8 optimizes many functions of each engine that are finished with before that pays off.
setFlagsFromString("--wasm-tiering-budget=50000000");

const ENGINES_DIRECTORY = new URL("../generated/engines/", import.meta.url);

/** @param {string} name */
async function loadEngine(name) {
  /** @type {typeof import("../generated/engine.js")} */
  const { initSync, listDemos, Session } = await import(new URL(`${name}/engine.js`, ENGINES_DIRECTORY).href);
  const path = new URL(`${name}/engine_bg.wasm`, ENGINES_DIRECTORY);
  const { memory } = initSync({ module: readFileSync(path) });
  provideDataFiles(Session);
  return { name: `engine-${name}`, path, memory, Session, demos: listDemos() };
}

export const engines = await Promise.all(readdirSync(ENGINES_DIRECTORY).map(loadEngine));

/** Every demo, in the registry's order, with its engine. */
export const demos = engines
  .flatMap((engine) => engine.demos.map((demo) => ({ ...demo, engine })))
  .sort((a, b) => a.index - b.index);

/** @param {(demo: typeof demos[number]) => boolean} predicate */
const findSessionClass = (predicate) => (demos.find(predicate) ?? demos[0]).engine.Session;

/** @param {string} id */
export const openSession = (id) => findSessionClass((demo) => demo.id === id).open(id);

/** @param {string} link The part after `#`. */
export const openLink = (link) => findSessionClass(({ code }) => code === parseDemoCode(link)).fromLink(link);
