// The JavaScript interface of the models with a gradient. The reference posteriors are in cases.test.mjs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import {
  crossValidate,
  diagnose,
  fit,
  init,
  predictPosterior,
  samplePosterior,
  startSampling,
} from "../../dist/bayescope.js";

before(() => init());

const ALGORITHMS = ["nuts", "hmc", "metropolis", "laplace", "variational"];
const createGamma = (shape, rate) => ({ family: "gamma", shape, rate });
const createExpression = (expression) => ({ kind: "log-density", expression });
const GAUSSIAN_GLM = { kind: "glm", likelihood: "gaussian" };
const YEARS = Array.from({ length: 24 }, (_, index) => 2000 + index);
const TREND = [YEARS, YEARS.map((year) => 0.5 * (year - 2000) + Math.sin(year ** 2))];
const SCHOOLS_MODEL = {
  kind: "hierarchical-gaussian",
  prior: { family: "gaussian", mean: 0, precision: 0.01 },
  groupPrior: createGamma(1, 0.2),
};
const SCHOOLS = [
  [28, 8, -3, 7, -1, 1, 18, 12],
  [15, 10, 16, 11, 9, 11, 10, 18],
];

function assertWithin(actual, expected, maxError) {
  assert.ok(Math.abs(actual - expected) <= maxError, `${actual} is not within ${maxError} of ${expected}`);
}

test("a result's model and options reproduce it, default priors included", () => {
  const data = [YEARS, YEARS.map((year) => year % 4), TREND[1]];
  const result = samplePosterior({ kind: "glm", likelihood: "student-t", groupPrior: "default" }, data, { draws: 50 });
  assert.deepEqual(Object.keys(result.model), ["kind", "likelihood", "prior", "scalePrior", "dof", "groupPrior"]);
  const names = ["intercept", "w[0]", "sigma", "tau", "u[0]", "u[1]", "u[2]", "u[3]"];
  assert.deepEqual(Object.keys(result.parameters), names);
  const stored = JSON.parse(JSON.stringify(result.model));
  assert.deepEqual(samplePosterior(stored, data, result.options).parameters, result.parameters);
});

test("fit steps the chains of samplePosterior", () => {
  for (const algorithm of ALGORITHMS) {
    const options = { algorithm, seed: 3, warmup: 40 };
    const { parameters } = samplePosterior(GAUSSIAN_GLM, TREND, { ...options, chains: 3, draws: 5 });
    const run = fit(GAUSSIAN_GLM, TREND, { ...options, chain: 2 });
    run.step(run.state().warmup);
    for (const expected of parameters.sigma.draws[2]) {
      run.step();
      assert.equal(run.state().parameters.sigma, expected, algorithm);
    }
    assert.equal(run.state().iteration, 45);
    assert.equal("elbo" in run.state(), algorithm === "variational");
    run.free();
  }
});

test("a sliced run reports rising progress, and has the same result", () => {
  const sampling = startSampling(SCHOOLS_MODEL, SCHOOLS, { seed: 1 });
  assert.throws(() => sampling.result(), /has not finished/);
  const fractions = [sampling.advance(0)];
  while (fractions.at(-1) < 1) fractions.push(sampling.advance(0));
  assert.ok(fractions.length > 10 && fractions.every((fraction, index) => fraction >= (fractions[index - 1] ?? 0)));
  assert.deepEqual(sampling.result(), samplePosterior(SCHOOLS_MODEL, SCHOOLS, { seed: 1 }));
  sampling.free();
  assert.throws(() => sampling.advance(), /has been freed/);
});

test("throwing from onProgress cancels a run", () => {
  const controller = new AbortController();
  controller.abort();
  const options = { draws: 500_000, onProgress: () => controller.signal.throwIfAborted() };
  assert.throws(() => samplePosterior(SCHOOLS_MODEL, SCHOOLS, options), { name: "AbortError" });
});

test("a run that has not converged names its problems, and retryOptions apply their remedies", () => {
  const options = { seed: 1, warmup: 20, draws: 30, targetAcceptance: 0.3 };
  const result = samplePosterior(SCHOOLS_MODEL, SCHOOLS, options);
  assert.equal(result.converged, false);
  assert.deepEqual(
    result.warnings.map(({ kind, remedy }) => [kind, remedy]),
    [
      ["divergences", "raise-target-acceptance"],
      ["r-hat", "run-longer"],
      ["effective-sample-size", "run-longer"],
    ],
  );
  assert.equal(result.chains.flatMap(({ divergentDraws }) => divergentDraws).length, result.divergenceCount);
  const { parameter, value, message } = result.warnings[1];
  assert.equal(result.parameters[parameter].rHat, value);
  assert.ok(message.includes(parameter) && message.endsWith("raise warmup and draws"), message);
  const retried = samplePosterior(SCHOOLS_MODEL, SCHOOLS, result.retryOptions);
  assert.deepEqual([retried.converged, retried.warnings, retried.retryOptions], [true, [], undefined]);
});

