// The main job, as a user does it: watch a Gaussian's mean being learned, edit the points, load a file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { holdPrefetch, launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { resolveRepositoryPath, startServer } from "../support/server.mjs";

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => Promise.all([browser.close(), server.close()]));

const invertMatrix = ([[a, b], [, d]]) =>
  [
    [d, -b],
    [-b, a],
  ].map((row) => row.map((entry) => entry / (a * d - b * b)));
const multiplyMatrix = (matrix, vector) => matrix.map(([a, b]) => a * vector[0] + b * vector[1]);

/** Equations 3.102 and 3.103, written out. */
function assertPosterior({ model: { precision, prior }, data, posterior }) {
  const sums = data.map((column) => column.reduce((sum, value) => sum + value, 0));
  const expected = precision.map((row, i) => row.map((entry, j) => data[0].length * entry + prior.precision[i][j]));
  const shift = multiplyMatrix(precision, sums).map(
    (entry, i) => entry + multiplyMatrix(prior.precision, prior.mean)[i],
  );
  const actual = [posterior.precision, posterior.mean].flat(2);
  for (const [index, value] of [expected, multiplyMatrix(invertMatrix(expected), shift)].flat(2).entries()) {
    assert.ok(Math.abs(actual[index] - value) <= 1e-10 * Math.abs(value), `${actual[index]} is not ${value}`);
  }
}

async function openDemo(t, { initScript, ...options } = {}) {
  const page = await openWatchedPage(t, browser, {
    viewport: { width: 1280, height: 1400 },
    locale: "en",
    ...options,
  });
  if (initScript) await page.addInitScript(initScript);
  await page.goto(`${server.url}dist/mv-gaussian-mean/`);
  const figure = page.locator("bayescope-demo[address]");
  await figure.evaluate((element) => element.ready);
  const getStage = (panel) => figure.locator(`[data-panel=${panel}] .stage`);
  await getStage("data").scrollIntoViewIfNeeded();

  const getResults = () =>
    figure.evaluate(async (element) => {
      const all = await element.results();
      return { ...all, data: all.data.map((column) => [...column]) };
    });

  /** From data to page coordinates, found by reading the values under the pointer at two corners. */
  async function calibratePanel(panel) {
    const { x, y, width, height } = await getStage(panel).boundingBox();
    const corners = [
      [x + 66, y + height - 52],
      [x + width - 22, y + 22],
    ].map((corner) => corner.map(Math.round));
    const values = [];
    for (const corner of corners) {
      await page.mouse.move(0, 0);
      await getStage(panel).locator(".tooltip p").first().waitFor({ state: "detached" });
      await page.mouse.move(...corner);
      await getStage(panel).locator(".tooltip p").first().waitFor();
      const lines = await getStage(panel).locator(".tooltip p").allTextContents();
      values.push(lines.slice(0, 2).map((line) => Number(line.split(": ")[1].replace("−", "-"))));
    }
    await page.mouse.move(0, 0);
    const [[from, to], [low, high]] = [corners, values];
    return (point) => point.map((value, i) => from[i] + ((value - low[i]) * (to[i] - from[i])) / (high[i] - low[i]));
  }

  const waitUntil = (condition, argument) =>
    page.waitForFunction(
      `(${condition})(document.querySelector("bayescope-demo[address]"), ${JSON.stringify(argument)})`,
    );
  const seek = (step) => figure.evaluate((element, step) => element.seek(step), step);
  return { page, figure, getStage, getResults, calibratePanel, waitUntil, seek };
}

