// The latent-variable models. Each implementation starts in its own way, and warms up until the outputs agree.

import { createColumn, createDiagonalMatrix, createSamplers, createVector } from "../inputs.ts";
import { formatCount, type Job, type PlainObject } from "../job.ts";

const createGamma = (shape: number, rate: number): PlainObject => ({ family: "gamma", shape, rate });

function createGaussianWishart(dimension: number): PlainObject {
  const [mean, scale] = [createVector(dimension, 0), createDiagonalMatrix(dimension, 1)];
  return { family: "gaussian-wishart", mean, beta: 0.01, dof: dimension + 2, scale };
}

const createRows = (rowCount: number, length: number, getValue: () => number): Float64Array[] =>
  Array.from({ length: rowCount }, () => createColumn(length, getValue));

const computeDot = (a: Float64Array, b: Float64Array): number => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** A function that samples an index in proportion to `weights`. */
function createIndexSampler(weights: Float64Array, uniform: () => number): () => number {
  let total = 0;
  const cumulative = weights.map((weight) => {
    total += weight;
    return total;
  });
  return () => {
    const target = uniform() * total;
    return cumulative.findIndex((sum) => sum >= target);
  };
}

/** The output is the sorted first coordinates of the states' means. */
function createHmmJob(stepCount: number, stateCount: number, dimension: number): Job {
  const flat = { family: "dirichlet", alpha: createVector(stateCount, 1) };
  const transitions = Array.from({ length: stateCount }, () => flat);
  const model = { kind: "gaussian-hmm", prior: createGaussianWishart(dimension), initial: flat, transitions };
  return {
    name: `fit gaussian-hmm, structured, N = ${formatCount(stepCount)}, K = ${stateCount}, D = ${dimension}`,
    task: { kind: "latent", model, algorithm: "variational", warmupCount: 10 },
    generateInput() {
      const { uniform, normal } = createSamplers();
      let state = 0;
      const states = createColumn(stepCount, () => {
        if (uniform() < 0.1) state = Math.floor(uniform() * stateCount);
        return state;
      });
      return createVector(dimension, 0).map((_, axis) => states.map((k) => 4 * ((k + axis) % stateCount) + normal()));
    },
    baselines: { hmmlearn: 5 },
    tolerance: 1e-4,
  };
}

/** Documents that mix a few sparse topics. */
function generateTokens(documentCount: number, length: number, topicCount: number, wordCount: number): Float64Array[] {
  const { uniform } = createSamplers();
  const createSamplerRows = (rowCount: number, size: number, exponent: number) =>
    createRows(rowCount, size, () => uniform() ** exponent).map((weights) => createIndexSampler(weights, uniform));
  const wordSamplers = createSamplerRows(topicCount, wordCount, 40);
  const topicSamplers = createSamplerRows(documentCount, topicCount, topicCount / 2);
  const documents = createColumn(documentCount * length, (token) => Math.floor(token / length));
  const words = documents.map((document) => wordSamplers[topicSamplers[document]()]());
  // Libraries leave unused words out of their vocabularies.
  for (let word = 0; word < wordCount; word++) words[Math.floor((word * words.length) / wordCount)] = word;
  return [documents, words];
}

/** The output is the log joint, or the ELBO, per token. */
function createLdaJobs(documentCount: number, length: number, topicCount: number, vocabularySize: number): Job[] {
  const model = { kind: "lda", topicCount, vocabularySize, alpha: 0.1, beta: 0.1 };
  const size = `${formatCount(documentCount * length)} tokens, K = ${topicCount}, V = ${formatCount(vocabularySize)}`;
  const generateInput = () => generateTokens(documentCount, length, topicCount, vocabularySize);
  return [
    {
      name: `fit lda, collapsed-gibbs, ${size}`,
      task: { kind: "latent", model, algorithm: "collapsed-gibbs", warmupCount: 150 },
      generateInput,
      baselines: { tomotopy: 2 },
      tolerance: 0.05,
    },
    {
      name: `fit lda, variational, from the start to scikit-learn's bound or above, ${size}`,
      // scikit-learn does 10 iterations by default.
      task: { kind: "latent", model, algorithm: "variational", warmupCount: 1, wholeFitIterationCount: 10 },
      generateInput,
      baselines: { "scikit-learn": 3 },
      tolerance: "not-above",
    },
  ];
}

