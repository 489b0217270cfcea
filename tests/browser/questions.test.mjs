// Analysis tasks done on the page with no code, under default settings. Reference values are from SciPy.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

const DEMOS = ["gaussian", "linear-regression", "bernoulli", "poisson"];
const server = await startServer({
  pages: {
    "/": `<!doctype html><html lang="en"><meta charset="utf-8"><script type="module" src="/dist/element.js"></script>
      ${DEMOS.map((demo) => `<bayescope-demo demo="${demo}"></bayescope-demo>`).join("")}`,
  },
});
const browser = await launchChromium();
const page = await browser.newPage({ reducedMotion: "reduce", locale: "en", viewport: { width: 1280, height: 1100 } });
const pageErrors = [];
page.on("pageerror", (error) => pageErrors.push(error));
await page.goto(server.url);
after(async () => {
  await Promise.all([browser.close(), server.close()]);
  assert.deepEqual(pageErrors, []);
});

async function openFigure(demo) {
  const figure = page.locator(`bayescope-demo[demo=${demo}]`);
  await figure.scrollIntoViewIfNeeded();
  await figure.evaluate((element) => element.ready);
  const getBox = (name) => figure.getByRole("textbox", { name, exact: true });
  return {
    figure,
    getBox,
    click: (name) => figure.getByRole("button", { name, exact: true }).click(),
    select: (name, label) => figure.getByRole("combobox", { name, exact: true }).selectOption({ label }),
    /** Types into each named box, and presses Enter in the last. */
    async enterValues(texts) {
      for (const [name, text] of Object.entries(texts)) await getBox(name).fill(text);
      await page.keyboard.press("Enter");
    },
    waitForText: (selector, text) => figure.locator(selector).filter({ hasText: text }).first().waitFor(),
    getResults: () => figure.evaluate((element) => element.results()),
  };
}

const assertClose = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual}, expected ${expected} ± ${tolerance}`);

test("the probability that Michelson's mean exceeds 792", async () => {
  const { figure, click, select, enterValues, waitForText, getResults } = await openFigure("gaussian");
  await select("Data", "Speed of light");
  await waitForText(".status", "100 observations");
  await click("Ask a question");
  await enterValues({ Threshold: "792" });
  await waitForText("output.answer", /= 1 − [\d.]+×10⁻¹²/);
  const { question } = await getResults();
  assert.deepEqual([question.quantity, question.relation, question.threshold], ["mean", "above", 792]);
  // The one-sided t-test gives 6.9e-12. The default prior adds three degrees of freedom.
  assertClose(question.complement, 6.9e-12, 1.5e-12);
  await figure.locator("[data-panel=question] canvas").first().waitFor();
});

test("a posterior from n, the mean and the standard deviation", async () => {
  const { click, enterValues, waitForText, getResults } = await openFigure("gaussian");
  await click("Type a summary");
  await enterValues({ "Number of observations": "100", Mean: "852.4", "Standard deviation": "-79" });
  await waitForText(".validation-error", "Standard deviation must be from 0");
  await enterValues({ "Standard deviation": "79" });
  await waitForText(".caption", "A summary of 100 observations, with mean 852.4 and standard deviation 79.");
  const { summary, intervals } = await getResults();
  assert.deepEqual(summary, { n: 100, mean: 852.4, sd: 79 });
  assertClose(intervals[0].low, 836.7247, 0.01);
  assertClose(intervals[0].high, 868.0753, 0.01);
});

test("the slope of stopping distance on speed, with its interval, and a prediction", async () => {
  const { click, select, enterValues, waitForText, getResults } = await openFigure("linear-regression");
  await select("Data", "Stopping distances");
  await waitForText(".status", "50 observations");
  await click("Ask a question");
  await select("Quantity to ask about", "slope");
  await waitForText("output.estimate", /^3\.\d+ \(95%: 3\.\d+ to 4\.\d+\)/);
  const { question } = await getResults();
  // Least squares gives 3.932, from 3.097 to 4.768. The default prior shrinks it slightly.
  assertClose(question.mean, 3.932, 0.06);
  assertClose(question.high - question.low, 4.768 - 3.097, 0.03);

  await select("Quantity to ask about", "next distance (ft) at 15");
  await enterValues({ "The x at which to predict": "20" });
  await waitForText(".caption", "P(next distance (ft) at 20 >");
  assertClose((await getResults()).question.mean, -17.579 + 20 * 3.9324, 0.3);
});

test("a prior with 90 % between 0.1 and 0.3, then data, then a dragged threshold", async () => {
  const { figure, click, getBox, enterValues, waitForText, getResults } = await openFigure("bernoulli");
  await click("State a prior");
  await enterValues({ "Lower end": "0.3", "Upper end": "0.1" });
  await waitForText(".validation-error", "Upper end: This must be greater than 0.3.");
  await enterValues({ "Lower end": "0.1", "Upper end": "0.3" });
  await click("Type a summary");
  await enterValues({ Trials: "20", Successes: "7" });
  await waitForText(".status", "20 observations");
  const { model, posterior } = await getResults();
  assertClose(model.prior.a, 7.7197134, 1e-6);
  assertClose(model.prior.b, 32.6506457, 1e-6);
  assert.deepEqual([posterior.a, posterior.b], [model.prior.a + 7, model.prior.b + 13]);

  await click("Ask a question");
  const initialThreshold = Number(await getBox("Threshold").inputValue());
  await figure.locator("[data-panel=posterior] .stage").focus();
  for (const key of ["n", "Enter", "Shift+ArrowRight", "Enter"]) {
    await page.keyboard.press(key);
    await getResults();
  }
  const { question } = await getResults();
  assert.ok(question.threshold > initialThreshold, `${question.threshold} must exceed ${initialThreshold}`);
  await waitForText(".caption", `> ${question.threshold})`);
});

test("a frequency table, a reference prior, and clearing the data", async () => {
  const { click, select, getBox, waitForText, getResults } = await openFigure("poisson");
  await click("Type a summary");
  await select("Kind of summary", "A value and its frequency on each line");
  await getBox("A value and its frequency on each line").fill("0 109\n1\t65\n2, 22\n3,3\n4 1\n");
  await click("Apply");
  await waitForText(".status", "200 observations");
  await click("State a prior");
  await click("Reference prior");
  await waitForText("[aria-pressed=true]", "Reference prior");
  const { posterior } = await getResults();
  assert.equal(posterior.shape, 122.5);
  assertClose(posterior.rate, 200, 1e-5);

  await click("Clear the data");
  await waitForText(".status", "No data yet");
  assert.equal((await getResults()).n, 0);
});