/** The fraction of 40 directions in which the darkest pixel near the contour that should contain `mass` lies on it. */
async function measureContourCoverage({ getStage, calibratePanel }, panel, { mean, precision }, mass) {
  const toPage = await calibratePanel(panel);
  const radius = Math.sqrt(-2 * Math.log(1 - mass));
  const points = Array.from({ length: 40 }, (_, index) => {
    const direction = [Math.cos(index * 0.157), Math.sin(index * 0.157)].map(
      (part, i) => part / Math.sqrt(precision[i][i]),
    );
    const length = Math.sqrt(
      multiplyMatrix(precision, direction).reduce((sum, entry, i) => sum + entry * direction[i], 0),
    );
    return toPage(mean.map((center, i) => center + (radius * direction[i]) / length));
  });
  return getStage(panel).evaluate(
    (node, { points, center }) => {
      const [canvas, box] = [node.querySelector("canvas"), node.getBoundingClientRect()];
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const ratio = canvas.width / box.width;
      const getGreen = (x, y) =>
        data[4 * (Math.floor((y - box.top) * ratio) * canvas.width + Math.floor((x - box.left) * ratio)) + 1];
      const isOnContour = ([x, y]) => {
        const length = Math.hypot(x - center[0], y - center[1]);
        const getShade = (offset) =>
          getGreen(x + (offset * (x - center[0])) / length, y + (offset * (y - center[1])) / length);
        return Math.min(...[-1.5, -1, -0.5, 0, 0.5, 1, 1.5].map(getShade)) < Math.min(getShade(-4), getShade(4)) - 30;
      };
      return points.filter(isOnContour).length / points.length;
    },
    { points, center: toPage(mean) },
  );
}

test("the page opens playing, and the posterior follows a dragged point", async (t) => {
  const view = await openDemo(t, { deviceScaleFactor: 2 });
  const { page, figure, getResults, waitUntil, seek } = view;
  await waitUntil((element) => element.step >= 2);
  await seek(5);
  const before = await getResults();
  assert.equal(before.n, 5);
  assertPosterior(before);

  const toPage = await view.calibratePanel("data");
  await page.mouse.move(...toPage(before.data.map((column) => column[4])));
  await page.mouse.down();
  await page.mouse.move(...toPage([90, 100]), { steps: 4 });
  await page.waitForTimeout(100);
  const during = await getResults();
  await page.mouse.up();
  assert.ok(Math.hypot(during.data[0][4] - 90, during.data[1][4] - 100) < 2, `the point moved to ${during.data}`);
  assert.deepEqual(during.data[0].slice(0, 4), before.data[0].slice(0, 4));
  assertPosterior(during);
  await seek(5);
  assert.ok((await measureContourCoverage(view, "posterior", during.posterior, 0.95)) > 0.7);

  await figure.getByRole("button", { name: "Undo" }).click();
  assert.deepEqual(await getResults(), before);
  await figure.getByRole("button", { name: "Redo" }).click();
  assert.deepEqual(await getResults(), during);

  await page.waitForFunction(() => location.hash.length > 1);
  await page.waitForTimeout(600);
  await page.reload();
  assert.deepEqual(await getResults(), during);
});

test("Old Faithful loads, with a data-dependent prior and contours that match the results", async (t) => {
  const view = await openDemo(t, { deviceScaleFactor: 2 });
  const path = resolveRepositoryPath("crates/bayescope-demos/data/old-faithful.csv");
  const text = readFileSync(path, "utf8");
  await view.figure.evaluate((element, text) => element.load(new File([text], "old-faithful.csv")), text);
  const rows = text
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").map(Number));
  const loaded = await view.getResults();
  assert.deepEqual(
    loaded.data,
    [0, 1].map((column) => rows.map((row) => row[column])),
  );
  assertPosterior(loaded);
  assert.ok(Math.abs(loaded.posterior.mean[0] - 3.4878) < 1e-3 && Math.abs(loaded.posterior.mean[1] - 70.897) < 1e-2);
  await view.figure.getByText("chose to suit these data").waitFor();

  await view.getStage("data").scrollIntoViewIfNeeded();
  for (const panel of ["posterior", "predictive"]) {
    assert.ok((await measureContourCoverage(view, panel, loaded[panel], 0.95)) > 0.7, panel);
    assert.ok((await measureContourCoverage(view, panel, loaded[panel], 0.9)) < 0.3, `${panel} has no contour of 90%`);
  }
});

