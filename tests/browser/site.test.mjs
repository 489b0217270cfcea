// Every page of the site, as a user meets it.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { PNG } from "pngjs";
import { launchChromium } from "../support/browsers.mjs";
import { demos, openLink, openSession, selectRepresentativeDemos } from "../support/engine.mjs";
import { findFigureFaults, findOverflows, openSmallFigures } from "../support/lesson-page.mjs";
import { readWorkbenchPage, resolveRepositoryPath, startServer } from "../support/server.mjs";

const [server, browser] = await Promise.all([startServer({ withProse: true }), launchChromium()]);
after(() => Promise.all([browser.close(), server.close()]));

const DESKTOP = { width: 1280, height: 900 };
const PHONE = { width: 390, height: 720 };
const NARROWEST = { width: 320, height: 640 };
const LESSON_DIRECTORIES = demos.map(({ id }) => `${id}/`);
const DIRECTORIES = ["", "analyze/", "lecturers/", ...LESSON_DIRECTORIES];
/** For the checks that open every figure of a page. `BAYESCOPE_LESSONS=all` runs them on every lesson. */
const SAMPLED_DIRECTORIES = process.env.BAYESCOPE_LESSONS ? ["", ...LESSON_DIRECTORIES] : ["", "bernoulli/"];
const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

const getPageUrl = (path) => new URL(`dist/${path}`, server.url).href;
const readPage = (directory) => readFileSync(resolveRepositoryPath(`dist/${directory}index.html`), "utf8");
const readStrings = (name, language) =>
  JSON.parse(readFileSync(resolveRepositoryPath(`www/content/${name}/${language}.json`)));
const getFigure = (page) => page.locator("bayescope-demo[address]");
const chooseLanguage = (page, language) => page.click(`.choose-${language}`, { force: true });
const waitForLanguage = (page, language) =>
  page
    .locator(
      `bayescope-demo [aria-label="${readStrings("element", language)["ui.share"]}"], bayescope-demo button:has-text("${readStrings("element", language)["ui.share"]}")`,
    )
    .first()
    .waitFor();
const waitForStep = (page, selector, step) =>
  page.waitForFunction(([selector, step]) => document.querySelector(selector).step === step, [selector, step]);
const isInViewport = (locator) =>
  locator.evaluate((node) => {
    const { top, bottom } = node.getBoundingClientRect();
    return top >= -1 && (bottom <= innerHeight + 1 || top < 50);
  });
const waitUntilReady = (page) => getFigure(page).evaluate((figure) => figure.ready);

