// The built engines in Node, for tests of scenes and links that need no page.

import { demos, openSession } from "../../www/build/engines.js";

export { demos, engines, openLink, openSession } from "../../www/build/engines.js";

const selectedId = process.env.BAYESCOPE_DEMO;

/** Every demo, or the one named by `cargo xtask test --quick DEMO`. */
export const selectedDemos = demos.filter(({ id }) => !selectedId || id === selectedId);
if (selectedDemos.length === 0) {
  throw new Error(`The demo must be one of ${demos.map(({ id }) => id).join(", ")}, but is "${selectedId}"`);
}

/** The data, mark shapes and control widgets that a demo uses. The front end has no other code for a demo. */
function listFeatures({ id }) {
  const session = openSession(id);
  const { controls, stepCount, schema } = session.metadata();
  const shapes = session.frame(Math.min(stepCount, 5)).panels.flatMap(({ marks }) => marks.map(({ shape }) => shape));
  session.free();
  return [`data ${schema?.kind}`, ...shapes, ...controls.map(({ widget }) => `widget ${widget}`)];
}

/** A few of `selectedDemos` that use every feature between them, for tests that are too slow to run on each demo. */
export function selectRepresentativeDemos() {
  const uncovered = new Map(selectedDemos.map((demo) => [demo, new Set(listFeatures(demo))]));
  const representatives = [];
  for (;;) {
    const [demo, features] = [...uncovered].reduce((best, next) => (next[1].size > best[1].size ? next : best));
    if (features.size === 0) return representatives;
    representatives.push(demo);
    for (const feature of [...features]) for (const remaining of uncovered.values()) remaining.delete(feature);
  }
}
