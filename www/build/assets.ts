// Writes the scripts, and moves the assets that earlier steps wrote to names that contain the build id.

import { rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { getHashedPath } from "../src/engine/asset-path.ts";
import { hashContents, listDistFiles, readDistFile, writeDistFile } from "./files.ts";
import { BUILD_ID_PLACEHOLDER, DIST, isQuickBuild } from "./options.ts";
import { bundleScripts, getEmbeddedPath } from "./scripts.ts";

const ELEMENT_ASSET = /^(engine-.*|datasets\/.*|table\.wasm|math\.woff2|texts\/(?!site\.).*)$/;
/** docs/api.md promises these names, so bayescope.js checks the build id in a custom section instead. */
const DOCUMENTED_MODULES = ["numbers.wasm", "table.wasm"];
const ENTRY_SCRIPTS = ["element.js", "bayescope.js"];

/** Appends the custom section `bayescope-build`. Both of its lengths are below 128, so each is one byte of LEB128. */
function appendBuildId(module: Buffer, buildId: string): Buffer {
  const name = "bayescope-build";
  const header = Buffer.of(0, 1 + name.length + buildId.length, name.length);
  return Buffer.concat([module, header, Buffer.from(name + buildId)]);
}

/** Returns the new URL of each file that pages may refer to, by its old path. Both are relative to dist/. */
export async function writeScriptsAndAssets(): Promise<Map<string, string>> {
  const assetPaths = listDistFiles().filter((path) => ELEMENT_ASSET.test(path));
  const files = new Map([...assetPaths, ...DOCUMENTED_MODULES].map((path) => [path, readDistFile(path)]));
  const scripts = await bundleScripts([...assetPaths, "element.js"]);
  const buildId = hashContents([...scripts, ...files].flat());
  const insertBuildId = (text: string): string => text.replaceAll(BUILD_ID_PLACEHOLDER, buildId);

  for (const [path, code] of scripts) {
    const header = ENTRY_SCRIPTS.includes(path) ? `// Bayescope build ${buildId}\n` : "";
    writeDistFile(insertBuildId(path), header + insertBuildId(code));
  }
  for (const path of ["texts", "datasets", ...assetPaths]) rmSync(`${DIST}/${path}`, { recursive: true, force: true });
  files.set("element.js", readDistFile(getHashedPath("element.js", buildId)));
  for (const [path, original] of files) {
    const isDocumented = DOCUMENTED_MODULES.includes(path);
    const contents = isDocumented ? appendBuildId(original, buildId) : original;
    if (isDocumented) writeDistFile(path, contents);
    if (assetPaths.includes(path)) writeDistFile(getHashedPath(path, buildId), contents);
    const base64 = gzipSync(contents, { level: isQuickBuild ? 1 : 9 }).toString("base64");
    writeDistFile(`bundler/${getEmbeddedPath(path, buildId)}`, `export default "${base64}";\n`);
  }

  const urls = new Map(assetPaths.map((path) => [path, getHashedPath(path, buildId)]));
  // A reload revalidates only the page. The query makes the new page skip a cached script of another build.
  return urls.set("element.js", `element.js?v=${buildId}`);
}
