// The types of benchmark jobs, and the interface that every runner implements.

export type Axis = [min: number, max: number, count: number];

/** A distribution or a model, in the format of the JavaScript API. */
export type PlainObject = Record<string, unknown>;

/** One iteration of a latent-variable model, or with `wholeFitIterationCount` its start and that many iterations. */
export interface LatentTask {
  kind: "latent";
  model: PlainObject;
  algorithm: "variational" | "collapsed-gibbs";
  wholeFitIterationCount?: number;
}

/** The task sent to runners. `file` holds the input: `columnCount` float64 columns of equal length, or a CSV table. */
export type Task = { file?: string; columnCount?: number; warmupCount: number } & (
  | { kind: "update"; model: PlainObject }
  | { kind: "fit"; model: PlainObject; algorithm: "variational" | "gibbs" | "collapsed-gibbs" }
  | { kind: "grid"; distribution: PlainObject; x: Axis; y?: Axis; stride: number }
  | { kind: "log-density"; distribution: PlainObject; point: number[] }
  | { kind: "contours"; x: Axis; y: Axis; levels: number[] }
  | { kind: "table" }
  | LatentTask
);

export const RUNNER_BY_IMPLEMENTATION = {
  Bayescope: "browser",
  "Bayescope (native)": "native",
  "JavaScript loop": "browser",
  "d3-contour": "browser",
  PapaParse: "browser",
  BayesML: "python",
  NumPy: "python",
  SciPy: "python",
  "scikit-learn": "python",
  contourpy: "python",
  hmmlearn: "python",
  tomotopy: "python",
  BayesPy: "python",
  bayesm: "r",
  mvnfast: "r",
  rv: "native",
} as const;

export type Implementation = keyof typeof RUNNER_BY_IMPLEMENTATION;

export interface Job {
  name: string;
  task: Task;
  generateInput?: () => Float64Array[] | string;
  /** The target speedup over each baseline. A baseline with `null` is reported without a target. */
  baselines: Partial<Record<Implementation, number | null>>;
  /**
   * The maximum difference between outputs, relative to the largest absolute value in Bayescope's output, or
   * `"not-above"` if a baseline's output must be at most Bayescope's.
   */
  tolerance: number | "not-above";
  /** The native runner does not implement the task. */
  skipsNative?: boolean;
}

export interface Runner {
  /** Sets up `implementation`, runs its workload `task.warmupCount` times, and returns the output. */
  prepare(implementation: Implementation, task: Task): Promise<number[]>;
  /** The milliseconds that `repetitions` runs take. A multithreaded baseline is limited to `threadCount` threads. */
  measureTime(implementation: Implementation, repetitions: number, threadCount: number): Promise<number>;
  close(): Promise<void>;
}

/** The target speedup over a baseline library, unless a job sets a higher one. */
export const DEFAULT_TARGET_SPEEDUP = 2;

export const formatCount = (count: number): string => count.toLocaleString("en");
