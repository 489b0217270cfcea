// An A/B test in a browser, from typed counts and from tables with a group column.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

/** P(B > A) for 120 of 1,000 against 145 of 1,000 with flat priors, from SciPy. */
const EXPECTED_PROBABILITY = 0.9501969076167733;

test("typed counts and tables of groups give P(B > A) = 0.950", async (context) => {
  const [server, browser] = await Promise.all([startServer(), launchChromium()]);
  const page = await openWatchedPage(context, browser, { reducedMotion: "reduce" });
  context.after(() => Promise.all([browser.close(), server.close()]));
  await page.goto(new URL("dist/ab-test/#workbench", server.url).href);
  const figure = page.locator("bayescope-demo[address]");
  const waitForText = (pattern) => figure.getByText(pattern).filter({ visible: true }).first().waitFor();
  async function assertAnswer(groupNames) {
    await waitForText(new RegExp(`${groupNames[1]}\\W*− \\W*${groupNames[0]}\\W*> 0\\) = 0\\.950`));
    const results = await figure.evaluate((element) => element.results());
    assert.ok(Math.abs(results.probabilityGreater - EXPECTED_PROBABILITY) < 1e-9);
    assert.deepEqual(results.groupNames, groupNames);
  }
  const chooseFile = (name, text) =>
    figure.locator("[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await assertAnswer(["A", "B"]);

  const successes = figure.getByRole("textbox", { name: "Successes in B" });
  await successes.fill("120");
  await successes.press("Enter");
  await waitForText(/> 0\) = 0\.500/);
  await successes.fill("145");
  await successes.press("Enter");
  await assertAnswer(["A", "B"]);

  const rows = Array.from({ length: 2000 }, (_, row) => {
    const [group, successCount] = row % 2 ? ["control", 120] : ["banner", 145];
    return [7 * row + 3, row % 3 ? "phone" : "desktop", group, row >> 1 < successCount ? "yes" : "no"].join();
  });
  await chooseFile("visits.csv", ["user_id,device,variant,converted", ...rows].join("\n"));
  await assertAnswer(["control", "banner"]);
  await figure.getByRole("combobox", { name: "Group A" }).selectOption({ label: "banner" });
  await waitForText(/> 0\) = 0\.0498/);

  await chooseFile("totals.csv", "page,visitors,orders\nblue,1000,120\ngreen,1000,145");
  await assertAnswer(["blue", "green"]);
  assert.match(await figure.locator(".import-fields select").first().locator("option:checked").textContent(), /page/);
  await waitForText("Trials, exposure or sample size");
});
