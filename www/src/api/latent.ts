// The types of `fit` for the latent-variable models.

import type { Data, Family } from "./types.ts";

interface HmmChain {
  /** The prior over the first state, with an entry for each of 1 to 32 states. */
  initial: Family<"dirichlet">;
  /** For each state, the prior over the state that follows it. */
  transitions: Family<"dirichlet">[];
}

/** A hidden Markov model of one sequence, in row order. `prior` is every state's. */
export type HmmModel =
  | ({ kind: "poisson-hmm"; prior: Family<"gamma"> } & HmmChain)
  | ({ kind: "gaussian-hmm"; prior: Family<"gaussian-wishart"> } & HmmChain);

/** Probabilistic PCA of D columns, in which `NaN` is a missing cell. */
export interface PpcaModel {
  kind: "ppca";
  componentCount: number;
  weightPrecision: number;
  meanPrecision: number;
  /** Over the noise precision. */
  noisePrior: Family<"gamma">;
}

/** Non-negative matrix factorization of D columns of counts. */
export interface NmfModel {
  kind: "nmf";
  componentCount: number;
  basisPrior: Family<"gamma">;
  activationPrior: Family<"gamma">;
}

/** Latent Dirichlet allocation of `[documentIndex, wordIndex]`, with a row for each token. */
export interface LdaModel {
  kind: "lda";
  topicCount: number;
  vocabularySize: number;
  alpha: number;
  beta: number;
}

/** Factorization of `[rowIndex, columnIndex, timeIndex, value]`, with a random walk in time. */
export interface TensorModel {
  kind: "tensor-factorization";
  componentCount: number;
  /** Over the mean and precision of each of the three factors. */
  prior: Family<"gaussian-wishart">;
  /** Over the noise precision. */
  noisePrior: Family<"gamma">;
}

export interface LatentOptions<Algorithm extends string = never> {
  /** `"variational"` if left out. */
  algorithm?: "variational" | Algorithm;
  /** A 32-bit integer. If it is left out, the run picks one. */
  seed?: number;
  /** The best of several pilot fits (the default), an unconverged state that leads to it, or one random state. */
  start?: "pilot" | "guided" | "random";
}

interface VariationalState {
  iteration: number;
  /** The lower bound on ln p(data), constants included. */
  elbo: number;
}

export interface HmmState<M extends HmmModel = HmmModel> extends VariationalState {
  /** Each time step's most probable state. */
  labels: number[];
  /** Each state's posterior. */
  components: M["prior"][];
  initial: Family<"dirichlet">;
  transitions: Family<"dirichlet">[];
}

export interface HmmMethods {
  /** For each state, a column with each time step's probability of it. */
  probabilities(): Float64Array[];
  /** The distribution of each of the next `horizon` observations, whose `weights` are the states' probabilities. */
  forecast(horizon?: number): Family<"mixture">[];
}

/** The arrays hold expectations under q. */
export interface PpcaState extends VariationalState {
  /** The posterior over the noise precision. */
  noise: Family<"gamma">;
  /** M vectors of D. */
  loadings: number[][];
  /** Each column's mean. */
  means: number[];
  /** M columns. */
  latent: number[][];
  /** D columns, missing cells included. */
  reconstruction: number[][];
}

/** The arrays hold expectations under q. */
export interface NmfState extends VariationalState {
  /** M vectors of D. */
  basis: number[][];
  /** M columns. */
  activations: number[][];
  /** D columns. */
  reconstruction: number[][];
}

export interface LdaState {
  iteration: number;
  /** Each token's topic or, in a variational run, its most probable one. */
  labels: number[];
  /** Each topic's posterior over the words. */
  topics: Family<"dirichlet">[];
  /** Each document's posterior over the topics. */
  documents: Family<"dirichlet">[];
  /** In a variational run, the lower bound on ln p(words), constants included. */
  elbo?: number;
  /** In a sampler's run, ln p(words, labels). */
  logJoint?: number;
}

/** Each factor holds, for each component, the expectation at each index. */
export interface TensorState extends VariationalState {
  /** The posterior over the noise precision. */
  noise: Family<"gamma">;
  rowFactors: number[][];
  columnFactors: number[][];
  timeFactors: number[][];
}

export interface TensorMethods {
  /** The predictive mean of each cell of `[rowIndex, columnIndex, timeIndex]`. */
  predict(indices: Data): Float64Array;
}

export type LatentFit<M> =
  | {
      model: HmmModel;
      options: LatentOptions<"mean-field">;
      state: HmmState<M extends HmmModel ? M : HmmModel>;
      methods: HmmMethods;
    }
  | { model: PpcaModel; options: LatentOptions; state: PpcaState; methods: unknown }
  | { model: NmfModel; options: LatentOptions; state: NmfState; methods: unknown }
  | { model: LdaModel; options: LatentOptions<"collapsed-gibbs">; state: LdaState; methods: unknown }
  | { model: TensorModel; options: LatentOptions; state: TensorState; methods: TensorMethods };
