// `fit` for the latent-variable models: real data, degenerate data, reproducibility, errors and limits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { fit, init, logDensity } from "../../dist/bayescope.js";

before(() => init());

const GAMMA = { family: "gamma", shape: 1, rate: 0.1 };
const FLAT = { family: "dirichlet", alpha: [1, 1] };
const WISHART = { family: "gaussian-wishart", mean: [0], beta: 0.1, dof: 2, scale: [[1]] };
const HMM = { kind: "poisson-hmm", prior: GAMMA, initial: FLAT, transitions: [FLAT, FLAT] };
const GAUSSIAN_HMM = { ...HMM, kind: "gaussian-hmm", prior: WISHART };
const PPCA = { kind: "ppca", componentCount: 3, weightPrecision: 0.1, meanPrecision: 0.01, noisePrior: GAMMA };
const NMF = { kind: "nmf", componentCount: 3, basisPrior: GAMMA, activationPrior: GAMMA };
const LDA = { kind: "lda", topicCount: 3, vocabularySize: 4, alpha: 0.5, beta: 0.2 };
const TENSOR = { kind: "tensor-factorization", componentCount: 1, prior: WISHART, noisePrior: GAMMA };

const createColumn = (length, getValue) => Array.from({ length }, (_, index) => getValue(index));
const SERIES = createColumn(60, (step) => (step % 20 < 10 ? 2 : 20) + (step % 3));
const MATRIX = createColumn(4, (column) => SERIES.map((value, row) => (value * (column + 1) + row) % 7));
const TOKENS = [createColumn(60, (token) => token % 5), createColumn(60, (token) => (token * token) % 4)];
const CELLS = [...[3, 4, 5].map((length) => createColumn(60, (cell) => cell % length)), SERIES];

function fitState(model, data, options, iterationCount = 10) {
  const run = fit(model, data, { seed: 1, ...options });
  run.step(iterationCount);
  const state = run.state();
  run.free();
  // JSON writes NaN and the infinities as null.
  assert.doesNotMatch(JSON.stringify(state), /null/);
  return state;
}

test("ppca fills in half-erased digits clearly better than column means", () => {
  const lines = readFileSync(new URL("../fixtures/cases/latent/digits.txt", import.meta.url), "utf8").match(/\w+/g);
  const pixels = createColumn(64, (pixel) => lines.map((line) => Number.parseInt(line[pixel], 17)));
  // For the lower half, maximum-likelihood PPCA on the complete rows gives a ratio of 0.84.
  const erasures = [
    { name: "a checkerboard", maxRatio: 0.75, isErased: (row, pixel) => (row / 4 + pixel + (pixel >> 3)) % 2 === 0 },
    { name: "the lower half", maxRatio: 0.9, isErased: (_, pixel) => pixel >= 32 },
  ];
  for (const { name, maxRatio, isErased } of erasures) {
    const data = pixels.map((column, pixel) =>
      column.map((value, row) => (row % 4 === 0 && isErased(row, pixel) ? Number.NaN : value)),
    );
    const { reconstruction } = fitState({ ...PPCA, componentCount: 24 }, data, {}, 20);
    let [modelSquares, meanSquares] = [0, 0];
    for (const [pixel, column] of data.entries()) {
      const observed = column.filter((value) => !Number.isNaN(value));
      const mean = observed.reduce((total, value) => total + value) / observed.length;
      for (const row of [...column.keys()].filter((row) => Number.isNaN(column[row]))) {
        modelSquares += (reconstruction[pixel][row] - pixels[pixel][row]) ** 2;
        meanSquares += (mean - pixels[pixel][row]) ** 2;
      }
    }
    const ratio = Math.sqrt(modelSquares / meanSquares);
    assert.ok(ratio < maxRatio, `with ${name} erased, the RMSE is ${ratio} of the column means'`);
  }
});

test("a seed gives one run however its steps are grouped, and another seed another", () => {
  for (const [model, data, algorithm] of [
    [HMM, [SERIES], "mean-field"],
    [GAUSSIAN_HMM, [SERIES]],
    [PPCA, MATRIX],
    [NMF, MATRIX],
    [LDA, TOKENS],
    [LDA, TOKENS, "collapsed-gibbs"],
    [TENSOR, CELLS],
  ]) {
    for (const start of ["pilot", "guided", "random"]) {
      const run = fit(model, data, { algorithm, start, seed: 1 });
      for (let iteration = 0; iteration < 3; iteration++) run.step();
      assert.deepEqual(run.state(), fitState(model, data, { algorithm, start }, 3));
    }
    const [first, second] = [1, 2].map((seed) => fitState(model, data, { algorithm, seed, start: "random" }, 0));
    assert.notDeepEqual(first, second);
  }
});

test("with no observations the ELBO of an HMM or a topic model is 0, and the posterior is the prior", () => {
  const { elbo, components } = fitState(HMM, [[]]);
  assert.deepEqual([Math.abs(elbo), components], [0, [GAMMA, GAMMA]]);
  assert.ok(Math.abs(fitState(LDA, [[], []]).elbo) < 1e-12);
  const { documents } = fitState(LDA, [[2], [1]], { algorithm: "collapsed-gibbs" });
  assert.deepEqual(documents[1], { family: "dirichlet", alpha: [0.5, 0.5, 0.5] });
});

