// `fit` and the mixture demos, in the built package and engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { fit, init, logDensity } from "../../dist/bayescope.js";
import { openSession } from "../support/engine.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

before(() => init());

const ALGORITHMS = ["gibbs", "variational", "collapsed-gibbs"];
const POISSON_MIXTURE = {
  kind: "poisson-mixture",
  prior: { family: "gamma", shape: 1, rate: 0.1 },
  weights: { family: "dirichlet", alpha: [1, 1] },
};

const setParameter = (session, key, ...values) => session.set(key, 0, Float64Array.from(values), false, false);
const argmax = (values) => values.indexOf(Math.max(...values));
const getClusterSizes = ({ weights }, alpha) =>
  weights.alpha.map((value) => Math.round(value - alpha)).sort((a, b) => a - b);
const findPanel = (session, t, id) => session.frame(t).panels.find((panel) => panel.id === id);

function runPreset(demo, preset) {
  const session = openSession(`${demo}-mixture`);
  session.loadPreset(preset);
  return [session, session.results(session.metadata().stepCount)];
}

function listPermutations(items) {
  return items.length < 2
    ? [items]
    : items.flatMap((first) =>
        listPermutations(items.filter((item) => item !== first)).map((rest) => [first, ...rest]),
      );
}

/** The minimum over reference clusters of the fraction of points labeled correctly, under the best label permutation. */
function computeMinRecall(reference, labels, clusterCount) {
  const groups = [...new Set(reference)].map((group) => labels.filter((_, row) => reference[row] === group));
  const getMinRecall = (permutation) =>
    Math.min(
      ...groups.map((group, index) => group.filter((label) => label === permutation[index]).length / group.length),
    );
  return Math.max(...listPermutations([...Array(clusterCount).keys()]).map(getMinRecall));
}

function classifyPoints(data, weights, components) {
  const computeScores = (row) =>
    components.map(
      (component, k) =>
        Math.log(weights[k]) +
        logDensity(
          component,
          data.map((column) => column[row]),
        ),
    );
  return Array.from(data[0], (_, row) => argmax(computeScores(row)));
}

function createGaussian(mean, [a, b, c]) {
  const determinant = a * c - b * b;
  return {
    family: "mv-gaussian",
    mean,
    precision: [
      [c / determinant, -b / determinant],
      [-b / determinant, a / determinant],
    ],
  };
}

const REFERENCES = {
  gaussian: (data) =>
    classifyPoints(
      data,
      [0.45, 0.25, 0.3],
      [
        createGaussian([5, 35], [250, 65, 270]),
        createGaussian([-20, -10], [125, -45, 175]),
        createGaussian([30, -20], [210, -15, 250]),
      ],
    ),
  poisson: (data) =>
    classifyPoints(
      data,
      [0.35, 0.25, 0.4],
      [10, 25, 40].map((rate) => ({ family: "poisson", rate })),
    ),
  "old-faithful": (data) => Array.from(data[0], (minutes) => minutes > 3),
};

for (const [name, getReferenceLabels] of Object.entries(REFERENCES)) {
  test(`from k-means++, each algorithm finds the clusters of ${name} for 97 seeds in 100`, () => {
    const session = openSession(name === "poisson" ? "poisson-mixture" : "gaussian-mixture");
    if (name === "old-faithful") session.selectSource(name);
    const { model, data } = session.results(0);
    const [reference, clusterCount] = [getReferenceLabels(data), model.weights.alpha.length];
    for (const algorithm of ALGORITHMS) {
      let successCount = 0;
      for (let seed = 0; seed < 100; seed++) {
        const run = fit(model, data, { algorithm, seed });
        const votes = reference.map(() => Array(clusterCount).fill(0));
        run.step(50);
        for (let iteration = 51; iteration <= 100; iteration++) {
          run.step();
          const { labels } = run.state();
          for (let row = 0; row < labels.length; row++) votes[row][labels[row]]++;
        }
        run.free();
        successCount += computeMinRecall(reference, votes.map(argmax), clusterCount) >= 0.6;
      }
      assert.ok(successCount >= 97, `${algorithm} found them ${successCount} times`);
    }
  });
}

test("the page's results are what fit gives, however its steps are grouped", () => {
  for (const demo of ["poisson", "gaussian"]) {
    const { model, data, seed, start, runs } = runPreset(demo, "side-by-side")[1];
    for (const displayed of runs) {
      const run = fit(model, data, { algorithm: displayed.algorithm, seed, start });
      for (const count of [1, 0, 62, 37]) run.step(count);
      for (const [field, value] of Object.entries(run.state())) assert.deepEqual(displayed[field], value, field);
    }
  }
});

