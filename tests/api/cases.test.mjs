// Runs every reference case in tests/fixtures/cases against the built package.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { before, describe, test } from "node:test";
import * as bayescope from "../../dist/bayescope.js";

before(() => bayescope.init());

const CASES_DIRECTORY = new URL("../fixtures/cases/", import.meta.url);
const BURN_IN = 500;

function assertWithin(actual, expected, maxError, label) {
  assert.equal(typeof actual, "number", label);
  assert.ok(Math.abs(actual - expected) <= maxError, `${label} is ${actual}, not ${expected}`);
}

/** The tolerance is absolute for a logarithm near 0, where relative error is meaningless. */
const assertLogClose = (actual, expected, tolerance, label) =>
  assertWithin(actual, expected, tolerance * Math.max(Math.abs(expected), 1), label);

/** The scale of an entry's error: from a matrix's diagonal, or a vector's largest entry. */
function getErrorScale(entries, [row, column]) {
  if (column === undefined) return Math.max(...entries.map(Math.abs));
  return Math.sqrt(entries[row][row]) * Math.sqrt(entries[column][column]);
}

function assertMatches(actual, expected, tolerance, label) {
  if (typeof expected === "string") return assert.equal(actual, expected, label);
  if (typeof expected === "number") {
    const isLog = /(logEvidence|elbo)$/.test(label);
    return isLog
      ? assertLogClose(actual, expected, tolerance, label)
      : assertWithin(actual, expected, tolerance * Math.abs(expected), label);
  }
  assert.equal(actual?.length, expected.length, `the length of ${label}`);
  for (const [key, item] of Object.entries(expected)) {
    if (Array.isArray(expected) && typeof item === "number") {
      assertWithin(actual[key], item, tolerance * getErrorScale(expected, [key]), `${label}[${key}]`);
    } else if (Array.isArray(expected) && Array.isArray(item)) {
      for (const [column, entry] of item.entries()) {
        assertWithin(
          actual[key][column],
          entry,
          tolerance * getErrorScale(expected, [key, column]),
          `${label}[${key}][${column}]`,
        );
      }
    } else assertMatches(actual[key], item, tolerance, `${label}.${key}`);
  }
}

function assertResult(result, { expect, probes, tolerance }) {
  assertMatches(result, expect, tolerance, "result");
  const stored = JSON.parse(JSON.stringify(result.predictive));
  for (const { at, logDensity } of probes) {
    assertLogClose(bayescope.logDensity(stored, at), logDensity, tolerance, `the predictive at ${at}`);
  }
}

/** Reading a state takes far longer than a sweep of a few points. */
const THINNING = 3;

/** The labels after every `THINNING`th of `sweeps` sweeps that follow `burnIn` steps. */
function collectLabels({ model, data }, options, burnIn, sweeps) {
  const run = bayescope.fit(model, data, options);
  if (burnIn > 0) run.step(burnIn);
  const history = [];
  while (history.length < sweeps / THINNING) {
    run.step(THINNING);
    history.push([...run.state().labels]);
  }
  run.free();
  return history;
}

function assertSamples(reference, algorithm) {
  const collectFirstSweeps = (seed) => collectLabels(reference, { algorithm, seed }, 0, 200);
  assert.deepEqual(collectFirstSweeps(1), collectFirstSweeps(1));
  assert.notDeepEqual(collectFirstSweeps(1), collectFirstSweeps(2));
  const history = collectLabels(reference, { algorithm, seed: 1 }, BURN_IN, reference.sweeps);
  const assertFrequencies = (table, predicate, maxError, label) => {
    for (const [i, row] of table.entries()) {
      for (const [j, expected] of row.entries()) {
        const frequency = history.filter((labels) => predicate(labels, i, j)).length / history.length;
        assertWithin(frequency, expected, maxError, `${algorithm}: ${label}[${i}][${j}]`);
      }
    }
  };
  assertFrequencies(reference.together, (labels, i, j) => labels[i] === labels[j], reference.tolerance, "together");
  // Label switching is rare, so these frequencies converge slowly.
  assertFrequencies(reference.member, (labels, i, cluster) => labels[i] === cluster, 0.1, "member");
}

