// For any input, every exported function returns a valid result or throws an error that names the invalid field.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { inspect } from "node:util";
import { randomLcg } from "d3-random";
import * as bayescope from "../../dist/bayescope.js";

const { init, update, fit, logDensity, densityGrid, contours } = bayescope;
before(() => init());

const random = randomLcg(1);
const chooseRandom = (values) => values[Math.floor(random() * values.length)];

const createMatrix = () => [
  [2, 0.5],
  [0.5, 1],
];
const beta = { family: "beta", a: 2, b: 3 };
const gamma = { family: "gamma", shape: 2, rate: 3 };
const gaussian = { family: "gaussian", mean: 1, precision: 2 };
const dirichlet = { family: "dirichlet", alpha: [1, 2, 3] };
const gaussianGamma = { family: "gaussian-gamma", mean: 1, beta: 2, shape: 3, rate: 4 };
const mvGaussian = { family: "mv-gaussian", mean: [1, 2], precision: createMatrix() };
const wishart = { family: "wishart", dof: 3, scale: createMatrix() };
const gaussianWishart = { family: "gaussian-wishart", mean: [1, 2], beta: 2, dof: 3, scale: createMatrix() };
const factor = [
  [2, 0],
  [1.5, 1],
];
const regression = { family: "regression", mean: [1, 2], factor, precision: 2, centre: 0, scale: 2 };
const counts = [[0, 1, 1, 0]];
const pairs = [
  [1, 2, 4, 7],
  [3, 1, 5, 6],
];
const axes = { x: [0, 1, 3], y: [0, 2, 2] };

const UPDATES = [
  [{ kind: "bernoulli", prior: beta }, counts],
  [{ kind: "categorical", prior: dirichlet }, counts],
  [{ kind: "poisson", prior: gamma }, counts],
  [{ kind: "gaussian-mean", precision: 2, prior: gaussian }, counts],
  [{ kind: "gaussian-precision", mean: 2, prior: gamma }, counts],
  [{ kind: "gaussian", prior: gaussianGamma }, counts],
  [{ kind: "mv-gaussian-mean", precision: createMatrix(), prior: mvGaussian }, pairs],
  [{ kind: "mv-gaussian-precision", mean: [1, 2], prior: wishart }, pairs],
  [{ kind: "mv-gaussian", prior: gaussianWishart }, pairs],
  [{ kind: "linear-regression", precision: 2, prior: mvGaussian, centre: 0, scale: 2 }, pairs],
];
const DENSITIES = [
  [{ family: "bernoulli", p: 0.3 }, [1]],
  [{ family: "binomial", trials: 5, p: 0.3 }, [1]],
  [{ family: "categorical", p: [0.3, 0.7] }, [1]],
  [{ family: "multinomial", trials: 3, p: [0.3, 0.7] }, [1, 2]],
  [{ family: "poisson", rate: 3 }, [1]],
  [{ family: "negative-binomial", r: 3, p: 0.3 }, [1]],
  [{ family: "student-t", mean: 1, precision: 2, dof: 3 }, [1]],
  [{ ...mvGaussian, family: "mv-student-t", dof: 3 }, [1, 2]],
  [{ family: "mixture", weights: [0.3, 0.7], components: [gaussian, gamma] }, [1]],
  [regression, [1, 2]],
  [beta, [0.3]],
  [gamma, [1]],
  [gaussian, [1]],
  [dirichlet, [0.2, 0.3, 0.5]],
  [gaussianGamma, [1, 2]],
  [mvGaussian, [1, 2]],
  [wishart, createMatrix()],
  [gaussianWishart, [[1, 2], createMatrix()]],
];
const FITS = ["gibbs", "variational", "collapsed-gibbs"].flatMap((algorithm) => [
  [{ kind: "poisson-mixture", prior: gamma, weights: dirichlet }, counts, { algorithm, seed: 1 }],
  [
    { kind: "gaussian-mixture", prior: gaussianWishart, weights: dirichlet },
    pairs,
    { algorithm, seed: 1, labels: [0, 1, 2, 0] },
  ],
]);

