// The import panel in a browser: frequency tables, dates, questions, and restoring skipped lines.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, before, test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { resolveRepositoryPath, startServer } from "../support/server.mjs";

const readInput = (name) => readFileSync(resolveRepositoryPath(`tests/fixtures/inputs/${name}`));
const EXPECTED = JSON.parse(readInput("expected.json"));

let server;
let browser;

before(async () => {
  [server, browser] = await Promise.all([startServer(), launchChromium()]);
});

after(() => Promise.all([browser.close(), server.close()]));

async function openDemo(context, demo) {
  const page = await openWatchedPage(context, browser, { reducedMotion: "reduce" });
  await page.goto(new URL(`dist/${demo}/`, server.url).href);
  const figure = page.locator("bayescope-demo[address]");
  const getResults = () =>
    figure.evaluate(async (element) => {
      await element.seek(element.steps);
      const { data, posterior } = await element.results();
      return { data: data.map((column) => [...column]), posterior };
    });
  return {
    page,
    figure,
    getResults,
    loadFile: (name, bytes = readInput(name)) =>
      figure.evaluate(
        (element, [name, bytes]) => element.load(new File([Uint8Array.from(bytes)], name)),
        [name, [...bytes]],
      ),
    /** Clicks a button, waits for the panel to report `status`, and returns the figure's data. */
    async clickButton(name, status) {
      await figure.getByRole("button", { name, exact: true }).click();
      await figure.getByText(status).first().waitFor();
      return (await getResults()).data;
    },
  };
}

test("a frequency table gives the posterior of its observations", async (context) => {
  const { demo, expanded } = EXPECTED["tally-table.csv"];
  const { loadFile, getResults, clickButton } = await openDemo(context, demo);
  await loadFile("tally-table.csv");
  const { data, posterior } = await getResults();
  assert.deepEqual({ n: data[0].length, posterior }, expanded);
  assert.deepEqual(await clickButton("One observation per row", "2 rows of outcome"), [[1, 0]]);
});

test("dates are a regression's input, questions have buttons, and skipped lines can be restored", async (context) => {
  const { page, figure, loadFile, getResults, clickButton } = await openDemo(context, "linear-regression");
  await loadFile("date-as-x.csv");
  const { xOffsets, columns } = EXPECTED["date-as-x.csv"];
  assert.deepEqual((await getResults()).data, [xOffsets, columns[0].values]);

  await assert.rejects(loadFile("missing-code.txt"), /-99.99 lies far/);
  const levels = EXPECTED["missing-code.txt"].columns[0].values.filter((value) => value !== null);
  assert.deepEqual((await clickButton("Read as missing", "5 rows of year, level"))[1], levels);

  const rows = Array.from({ length: 20 }, (_, index) => [index + 0.5, (index * index) % 17]);
  const total = rows.reduce(([x, y], row) => [x + row[0], y + row[1]]);
  await loadFile("totals.csv", Buffer.from(["x,y", ...rows, total].join("\n")));
  assert.equal((await getResults()).data[0].length, 20);
  assert.equal(await figure.getByRole("cell", { name: "19.5", exact: true }).count(), 1);
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("axe-core") });
  const { violations } = await page.evaluate(() =>
    axe.run({ fromShadowDom: ["bayescope-demo[address]", ".import-panel"] }),
  );
  assert.deepEqual(
    violations.map(({ id }) => id),
    [],
  );
  assert.equal((await clickButton("Restore line 22", "21 rows of x, y"))[0].at(-1), total[0]);
  assert.equal((await clickButton("Skip line 22", "20 rows of x, y"))[0].length, 20);
});

test("hidden rows can be included, and an uncomputed formula stops the load", async (context) => {
  const { figure, loadFile, getResults, clickButton } = await openDemo(context, "gaussian");
  await loadFile("hidden-rows.xlsx");
  assert.deepEqual((await getResults()).data, [EXPECTED["hidden-rows.xlsx"].columns[0].values]);
  assert.deepEqual(await clickButton("Include hidden rows", "6 rows of height"), [[160, 181, 165, 178, 158, 185]]);

  await loadFile("uncomputed-formula.xlsx");
  await figure.locator(".import-panel").getByLabel("Variable").selectOption("sum");
  await figure.getByRole("alert").getByText("has no stored result").waitFor();
});