test("a large regression is prepared in slices, and gives the draws of a stepped chain", () => {
  const x = Float64Array.from({ length: 200_000 }, (_, row) => Math.sin(row));
  const data = [x, x.map((value, row) => 2 * value + Math.cos(7 * row))];
  const sampling = startSampling(GAUSSIAN_GLM, data, { seed: 1, chains: 1, warmup: 10, draws: 4 });
  const fractions = [sampling.advance(0)];
  while (fractions.at(-1) < 1) fractions.push(sampling.advance(0));
  assert.ok(fractions[0] > 0 && fractions[0] < 0.02, `${fractions}`);
  assert.ok(fractions.every((fraction, index) => index === 0 || fraction >= fractions[index - 1]));
  const [firstDraw] = sampling.result().parameters["w[0]"].draws[0];
  sampling.free();
  const run = fit(GAUSSIAN_GLM, data, { seed: 1, warmup: 10 });
  run.step(11);
  assert.equal(run.state().parameters["w[0]"], firstDraw);
  run.free();
  assertWithin(firstDraw, 2, 0.02);
});

test("predictions and cross-validation match the closed forms of a regression with known noise", () => {
  // σ is within 0.1 % of 1, and the prior of the coefficients is flat.
  const precision = [
    [1e-14, 0],
    [0, 1e-14],
  ];
  const prior = { family: "mv-gaussian", mean: [0, 0], precision };
  const result = samplePosterior({ ...GAUSSIAN_GLM, prior, scalePrior: createGamma(1e6, 1e6) }, TREND, { seed: 1 });
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const [xMean, yMean] = TREND.map((column) => sum(column) / YEARS.length);
  const scatter = sum(YEARS.map((x) => (x - xMean) ** 2));
  const slope = sum(YEARS.map((x, row) => (x - xMean) * TREND[1][row])) / scatter;
  const computeMean = (x) => yMean + slope * (x - xMean);
  const computeLeverage = (x) => 1 / YEARS.length + (x - xMean) ** 2 / scatter;

  const prediction = predictPosterior(result, [[2030]], { seed: 1, mass: 0.6827 });
  assertWithin(prediction.mean[0], computeMean(2030), 0.04);
  assertWithin((prediction.meanHigh[0] - prediction.meanLow[0]) / 2, Math.sqrt(computeLeverage(2030)), 0.04);
  assertWithin((prediction.high[0] - prediction.low[0]) / 2, Math.sqrt(1 + computeLeverage(2030)), 0.07);

  const loo = crossValidate(result, TREND);
  for (const [row, x] of YEARS.entries()) {
    const variance = 1 / (1 - computeLeverage(x));
    const expected = -0.5 * (Math.log(2 * Math.PI * variance) + (TREND[1][row] - computeMean(x)) ** 2 * variance);
    assertWithin(loo.pointwise[row], expected, 0.04);
  }
  assertWithin(loo.elpd, sum(loo.pointwise), 1e-9);
  assert.equal(loo.unreliableCount, 0);
});

test("a new group's prediction is less certain than an observed group's", () => {
  const groups = YEARS.map((year) => year % 6);
  const counts = groups.map((group, row) => 20 * (group + 1) + (row % 5));
  const result = samplePosterior({ kind: "glm", likelihood: "poisson", groupPrior: "default" }, [groups, counts], {
    seed: 1,
  });
  const { mean, meanLow, meanHigh } = predictPosterior(result, [[2, 6]], { seed: 1 });
  assertWithin(mean[0], 62, 2);
  assert.ok(meanHigh[1] - meanLow[1] > 5 * (meanHigh[0] - meanLow[0]));
});

test("the network's predictive matches Stan's", () => {
  const path = new URL("../fixtures/cases/references/neural-network.json", import.meta.url);
  const { model, data, inputs, means, sds } = JSON.parse(readFileSync(path, "utf8"));
  const result = samplePosterior(model, data, { seed: 1, warmup: 300, draws: 600 });
  const prediction = predictPosterior(result, [inputs], { seed: 1 });
  for (const [index, sd] of sds.entries()) {
    assertWithin(prediction.mean[index], means[index], 0.15 * sd);
    assertWithin(result.parameters[`f[${index}]`].mean, prediction.mean[index], 1e-9);
    assertWithin(result.parameters[`f[${index}]`].sd, sd, 0.1 * sd);
  }
});

