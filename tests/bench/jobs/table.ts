// Reading a CSV file into numbers. The output is each column's sum.

import { generateCsv } from "../inputs.ts";
import { DEFAULT_TARGET_SPEEDUP, formatCount, type Job } from "../job.ts";

export const tableJobs: Job[] = [
  [100, 2],
  [10_000, 2],
  [10_000, 16],
  [1_000_000, 2],
].map(([rowCount, columnCount]) => ({
  name: `table of ${formatCount(rowCount)} × ${columnCount}`,
  task: { kind: "table", warmupCount: 1 },
  generateInput: () => generateCsv(rowCount, columnCount),
  baselines: { PapaParse: DEFAULT_TARGET_SPEEDUP },
  tolerance: 1e-12,
}));
