// Links are stored data. A failure here means that saved links would change: fix the code.

import assert from "node:assert/strict";
import { test } from "node:test";
import { demos, openLink } from "../support/engine.mjs";
import { digest, PINNED_STEP, savedLinks, version2Links } from "../support/saved-links.mjs";

/** A later release may add fields. */
function assertMatchesSaved(actual, saved, path) {
  if (typeof saved === "number") {
    assert.ok(Math.abs(actual - saved) <= 1e-9 * Math.max(Math.abs(saved), 1e-3), `${path}: ${actual} was ${saved}`);
  } else if (saved && typeof saved === "object") {
    assert.equal(actual?.length, saved.length, `${path}.length`);
    for (const key of Object.keys(saved)) assertMatchesSaved(actual?.[key], saved[key], `${path}.${key}`);
  } else assert.equal(actual, saved, path);
}

/** The stored pin must draw what pinning the same step draws now. */
function assertPinUnchanged(session, step, name) {
  const getPinnedCoordinates = () =>
    session
      .frame(step)
      .panels.flatMap(({ marks }) => marks.flatMap(({ style, xy }) => (style.role === "pinned" ? [...xy] : [])));
  const stored = getPinnedCoordinates();
  assert.notEqual(stored.length, 0, `${name}: no pinned mark`);
  session.setPin(PINNED_STEP);
  assertMatchesSaved(stored, getPinnedCoordinates(), `${name}.pin`);
}

for (const { id } of demos) {
  test(`saved links to ${id} give their saved results`, () => {
    const saved = savedLinks.filter(({ demo }) => demo === id);
    assert.ok(
      saved.length >= 4 && version2Links.some(({ demo }) => demo === id),
      "run node tests/support/saved-links.mjs",
    );
    for (const { name, link, step, canScalePrior, results } of saved) {
      const session = openLink(link);
      assert.deepEqual([session.metadata().demo, session.linkedStep()], [id, step]);
      assertMatchesSaved(JSON.parse(digest(session.results(step))), results, name);
      if (canScalePrior !== undefined) assert.equal(session.metadata().canScalePrior, canScalePrior, name);
      if (session.metadata().pinned) assertPinUnchanged(session, step, name);
      // Writing the scene in the current version loses nothing.
      const copy = openLink(session.link(step, "", true));
      assert.equal(copy.link(step, "", true), session.link(step, "", true), name);
      copy.free();
      session.free();
    }
  });
}
