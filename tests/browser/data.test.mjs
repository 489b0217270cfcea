// Table import in a real browser: drop, file chooser, paste, `src`, cancellation, reload and clearing storage.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { resolveRepositoryPath, startServer } from "../support/server.mjs";

const FAITHFUL = readFileSync(resolveRepositoryPath("crates/bayescope-demos/data/old-faithful.csv"), "utf8");
const PENGUINS = readFileSync(resolveRepositoryPath("crates/bayescope-demos/data/penguins.csv"), "utf8");
const DEMO = "mv-gaussian-mean";

/** The named columns of a clean CSV text, in the rows that have them all. */
function parseColumns(text, ...names) {
  const [header, ...rows] = text
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const points = rows.map((row) => names.map((name) => Number.parseFloat(row[header.indexOf(name)])));
  return names.map((_, index) => points.filter((point) => !point.some(Number.isNaN)).map((point) => point[index]));
}

const createEmbedPage = (
  attributes,
  demo = DEMO,
) => `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">
  <script type="module" src="/dist/element.js"></script><bayescope-demo demo="${demo}" ${attributes}></bayescope-demo>`;

let server;
let browser;

before(async () => {
  const pages = {
    "/embed": createEmbedPage(""),
    "/mixture": createEmbedPage("", "gaussian-mixture"),
    "/sandboxed": createEmbedPage("address"),
    "/no-worker": createEmbedPage(""),
    "/no-controls": createEmbedPage('controls="none"'),
    "/src": createEmbedPage('src="/data/penguins.csv" columns="body_mass_g, bill_depth_mm"'),
    "/src-absent": createEmbedPage('src="/data/absent.csv"'),
    "/src-huge": createEmbedPage('src="/huge.csv"'),
  };
  const intercept = ({ url }, response) => {
    if (url === "/no-worker") response.setHeader("Content-Security-Policy", "worker-src 'none'");
    if (url === "/sandboxed") response.setHeader("Content-Security-Policy", "sandbox allow-scripts");
    if (url === "/huge.csv") response.writeHead(200, { "Content-Length": 200_000_001 }).end("1,2\n");
  };
  [server, browser] = await Promise.all([startServer({ pages, intercept }), launchChromium()]);
});

after(() => Promise.all([browser.close(), server.close()]));

/** A fresh browser profile, on one page. */
async function openPage(context, path) {
  const page = await openWatchedPage(context, browser, { reducedMotion: "reduce" });
  const requests = [];
  page.on("request", (request) => requests.push(request));
  const figure = page.locator("bayescope-demo:not(.small-figure)").first();
  const waitUntilReady = () =>
    figure.evaluate((element) =>
      element.ready.then(
        () => "ready",
        (error) => error.message,
      ),
    );
  const navigate = (target) => page.goto(new URL(target, server.url).href).then(waitUntilReady);
  await navigate(path);
  return {
    page,
    figure,
    requests,
    navigate,
    reload: () => page.reload().then(waitUntilReady),
    waitForText: (text) => figure.getByText(text).first().waitFor(),
    clickButton: (name) => figure.getByRole("button", { name, exact: true }).click(),
    loadFile: (text) => figure.evaluate((element, text) => element.load(new File([text], "mine.csv")), text),
    getData: () =>
      figure.evaluate(async (element) => {
        await element.seek(element.steps);
        return (await element.results()).data.map((column) => [...column]);
      }),
  };
}

test("the table reader is fetched only on import, which uploads nothing and can be undone", async (context) => {
  const { page, figure, requests, getData, waitForText, clickButton } = await openPage(context, `dist/${DEMO}/`);
  const simulated = await getData();
  assert.deepEqual(
    requests.map((request) => request.url()).filter((url) => /\/table\.\w+\.wasm|\/data\.en\./.test(url)),
    [],
  );

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "old-faithful.csv"));
    return transfer;
  }, FAITHFUL);
  await figure.dispatchEvent("drop", { dataTransfer });
  await waitForText("272 rows of eruptions, waiting");
  assert.deepEqual(await getData(), parseColumns(FAITHFUL, "eruptions", "waiting"));
  await page.waitForURL(/#./);
  assert.ok(new URL(page.url()).hash.length < 200);
  const isSiteAsset = (request) =>
    request.method() === "GET" &&
    /^(blob:)?[^?]+(\?v=\w+)?$/.test(request.url()) &&
    request.url().includes(new URL(server.url).host);
  assert.ok(requests.every(isSiteAsset));

  await clickButton("Undo");
  await waitForText("The figure shows other data");
  assert.deepEqual(await getData(), simulated);
});

