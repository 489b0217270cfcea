// One step of each mixture algorithm, continuing from the true labels. The output is the clusters' posterior means.

import { createDiagonalMatrix, createVector, generateGaussianClusters, generatePoissonClusters } from "../inputs.ts";
import { DEFAULT_TARGET_SPEEDUP, formatCount, type Job, type PlainObject } from "../job.ts";

const ALGORITHMS = ["variational", "gibbs", "collapsed-gibbs"] as const;
type Baselines = Record<(typeof ALGORITHMS)[number], Job["baselines"]>;

const GAUSSIAN_BASELINES: Baselines = {
  variational: { BayesML: DEFAULT_TARGET_SPEEDUP, "scikit-learn": DEFAULT_TARGET_SPEEDUP },
  gibbs: { bayesm: DEFAULT_TARGET_SPEEDUP },
  "collapsed-gibbs": { rv: DEFAULT_TARGET_SPEEDUP },
};
const HEADLINE_BASELINES: Baselines = {
  variational: { BayesML: 15, "scikit-learn": 12, "JavaScript loop": 3 },
  gibbs: { bayesm: 4 },
  "collapsed-gibbs": { rv: 15 },
};
const HIGH_DIMENSION_BASELINES: Baselines = {
  variational: { BayesML: 3, "scikit-learn": 3 },
  gibbs: { bayesm: 3 },
  "collapsed-gibbs": { rv: 3 },
};
const POISSON_BASELINES: Baselines = {
  variational: { NumPy: null },
  gibbs: { NumPy: null },
  "collapsed-gibbs": { rv: DEFAULT_TARGET_SPEEDUP },
};

function createJobs(
  nameSuffix: string,
  pointCount: number,
  clusterCount: number,
  model: PlainObject,
  generateInput: Job["generateInput"],
  baselines: Baselines,
): Job[] {
  const weights = { family: "dirichlet", alpha: createVector(clusterCount, 2) };
  return ALGORITHMS.map((algorithm) => ({
    name: `fit ${model.kind}, ${algorithm}, N = ${formatCount(pointCount)}, K = ${clusterCount}${nameSuffix}`,
    task: { kind: "fit", model: { ...model, weights }, algorithm, warmupCount: 2 },
    generateInput,
    baselines: baselines[algorithm],
    // Samplers use different random streams, so their tolerance scales as the standard error of a cluster's mean.
    tolerance: algorithm === "variational" ? 1e-8 : 0.5 * Math.sqrt(clusterCount / pointCount),
  }));
}

function createGaussianJobs(
  pointCount: number,
  clusterCount: number,
  dimension: number,
  baselines = GAUSSIAN_BASELINES,
): Job[] {
  const mean = createVector(dimension, 0);
  const dof = dimension + 2;
  const prior = { family: "gaussian-wishart", mean, beta: 0.01, dof, scale: createDiagonalMatrix(dimension, 1 / dof) };
  const generateInput = () => generateGaussianClusters(pointCount, clusterCount, dimension);
  return createJobs(
    `, D = ${dimension}`,
    pointCount,
    clusterCount,
    { kind: "gaussian-mixture", prior },
    generateInput,
    baselines,
  );
}

function createPoissonJobs(pointCount: number, clusterCount: number): Job[] {
  const model = { kind: "poisson-mixture", prior: { family: "gamma", shape: 1, rate: 0.01 } };
  return createJobs(
    "",
    pointCount,
    clusterCount,
    model,
    () => generatePoissonClusters(pointCount, clusterCount),
    POISSON_BASELINES,
  );
}

export const fitJobs: Job[] = [
  createGaussianJobs(100_000, 5, 2, HEADLINE_BASELINES),
  createGaussianJobs(77_777, 6, 2, { ...GAUSSIAN_BASELINES, variational: { BayesML: 20 } }),
  createGaussianJobs(100, 2, 2),
  createGaussianJobs(10_000, 2, 1),
  createGaussianJobs(10_000, 5, 2),
  createGaussianJobs(10_000, 32, 2),
  createGaussianJobs(10_000, 5, 5),
  createGaussianJobs(10_000, 5, 16, HIGH_DIMENSION_BASELINES),
  createGaussianJobs(1_000_000, 5, 2),
  createPoissonJobs(100, 2),
  createPoissonJobs(10_000, 32),
  createPoissonJobs(1_000_000, 5),
].flat();
