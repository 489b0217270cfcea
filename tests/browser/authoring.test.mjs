// What an author sets by name: attributes, methods, custom properties, exercises, and the snippets that reproduce them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { openLink, openSession } from "../support/engine.mjs";
import { findFigure, getResultsAt, SITE, startHosts } from "../support/hosts.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

const { open, close } = await startHosts((request, response) => {
  if (request.url === "/three.csv") response.end("a,b,c\n1,20,300\n2,10,500\n4,30,100\n3,50,200\n");
});
after(close);

const assertClose = (actual, expected) =>
  assert.ok(Math.abs(actual - expected) <= 1e-10 * Math.abs(expected), `${actual} is not ${expected}`);

/** The posterior over a Gaussian's mean. */
function computePosterior(values, noisePrecision, priorMean, priorPrecision) {
  const precision = priorPrecision + values.length * noisePrecision;
  return {
    mean: (priorPrecision * priorMean + noisePrecision * values.reduce((a, b) => a + b)) / precision,
    precision,
  };
}

/** Replaces the page's figure, and resolves to the message with which `ready` rejects, if it does. */
const replaceFigure = (page, attributes) =>
  page.evaluate((entries) => {
    const figure = document.createElement("bayescope-demo");
    for (const [name, value] of entries) figure.setAttribute(name, value);
    document.body.replaceChildren(figure);
    return figure.ready.catch(({ message }) => message);
  }, Object.entries(attributes));

const exportText = (figure, format) =>
  figure.evaluate(async (element, name) => (await element.export(name)).text(), format);

async function openDialog(page) {
  await findFigure(page).getByRole("button", { name: "Share" }).click();
  return page.getByRole("dialog");
}

