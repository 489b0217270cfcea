// A browser in which one test server serves two origins: site.test has Bayescope, and blog.test the pages of tests/fixtures/hosts/.

import { launchChromium } from "./browsers.mjs";
import { startServer } from "./server.mjs";

export const SITE = "http://site.test/dist/";

/** `intercept` is the server's. Resolves to `{ browser, server, open, close }`. */
export async function startHosts(intercept) {
  const server = await startServer({ intercept });
  const rules = `--host-resolver-rules=MAP *.test ${new URL(server.url).host}`;
  const browser = await launchChromium({ args: [rules, "--no-proxy-server"] });

  /** Opens a host page by name, or any URL, until the test `t` ends. The page gains `errors` and `fetched`. */
  async function open(t, name, options = {}) {
    // With reduced motion nothing plays by itself.
    const defaults = { viewport: { width: 1000, height: 800 }, locale: "en", reducedMotion: "reduce" };
    const context = await browser.newContext({ ...defaults, ...options });
    t.after(() => context.close());
    const page = Object.assign(await context.newPage(), { errors: [], fetched: [] });
    page.on("pageerror", (error) => page.errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.location().url.endsWith("favicon.ico"))
        page.errors.push(message.text());
    });
    page.on("request", (request) => page.fetched.push(request.url()));
    await page.goto(name.includes(":") ? name : `http://blog.test/tests/fixtures/hosts/${name}.html`);
    return page;
  }

  return { browser, server, open, close: () => Promise.all([browser.close(), server.close()]) };
}

export const findFigure = (page) => page.locator("bayescope-demo").first();

/** Resolves to the results at `step`, with plain arrays for data. */
export const getResultsAt = (figure, step) =>
  figure.evaluate(async (element, to) => {
    await element.seek(to ?? (await element.ready.then(() => element.step)));
    const results = await element.results();
    return { ...results, data: results.data.map((column) => [...column]) };
  }, step);

export const loadTable = (figure, text) =>
  figure.evaluate((element, table) => element.load(new File([table], "table.csv")), text);

/** A table of two columns whose numbers use all their digits. */
export const createTableText = (rowCount, header = "a,b") =>
  [header, ...Array.from({ length: rowCount }, (_, row) => [Math.sin(row + 1), Math.cos(3 * row + 1)].join())].join(
    "\n",
  );
