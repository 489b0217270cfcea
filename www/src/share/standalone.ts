// One HTML file that holds the element, its engine and a scene, and runs from disk with no network.

import { listStandaloneFiles } from "../engine/standalone-files.ts";
import { escapeMarkup } from "../render/svg.ts";
import { listCustomProperties, listViewAttributes } from "./figure-attributes.ts";
import { isLoopbackUrl, type Snapshot, type TaskContext } from "./snapshot.ts";
import { formatAttribute } from "./snippets.ts";
import unpack from "./unpack.ts?script";

/** Forbids all network access. */
const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; connect-src blob:; " +
  "img-src blob: data:; style-src 'unsafe-inline'";

async function createAssetTag(path: string, response: Response): Promise<string> {
  const compressed = await new Response(response.body?.pipeThrough(new CompressionStream("gzip"))).blob();
  const reader = new FileReader();
  reader.readAsDataURL(compressed);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return `<script type="application/gzip" data-path="${path}">${String(reader.result).split(",")[1]}</script>\n`;
}

export async function exportHtml(
  { host, texts, metadata, scene, siteUrl }: Snapshot,
  task: TaskContext,
): Promise<Blob> {
  const paths = listStandaloneFiles(metadata);
  const files = await Promise.all(paths.map(async (path) => createAssetTag(path, await host.assets.fetchFile(path))));
  task.signal.throwIfAborted();

  // The file's recipients cannot reach a loopback URL on its author's computer.
  const isPublic = siteUrl && (host.element.hasAttribute("site") || !isLoopbackUrl(siteUrl));
  const site = isPublic ? ` site="${escapeMarkup(siteUrl)}"` : "";
  const [title, description] = ["title", "description"].map((key) => escapeMarkup(texts.format(key)));
  const { paper, text } = host.palette.colors;
  const attributes = Object.entries({
    controls: "all equations numbers",
    ...Object.fromEntries(listViewAttributes(host)),
    style: listCustomProperties(host).join(";"),
  }).filter(([, value]) => value);
  const head = `<!doctype html>
<html lang="${texts.language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
<title>${title} · Bayescope</title>
<link rel="icon" href="data:,">
<style>
html { color-scheme: ${host.theme}; background: ${paper}; color: ${text}; font: 16px/1.6 system-ui, sans-serif }
main { max-width: 1200px; margin: 2rem auto; padding: 0 min(2vw, 1rem) }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25 }
p { max-width: 46rem }
</style>
<main>
<h1>${title}</h1>
<p>${description}</p>
<noscript><p>${escapeMarkup(texts.format("share.needs-script"))}</p></noscript>
<bayescope-demo${site} ${attributes.map(formatAttribute).join(" ")} scene="`;
  const tail = ['"></bayescope-demo>\n</main>\n', ...files, `<script>${unpack}</script>\n</html>\n`];
  return new Blob([head, scene, ...tail], { type: "text/html" });
}
