import assert from "node:assert/strict";
import { test } from "node:test";
import { Texts } from "../../www/src/i18n/texts.ts";
import { computeLayout } from "../../www/src/render/layout.ts";
import { wrapText } from "../../www/src/render/wrap.ts";

/** Every character is one em wide. */
const measurer = { measure: (text, size) => [...text].length * size };
const wrapLines = (text, columnCount) =>
  wrapText(measurer, [text], 1, columnCount).map((runs) => runs.join("").trimEnd());

test("English wraps between words, and Japanese never before closing punctuation", () => {
  assert.deepEqual(wrapLines("the posterior of a mean", 13), ["the posterior", "of a mean"]);
  assert.deepEqual(wrapLines("事後分布は、狭くなる。", 5), ["事後分布", "は、狭くな", "る。"]);
});

test("panels stay inside the image and never overlap, at any width and count", () => {
  const options = {
    texts: new Texts("en", [{ caption: "A caption long enough to wrap" }]),
    theme: "light",
    fontSize: 12,
  };
  const axis = { min: 0, max: 1, ticks: "linear", names: [], label: { key: "", args: [] } };
  const createPanel = (_, index) => ({
    id: `panel-${index}`,
    kind: index < 3 ? "main" : "minor",
    caption: { key: "caption", args: [] },
    legend: [],
    x: axis,
    y: axis,
  });
  for (const width of [280, 500, 777, 1200, 2400]) {
    for (let panelCount = 1; panelCount <= 7; panelCount++) {
      const layout = computeLayout(
        measurer,
        [{ panels: Array.from({ length: panelCount }, createPanel) }],
        { width },
        options,
      );
      const boxes = layout.cells.map(({ stage }) => stage);
      assert.equal(boxes.length, panelCount);
      for (const [index, a] of boxes.entries()) {
        assert.ok(a.left >= 0 && a.left + a.width <= width && a.top >= 0 && a.top + a.height <= layout.height);
        for (const b of boxes.slice(index + 1)) assert.ok(b.left >= a.left + a.width || b.top >= a.top + a.height);
      }
    }
  }
});