test("10,000 groups are sampled and approximated", () => {
  const groups = Float64Array.from({ length: 20_000 }, (_, row) => row >> 1);
  const responses = groups.map((group, row) => Math.SQRT2 * (2 * Math.sin(group ** 2) + Math.sin(row ** 2 + 1)));
  for (const algorithm of ["nuts", "laplace"]) {
    const options = { algorithm, seed: 1, chains: 1, warmup: 10, draws: 20 };
    const { parameters } = samplePosterior({ ...GAUSSIAN_GLM, groupPrior: "default" }, [groups, responses], options);
    assertWithin(parameters.tau.mean, 2, 0.1);
    assertWithin(parameters.sigma.mean, 1, 0.05);
    assert.ok("u[9999]" in parameters);
  }
});

test("invalid input is refused with the field's name", () => {
  const binomial = { kind: "glm", likelihood: "binomial" };
  const prior = { family: "mv-gaussian", mean: [0], precision: [[1]] };
  const network = { kind: "neural-network", hiddenUnitCount: 0, weightPrecision: 1, precision: 1 };
  const result = samplePosterior(GAUSSIAN_GLM, TREND, { draws: 10 });
  for (const [call, expected] of [
    [() => samplePosterior(createExpression("-x^2 - z^2"), []), /expression has a syntax error at position 7/],
    [() => samplePosterior(createExpression(" ".repeat(1001)), []), /at most 1000 characters/],
    [() => samplePosterior(createExpression("-x^2"), []), /model\.expression must be a proper density/],
    [() => samplePosterior(createExpression(5), []), /model\.expression must be a string/],
    [() => samplePosterior({ ...GAUSSIAN_GLM, prior }, TREND), /data must have length 1, but has length 2/],
    [() => samplePosterior({ ...GAUSSIAN_GLM, dof: 3 }, TREND), /unknown field "dof"/],
    [() => samplePosterior(GAUSSIAN_GLM, [YEARS, YEARS.map(() => 0)]), /data\[1\] must not be constant/],
    [() => samplePosterior(GAUSSIAN_GLM, [[1, Number.NaN, 2]]), /data\[0\]\[1\] must be a finite number/],
    [() => samplePosterior(GAUSSIAN_GLM, [YEARS, [1]]), /data\[1\] must have length 24/],
    [() => samplePosterior(GAUSSIAN_GLM, Array(66).fill(YEARS)), /data must have a length of at most 65/],
    [() => samplePosterior(GAUSSIAN_GLM, [new Float64Array(1_000_001)]), /at most 1000000/],
    [() => samplePosterior({ ...binomial, groupPrior: "default" }, [[10_000], [1], [1]]), /from 0 to 9999/],
    [() => samplePosterior(binomial, [[3], [4]]), /data\[1\]\[0\] must be an integer from 0 to 3/],
    [() => samplePosterior(SCHOOLS_MODEL, [[1], [0]]), /data\[1\]\[0\] must be a finite number above 0/],
    [() => samplePosterior(network, TREND), /model\.hiddenUnitCount/],
    [() => samplePosterior(SCHOOLS_MODEL, SCHOOLS, { chains: 0 }), /options\.chains must be at least 1/],
    [() => samplePosterior(SCHOOLS_MODEL, SCHOOLS, { chains: 64, draws: 1e6 }), /options\.draws must be at most/],
    [() => samplePosterior(SCHOOLS_MODEL, SCHOOLS, { targetAcceptance: 1 }), /targetAcceptance must be below 1/],
    [() => samplePosterior(SCHOOLS_MODEL, SCHOOLS, { samples: 5 }), /unknown field "samples"/],
    [() => diagnose([YEARS, [1, 2, 3, 4]]), /chains\[1\] must have length 24/],
    [() => diagnose([[1, 2]]), /chains\[0\] must have a length of at least 4/],
    [() => predictPosterior(result, TREND), /inputs must have length 1/],
    [() => predictPosterior({}, [YEARS]), /result must be a result of samplePosterior/],
    [() => crossValidate(result, [YEARS]), /data must have length 2/],
  ]) {
    assert.throws(call, expected);
  }
});
