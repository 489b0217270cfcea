// Serves the built product and the tests' own pages, with the server that users get.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createStaticHandler, listen } from "../../www/bin/server.js";

/** The absolute path of a file, given from the repository's root. */
export const resolveRepositoryPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The id in the names of the assets in dist/. */
export const readBuildId = () =>
  /^\/\/ Bayescope build (\w+)/.exec(readFileSync(resolveRepositoryPath("dist/element.js")))[1];

/** The absolute path of a built asset, given its unhashed path, such as `texts/data.en.json`. */
export const resolveAssetPath = (path) =>
  resolveRepositoryPath(`dist/assets/${path.replace(/\.\w+$/, `.${readBuildId()}$&`)}`);

/** The lesson at the URL path `path` without its prose, or undefined if `path` is no lesson's. */
export function readWorkbenchPage(path) {
  const demo = /^\/dist\/([a-z-]+)\/$/.exec(path)?.[1];
  if (!demo || !existsSync(resolveRepositoryPath(`www/content/${demo}/lesson.yaml`))) return undefined;
  const page = readFileSync(resolveRepositoryPath(`dist/${demo}/index.html`), "utf8");
  return page.replace(/(<article class="prose.*?>).*<\/article>/s, "$1</article>");
}

/**
 * Resolves to `{ url, close }`. `url` is a blank page. Under it are the repository's `directories`, and the built-in
 * datasets in `data/`.
 * Unless `withProse` is set, a lesson's page has only its workbench, and opens in a fraction of the time.
 * Responses are compressed only `withCompression`, since that takes over a quarter of a page load's CPU time.
 * `pages` maps further paths to their HTML. `intercept(request, response)` runs first and may set headers, or answer.
 *
 * @param {{ pages?: object, directories?: string[], withProse?: boolean, withCompression?: boolean, intercept?: import("node:http").RequestListener }} options
 */
export function startServer({
  pages = {},
  directories = ["dist", "tests"],
  withProse = false,
  withCompression = false,
  intercept,
} = {}) {
  const serveRepository = createStaticHandler(resolveRepositoryPath(""));
  const serveDatasets = createStaticHandler(resolveRepositoryPath("crates/bayescope-demos"));
  const html = { "/": '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body>', ...pages };
  return listen((request, response) => {
    if (!withCompression) request.headers["accept-encoding"] = "identity";
    intercept?.(request, response);
    if (response.writableEnded) return;
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    const page = html[path] ?? (withProse ? undefined : readWorkbenchPage(path));
    if (page) response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(page);
    else if (path.startsWith("/data/")) serveDatasets(request, response);
    else if (directories.includes(path.split("/")[1])) serveRepository(request, response);
    else response.writeHead(404).end();
  }, 0);
}