test("one time step, empty rows and columns, and more components than data all work", () => {
  for (const algorithm of ["variational", "mean-field"]) {
    assert.deepEqual(fitState(GAUSSIAN_HMM, [[3]], { algorithm }).transitions, [FLAT, FLAT]);
  }
  const { latent, means, reconstruction } = fitState(PPCA, [[1, Number.NaN, 4], createColumn(3, () => Number.NaN)]);
  assert.deepEqual([latent.map((column) => Math.abs(column[1])), reconstruction[0][1]], [[0, 0, 0], means[0]]);
  assert.ok(reconstruction[1].every((value) => Math.abs(value) < 1e-12));
  const [[zeroRow, otherRow]] = fitState(NMF, [[0, 50]], {}, 50).reconstruction;
  assert.ok(zeroRow < otherRow / 5, `${zeroRow} and ${otherRow}`);
  assert.equal(fitState(TENSOR, [[2], [0], [0], [5]]).rowFactors[0].length, 3);
});

test("a forecast is a mixture for each time step, weighted by the chain", () => {
  const run = fit(HMM, [SERIES], { seed: 1 });
  run.step(10);
  const [{ transitions, labels }, forecast] = [run.state(), run.forecast(3)];
  const { alpha } = transitions[labels.at(-1)];
  assert.equal(forecast.length, 3);
  assert.ok(Math.abs(forecast[0].weights[0] - alpha[0] / (alpha[0] + alpha[1])) < 1e-6);
  assert.ok(logDensity(forecast[0], [21]) > logDensity(forecast[2], [21]));
  assert.deepEqual(run.forecast(), forecast.slice(0, 1));
  for (const horizon of [0, 1.5, 1001, "2"]) assert.throws(() => run.forecast(horizon), /horizon must be/);
  assert.throws(() => run.predict([[0], [0], [0]]), /run\.predict\(\) is not defined for model\.kind "poisson-hmm"/);
});

test("a tensor predicts later times from its last, and checks the indices", () => {
  const run = fit(TENSOR, CELLS, { seed: 1 });
  const [last, later, newRow] = run.predict([[1, 1, 9], createColumn(3, () => 2), [4, 30, 4]]);
  assert.ok(last === later && Number.isFinite(newRow));
  assert.throws(() => run.predict([[0], [0]]), /indices must have length 3/);
  assert.throws(() => run.predict([[0], [0, 1], [0]]), /indices\[1\] must have length 1/);
  assert.throws(() => run.predict([[0], [0], [-1]]), /indices\[2\]\[0\] must be an integer/);
  assert.throws(() => run.probabilities(), /not defined/);
});

test("an invalid model, option or cell is named, and a size beyond a limit is refused", () => {
  const wideColumn = new Float64Array(400_000);
  const uniform = { family: "dirichlet", alpha: createColumn(32, () => 1) };
  const largeHmm = { ...HMM, initial: uniform, transitions: createColumn(32, () => uniform) };
  for (const [model, data, message, options] of [
    [{ ...HMM, transitions: [FLAT] }, [[1]], /model\.transitions must have length 2/],
    [{ ...HMM, transitions: [FLAT, uniform] }, [[1]], /model\.transitions\[1\]\.alpha must have length 2/],
    [{ ...HMM, prior: WISHART }, [[1]], /model\.prior\.family must be "gamma"/],
    [HMM, [[1, Number.NaN]], /data\[0\]\[1\] must be an integer/],
    [HMM, [[1]], /options\.algorithm must be one of "variational", "mean-field"/, { algorithm: "gibbs" }],
    [HMM, [[1]], /options has an unknown field "labels"/, { labels: [0] }],
    [largeHmm, [wideColumn], /rows of data × states must be an integer from 0 to 10000000, but is 12800000/],
    [{ ...PPCA, componentCount: 0 }, [[1]], /model\.componentCount must be a finite number above 0/],
    [{ ...PPCA, componentCount: 33 }, [[1]], /model\.componentCount must be an integer from 0 to 32/],
    [{ ...PPCA, components: 2 }, [[1]], /model has an unknown field "components"/],
    [PPCA, [], /data must have a length of at least 1/],
    [PPCA, [[1], [1, 2]], /data\[1\] must have length 1/],
    [PPCA, [[1], [Number.POSITIVE_INFINITY]], /data\[1\]\[0\] must be a finite number/],
    [PPCA, createColumn(10_000, () => wideColumn), /rows × columns of data must be an integer from 0 to 10000000/],
    [NMF, [[1], [-1]], /data\[1\]\[0\] must be an integer/],
    [{ ...NMF, basisPrior: { ...GAMMA, shape: 1e8 } }, [[1]], /model\.basisPrior\.shape must be below 10000000/],
    [{ ...NMF, componentCount: 128 }, [wideColumn], /\(rows \+ columns of data\) × componentCount must be/],
    [LDA, [[0], [4]], /data\[1\]\[0\] must be an integer from 0 to 3/],
    [LDA, [[1e9], [0]], /data\[0\]\[0\] must be an integer from 0 to 999999/],
    [{ ...LDA, alpha: 0 }, [[0], [0]], /model\.alpha must be a finite number above/],
    [{ ...LDA, topicCount: 100, vocabularySize: 1e6 }, [[0], [0]], /\(documents \+ vocabularySize\) × topicCount must/],
    [{ ...TENSOR, componentCount: 2 }, CELLS, /model\.prior\.mean must have length 2/],
    [TENSOR, [[0], [0], [0.5], [1]], /data\[2\]\[0\] must be an integer/],
    [TENSOR, [[0], [0], [0], [Number.NaN]], /data\[3\]\[0\] must be a finite number/],
  ]) {
    assert.throws(() => fit(model, data, options), message);
  }
});
