// Settings that all bundling steps share. Steps run in the repository's root directory.

import type { BuildOptions, Plugin } from "esbuild";

export const DIST = "dist";
export const GENERATED = "www/generated";

/** Stands for the build id until the scripts that it is a hash of have been generated. */
export const BUILD_ID_PLACEHOLDER = "__BUILD_ID__";

/** Set by `--quick`, which skips minification, type declarations and license notices. */
export const isQuickBuild: boolean = process.argv.includes("--quick");

/** The source files in the bundles so far, for the license notices. */
export const bundledFiles: Set<string> = new Set();

const recordPackages: Plugin = {
  name: "record-packages",
  setup: (bundler) => bundler.onLoad({ filter: /node_modules/ }, ({ path }) => void bundledFiles.add(path)),
};

export const ESBUILD_OPTIONS = {
  bundle: true,
  format: "esm",
  minify: !isQuickBuild,
  // The oldest browsers with WebAssembly SIMD, CompressionStream and MathML.
  target: ["chrome109", "firefox113", "safari16.4"],
  logLevel: "warning",
  plugins: [recordPackages],
} satisfies BuildOptions;
