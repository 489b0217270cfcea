// Seeded data for the jobs.

import { randomLcg, randomNormal, randomPoisson } from "d3-random";

export function createSamplers() {
  const uniform = randomLcg(1);
  return { uniform, normal: randomNormal.source(uniform)(), poisson: randomPoisson.source(uniform) };
}

export const createColumn = (length: number, getValue: (index: number) => number): Float64Array =>
  new Float64Array(length).map((_, index) => getValue(index));

export const createVector = (length: number, value: number): number[] => Array<number>(length).fill(value);

export const createDiagonalMatrix = (dimension: number, value: number): number[][] =>
  createVector(dimension, 0).map((_, row) => createVector(dimension, 0).with(row, value));

/** Unit-variance clusters on a lattice of spacing 5, so that neighbors overlap. The last column holds the labels. */
export function generateGaussianClusters(pointCount: number, clusterCount: number, dimension: number): Float64Array[] {
  const { uniform, normal } = createSamplers();
  const latticeSize = Math.ceil(clusterCount ** (1 / dimension));
  const labels = createColumn(pointCount, () => Math.floor(uniform() * clusterCount));
  const axes = createVector(dimension, 0).map((_, d) =>
    labels.map((k) => 5 * (Math.floor(k / latticeSize ** d) % latticeSize) + normal()),
  );
  return [...axes, labels];
}

/** Counts from clusters about five standard deviations apart. The last column holds the labels. */
export function generatePoissonClusters(pointCount: number, clusterCount: number): Float64Array[] {
  const { uniform, poisson } = createSamplers();
  const labels = createColumn(pointCount, () => Math.floor(uniform() * clusterCount));
  const samplers = createVector(clusterCount, 0).map((_, k) => poisson((2.5 * (k + 1)) ** 2));
  return [labels.map((k) => samplers[k]()), labels];
}

export function generateCsv(rowCount: number, columnCount: number): string {
  const columns = generateGaussianClusters(rowCount, 5, columnCount).slice(0, -1);
  const lines = Array.from({ length: rowCount }, (_, row) => columns.map((values) => values[row].toFixed(6)).join(","));
  return `${columns.map((_, index) => `x${index}`).join(",")}\n${lines.join("\n")}\n`;
}
