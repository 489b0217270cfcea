// The figure's arrangement: cause and effect on one screen, touch, and small figures with a coin or a die.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => Promise.all([browser.close(), server.close()]));

const PHONE = { width: 390, height: 720 };

async function openFigure(t, attributes, options = {}) {
  const page = await openWatchedPage(t, browser, {
    viewport: PHONE,
    locale: "en",
    reducedMotion: "reduce",
    ...options,
  });
  await page.goto(server.url);
  await page.addScriptTag({ url: "/dist/element.js", type: "module" });
  const show = (newAttributes) =>
    page.evaluate(async (markup) => {
      document.body.innerHTML = `<bayescope-demo ${markup}></bayescope-demo><div style="height:100vh"></div>`;
      await document.body.firstChild.ready;
    }, newAttributes);
  await show(attributes);
  const figure = page.locator("bayescope-demo");
  const getStage = (panel) => figure.locator(`[data-panel=${panel}] .stage`);
  const waitForStep = (step) => page.waitForFunction((step) => document.body.firstChild.step === step, step);
  const getData = () => figure.evaluate(async (element) => (await element.results()).data.map((column) => [...column]));
  return { page, figure, show, getStage, waitForStep, getData };
}

/** Whether the element is the frontmost one near both its top and its bottom edge. */
const isUncovered = (locator) =>
  locator.evaluate((node) => {
    const { left, top, bottom, width } = node.getBoundingClientRect();
    return [top + 3, bottom - 3].every((y) => node.contains(node.getRootNode().elementFromPoint(left + width / 2, y)));
  });

test("the data and the posterior stay in view for every slider, at each size and in Present", async (t) => {
  const { page, figure, getStage } = await openFigure(t, 'demo="bernoulli"');
  await figure.getByRole("button", { name: "All settings" }).click();
  await figure.locator(".expanded").waitFor();
  for (const [width, height, mode] of [
    [320, 720],
    [390, 720],
    [740, 360],
    [768, 900],
    [1280, 720],
    [1280, 720, "present"],
  ]) {
    if (mode) await figure.getByRole("button", { name: "Present" }).click();
    else await page.setViewportSize({ width, height });
    await page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
    const sliders = await figure.locator(".control [type=range]").all();
    assert.ok(sliders.length >= 4);
    // The keyboard goes up the list, which scrolls each slider toward the scene.
    await page.keyboard.press("Tab");
    for (const slider of sliders.reverse()) {
      await slider.focus();
      const actual = await Promise.all([slider, getStage("data"), getStage("posterior")].map(isUncovered));
      assert.deepEqual(actual, [true, true, true], `${width} × ${height}, ${await slider.getAttribute("aria-label")}`);
    }
    const [data, posterior] = await Promise.all(["data", "posterior"].map((id) => getStage(id).boundingBox()));
    assert.ok(posterior.width * posterior.height > data.width * data.height);
    const scrollingClasses = await figure
      .locator(".figure, .figure > *, .workspace > *")
      .evaluateAll((nodes) =>
        [document.documentElement, ...nodes]
          .filter((node) => node.scrollWidth > node.clientWidth + 6)
          .map((node) => node.className),
      );
    assert.deepEqual(scrollingClasses, [], `${width} px`);
  }
});

test("on a phone, tabs switch the second panel, diagnostics unfold, and a step can be typed", async (t) => {
  const { figure, getStage, waitForStep } = await openFigure(t, 'demo="bernoulli"');
  const listPanels = () =>
    figure.locator("[data-panel]").evaluateAll((nodes) => nodes.map((node) => node.dataset.panel));
  assert.deepEqual(await listPanels(), ["data", "posterior"]);
  assert.equal(await figure.getByRole("combobox", { name: "Presets" }).locator(":checked").innerText(), "Default");
  await figure.getByRole("button", { name: "Predictive", exact: true }).press("Enter");
  assert.equal(await figure.locator(":focus").innerText(), "Predictive");
  await figure.getByText("Diagnostics").click();
  await getStage("divergence").locator("canvas[width]").waitFor();
  assert.deepEqual(await listPanels(), ["predictive", "posterior", "divergence", "evidence"]);

  const stepInput = figure.getByRole("spinbutton", { name: "Step" });
  for (const [typed, expected] of [
    ["37", 37],
    ["", 37],
    ["5000", 100],
    ["-2", 0],
  ]) {
    await stepInput.fill(typed);
    await stepInput.press("Enter");
    await waitForStep(expected);
    assert.equal(await stepInput.inputValue(), String(expected));
  }
});

