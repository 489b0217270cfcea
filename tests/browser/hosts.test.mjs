// The element in third-party host pages, from tests/fixtures/hosts/.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openSession } from "../support/engine.mjs";
import { createTableText, findFigure, getResultsAt, loadTable, SITE, startHosts } from "../support/hosts.mjs";

let isEngineUnavailable = true;
const { open, close } = await startHosts((request, response) => {
  const [, directory, path] = /^\/(~ada\/my%20notes\/v1\.2|wrong-mime|unreachable)\/(.*)/.exec(request.url) ?? [];
  if (!directory) return;
  request.url = `/dist/${path}`;
  if (!path.endsWith(".wasm")) return;
  if (directory === "wrong-mime") response.setHeader("Content-Type", "text/plain");
  if (directory === "unreachable" && isEngineUnavailable) response.writeHead(503).end();
});
after(close);

/** The posterior's precision after 300 points does not depend on them: it is 300 Σ⁻¹ + 10⁻⁴ I. */
async function assertWorks(figure) {
  const { posterior } = await getResultsAt(figure, 300);
  assert.ok(Math.abs(posterior.precision[0][0] - ((300 * 400) / 350_000 + 1e-4)) < 1e-12);
  const colorCount = await figure
    .locator(".stage canvas")
    .first()
    .evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
  assert.ok(colorCount > 50, "the first panel is painted");
}

for (const name of ["other-origin", "sub-path", "wrong-mime", "twice", "worker-policy", "trusted-types"]) {
  test(`works in ${name}.html, with one worker and no error`, async (t) => {
    const page = await open(t, name);
    for (const figure of await page.locator("bayescope-demo").all()) await assertWorks(figure);
    assert.equal(page.workers().length, 1);
    assert.deepEqual(page.errors, []);
    const directory = name === "sub-path" ? "http://blog.test/~ada/my%20notes/v1.2/" : name === "other-origin" && SITE;
    if (directory)
      assert.ok(
        (await findFigure(page).evaluate((element) => element.link())).startsWith(`${directory}mv-gaussian-mean/#`),
      );
  });
}

test("runs on the main thread under the strictest policy, tables and exports included", async (t) => {
  const page = await open(t, "strict-policy");
  const figure = findFigure(page);
  await assertWorks(figure);
  await loadTable(figure, createTableText(5));
  const sizes = await figure.evaluate((element) =>
    Promise.all(["png", "svg", "csv", "html"].map(async (format) => (await element.export(format)).size)),
  );
  assert.ok(Math.min(...sizes) > 100);
  assert.deepEqual(
    page.errors.filter((error) => !error.includes("worker")),
    [],
  );
});

test("reads tables and opens its dialog under Trusted Types", async (t) => {
  const page = await open(t, "trusted-types");
  const figure = findFigure(page);
  await loadTable(figure, createTableText(5));
  await figure.getByRole("button", { name: "Share" }).click();
  await figure.getByRole("tab", { name: "Files" }).waitFor();
  assert.deepEqual(page.errors, []);
});

test("names the cause when a policy forbids WebAssembly", async (t) => {
  const figure = findFigure(await open(t, "no-wasm-policy"));
  await assert.rejects(
    figure.evaluate((element) => element.ready),
    /could not be loaded.*unsafe-eval/s,
  );
  assert.match(await figure.getByRole("alert").innerText(), /could not be loaded/);
});

test("shows a failure to load, and recovers on retry", async (t) => {
  const figure = findFigure(await open(t, "unreachable"));
  await assert.rejects(
    figure.evaluate((element) => element.ready),
    /could not be loaded \(503/,
  );
  isEngineUnavailable = false;
  await figure.getByRole("button", { name: "Start again" }).click();
  await assertWorks(figure);
});

test("works in a sandbox, follows its parent's messages, and leaves ways to copy and save", async (t) => {
  const page = await open(t, "sandbox");
  const figure = findFigure(page.frameLocator("iframe"));
  await assertWorks(figure);
  const received = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("message", ({ data }) => data.bayescope === "step" && data.step !== 300 && resolve(data));
        frames[0].postMessage({ bayescope: "seek", step: 3 }, "*");
      }),
  );
  assert.deepEqual(received, { bayescope: "step", demo: "mv-gaussian-mean", step: 3, steps: 300 });
  assert.deepEqual(page.errors, []);

  await figure.getByRole("button", { name: "Share" }).click();
  await figure.getByRole("button", { name: "Copy" }).click();
  await figure.getByText("may not use the clipboard").waitFor();
  const selected = await figure
    .locator("dialog textarea:focus")
    .evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd));
  assert.equal(selected, await figure.evaluate((element) => element.link()));
  await figure.getByRole("tab", { name: "Files" }).click();
  await figure.getByRole("button", { name: "Save CSV" }).click();
  await figure.getByText("this page blocks downloads").waitFor();
  assert.equal((await figure.getByLabel("The file’s contents").inputValue()).trim().split("\n").length, 4);
});

