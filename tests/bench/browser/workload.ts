// The interface of a workload in the browser, and functions that reduce results to comparable outputs.

export interface Workload {
  /** The timed operation. */
  run(): unknown;
  /** The result of the last run, as the numbers that implementations must agree on. */
  getOutput(): ArrayLike<number>;
  free?(): void;
}

/** Creates a workload from `compute`, which returns its complete result on each call. */
export function createWorkload<T>(
  compute: () => T | Promise<T>,
  getOutput: (result: T) => ArrayLike<number>,
): Workload {
  let result: T;
  const storeResult = (value: T) => {
    result = value;
  };
  return {
    run() {
      const value = compute();
      return value instanceof Promise ? value.then(storeResult) : storeResult(value);
    },
    getOutput: () => getOutput(result),
  };
}

export const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

export const subsample = (values: Float64Array, stride: number): Float64Array =>
  values.filter((_, i) => i % stride === 0);

/** The length of a polyline of interleaved x, y coordinates. */
export function measurePolyline(line: ArrayLike<number>): number {
  let total = 0;
  for (let i = 2; i < line.length; i += 2) total += Math.hypot(line[i] - line[i - 2], line[i + 1] - line[i - 1]);
  return total;
}
