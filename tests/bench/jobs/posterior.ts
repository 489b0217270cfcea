// NUTS against Stan and nuts-rs, as the least bulk effective sample size a second on one thread. Every sampler runs the
// same numbers of chains, warm-up iterations and draws, and each peer is reported at its better metric.

import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import type { GradientModel } from "bayescope";
import type * as PosteriorScript from "../browser/posterior.ts";
import { SCRATCH_DIRECTORY, withScript } from "../chromium.ts";
import { createColumn, createDiagonalMatrix, createSamplers, createVector } from "../inputs.ts";
import { formatCount } from "../job.ts";
import type { PosteriorMeasurement, PosteriorTask } from "../posterior-task.ts";
import { type Cell, formatNumber, formatSpeedup, type Section } from "../report.ts";

const REGRESSION_TARGET_SPEEDUP = 3;
const OTHER_TARGET_SPEEDUP = 2;
/** The limit on the difference of two samplers' means, in Monte Carlo standard errors. */
const MAX_STANDARD_ERRORS = 6;
/** A peer that outlived its job would slow the later jobs. */
const PEER_TIMEOUT_MS = 80_000;

type Schedule = Pick<PosteriorTask, "chains" | "warmup" | "draws" | "triesDenseMetric">;
const FULL_SCHEDULE: Schedule = { chains: 4, warmup: 1000, draws: 1000, triesDenseMetric: true };
/** For slow gradients. The predictors are independent, so a diagonal metric suits the peers. */
const SHORT_SCHEDULE: Schedule = { chains: 1, warmup: 150, draws: 300, triesDenseMetric: false };
const NETWORK_SCHEDULE: Schedule = { chains: 1, warmup: 500, draws: 700, triesDenseMetric: true };

interface PosteriorJob {
  name: string;
  model: GradientModel;
  generateData(): Float64Array[];
  schedule: Schedule;
  targetSpeedup: number;
}

const createGamma = (shape: number, rate: number) => ({ family: "gamma" as const, shape, rate });

function createRegressionJob(
  likelihood: "bernoulli" | "gaussian" | "poisson",
  rowCount: number,
  predictorCount: number,
  groupCount = 0,
): PosteriorJob {
  const order = predictorCount + 1;
  const model = {
    kind: "glm",
    likelihood,
    prior: { family: "mv-gaussian", mean: createVector(order, 0), precision: createDiagonalMatrix(order, 0.16) },
    ...(likelihood === "gaussian" && { scalePrior: createGamma(2, 1) }),
    ...(groupCount > 0 && { groupPrior: createGamma(2, 2) }),
  } as GradientModel;
  function generateData(): Float64Array[] {
    const { uniform, normal, poisson } = createSamplers();
    const predictors = Array.from({ length: predictorCount }, () => createColumn(rowCount, () => normal()));
    const effects = createColumn(groupCount, () => normal());
    const groups = groupCount > 0 ? [createColumn(rowCount, (row) => row % groupCount)] : [];
    const responses = createColumn(rowCount, (row) => {
      const sum = predictors.reduce((total, column, index) => total + (-1) ** index * column[row], 0);
      const eta = 0.5 + (0.8 * sum) / Math.sqrt(predictorCount) + (groupCount > 0 ? effects[row % groupCount] : 0);
      if (likelihood === "gaussian") return eta + normal();
      return likelihood === "poisson" ? poisson(Math.exp(eta))() : Number(uniform() < 1 / (1 + Math.exp(-eta)));
    });
    return [...predictors, ...groups, responses];
  }
  const suffix = groupCount > 0 ? `, ${groupCount} groups` : "";
  return {
    name: `sample ${likelihood} regression, N = ${formatCount(rowCount)}, P = ${predictorCount}${suffix}`,
    model,
    generateData,
    schedule: rowCount > 1000 && likelihood !== "gaussian" ? SHORT_SCHEDULE : FULL_SCHEDULE,
    targetSpeedup: groupCount > 0 ? OTHER_TARGET_SPEEDUP : REGRESSION_TARGET_SPEEDUP,
  };
}