const MAGNITUDES = [
  0,
  5e-324,
  1e-300,
  1e-160,
  1e-30,
  1e-9,
  0.5,
  1,
  2,
  1e9,
  2 ** 53,
  1e30,
  1e100,
  1e160,
  1e300,
  Number.MAX_VALUE,
];
const cyclicMixture = { family: "mixture", weights: [1], components: [] };
cyclicMixture.components.push(cyclicMixture);
const INVALID_VALUES = [
  ...[
    Number.NaN,
    Infinity,
    -Infinity,
    undefined,
    null,
    true,
    "",
    "1",
    "gamma",
    1n,
    Symbol("x"),
    () => 1,
    {},
    cyclicMixture,
    gamma,
  ],
  ...[
    [],
    [[]],
    [1],
    [[1, 2]],
    [1, "2"],
    new Array(2),
    new Array(2 ** 32 - 1),
    { length: 2 },
    Object.create(null),
    new Date(0),
  ],
  ...[
    new Float32Array(2),
    new BigInt64Array(2),
    new DataView(new ArrayBuffer(16)),
    new ArrayBuffer(16),
    new Set([1, 2]),
  ],
];

/** A copy of `value` with one randomly chosen element made extreme, invalid, missing or misspelled. */
function mutateValue(value, preservesShape = false) {
  if (typeof value === "number" && (preservesShape || random() < 0.5))
    return chooseRandom(MAGNITUDES) * chooseRandom([1, 1, 1, -1]);
  const isPlain = value?.constructor === Object || (Array.isArray(value) && value.length < 100);
  if (!isPlain || (!preservesShape && random() < 0.15)) return preservesShape ? value : chooseRandom(INVALID_VALUES);
  const copy = Array.isArray(value) ? [...value] : { ...value };
  const key = chooseRandom(Object.keys(copy));
  if (key === undefined) return copy;
  if (preservesShape || random() < 0.85) copy[key] = mutateValue(copy[key], preservesShape);
  else if (Array.isArray(copy)) copy.splice(key, ...chooseRandom([[1], [0, copy[key]]]));
  else {
    copy[`${key}s`] = copy[key];
    if (random() < 0.5) delete copy[key];
  }
  return copy;
}

/** Calls `call` with mutated arguments. An error must start with `fieldPattern`, and must not affect later calls. */
function fuzzArguments({ examples, fieldPattern, trialCount, call, check }) {
  const before = examples.map((example) => call(...example));
  let successCount = 0;
  for (let trial = 0; trial < trialCount; trial++) {
    const args = [...chooseRandom(examples)];
    const preservesShape = trial % 2 === 0;
    for (let changes = chooseRandom(preservesShape ? [1, 2, 4] : [1, 2]); changes > 0; changes--) {
      const index = chooseRandom([...args.keys()]);
      args[index] = mutateValue(args[index], preservesShape);
    }
    let result;
    try {
      result = call(...args);
    } catch (error) {
      const isNamed = error.constructor === Error && new RegExp(`^(${fieldPattern})\\b.* must `).test(error.message);
      if (isNamed) continue;
      assert.fail(`${error}\nfrom ${inspect(args, { depth: 5 })}`);
    }
    successCount++;
    try {
      check(result, ...args);
    } catch (error) {
      assert.fail(`${error}\nin ${inspect(result, { depth: 5 })}\nfrom ${inspect(args, { depth: 5 })}`);
    }
  }
  assert.ok(
    successCount > trialCount / 10 && successCount < trialCount * 0.9,
    `${successCount} of ${trialCount} calls succeeded`,
  );
  assert.deepEqual(
    examples.map((example) => call(...example)),
    before,
  );
}

function assertFinite(value) {
  if (typeof value === "object") for (const part of Object.values(value)) assertFinite(part);
  else if (typeof value === "number") assert.ok(Number.isFinite(value));
}

