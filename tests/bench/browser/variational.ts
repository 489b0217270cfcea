// An optimized JavaScript baseline for the variational step of a Gaussian mixture: one fused pass over typed arrays,
// unrolled for two dimensions, and without the ELBO.

import type { Workload } from "./workload.ts";

export interface Model {
  /** The mean must be zero, and the scale diagonal. */
  prior: { beta: number; dof: number; scale: number[][] };
  weights: { alpha: number[] };
}

function digamma(x: number): number {
  if (x < 15) return digamma(x + 1) - 1 / x;
  const s = 1 / (x * x);
  return Math.log(x) - 0.5 / x - s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s / 240)));
}

export function createVariationalWorkload(
  { prior, weights }: Model,
  [xs, ys]: Float64Array[],
  labels: Float64Array,
): Workload {
  const clusterCount = weights.alpha.length;
  // Per cluster: the weighted sums of 1, x, y, x², xy and y².
  const sums = new Float64Array(6 * clusterCount);
  // Per cluster: ln ρ (the unnormalized log responsibility) at the mean, the mean, and three quadratic coefficients.
  const terms = new Float64Array(6 * clusterCount);
  const responsibilities = new Float64Array(clusterCount);

  function accumulate(k: number, weight: number, x: number, y: number): void {
    const wx = weight * x;
    const wy = weight * y;
    const offset = 6 * k;
    sums[offset] += weight;
    sums[offset + 1] += wx;
    sums[offset + 2] += wy;
    sums[offset + 3] += wx * x;
    sums[offset + 4] += wx * y;
    sums[offset + 5] += wy * y;
  }

  function updatePosteriors(): void {
    for (let k = 0; k < clusterCount; k++) {
      const [n, x, y, xx, xy, yy] = sums.subarray(6 * k);
      const beta = prior.beta + n;
      const dof = prior.dof + n;
      const a = 1 / prior.scale[0][0] + xx - (x * x) / beta;
      const b = xy - (x * y) / beta;
      const c = 1 / prior.scale[1][1] + yy - (y * y) / beta;
      const determinant = a * c - b * b;
      const logDeterminant = digamma(dof / 2) + digamma((dof - 1) / 2) - Math.log(determinant);
      const logPeak = digamma(weights.alpha[k] + n) + logDeterminant / 2 - 1 / beta;
      const halfScale = dof / (2 * determinant);
      terms.set([logPeak, x / beta, y / beta, halfScale * c, -2 * halfScale * b, halfScale * a], 6 * k);
    }
    sums.fill(0);
  }

  function run(): void {
    for (let i = 0; i < xs.length; i++) {
      const x = xs[i];
      const y = ys[i];
      let maxLogWeight = -Infinity;
      for (let k = 0, offset = 0; k < clusterCount; k++, offset += 6) {
        const dx = x - terms[offset + 1];
        const dy = y - terms[offset + 2];
        responsibilities[k] =
          terms[offset] - dx * (terms[offset + 3] * dx + terms[offset + 4] * dy) - terms[offset + 5] * dy * dy;
        maxLogWeight = Math.max(maxLogWeight, responsibilities[k]);
      }
      let total = 0;
      for (let k = 0; k < clusterCount; k++) {
        responsibilities[k] = Math.exp(responsibilities[k] - maxLogWeight);
        total += responsibilities[k];
      }
      const scale = 1 / total;
      for (let k = 0; k < clusterCount; k++) accumulate(k, responsibilities[k] * scale, x, y);
    }
    updatePosteriors();
  }

  for (const [i, k] of labels.entries()) accumulate(k, 1, xs[i], ys[i]);
  updatePosteriors();
  return { run, getOutput: () => terms.filter((_, index) => index % 6 === 1 || index % 6 === 2) };
}
