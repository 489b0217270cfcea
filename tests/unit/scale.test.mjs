import assert from "node:assert/strict";
import { test } from "node:test";
import { contains, createPlot } from "../../www/src/render/scale.ts";

const createAxis = (min, max) => ({ min, max, ticks: "real", label: { key: "x", args: [] } });
const panel = { x: createAxis(-2, 6), y: createAxis(10, 20) };
const box = { left: 40, top: 8, width: 200, height: 100 };

test("the domain's corners map to the box's corners, with y upward", () => {
  const { x, y } = createPlot(box, panel);
  assert.deepEqual([x(-2), x(6), y(10), y(20)], [40, 240, 108, 8]);
  assert.deepEqual([x.invert(140), y.invert(33)], [2, 17.5]);
});

test("a box contains its edges, and nearby points within a tolerance", () => {
  assert.deepEqual(
    [contains(box, [240, 108]), contains(box, [243, 50]), contains(box, [243, 50], 3)],
    [true, false, true],
  );
});
