// Bundles the element and the numbers API, in a variant for each way that they reach their assets.
//
// Rolldown links them because it keeps the code that chunks share with the entry in the entry; esbuild splits it off.

import { basename, dirname, extname, resolve } from "node:path";
import { type InputOptions, type OutputOptions, type Plugin, rolldown } from "rolldown";
import { getHashedPath } from "../src/engine/asset-path.ts";
import { chunkPlugin } from "./chunk-plugin.ts";
import { importPlugin } from "./import-plugin.ts";
import { BUILD_ID_PLACEHOLDER, bundledFiles, ESBUILD_OPTIONS, isQuickBuild } from "./options.ts";

enum Variant {
  /** For a script tag or Node: assets are files beside the script. */
  Hosted,
  /** For users' bundlers: assets are modules, since `import()` is the only reference that every bundler follows. */
  Bundler,
  /** For an exported HTML file: one script, with assets in `globalThis.bayescopeAssets`. */
  Standalone,
}

const ELEMENT = resolve("www/src/element/index.ts");
const NUMBERS = resolve("www/src/api/index.ts");
const HOSTED_ELEMENT = "\0hosted-element";
const HOSTED_ELEMENT_CODE = `export * from ${JSON.stringify(ELEMENT)};
export { importChunk } from ${JSON.stringify(resolve("www/src/engine/assets.ts"))};`;

/** The comments stop webpack and Vite from treating the argument as a pattern of modules to bundle. */
const RUN_TIME_IMPORT = "import(/* webpackIgnore: true */ /* @vite-ignore */ ";

/** The path in dist/bundler/ of the module that embeds an asset. */
export const getEmbeddedPath = (path: string, buildId: string): string =>
  `${getHashedPath(path.replaceAll("/", "-"), buildId)}.js`;

/** Generates www/src/engine/build-constants.ts. */
function createConstantsPlugin(variant: Variant, assetPaths: string[]): Plugin {
  const embed = (path: string): string => `() => import("./${getEmbeddedPath(path, BUILD_ID_PLACEHOLDER)}")`;
  const ifEmbedded = (code: string): string => (variant === Variant.Bundler ? code : "undefined");
  const listPaths = (prefix: string): string => JSON.stringify(assetPaths.filter((path) => path.startsWith(prefix)));
  const constants = {
    BUILD_ID: JSON.stringify(BUILD_ID_PLACEHOLDER),
    SCRIPT_URL: variant === Variant.Hosted ? "import.meta.url" : "undefined",
    EMBEDDED_ASSETS: ifEmbedded(`{ ${assetPaths.map((path) => `${JSON.stringify(path)}: ${embed(path)}`)} }`),
    EMBEDDED_NUMBERS: ifEmbedded(embed("numbers.wasm")),
    EMBEDDED_TABLE: ifEmbedded(embed("table.wasm")),
  };
  const modules: Record<string, string> = {
    [HOSTED_ELEMENT]: HOSTED_ELEMENT_CODE,
    [resolve("www/src/engine/build-constants.ts")]: Object.entries(constants)
      .map(([name, code]) => `export const ${name} = ${code};`)
      .join("\n"),
    [resolve("www/src/engine/text-paths.ts")]:
      `export const TEXT_PATHS = ${listPaths("texts/")}; export const DATA_FILE_PATHS = ${listPaths("datasets/")};`,
  };
  return {
    name: "build-constants",
    resolveId(source) {
      if (source.includes(BUILD_ID_PLACEHOLDER)) return { id: source, external: true };
      if (source === HOSTED_ELEMENT) return source;
    },
    load: (id) => modules[id],
  };
}

/** Names a chunk after its module, or after the directory of an `index.ts`. */
function nameChunk({ name, facadeModuleId }: { name: string; facadeModuleId?: string | null }): string {
  const isIndex = facadeModuleId && basename(facadeModuleId, extname(facadeModuleId)) === "index";
  return `${isIndex ? basename(dirname(facadeModuleId)) : name}.${BUILD_ID_PLACEHOLDER}.js`;
}

/** Returns the code by path in dist/, with `BUILD_ID_PLACEHOLDER` in both. `assetPaths` are the element's assets. */
export async function bundleScripts(assetPaths: string[]): Promise<Map<string, string>> {
  const scripts = new Map<string, string>();

  async function bundle(input: string, variant: Variant, output: OutputOptions, plugins: Plugin[] = []): Promise<void> {
    const options: InputOptions = {
      input,
      plugins: [createConstantsPlugin(variant, assetPaths), importPlugin, ...plugins],
      preserveEntrySignatures: "allow-extension",
      makeAbsoluteExternalsRelative: false,
      // lit's build for Node touches no DOM when imported, and runs in browsers too.
      platform: "neutral",
      resolve: { conditionNames: ["node", "import", "default"], mainFields: ["module", "main"] },
      transform: { target: ESBUILD_OPTIONS.target },
      checks: { pluginTimings: false },
    };
    await using bundler = await rolldown(options);
    const generated = await bundler.generate({ minify: !isQuickBuild, comments: { legal: false }, ...output });
    for (const chunk of generated.output) {
      if (chunk.type !== "chunk") continue;
      for (const id of chunk.moduleIds) bundledFiles.add(id);
      scripts.set(chunk.fileName, chunk.code.replaceAll("importAtRunTime(", RUN_TIME_IMPORT));
    }
  }

  const chunkFileNames: OutputOptions["chunkFileNames"] = (chunk) => `assets/${nameChunk(chunk)}`;
  await bundle(HOSTED_ELEMENT, Variant.Hosted, { entryFileNames: "element.js", chunkFileNames }, [chunkPlugin]);
  await bundle(ELEMENT, Variant.Standalone, {
    entryFileNames: getHashedPath("element.js", BUILD_ID_PLACEHOLDER),
    codeSplitting: false,
  });
  // The numbers API is small, and users' stack traces stay readable if it is not minified.
  await bundle(NUMBERS, Variant.Hosted, { entryFileNames: "bayescope.js", minify: false });
  await bundle(NUMBERS, Variant.Bundler, { entryFileNames: "bundler/bayescope.js", minify: false });
  await bundle(ELEMENT, Variant.Bundler, {
    entryFileNames: "bundler/element.js",
    chunkFileNames: (chunk) => `bundler/${nameChunk(chunk)}`,
  });
  return scripts;
}
