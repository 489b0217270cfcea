// Starts Chromium for tests that use a page, and any of the three engines for tests that only run a script in one.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { requireProgram } from "./programs.mjs";
import { openInWebKit } from "./webkit.mjs";

/** The browser engines to test. run-tests.mjs sets the variable to those that are available. */
export const ENGINES = (process.env.BAYESCOPE_BROWSERS ?? "chromium,firefox,webkit").split(",").filter(Boolean);

/** Resolves to a Playwright `Browser`. */
export function launchChromium(options = {}) {
  return chromium.launch({ executablePath: requireProgram("CHROMIUM"), ...options });
}

/** A page with a fresh profile, until the test `t` ends. The test fails if `faults` gains anything, as a thrown error does. */
export async function openWatchedPage(t, browser, options) {
  const profile = await browser.newContext(options);
  const page = Object.assign(await profile.newPage(), { faults: [] });
  page.on("pageerror", (error) => page.faults.push(error.message));
  t.after(async () => {
    await profile.close();
    assert.deepEqual(page.faults, []);
  });
  return page;
}

async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({ browser: "firefox", executablePath: requireProgram("FIREFOX"), timeout: 120_000 });
}

/** Opens `url` in one of `ENGINES`. Resolves to `{ evaluate(fn, argument), close() }`; values cross as JSON. */
export async function openInEngine(engine, url) {
  if (engine === "webkit") return openInWebKit(url);
  const browser = await (engine === "firefox" ? launchFirefox() : launchChromium());
  try {
    const page = await browser.newPage();
    await page.goto(url);
    return { evaluate: (fn, argument) => page.evaluate(fn, argument), close: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

/**
 * An init script that holds back every timer of two seconds, which is when an engine's patches are prefetched.
 * `runHeldTimers()` runs them, and resolves once the figures have moved to the complete modules.
 */
export function holdPrefetch() {
  const callbacks = [];
  const { setTimeout: setTimer } = globalThis;
  globalThis.setTimeout = (callback, delay) => (delay === 2000 ? callbacks.push(callback) : setTimer(callback, delay));
  globalThis.runHeldTimers = () => Promise.all(callbacks.splice(0).map((callback) => callback()));
}
