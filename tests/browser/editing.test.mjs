// What the user set, typed or was sent stays as it is: through data, undo, history, reloads and a host's shortcuts.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { openSession } from "../support/engine.mjs";
import { startServer } from "../support/server.mjs";

const FLIPS = "H H H H H H H T T T";
const FLIPS_CSV = `flip\n${FLIPS.replaceAll(" ", "\n")}`;

function createBetaLink(a, b) {
  const session = openSession("bernoulli");
  session.set("prior-a", 0, Float64Array.of(a), false, false);
  session.set("prior-b", 0, Float64Array.of(b), false, false);
  return session.link(0, "", true);
}

const createEmbedPage = (attributes) => `<!doctype html><html lang="en"><meta charset="utf-8">
  <script type="module" src="/dist/element.js"></script><bayescope-demo ${attributes}></bayescope-demo>`;
const server = await startServer({
  withProse: true,
  pages: {
    "/bernoulli": createEmbedPage('demo="bernoulli"'),
    "/gaussian": createEmbedPage('demo="gaussian" controls="all numbers"'),
    "/scene": createEmbedPage(`scene="${createBetaLink(2, 2)}"`),
    "/scene-src": createEmbedPage(`scene="${createBetaLink(2, 2)}" src="/flips.csv"`),
  },
  intercept: ({ url }, response) => url === "/flips.csv" && response.end(FLIPS_CSV),
});
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

async function openPage(t, path) {
  const options = { reducedMotion: "reduce", locale: "en", viewport: { width: 1280, height: 1100 } };
  const page = await openWatchedPage(t, browser, options);
  const figure = page.locator("bayescope-demo:not(.small-figure)").first();
  const goTo = (url) => page.goto(server.url + url).then(() => figure.evaluate((element) => element.ready));
  const getBox = (key) => figure.locator(`[data-control=${key}] [type=text]`);
  await goTo(path);
  return {
    page,
    figure,
    goTo,
    getBox,
    click: (name) => figure.getByRole("button", { name, exact: true }).click(),
    enterValue: (key, text) =>
      getBox(key)
        .fill(text)
        .then(() => getBox(key).press("Enter")),
    getPrior: () =>
      figure.evaluate(async (element) => (await element.results()).model.prior).then(({ a, b }) => [a, b]),
    getFinalPosterior: () =>
      figure.evaluate(async (element) => {
        await element.ready;
        await element.seek(element.steps);
        const { a, b } = (await element.results()).posterior;
        return [a, b];
      }),
    load: (text) => figure.evaluate((element, text) => element.load(new File([text], "table.csv")), text),
  };
}

test("a prior that the user or the author set survives data, and one button scales it", async (t) => {
  const { page, figure, goTo, click, enterValue, getFinalPosterior, load } = await openPage(t, "bernoulli");
  for (const key of ["prior-a", "prior-b"]) await enterValue(key, "2");
  await click("Type or paste values");
  await figure.locator("textarea").fill(FLIPS);
  await click("Use these values");
  const scaleButton = figure.locator(".notes button");
  await scaleButton.waitFor();
  assert.deepEqual(await getFinalPosterior(), [9, 5]);
  await scaleButton.click();
  await scaleButton.waitFor({ state: "detached" });
  assert.deepEqual(await getFinalPosterior(), [8, 4]);
  await page.keyboard.press("Control+z");
  assert.deepEqual(await getFinalPosterior(), [9, 5]);

  await goTo("scene");
  await load(FLIPS_CSV);
  assert.deepEqual(await getFinalPosterior(), [9, 5]);
  await goTo("scene-src");
  assert.deepEqual(await getFinalPosterior(), [9, 5]);
});

test("data that came in a link stay in the Data menu", async (t) => {
  const session = openSession("bernoulli");
  session.load(["flip"], [], [Float64Array.of(1, 1, 1, 0)]);
  const { figure, load, getFinalPosterior } = await openPage(t, `dist/bernoulli/#${session.link(4, "", true)}`);
  const menu = figure.locator(".source select");
  await menu.selectOption("simulated");
  await load(FLIPS_CSV);
  await menu.selectOption({ label: "Data from the link" });
  assert.deepEqual(await getFinalPosterior(), [4, 2]);
  await menu.selectOption({ label: "Your data" });
  assert.deepEqual(await getFinalPosterior(), [8, 4]);
});

test("a reload right after a change, and Back from a heading, lose nothing", async (t) => {
  const { page, figure, enterValue, getPrior } = await openPage(t, "dist/bernoulli/");
  const jumpToHeading = () => page.locator(".section-links a").first().click();
  const goBack = () =>
    page.evaluate(() => {
      history.back();
      return new Promise((resolve) => addEventListener("popstate", () => setTimeout(resolve)));
    });
  for (const value of [3, 4]) {
    await jumpToHeading();
    await enterValue("prior-a", String(value));
    await goBack();
    assert.deepEqual(await getPrior(), [value, 1]);
  }

  // The second change comes too soon after the first to reach the URL.
  const reloaded = page.waitForEvent("load");
  await figure.evaluate(async (element) => {
    const box = element.shadowRoot.querySelector("[data-control=prior-b] [type=text]");
    for (const value of [5, 6]) {
      box.value = value;
      for (const type of ["input", "change"]) box.dispatchEvent(new Event(type));
      await element.seek(value);
    }
    setTimeout(() => location.reload());
  });
  await reloaded;
  assert.deepEqual(await getPrior(), [4, 6]);
  assert.equal(await figure.evaluate((element) => element.step), 6);

  await page.locator("a[data-scene]", { hasText: "See it in the workbench" }).dispatchEvent("click");
  assert.notDeepEqual(await getPrior(), [4, 6]);
  await goBack();
  assert.deepEqual(await getPrior(), [4, 6]);
});