test("a swipe that starts on a point scrolls, and a finger that rests or moves sideways drags it", async (t) => {
  const { page, getStage, waitForStep, getData } = await openFigure(t, 'demo="mv-gaussian-mean"', { hasTouch: true });
  const devtools = await page.context().newCDPSession(page);
  const offset = { x: 300, y: 50 };
  async function touchPoint([dx, dy], beforeMoving) {
    const { x, y } = await getStage("data").boundingBox();
    const send = (type, ...fractions) =>
      devtools.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: fractions.map((part) => ({ x: x + offset.x + part * dx, y: y + offset.y + part * dy })),
      });
    // Sent together, so that a slow machine does not turn a swipe into a hold.
    const start = send("touchStart", 0);
    if (beforeMoving) await beforeMoving();
    await Promise.all([start, send("touchMove", 0.5)]);
    await send("touchMove", 1);
    await send("touchEnd");
    return getData();
  }
  await getStage("data").tap({ position: offset });
  await waitForStep(1);
  const added = await getData();

  const movedLeft = await touchPoint([-40, 0]);
  assert.ok(movedLeft[0][0] < added[0][0] - 5, `${added} became ${movedLeft}`);
  offset.x -= 40;
  const waitForPickUp = () => getStage("data").and(page.locator("[style*=grabbing]")).waitFor();
  const movedDown = await touchPoint([0, 40], waitForPickUp);
  assert.ok(movedDown[1][0] < movedLeft[1][0] - 5, `${movedLeft} became ${movedDown}`);
  offset.y += 40;
  assert.equal(await page.evaluate(() => scrollY), 0);

  assert.deepEqual(await touchPoint([0, -80]), movedDown);
  await page.waitForFunction(() => scrollY > 20);
});

test("a coin or a die shows and announces the scene's next observation, in a figure of constant height", async (t) => {
  const style = "display:grid;min-height:660px;--bayescope-plot-height:120px";
  const { figure, show, getStage, waitForStep, getData } = await openFigure(
    t,
    `demo="bernoulli" parameters='{"n":3}' panels="data,posterior" controls="observe,share" style="${style}"`,
  );
  const result = figure.locator(".observer [role=status]");
  assert.ok((await getStage("posterior").boundingBox()).height > 150, "the plots fill the host");
  for (const step of [1, 2, 3, 4]) {
    await figure.getByRole("button", { name: "Flip the coin" }).click();
    await result.getByText(`Flip ${step}:`).waitFor();
    const outcome = (await getData())[0][step - 1];
    assert.equal(await result.innerText(), `Flip ${step}: ${outcome ? "heads" : "tails"}`);
    assert.equal((await figure.locator(".face").textContent()).trim(), outcome ? "H" : "T");
    assert.equal((await figure.boundingBox()).height, 660);
  }
  assert.equal(await figure.locator(".face").evaluate((face) => face.getAnimations().length), 0);
  await figure.getByRole("button", { name: "10 times" }).click();
  await waitForStep(14);
  await figure.getByRole("button", { name: "Start again" }).click();
  await waitForStep(0);
  assert.ok((await figure.locator("button, a, input, select").count()) <= 6);

  await show('demo="categorical" panels="data" controls="observe"');
  await figure.getByRole("button", { name: "Roll the die" }).click();
  await result.getByText("Roll 1:").waitFor();
  assert.equal(await figure.locator(".pip").count(), (await getData())[0][0] + 1);
});

test("the tabs of panels with long titles are whole on a phone", async (t) => {
  const { figure, show } = await openFigure(t, 'demo="ab-test"', { viewport: { width: 360, height: 720 } });
  const listTabs = () =>
    figure
      .locator(".tabs button")
      .evaluateAll((tabs) => tabs.map((tab) => tab.scrollWidth > tab.clientWidth || tab.textContent));
  assert.deepEqual(await listTabs(), ["Difference", "P(B > A) as data arrive"]);
  await show('demo="linear-regression"');
  assert.deepEqual(await listTabs(), ["Data", "Predictive", "Evidence", "Prior"]);
});
