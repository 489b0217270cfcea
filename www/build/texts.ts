// Compiles the string tables of www/content/ into dist/texts/.
//
// A demo's strings are merged with the shared tables and split in two: `<demo>.<language>.json` for its first frame,
// and `<demo>.deferred.<language>.json` for the rest. `common.<language>.json` has the shared tables alone.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { LANGUAGES, type Language, type StringTable } from "../src/i18n/texts.ts";
import { createDeferredKeyTest } from "./deferred-keys.ts";
import { demos } from "./engines.js";
import { compileDisplayMath, compileInlineMath } from "./math.ts";
import { DIST } from "./options.ts";

const SOURCE_DIRECTORY = "www/content";

const isEquation = (key: string): boolean => key.startsWith("equation.") && !key.endsWith(".title");

const entryCache = new Map<string, Record<string, string>>();

/** The entries of `<language>.json` and of every `<topic>.<language>.json` in the directory of `table`. */
function readEntries(table: string, language: Language): Record<string, string> {
  const directory = `${SOURCE_DIRECTORY}/${table}`;
  const readFiles = (): Record<string, string>[] =>
    readdirSync(directory)
      .filter((name) => name.endsWith(`${language}.json`))
      .map((name) => JSON.parse(readFileSync(`${directory}/${name}`, "utf8")));
  const entries = entryCache.get(`${table}.${language}`) ?? Object.assign({}, ...readFiles());
  entryCache.set(`${table}.${language}`, entries);
  return entries;
}

/**
 * A table in source form. Equations are only in the English table, and apply to every language.
 * The entry `extends` names a table whose entries this one shares.
 */
export function readStrings(table: string, language: Language): Record<string, string> {
  const equations = Object.fromEntries(Object.entries(readEntries(table, "en")).filter(([key]) => isEquation(key)));
  const { extends: base, ...own } = readEntries(table, language);
  return { ...(base ? readStrings(base, language) : {}), ...equations, ...own };
}

function compileEntry(key: string, entry: string): StringTable[string] {
  // `parseMath` sets these styles from script.
  const renameStyles = (markup: string): string => markup.replaceAll(' style="', ' data-style="');
  if (isEquation(key)) return ["", renameStyles(compileDisplayMath(entry))];
  const parts = entry.split("$");
  if (parts.length % 2 === 0) throw new Error("A $ is not closed");
  return parts.length === 1
    ? entry
    : parts.map((part, index) => (index % 2 ? renameStyles(compileInlineMath(part)) : part));
}

function compileTable(table: string, language: Language): StringTable {
  const compiled: StringTable = {};
  for (const [key, entry] of Object.entries(readStrings(table, language))) {
    try {
      compiled[key] = compileEntry(key, entry);
    } catch (cause) {
      throw new Error(`${SOURCE_DIRECTORY}/${table}/${language}.json: "${key}" cannot be typeset`, { cause });
    }
  }
  return compiled;
}

export function writeTexts(): void {
  mkdirSync(`${DIST}/texts`, { recursive: true });
  const deferredKeyTests = new Map(demos.map((demo) => [demo.id, createDeferredKeyTest(demo)]));
  for (const language of LANGUAGES) {
    const write = (name: string, entries: [string, StringTable[string]][]): void =>
      writeFileSync(`${DIST}/texts/${name}.${language}.json`, JSON.stringify(Object.fromEntries(entries)));
    const shared = { ...compileTable("element", language), ...compileTable("common", language) };
    write("common", Object.entries(shared));
    for (const table of readdirSync(SOURCE_DIRECTORY).filter((name) => name !== "element" && name !== "common")) {
      const isDeferred = deferredKeyTests.get(table);
      const entries = Object.entries({ ...(isDeferred && shared), ...compileTable(table, language) });
      write(
        table,
        entries.filter(([key]) => !isDeferred?.(key)),
      );
      if (!isDeferred) continue;
      write(
        `${table}.deferred`,
        entries.filter(([key]) => isDeferred(key)),
      );
    }
  }
}
