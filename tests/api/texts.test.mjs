// Every string and lesson exists in English and in Japanese.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { demos } from "../support/engine.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

const readContent = (path) => readFileSync(resolveRepositoryPath(`www/content/${path}`), "utf8");
const listCaptures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);
const JAPANESE = /[\u3040-\u9fff]/;

/** The arguments that an entry takes. Inside `$…$` braces are TeX's, and only `\slot` takes one. */
function listPlaceholders(entry) {
  const indices = entry
    .split("$")
    .flatMap((part, index) => listCaptures(part, index % 2 ? /\\slot\{(\d+)/g : /\{(\d+)[}:|]/g));
  return [...new Set(indices)].sort();
}

for (const table of readdirSync(resolveRepositoryPath("www/content"))) {
  test(`the table ${table} is complete in both languages`, () => {
    const [english, japanese] = ["en", "ja"].map((language) => {
      const files = readdirSync(resolveRepositoryPath(`www/content/${table}`));
      const topics = files.filter((name) => name.endsWith(`${language}.json`));
      return Object.assign({}, ...topics.map((name) => JSON.parse(readContent(`${table}/${name}`))));
    });
    // Equations are only in the English table.
    const listKeys = (entries) => Object.keys(entries).filter((key) => !/^equation\..*(?<!\.title)$/.test(key));
    assert.deepEqual(listKeys(japanese).sort(), listKeys(english).sort());
    for (const key of listKeys(english)) {
      assert.ok(english[key].trim() && japanese[key].trim(), `${key} is empty`);
      assert.deepEqual(listPlaceholders(japanese[key]), listPlaceholders(english[key]), `${key} takes other arguments`);
      if (/([a-z]+ ){4}/.test(english[key].replace(/\$.*?\$/g, ""))) {
        assert.match(japanese[key], JAPANESE, `${key} is not translated`);
      }
    }
  });
}

// The build checks that both languages have the same blocks, links and values.
for (const { id } of demos) {
  test(`the lesson ${id} is written in Japanese too`, () => {
    const lines = readContent(`${id}/lesson.ja.md`).split("\n");
    for (const line of lines.filter((line) => /([a-z]+ ){3}/.test(line.replace(/\$.*?\$/g, ""))))
      assert.match(line, JAPANESE);
    assert.match(lines[0], JAPANESE);
  });
}
