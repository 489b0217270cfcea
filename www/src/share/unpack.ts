// The script of an exported HTML file. It unpacks the files that the page holds, and starts the element.

async function unpackAsset({ dataset: { path = "" }, text }: HTMLScriptElement): Promise<[string, string]> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const type = path.endsWith(".js") ? "text/javascript" : "";
  return [path, URL.createObjectURL(new Blob([await new Response(stream).arrayBuffer()], { type }))];
}

Promise.all([...document.querySelectorAll<HTMLScriptElement>("script[data-path]")].map(unpackAsset)).then((files) => {
  globalThis.bayescopeAssets = Object.fromEntries(files);
  return import(globalThis.bayescopeAssets["element.js"]);
});