test("a chosen file shows a preview whose columns can be changed", async (context) => {
  const { page, figure, getData, waitForText } = await openPage(context, "embed");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), figure.getByText("Use your own").click()]);
  await chooser.setFiles(resolveRepositoryPath("crates/bayescope-demos/data/penguins.csv"));
  await waitForText("342 rows of bill_length_mm, bill_depth_mm. 2 rows were left out");
  const previewedSpecies = await figure.locator(".import-table tbody tr:not(.gap) > :nth-child(2)").allInnerTexts();
  assert.deepEqual(previewedSpecies, [...Array(5).fill("Adelie"), ...Array(3).fill("Chinstrap")]);

  await figure.getByLabel("Variable 2").selectOption("species");
  await waitForText("Line 2, column species: “Adelie” is not a number");
  assert.deepEqual(await getData(), parseColumns(PENGUINS, "bill_length_mm", "bill_depth_mm"));
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("axe-core") });
  const { violations } = await page.evaluate(() =>
    axe.run({ fromShadowDom: ["bayescope-demo:not(.small-figure)", ".import-panel"] }),
  );
  assert.deepEqual(
    violations.map(({ id }) => id),
    [],
  );

  await figure.getByLabel("Variable 2").selectOption("body_mass_g");
  await waitForText("342 rows of bill_length_mm, body_mass_g");
  assert.deepEqual(await getData(), parseColumns(PENGUINS, "bill_length_mm", "body_mass_g"));
  assert.equal((await figure.getByText(/Across: bill_length_mm,.*Up: body_mass_g,/).count()) > 0, true);
  assert.deepEqual(await page.evaluate(async () => [localStorage.length, await indexedDB.databases()]), [0, []]);

  await figure.evaluate((element) => element.setAttribute("lang", "ja"));
  await waitForText("欠損のある 2 行を除きました");
});

test("cells can be pasted, and values typed", async (context) => {
  const { page, figure, getData, waitForText, clickButton } = await openPage(context, `dist/${DEMO}/`);
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("身長\t体重\r\n170.5\t60\r\n１６５\t55.5\r\n"));
  await page.keyboard.press("ControlOrMeta+V");
  await waitForText("2 rows of 身長, 体重");
  assert.deepEqual(await getData(), [
    [170.5, 165],
    [60, 55.5],
  ]);

  await clickButton("Type or paste values");
  await figure.locator("textarea:focus").waitFor();
  await page.keyboard.type("1 2\n3 5\n4 4");
  await clickButton("Use these values");
  await waitForText("3 rows of Column 1, Column 2");
  assert.deepEqual(await getData(), [
    [1, 3, 4],
    [2, 5, 4],
  ]);
});

test("an ambiguity or a non-numeric cell stops the load, and the user can resolve it", async (context) => {
  const { loadFile, getData, waitForText, clickButton } = await openPage(context, "embed");
  const simulated = await getData();
  await assert.rejects(loadFile("a;b\n1.234;5\n2.500;7"), /“1.234” \(line 2, column a\) is ambiguous/);
  assert.deepEqual(await getData(), simulated);
  await clickButton("It means 1234");
  await waitForText("2 rows of a, b");
  assert.deepEqual(await getData(), [
    [1234, 2500],
    [5, 7],
  ]);

  await assert.rejects(loadFile("a,b\n1,2\n3,oops\n5,6\n7,9"), /Line 3, column b: “oops” is not a number/);
  await clickButton("Leave out rows like this");
  await waitForText("1 row was left out");
  assert.deepEqual(await getData(), [
    [1, 5, 7],
    [2, 6, 9],
  ]);
});

