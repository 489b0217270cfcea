// Writes dist/, which is both the static site and the npm package's content.

import { execFile } from "node:child_process";
import { mkdir, rm } from "node:fs/promises";
import { promisify } from "node:util";
import { writeScriptsAndAssets } from "./assets.ts";
import { writeDeclarations } from "./declarations.ts";
import { writeEmbed } from "./embed.ts";
import { writeLicenses } from "./licenses.ts";
import { writeMathFont } from "./math.ts";
import { DIST, isQuickBuild } from "./options.ts";
import { hashPageFiles } from "./page-files.ts";
import { writePanelCatalog } from "./panel-catalog.ts";
import { writeScriptCatalog } from "./script-catalog.ts";
import { writeAuthorPages } from "./site/author-pages.ts";
import { writeSite } from "./site/index.ts";
import { writeSerifFonts } from "./site/serif-font.ts";
import { writeTexts } from "./texts.ts";

await rm(DIST, { recursive: true, force: true });
await mkdir(DIST);
// These steps write and refer to files by unhashed names.
const modulesWritten = promisify(execFile)(process.execPath, [
  ...process.execArgv,
  "www/build/modules.ts",
  ...process.argv.slice(2),
]);
writePanelCatalog();
writeScriptCatalog();
await writeEmbed();
writeTexts();
await writeSite();
await writeAuthorPages();
await writeMathFont();
await modulesWritten;
await writeSerifFonts();
hashPageFiles(await writeScriptsAndAssets());
if (!isQuickBuild) {
  await writeDeclarations();
  writeLicenses();
}
