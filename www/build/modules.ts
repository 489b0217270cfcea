// Copies the WebAssembly modules and the data files into dist/, and generates the table that maps each demo to its engine.
//
// Splitting the engines takes a third of the bundling time, so this runs in its own process, beside the other steps.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { getEnginePaths } from "../src/engine/engine-paths.ts";
import { dataFiles } from "./data-files.js";
import { getEngineAssetName } from "./engine-name.ts";
import { demos } from "./engines.js";
import { writeDistFile } from "./files.ts";
import { DIST, GENERATED, isQuickBuild } from "./options.ts";
import { splitEngine } from "./split/index.ts";

for (const name of ["numbers", "table"]) copyFileSync(`${GENERATED}/${name}_bg.wasm`, `${DIST}/${name}.wasm`);
const catalog = [];
for (const { id, code, engine } of demos) {
  const parts = isQuickBuild ? [readFileSync(engine.path)] : await splitEngine(engine, { id, code });
  const files = { engine: getEngineAssetName(id), patchCount: parts.length - 1 };
  for (const [index, path] of getEnginePaths(files).entries()) writeDistFile(path, parts[index]);
  catalog.push({ id, code, ...files });
}
for (const { name, text } of dataFiles) writeDistFile(`datasets/${name}.txt`, text);
writeFileSync(`${GENERATED}/catalog.json`, JSON.stringify(catalog));