test("a click adds a point, a right click removes it, and the means can be dragged", async (t) => {
  const { page, getResults, calibratePanel, seek } = await openDemo(t);
  await seek(0);
  const toPage = await calibratePanel("data");
  await page.mouse.click(...toPage([-50, 90]));
  const { data } = await getResults();
  assert.ok(data[0].length === 1 && Math.hypot(data[0][0] + 50, data[1][0] - 90) < 2);
  await seek(1);
  await page.mouse.click(...toPage([-50, 90]), { button: "right" });
  assert.equal((await getResults()).n, 0);

  async function drag(from, to) {
    await page.mouse.move(...toPage(from));
    await page.mouse.down();
    await page.mouse.move(...toPage(to), { steps: 3 });
    await page.mouse.up();
    await seek(300);
    return getResults();
  }
  await seek(0);
  const { prior } = (await drag([0, 0], [80, 10])).model;
  assert.ok(Math.hypot(prior.mean[0] - 80, prior.mean[1] - 10) < 2);
  const { posterior } = await drag([25, 50], [-30, 80]);
  assert.ok(Math.hypot(posterior.mean[0] + 30, posterior.mean[1] - 80) < 8);
});

test("the keyboard adds, moves and removes a point, and controls the timeline", async (t) => {
  const { page, figure, getStage, getResults, waitUntil, seek } = await openDemo(t);
  await seek(0);
  const pressKeys = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key, { delay: 40 });
    await page.waitForTimeout(150);
  };
  await getStage("data").focus();
  await pressKeys("Shift+ArrowRight", "Shift+ArrowRight", "Enter");
  await waitUntil((element) => element.step === 1);
  const added = (await getResults()).data;
  await pressKeys("Enter", "Shift+ArrowUp", "Enter");
  const moved = (await getResults()).data;
  assert.ok(moved[0][0] === added[0][0] && moved[1][0] > added[1][0] + 5, `${added} became ${moved}`);
  await pressKeys("Delete");
  await waitUntil((element) => element.steps === 300);

  await figure.getByRole("slider", { name: "Timeline" }).focus();
  await pressKeys("ArrowRight", "ArrowRight");
  await waitUntil((element) => element.step === 2);
  await pressKeys("End");
  await waitUntil((element) => element.step === 300);
});

test("a finger adds a point by a tap, and scrolls the page by a swipe", async (t) => {
  const { page, getStage, waitUntil, seek } = await openDemo(t, {
    viewport: { width: 360, height: 640 },
    hasTouch: true,
  });
  await seek(0);
  await getStage("data").tap({ position: { x: 80, y: 40 } });
  await waitUntil((element) => element.steps === 301);
  const [{ x, y }, top] = [await getStage("data").boundingBox(), await page.evaluate(() => scrollY)];
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: x + 260, y: y + 200 });
  for (const distance of [20, 60, 120]) await touch("touchMove", { x: x + 260, y: y + 200 - distance });
  await touch("touchEnd");
  await page.waitForFunction((top) => scrollY > top + 40, top);
  await waitUntil((element) => element.steps === 301);
});

test("an invalid value is explained beside its control, and the last frame stays", async (t) => {
  const { figure, getStage, getResults, seek } = await openDemo(t);
  await seek(20);
  const captureCanvas = () =>
    getStage("posterior")
      .locator("canvas")
      .evaluate((canvas) => canvas.toDataURL());
  const before = [await getResults(), await captureCanvas()];
  const control = figure.locator("[data-control=prior-covariance]");
  const box = control.getByRole("textbox").nth(1);
  for (const [typed, message] of [
    ["20000", "positive definite"],
    ["", "empty"],
    ["wide", "“wide” is not a number"],
  ]) {
    await box.fill(typed);
    await box.press("Enter");
    await control.getByRole("alert").getByText(message).waitFor();
    assert.deepEqual([await getResults(), await captureCanvas()], before);
  }
  await box.fill("0");
  await box.press("Enter");

  await control.getByRole("button").click();
  await control.getByRole("textbox").first().fill("０．５");
  await control.getByRole("textbox").first().press("Enter");
  assert.ok(Math.abs((await getResults()).model.prior.precision[0][0] - 0.5) < 1e-15);
});

