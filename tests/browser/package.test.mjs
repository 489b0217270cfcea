// The packed tarball, installed outside the checkout: in Node, in TypeScript, in bundlers and as a command.

import assert from "node:assert/strict";
import { execFileSync, execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { build as buildWithEsbuild } from "esbuild";
import { build as buildWithVite, createServer } from "vite";
import { createStaticHandler, listen } from "../../www/bin/server.js";
import { launchChromium } from "../support/browsers.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

const [stagingDirectory, app] = ["package", "app"].map((name) => mkdtempSync(join(tmpdir(), `bayescope-${name}-`)));
const runNode = (...args) => execFileSync(process.execPath, args, { cwd: app, encoding: "utf8" }).trim();
// Through a shell, because npm is a batch file on Windows.
const runShell = (cwd, command) => execSync(command, { cwd, encoding: "utf8" }).trim();
const packageDirectory = join(app, "node_modules/bayescope");
const { scripts: _, ...manifest } = JSON.parse(readFileSync(resolveRepositoryPath("package.json")));
const writeAppFile = (name, text) => writeFileSync(join(app, name), text);

// Two heads and a tail turn Beta(1, 1) into Beta(3, 2), and the sampled Gaussian has the mean 7 in x.
const UPDATE_SOURCE = `
  import { init, readTable, samplePosterior, update } from "bayescope";
  await init();
  const table = await readTable(new TextEncoder().encode("heads\\n1\\n0\\n1\\n"));
  const heads = Array.from(table.columns[0].values, Number);
  const { posterior } = update({ kind: "bernoulli", prior: { family: "beta", a: 1, b: 1 } }, [heads]);
  const { parameters } = samplePosterior({ kind: "log-density", expression: "-(x - 7)^2 - y^2" }, [], { seed: 1 });
  const answer = [posterior.a, posterior.b, Math.round(parameters.x.mean)].join();
`;

const DISPLAY_SOURCE = `${UPDATE_SOURCE} document.querySelector("output").textContent = answer;`;

const createPage = (script, head = "") =>
  `<!doctype html>${head}<output></output><bayescope-demo demo="bernoulli"></bayescope-demo><script type="module" src="./${script}"></script>`;

let browser;

before(async () => {
  // From a copy without `prepare`, which some npm versions run regardless, rebuilding dist/ under the other tests.
  // The lessons' still pictures are a third of the bytes to compress, and nothing here shows them.
  const filter = (path) => !/still-.*\.svg$/.test(path);
  for (const path of manifest.files)
    cpSync(resolveRepositoryPath(path), join(stagingDirectory, path), { recursive: true, filter });
  writeFileSync(join(stagingDirectory, "package.json"), JSON.stringify(manifest));
  const tarball = join(stagingDirectory, runShell(stagingDirectory, "npm pack --silent"));
  writeAppFile("package.json", '{ "type": "module" }');
  runShell(app, `npm install --prefer-offline --no-audit --no-fund "${tarball}"`);
  writeAppFile("index.html", createPage("main.js"));
  writeAppFile("main.js", `import "bayescope/element"; ${DISPLAY_SOURCE}`);
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  for (const directory of [stagingDirectory, app]) rmSync(directory, { recursive: true, force: true });
});

test("Node imports it, the element included", () => {
  writeAppFile("node.js", `import "bayescope/element"; ${UPDATE_SOURCE} console.log(answer);`);
  assert.equal(runNode("node.js"), "3,2,7");
});

test("its types accept a valid call and reject an invalid one", () => {
  writeAppFile(
    "typed.ts",
    `${UPDATE_SOURCE.replace("table.columns[0].values", "table.columns[0].values as Float64Array")}
    import "bayescope/element";
    const figure = document.createElement("bayescope-demo");
    await figure.seek(figure.steps);
    // @ts-expect-error: no such format
    figure.export("bmp");
    // @ts-expect-error: a beta has no rate
    posterior.rate;
    // @ts-expect-error: the wrong family of prior
    update({ kind: "poisson", prior: { family: "beta", a: 1, b: 1 } }, [[]]);`,
  );
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.ts"];
  const tsc = resolveRepositoryPath("node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...options], { cwd: app, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});

async function assertAppWorks(url) {
  const page = await browser.newPage();
  await page.goto(url);
  assert.equal(await page.locator("output:not(:empty)").textContent(), "3,2,7");
  // This needs an engine, the table reader, the texts and both chunks, each of which the bundler has to find.
  const { posterior, svg, html } = await page.locator("bayescope-demo").evaluate(async (figure) => {
    await figure.load(new File(["heads\n1\n0\n1\n"], "coin.csv"));
    const [svg, html] = await Promise.all(["svg", "html"].map(async (format) => (await figure.export(format)).text()));
    return { ...(await figure.results()), svg, html };
  });
  assert.deepEqual(posterior, { family: "beta", a: 3, b: 2 });
  assert.match(svg, /<svg/);
  assert.match(html, /data-path="element.js"/);
  await page.close();
}

test("a Vite app runs it, in development and built", async (t) => {
  const config = { root: app, configFile: false, logLevel: "error" };
  const development = await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => development.close());
  await assertAppWorks((await development.listen()).resolvedUrls.local[0]);

  await buildWithVite(config);
  const built = await listen(createStaticHandler(join(app, "dist")), 0);
  t.after(built.close);
  await assertAppWorks(built.url);
});

/** Bundles `source` with esbuild's defaults, and serves it with a page. Resolves to the page's URL. */
async function serveEsbuildApp(t, name, source, head) {
  const stdin = { contents: source, resolveDir: app };
  const { warnings } = await buildWithEsbuild({ stdin, bundle: true, format: "esm", outfile: join(app, `${name}.js`) });
  assert.deepEqual(warnings, []);
  writeAppFile(`${name}.html`, createPage(`${name}.js`, head));
  const server = await listen(createStaticHandler(app), 0);
  t.after(server.close);
  return `${server.url}${name}.html`;
}

test("an esbuild app runs it, although esbuild copies no assets", async (t) => {
  await assertAppWorks(await serveEsbuildApp(t, "esbuild", `import "bayescope/element"; ${DISPLAY_SOURCE}`));
});

test("scripts that were moved away from their assets name bayescopeAssetUrl, and work once it is set", async (t) => {
  const imports = 'import "bayescope/dist/element.js";';
  const source = imports + DISPLAY_SOURCE.replace('"bayescope"', '"bayescope/dist/bayescope.js"');
  const page = await browser.newPage();
  const apiError = once(page, "pageerror");
  await page.goto(await serveEsbuildApp(t, "moved", source));
  assert.match((await apiError)[0].message, /404: http.*numbers\.wasm.*bayescopeAssetUrl/);
  assert.match(await page.getByRole("alert").innerText(), /404: http.*assets\/.*bayescopeAssetUrl/);
  await page.close();

  const setting = '<script>bayescopeAssetUrl = "node_modules/bayescope/dist"</script>';
  await assertAppWorks(await serveEsbuildApp(t, "moved", source, setting));
});

test("its command serves the site, and nothing else", async (t) => {
  assert.match(runShell(app, "npm exec --no -- bayescope --help"), /^Usage: bayescope/);
  const command = spawn(process.execPath, [join(packageDirectory, manifest.bin.bayescope), "--port", "0"], {
    cwd: app,
  });
  t.after(() => command.kill());
  const [url] = String(await once(command.stdout, "data")).match(/http:\/\/127\.0\.0\.1:\d+\//);

  const { headers } = await fetch(`${url}numbers.wasm`, { headers: { "Accept-Encoding": "gzip" } });
  const headerValues = ["content-type", "content-encoding", "access-control-allow-origin"].map((name) =>
    headers.get(name),
  );
  assert.deepEqual(headerValues, ["application/wasm", "gzip", "*"]);
  // Not through fetch, which would normalize these paths before sending them.
  for (const path of ["/../package.json", "/%2e%2e/package.json", "/..%2fpackage.json", "/%00", "/%", "/absent"]) {
    const [response] = await once(get(url, { path }), "response");
    assert.match(String(response.resume().statusCode), /^40[034]$/, path);
  }
  assert.match(await (await fetch(url)).text(), /<bayescope-demo/);
  assert.equal((await fetch(`${url}bernoulli`)).url, `${url}bernoulli/`);
});
