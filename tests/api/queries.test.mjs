// The boundaries and errors of cdf, quantile, sample, matchInterval, compare, summaries and run.probabilities().

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { cdf, compare, fit, init, logDensity, matchInterval, quantile, sample, update } from "../../dist/bayescope.js";

before(() => init());

const BETA = { family: "beta", a: 2, b: 3 };
const GAMMA = { family: "gamma", shape: 2, rate: 1 };
const POISSON = { family: "poisson", rate: 4 };
const WISHART = {
  family: "wishart",
  dof: 4,
  scale: [
    [2, 1],
    [1, 3],
  ],
};
const COIN = { kind: "bernoulli", prior: BETA };
const GAUSSIAN_MODEL = { kind: "gaussian", prior: { family: "gaussian-gamma", mean: 0, beta: 1, shape: 2, rate: 3 } };

test("quantiles at 0 and 1 are the ends of the support", () => {
  const mixture = {
    family: "mixture",
    weights: [0.5, 0.5, 0],
    components: [BETA, GAMMA, { family: "gaussian", mean: 0, precision: 1 }],
  };
  for (const [distribution, expected] of [
    [BETA, [0, 1]],
    [POISSON, [0, Infinity]],
    [{ family: "poisson", rate: 0 }, [0, 0]],
    [{ family: "binomial", trials: 500, p: 0.1 }, [0, 500]],
    [{ family: "categorical", p: [0.3, 0.7, 0] }, [0, 1]],
    [{ family: "student-t", mean: 1, precision: 1, dof: 1 }, [-Infinity, Infinity]],
    [mixture, [0, Infinity]],
  ]) {
    assert.deepEqual([quantile(distribution, 0), quantile(distribution, 1)], expected);
    assert.deepEqual([cdf(distribution, -Infinity), cdf(distribution, Infinity)], [0, 1]);
  }
});

test("samples repeat for a seed, and flatten a matrix by rows", () => {
  assert.deepEqual(sample(GAMMA, 5, { seed: 1 }), sample(GAMMA, 5, { seed: 1 }));
  assert.notDeepEqual(sample(GAMMA, 5, { seed: 1 }), sample(GAMMA, 5, { seed: 2 }));
  assert.notDeepEqual(sample(GAMMA, 5), sample(GAMMA, 5));
  assert.deepEqual(sample(GAMMA, 0), [new Float64Array()]);
  const columns = sample({ ...WISHART, family: "gaussian-wishart", mean: [10, 20], beta: 1 }, 20_000, { seed: 1 });
  const means = columns.map((column) => Math.round(column.reduce((sum, x) => sum + x) / column.length));
  assert.deepEqual(means, [10, 20, 8, 4, 4, 12]);
});

test("a summary gives the result of the data", () => {
  assert.deepEqual(update(COIN, { n: 3, sum: 2 }), update(COIN, [[1, 0, 1]]));
  assert.deepEqual(update(GAUSSIAN_MODEL, { n: 3, mean: 5, sd: 2 }), update(GAUSSIAN_MODEL, [[3, 5, 7]]));
  assert.deepEqual(update(GAUSSIAN_MODEL, { n: 1, mean: 5 }), update(GAUSSIAN_MODEL, [[5]]));
  assert.deepEqual(update(GAUSSIAN_MODEL, { n: 0 }), update(GAUSSIAN_MODEL, [[]]));
});

test("a sampler's probabilities are each cluster's fraction of the predictive", () => {
  const model = { kind: "poisson-mixture", prior: GAMMA, weights: { family: "dirichlet", alpha: [1, 1] } };
  const run = fit(model, [[1, 2, 5, 9, 12]], { algorithm: "gibbs", seed: 1 });
  run.step(3);
  const { predictive } = run.state();
  const expected =
    predictive.weights[1] * Math.exp(logDensity(predictive.components[1], [5]) - logDensity(predictive, [5]));
  assert.ok(Math.abs(run.probabilities()[1][2] - expected) < 1e-9);
  run.free();
});

test("errors name the argument", () => {
  for (const [call, expected] of [
    [() => cdf(BETA, Number.NaN), /^x must be a number, but is NaN/],
    [() => cdf(BETA, "1"), /^x must be a number/],
    [() => cdf(WISHART, 1), /^distribution must be of a univariate family/],
    [() => quantile(BETA, 1.5), /^p must be a number from 0 to 1, but is 1.5/],
    [() => sample(BETA, 2.5), /^count must be an integer from 0 to 5000000/],
    [() => sample(BETA, 1, { sead: 1 }), /^options has an unknown field "sead"/],
    [() => matchInterval("poisson", 1, 2, 0.9), /^family must be one of "beta", "gamma", "gaussian"/],
    [() => matchInterval("beta", 0.3, 0.1, 0.9), /^high must be a finite number above 0.3/],
    [() => matchInterval("beta", 0.3, 1, 0.9), /^high must be below 1/],
    [() => matchInterval("gamma", 0, 1, 0.9), /^low must be a finite number above 0/],
    [() => matchInterval("gaussian", 0, 1, 90), /^mass must be below 1, but is 90/],
    [() => compare(BETA, GAMMA), /^a and b must have the same family/],
    [() => compare(BETA, { ...BETA, b: -1 }), /^b.b must be a finite number above 0/],
    [() => compare(BETA, { ...BETA, a: 1e-9 }), /^b.a must be at least 0.000001/],
    [() => compare(BETA, BETA, { mass: 1 }), /^options.mass must be below 1/],
    [() => update(COIN, { n: 3, sum: 4 }), /^data.sum must be an integer from 0 to 3, but is 4/],
    [() => update(COIN, { n: 3, mean: 1 }), /^data has an unknown field "mean"/],
    [() => update(GAUSSIAN_MODEL, { n: 3, mean: 1 }), /^data.sd must be a number, but is missing/],
    [
      () => update({ kind: "categorical", prior: { family: "dirichlet", alpha: [1, 1] } }, { counts: [1] }),
      /^data.counts must have length 2/,
    ],
  ]) {
    assert.throws(call, { message: expected });
  }
});
