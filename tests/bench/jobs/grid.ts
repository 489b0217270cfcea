// Densities on grids, and contours.

import { createColumn, createDiagonalMatrix, createVector } from "../inputs.ts";
import { type Axis, DEFAULT_TARGET_SPEEDUP, formatCount, type Job, type PlainObject } from "../job.ts";

const precision = [
  [1.2, 0.3],
  [0.3, 0.8],
];
const gaussian = { family: "mv-gaussian", mean: [0.3, -0.2], precision };
const studentT = { ...gaussian, family: "mv-student-t", dof: 7.5 };
const createMixture = (component: PlainObject): PlainObject => ({
  family: "mixture",
  weights: [0.45, 0.25, 0.3],
  components: [-2, 0.5, 2].map((x) => ({ ...component, mean: [x, x * x - 2] })),
});
const LIBRARY_BASELINES = { SciPy: DEFAULT_TARGET_SPEEDUP, mvnfast: DEFAULT_TARGET_SPEEDUP };

function createDensityJob(
  label: string,
  distribution: PlainObject,
  x: Axis,
  y?: Axis,
  baselines: Job["baselines"] = { SciPy: DEFAULT_TARGET_SPEEDUP },
): Job {
  return {
    name: `grid ${label}, ${formatCount(x[2])}${y ? ` × ${formatCount(y[2])}` : ""}`,
    task: { kind: "grid", distribution, x, y, stride: 37, warmupCount: 1 },
    baselines,
    tolerance: 1e-10,
  };
}

const createSquareGridJob = (
  label: string,
  distribution: PlainObject,
  axisLength: number,
  baselines: Job["baselines"] = LIBRARY_BASELINES,
): Job => createDensityJob(label, distribution, [-5, 5, axisLength], [-5, 5, axisLength], baselines);

const createCurveJob = (distribution: PlainObject, min: number, max: number): Job =>
  createDensityJob(`${distribution.family}`, distribution, [min, max, 4096]);

/** Fifteen levels of a sum of Gaussian kernels. All contours are closed, as baselines differ at the grid boundary. */
function createContourJob(
  label: string,
  centers: number[][],
  axisLength: number,
  d3Target = DEFAULT_TARGET_SPEEDUP,
): Job {
  const axis: Axis = [-5, 5, axisLength];
  const getCoordinate = (index: number) => -5 + (10 * index) / (axisLength - 1);
  const evaluateKernel = (dx: number, dy: number) => Math.exp(-0.6 * dx * dx - 0.3 * dx * dy - 0.4 * dy * dy);
  const evaluateSurface = (x: number, y: number) =>
    centers.reduce((sum, [cx, cy]) => sum + evaluateKernel(x - cx, y - cy), 0);
  const levels = Array.from({ length: 15 }, (_, index) => (index + 1) / 16);
  return {
    name: `contours of ${label}, 15 levels, ${formatCount(axisLength)} × ${formatCount(axisLength)}`,
    task: { kind: "contours", x: axis, y: axis, levels, warmupCount: 1 },
    generateInput: () => [
      createColumn(axisLength * axisLength, (index) =>
        evaluateSurface(getCoordinate(index % axisLength), getCoordinate(Math.floor(index / axisLength))),
      ),
    ],
    baselines: { "d3-contour": d3Target, contourpy: DEFAULT_TARGET_SPEEDUP },
    tolerance: 1e-9,
  };
}

const createLogDensityJob = (label: string, distribution: PlainObject, point: number[]): Job => ({
  name: `logDensity ${label}`,
  task: { kind: "log-density", distribution, point, warmupCount: 1 },
  baselines: { SciPy: DEFAULT_TARGET_SPEEDUP },
  tolerance: 1e-12,
});

const mixtureCenters = [-2, 0.5, 2].map((x) => [x, x * x - 2.1]);

export const gridJobs: Job[] = [
  createSquareGridJob("mv-gaussian", gaussian, 251, { SciPy: 10, mvnfast: 20, "JavaScript loop": 4 }),
  ...[51, 1001].map((axisLength) => createSquareGridJob("mv-gaussian", gaussian, axisLength)),
  ...[51, 251, 1001].map((axisLength) => createSquareGridJob("mv-student-t", studentT, axisLength)),
  createSquareGridJob("mixture of 3 mv-gaussian", createMixture(gaussian), 251),
  createSquareGridJob("mixture of 3 mv-student-t", createMixture(studentT), 251),
  createDensityJob(
    "gaussian-gamma",
    { family: "gaussian-gamma", mean: 0.3, beta: 2, shape: 4, rate: 2 },
    [-3, 3, 251],
    [0.01, 6, 251],
  ),
  createDensityJob("dirichlet", { family: "dirichlet", alpha: [31, 51, 21] }, [0.001, 0.998, 251], [0.001, 0.998, 251]),
  createSquareGridJob(
    "regression",
    { family: "regression", mean: [1, -1, 0.2], factor: createDiagonalMatrix(3, 4), precision: 2 },
    251,
    { SciPy: DEFAULT_TARGET_SPEEDUP },
  ),
  createCurveJob({ family: "gaussian", mean: 0.3, precision: 1.2 }, -5, 5),
  createCurveJob({ family: "student-t", mean: 0.3, precision: 1.2, dof: 7.5 }, -5, 5),
  createCurveJob({ family: "gamma", shape: 4.5, rate: 2 }, 0, 10),
  createCurveJob({ family: "beta", a: 26, b: 76 }, 0, 1),
  createCurveJob({ family: "poisson", rate: 2000 }, 0, 4095),
  createCurveJob({ family: "negative-binomial", r: 20.5, p: 0.99 }, 0, 4095),
  createCurveJob({ family: "binomial", trials: 4095, p: 0.4 }, 0, 4095),
  createContourJob("a Gaussian", [[0.3, -0.2]], 251, 8),
  ...[51, 251, 1001].map((axisLength) => createContourJob("a mixture", mixtureCenters, axisLength)),
  createLogDensityJob("gamma", { family: "gamma", shape: 4.5, rate: 2 }, [1.5]),
  ...[2, 16].map((dimension) =>
    createLogDensityJob(
      `mv-student-t, D = ${dimension}`,
      { ...studentT, mean: createVector(dimension, 0), precision: createDiagonalMatrix(dimension, 2) },
      createVector(dimension, 1),
    ),
  ),
];
