// What each sampler is asked to do, and what it reports.

import type { GradientModel } from "bayescope";

/** `file` holds `columnCount` float64 columns. The peers assume that `model.prior` is isotropic, with mean 0. */
export interface PosteriorTask {
  model: GradientModel;
  file: string;
  columnCount: number;
  chains: number;
  warmup: number;
  draws: number;
  /** A run is repeated with the same seed until this much time has passed, and its least time is reported. */
  minMilliseconds: number;
  /** Whether a peer also tries its dense or low-rank metric. */
  triesDenseMetric: boolean;
}

/** One run. The arrays have an entry for each parameter or, for the network, for each output `f[k]`. */
export interface PosteriorMeasurement {
  milliseconds: number;
  means: number[];
  sds: number[];
  bulkEffectiveSizes: number[];
}
