// Implements the special imports of www/src/imports.d.ts: style sheets, `?script` and `?instance`.

import { basename, dirname, resolve } from "node:path";
import { type BuildOptions, build, type Plugin as EsbuildPlugin } from "esbuild";
import type { Plugin } from "rolldown";
import { ESBUILD_OPTIONS } from "./options.ts";

async function bundleToString(options: BuildOptions): Promise<string> {
  const plugins = [...ESBUILD_OPTIONS.plugins, instancePlugin];
  const { outputFiles } = await build({ ...ESBUILD_OPTIONS, plugins, charset: "utf8", ...options, write: false });
  return outputFiles[0].text;
}

/** wasm-bindgen's JavaScript serves one instance, so `?instance` wraps it in a function that creates a copy. */
async function wrapBindings(path: string): Promise<string> {
  const file = JSON.stringify(path);
  const contents =
    basename(path) === "engine.js"
      ? `export { initSync, Session } from ${file};`
      : `export * from ${file}; export { default } from ${file};`;
  const stdin = { contents, resolveDir: "." };
  const code = await bundleToString({ stdin, format: "iife", globalName: "bindings", minify: false });
  return `export default function () { ${code} return bindings; }`;
}

const instancePlugin: EsbuildPlugin = {
  name: "instance",
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, async ({ path, suffix }) =>
      suffix === "?instance" ? { contents: await wrapBindings(path) } : undefined,
    );
  },
};

async function compileImport(id: string): Promise<string> {
  const [path, kind] = id.split("?");
  if (kind === "instance") return wrapBindings(path);
  const text = await bundleToString({ entryPoints: [path], format: kind === "script" ? "iife" : "esm" });
  return `export default ${JSON.stringify(text)};`;
}

/** Shared by the variants of a script. */
const compiledImports = new Map<string, Promise<string>>();

const SPECIAL_IMPORT = /\.css$|\?(script|instance|text)$/;

export const importPlugin: Plugin = {
  name: "special-imports",
  resolveId: {
    filter: { id: SPECIAL_IMPORT },
    handler: (source, importer = "") => resolve(dirname(importer), source.replace(/\.css$/, ".css?text")),
  },
  load: {
    filter: { id: SPECIAL_IMPORT },
    async handler(id) {
      const code = compiledImports.get(id) ?? compileImport(id);
      compiledImports.set(id, code);
      return { code: await code, moduleType: "js" };
    },
  },
};
