import assert from "node:assert/strict";
import { test } from "node:test";
import { createMessage, Texts } from "../../www/src/i18n/texts.ts";
import { computePlotArea, paintAxis } from "../../www/src/render/axes.ts";
import { measureWidth, truncateText } from "../../www/src/render/text.ts";

const measure = (text, size) => 0.5 * size * text.length;

const createAxis = (min, max) => ({ min, max, ticks: "linear", names: [], label: createMessage("label") });
const createOptions = (label) => ({ texts: new Texts("en", [{ label }]), theme: "light", fontSize: 12 });

/** The lines of text that are drawn for the vertical axis of a secondary panel. */
function listAxisTexts(label, min, max) {
  const lines = [];
  const surface = { measure, draw() {}, text: (spans) => lines.push(spans.map(({ text }) => text).join("")) };
  const [axis, options] = [createAxis(min, max), createOptions(label)];
  paintAxis(surface, axis, "vertical", computePlotArea({ x: axis, y: axis }, 260, 160, options), options);
  return lines;
}

test("ticks share a power of ten, but never an offset", () => {
  assert.equal(listAxisTexts("y", 0, 6e-6).at(-1), "↑ y (×10⁻⁶)");
  assert.deepEqual(listAxisTexts("ELBO", -15.3995, -15.393), ["−15.398", "−15.396", "−15.394", "↑ ELBO"]);
});

test("a title shrinks before it is truncated", () => {
  const title = "mean of the length of the upper bill of a penguin (mm)";
  assert.equal(listAxisTexts(title, 0, 1).at(-1), `↑ ${title}`);
  assert.match(listAxisTexts(title.repeat(2), 0, 1).at(-1), /^↑ mean of the .*…$/);
});

test("the plot area stays still unless its tick labels need more space, and is never empty", () => {
  const getBox = (min, max, size = 300, minLeft = 0) =>
    computePlotArea({ x: createAxis(0, 1), y: createAxis(min, max) }, size, size, createOptions("y"), minLeft).box;
  assert.deepEqual(getBox(0, 1e-9), getBox(-20, 100));
  const wide = getBox(1e6, 1e6 + 1);
  assert.ok(wide.left > measure("1 000 000.2", 11));
  assert.deepEqual(getBox(0, 1, 300, wide.left), wide);
  assert.ok(getBox(0, 1, 0).width > 0 && getBox(0, 1, 0).height > 0);
});

test("truncation keeps subscripts, and never puts the ellipsis in one", () => {
  const runs = ["w", "12", " at x = 1955"];
  for (let maxWidth = 24; maxWidth < measureWidth({ measure }, runs, 12); maxWidth += 3) {
    const truncated = truncateText({ measure }, runs, 12, maxWidth);
    assert.equal(truncated[0], "w");
    assert.deepEqual([truncated.length % 2, truncated.at(-1)], [1, "…"]);
    assert.ok(measureWidth({ measure }, truncated, 12) <= maxWidth);
  }
});