test("a number box and its slider agree with the figure, at zero and through undo", async (t) => {
  const { page, figure, getBox, enterValue, getPrior } = await openPage(t, "bernoulli");
  const waitForText = (key, text) =>
    getBox(key).evaluate(async (box, text) => {
      while (box.value !== text) await new Promise(requestAnimationFrame);
    }, text);
  await enterValue("n", "0");
  await page.waitForFunction(() => document.querySelector("bayescope-demo:not(.small-figure)").steps === 0);
  const slider = figure.locator("[data-control=n] [type=range]");
  assert.equal(await slider.inputValue(), "0");
  for (const [key, count] of [
    ["ArrowRight", 1],
    ["ArrowRight", 2],
    ["ArrowLeft", 1],
    ["ArrowLeft", 0],
  ]) {
    await slider.press(key);
    assert.equal(await figure.evaluate((element) => element.results().then(() => element.steps)), count);
  }

  await enterValue("prior-a", "7");
  assert.deepEqual(await getPrior(), [7, 1]);
  await page.keyboard.type("5");
  for (const [key, expected] of [
    ["Control+z", 7],
    ["Control+z", 1],
    ["Control+Shift+z", 7],
  ]) {
    await page.keyboard.press(key);
    assert.deepEqual(await getPrior(), [expected, 1]);
    await waitForText("prior-a", String(expected));
  }
});

test("in Present, Space and the remote drive the timeline after any click", async (t) => {
  const { page, figure, click, getBox } = await openPage(t, "dist/mv-gaussian-mean/");
  await click("Present");
  const getState = () => figure.evaluate(({ step, steps, playing }) => ({ step, steps, playing }));
  const targets = [".caption", ".chip", ".stage", ".segments button", "summary", ".control [type=range]"];
  for (const target of [...targets.map((selector) => figure.locator(selector).first()), getBox("n")]) {
    await target.click();
    await figure.evaluate((element) => element.seek(3));
    const { steps } = await getState();
    for (const key of ["PageDown", "ArrowRight", "ArrowRight", "PageUp"]) await page.keyboard.press(key);
    assert.deepEqual(await getState(), { step: 5, steps, playing: false }, String(target));
    await page.keyboard.press("Space");
    assert.equal((await getState()).playing, true, String(target));
    await page.keyboard.press("Space");
    await figure.evaluate((element) => element.results());
    const { step, ...paused } = await getState();
    assert.deepEqual([paused, step >= 5], [{ steps, playing: false }, true], String(target));
  }
  await page.keyboard.press("Escape");
  await figure.locator(".presenting").waitFor({ state: "detached" });
});

test("the host page's shortcuts get no key that is typed in the figure", async (t) => {
  const { page, figure, click, getBox } = await openPage(t, "bernoulli");
  await page.evaluate(() => {
    window.received = [];
    for (const type of ["keydown", "keypress", "keyup"]) {
      document.addEventListener(type, ({ key }) => received.push(`${type} ${key}`));
    }
  });
  await click("Type or paste values");
  const controls = ["textarea", ".timeline input", ".stage"].map((selector) => figure.locator(selector).first());
  for (const control of [...controls, getBox("prior-a")]) {
    await control.focus();
    for (const key of ["f", "s", "/", ".", "Space", "ArrowRight", "Home"]) await page.keyboard.press(key);
  }
  await figure.locator(".play").focus();
  for (const key of ["Space", "PageDown"]) await page.keyboard.press(key);
  assert.deepEqual(await page.evaluate("received"), ["keydown PageDown", "keyup PageDown"]);
});

test("a column's name leaves the digits beside it in their order", async (t) => {
  const { figure, load } = await openPage(t, "gaussian");
  for (const name of ["a\u202eb", "גובה"]) {
    await load(`${name}\n101\n112\n123\n134`);
    await figure.locator(".stage").first().focus();
    await figure.locator(".tooltip p").first().waitFor();
    const reordered = await figure.locator(".tooltip p, .caption, dd, dt").evaluateAll((nodes) =>
      nodes
        .filter((node) => {
          const characters = [...node.childNodes]
            .filter(({ nodeType }) => nodeType === Node.TEXT_NODE)
            .flatMap((text) => [...text.data.matchAll(/[\d:ab]|ג/g)].map(({ index }) => ({ text, index })));
          const boxes = characters.map(({ text, index }) => {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + 1);
            return range.getBoundingClientRect();
          });
          return boxes.some(
            (box, index) => index > 0 && box.top < boxes[index - 1].bottom - 5 && box.left < boxes[index - 1].left,
          );
        })
        .map(({ textContent }) => textContent),
    );
    assert.deepEqual(reordered, []);
    assert.ok((await figure.locator(".tooltip").first().textContent()).includes(name.replace("\u202e", "")));
    assert.doesNotMatch(await figure.evaluate(async (element) => (await element.export("svg")).text()), /\u202e/);
  }
});
