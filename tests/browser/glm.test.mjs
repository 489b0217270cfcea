// Regression on an imported table, in a browser: the estimates, the warning banner, and cancelling a long run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { resolveRepositoryPath, startServer } from "../support/server.mjs";

test("an imported table gives least-squares slopes, a Stan program, warnings and a cancellable run", async (context) => {
  const [server, browser] = await Promise.all([startServer(), launchChromium()]);
  const page = await openWatchedPage(context, browser, { reducedMotion: "reduce" });
  context.after(() => Promise.all([browser.close(), server.close()]));
  await page.goto(new URL("dist/glm/#workbench", server.url).href);
  const figure = page.locator("bayescope-demo[address]");
  const waitForText = (selector, pattern) => figure.locator(selector).filter({ hasText: pattern }).first().waitFor();
  const chooseFile = (lines) =>
    figure
      .locator("[type=file]")
      .setInputFiles({ name: "table.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) });
  await waitForText(".status", "Converged");

  // The last column repeats wt.
  const [, ...cars] = readFileSync(resolveRepositoryPath("crates/bayescope-demos/data/mtcars.csv"), "utf8").split(
    /\s+/,
  );
  await chooseFile(["mpg,wt,hp,mass", ...cars.filter(Boolean).map((line) => `${line},${line.split(",")[1]}`)]);
  await waitForText("[role=status] > .warning", /mass\W* is constant or follows from the earlier predictors/);
  await figure.getByRole("combobox", { name: /Use \W*mass\W* as/ }).selectOption({ label: "not used" });
  await figure.locator(".warning").waitFor({ state: "detached" });
  const { termNames, intervals, warnings } = await figure.evaluate((element) => element.results());
  assert.deepEqual([termNames, warnings], [["wt", "hp"], []]);
  // R's `lm(mpg ~ wt + hp, mtcars)`.
  assert.ok(Math.abs(intervals[1].mean + 3.878) < 0.06 && Math.abs(intervals[2].mean + 0.03177) < 0.001);
  assert.match(
    await figure.evaluate(async (element) => (await element.export("stan")).text()),
    /y ~ normal\(eta, sigma\)/,
  );

  await figure.evaluate((element) => element.setParameters({ draws: 10_000 }));
  await chooseFile(["y,dose", ...Array.from({ length: 50_000 }, (_, row) => `${(row % 3) % 2},${(row * row) % 101}`)]);
  await waitForText(".caption", "Sampling from the posterior");
  await figure.locator(".timeline").getByRole("button", { name: "Cancel" }).click();
  await waitForText(".caption", "Step forward to fit the model");
  assert.equal(await figure.locator(".timeline progress").count(), 0);
});
