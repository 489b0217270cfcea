import assert from "node:assert/strict";
import { test } from "node:test";
import { computeTicks } from "../../www/src/render/ticks.ts";

const computeAxisTicks = (min, max, ticks = "real") => computeTicks({ min, max, ticks }, 5, 6);
const parseNumber = (text) => Number(text.normalize("NFKC").replaceAll("−", "-").replace(/\s/g, ""));

test("a unit interval gets round labels without floating-point noise", () => {
  assert.deepEqual(computeAxisTicks(0, 1).labels, ["0", "0.2", "0.4", "0.6", "0.8", "1"]);
});

test("an integer axis has only integer ticks, however short it is", () => {
  assert.deepEqual(computeAxisTicks(-0.5, 1.5, "integer").values, [0, 1]);
  assert.deepEqual(computeAxisTicks(2.5, 3.5, "integer").values, [3]);
});

test("a logarithmic axis labels powers of ten, or 1, 2 and 5 if it is short", () => {
  assert.deepEqual(computeAxisTicks(0, 3, "log").labels, ["1", "10", "100", "1000"]);
  assert.deepEqual(computeAxisTicks(0, 1.5, "log").labels, ["1", "2", "5", "10", "20"]);
});

test("at any offset and width, each label times the note's factor is the tick's value", () => {
  for (const start of [0, -3.7, 1987, 1e6 + 0.5, -2.5e9]) {
    for (let exponent = -4; exponent <= 12; exponent++) {
      const [min, max] = [start, start + 1.3 * 10 ** exponent];
      const { values, labels, note } = computeAxisTicks(min, max);
      const context = `${min} to ${max}: ${labels} ${note}`;
      const [, power = "0"] = /^(?:×10(\S+))?$/.exec(note);
      assert.ok(values.length >= 2 && new Set(labels).size === values.length, context);
      for (const [index, value] of values.entries()) {
        const labeled = parseNumber(labels[index]) * 10 ** parseNumber(power);
        assert.ok(value >= min && value <= max, context);
        assert.ok(Math.abs(labeled - value) < 0.01 * (max - min), context);
      }
    }
  }
});