test("update gives a posterior and a predictive that are valid inputs, or names the invalid field", () => {
  fuzzArguments({
    examples: UPDATES,
    fieldPattern: "model|data",
    trialCount: 12_000,
    call: update,
    check(result, model, data) {
      assertFinite(result);
      const { posterior, predictive } = JSON.parse(JSON.stringify(result));
      const emptyColumns = data.map(() => []);
      assert.equal(update({ ...model, prior: posterior }, emptyColumns).n, 0);
      // Under a prior rate below 10⁻¹⁶ and no data, p rounds to 1, which no negative binomial has.
      if (predictive.r && predictive.p === 1) return;
      const point = data.map(() => 0);
      assert.ok(!Number.isNaN(logDensity(predictive, point)));
    },
  });
});

test("logDensity is never NaN, or names the invalid field", () => {
  const check = (result) => assert.ok(!Number.isNaN(result));
  fuzzArguments({
    examples: DENSITIES,
    fieldPattern: "distribution|point",
    trialCount: 12_000,
    call: logDensity,
    check,
  });
});

test("densityGrid is never negative or NaN, or names the invalid field", () => {
  const examples = DENSITIES.filter(([{ family }]) => !/wishart|multinomial/.test(family)).map(
    ([distribution, point]) =>
      point.length === 1 ? [distribution, { x: axes.x }] : [distribution, axes, new Float64Array(6)],
  );
  const call = (...args) => [...densityGrid(...args)];
  const check = (grid) => assert.ok(grid.every((density) => density >= 0));
  fuzzArguments({ examples, fieldPattern: "distribution|axes|out", trialCount: 6000, call, check });
});

test("contours are finite, or name the invalid field", () => {
  const examples = [[[0, 3, 1, 2, 0, 4], axes, [0.5, 2]]];
  fuzzArguments({ examples, fieldPattern: "grid|axes|levels", trialCount: 3000, call: contours, check: assertFinite });
});

test("a run's state is finite, or fit names the invalid field", () => {
  const call = (model, data, options, steps) => {
    const run = fit(model, data, options);
    try {
      run.step(steps);
      return run.state();
    } finally {
      run.free();
    }
  };
  const examples = FITS.map((example) => [...example, 2]);
  fuzzArguments({ examples, fieldPattern: "model|data|options|count", trialCount: 4000, call, check: assertFinite });
});

test("a validation error names the field and its requirement", () => {
  const [bernoulli, , poisson, , , univariate, , , multivariate, regression] = UPDATES.map(([model]) => model);
  const longColumn = new Float64Array(10_000).fill(Number.NaN, 9000);
  const identity = Array.from({ length: 21 }, (_, i) => Array.from({ length: 21 }, (_, j) => Number(i === j)));
  const withScale = (...scale) => update({ ...multivariate, prior: { ...gaussianWishart, scale } }, pairs);
  const invalidCalls = [
    [
      () => update({ ...bernoulli, prior: { ...beta, alpha: 1 } }, counts),
      /^model\.prior has an unknown field "alpha".* a, b$/,
    ],
    [() => update({ ...bernoulli, prior: gamma }, counts), /^model\.prior\.family must be "beta", but is "gamma"/],
    [() => update({ ...bernoulli, kind: "poisson-mixture" }, counts), /^model\.kind must be one of "bernoulli"/],
    [() => update(bernoulli, [[0, 2]]), /^data\[0\]\[1\] must be an integer from 0 to 1, but is 2/],
    [() => update(bernoulli, [0, 1]), /^data must be an array of 1 column of numbers/],
    [() => update(poisson, [[1e9 + 1]]), /^data\[0\]\[0\] must be an integer from 0 to 1000000000/],
    [() => update(univariate, [longColumn]), /^data\[0\]\[9000\] must be a finite number, but is NaN/],
    [() => update(univariate, [[1, null]]), /^data\[0\]\[1\] must be a number, but is null/],
    [() => update(univariate, [new Uint8Array(5_000_001)]), /^data\[0\] must have a length of at most 5000000/],
    [() => update(multivariate, [[1, 2], [3]]), /^data\[1\] must have length 2/],
    [() => withScale([1, 2], [2, 1]), /^model\.prior\.scale must be a positive-definite matrix/],
    [() => withScale([1, 0.5], [0.2, 1]), /^model\.prior\.scale must be a symmetric matrix/],
    [
      () => update({ ...regression, prior: { ...mvGaussian, mean: identity[0], precision: identity } }, pairs),
      /at most 20/,
    ],
    [() => logDensity({ ...wishart, dof: 1 }, createMatrix()), /^distribution\.dof must be a finite number above 1/],
    [() => logDensity({ family: "categorical", p: [0.5, 0.6] }, [0]), /^distribution\.p must have a sum of 1/],
    [() => logDensity(gaussian, 1), /^point must be an array of numbers/],
    [() => logDensity(cyclicMixture, [1]), /nest at most 8 deep/],
  ];
  for (const [call, message] of invalidCalls) assert.throws(call, { message });
});

