// A browser with one build in its HTTP cache visits a host that now serves another.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { after, test } from "node:test";
import { launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { readBuildId, resolveRepositoryPath, startServer } from "../support/server.mjs";

const BUILD_ID = readBuildId();
const [OLD_ID, NEW_ID] = ["a", "b"].map((digit) => digit.repeat(BUILD_ID.length));
const CONTENT_TYPES = { ".js": "text/javascript", ".html": "text/html", ".css": "text/css" };

const browser = await launchChromium();
after(() => browser.close());

/** Serves dist/ at /site/ as GitHub Pages does, with `host.buildId` in place of the real id in names and contents. */
async function startHost(t) {
  const host = { buildId: OLD_ID, missingPaths: [] };
  const script =
    '<!doctype html><html lang="en"><link rel="icon" href="data:,"><script type="module" src="/site/element.js"></script>';
  const server = await startServer({
    pages: {
      "/coin": `${script}<bayescope-demo demo="bernoulli"></bayescope-demo>`,
      "/counts": `${script}<bayescope-demo demo="poisson"></bayescope-demo><bayescope-demo demo="gaussian"></bayescope-demo>`,
    },
    intercept({ url }, response) {
      if (!url.startsWith("/site/")) return;
      const path = url.slice("/site/".length).replace(/\?.*/, "").replace(/\/$/, "/index.html");
      const file = resolveRepositoryPath(`dist/${path.replace(host.buildId, BUILD_ID)}`);
      if (!existsSync(file)) {
        host.missingPaths.push(path);
        return response.writeHead(404).end();
      }
      const headers = { "Cache-Control": "max-age=600", "Content-Type": CONTENT_TYPES[extname(path)] ?? "text/plain" };
      response.writeHead(200, headers).end(readFileSync(file, "latin1").replaceAll(BUILD_ID, host.buildId), "latin1");
    },
  });
  t.after(server.close);
  const page = await openWatchedPage(t, browser, { reducedMotion: "reduce" });
  return { host, page, url: server.url };
}

/** Seeks every figure to step 4, and resolves to the number of points that each has then used. */
const seekAll = (page) =>
  page.evaluate(() =>
    Promise.all(
      [...document.querySelectorAll("bayescope-demo:not(.small-figure)")].map(async (figure) => {
        await figure.seek(4);
        return (await figure.results()).n;
      }),
    ),
  );

test("a stale element.js delegates its figures to the deployed build, and is replaced in the cache", async (t) => {
  const { host, page, url } = await startHost(t);
  await page.goto(`${url}coin`);
  assert.deepEqual(await seekAll(page), [4]);

  host.buildId = NEW_ID;
  await page.goto(`${url}counts`);
  assert.deepEqual(await seekAll(page), [4, 4]);
  assert.ok(
    host.missingPaths.some((path) => path.includes(OLD_ID)),
    "the cached script ran first",
  );
  // The new build's chunks must link to the new build's modules.
  const exportSvg = async (figure) => (await figure.export("svg")).text();
  assert.match(await page.locator("bayescope-demo").first().evaluate(exportSvg), /<svg/);

  host.missingPaths = [];
  await page.reload();
  assert.deepEqual(await seekAll(page), [4, 4]);
  assert.deepEqual(host.missingPaths, []);
});

test("a figure that was open during a redeploy keeps its scene and can still load its chunks", async (t) => {
  const { host, page, url } = await startHost(t);
  await page.goto(`${url}coin`);
  await seekAll(page);
  host.buildId = NEW_ID;
  const exported = await page
    .locator("bayescope-demo")
    .evaluate(async (figure) => (await figure.export("json")).text());
  assert.equal(JSON.parse(exported).n, 4);
});

test("reloading one of the site's pages uses no script of the old build", async (t) => {
  const { host, page, url } = await startHost(t);
  for (const path of ["bernoulli/", "embed/?demo=bernoulli"]) {
    host.buildId = OLD_ID;
    await page.goto(`${url}site/${path}`);
    await seekAll(page);
    host.buildId = NEW_ID;
    await page.reload();
    assert.deepEqual(await seekAll(page), [4]);
    // The host does not rehash the style sheet, which therefore still names the old font.
    const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.deepEqual(
      urls.filter((name) => name.includes(OLD_ID) && !name.endsWith(".woff2")),
      [],
    );
  }
});

test("a stale bayescope.js forwards its calls to the deployed build", async (t) => {
  const { host, page, url } = await startHost(t);
  const importApi = () =>
    page.evaluate(async () => Object.assign(window, { api: await import("/site/bayescope.js") }) && undefined);
  await page.goto(url);
  await importApi();
  host.buildId = NEW_ID;
  await page.goto(`${url}?again`);
  await importApi();
  const actual = await page.evaluate(async () => {
    await api.init();
    const { values } = (await api.readTable(new TextEncoder().encode("count\n2\n3\n"))).columns[0];
    const prior = { family: "gamma", shape: 1, rate: 1 };
    const run = api.fit({ kind: "poisson-mixture", prior, weights: { family: "dirichlet", alpha: [1] } }, [values]);
    run.step();
    const scripts = performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/bayescope\.js.*/) ?? []);
    return {
      exact: api.update({ kind: "poisson", prior }, [values]).posterior,
      fitted: run.state().components[0],
      scripts,
    };
  });
  const posterior = { family: "gamma", shape: 6, rate: 3 };
  assert.deepEqual(actual, {
    exact: posterior,
    fitted: posterior,
    scripts: ["bayescope.js", `bayescope.js?v=${NEW_ID}`],
  });
});

test("init rejects a module of another build, and names both", async () => {
  const { init } = await import("../../dist/bayescope.js");
  const bytes = readFileSync(resolveRepositoryPath("dist/numbers.wasm"), "latin1").replace(BUILD_ID, OLD_ID);
  await assert.rejects(init(Buffer.from(bytes, "latin1")), new RegExp(`from build ${OLD_ID}.*from build ${BUILD_ID}`));
});

test("every script, style sheet, font, string table and module has a hash in its name, except the documented ones", () => {
  const unhashed = readdirSync(resolveRepositoryPath("dist"), { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.(js|css|woff2|json|wasm|svg)$/.test(path) && !/\.[\da-f]{10}\./.test(path));
  const entryScripts = ["bayescope.js", "bundler/bayescope.js", "bundler/element.js", "element.js"];
  assert.deepEqual(unhashed.sort(), [...entryScripts, "numbers.wasm", "table.wasm"]);
});
