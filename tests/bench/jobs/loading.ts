// The bytes and the time that an embed and a lesson take to load.

import type { Page } from "playwright-core";
import { getBudget } from "../../../www/build/split/budgets.ts";
import { demos } from "../../support/engine.mjs";
import { measureFirstFrame } from "../../support/first-frame.mjs";
import { getEnvironment, openPage } from "../chromium.ts";
import { type Cell, createLimitCell, type Section } from "../report.ts";

const NETWORK_CONDITIONS = {
  offline: false,
  latency: 150,
  downloadThroughput: 1_600_000 / 8,
  uploadThroughput: 750_000 / 8,
};
const PHONE_VIEWPORT = { width: 390, height: 844 };

/** Scrolls to the page's first figure as soon as it is parsed, and keeps its still image, which the figure replaces. */
const SCROLL_TO_FIGURE = `document.addEventListener("readystatechange", () => {
  const figure = document.querySelector("bayescope-demo");
  globalThis.still = figure.querySelector("[lang=en] img");
  figure.scrollIntoView();
}, { once: true })`;

/** The time from the page's request until its first figure has opened, and has then painted another step. */
const MEASURE_FIRST_INTERACTION = `(async () => {
  await customElements.whenDefined("bayescope-demo");
  const figure = document.querySelector("bayescope-demo");
  await figure.ready;
  await figure.seek(figure.step > 0 ? figure.step - 1 : 1);
  return performance.now();
})()`;

/** The time until the page has been painted, and the first figure's still image has arrived. */
const MEASURE_FIRST_PICTURE = `Math.max(
  performance.getEntriesByName("first-contentful-paint")[0].startTime,
  performance.getEntriesByName(still.currentSrc)[0].responseEnd,
)`;

async function withSlowPage<T>(path: string, callback: (page: Page) => Promise<T>): Promise<T> {
  const page = await openPage();
  await page.setViewportSize(PHONE_VIEWPORT);
  await page.addInitScript(SCROLL_TO_FIGURE);
  const cdpSession = await page.context().newCDPSession(page);
  await cdpSession.send("Network.enable");
  await cdpSession.send("Network.emulateNetworkConditions", NETWORK_CONDITIONS);
  await page.goto(path, { waitUntil: "domcontentloaded" });
  return callback(page).finally(() => page.close());
}

async function measureLoading(demo: (typeof demos)[number]): Promise<Cell[]> {
  const { browser, server } = await getEnvironment();
  const { bytes } = await measureFirstFrame(browser, server.url, { demo: demo.id, lang: "ja" });
  const [interactionMs, pictureMs] = await withSlowPage(`/dist/${demo.id}/`, async (page) => [
    await page.evaluate<number>(MEASURE_FIRST_INTERACTION),
    await page.evaluate<number>(MEASURE_FIRST_PICTURE),
  ]);
  const budget = getBudget(demo).defaultScene / 1000;
  return [
    createLimitCell(bytes / 1000, budget, ` kB of ${budget}`),
    createLimitCell(pictureMs, 700, " ms"),
    createLimitCell(interactionMs, 1500, " ms"),
  ];
}

export const loadingSection: Section = {
  title: "Loading, at 1.6 Mbit/s and 150 ms",
  header: [
    "Demo",
    "An embed's first frame, gzipped",
    "The lesson's first picture (700 ms)",
    "Its first interaction (1,500 ms)",
  ],
  jobs: demos.map((demo) => ({ name: demo.id, measure: () => measureLoading(demo) })),
};