test("fit names the invalid field, and stays usable", () => {
  const invalidCalls = [
    [{ ...POISSON_MIXTURE, kind: "poisson" }, [[1]], {}, /model\.kind must be one of "poisson-mixture"/],
    [
      { ...POISSON_MIXTURE, weights: { family: "dirichlet", alpha: Array(33).fill(1) } },
      [[1]],
      {},
      /weights\.alpha .* at most 32/,
    ],
    [POISSON_MIXTURE, [[1, 2.5]], {}, /data\[0\]\[1\] must be an integer/],
    [POISSON_MIXTURE, [[1]], { algorithm: "em" }, /options\.algorithm must be one of/],
    [POISSON_MIXTURE, [[1]], { sed: 1 }, /unknown field "sed"/],
    [POISSON_MIXTURE, [[1]], { seed: 2 ** 32 }, /options\.seed must be a 32-bit integer/],
    [POISSON_MIXTURE, [[1]], { labels: [2] }, /options\.labels\[0\] must be an integer from 0 to 1/],
    [POISSON_MIXTURE, [[1]], { labels: [0, 1] }, /options\.labels must have length 1/],
    [POISSON_MIXTURE, [[1]], { labels: [0], start: "random" }, /options\.start must be left out/],
  ];
  for (const [model, data, options, message] of invalidCalls) assert.throws(() => fit(model, data, options), message);
  const run = fit(POISSON_MIXTURE, [[1, 30]], { seed: -1, labels: [1, 0] });
  for (const count of [100_001, -1, 0.5, Number.NaN, "2"]) assert.throws(() => run.step(count), /count must be/);
  assert.deepEqual([run.seed, run.state().iteration, run.state().labels], [2 ** 32 - 1, 0, [1, 0]]);
  run.free();
  run.free();
  assert.throws(() => run.state(), /has been freed/);
});

test("in a comparison, each algorithm finds the true clusters and numbers them as the truth does", () => {
  for (const demo of ["poisson", "gaussian"]) {
    const { data, runs } = runPreset(demo, "side-by-side")[1];
    const reference = REFERENCES[demo](data);
    for (const { labels, shownAs, heldOutLogDensity } of runs) {
      assert.ok(labels.filter((label, row) => shownAs[label] === reference[row] + 1).length > 0.8 * labels.length);
      assert.ok(Math.abs(heldOutLogDensity - runs[1].heldOutLogDensity) < 0.02);
    }
  }
});

test("a small α empties the redundant clusters", () => {
  for (const demo of ["poisson", "gaussian"])
    assert.equal(getClusterSizes(runPreset(demo, "too-many")[1], 0.01).filter(Boolean).length, 3);
});

test("the local optimum has merged two groups, and k-means++ reaches a higher ELBO", () => {
  const [session, localOptimum] = runPreset("gaussian", "local-optimum");
  assert.ok(getClusterSizes(localOptimum, 2)[3] > 120);
  setParameter(session, "start", 0);
  assert.ok(session.results(100).elbo > localOptimum.elbo + 50);
});

test("a tight prior empties the middle cluster", () => {
  const { weights, shownAs } = runPreset("poisson", "tight-prior")[1];
  assert.equal(weights.alpha[shownAs.indexOf(2)], 2);
});

test("where clusters overlap, the variational intervals are several times too narrow", () => {
  const [gibbs, variational, collapsed] = findPanel(runPreset("gaussian", "overlap")[0], 1000, "ratios").caption.args;
  assert.ok(Math.min(gibbs, collapsed) > 2.5 * variational);
});

test("100,000 points recover the true means", () => {
  const { components, shownAs } = runPreset("gaussian", "crowd")[1];
  [
    [5, 35],
    [-20, -10],
    [30, -20],
    [60, 30],
    [-50, 45],
  ].forEach(([x, y], index) => {
    const { mean } = components[shownAs.indexOf(index + 1)];
    assert.ok(Math.hypot(mean[0] - x, mean[1] - y) < 0.6, `cluster ${index + 1} is at ${mean}`);
  });
});

test("real data fall into the clusters that their notices describe", () => {
  assert.equal(findPanel(runPreset("gaussian", "old-faithful")[0], 100, "by-count").caption.args[0], 2);
  const rates = runPreset("poisson", "insects")[1].components.map(({ shape, rate }) => shape / rate);
  assert.ok(Math.abs(Math.min(...rates) - 3.5) < 0.5 && Math.abs(Math.max(...rates) - 16) < 0.5);
  const [header, ...rows] = readFileSync(resolveRepositoryPath("crates/bayescope-demos/data/penguins.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const completeRows = rows.filter((row) => Number(row[header.indexOf("body_mass_g")]) > 0);
  const species = completeRows.map((row) => row[header.indexOf("species")]);
  assert.ok(computeMinRecall(species, runPreset("gaussian", "penguins")[1].labels, 3) > 0.93);
});
