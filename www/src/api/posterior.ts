// Posterior draws for the models with a gradient, with their diagnostics, predictions and cross-validation.

import type { ChainOptions, GlmModel, GradientModel, NeuralNetworkModel } from "./gradient-models.ts";
import { createHandle } from "./handle.ts";
import { callNumbers, numbersModule } from "./init.ts";
import type { Data, Numbers } from "./types.ts";
import { describe, getListLength } from "./values.ts";

const PROGRESS_INTERVAL_MS = 50;

export interface ProgressOptions {
  /** Is called about every 50 ms with the fraction done, and last with 1. Throwing from it cancels the computation. */
  onProgress?: (fraction: number) => void;
}

export interface SamplingOptions extends ChainOptions {
  /** 4 if left out. */
  chains?: number;
  /** The number of draws that each chain keeps, 1,000 if left out. */
  draws?: number;
}

export interface Diagnostics {
  /** The rank-normalized split R-hat. */
  rHat: number;
  essBulk: number;
  /** The lesser effective sample size of the 5 % and 95 % quantiles. */
  essTail: number;
}

export interface ParameterSummary extends Diagnostics {
  /** One array for each chain. */
  draws: Float64Array[];
  mean: number;
  sd: number;
  median: number;
  /** Equal-tailed, with 95 % of the draws. */
  interval: [low: number, high: number];
}

export interface SamplingWarning {
  kind: "divergences" | "r-hat" | "effective-sample-size" | "tree-depth" | "collinear-predictor";
  /** The parameter with the worst diagnostic, or the weight of the first collinear predictor. */
  parameter?: string;
  /** The worst diagnostic, or the number of transitions or predictors. */
  value: number;
  remedy:
    | "raise-target-acceptance"
    | "run-longer"
    | "raise-tree-depth"
    | "use-nuts"
    | "change-model"
    | "remove-predictor";
  /** The problem and its remedy, in English. */
  message: string;
}

export interface ChainStatistics {
  /** Evaluations of the log density, warm-up included. */
  evaluationCount: number;
  /** The indices of the draws whose transitions diverged. */
  divergentDraws: number[];
  stepSize?: number;
  /** The mean acceptance probability. */
  acceptance?: number;
  /** The greatest number of doublings of a NUTS trajectory. */
  maxTreeDepth: number;
  hasDenseMetric: boolean;
}

export interface Posterior<M extends GradientModel = GradientModel> {
  /** False after a divergence, with an R-hat above 1.01, or with under 100 effective draws for each chain. */
  converged: boolean;
  warnings: SamplingWarning[];
  /** Divergent transitions after warm-up. */
  divergenceCount: number;
  parameters: Record<string, ParameterSummary>;
  chains: ChainStatistics[];
  /** The model, with any default priors filled in. */
  model: M;
  /** The options that reproduce this result. */
  options: SamplingOptions;
  /** The options with the warnings' remedies applied, if the run has not converged and an option would help. */
  retryOptions?: SamplingOptions;
}

export interface Sampling<M extends GradientModel = GradientModel> {
  /** The seed that reproduces this run. */
  readonly seed: number;
  /** Works for about `milliseconds`, 10 if left out, and returns the fraction done. It is 1 when the run has finished. */
  advance(milliseconds?: number): number;
  /** The result of a finished run. */
  result(): Posterior<M>;
  /** Releases the run's memory, and cancels it if it has not finished. */
  free(): void;
}

export interface Prediction {
  /** For each row, the posterior mean of the expected response. */
  mean: Float64Array;
  /** The credible interval of the expected response. */
  meanLow: Float64Array;
  meanHigh: Float64Array;
  /** The predictive interval of a new response. */
  low: Float64Array;
  high: Float64Array;
}

export interface CrossValidation {
  /** The expected log predictive density of left-out rows, summed over the rows. Higher is better. */
  elpd: number;
  standardError: number;
  effectiveParameterCount: number;
  /** Each row's term of `elpd`. */
  pointwise: Float64Array;
  paretoK: Float64Array;
  /** A row's term is unreliable if its Pareto k exceeds this. */
  paretoKThreshold: number;
  unreliableCount: number;
}

