// In each browser engine, figures open, play and draw, and saved links replay bit for bit.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { dataFiles } from "../../www/build/data-files.js";
import { localizeResults } from "../../www/src/i18n/results.ts";
import { Texts } from "../../www/src/i18n/texts.ts";
import { ENGINES, openInEngine } from "../support/browsers.mjs";
import { openLink, selectedDemos, selectRepresentativeDemos } from "../support/engine.mjs";
import { digest, savedLinks } from "../support/saved-links.mjs";
import { resolveAssetPath, startServer } from "../support/server.mjs";

const server = await startServer({ directories: ["dist", "www"] });
after(server.close);

async function preparePage(digestSource) {
  window.errors = [];
  console.error = (...parts) => errors.push(parts.join(" "));
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
  window.digest = new Function(`return ${digestSource}`)();
  const source = `import "/dist/element.js"; window.importModule = (url) => import(url); window.onImported();`;
  await new Promise((resolve) => {
    window.onImported = resolve;
    document.head.append(Object.assign(document.createElement("script"), { type: "module", text: source }));
  });
  window.showFigure = async (attributes) => {
    const figure = document.createElement("bayescope-demo");
    for (const name in attributes) figure.setAttribute(name, attributes[name]);
    document.body.replaceChildren(figure);
    await figure.ready;
    return figure;
  };
}

async function playDemo(demo) {
  const figure = await showFigure({ demo });
  const listCanvases = () => [...figure.shadowRoot.querySelectorAll(".stage canvas")];
  const captureImages = () =>
    listCanvases()
      .map((canvas) => canvas.toDataURL())
      .join();
  const [firstImages, firstStep] = [captureImages(), figure.step];
  const stepped = new Promise((resolve) => figure.addEventListener("step", () => figure.step > 0 && resolve()));
  figure.play();
  await stepped;
  // A demo that opens on its answer is at its last step already.
  await figure.seek(Math.min(firstStep > 0 ? firstStep >> 1 : figure.steps, 40));
  const countColors = (canvas) =>
    new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size;
  const isDrawn = listCanvases().every((canvas) => countColors(canvas) > 30);
  return { hasMoved: captureImages() !== firstImages, isDrawn, errors };
}

async function replayInElement(scene) {
  return {
    results: digest(await (await showFigure({ scene, lang: "en", controls: "none", hidden: "" })).results()),
    errors,
  };
}

/** Without an element or painting, a link takes milliseconds. */
async function replayInEngine({ directory, links, dataFiles }) {
  const { default: instantiate, Session } = await importModule(`${directory}/engine.js`);
  await instantiate({ module_or_path: `${directory}/engine_bg.wasm` });
  for (const { name, text } of dataFiles) Session.provideDataFile(name, text);
  return links.map(({ link, step }) => {
    const session = Session.fromLink(link);
    const results = digest(session.results(step));
    session.free();
    return results;
  });
}

/** The element's `results()` has the engine's names as localized text. */
function computeLocalizedDigest(demo, { link, step }) {
  const tables = [demo, `${demo}.deferred`].map((name) =>
    JSON.parse(readFileSync(resolveAssetPath(`texts/${name}.en.json`))),
  );
  return digest(localizeResults(openLink(link).results(step), new Texts("en", tables)));
}

/** Every third of a demo's saved links, counting from its last. links.test.mjs replays them all in Node. */
const listLinks = (id) =>
  savedLinks
    .filter(({ demo }) => demo === id)
    .filter((_, index, { length }) => process.env.BAYESCOPE_LINKS || (length - 1 - index) % 3 === 0)
    .map(({ link, step }) => ({ link, step }));
/** The first browser's results, by demo. */
const referenceResults = new Map();
const representativeDemos = selectRepresentativeDemos();

for (const browserEngine of ENGINES) {
  test(browserEngine, async (t) => {
    const page = await openInEngine(browserEngine, server.url);
    t.after(page.close);
    await page.evaluate(preparePage, String(digest));
    for (const { id } of representativeDemos) {
      assert.deepEqual(await page.evaluate(playDemo, id), { hasMoved: true, isDrawn: true, errors: [] }, id);
      const saved = listLinks(id).at(-1);
      const expected = computeLocalizedDigest(id, saved);
      assert.deepEqual(await page.evaluate(replayInElement, saved.link), { results: expected, errors: [] }, id);
    }
    for (const { id, engine } of selectedDemos) {
      const directory = `/www/generated/engines/${engine.name.replace("engine-", "")}`;
      const actual = await page.evaluate(replayInEngine, { directory, links: listLinks(id), dataFiles });
      if (referenceResults.has(id)) assert.deepEqual(actual, referenceResults.get(id), id);
      else referenceResults.set(id, actual);
    }
  });
}
