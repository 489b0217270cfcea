// Measures what a browser downloads to show a figure.

import { gzipSync } from "node:zlib";
import { holdPrefetch } from "./browsers.mjs";

const IDLE_INTERVAL_MS = 100;

const gzippedSizes = new Map();

/**
 * Opens an embed with `attributes` in a new page with an empty cache, and waits until the first frame is painted and the
 * network is idle. The prefetch of the engine's patches, two seconds later, is held back. Resolves to `{ bytes, files }`:
 * the total gzipped size of the body of every response but the host page, and each one's by path.
 */
export async function measureFirstFrame(browser, serverUrl, attributes) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 }, reducedMotion: "reduce" });
  try {
    await page.addInitScript(holdPrefetch);
    await page.goto(serverUrl);
    const urls = [];
    page.on("request", (request) => request.url().startsWith("http") && urls.push(request.url()));
    await page.evaluate(async (entries) => {
      const element = document.body.appendChild(document.createElement("bayescope-demo"));
      for (const [name, value] of entries) element.setAttribute(name, value);
      await import(`${location.origin}/dist/element.js`);
      await element.ready;
      await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 1000 }));
      await document.fonts.ready;
    }, Object.entries(attributes));
    for (let requestCount = 0; requestCount < urls.length; ) {
      requestCount = urls.length;
      await page.waitForTimeout(IDLE_INTERVAL_MS);
    }
    const files = {};
    for (const url of urls) {
      if (!gzippedSizes.has(url)) gzippedSizes.set(url, gzipSync(await (await fetch(url)).arrayBuffer()).length);
      const { pathname } = new URL(url);
      files[pathname] = (files[pathname] ?? 0) + gzippedSizes.get(url);
    }
    return { bytes: Object.values(files).reduce((sum, size) => sum + size, 0), files };
  } finally {
    await page.close();
  }
}
