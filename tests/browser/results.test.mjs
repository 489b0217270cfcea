// Results out of the page: cluster labels beside the original rows, exact numbers, and a Python script.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import Papa from "papaparse";
import { getResultsAt, loadTable, startHosts } from "../support/hosts.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

const { open, close, server } = await startHosts();
after(close);

const readText = (path) => readFileSync(resolveRepositoryPath(path), "utf8");
const parseRows = (text, delimiter) => Papa.parse(text.replace(/\r?\n$/, ""), { delimiter }).data;

/** On loopback, which has the secure context that the clipboard and the session's storage need. */
async function openWorkbench(context, demo) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await open(context, `${server.url}dist/${demo}/#workbench`, { permissions });
  const figure = page.locator("bayescope-demo[address]");
  await figure.evaluate((element) => element.ready);
  async function copy(tab, buttonName) {
    await figure.getByRole("button", { name: "Share", exact: true }).click();
    await figure.getByRole("tab", { name: tab }).click();
    await figure.getByRole("button", { name: buttonName, exact: true }).click();
    await figure.getByRole("button", { name: "Copied" }).waitFor();
    await page.keyboard.press("Escape");
    return page.evaluate(() => navigator.clipboard.readText());
  }
  return { page, figure, copy };
}

test("the clusters of a table with missing cells paste back beside its rows, after an edit and a reload", async (context) => {
  const { page, figure, copy } = await openWorkbench(context, "gaussian-mixture");
  const original = parseRows(readText("crates/bayescope-demos/data/penguins.csv"), ",");
  original[1][original[0].indexOf("island")] = "=1+1";
  await loadTable(figure, Papa.unparse(original));

  /** Checks each row against the point with the same values, and returns the indices of the blank rows. */
  async function checkPastedColumns() {
    const { data, columnNames, labels, shownAs } = await getResultsAt(figure);
    const numberByPoint = new Map(
      labels.map((label, row) => [data.map((column) => column[row]).join(), shownAs[label]]),
    );
    const [header, ...rows] = parseRows(await copy("Results", "Copy the new columns"), "\t");
    assert.deepEqual(header, ["cluster", ...shownAs.map((_, index) => `P(cluster ${index + 1})`)]);
    assert.equal(rows.length, original.length - 1);
    for (const [row, [cluster, ...probabilities]] of rows.entries()) {
      const point = columnNames.map((name) => Number(original[row + 1][original[0].indexOf(name)])).join();
      assert.equal(cluster, String(numberByPoint.get(point) ?? ""), `row ${row}`);
      if (!cluster) continue;
      assert.ok(Math.abs(probabilities.reduce((sum, value) => sum + Number(value), 0) - 1) < 1e-12);
      assert.equal(Number(probabilities[cluster - 1]), Math.max(...probabilities));
    }
    return { header, rows, blankRows: [...rows.keys()].filter((row) => !rows[row][0]) };
  }
  assert.deepEqual((await checkPastedColumns()).blankRows, [3, 271]);

  // The keyboard's cursor goes to the newest point, which Delete erases.
  const link = page.url();
  await figure.locator(".stage").first().focus();
  await page.keyboard.press("n");
  await page.keyboard.press("Delete");
  await page.waitForURL((url) => url.href !== link);
  await page.reload();
  await figure.getByText("342 rows").waitFor();
  const { header, rows, blankRows } = await checkPastedColumns();
  assert.deepEqual(blankRows, [3, 271, 343]);

  const saved = parseRows(await figure.evaluate(async (element) => (await element.export("rows")).text()), ",");
  const expected = original.map((cells, row) => [
    ...cells.map((cell) => cell.replace(/^=/, "'=")),
    ...[header, ...rows][row],
  ]);
  assert.deepEqual(saved, expected);
  assert.deepEqual(page.errors, []);
});

test("the copied Python script is one that printed the page's interval", async (context) => {
  const records = readText("tests/fixtures/cases/scripts.jsonl").trim().split("\n").map(JSON.parse);
  const { scripts, pythonOutput } = records.find(({ demo }) => demo === "gaussian");
  const { page, figure, copy } = await openWorkbench(context, "gaussian");
  await figure.locator(".source select").selectOption("michelson");
  await figure.getByText("100 observations").first().waitFor();
  assert.equal(await copy("Code", "Copy"), scripts.python);

  // The posterior of the mean is symmetric, so its median is the page's estimate.
  const printed = /^mu: .*median (\S+), .* interval (\S+) to (\S+)$/m.exec(pythonOutput).slice(1);
  const [, , ...numbers] = parseRows(await copy("Results", "Copy"), "\t").find(([label]) => label.startsWith("Mean"));
  assert.deepEqual(
    numbers.map((number) => Number(Number(number).toPrecision(10))),
    [...printed.map(Number), 95],
  );
  assert.ok(numbers[1].length > 14, `${numbers[1]} has all its digits`);
  assert.deepEqual(page.errors, []);
});
