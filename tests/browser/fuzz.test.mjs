// Random actions on each demo leave no error, no NaN on screen, and no growth in memory.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../support/browsers.mjs";
import { demos, selectRepresentativeDemos } from "../support/engine.mjs";
import { startServer } from "../support/server.mjs";

// Two thousand on every demo take five minutes or more, so by default the front page's demo gets a long run and others a short one.
const FRONT_PAGE_DEMO = demos.find(({ id }) => id === "mv-gaussian-mean");
const testedDemos = process.env.BAYESCOPE_ACTIONS ? demos : new Set([FRONT_PAGE_DEMO, ...selectRepresentativeDemos()]);
const getActionCount = (id) => Number(process.env.BAYESCOPE_ACTIONS ?? (id === FRONT_PAGE_DEMO.id ? 1000 : 160));

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => Promise.all([browser.close(), server.close()]));

/** Records what is written on canvases, and makes the worker keep its module's memory where it can be read. */
function installSpies() {
  window.canvasTexts = [];
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...position) {
    canvasTexts.push(text);
    fillText.call(this, text, ...position);
  };
  const prelude =
    "WebAssembly.Instance = class extends WebAssembly.Instance { constructor(...a) { super(...a); self.memory = this.exports.memory } };";
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super([prelude, ...parts], options);
    }
  };
}

async function measureMemory(page) {
  await page.evaluate(async () => {
    const menu = figure.shadowRoot.querySelector("select.presets");
    menu.value = "";
    menu.dispatchEvent(new Event("change"));
    await figure.seek(0);
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  return {
    heap: (await devtools.send("Runtime.getHeapUsage")).usedSize,
    nodes: (await devtools.send("Memory.getDOMCounters")).nodes,
    wasm: await page.workers()[0].evaluate(() => self.memory.buffer.byteLength),
  };
}

for (const { id, code } of testedDemos) {
  test(id, async (t) => {
    const page = await browser.newPage({ viewport: { width: 360, height: 640 } });
    t.after(() => page.close());
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.addInitScript(installSpies);
    await page.goto(server.url);
    await page.evaluate(
      async ([demo, seed]) => {
        const [{ createFuzzer }] = await Promise.all([import("/tests/support/fuzz.mjs"), import("/dist/element.js")]);
        document.body.innerHTML = `<bayescope-demo demo="${demo}"></bayescope-demo>`;
        window.figure = document.body.firstChild;
        await figure.ready;
        window.runActions = createFuzzer(figure, seed);
      },
      [id, Number(process.env.BAYESCOPE_SEED ?? 1) + code],
    );

    const sizes = [];
    for (const count of [getActionCount(id) / 2, getActionCount(id) / 2]) {
      assert.equal(await page.evaluate((count) => runActions(count), count), undefined);
      sizes.push(await measureMemory(page));
    }
    assert.deepEqual(errors, []);
    // The second half may leave other panels expanded, compile more code, and need a larger scene at its peak.
    const [firstHalf, secondHalf] = sizes;
    const tolerance = { heap: 1.5e6, nodes: 2500, wasm: 4e6 };
    for (const kind in tolerance)
      assert.ok(
        secondHalf[kind] - firstHalf[kind] < tolerance[kind],
        `${kind}: ${firstHalf[kind]} grew to ${secondHalf[kind]}`,
      );
  });
}
