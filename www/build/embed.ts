// Writes dist/embed/, the page that iframes show. Nothing in it is inline, so it runs under a strict content security policy.

import { writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { DIST, ESBUILD_OPTIONS } from "./options.ts";

const PAGE = `<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="robots" content="noindex">
<title>Bayescope</title>
<link rel="stylesheet" href="embed.css">
<script type="module" src="../element.js"></script>
<script type="module" src="embed.js"></script>
<main></main>
</html>
`;

export async function writeEmbed(): Promise<void> {
  await build({ ...ESBUILD_OPTIONS, entryPoints: ["www/src/embed/index.ts"], outfile: `${DIST}/embed/embed.js` });
  await writeFile(`${DIST}/embed/embed.css`, "body{margin:0}\n");
  await writeFile(`${DIST}/embed/index.html`, PAGE);
}
