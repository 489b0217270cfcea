// Text pasted into the topic model: its preview, the topics, and the proportions beside the documents.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import Papa from "papaparse";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">
  <script type="module" src="/dist/element.js"></script><bayescope-demo demo="lda"></bayescope-demo>`;
const ENGLISH = "=The Moon and a comet orbit; the comet’s orbit passes the moon. <b>Stars</b>!";
const JAPANESE = "東京の天気は雨です。東京と大阪の天気予報では、大阪も雨になります。";
const LINES = [ENGLISH, JAPANESE, "It is 42.", ENGLISH, JAPANESE, ENGLISH, JAPANESE];

let server;
let browser;

before(async () => {
  [server, browser] = await Promise.all([startServer({ pages: { "/embed": PAGE } }), launchChromium()]);
});

after(() => Promise.all([browser.close(), server.close()]));

test("pasted English and Japanese lines separate into topics, which export beside them", async (context) => {
  const page = await openWatchedPage(context, browser, { reducedMotion: "reduce" });
  await page.goto(new URL("embed", server.url).href);
  const figure = page.locator("bayescope-demo");
  await figure.evaluate((element) => element.ready);
  await figure.locator(".source select").focus();
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, LINES.join("\n"));
  await figure.getByText("7 documents with 51 words, 10 of them different. 1 document has no word left.").waitFor();
  assert.deepEqual(await figure.locator(".import-documents tbody tr:first-child td").allInnerTexts(), [
    ENGLISH,
    "moon, comet, orbit, comet, orbit, passes, moon, stars",
  ]);

  const omittedWords = figure.getByLabel("Other words to leave out");
  await omittedWords.fill("Passes 予報");
  await omittedWords.press("Enter");
  await figure.getByText("7 documents with 45 words").waitFor();
  const csv = await figure.evaluate(async (element) => {
    await element.seek(element.steps);
    return (await element.export("rows")).text();
  });
  const [header, ...rows] = Papa.parse(csv.trim()).data;
  assert.deepEqual(header.slice(0, 3), ["Document", "Text", "main topic"]);
  assert.deepEqual(
    rows.map((row) => row[2]),
    ["1", "2", "", "1", "2", "1", "2"],
  );
  assert.deepEqual([rows[0][1], rows[1][1]], [`'${ENGLISH}`, JAPANESE]);
  assert.ok(rows[0][3] > 0.9 && rows[1][4] > 0.9);
});