export const posteriorJobs: PosteriorJob[] = [
  ...(["bernoulli", "gaussian", "poisson"] as const).flatMap((likelihood) =>
    [100, 1000, 100_000].flatMap((rowCount) =>
      [2, 10].map((count) => createRegressionJob(likelihood, rowCount, count)),
    ),
  ),
  createRegressionJob("gaussian", 1000, 2, 100),
  {
    name: "sample eight schools",
    model: {
      kind: "hierarchical-gaussian",
      prior: { family: "gaussian", mean: 0, precision: 0.01 },
      groupPrior: createGamma(1, 0.2),
    },
    generateData: () => [Float64Array.of(28, 8, -3, 7, -1, 1, 18, 12), Float64Array.of(15, 10, 16, 11, 9, 11, 10, 18)],
    schedule: FULL_SCHEDULE,
    targetSpeedup: OTHER_TARGET_SPEEDUP,
  },
  {
    name: "sample neural network, N = 50, 5 hidden units",
    model: { kind: "neural-network", hiddenUnitCount: 5, weightPrecision: 0.1, precision: 100 },
    generateData() {
      const { uniform, normal } = createSamplers();
      const inputs = createColumn(50, () => 2 * uniform());
      return [inputs, inputs.map((x) => 0.5 * Math.sin((2 * Math.PI * x) / 3) + 0.1 * normal())];
    },
    schedule: NETWORK_SCHEDULE,
    targetSpeedup: OTHER_TARGET_SPEEDUP,
  },
];

const computeRate = ({ bulkEffectiveSizes, milliseconds }: PosteriorMeasurement): number =>
  (1000 * Math.min(...bulkEffectiveSizes)) / milliseconds;

/** Runs a program whose last argument is the task, and which prints a measurement for each metric that it tries. */
async function measurePeer(task: PosteriorTask, program: string | undefined, ...args: string[]) {
  if (!program) throw new Error("Run this as `cargo xtask bench`, which installs the baselines.");
  const { stdout } = await promisify(execFile)(program, [...args, JSON.stringify(task)], {
    timeout: PEER_TIMEOUT_MS,
    killSignal: "SIGKILL",
  });
  return (JSON.parse(stdout) as PosteriorMeasurement[]).sort((a, b) => computeRate(b) - computeRate(a))[0];
}

function requireAgreement(peer: string, actual: PosteriorMeasurement, expected: PosteriorMeasurement): void {
  for (const [index, mean] of expected.means.entries()) {
    const errors = [actual, expected].map((run) => run.sds[index] / Math.sqrt(run.bulkEffectiveSizes[index]));
    if (Math.abs(actual.means[index] - mean) <= MAX_STANDARD_ERRORS * Math.hypot(...errors)) continue;
    throw new Error(`means[${index}] is ${actual.means[index]} from ${peer}, but ${mean} from Bayescope`);
  }
}

async function measureJob({ model, generateData, schedule, targetSpeedup }: PosteriorJob): Promise<Cell[]> {
  const [file, data] = [`${SCRATCH_DIRECTORY}/input`, generateData()];
  await writeFile(
    file,
    data.map(({ buffer }) => new Uint8Array(buffer)),
  );
  const task = { model, file, columnCount: data.length, minMilliseconds: 400, ...schedule };
  const own = await withScript<typeof PosteriorScript, PosteriorMeasurement>("posterior", ({ call }) =>
    call("measurePosterior", task),
  );
  const peers = {
    Stan: await measurePeer(task, process.env.BENCH_PYTHON, "tests/bench/python/posterior.py"),
    "nuts-rs": await measurePeer(task, process.env.BENCH_NATIVE),
  };
  const speedupCells = Object.entries(peers).map(([peer, measurement]) => {
    requireAgreement(peer, measurement, own);
    const speedup = computeRate(own) / computeRate(measurement);
    return { text: `${peer} ${formatSpeedup(speedup)}`, isTargetMet: speedup >= targetSpeedup };
  });
  return [{ text: formatNumber(computeRate(own)) }, ...speedupCells];
}

export const posteriorSection: Section = {
  title: "NUTS, warm-up included",
  header: ["Job", "Least bulk ESS a second in Chromium", "Speedup over", "Speedup over"],
  jobs: posteriorJobs.map((job) => ({ name: job.name, measure: () => measureJob(job) })),
};
