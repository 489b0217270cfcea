// Built-in datasets that are fetched on first use.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

const requestedFiles = [];
let isUnavailable = true;
const server = await startServer({
  pages: {
    "/embed": `<!doctype html><html lang="en"><script type="module" src="/dist/element.js"></script>
      <bayescope-demo demo="nmf" controls="all"></bayescope-demo>`,
  },
  intercept(request, response) {
    if (!request.url.includes("/datasets/")) return false;
    requestedFiles.push(request.url.match(/datasets\/([\w-]+)/)[1]);
    return isUnavailable && response.writeHead(503).end();
  },
});
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

test("a dataset's file is fetched only for a scene that uses it, and a failed download keeps the scene", async (t) => {
  const page = await openWatchedPage(t, browser, { reducedMotion: "reduce", viewport: { width: 1000, height: 1300 } });
  await page.goto(`${server.url}embed`);
  const figure = page.locator("bayescope-demo");
  await figure.evaluate((element) => element.ready);
  assert.deepEqual(requestedFiles, []);
  const getColumnCount = () => figure.evaluate((element) => element.results().then(({ data }) => data.length));
  const loadDigits = () => figure.getByRole("button", { name: "Digits into strokes" }).click();

  await loadDigits();
  await figure.getByText(/built-in data could not be loaded \(503/).waitFor();
  assert.equal(await getColumnCount(), 48);
  isUnavailable = false;
  await loadDigits();
  assert.equal(await getColumnCount(), 64);
  assert.deepEqual(requestedFiles, ["digits", "digits"]);
});