/** Starts the run of `samplePosterior`, which the caller then advances in slices. */
export function startSampling<M extends GradientModel>(
  model: M,
  data: Data,
  options: SamplingOptions = {},
): Sampling<M> {
  if (numbersModule.deployedApi) return numbersModule.deployedApi.startSampling(model, data, options);
  const handle = createHandle("startSampling", ({ Sampling }) => new Sampling(model, data, options));
  const modelCopy = { ...model };
  return {
    seed: handle.use("startSampling", ({ seed }) => seed),
    advance(milliseconds = 10) {
      if (typeof milliseconds !== "number" || !(milliseconds >= 0)) {
        throw new Error(`milliseconds must be a number of at least 0, but is ${describe(milliseconds)}`);
      }
      const deadline = performance.now() + milliseconds;
      return handle.use("advance", (sampling) => {
        let fraction = sampling.advance();
        while (fraction < 1 && performance.now() < deadline) fraction = sampling.advance();
        return fraction;
      });
    },
    result() {
      const result = handle.use("result", (sampling) => sampling.result());
      result.model ??= modelCopy;
      return result;
    },
    free: handle.free,
  };
}

/** Draws from a model's posterior, and diagnoses the draws. Check `converged` before using them. */
export function samplePosterior<M extends GradientModel>(
  model: M,
  data: Data,
  options: SamplingOptions & ProgressOptions = {},
): Posterior<M> {
  if (numbersModule.deployedApi) return numbersModule.deployedApi.samplePosterior(model, data, options);
  numbersModule.getInstance("samplePosterior");
  const onProgress = readProgressCallback(options);
  const sampling = startSampling(model, data, options);
  try {
    for (let fraction = 0; fraction < 1; onProgress(fraction)) fraction = sampling.advance(PROGRESS_INTERVAL_MS);
    return sampling.result();
  } finally {
    sampling.free();
  }
}

/** R-hat and the effective sample sizes of chains of equal length, as defined by Vehtari et al. (2021). */
export function diagnose(chains: readonly Numbers[]): Diagnostics {
  return callNumbers("diagnose", chains);
}

/** Predicts the response at each row of `inputs`: the model's columns without the responses. `mass` is 0.95 if left out. */
export function predictPosterior(
  result: Posterior<GlmModel | NeuralNetworkModel>,
  inputs: Data,
  options: { mass?: number; seed?: number } = {},
): Prediction {
  if (numbersModule.deployedApi) return numbersModule.deployedApi.predictPosterior(result, inputs, options);
  const { values, sampleCount } = concatenateDraws(result);
  return numbersModule.run("predictPosterior", ({ predictFromDraws }) =>
    predictFromDraws(result.model, values, sampleCount, inputs, options),
  );
}

/** Leave-one-out cross-validation by Pareto-smoothed importance sampling. `data` must be those that gave `result`. */
export function crossValidate(
  result: Posterior<GlmModel | NeuralNetworkModel>,
  data: Data,
  options: ProgressOptions = {},
): CrossValidation {
  if (numbersModule.deployedApi) return numbersModule.deployedApi.crossValidate(result, data, options);
  const onProgress = readProgressCallback(options);
  const { values, sampleCount } = concatenateDraws(result);
  let nextReportTime = performance.now() + PROGRESS_INTERVAL_MS;
  function reportProgress(fraction: number): void {
    if (performance.now() < nextReportTime) return;
    onProgress(fraction);
    nextReportTime = performance.now() + PROGRESS_INTERVAL_MS;
  }
  const estimate = numbersModule.run("crossValidate", ({ crossValidateDraws }) =>
    crossValidateDraws(result.model, values, sampleCount, data, options, reportProgress),
  );
  onProgress(1);
  return estimate;
}

function readProgressCallback(options: ProgressOptions): (fraction: number) => void {
  const callback = options?.onProgress ?? (() => {});
  if (typeof callback === "function") return callback;
  throw new Error(`options.onProgress must be a function, but is ${describe(callback)}`);
}

/** All draws of the first parameter, then all of the second, and so on. */
function concatenateDraws(result: Posterior): { values: Float64Array; sampleCount: number } {
  const parameters = Object.values(result?.parameters ?? {});
  const chains = parameters.flatMap((parameter) => parameter?.draws);
  const drawCount = getListLength(chains[0]);
  if (drawCount <= 0 || chains.some((chain) => getListLength(chain) !== drawCount)) {
    throw new Error("result must be a result of samplePosterior, with the draws of every parameter");
  }
  const values = new Float64Array(chains.length * drawCount);
  for (const [index, chain] of chains.entries()) values.set(chain, index * drawCount);
  return { values, sampleCount: values.length / parameters.length };
}