test("inputs exactly at the limits are accepted", () => {
  const { n, posterior } = update(UPDATES[2][0], [new Int32Array(5_000_000).fill(1e9, 0, 1000)]);
  assert.deepEqual({ n, posterior }, { n: 5e6, posterior: { family: "gamma", shape: 1e12 + 2, rate: 5e6 + 3 } });
});

test("boundary parameters that SciPy and R accept give point masses", () => {
  const fixture = new URL("../fixtures/inputs/poisson-rate-zero.json", import.meta.url);
  const { args, expected } = JSON.parse(readFileSync(fixture, "utf8"));
  assert.equal(logDensity(...args), expected);
  for (const [distribution, certain, impossible] of [
    [{ family: "poisson", rate: 0 }, [0], [20]],
    [{ family: "bernoulli", p: 0 }, [0], [1]],
    [{ family: "binomial", trials: 0, p: 0.3 }, [0], [1]],
    [{ family: "binomial", trials: 40, p: 1 }, [40], [39]],
    [{ family: "negative-binomial", r: 3, p: 0 }, [0], [1]],
    [{ family: "categorical", p: [0, 1] }, [1], [0]],
    [{ family: "multinomial", trials: 0, p: [0.5, 0.5] }, [0, 0], [1, 0]],
    [{ family: "multinomial", trials: 3, p: [0, 1] }, [0, 3], [1, 2]],
  ]) {
    assert.ok(Math.abs(logDensity(distribution, certain)) < 1e-14, inspect(distribution));
    assert.equal(logDensity(distribution, impossible), -Infinity, inspect(distribution));
  }
  assert.throws(() => logDensity({ family: "poisson", rate: -1 }, [0]), /rate must be a finite number of at least 0/);
});

test("before init, a call throws an error that names init()", async () => {
  const fresh = await import("../../dist/bayescope.js?uninitialized");
  assert.throws(() => fresh.update(...UPDATES[0]), /await init\(\)/);
});

test("an outlying x loses no precision, whether it is the first or last of many rows", () => {
  const precision = Array.from({ length: 8 }, (_, i) => Array.from({ length: 8 }, (_, j) => Number(i === j)));
  const prior = { family: "mv-gaussian", mean: Array(8).fill(0), precision };
  const model = { kind: "linear-regression", precision: 1, prior };
  const xs = [...Array.from({ length: 20_000 }, (_, row) => row % 10), 10_000];
  const ys = xs.map((x) => x % 7);
  const [late, early] = [update(model, [xs, ys]), update(model, [xs.toReversed(), ys.toReversed()])];
  assert.ok(Math.abs(late.logEvidence / early.logEvidence - 1) < 1e-11);
  // The curve interpolates that point, so its variance there equals the noise variance.
  assert.ok(Math.abs(logDensity(late.predictive, [10_000, 4]) + Math.log(4 * Math.PI) / 2) < 1e-9);
});
