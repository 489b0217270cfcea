// No two TypeScript modules import each other, directly or through others. Type imports count.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { resolveRepositoryPath } from "../support/server.mjs";

const ROOT = resolveRepositoryPath("www");

function listImports(path) {
  const matches = readFileSync(path, "utf8").matchAll(/(?:from |import\()"(\.[^"]*\.ts)"/g);
  return [...matches].map(([, specifier]) => join(dirname(path), specifier));
}

test("the front end and its build have no import cycle", () => {
  const paths = ["src", "build"].flatMap((directory) =>
    readdirSync(join(ROOT, directory), { recursive: true })
      .filter((path) => path.endsWith(".ts"))
      .map((path) => join(ROOT, directory, path)),
  );
  const imports = new Map(paths.map((path) => [path, listImports(path)]));
  const visited = new Set();
  const cycles = [];
  function visit(path, stack) {
    if (stack.includes(path)) {
      cycles.push([...stack.slice(stack.indexOf(path)), path].map((module) => relative(ROOT, module)).join(" → "));
    }
    if (visited.has(path)) return;
    visited.add(path);
    for (const imported of imports.get(path) ?? []) visit(imported, [...stack, path]);
  }
  for (const path of paths) visit(path, []);
  assert.ok(paths.length > 100);
  assert.deepEqual(cycles, []);
});