test("the page for iframes takes its appearance from the query, but no URL to fetch or link to", async (t) => {
  const link = openSession("mv-gaussian-mean").link(7, "ja", true);
  const query = "panels=posterior&controls=none&theme=dark&src=/data/old-faithful.csv&site=http://blog.test/&address";
  const page = await open(t, `${SITE}embed/?${query}#${link}#?secret=a1B2c3`);
  const figure = findFigure(page);
  assert.equal((await getResultsAt(figure)).n, 7);
  assert.equal(await figure.locator(".panel").count(), 1);
  assert.equal(await figure.getByRole("button").count(), 0);
  assert.equal(await figure.locator(".box").evaluate((box) => `${box.lang} ${box.style.colorScheme}`), "ja dark");
  assert.ok((await figure.getByRole("link").getAttribute("href")).startsWith(`${SITE}mv-gaussian-mean/#`));
  assert.deepEqual(
    page.fetched.filter((url) => !url.startsWith(SITE) && !url.startsWith("blob:")),
    [],
  );
});

test("looks the same under hostile styles", async (t) => {
  const screenshots = [];
  for (const name of ["other-origin", "hostile-css"]) {
    const figure = findFigure(await open(t, name));
    // The link appears once the site has been probed, after the first frame.
    await figure.getByRole("link", { name: "Open in full" }).waitFor();
    await figure.evaluate(async (element) => {
      await element.ready;
      // A figure keeps the largest heights that its text has had, so the one compared opens at its final size.
      const fresh = element.cloneNode();
      fresh.style.cssText = "position: absolute; left: 0; top: 0; width: 900px";
      fresh.setAttribute("controls", "timeline parameters tools");
      fresh.setAttribute("panels", "data");
      element.replaceWith(fresh);
      await fresh.seek(20);
    });
    screenshots.push(await figure.locator(".figure").screenshot());
  }
  assert.ok(screenshots[0].equals(screenshots[1]));
});

test("fits a column of 280 pixels", async (t) => {
  const figure = findFigure(await open(t, "narrow"));
  await assertWorks(figure);
  await figure.getByRole("button", { name: "All settings" }).click();
  const overflowing = await figure.evaluate((element) => {
    const { left, right } = element.getBoundingClientRect();
    const parts = [...element.shadowRoot.querySelectorAll("canvas, button, input, select, a, dd, .math, .caption")];
    const overflows = (box) => box.width > 0 && (box.left < left || box.right > right);
    // A row that scrolls sideways keeps its children reachable.
    const scrolls = (part) => getComputedStyle(part.parentElement).overflowX === "auto";
    return parts
      .filter((part) => overflows(part.getBoundingClientRect()) && !scrolls(part))
      .map((part) => part.outerHTML);
  });
  assert.deepEqual(overflowing, []);
  assert.ok(await figure.getByRole("link", { name: "Open in full" }).isVisible());
});

test("captures no keys, scrolling, focus or URL of its host, and dispatches change events", async (t) => {
  const page = await open(t, "post", { reducedMotion: "no-preference" });
  const figure = findFigure(page);
  await getResultsAt(figure, 5);
  await page.evaluate(() => {
    Object.assign(window, { received: [], preventedKeys: [], entries: history.length });
    for (const type of ["step", "scene"])
      addEventListener(type, ({ detail }) => received.push(`${type} ${detail.step}`));
    for (const type of ["keydown", "wheel"])
      addEventListener(type, (event) => event.defaultPrevented && preventedKeys.push(event.key));
  });
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.getByLabel("Comment").pressSequentially("n p");
  for (const key of ["ArrowLeft", "Delete", "Control+z", "Enter"]) await page.keyboard.press(key);
  await getResultsAt(figure, 9);
  await figure
    .locator(".stage")
    .first()
    .click({ position: { x: 100, y: 30 } });
  await page.waitForFunction(() => received.includes("step 10"));
  await page.mouse.wheel(0, 120);
  await page.waitForFunction(() => scrollY > 0);
  await page.evaluate(() => Object.assign(location, { hash: "top" }) && undefined);
  await page.waitForTimeout(500);
  const actual = await page.evaluate(() => ({
    preventedKeys,
    received,
    added: history.length - entries,
    hash: location.hash,
  }));
  assert.deepEqual(
    { ...actual, received: actual.received[0] },
    { preventedKeys: [], received: "step 9", added: 1, hash: "#top" },
  );
  assert.ok(actual.received.includes("scene 10"));
});

