// The links that every release must open identically. Run this file to add links for the demos that have none yet.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { demos, openSession } from "./engine.mjs";
import { resolveRepositoryPath } from "./server.mjs";

const VERSION_2_FILE = resolveRepositoryPath("tests/fixtures/cases/saved-links-v2.jsonl");

const readCases = (path) => readFileSync(path, "utf8").split("\n").filter(Boolean).map(JSON.parse);

export const version2Links = readCases(VERSION_2_FILE);
export const savedLinks = [
  ...readCases(resolveRepositoryPath("tests/fixtures/cases/saved-links.jsonl")),
  ...version2Links,
];

/** The step that the scene named `edited` has pinned, in a demo that can pin. */
export const PINNED_STEP = 2;

/** Results as JSON, with each long list as its length and a sum that changes with any entry or with their order. */
export function digest(results) {
  const summarizeList = (_, value) => {
    const list = ArrayBuffer.isView(value) ? [...value] : value;
    if (!Array.isArray(list) || list.length <= 24 || typeof list[0] !== "number") return list;
    const addWeighted = (sum, entry, index) => sum + entry * (1 + ((index * 7919) % 10007) / 10007);
    return { length: list.length, sum: list.reduce(addWeighted, 0) };
  };
  return JSON.stringify(results, summarizeList);
}

function insertPointAndPin(session) {
  const { id, x, y } = session.frame(3).panels[0];
  session.press(id, x.min + 0.7 * (x.max - x.min), y.min + 0.9 * (y.max - y.min), 0);
  session.release();
  session.setPin(session.metadata().pinned === undefined ? undefined : PINNED_STEP);
}

function loadData(session) {
  const { kind, preferred: preferredCount, grouped, layout } = session.metadata().schema;
  const preferred = layout === "predictors" ? 2 : Math.min(preferredCount, 4);
  const labeledCount = { tensor: 3, corpus: 2 }[layout] ?? 0;
  const getCell = (row, column) => {
    if (column < labeledCount) return [Math.floor(row / 3), row % 3, (row * row) % 2][column];
    if (row === 4 && column === preferred - 1 && ["tensor", "incomplete-matrix"].includes(layout)) return Number.NaN;
    if (column === 0 && (grouped || layout === "predictors")) return row % 2;
    if (column === 1 && layout === "estimates") return 1 + (row % 4);
    return kind === "real" ? (row * row * (column + 3)) % 17.3 : row % (kind === "binary" ? 2 : 3);
  };
  const columns = Array.from({ length: preferred }, (_, column) =>
    Float64Array.from({ length: 9 }, (_, row) => getCell(row, column)),
  );
  const labels = labeledCount > 0 ? columns.map((_, column) => (column < labeledCount ? "a\nb\n言葉" : "")) : [];
  session.load(["長さ", "weight", "time", "value"].slice(0, preferred), labels, columns);
}

/** Sets the first control of the prior, and then loads data. */
function setPriorAndLoad(session) {
  const { key, entries } = session.metadata().controls.find(({ group }) => group === "prior");
  session.set(
    key,
    0,
    Float64Array.from(entries, ({ value }, index) => (index > 0 ? value : value === 0 ? 1 : 1.5 * value)),
    false,
    false,
  );
  loadData(session);
}

/** A demo that version 1 had is covered by those links too, so it gets only one preset and no choices. */
function* listVariations(demo) {
  const { presets, builtinDatasets, schema, controls } = openSession(demo).metadata();
  const isNew = !savedLinks.some((saved) => saved.demo === demo);
  yield ["default", () => {}];
  for (const preset of isNew ? presets : presets.slice(0, 1)) yield [preset, (session) => session.loadPreset(preset)];
  for (const dataset of builtinDatasets) yield [`on ${dataset}`, (session) => session.selectSource(dataset)];
  if (schema)
    yield* [
      ["edited", insertPointAndPin],
      ["loaded", loadData],
      ["set prior", setPriorAndLoad],
    ];
  if (!isNew) return;
  for (const { key, options } of controls.filter(({ widget, group }) => widget === "choice" && group !== "view")) {
    for (let option = 1; option < options.length; option++) {
      yield [`${key} ${option}`, (session) => session.set(key, 0, Float64Array.of(option), false, false)];
    }
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { id: demo } of demos.filter(({ id }) => !version2Links.some(({ demo }) => demo === id))) {
    for (const [name, change] of listVariations(demo)) {
      const session = openSession(demo);
      change(session);
      const step = Math.min(session.metadata().stepCount, 37);
      // The names of built-in data are keys of the string tables, which may change.
      const { columnNames, categoryNames: _, ...results } = JSON.parse(digest(session.results(step)));
      if (session.metadata().source === "loaded") results.columnNames = columnNames;
      const { canScalePrior } = session.metadata();
      version2Links.push({ demo, name, link: session.link(step, "", true), step, canScalePrior, results });
    }
  }
  writeFileSync(VERSION_2_FILE, version2Links.map((saved) => `${JSON.stringify(saved)}\n`).join(""));
}
