// dist/ carries the license of everything that it contains. It needs a release build.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { resolveRepositoryPath } from "../support/server.mjs";

const readText = (path) => readFileSync(resolveRepositoryPath(path), "utf8");

test("the notices name the crates, packages and fonts in dist/, and no tool that only builds it", () => {
  const notices = readText("dist/THIRD-PARTY-NOTICES.txt");
  const names = new Set(notices.match(/^\S+(?= \d\S* \(.*\)$)/gm));
  const shipped = ["nalgebra", "libm", "calamine", "encoding_rs", "wasm-bindgen", "lit-html", "gifenc", "uqr"];
  for (const name of [...shipped, "@fontsource/stix-two-math"]) assert.ok(names.has(name), name);
  for (const name of ["proptest", "syn", "walrus", "esbuild", "bayescope"]) assert.ok(!names.has(name), name);
  for (const path of ["lit-html/LICENSE", "@fontsource/source-serif-4/LICENSE"]) {
    assert.ok(notices.includes(readText(`node_modules/${path}`).trim()), path);
  }
  assert.equal(readText("dist/LICENSE-MIT"), readText("LICENSE-MIT"));
});