const CALLS = {
  update: (reference) => assertResult(bayescope.update(reference.model, reference.data), reference),

  logDensity({ distribution, at, expect, tolerance }) {
    assertLogClose(bayescope.logDensity(distribution, at), expect, tolerance, "the log density");
  },

  densityGrid({ distribution, axes, cells, tolerance }) {
    const grid = bayescope.densityGrid(distribution, axes);
    assert.equal(grid.length, axes.x[2] * (axes.y ? axes.y[2] : 1));
    assert.ok(grid.every((density) => density >= 0 && Number.isFinite(density)));
    for (const [cell, expected] of cells)
      assertWithin(grid[cell], expected, tolerance * expected + 1e-100, `cell ${cell}`);
    const reused = new Float64Array(grid.length).fill(Number.NaN);
    assert.equal(bayescope.densityGrid(distribution, axes, reused), reused);
    assert.deepEqual(reused, grid);
  },

  variational(reference) {
    const run = bayescope.fit(reference.model, reference.data, {
      algorithm: "variational",
      seed: 1,
      labels: reference.labels,
    });
    run.step(reference.steps);
    const state = run.state();
    run.free();
    assertResult(state, reference);
    for (const [point, cluster] of reference.sure) assert.equal(state.labels[point], cluster, `labels[${point}]`);
  },

  sampler(reference) {
    assertSamples(reference, "gibbs");
    assertSamples(reference, "collapsed-gibbs");
  },

  probabilities({ model, data, labels, steps, expect, tolerance }) {
    const run = bayescope.fit(model, data, { algorithm: "variational", seed: 1, labels });
    run.step(steps);
    const probabilities = run.probabilities();
    run.free();
    assert.equal(probabilities.length, expect.length);
    for (const [cluster, column] of expect.entries()) {
      assertMatches(probabilities[cluster], column, tolerance, `cluster ${cluster}`);
    }
  },

  cdfAndQuantile({ distribution, cdf, quantile, isDiscrete, scale, tolerance }) {
    for (const [x, expected] of cdf) assertMatches(bayescope.cdf(distribution, x), expected, tolerance, `cdf at ${x}`);
    for (const [p, expected] of quantile) {
      const maxError = isDiscrete ? 0 : tolerance * Math.max(Math.abs(expected), scale);
      assertWithin(bayescope.quantile(distribution, p), expected, maxError, `quantile at ${p}`);
      if (isDiscrete && p < 0.9)
        assert.equal(bayescope.quantile(distribution, bayescope.cdf(distribution, expected)), expected);
    }
  },

  matchInterval({ family, low, high, mass, expect, tolerance }) {
    assertMatches(bayescope.matchInterval(family, low, high, mass), expect, tolerance, "result");
  },

  compare({ a, b, options, expect, tolerance }) {
    const result = bayescope.compare(a, b, options);
    const { differenceInterval, ...others } = expect;
    assertMatches(result, others, tolerance, "result");
    const maxError = tolerance * (differenceInterval[1] - differenceInterval[0]);
    for (const [index, bound] of differenceInterval.entries()) {
      assertWithin(result.differenceInterval[index], bound, maxError, `differenceInterval[${index}]`);
    }
  },

  updateFromSummary(reference) {
    const result = bayescope.update(reference.model, reference.summary);
    assertResult(result, reference);
    assert.equal("logEvidence" in result, "logEvidence" in reference.expect);
  },

  sample({ distribution, count, means, covariances, cdf }) {
    const columns = bayescope.sample(distribution, count, { seed: 1 });
    assert.deepEqual(
      columns.map(({ length }) => length),
      means.map(() => count),
    );
    const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / count;
    const actualMeans = columns.map(computeMean);
    for (const [index, { expected, limit }] of means.entries())
      assertWithin(actualMeans[index], expected, limit, `mean ${index}`);
    for (const {
      columns: [i, j],
      expected,
      limit,
    } of covariances) {
      const products = columns[i].map((x, row) => (x - actualMeans[i]) * (columns[j][row] - actualMeans[j]));
      assertWithin(computeMean(products), expected, limit, `covariance of ${i} and ${j}`);
    }
    for (const { column, at, expected, limit } of cdf) {
      assertWithin(columns[column].filter((x) => x <= at).length / count, expected, limit, `fraction up to ${at}`);
    }
  },

  samplePosterior({ model, data, options, expect, correlation, tolerance }) {
    const { parameters } = bayescope.samplePosterior(model, data, options);
    const standardize = (name) => {
      const { draws, mean, sd } = parameters[name];
      return draws.flatMap((chain) => Array.from(chain, (x) => (x - mean) / sd));
    };
    const averageProduct = (xs, ys) => xs.reduce((sum, x, index) => sum + x * ys[index], 0) / (xs.length - 1);
    for (const [name, expected] of Object.entries(expect)) {
      const actual = parameters[name];
      assert.deepEqual(
        actual.draws.map(({ length }) => length),
        Array(options.chains).fill(options.draws),
      );
      assertWithin(actual.mean, expected.mean, tolerance.mean * expected.sd, `${name}.mean`);
      assertWithin(actual.sd, expected.sd, tolerance.sd * expected.sd, `${name}.sd`);
      assert.ok(actual.rHat < tolerance.rHat, `${name}.rHat is ${actual.rHat}`);
      const scores = standardize(name);
      assertWithin(averageProduct(scores, scores), 1, 1e-9, `the standardized variance of ${name}.draws`);
      assertMatches(actual, bayescope.diagnose(actual.draws), 1e-12, name);
    }
    if (correlation) {
      const actual = averageProduct(...correlation.names.map(standardize));
      assertWithin(actual, correlation.expected, correlation.limit, "the correlation");
    }
  },

  divergences({ model, data, options }) {
    const [centeredCount, nonCenteredCount] = ["centered", "non-centered"].map(
      (parameterization) => bayescope.samplePosterior({ ...model, parameterization }, data, options).divergenceCount,
    );
    assert.ok(centeredCount > nonCenteredCount, `${centeredCount} is not above ${nonCenteredCount}`);
  },

  samplePosteriorSeed({ model, data, options, algorithms, names }) {
    for (const algorithm of algorithms) {
      const [first, repeated, other] = [1, 1, 2].map(
        (seed) => bayescope.samplePosterior(model, data, { ...options, algorithm, seed }).parameters,
      );
      assert.deepEqual(repeated, first);
      for (const name of names) {
        const chains = [...first[name].draws, ...other[name].draws].map(String);
        assert.equal(new Set(chains).size, 2 * options.chains, `${algorithm}: distinct chains of ${name}`);
      }
    }
  },

  diagnose: ({ chains, expect, tolerance }) => assertMatches(bayescope.diagnose(chains), expect, tolerance, "result"),
};

for (const file of readdirSync(CASES_DIRECTORY).filter((name) => name.endsWith(".json"))) {
  describe(file, () => {
    for (const reference of JSON.parse(readFileSync(new URL(file, CASES_DIRECTORY), "utf8"))) {
      test(reference.name, () => CALLS[reference.call](reference));
    }
  });
}
