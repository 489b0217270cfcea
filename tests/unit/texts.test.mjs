import assert from "node:assert/strict";
import { test } from "node:test";
import { createMessage, Texts } from "../../www/src/i18n/texts.ts";

const texts = new Texts("en", [
  { count: "{0} {0|point|points}", digits: "{0:2} or {1:%}", nested: "after {0}", name: "x_{0} in {1}" },
  { count: "shadowed", hint: "Done.[[ Click to add one.]]" },
]);

test("arguments take plurals, significant digits, percentages and nested messages", () => {
  assert.deepEqual([texts.format("count", 1), texts.format("count", 2)], ["1 point", "2 points"]);
  assert.equal(texts.format("digits", Math.PI, 0.12345), "3.1 or 12.3%");
  assert.equal(texts.format("nested", createMessage("count", 3)), "after 3 points");
});

test("a user's text is never read as a template", () => {
  assert.equal(texts.format("nested", "{0} a_b [[c]]"), "after {0} a_b [[c]]");
});

test("subscripts alternate with ordinary text, and plain text has no call to action", () => {
  assert.deepEqual(texts.formatRuns("name", 7, "cm"), ["x", "7", " in cm"]);
  assert.equal(texts.format("hint"), "Done.");
});