test("markup in names and cells stays text", async (context) => {
  const { page, figure, loadFile, waitForText } = await openPage(context, "embed");
  const name = "<img src=x onerror=window.ran=1>";
  await loadFile(`${name},$x_{0}$,<b>note</b>\n1,2,<script>window.ran=1</script>\n3,5,<i>a</i>`);
  await waitForText(`2 rows of ${name}, $x_{0}$`);
  assert.equal(await figure.getByRole("cell", { name: "<i>a</i>" }).count(), 1);
  assert.equal(await figure.locator("img[src=x], script, .import-panel b, .import-panel i").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

test("a large load shows its progress, and cancelling it changes nothing", async (context) => {
  const { figure, loadFile, getData, waitForText } = await openPage(context, "embed");
  await loadFile(FAITHFUL);
  const errorName = await figure.evaluate((element) => {
    const { shadowRoot } = element;
    new MutationObserver(() => {
      if (shadowRoot.querySelector(".import-panel progress")?.value > 0)
        shadowRoot.querySelector(".import-header button").click();
    }).observe(shadowRoot, { subtree: true, attributes: true });
    return element.load(new File(["x,y\n", "1.5,2.25\n".repeat(1e6)], "large.csv")).catch((error) => error.name);
  });
  assert.equal(errorName, "AbortError");
  await waitForText("Cancelled");
  assert.deepEqual(await getData(), parseColumns(FAITHFUL, "eruptions", "waiting"));
});

test("cancelling while a mixture is fitted undoes the load", async (context) => {
  const { figure, getData } = await openPage(context, "mixture");
  const simulated = await getData();
  const errorName = await figure.evaluate((element) => {
    const cancel = () => element.shadowRoot.querySelector(".import-header button").click();
    element.addEventListener("scene", cancel, { once: true });
    const rows = Array.from({ length: 50_000 }, (_, index) => `${Math.sin(index)},${index % 7}\n`);
    return element.load(new File([rows.join("")], "large.csv")).catch((error) => error.name);
  });
  assert.equal(errorName, "AbortError");
  assert.deepEqual(await getData(), simulated);
});

test("`src` loads the author's columns, or says why not", async (context) => {
  const { getData, waitForText, navigate } = await openPage(context, "src");
  assert.deepEqual(await getData(), parseColumns(PENGUINS, "body_mass_g", "bill_depth_mm"));
  await waitForText("2 rows were left out");
  assert.match(await navigate("src-absent"), /absent\.csv could not be fetched \(HTTP 404\)/);
  await waitForText("HTTP 404");
  assert.match(await navigate("src-huge"), /limit of 200 MB/);
});

test("`load` shows no import form where the author has hidden the controls", async (context) => {
  const { figure, loadFile, waitForText } = await openPage(context, "no-controls");
  await loadFile(FAITHFUL);
  assert.equal(await figure.locator(".import-panel").count(), 0);
  await loadFile(PENGUINS);
  await waitForText("2 rows were left out");
  assert.equal(await figure.locator(".import-panel :is(details, select, table)").count(), 0);
});

test("a table is read where workers are forbidden, and in a sandbox", async (context) => {
  const { loadFile, getData, navigate } = await openPage(context, "no-worker");
  await loadFile(FAITHFUL);
  assert.deepEqual(await getData(), parseColumns(FAITHFUL, "eruptions", "waiting"));
  await navigate("sandboxed");
  await loadFile(FAITHFUL);
  assert.deepEqual(await getData(), parseColumns(FAITHFUL, "eruptions", "waiting"));
});

test("data survive a reload, are missing in another profile, and can be cleared", async (context) => {
  const { page, figure, getData, waitForText, clickButton, reload } = await openPage(context, `dist/${DEMO}/`);
  const path = join(mkdtempSync(join(tmpdir(), "bayescope-")), "penguins.csv");
  writeFileSync(path, PENGUINS);
  await figure.locator("[type=file]").setInputFiles(path);
  await waitForText("The file is kept in this browser");
  rmSync(dirname(path), { recursive: true });
  await figure.getByLabel("Variable 1").selectOption("flipper_length_mm");
  await waitForText("342 rows of flipper_length_mm, bill_depth_mm");
  await figure.evaluate((element) => element.seek(17));
  const getScene = () => figure.evaluate(async (element) => [element.step, await element.results()]);
  const [expected] = await Promise.all([getScene(), page.waitForTimeout(700)]);
  await reload();
  assert.deepEqual(await getScene(), expected);

  const otherProfile = await openPage(context, page.url());
  await otherProfile.waitForText("data are missing");
  assert.deepEqual(await otherProfile.getData(), [[], []]);
  await otherProfile.loadFile(PENGUINS);
  await otherProfile.waitForText("342 rows of flipper_length_mm, bill_depth_mm");
  assert.equal(await otherProfile.figure.evaluate((element) => element.step), 17);

  await figure.getByText("Table and columns").click();
  await clickButton("Forget kept data");
  await waitForText("have been removed");
  assert.equal((await getData())[0].length, 342);
  await reload();
  await waitForText("data are missing");
});

test("a table follows the user to each demo that can use it, until other data are chosen", async (context) => {
  const { figure, loadFile, getData, waitForText, navigate, clickButton } = await openPage(context, `dist/${DEMO}/`);
  const countValue = (column, value) => column.filter((other) => other === value).length;
  await loadFile(PENGUINS);
  await navigate("dist/categorical/");
  const [species] = await getData();
  assert.deepEqual(
    [0, 1, 2].map((index) => countValue(species, index)),
    [152, 68, 124],
  );
  await navigate("dist/bernoulli/");
  await waitForText("333 rows of sex. 11 rows were left out");
  assert.equal(countValue((await getData())[0], 1), 168);

  await figure.locator(".source select").selectOption("simulated");
  await waitForText("The figure shows other data");
  await navigate("dist/gaussian/");
  assert.equal((await getData())[0].length, 100);
  await clickButton("Use this table");
  await waitForText("342 rows of bill_length_mm");

  await loadFile("2.5 3 1");
  await navigate("dist/poisson/");
  await waitForText("This demo cannot use it");
  await assert.rejects(loadFile("n\n3\n−1"), /Line 3, column n: -1 is not a count/);
  assert.equal((await getData())[0].length, 100);
});

test("data that came in a link stay in the URL", async (context) => {
  const sender = await openPage(context, "embed");
  await sender.loadFile(FAITHFUL);
  const link = await sender.figure.evaluate((element) => element.link());
  const { page, figure, getData, reload } = await openPage(context, link);
  await figure.evaluate((element) => element.seek(3));
  await page.waitForURL((url) => url.href !== link);
  await reload();
  assert.deepEqual(await getData(), parseColumns(FAITHFUL, "eruptions", "waiting"));
});
