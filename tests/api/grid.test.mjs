// `densityGrid` and `contours`, through the built package.

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { randomLcg } from "d3-random";
import { contours, densityGrid, init, logDensity } from "../../dist/bayescope.js";

before(() => init());

const isotropic = {
  family: "mv-gaussian",
  mean: [1, -2],
  precision: [
    [1, 0],
    [0, 1],
  ],
};
const gamma = { family: "gamma", shape: 2, rate: 1 };
const axes = { x: [-3, 5, 301], y: [-5, 2, 257] };
const getCoordinate = ([min, max, count], index) => min + ((max - min) * index) / (count - 1);
const assertClose = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

test("a grid larger than one strip has x varying fastest, and writes only inside `out`", () => {
  const buffer = new Float64Array(301 * 257 + 2).fill(-1);
  const out = buffer.subarray(1, -1);
  assert.equal(densityGrid(isotropic, axes, out), out);
  assert.deepEqual([buffer[0], buffer.at(-1)], [-1, -1]);
  for (const [index, value] of out.entries()) {
    const distance = Math.hypot(
      getCoordinate(axes.x, index % 301) - 1,
      getCoordinate(axes.y, Math.floor(index / 301)) + 2,
    );
    assertClose(value / (Math.exp(-(distance ** 2) / 2) / (2 * Math.PI)), 1, 1e-12);
  }
});

test("a one-dimensional grid includes both endpoints", () => {
  for (const [x, value] of densityGrid(gamma, { x: [0, 4, 5] }).entries()) assertClose(value, x * Math.exp(-x), 1e-15);
});

test("contours of an isotropic Gaussian are circles, closed unless they meet the edge", () => {
  const radii = [1, 3.5, 2];
  const levels = radii.map((radius) => Math.exp(-(radius ** 2) / 2) / (2 * Math.PI));
  const traced = contours(densityGrid(isotropic, axes), axes, [...levels, 1]);
  assert.deepEqual(traced.pop(), []);
  for (const [index, [line, ...others]] of traced.entries()) {
    assert.equal(others.length, 0);
    for (let i = 0; i < line.length; i += 2) assertClose(Math.hypot(line[i] - 1, line[i + 1] + 2), radii[index], 1e-3);
    if (radii[index] > 3) assert.deepEqual([line[1], line.at(-1)], [-5, -5]);
    else assert.deepEqual(line.slice(-2), line.slice(0, 2));
  }
});

test("validation errors name the invalid field", () => {
  const small = { x: [0, 1, 2], y: [0, 1, 2] };
  const largeMixture = { family: "mixture", weights: Array(100).fill(0.01), components: Array(100).fill(isotropic) };
  const invalidCalls = [
    [() => densityGrid(isotropic, { x: axes.x }), /axes\.y must be .*\[min, max, count\].* missing/],
    [() => densityGrid(gamma, axes), /axes\.y must be omitted/],
    [() => densityGrid(gamma, { x: [0, 1, 4097] }), /axes\.x\[2\] must be .* to 4096, but is 4097/],
    [() => densityGrid(gamma, { x: [1, 0, 5] }), /axes\.x\[1\] must be above the minimum/],
    [() => densityGrid(gamma, { x: [0, 1, 5], z: 1 }), /unknown field "z"/],
    [() => densityGrid(isotropic, small, new Float64Array(3)), /out must have length 4/],
    [() => densityGrid(isotropic, small, new Float32Array(4)), /out must be a Float64Array/],
    [() => densityGrid({ family: "dirichlet", alpha: [1, 1, 1, 1] }, small), /must be one- or two-dimensional/],
    [() => densityGrid(largeMixture, { x: [0, 1, 4096], y: [0, 1, 4096] }), /distribution\.components/],
    [() => contours([1, 2, 3], small, [1]), /grid must have length 4/],
    [() => contours([1, 2, null, 4], small, [1]), /grid\[2\] must be a number/],
    [() => contours([1, 2, 3, 4], small, [1, Number.NaN]), /levels\[1\] must be a finite number/],
    [() => contours([1, 2, 3, 4], small, 15), /levels must be an array/],
  ];
  for (const [call, message] of invalidCalls) assert.throws(call, { message });
});

test("extreme input gives the densities of logDensity, or a validation error", () => {
  const random = randomLcg(1);
  const chooseRandom = (values) => values[Math.floor(random() * values.length)];
  const randomMagnitude = () => chooseRandom([1e-300, 1e-30, 1e-3, 0.5, 1, 3, 1e6, 1e30, 1e300]);
  const randomLocation = () => chooseRandom([-1, 0, 1]) * randomMagnitude();
  const randomAxis = () => [...[randomLocation(), randomLocation()].sort((a, b) => a - b), chooseRandom([2, 3, 5, 17])];
  const randomEllipticalFields = () => ({
    mean: [randomLocation(), randomLocation()],
    precision: isotropic.precision.map((row) => row.map((v) => v * randomMagnitude())),
  });
  const families = [
    [1, () => ({ family: "gaussian", mean: randomLocation(), precision: randomMagnitude() })],
    [1, () => ({ family: "student-t", mean: randomLocation(), precision: randomMagnitude(), dof: randomMagnitude() })],
    [1, () => ({ family: "gamma", shape: randomMagnitude(), rate: randomMagnitude() })],
    [1, () => ({ family: "beta", a: randomMagnitude(), b: randomMagnitude() })],
    [1, () => ({ family: "poisson", rate: randomMagnitude() })],
    [1, () => ({ family: "negative-binomial", r: randomMagnitude(), p: randomMagnitude() })],
    [
      2,
      () => ({
        family: "gaussian-gamma",
        mean: randomLocation(),
        beta: randomMagnitude(),
        shape: randomMagnitude(),
        rate: randomMagnitude(),
      }),
    ],
    [2, () => ({ family: "mv-gaussian", ...randomEllipticalFields() })],
    [2, () => ({ family: "mv-student-t", ...randomEllipticalFields(), dof: randomMagnitude() })],
  ];
  let successCount = 0;
  for (let trial = 0; trial < 4000; trial++) {
    const [count, createDistribution] = chooseRandom(families);
    const [distribution, x, y] = [createDistribution(), randomAxis(), count === 2 ? randomAxis() : undefined];
    let values;
    try {
      values = densityGrid(distribution, { x, y });
    } catch (error) {
      assert.match(error.message, /^(axes|distribution)\S* must /);
      continue;
    }
    successCount++;
    const context = JSON.stringify({ distribution, x, y });
    assert.ok(
      values.every((value) => value >= 0),
      context,
    );
    for (const [actual, end] of [
      [values[0], 0],
      [values.at(-1), 1],
    ]) {
      const expected = Math.exp(logDensity(distribution, y ? [x[end], y[end]] : [x[end]]));
      assert.ok(
        actual === expected || Math.abs(actual - expected) <= 1e-9 * expected + 1e-290,
        `${actual} is not ${expected}: ${context}`,
      );
    }
    if (y)
      assert.ok(
        contours(values, { x, y }, [0, randomMagnitude()])
          .flat()
          .every((line) => line.every(Number.isFinite)),
        context,
      );
  }
  assert.ok(successCount > 2000);
});