test("a presenter steps with a remote, and plays with the space bar", async (t) => {
  const { page, figure, waitUntil, seek } = await openDemo(t, { reducedMotion: "reduce" });
  await seek(10);
  await figure.getByRole("button", { name: "Present" }).click();
  for (const key of ["PageDown", "PageDown", "ArrowRight", "PageUp"]) await page.keyboard.press(key);
  await waitUntil((element) => element.step === 12);
  await page.keyboard.press("Space");
  await waitUntil((element) => element.playing);
});

test("a script's calls take effect in order, and none is left waiting by a removal", async (t) => {
  const { figure } = await openDemo(t);
  const actual = await figure.evaluate(async (element) => {
    await Promise.all([element.seek(5), element.play()]);
    const playing = [element.playing];
    await Promise.all([element.play(), element.seek(5)]);
    playing.push(element.playing);
    element.remove();
    await new Promise((resolve) => setTimeout(resolve));
    const errorName = await element.results().catch(({ name }) => name);
    document.body.append(element);
    await element.ready;
    return [playing, errorName, element.steps];
  });
  assert.deepEqual(actual, [[true, false], "AbortError", 300]);
});

test("a slow response shows a progress bar, with or without a frame so far", { timeout: 60_000 }, async (t) => {
  const { figure } = await openDemo(t, { reducedMotion: "reduce", initScript: holdPrefetch });
  const actual = await figure.evaluate(async (element) => {
    // The lesson's other figures share the worker.
    for (const other of document.querySelectorAll(".small-figure")) other.remove();
    const { postMessage } = Worker.prototype;
    let gate = Promise.resolve();
    Worker.prototype.postMessage = function (...parts) {
      gate.then(() => postMessage.apply(this, parts));
    };
    const getProgressBar = () => element.shadowRoot.querySelector("progress");
    const waitUntil = async (condition) => {
      while (!condition()) await new Promise(requestAnimationFrame);
    };
    let release;
    const blockMessages = () => {
      gate = new Promise((resolve) => {
        release = resolve;
      });
    };
    const getBarAfter = async (parentClass, operation) => {
      await waitUntil(() => getProgressBar()?.parentElement.className === parentClass);
      release();
      await operation;
      return getProgressBar();
    };
    blockMessages();
    const seeking = await getBarAfter("timeline", element.seek(7));
    const delayed = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request, ...rest) {
      if (request.method === "setColors") {
        blockMessages();
        Worker.prototype.postMessage = delayed;
      }
      delayed.call(this, request, ...rest);
    };
    element.setAttribute("demo", "bernoulli");
    return [seeking, await getBarAfter("transition", element.ready)];
  });
  assert.deepEqual(actual, [null, null]);
});

test("a long wait made of quick responses shows a progress bar too", async (t) => {
  const { figure } = await openDemo(t, { reducedMotion: "reduce", initScript: holdPrefetch });
  const actual = await figure.evaluate(async (element) => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request, ...rest) {
      const send = () => postMessage.call(this, request, ...rest);
      if (["open", "frame"].includes(request.method)) setTimeout(send, 190);
      else send();
    };
    const isProgressVisible = () =>
      Boolean(element.shadowRoot.querySelector("progress")?.checkVisibility({ opacityProperty: true }));
    let whileLoading = false;
    setInterval(() => (whileLoading ||= isProgressVisible()), 10);
    element.setAttribute("demo", "mv-gaussian");
    await element.ready;
    return { whileLoading, afterwards: isProgressVisible() };
  });
  assert.deepEqual(actual, { whileLoading: true, afterwards: false });
});

test("a canvas has exactly the screen's pixels, whatever its panel's width", async (t) => {
  const { figure } = await openDemo(t, { viewport: { width: 1111, height: 900 }, deviceScaleFactor: 2 });
  const differences = await figure
    .locator(".stage canvas")
    .evaluateAll((all) => all.map((canvas) => canvas.width - 2 * canvas.getBoundingClientRect().width));
  assert.deepEqual(differences, [0, 0, 0, 0]);
});