/** The test fails if the page logs an error or asks another site for anything. */
async function newPage(t, options = {}) {
  const page = await browser.newPage({ viewport: DESKTOP, locale: "en", ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on(
    "request",
    (request) => /^http/.test(request.url()) && !request.url().startsWith(getPageUrl("")) && errors.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

/** Makes `page` open each lesson with its workbench alone. */
const omitProse = (page) =>
  page.route(
    ({ pathname }) => readWorkbenchPage(pathname) !== undefined,
    (route) =>
      route.fulfill({ contentType: "text/html", body: readWorkbenchPage(new URL(route.request().url()).pathname) }),
  );

async function findViolations(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const options = { runOnly: WCAG, resultTypes: ["violations"] };
  const violations = await page.evaluate(async (options) => (await axe.run(options)).violations, options);
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

/** The top of every small figure and heading, and of the workbench. */
const measurePositions = (page) =>
  page.$$eval("bayescope-demo, main h2", (nodes) =>
    nodes.map((node) => Math.round(node.getBoundingClientRect().top + scrollY)),
  );

test("figures show a still until the engine arrives, move nothing when they open, and meet WCAG 2.2 AA", async (t) => {
  for (const directory of SAMPLED_DIRECTORIES) {
    for (const [viewport, locale, colorScheme] of [
      [DESKTOP, "en", "light"],
      [PHONE, "ja", "dark"],
    ]) {
      await t.test(`/${directory} at ${viewport.width} px`, async (t) => {
        const page = await newPage(t, { viewport, locale, colorScheme, reducedMotion: "reduce" });
        let releaseEngine;
        const engineGate = new Promise((resolve) => (releaseEngine = resolve));
        await page.route(/\.wasm/, (route) => engineGate.then(() => route.continue()));
        await page.goto(getPageUrl(directory));
        const still = page.locator("bayescope-demo img:visible").first();
        await still.scrollIntoViewIfNeeded();
        await still.evaluate((image) => image.decode().then(() => document.fonts.ready));
        const positions = await measurePositions(page);
        releaseEngine();
        await openSmallFigures(page);
        assert.deepEqual(await findFigureFaults(page), []);
        assert.deepEqual(await measurePositions(page), positions);
        if (directory) await waitUntilReady(page);
        await page.$$eval("main details", (all) => all.map((node) => node.toggleAttribute("open", true)));
        assert.deepEqual(await findViolations(page), []);
        await page.setViewportSize(NARROWEST);
        await openSmallFigures(page);
        assert.deepEqual(await findOverflows(page), []);
      });
    }
  }
});

test("workbenches meet WCAG 2.2 AA, and fit 320 px", async (t) => {
  const page = await newPage(t, { viewport: NARROWEST, reducedMotion: "reduce" });
  await omitProse(page);
  for (const [index, { id }] of selectRepresentativeDemos().entries()) {
    await page.emulateMedia({ colorScheme: index % 2 ? "dark" : "light" });
    await page.goto(getPageUrl(`${id}/#${openSession(id).link(1, index % 2 ? "ja" : "en", true)}`));
    await waitUntilReady(page);
    assert.deepEqual([...(await findViolations(page)), ...(await findOverflows(page))], [], id);
  }
});

test("the guides meet WCAG 2.2 AA, and lead to the workbench and to a figure to embed", async (t) => {
  const page = await newPage(t, { reducedMotion: "reduce" });
  await page.goto(getPageUrl("lecturers/"));
  assert.deepEqual(await findViolations(page), []);
  assert.equal(await page.locator(".week").count(), 13);
  const embedUrl = new URL(
    await page
      .locator("#week-1 li:has([href='../bernoulli/']) .embeds a")
      .nth(2)
      .evaluate(({ href }) => href),
  );
  assert.deepEqual(
    [embedUrl.searchParams.get("panels"), openLink(embedUrl.hash.slice(1)).linkedStep()],
    ["posterior", 10],
  );

  await page.goto(getPageUrl("analyze/"));
  assert.deepEqual(await findViolations(page), []);
  await page.getByRole("link", { name: "How does y change with x?" }).click();
  await getFigure(page)
    .getByRole("button", { name: readStrings("element", "en")["ui.choose-file"] })
    .waitFor();
  const { n, question } = await getFigure(page).evaluate((figure) => figure.results());
  // The least-squares slope of R's `cars` is 3.93.
  assert.ok(n === 50 && question.low < 3.93 && question.high > 3.93 && question.low > 2.5, JSON.stringify(question));
  assert.ok((await getFigure(page).boundingBox()).y < DESKTOP.height / 2);
});

test("the front page's first screen has the three routes, and a tap pulls the posterior", async (t) => {
  for (const viewport of [PHONE, DESKTOP]) {
    const page = await newPage(t, { viewport });
    await page.goto(getPageUrl(""));
    const figure = page.locator("bayescope-demo");
    const getResults = () => figure.evaluate((element) => element.results());
    const before = await getResults();
    const routes = await page.locator(".routes a").all();
    assert.deepEqual(await Promise.all([...routes, figure].map(isInViewport)), [true, true, true, true]);
    const { width, height } = await figure.locator(".stage").boundingBox();
    await figure.locator(".stage").click({ position: { x: 0.93 * width, y: 0.1 * height } });
    await waitForStep(page, "bayescope-demo", before.n + 1);
    const { posterior } = await getResults();
    assert.ok(posterior.mean.every((mean, index) => mean > before.posterior.mean[index]));
  }
});

test("on a phone, the coin lesson's guess, scene links and exercises work", async (t) => {
  const page = await newPage(t, { viewport: PHONE, reducedMotion: "reduce" });
  await page.goto(getPageUrl("bernoulli/"));
  const submit = async (id, expectedVerdict) => {
    await page.click(`#${id} form button`);
    await page.waitForSelector(`#${id} [data-verdict=${expectedVerdict}]`);
  };

  await t.test("figures far from the viewport stay idle", async () => {
    await page.$eval("#figure-mystery", (figure) => figure.ready);
    const states = await page.$$eval("#figure-sceptic, [address]", (figures) => figures.map(({ state }) => state));
    assert.deepEqual(states, ["idle", "idle"]);
  });
  await t.test("the guess reveals the truth", async () => {
    const truth = page.locator("#figure-mystery [data-role=truth]");
    assert.equal(await truth.count(), 0);
    await page.fill("#guess [name=answer]", "55");
    await submit("guess", "guessed");
    assert.equal(await page.innerText("#guess form [role=status]"), "You guessed 55%. The answer is 70%.");
    await truth.first().waitFor();
  });
  await t.test("a scene link stops at its step, in view, with the interval that the text quotes", async () => {
    const link = page.getByRole("link", { name: "After 100", exact: true });
    await link.click();
    await waitForStep(page, "#figure-manyFlips", 100);
    const figure = page.locator("#figure-manyFlips");
    assert.ok(await isInViewport(figure));
    assert.equal(await figure.evaluate((element) => element.playing), false);
    // SciPy: beta(69, 33).interval(0.95) is (0.583, 0.763).
    assert.deepEqual(await figure.evaluate(async (element) => (await element.results()).posterior), {
      family: "beta",
      a: 69,
      b: 33,
    });
    assert.match(await link.evaluate((node) => node.parentElement.textContent), /is 0\.58 to 0\.76/);
  });
  await t.test("a number is graded", async () => {
    for (const [typed, verdict] of [
      ["many", "no-number"],
      ["25", "too-low"],
      ["3/10", "correct"],
    ]) {
      await page.fill("#exercise-1 [name=answer]", typed);
      await submit("exercise-1", verdict);
      assert.equal(await page.$eval("#exercise-1 .answer", ({ open }) => open), verdict === "correct");
    }
  });
  await t.test("a prediction's figure moves only once there is an answer", async () => {
    await submit("exercise-2", "no-choice");
    assert.equal(await page.$eval("#figure-stubborn", async (figure) => (await figure.results()).n), 0);
    await page.check("#exercise-2 [value='3']");
    await submit("exercise-2", "incorrect");
    await waitForStep(page, "#figure-stubborn", 50);
  });
  await t.test("a goal is tested on the live figure", async () => {
    await submit("exercise-3", "not-reached");
    for (const key of ["prior-a", "prior-b"]) {
      await page.fill(`#figure-sceptic [data-control=${key}] [type=text]`, "14");
      await page.keyboard.press("Enter");
    }
    await submit("exercise-3", "correct");
  });
  await t.test("an annotation follows the page's language", async () => {
    await chooseLanguage(page, "ja");
    await page.waitForSelector("#figure-stubborn[annotations*=道半ば]");
    assert.equal(await page.$eval("#figure-stubborn", ({ step }) => step), 50);
    await chooseLanguage(page, "en");
  });
  await t.test("a link to the workbench stops at its step, and Back returns to the text", async () => {
    const link = page.getByRole("link", { name: "See it in the workbench" });
    await link.click();
    await waitForStep(page, "[address]", 8);
    assert.ok(await isInViewport(getFigure(page)));
    assert.ok(await page.evaluate(() => document.activeElement.matches(".live")));
    await page.goBack();
    await page.waitForFunction(() => document.querySelector("#exercise-1").getBoundingClientRect().bottom > 0);
  });
});

test("a link with a scene opens on the workbench", async (t) => {
  const page = await newPage(t, { viewport: PHONE });
  await page.goto(getPageUrl(`bernoulli/#${openSession("bernoulli").link(7, "", true)}`));
  await waitForStep(page, "[address]", 7);
  assert.ok(await isInViewport(getFigure(page)));
});

test("without JavaScript every page reads in both languages at 320 px", async (t) => {
  const page = await newPage(t, { javaScriptEnabled: false, viewport: NARROWEST });
  // With no script the browser would fetch every lazy image.
  await page.route(/\.svg$/, (route) =>
    route.fulfill({ contentType: "image/svg+xml", body: '<svg xmlns="http://www.w3.org/2000/svg"/>' }),
  );
  for (const directory of DIRECTORIES) {
    await page.goto(getPageUrl(directory));
    for (const language of ["en", "ja"]) {
      const { stillCount, figureCount } = await page.evaluate((language) => {
        document.querySelector(`[name=language][value=${language}]`).checked = true;
        for (const details of document.querySelectorAll("details")) details.open = true;
        const stills = [...document.querySelectorAll("bayescope-demo img")].filter(
          (image) => image.alt && image.offsetWidth,
        );
        return { stillCount: stills.length, figureCount: document.querySelectorAll("bayescope-demo").length };
      }, language);
      const [heading, text] = await Promise.all([page.innerText("h1"), page.innerText("main")]);
      assert.equal(/[\u3040-\u9fff]/.test(heading), language === "ja", heading);
      assert.equal(stillCount, figureCount, directory);
      assert.doesNotMatch(text, /[$\\]|\]\{|\{\{|\*\*|:::|undefined|NaN/, directory);
      assert.deepEqual(await findOverflows(page), [], `${directory} in ${language}`);
    }
  }
});

test("the site and the element stop iOS from enlarging their text", () => {
  const styleSheet = /href="([^"]+\.css)"/.exec(readFileSync(resolveRepositoryPath("dist/index.html"), "utf8"))[1];
  for (const path of [styleSheet, "element.js"]) {
    assert.match(readFileSync(resolveRepositoryPath(`dist/${path}`), "utf8"), /-webkit-text-size-adjust/, path);
  }
});

test("the contents list every demo in the course's order, and the second index is in the book's", () => {
  const listCaptures = (directory, pattern) => [...readPage(directory).matchAll(pattern)].map(([, capture]) => capture);
  const ids = listCaptures("", /<h4><a href="([\w-]+)\/"/g);
  assert.deepEqual(ids.toSorted(), demos.map(({ id }) => id).sort());
  const weeklyIds = listCaptures("lecturers/", /<h3><a href="\.\.\/([\w-]+)\/"/g);
  assert.deepEqual(ids.slice(0, weeklyIds.length), weeklyIds);
  assert.ok(ids.indexOf("bernoulli") < ids.indexOf("distributions"));
  const sections = listCaptures("", /<li><span class="book">([\d.]+)/g);
  assert.ok(sections.includes("3.4.1"));
  assert.deepEqual(sections, sections.toSorted(new Intl.Collator("en", { numeric: true }).compare));
});

test("each page has its own title, description and preview, and every relative URL resolves to a file", () => {
  const uniqueValues = new Set();
  for (const directory of DIRECTORIES) {
    const html = readPage(directory);
    const preview = readFileSync(
      resolveRepositoryPath(`dist/${directory}${/og:image" content="(.+?)"/.exec(html)[1]}`),
    );
    for (const part of [/<title.*?>(.+)</, /name="description" content="(.+?)"/]) uniqueValues.add(part.exec(html)[1]);
    uniqueValues.add(preview.toString("base64"));
    const { width, height } = PNG.sync.read(preview);
    assert.deepEqual([width, height], [1200, 630]);
    for (const [, path] of html.matchAll(/ (?:href|src|srcset)="(?!https:)([^"#?]+)/g)) {
      assert.ok(
        !path.startsWith("/") && existsSync(resolveRepositoryPath(`dist/${directory}${path}`)),
        `${directory}: ${path}`,
      );
    }
  }
  assert.equal(uniqueValues.size, 2 * DIRECTORIES.length + LESSON_DIRECTORIES.length + 1);
});

test("the language is a link's own, else the one chosen, else the browser's", async (t) => {
  const page = await newPage(t, { locale: "ja-JP", reducedMotion: "reduce" });
  const assertLanguage = async (language) => {
    await page
      .locator("bayescope-demo")
      .first()
      .evaluate((figure) => figure.ready);
    await waitForLanguage(page, language);
    assert.equal(await page.getAttribute("html", "lang"), language);
    assert.ok(await page.isChecked(`[value=${language}]`));
  };
  await page.goto(getPageUrl("bernoulli/"));
  await assertLanguage("ja");
  assert.match(await page.title(), /コイン/);
  await chooseLanguage(page, "en");
  await assertLanguage("en");
  await page.click("[rel=next]");
  await assertLanguage("en");
  await page.goto(getPageUrl("?lang=ja"));
  await assertLanguage("ja");
  await page.goto(getPageUrl("bernoulli/"));
  await assertLanguage("ja");
  await chooseLanguage(page, "en");

  await page.goto(getPageUrl(`poisson/#${openSession("poisson").link(7, "ja", true)}`));
  await assertLanguage("ja");
  await page.click("[rel=next]");
  await assertLanguage("ja");
  await page.goBack();
  await assertLanguage("ja");
  await chooseLanguage(page, "en");
  await page.waitForURL(({ hash }) => openLink(hash.slice(1)).linkedLanguage() !== "ja");
  await page.reload();
  await assertLanguage("en");
});

test("a symbol and its marks highlight each other", async (t) => {
  const page = await newPage(t, { reducedMotion: "reduce" });
  await page.goto(getPageUrl("bernoulli/"));
  const figure = page.locator("#figure-manyFlips");
  await figure.evaluate((element) => element.ready);
  const symbol = page.locator(".prose .term.posterior:visible").first();
  const getBackground = () => symbol.evaluate((node) => getComputedStyle(node).backgroundColor);
  const initialBackground = await getBackground();
  await symbol.hover();
  assert.equal(await figure.evaluate((element) => element.highlight), "posterior");
  await page.mouse.move(1, 1);
  assert.equal(await getBackground(), initialBackground);
  await figure.locator(".legend [data-role=posterior]").first().hover();
  assert.notEqual(await getBackground(), initialBackground);
});

test("a damaged link is rejected in view, and the default scene is a click away", async (t) => {
  const page = await newPage(t);
  await page.goto(getPageUrl(`poisson/#${openSession("poisson").link(5, "", true).slice(0, -3)}`));
  const remedy = page.getByRole("button", { name: readStrings("element", "en")["ui.open-default"] });
  await remedy.waitFor();
  assert.ok(await isInViewport(remedy));
  await remedy.click();
  await waitUntilReady(page);
});

test("a phone shows which preset a link has opened", async (t) => {
  const page = await newPage(t, { viewport: PHONE });
  const session = openSession("gaussian-mixture");
  session.loadPreset("penguins");
  await page.goto(getPageUrl(`gaussian-mixture/#${session.link(0, "", true)}`));
  await waitUntilReady(page);
  assert.equal(await getFigure(page).getByRole("combobox", { name: "Presets" }).inputValue(), "penguins");
});