test("a post sets a prior from its prose, with its own data and labels, and quotes a live interval", async (context) => {
  const page = await open(context, "story");
  const figure = findFigure(page);
  const waitForInterval = (values) => {
    const { mean, precision } = computePosterior(values, 0.25, 30, 0.04);
    const ends = [-1, 1].map((sign) => (mean + (sign * 1.959964) / Math.sqrt(precision)).toFixed(2));
    return page.locator("output", { hasText: ends.join(" to ") }).waitFor();
  };
  await page.getByRole("button", { name: "30 ± 5" }).click();
  await waitForInterval([31.2, 28.4, 35.1, 33.0, 29.7]);
  assert.match(await exportText(figure, "svg"), /My &#60;commute&#62;.*mean of .?journey \(min\)/s);
  assert.doesNotMatch(await exportText(figure, "svg"), /earlier/);

  await context.test(
    "the Share dialog reproduces the figure, as a link and as readable attributes",
    async (subtest) => {
      const expected = await getResultsAt(figure, 4);
      const dialog = await openDialog(page);
      const linked = await open(subtest, await dialog.getByRole("textbox").inputValue());
      await dialog.getByRole("tab", { name: "Embed" }).click();
      await dialog.getByLabel("A script").check();
      await dialog.getByLabel("attributes that I can edit").check();
      await dialog.locator("bayescope-demo[parameters]").waitFor();
      const snippet = await dialog.getByLabel("HTML to paste").inputValue();
      await dialog.getByRole("button", { name: "Close" }).click();
      assert.match(snippet, /parameters='\{"prior-mean":30,"prior-precision":0.04,"precision":0.25\}'/);
      assert.doesNotMatch(snippet, /scene=/);
      const pasted = await open(subtest, "http://blog.test/");
      await pasted.setContent(snippet);
      await pasted.evaluate(() => customElements.whenDefined("bayescope-demo"));
      for (const copy of [linked, pasted].map(findFigure)) {
        assert.deepEqual(await getResultsAt(copy), expected);
        assert.equal(await copy.locator("[part=heading]").innerText(), "My <commute>");
        assert.deepEqual([await copy.locator(".panel").count(), await copy.locator(".control").count()], [2, 1]);
        assert.equal(await copy.getAttribute("labels"), "journey (min)");
      }
    },
  );

  await figure.evaluate((element) => element.setData([[1000, null, 1200]], { names: ["seconds"] }));
  await waitForInterval([1000, 1200]);
  assert.deepEqual(page.errors, []);
});

test("attributes and methods", async (context) => {
  const page = await open(context, "other-origin");
  const figure = findFigure(page);
  const getParameters = () => figure.evaluate((element) => element.getParameters());
  await getResultsAt(figure);

  await context.test("a change is one step of the history, and a rejected one changes nothing", async () => {
    await replaceFigure(page, { demo: "bernoulli", preset: "wrong-prior", parameters: '{"seed":3}', step: "50" });
    const initial = await getParameters();
    assert.deepEqual([initial["prior-a"], initial.seed, (await getResultsAt(figure)).n], [40, 3, 50]);
    const undo = figure.getByRole("button", { name: "Undo" });
    assert.equal(await undo.getAttribute("aria-disabled"), "true");
    await assert.rejects(
      figure.evaluate((element) => element.setParameters({ "prior-a": 2, "prior-b": -1 })),
      /prior-b.*greater than 0/,
    );
    assert.deepEqual(await getParameters(), initial);
    const { model } = await figure.evaluate((element) => {
      element.setParameters({ "prior-a": 2, "prior-b": 3 });
      return element.results();
    });
    assert.deepEqual([model.prior.a, model.prior.b], [2, 3]);
    await undo.click();
    assert.deepEqual(await getParameters(), initial);
  });

  await context.test("attributes are live", async () => {
    const setAttribute = (name, value) =>
      figure.evaluate((element, args) => element.setAttribute(...args), [name, value]);
    await figure.evaluate((element) => element.setParameters({ "prior-b": 7 }));
    await setAttribute("parameters", '{"seed":4,"prior-a":9}');
    await setAttribute("step", "20");
    const { model, n } = await figure.evaluate((element) => element.results());
    assert.deepEqual([model.prior.a, model.prior.b, n], [9, 7, 20]);
    await setAttribute("parameters", '{"seed":4}');
    assert.equal((await getParameters())["prior-a"], 40);
    await setAttribute("panels", "posteriour");
    await figure.locator(".error").getByText("data, posterior, predictive").waitFor();
    await setAttribute("panels", "posterior");
    await figure.locator(".error").waitFor({ state: "detached" });
    await setAttribute("heading", "Coins");
    await figure.getByText("Coins").waitFor();
  });

  await context.test("an unknown name is an error that lists the valid ones", async () => {
    for (const [attributes, pattern] of [
      [{ parameters: '{"alpha":1}' }, /alpha.*prior-a, prior-b/],
      [{ preset: "nope" }, /nope.*wrong-prior, never-seen/],
      [{ panels: "data,nope" }, /nope.*data, posterior/],
      [{ controls: "nope" }, /nope.*timeline.*prior-a/],
      [{ hide: "nope" }, /nope.*captions, notes/],
    ]) {
      assert.match(await replaceFigure(page, { demo: "bernoulli", ...attributes }), pattern);
      // The figure may still be fetching the message's string.
      await figure.locator(".error", { hasText: pattern }).waitFor();
    }
  });

  await context.test("parameters apply to the columns of src", async () => {
    const attributes = { src: "/three.csv", columns: "a,b,c", parameters: '{"prior-mean":[1,2,3]}', step: "2" };
    assert.equal(await replaceFigure(page, { demo: "mv-gaussian-mean", ...attributes }), undefined);
    const { model, n } = await getResultsAt(figure);
    assert.deepEqual([[...model.prior.mean], n], [[1, 2, 3], 2]);
  });

  await context.test(
    "loadScene always has a painted figure on screen, and keeps it if the link is damaged",
    async () => {
      const link = openSession("poisson").link(7, "", true);
      await assert.rejects(
        figure.evaluate((element, text) => element.loadScene(text), link.slice(0, -3)),
        /cut short/,
      );
      assert.equal((await getResultsAt(figure)).n, 2);
      const blankCount = await figure.evaluate(async (element, text) => {
        const isPainted = (canvas) => canvas.style.width && canvas.checkVisibility({ visibilityProperty: true });
        let count = 0;
        const observer = new MutationObserver(() => {
          if (![...element.shadowRoot.querySelectorAll(".stage > canvas")].some(isPainted)) count++;
        });
        observer.observe(element.shadowRoot, { childList: true, subtree: true });
        await element.loadScene(text);
        observer.disconnect();
        return count;
      }, `${SITE}poisson/#${link}`);
      const { model, n } = await getResultsAt(figure);
      assert.deepEqual([blankCount, model.kind, n, await figure.locator(".figure").count()], [0, "poisson", 7, 1]);
    },
  );

  await context.test("custom properties reach the canvas, the text and the exports", async () => {
    await page.addStyleTag({
      content: ".brand { --bayescope-posterior: rgb(0 128 128); --bayescope-paper: ivory; --bayescope-font: Georgia }",
    });
    await figure.evaluate((element) => element.classList.add("brand"));
    await page.waitForFunction(() => {
      const canvas = document.querySelector("bayescope-demo").shadowRoot.querySelector(".stage > canvas");
      return canvas.getContext("2d").getImageData(0, 0, 1, 1).data.join() === "255,255,240,255";
    });
    assert.equal(await figure.locator(".figure").evaluate((node) => getComputedStyle(node).fontFamily), "Georgia");
    const svg = await exportText(figure, "svg");
    for (const text of ["#008080", "#fffff0", "Georgia"]) assert.ok(svg.includes(text), text);
    assert.doesNotMatch(svg, /#6633cc/);
  });
  assert.deepEqual(page.errors, []);
});

test("homework hides its truth, survives a stray click, and is handed in as a link", async (context) => {
  const teacher = await open(context, `${SITE}embed/?demo=gaussian-mean&parameters={"true-mean":41.75,"n":9}&step=end`);
  const expected = await getResultsAt(findFigure(teacher));
  const dialog = await openDialog(teacher);
  for (const label of ["Lock the data", "Hide the truth", "Hide the answers"]) await dialog.getByLabel(label).check();
  const homework = await dialog.getByRole("textbox").inputValue();

  const student = await open(context, homework);
  const figure = student.locator("bayescope-demo[address]");
  await figure.getByText("The truth and the answers are hidden.").waitFor();
  const stage = figure.locator("[data-panel=data] .stage");
  await stage.click();
  await stage.press("Enter");
  await figure.getByRole("button", { name: "All settings" }).click();
  const answer = expected.posterior.mean.toFixed(1);
  const secrets = new RegExp(`41\\.75|${answer.replace(".", "\\.")}|True mean|>truth<`);
  assert.doesNotMatch(await figure.ariaSnapshot(), secrets);
  assert.doesNotMatch((await exportText(figure, "svg")).match(/<text.*?<\/text>/gs).join(), secrets);
  assert.doesNotMatch(await exportText(figure, "json"), /posterior/);
  const priorMean = figure.getByRole("textbox", { name: /^Prior mean/ });
  await priorMean.fill("35");
  await priorMean.press("Enter");

  const handedIn = openLink((await figure.evaluate((element) => element.link())).split("#")[1]);
  const { data, model } = handedIn.results(9);
  assert.deepEqual([[...data[0]], model.prior.mean], [expected.data[0], 35]);
  assert.deepEqual(Object.values(handedIn.metadata().exercise), [true, true, true, false]);

  await figure.getByRole("button", { name: "Reveal" }).click();
  await figure.getByRole("button", { name: "Hide again" }).waitFor();
  assert.match(await exportText(figure, "svg"), />truth</);
  assert.deepEqual(student.errors, []);
});

test("the notebook recipe shows a DataFrame with a prior", async (context) => {
  const readFile = (path) => readFileSync(resolveRepositoryPath(path), "utf8");
  const { cells } = JSON.parse(readFile("tests/fixtures/hosts/dataframe.ipynb"));
  for (const { source } of cells) assert.ok(readFile("docs/notebooks.md").includes(source.join("")));
  const page = await open(context, "http://blog.test/");
  await page.setContent(cells[1].outputs[0].data["text/html"].join("").replace("https://example.org/bayescope/", SITE));
  const figure = findFigure(page.frameLocator("iframe"));
  await figure.locator(".panel").first().waitFor();
  const { posterior, columnNames } = await getResultsAt(figure);
  const expected = computePosterior([31.2, 28.4, 35.1, 33.0, 29.7, 36.3, 32.5, 34.8], 1 / 9, 30, 1 / 25);
  assertClose(posterior.mean, expected.mean);
  assertClose(posterior.precision, expected.precision);
  assert.deepEqual(columnNames, ["minutes"]);
  await page.waitForFunction(() => {
    const frame = document.querySelector("iframe");
    return Number(frame.height) === frame.contentDocument.body.offsetHeight;
  });
});
