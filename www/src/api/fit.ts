// Models that are fitted one iteration at a time.

import type { Fit } from "../../generated/numbers.js";
import type { SamplerFit } from "./gradient-models.ts";
import { createHandle } from "./handle.ts";
import { numbersModule } from "./init.ts";
import type { LatentFit } from "./latent.ts";
import type { MixtureFit, MixtureModel } from "./mixture.ts";
import type { Data } from "./types.ts";
import { describe } from "./values.ts";

export type { MixtureModel };

/** For each family of models: its `model`, its `options`, its `state` and its run's further `methods`. */
type FitTypes<M> = MixtureFit<M> | LatentFit<M> | SamplerFit;

/** Any model that `fit` takes. */
export type FitModel = FitTypes<never>["model"];

/** The members of the union `T` whose `model` includes `M`. */
type SelectByModel<M, T> = T extends { model: infer Model } ? (M extends Model ? T : never) : never;
type FitTypesOf<M extends FitModel> = SelectByModel<M, FitTypes<M>>;

export type FitOptions<M extends FitModel = MixtureModel> = FitTypesOf<M>["options"];
export type FitState<M extends FitModel = MixtureModel> = FitTypesOf<M>["state"];
export type Run<M extends FitModel = MixtureModel> = RunBase<M> & FitTypesOf<M>["methods"];

interface RunBase<M extends FitModel> {
  /** The seed that reproduces this run. */
  readonly seed: number;
  /** Runs `count` iterations, at most 100,000 a call. */
  step(count?: number): void;
  state(): FitState<M>;
  /** Releases the run's copy of the data now, rather than at garbage collection. */
  free(): void;
}

/** Starts fitting a model to columns of data. The run is at iteration 0. */
export function fit<M extends FitModel>(model: M, data: Data, options: FitOptions<M> = {}): Run<M> {
  if (numbersModule.deployedApi) return numbersModule.deployedApi.fit(model, data, options);
  const handle = createHandle("fit", ({ Fit }) => new Fit(model, data, options));
  const run: Record<string, unknown> = {
    seed: handle.use("fit", ({ seed }) => seed),
    step(count: unknown = 1) {
      handle.use("step", (run) => run.step(requireNumber("count", count)));
    },
    state: () => handle.use("state", readState),
    probabilities: () => handle.use("probabilities", (run) => run.probabilities()),
    predict: (indices: Data) => handle.use("predict", (run) => run.predict(indices)),
    forecast: (horizon: unknown = 1) =>
      handle.use("forecast", (run) => run.forecast(requireNumber("horizon", horizon))),
    free: handle.free,
  };
  return run as unknown as Run<M>;
}

function requireNumber(name: string, value: unknown): number {
  if (typeof value !== "number") throw new Error(`${name} must be a number, but is ${describe(value)}`);
  return value;
}

function readState(handle: Fit): object {
  const [summary, labels, parameters] = [handle.summary(), handle.labels(), handle.parameters()];
  if (parameters) return { ...summary, parameters };
  return labels ? { ...summary, labels: toArray(labels) } : summary;
}

// Ten times as fast as `Array.from`, which iterates.
function toArray(bytes: Uint8Array): number[] {
  const array = new Array<number>(bytes.length);
  for (let i = 0; i < bytes.length; i++) array[i] = bytes[i] as number;
  return array;
}
