// Conjugate posterior updates, for every model.

import {
  createColumn,
  createDiagonalMatrix,
  createSamplers,
  createVector,
  generateGaussianClusters,
  generatePoissonClusters,
} from "../inputs.ts";
import { DEFAULT_TARGET_SPEEDUP, formatCount, type Job, type PlainObject } from "../job.ts";

const BAYESML_MODEL_KINDS = ["bernoulli", "categorical", "poisson", "gaussian", "mv-gaussian", "linear-regression"];
const gamma = { family: "gamma", shape: 1, rate: 1 };

type Case = [
  label: string,
  model: PlainObject & { kind: string },
  generateInput: (pointCount: number) => Float64Array[],
];

const createGaussianGenerator = (dimension: number) => (pointCount: number) =>
  generateGaussianClusters(pointCount, 2, dimension).slice(0, -1);
const createCategoryGenerator = (categoryCount: number) => (pointCount: number) =>
  generateGaussianClusters(pointCount, categoryCount, 1).slice(-1);

function generateRegressionData(pointCount: number): Float64Array[] {
  const { uniform, normal } = createSamplers();
  const xs = createColumn(pointCount, () => 6 * uniform() - 3);
  return [xs, xs.map((x) => 1 - x + 0.4 * x ** 3 + normal())];
}

function createMultivariateCases(dimension: number): Case[] {
  const label = `, D = ${dimension}`;
  const mean = createVector(dimension, 0);
  const identity = createDiagonalMatrix(dimension, 1);
  const wishart = { family: "wishart", dof: dimension + 1, scale: identity };
  const models = [
    { kind: "mv-gaussian-mean", precision: identity, prior: { family: "mv-gaussian", mean, precision: identity } },
    { kind: "mv-gaussian-precision", mean, prior: wishart },
    { kind: "mv-gaussian", prior: { ...wishart, family: "gaussian-wishart", mean, beta: 1 } },
  ];
  return models.slice(dimension === 2 ? 0 : -1).map((model) => [label, model, createGaussianGenerator(dimension)]);
}

const weightPrior = { family: "mv-gaussian", mean: createVector(5, 0), precision: createDiagonalMatrix(5, 1) };
const cases: Case[] = [
  ["", { kind: "bernoulli", prior: { family: "beta", a: 1, b: 1 } }, createCategoryGenerator(2)],
  [
    ", K = 5",
    { kind: "categorical", prior: { family: "dirichlet", alpha: createVector(5, 1) } },
    createCategoryGenerator(5),
  ],
  ["", { kind: "poisson", prior: gamma }, (pointCount) => generatePoissonClusters(pointCount, 1).slice(0, 1)],
  [
    "",
    { kind: "gaussian-mean", precision: 1, prior: { family: "gaussian", mean: 0, precision: 1 } },
    createGaussianGenerator(1),
  ],
  ["", { kind: "gaussian-precision", mean: 0, prior: gamma }, createGaussianGenerator(1)],
  [
    "",
    { kind: "gaussian", prior: { ...gamma, family: "gaussian-gamma", mean: 0, beta: 1 } },
    createGaussianGenerator(1),
  ],
  ...[1, 2, 5, 16].flatMap(createMultivariateCases),
  [", M = 5", { kind: "linear-regression", precision: 1, prior: weightPrior }, generateRegressionData],
];

export const updateJobs: Job[] = cases.flatMap(([label, model, generateInput]) =>
  [100, 10_000, 1_000_000].map((pointCount) => ({
    name: `update ${model.kind}${label}, N = ${formatCount(pointCount)}`,
    task: { kind: "update", model, warmupCount: 1 },
    generateInput: () => generateInput(pointCount),
    baselines: { ...(BAYESML_MODEL_KINDS.includes(model.kind) && { BayesML: DEFAULT_TARGET_SPEEDUP }), NumPy: null },
    tolerance: 1e-9,
  })),
);
