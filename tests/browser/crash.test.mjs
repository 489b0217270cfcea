// A crash stops only its own figure, and running out of memory or lacking WebAssembly is reported as such.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { holdPrefetch, launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { openSession } from "../support/engine.mjs";
import { resolveRepositoryPath, startServer } from "../support/server.mjs";

/** Limits each WebAssembly memory to 16 MiB. */
const MEMORY_LIMIT = "--wasm-max-mem-pages=256";

const PAGE = `<!doctype html><html lang="en"><link rel="icon" href="data:,"><script type="module" src="/dist/element.js"></script>
<bayescope-demo demo="gaussian-mean"></bayescope-demo><bayescope-demo demo="gaussian-mean"></bayescope-demo>`;

const [server, browser] = await Promise.all([
  startServer({ pages: { "/two": PAGE } }),
  launchChromium({ args: [`--js-flags=${MEMORY_LIMIT}`] }),
]);
after(() => Promise.all([browser.close(), server.close()]));

/** Resolves to the step that was reached, or to the error's message. */
const seekFigure = (figure, step) =>
  figure.evaluate((element, to) => element.seek(to).then(() => element.step, String), step);

test("a crash, or running out of memory, stops one figure and names the cause", async (t) => {
  const page = await openWatchedPage(t, browser, { reducedMotion: "reduce" });
  await page.addInitScript(holdPrefetch);
  await page.goto(`${server.url}two`);
  const [crashing, other] = await page.locator("bayescope-demo").all();
  assert.deepEqual([await seekFigure(crashing, 3), await seekFigure(other, 5)], [3, 5]);
  await page.evaluate(() => runHeldTimers());

  // The engine reads the clock in every time slice, so this throws from inside its next one.
  await page.workers()[0].evaluate(() => {
    performance.now = () => {
      delete performance.now;
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  assert.match(await seekFigure(crashing, 20), /stopped unexpectedly/);
  assert.equal(await seekFigure(other, 7), 7);
  await crashing.getByRole("button", { name: "Start again" }).click();
  assert.equal(await seekFigure(crashing, 20), 20);

  // A million points of two coordinates take 16 MB.
  const session = openSession("mv-gaussian-mean");
  session.set("n", 0, Float64Array.of(1_000_000), false, false);
  const message = await crashing.evaluate(
    (element, link) => {
      element.setAttribute("scene", link);
      return element.ready.then(() => "no error", String);
    },
    session.link(1_000_000, "", true),
  );
  assert.match(message, /memory/);
  assert.match(await crashing.getByRole("alert").innerText(), /memory/);
  assert.equal(await seekFigure(other, 9), 9);

  const loadError = await other.evaluate((element) =>
    element.load(new File(["x\n", "1.5\n2.5\n".repeat(3_000_000)], "large.csv")).then(() => "no error", String),
  );
  assert.match(loadError, /memory/);
  assert.equal(await seekFigure(other, 11), 11);
});

test("more figures than a browser has address space for can be open at once", async (t) => {
  const page = await openWatchedPage(t, browser, { reducedMotion: "reduce" });
  await page.addInitScript(holdPrefetch);
  await page.goto(`${server.url}two`);
  const figures = await page.locator("bayescope-demo").all();
  for (const figure of figures) await seekFigure(figure, 0);
  await page.evaluate(() => runHeldTimers());
  for (const figure of figures) await seekFigure(figure, 1);
  const [worker] = page.workers();
  await worker.evaluate(() => {
    self.instanceCount = 0;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
      construct: (Instance, args) => ++self.instanceCount && new Instance(...args),
    });
  });
  const sampleSizes = await page.evaluate(() => {
    const html = '<bayescope-demo demo="gaussian-mean" controls="none" hidden></bayescope-demo>';
    document.body.innerHTML = html.repeat(40);
    return Promise.all([...document.body.children].map(async (figure) => (await figure.results()).n));
  });
  assert.deepEqual(sampleSizes, Array(40).fill(0));
  assert.ok((await worker.evaluate(() => self.instanceCount)) <= 32);
});

function runWithApi(flags, script) {
  const api = JSON.stringify(pathToFileURL(resolveRepositoryPath("dist/bayescope.js")));
  const source = `const { fit, init, readTable, update } = await import(${api});
    const report = async (task) => { try { console.log(await task()); } catch (error) { console.log(String(error)); } };
    ${script}`;
  const args = [...flags, "--input-type=module", "--eval", source];
  return execFileSync(process.execPath, args, { encoding: "utf8" }).trim().split("\n");
}

test("the numbers API names running out of memory, and keeps working", () => {
  const lines = runWithApi(
    [MEMORY_LIMIT],
    `await init();
    const prior = { family: "gamma", shape: 1, rate: 1 };
    const mixture = { kind: "poisson-mixture", prior, weights: { family: "dirichlet", alpha: [1, 1] } };
    const earlierRun = fit(mixture, [[1, 2, 9]]);
    await report(() => fit(mixture, [new Float64Array(4_000_000)]));
    await report(() => update({ kind: "poisson", prior }, [[2, 3]]).posterior.shape);
    await report(() => (earlierRun.step(2), earlierRun.state().iteration));
    await report(() => readTable(Buffer.from("1.5\\n2.5\\n".repeat(1_000_000))));
    await report(() => readTable(Buffer.alloc(30_000_000, "1\\n")));
    await report(async () => (await readTable(Buffer.from("x\\n1\\n2\\n"))).columns[0].values.join());`,
  );
  assert.deepEqual(
    lines.map((line) => line.replace(/(memory):.*/, "$1")),
    [
      "RangeError: fit ran out of memory",
      "6",
      "2",
      "RangeError: readTable ran out of memory",
      "RangeError: readTable ran out of memory",
      "1,2",
    ],
  );
});

test("the numbers API says when WebAssembly is missing", () => {
  const lines = runWithApi(
    [],
    'delete globalThis.WebAssembly; await report(init); await report(() => readTable(Buffer.from("1")));',
  );
  assert.equal(lines.length, 2);
  for (const line of lines) assert.match(line, /WebAssembly with SIMD is missing or disabled; use Node 20/);
});
