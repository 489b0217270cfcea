// Runs one job: checks that the outputs of all implementations agree, then times them in round-robin order.

import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { SCRATCH_DIRECTORY } from "./chromium.ts";
import {
  DEFAULT_TARGET_SPEEDUP,
  type Implementation,
  type Job,
  RUNNER_BY_IMPLEMENTATION,
  type Runner,
  type Task,
} from "./job.ts";
import { type Cell, formatDuration, formatSpeedup, type Section } from "./report.ts";
import { RUNNER_FACTORIES } from "./runners.ts";

const ROUND_COUNT = 10;
const ROUND_MS = 10;
/** An implementation skips the remaining rounds once its total measured time reaches this. */
const TIME_BUDGET_MS = 700;
/** A Gibbs sampler's setup is amortized over at least this many sweeps, because bayesm has no single-step API. */
const MIN_GIBBS_SWEEPS = 8;
/** If both Bayescope and a baseline take less than this, there is no target, unless the task kind is `update`. */
const NEGLIGIBLE_MS = 0.05;

const activeRunners = new Map<string, Runner>();

async function getRunner(implementation: Implementation): Promise<Runner> {
  const name = RUNNER_BY_IMPLEMENTATION[implementation];
  const runner = activeRunners.get(name) ?? (await RUNNER_FACTORIES[name]());
  activeRunners.set(name, runner);
  return runner;
}

export async function closeRunners(): Promise<void> {
  for (const runner of activeRunners.values()) await runner.close();
  activeRunners.clear();
}

async function writeInputFile({ task, generateInput }: Job): Promise<Task> {
  if (!generateInput) return task;
  const file = `${SCRATCH_DIRECTORY}/input`;
  const content = generateInput();
  await writeFile(file, typeof content === "string" ? content : content.map(({ buffer }) => new Uint8Array(buffer)));
  return { ...task, file, columnCount: typeof content === "string" ? undefined : content.length };
}

function requireAgreement(job: Job, implementation: Implementation, actual: number[], expected: number[]): void {
  const { tolerance } = job;
  const scale = expected.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const isClose = (value: number, index: number) =>
    tolerance === "not-above" ? actual[index] <= value : Math.abs(value - actual[index]) <= tolerance * scale;
  if (scale > 0 && actual.length === expected.length && expected.every(isClose)) return;
  const mismatchIndex = expected.findIndex((value, index) => !isClose(value, index));
  throw new Error(
    `${job.name}: output[${mismatchIndex}] is ${actual[mismatchIndex]} from ${implementation}, ` +
      `but ${expected[mismatchIndex]} from Bayescope`,
  );
}

/** The minimum milliseconds per run of Bayescope in Chromium, of any native Bayescope, and then of each baseline. */
async function measureImplementations(job: Job): Promise<number[]> {
  const task = await writeInputFile(job);
  const native = job.skipsNative ? [] : ["Bayescope (native)"];
  const implementations = ["Bayescope", ...native, ...Object.keys(job.baselines)] as Implementation[];
  let expected: number[] | undefined;
  for (const implementation of implementations) {
    const output = await (await getRunner(implementation)).prepare(implementation, task);
    expected ??= output;
    requireAgreement(job, implementation, output, expected);
  }

  const minRepetitions = task.kind === "fit" && task.algorithm === "gibbs" ? MIN_GIBBS_SWEEPS : 1;
  const measurements = implementations.map((implementation) => ({
    implementation,
    repetitions: minRepetitions,
    elapsedMs: 0,
    bestMs: Infinity,
  }));
  for (let round = 0; round < ROUND_COUNT; round++) {
    // Multithreading speeds up some jobs and slows others, so rounds alternate between one thread and all.
    const threadCount = round % 2 === 0 ? 1 : availableParallelism();
    for (const measurement of measurements.filter(({ elapsedMs }) => round < 2 || elapsedMs < TIME_BUDGET_MS)) {
      const runner = await getRunner(measurement.implementation);
      let ms = await runner.measureTime(measurement.implementation, measurement.repetitions, threadCount);
      while (ms < ROUND_MS / 2) {
        measurement.repetitions = Math.ceil(measurement.repetitions * Math.min(ROUND_MS / ms, 50));
        ms = await runner.measureTime(measurement.implementation, measurement.repetitions, threadCount);
      }
      measurement.elapsedMs += ms;
      measurement.bestMs = Math.min(measurement.bestMs, ms / measurement.repetitions);
    }
  }
  return measurements.map(({ bestMs }) => bestMs);
}

function formatTimings(job: Job, [browserMs, ...otherTimes]: number[]): Cell[] {
  const baselineTimes = otherTimes.slice(job.skipsNative ? 0 : 1);
  const nativeCell = { text: job.skipsNative ? "–" : formatDuration(otherTimes[0]) };
  const speedupCells = Object.entries(job.baselines).map(([baseline, target], index): Cell => {
    const speedup = baselineTimes[index] / browserMs;
    const text = `${baseline} ${formatSpeedup(speedup)}`;
    const isNegligible = job.task.kind !== "update" && Math.max(browserMs, baselineTimes[index]) < NEGLIGIBLE_MS;
    if (target === null || isNegligible) return { text };
    return {
      text: target === DEFAULT_TARGET_SPEEDUP ? text : `${text} (target ${target}×)`,
      isTargetMet: speedup >= target,
    };
  });
  return [{ text: formatDuration(browserMs) }, nativeCell, ...speedupCells];
}

export function createComparisonSection(title: string, jobs: Job[]): Section {
  const maxBaselineCount = Math.max(...jobs.map(({ baselines }) => Object.keys(baselines).length));
  return {
    title,
    header: ["Job", "Chromium", "Native", ...Array<string>(maxBaselineCount).fill("Speedup over")],
    jobs: jobs.map((job) => ({
      name: job.name,
      measure: async () => formatTimings(job, await measureImplementations(job)),
    })),
  };
}
