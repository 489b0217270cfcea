// The summaries that are typed as free text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { formatSummaryText, parseSummaryText } from "../../www/src/figure/editors/summary-text.ts";

test("counts are separated by spaces, lines or commas, and may have thousands separators", () => {
  for (const text of ["12 30 8", "12, 30, 8,", "12,30,8", "12\n30\n8\n", "１２、３０、８"])
    assert.deepEqual(parseSummaryText("counts", text), [12, 30, 8], text);
  assert.deepEqual(parseSummaryText("counts", "1,200,000 5"), [1_200_000, 5]);
});

test("a frequency table has two numbers on each line that is not blank", () => {
  assert.deepEqual(parseSummaryText("frequencies", "0\t109\r\n\n-1.5: 65\n2,22"), [0, 109, -1.5, 65, 2, 22]);
  assert.deepEqual(parseSummaryText("frequencies", "0 109\n1"), { key: "problem.summary-line", args: [2] });
  assert.equal(parseSummaryText("frequencies", "value count").key, "ui.not-number");
});

test("formatted text parses to the same numbers", () => {
  const numbers = [1e-7, 3, -2.5, 4_000_000];
  for (const kind of ["counts", "frequencies"])
    assert.deepEqual(parseSummaryText(kind, formatSummaryText(kind, numbers)), numbers);
});
