// A slider's thumb is where its value is, for every kind of range.

import assert from "node:assert/strict";
import { test } from "node:test";
import { getStepCount, toFraction, toValue } from "../../www/src/figure/slider.ts";

const RANGES = [
  { min: 0, max: 1e6, log: true, integer: true },
  { min: 1, max: 1e5, log: true, integer: true },
  { min: 0, max: 4e4, log: true, integer: false },
  { min: 0.1, max: 1000, log: true, integer: false },
  { min: 0, max: 12, log: false, integer: true },
  { min: -150, max: 250, log: false, integer: false },
];

test("a value at or beyond an end of the range puts the thumb at that end", () => {
  for (const range of RANGES) {
    const fractions = [range.min - 1, range.min, range.max, 2 * range.max].map((value) =>
      toFraction({ ...range, value }),
    );
    assert.deepEqual(fractions, [0, 0, 1, 1], JSON.stringify(range));
  }
  assert.equal(toFraction({ value: 3, min: 3, max: 3, log: false, integer: true }), 0);
});

test("values rise along a slider, and each puts the thumb back where it was taken", () => {
  for (const range of RANGES) {
    const stepCount = getStepCount(range);
    let previous = -Infinity;
    for (let step = 0; step <= stepCount; step++) {
      const value = toValue(range, step / stepCount);
      assert.ok(value >= previous && value <= range.max, `${value} follows ${previous}`);
      // An integer covers every position that rounds to it.
      const margin = range.integer ? 0.5 : 0;
      const [low, high] = [-margin, margin].map((shift) => stepCount * toFraction({ ...range, value: value + shift }));
      assert.ok(low - 0.5 <= step && step <= high + 0.5, `step ${step} of ${JSON.stringify(range)}`);
      previous = value;
    }
  }
});