test("starts only when visible, and does nothing while paused or off screen", async (t) => {
  const page = await open(t, "post", { reducedMotion: "no-preference" });
  const [first, second] = await page.locator("bayescope-demo").all();
  await page.waitForFunction(() => document.querySelector("bayescope-demo").step > 0);
  assert.equal(await second.evaluate((element) => element.steps), 0);
  await page.evaluate(() => {
    window.callCount = 0;
    const countCalls = (owner, name) => {
      const original = owner[name];
      owner[name] = function (...args) {
        callCount++;
        return original.apply(this, args);
      };
    };
    for (const name of ["requestAnimationFrame", "setTimeout"]) countCalls(window, name);
    countCalls(Worker.prototype, "postMessage");
  });
  // A figure that is still working keeps increasing `callCount`.
  const waitUntilIdle = async () => {
    for (let before, attempt = 0; attempt < 20; attempt++) {
      const now = await page.evaluate("callCount");
      if (now === before) return;
      before = now;
      await page.waitForTimeout(500);
    }
    assert.fail("the figure did not become idle");
  };
  await page.evaluate(() => scrollTo(0, 2500));
  await waitUntilIdle();
  assert.ok(await first.evaluate((element) => element.playing && element.step < element.steps));
  await page.evaluate(() => scrollTo(0, 9999));
  await page.waitForFunction(() => document.querySelectorAll("bayescope-demo")[1].step > 0);
  await second.evaluate((element) => element.pause());
  await waitUntilIdle();
});

test("twenty figures share their downloads and a worker, in which a long run starves no other", async (t) => {
  const page = await open(t, "twenty");
  await page.evaluate(() =>
    Promise.all([...document.querySelectorAll("bayescope-demo")].map((element) => element.ready)),
  );
  assert.deepEqual(page.fetched, [...new Set(page.fetched)]);

  const session = openSession("gaussian-mixture");
  session.set("n", 0, Float64Array.of(20_000), false, false);
  session.set("iterations", 0, Float64Array.of(100_000), false, false);
  const outcome = await page.evaluate(
    async (scene) => {
      const [long, ...others] = document.querySelectorAll("bayescope-demo");
      long.setAttribute("panels", "data");
      long.setAttribute("scene", scene);
      await long.ready;
      const run = long.seek(long.steps).then(() => "the long run");
      while (!long.shadowRoot.querySelector("progress")) await new Promise(requestAnimationFrame);
      return Promise.race([run, Promise.all(others.map((element) => element.seek(100))).then(() => "the others")]);
    },
    session.link(0, "", true),
  );
  assert.equal(outcome, "the others");
  assert.equal(page.workers().length, 1);
});

test("keeps its latest change when it is removed and inserted again", async (t) => {
  const page = await open(t, "strict-policy");
  const [linkBefore, linkAfter] = await findFigure(page).evaluate(async (figure) => {
    await figure.seek(23);
    const [link, parent] = [await figure.link(), figure.parentNode];
    figure.remove();
    await new Promise((resolve) => setTimeout(resolve));
    parent.append(figure);
    return [link, await figure.link()];
  });
  assert.equal(linkAfter, linkBefore);
});

test("leaks nothing when it is repeatedly added and removed", async (t) => {
  // This page keeps the engine on the main thread, where its memory can be seen.
  const page = await open(t, "strict-policy");
  await page.addInitScript(() => {
    const { Instance } = WebAssembly;
    WebAssembly.Instance = new Proxy(Instance, { construct: (_, args) => (self.instance = new Instance(...args)) });
  });
  await page.reload();
  await getResultsAt(findFigure(page), 0);
  const devtools = await page.context().newCDPSession(page);
  const measureAfterCycles = async (cycleCount) => {
    await page.evaluate(async (count) => {
      for (let round = 0; round < count; round++) {
        const element = document.createElement("bayescope-demo");
        element.setAttribute("demo", "mv-gaussian-mean");
        element.setAttribute("panels", "posterior");
        document.body.prepend(element);
        // Every second one is removed while it is still opening.
        await (round % 2 ? element.seek(300) : Promise.race([element.ready, new Promise(setTimeout)]));
        element.play();
        element.remove();
      }
      // The figure that stays writes its link shortly after it stops changing.
      await new Promise((resolve) => setTimeout(resolve, 600));
    }, cycleCount);
    for (let pass = 0; pass < 2; pass++) await devtools.send("HeapProfiler.collectGarbage");
    const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
    const engine = await page.evaluate(() => self.instance.exports.memory.buffer.byteLength);
    return { nodes, jsEventListeners, engine };
  };
  const before = await measureAfterCycles(4);
  assert.deepEqual(await measureAfterCycles(20), before);
  assert.deepEqual(
    page.errors.filter((error) => !error.includes("worker")),
    [],
  );
});
