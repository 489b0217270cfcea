// Bayescope's numbers, with no use of the DOM: for browsers, workers and Node.

export { logDensity, update } from "./conjugate.ts";
export { type FitModel, type FitOptions, type FitState, fit, type MixtureModel, type Run } from "./fit.ts";
export type {
  ChainOptions,
  ChainState,
  GlmModel,
  GradientModel,
  HierarchicalGaussianModel,
  LogDensityModel,
  NeuralNetworkModel,
} from "./gradient-models.ts";
export { type Axis, contours, densityGrid } from "./grid.ts";
export { init, type WasmSource } from "./init.ts";
export type { HmmModel, LdaModel, NmfModel, PpcaModel, TensorModel } from "./latent.ts";
export {
  type CrossValidation,
  crossValidate,
  type Diagnostics,
  diagnose,
  type ParameterSummary,
  type Posterior,
  type Prediction,
  predictPosterior,
  type Sampling,
  type SamplingOptions,
  type SamplingWarning,
  samplePosterior,
  startSampling,
} from "./posterior.ts";
export { type Comparison, cdf, compare, matchInterval, quantile, sample } from "./queries.ts";
export { readTable, type TableColumn, type TableContents, type TableOptions } from "./table.ts";
export type { Data, Distribution, Family, Model, Numbers, Point, Summary, SummaryUpdate, Update } from "./types.ts";