/** The output is the reconstruction's sum of squares. */
function createNmfJob(rowCount: number, columnCount: number, componentCount: number, meanCount: number): Job {
  const prior = createGamma(0.5, 0.5);
  const model = { kind: "nmf", componentCount, basisPrior: prior, activationPrior: prior };
  return {
    name: `fit nmf, ${formatCount(rowCount)} × ${formatCount(columnCount)}, mean count ${meanCount}, M = ${componentCount}`,
    task: { kind: "latent", model, algorithm: "variational", warmupCount: 60 },
    generateInput() {
      const { uniform, poisson } = createSamplers();
      const [activations, basis] = [rowCount, columnCount].map((count) =>
        createRows(count, componentCount, () => 8 * uniform() ** 7),
      );
      const sampleCount = (mean: number) => poisson((mean * meanCount) / componentCount)();
      return basis.map((weights) =>
        createColumn(rowCount, (row) => sampleCount(computeDot(weights, activations[row]))),
      );
    },
    baselines: { "scikit-learn": 3 },
    // The posterior mean is shrunk, and the maximum-likelihood estimate is not.
    tolerance: 0.25,
  };
}

/** The output is the expected noise precision. */
function createPpcaJob(rowCount: number, columnCount: number, componentCount: number): Job {
  const model = { kind: "ppca", componentCount, weightPrecision: 1, meanPrecision: 0.1, noisePrior: createGamma(1, 1) };
  return {
    name: `fit ppca, ${formatCount(rowCount)} × ${columnCount}, 20 % missing, M = ${componentCount}`,
    task: { kind: "latent", model, algorithm: "variational", warmupCount: 20 },
    generateInput() {
      const { uniform, normal } = createSamplers();
      const latents = createRows(rowCount, componentCount, normal);
      return createRows(columnCount, componentCount, normal).map((loadings) =>
        createColumn(rowCount, (row) => (uniform() < 0.2 ? NaN : computeDot(loadings, latents[row]) + normal() / 2)),
      );
    },
    baselines: { BayesPy: 10 },
    tolerance: 0.01,
  };
}

/** The output is the expected noise precision. */
function createTensorJob(shape: number[], componentCount: number, observedPercent: number): Job {
  const prior = createGaussianWishart(componentCount);
  const model = { kind: "tensor-factorization", componentCount, prior, noisePrior: createGamma(1, 1) };
  return {
    name: `fit tensor-factorization, ${shape.join(" × ")}, ${observedPercent} % observed, M = ${componentCount}`,
    task: { kind: "latent", model, algorithm: "variational", warmupCount: 200 },
    generateInput() {
      const { uniform, normal } = createSamplers();
      const [rows, columns, times] = shape.map((count) => createRows(count, componentCount, normal));
      const cells: number[][] = [];
      for (const [row, u] of rows.entries()) {
        for (const [column, v] of columns.entries()) {
          const product = u.map((value, component) => value * v[component]);
          for (const [time, s] of times.entries()) {
            if (100 * uniform() < observedPercent)
              cells.push([row, column, time, computeDot(product, s) + normal() / 2]);
          }
        }
      }
      return [0, 1, 2, 3].map((field) => createColumn(cells.length, (cell) => cells[cell][field]));
    },
    baselines: { NumPy: 3 },
    tolerance: 0.01,
  };
}

export const latentJobs: Job[] = [
  createHmmJob(500, 2, 1),
  createHmmJob(100_000, 3, 2),
  createHmmJob(50_000, 10, 4),
  createHmmJob(7777, 5, 3),
  ...createLdaJobs(100, 100, 10, 500),
  ...createLdaJobs(1000, 200, 50, 3000),
  ...createLdaJobs(700, 70, 23, 1700),
  createNmfJob(100, 30, 3, 5),
  createNmfJob(2000, 500, 10, 5),
  createNmfJob(2000, 2000, 10, 0.1),
  createNmfJob(777, 130, 7, 2),
  createPpcaJob(300, 6, 2),
  createPpcaJob(5000, 64, 8),
  createPpcaJob(1777, 23, 5),
  createTensorJob([12, 10, 8], 2, 50),
  createTensorJob([200, 50, 50], 5, 80),
  createTensorJob([500, 200, 50], 5, 5),
  createTensorJob([70, 130, 37], 4, 30),
].map((job) => ({ ...job, skipsNative: true }));
