// The types of the models with a gradient, and of one chain's options and state.

import type { Family } from "./types.ts";

/**
 * A regression. `data` has the predictors, then the group indices if there is a `groupPrior`, then the trials if the
 * likelihood is binomial, and then the responses. A prior that is left out is weakly informative on the data's scale.
 */
export type GlmModel = {
  kind: "glm";
  /** Over the intercept and the weights of the columns as given. */
  prior?: Family<"mv-gaussian">;
  /** Over τ, the standard deviation of the group effects. */
  groupPrior?: Family<"gamma"> | "default";
} & (
  | { likelihood: "gaussian"; scalePrior?: Family<"gamma"> }
  | { likelihood: "student-t"; scalePrior?: Family<"gamma">; dof?: number }
  | { likelihood: "bernoulli" | "binomial" | "poisson" }
  | { likelihood: "negative-binomial"; dispersionPrior?: Family<"gamma"> }
);

/** `data` is `[x, y]`. */
export interface NeuralNetworkModel {
  kind: "neural-network";
  hiddenUnitCount: number;
  weightPrecision: number;
  /** Of the noise. */
  precision: number;
}

/** `data` is `[y, standardError]`. */
export interface HierarchicalGaussianModel {
  kind: "hierarchical-gaussian";
  prior: Family<"gaussian">;
  groupPrior: Family<"gamma">;
  parameterization?: "non-centered" | "centered";
}

/** `data` is `[]`. */
export interface LogDensityModel {
  kind: "log-density";
  /** In `x`, `y`, `pi`, numbers, `+ - * / ^`, parentheses and `exp log sqrt abs sin cos tanh`. */
  expression: string;
}

export type GradientModel = GlmModel | NeuralNetworkModel | HierarchicalGaussianModel | LogDensityModel;

export interface ChainOptions {
  /** `"nuts"` if left out. */
  algorithm?: "nuts" | "hmc" | "metropolis" | "laplace" | "variational";
  /** A 32-bit integer. If it is left out, the run picks one. */
  seed?: number;
  /** The number of iterations that adapt the sampler or fit the variational approximation. The model sets the default. */
  warmup?: number;
  /** The mean acceptance probability to which the step size adapts. The model sets the default. */
  targetAcceptance?: number;
  /** `"auto"` if left out: dense where the estimated correlations are strong, and otherwise diagonal. */
  metric?: "auto" | "identity" | "diagonal" | "dense";
  /** The maximum number of doublings of a NUTS trajectory, 10 if left out. */
  maxTreeDepth?: number;
  /** A fixed leapfrog step or proposal standard deviation, in units of the metric. */
  stepSize?: number;
  /** A fixed number of leapfrog steps for HMC. */
  leapfrogCount?: number;
}

export interface ChainState {
  iteration: number;
  /** Iterations up to this one adapt, and later ones are draws. */
  warmup: number;
  /** The draw or, until an approximation is drawn from, its center. */
  parameters: Record<string, number>;
  /** Evaluations of the log density since initialization. */
  evaluationCount: number;
  /** Divergent transitions after warm-up. */
  divergenceCount: number;
  /** For a Markov chain, over the sampler's coordinates and up to a constant. */
  logDensity?: number;
  /** For a Markov chain. */
  stepSize?: number;
  /** The last transition's acceptance probability. */
  acceptance?: number;
  /** The last NUTS transition's number of doublings. */
  treeDepth?: number;
  /** The last noisy estimate of a variational run's lower bound, up to a constant. */
  elbo?: number;
}

export interface SamplerFit {
  model: GradientModel;
  /** `chain` selects which of `samplePosterior`'s chains to reproduce, 0 if left out. */
  options: ChainOptions & { chain?: number };
  state: ChainState;
  methods: unknown;
}
