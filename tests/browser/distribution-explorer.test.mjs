// The distribution explorer in a browser: selecting a family, a validation error, and the link to the related demo.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => Promise.all([browser.close(), server.close()]));

test("selecting the Wishart rejects ν = 1, exports its samples and links to its demo", async (t) => {
  const page = await openWatchedPage(t, browser, { locale: "en", reducedMotion: "reduce" });
  await page.goto(new URL("dist/distributions/", server.url).href);
  const figure = page.locator("bayescope-demo[address]");
  await figure.evaluate((element) => element.ready.then(() => element.seek(3)));
  await figure.locator("[data-control=family] select").selectOption({ label: "Wishart" });

  const dof = figure.locator("[data-control=wishart-dof]");
  await dof.getByRole("textbox").fill("1");
  await dof.getByRole("textbox").press("Enter");
  await dof.getByText("This must be greater than 1.").waitFor();
  const { distribution } = await figure.evaluate((element) => element.results());
  assert.deepEqual([distribution.family, distribution.dof], ["wishart", 6]);
  const [header, ...rows] = (await figure.evaluate(async (element) => (await element.export("csv")).text()))
    .trim()
    .split("\r\n");
  assert.deepEqual([header, rows.length], ["Λ11,Λ12,Λ22", 3]);

  await figure.getByRole("link", { name: /precision matrix/ }).click();
  await page.waitForURL(/\/mv-gaussian-precision\/\?lang=en/);
});
