// The types of `fit` for the mixtures.

import type { Family, Numbers } from "./types.ts";

/** `prior` is every cluster's, and `weights` has an entry for each of 1 to 32 clusters. */
export type MixtureModel =
  | { kind: "poisson-mixture"; prior: Family<"gamma">; weights: Family<"dirichlet"> }
  | { kind: "gaussian-mixture"; prior: Family<"gaussian-wishart">; weights: Family<"dirichlet"> };

export interface MixtureOptions {
  /** `"variational"` if left out. */
  algorithm?: "gibbs" | "variational" | "collapsed-gibbs";
  /** A 32-bit integer. If it is left out, the run picks one. */
  seed?: number;
  /** Each point's starting cluster, from 0. */
  labels?: Numbers;
  /**
   * Without `labels`: k-means++ on the standardized columns (the default), the book's random labels, or k-means++ in the
   * prior's units of cluster width.
   */
  start?: "spread" | "random" | "whitened";
}

export interface MixtureState<M extends MixtureModel = MixtureModel> {
  iteration: number;
  /** Each point's cluster or, in a variational run, its most probable one. */
  labels: number[];
  /** The posterior over the mixing weights, given the labels or responsibilities. */
  weights: Family<"dirichlet">;
  /** Each cluster's posterior, likewise. */
  components: M["prior"][];
  /** The distribution of the next point, for this state alone. */
  predictive: Family<"mixture">;
  /** In a variational run, the lower bound on ln p(data), constants included. */
  elbo?: number;
  /** In a sampler's run, ln p(data, labels). */
  logJoint?: number;
}

/** What a mixture's run has beyond `seed`, `step`, `state` and `free`. */
export interface MixtureMethods {
  /** For each cluster, a column with each point's probability of it. */
  probabilities(): Float64Array[];
}

export interface MixtureFit<M> {
  model: MixtureModel;
  options: MixtureOptions;
  state: MixtureState<M extends MixtureModel ? M : MixtureModel>;
  methods: MixtureMethods;
}
