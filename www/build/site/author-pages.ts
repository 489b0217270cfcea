// Writes the pages for authors of embeds: dist/reference/ and dist/gallery/. It runs after `writeSite`.

import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { DIST, ESBUILD_OPTIONS } from "../options.ts";
import { renderGallery } from "./gallery-page.ts";
import { getMessage, renderMessage } from "./messages.ts";
import { renderPage } from "./page.ts";
import { renderReference } from "./reference-page.ts";

function writePage(name: string, body: string): void {
  const page = renderPage({
    directory: `${name}/`,
    title: (language) => getMessage(`${name}.title`, language, "authoring"),
    description: (language) => getMessage(`${name}.description`, language, "authoring"),
    content: `<link rel="stylesheet" href="../site/author-pages.css"><div class="author-page">
<header class="page-header"><h1>${renderMessage(`${name}.title`, "authoring")}</h1>
<p class="lede">${renderMessage(`${name}.description`, "authoring")} ${renderMessage(`${name}.related`, "authoring")}</p></header>
${body}</div>`,
  });
  mkdirSync(`${DIST}/${name}`);
  writeFileSync(`${DIST}/${name}/index.html`, page);
}

export async function writeAuthorPages(): Promise<void> {
  await build({
    ...ESBUILD_OPTIONS,
    entryPoints: ["www/src/author-pages/gallery.ts", "www/src/author-pages/author-pages.css"],
    outdir: `${DIST}/site`,
  });
  writePage("reference", renderReference());
  writePage("gallery", renderGallery());
}
