// The download budget for an embed, measured in a browser. It needs a release build.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { after, test } from "node:test";
import { getBudget } from "../../www/build/split/budgets.ts";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { openSession, selectedDemos } from "../support/engine.mjs";
import { measureFirstFrame } from "../support/first-frame.mjs";
import { resolveRepositoryPath, startServer } from "../support/server.mjs";

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => Promise.all([browser.close(), server.close()]));

async function checkFirstFrame(t, attributes, budget) {
  // The Japanese strings are the larger.
  const { bytes, files } = await measureFirstFrame(browser, server.url, { ...attributes, lang: "ja" });
  t.diagnostic(`${bytes} bytes`);
  for (const suffix of ["element.js", ".wasm", ".json"]) {
    assert.ok(
      Object.keys(files).some((path) => path.endsWith(suffix)),
      `no ${suffix} was measured`,
    );
  }
  assert.ok(bytes <= budget, `${bytes} bytes, ${JSON.stringify(files, null, 2)}`);
}

for (const demo of selectedDemos) {
  const budget = getBudget(demo).defaultScene;
  test(`the first frame of ${demo.id} downloads at most ${budget / 1000} kB gzipped`, (t) =>
    checkFirstFrame(t, { demo: demo.id }, budget));
}

function createPinnedLink(demo) {
  const session = openSession(demo);
  session.set("n", 0, Float64Array.of(37), false, false);
  session.setPin(9);
  const link = session.link(21, "", true);
  session.free();
  return link;
}

/** Scenes that need the engine's first patch, and that the build does not profile with these values. */
const OTHER_SCENES = [
  ["inline data", "gaussian", (demo) => ({ demo, data: "9.8, 10.4, 11.25, 9.1, 10" })],
  ["a link with a pinned posterior", "categorical", (demo) => ({ scene: createPinnedLink(demo) })],
  ["a link", "nmf", (demo) => ({ scene: openSession(demo).link(9, "", true) })],
  ["a preset", "mv-gaussian", (demo) => ({ demo, preset: "outlier", step: "12" })],
];

for (const [name, id, createAttributes] of OTHER_SCENES) {
  for (const demo of selectedDemos.filter((selected) => selected.id === id)) {
    const budget = getBudget(demo).anyScene;
    test(`the first frame of ${name} in ${id} downloads at most ${budget / 1000} kB gzipped`, (t) =>
      checkFirstFrame(t, createAttributes(id), budget));
  }
}

for (const { id } of selectedDemos.filter((demo) => ["bernoulli", "poisson", "hmm"].includes(demo.id))) {
  test(`the first figure of the ${id} lesson opens without a patch of the engine`, async (t) => {
    const page = await openWatchedPage(t, browser);
    const attributes = await page.evaluate(
      (html) => {
        const figure = new DOMParser().parseFromString(html, "text/html").querySelector("bayescope-demo");
        return Object.fromEntries([...figure.attributes].map(({ name, value }) => [name, value]));
      },
      readFileSync(resolveRepositoryPath(`dist/${id}/index.html`), "utf8"),
    );
    const { files } = await measureFirstFrame(browser, server.url, attributes);
    const engineFiles = Object.keys(files).filter((path) => path.includes("/engine-"));
    assert.deepEqual(engineFiles.map(extname), [".wasm"]);
  });
}
