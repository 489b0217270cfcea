// No two Rust modules of a crate depend on each other, directly or through others. A dependency is a path in code:
// `mod` declarations, `pub use` re-exports, comments and unit tests do not count.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { resolveRepositoryPath } from "../support/server.mjs";

const CRATES_DIRECTORY = resolveRepositoryPath("crates");
const USE_DECLARATION = /(\bpub(?:\([^)]*\))?\s+)?\buse\s+([^;<]+);/g;

/** Expands the tree of a `use` declaration into one `{ path, name }` for each imported item. */
function expandUseTree(tree) {
  const innermostGroup = /([\w:]*)\{([^{}]*)\}/;
  const distributePrefix = (_, prefix, items) =>
    items
      .split(",")
      .filter((item) => item.trim())
      .map((item) => prefix + item.trim())
      .join(",");
  if (innermostGroup.test(tree)) return expandUseTree(tree.replace(innermostGroup, distributePrefix));
  return tree.split(",").map((item) => {
    const [source, alias] = item.trim().split(/\s+as\s+/);
    const path = source.replace(/::self$/, "").split("::");
    return { path, name: alias ?? path.at(-1) };
  });
}

/** The paths that a module's `source` uses, and the path behind each name that it imports or re-exports. */
function parseModule(source) {
  const code = source.replace(/^#\[cfg\(test\)\]\nmod \w+ \{[\s\S]*/m, "").replace(/\/\/.*/g, "");
  const paths = [];
  const imports = new Map();
  for (const [, visibility, tree] of code.matchAll(USE_DECLARATION)) {
    for (const { path, name } of expandUseTree(tree)) {
      imports.set(name, path);
      if (!visibility) paths.push(path);
    }
  }
  const body = code.replace(USE_DECLARATION, "");
  // A module that both re-exports a name and uses it depends on its definition.
  for (const [path] of body.matchAll(/(?<![\w.:$])\w+(?:::\w+)*/g)) {
    const segments = path.split("::");
    if (segments.length > 1 || (imports.has(path) && /^[A-Z]/.test(path))) paths.push(segments);
  }
  return { paths, imports };
}

/** The cycles among `sources`, a map from a module's path, such as `crate::link::field`, to its code. */
function findCycles(sources) {
  const modules = new Map([...sources].map(([name, source]) => [name, parseModule(source)]));
  // Follows re-exports to the module that defines the item. An imported external item resolves to undefined.
  function resolvePath(module, [segment, ...rest]) {
    if (segment === undefined) return module;
    if (segment === "crate") return resolvePath("crate", rest);
    if (segment === "self") return resolvePath(module, rest);
    if (segment === "super") return resolvePath(module.replace(/::\w+$/, ""), rest);
    if (modules.has(`${module}::${segment}`)) return resolvePath(`${module}::${segment}`, rest);
    const imported = modules.get(module).imports.get(segment);
    if (!imported) return module;
    const isInternal = ["crate", "self", "super"].includes(imported[0]) || modules.has(`${module}::${imported[0]}`);
    return isInternal ? resolvePath(module, [...imported, ...rest]) : undefined;
  }
  const visited = new Set();
  const cycles = [];
  function visit(module, stack) {
    if (stack.includes(module)) cycles.push([...stack.slice(stack.indexOf(module)), module].join(" → "));
    if (visited.has(module)) return;
    visited.add(module);
    for (const dependency of new Set(modules.get(module).paths.map((path) => resolvePath(module, path)))) {
      if (dependency && dependency !== module) visit(dependency, [...stack, module]);
    }
  }
  for (const module of modules.keys()) visit(module, []);
  return cycles;
}

function readSources(crate) {
  const directory = join(CRATES_DIRECTORY, crate, "src");
  const files = readdirSync(directory, { recursive: true }).filter((file) => file.endsWith(".rs"));
  const getModulePath = (file) =>
    ["crate", ...file.slice(0, -3).split(/[/\\]/)].join("::").replace(/::(mod|lib|main)$/, "");
  return new Map(files.map((file) => [getModulePath(file), readFileSync(join(directory, file), "utf8")]));
}

test("a cycle is found through nested groups, re-exports and inline paths", () => {
  const sources = new Map([
    ["crate", "mod a; mod b; pub use b::inner::B;"],
    ["crate::a", "use crate::{b::{self}, B}; pub struct A(B);"],
    ["crate::b", "pub mod inner;"],
    ["crate::b::inner", "pub struct B(Box<super::super::a::A>);"],
  ]);
  assert.deepEqual(findCycles(sources), ["crate::a → crate::b::inner → crate::a"]);
});

for (const crate of readdirSync(CRATES_DIRECTORY)) {
  test(`${crate} has no import cycle`, () => assert.deepEqual(findCycles(readSources(crate)), []));
}
