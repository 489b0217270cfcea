// Chooses an axis's ticks and their labels.

import type { Axis } from "../../generated/engine.js";
import { formatNumber, formatPowerOfTen, formatScientific } from "../i18n/number.ts";

export interface TickSet {
  values: number[];
  labels: string[];
  /** The power of ten that the labels leave out, where in full they would be too long: `×10⁻⁶`. */
  note: string;
}

/** About `count` multiples of `step` from `min` to `max`, where `step` is 1, 2 or 5 times a power of ten. */
function listMultiples(min: number, max: number, count: number): { values: number[]; step: number } {
  const exactStep = (max - min) / count;
  const power = Math.floor(Math.log10(exactStep));
  // The thresholds are the geometric means of adjacent candidates.
  const digit = [1, 2, 5][[2, 10, 50].findIndex((square) => (exactStep / 10 ** power) ** 2 < square)] ?? 10;
  // Parsing gives the nearest double to the decimal, which a product does not.
  const getMultiple = (index: number): number => Number(`${index * digit}e${power}`);
  const step = getMultiple(1);
  const firstIndex = Math.floor(min / step);
  const candidates = Array.from({ length: (max - min) / step + 3 }, (_, offset) => getMultiple(firstIndex + offset));
  return { values: [...new Set(candidates)].filter((value) => value >= min && value <= max), step };
}

const formatExactly = (value: number): string => formatNumber(value, 15);

/** A label for a multiple of `step`, without the rounding error of the division. */
const formatMultiple = (value: number, step: number): string =>
  formatExactly(Number(value.toFixed(Math.min(100, Math.max(0, -Math.floor(Math.log10(step) + 1e-9))))));

function computeLogTicks({ min, max }: Axis, count: number): TickSet {
  const span = max - min;
  const powers = listMultiples(min, max, Math.min(count, span)).values.filter(Number.isInteger);
  const listSubdivisions = (): number[] =>
    [0, 1, 2, 3].flatMap((decade) => [1, 2, 5].map((digit) => Math.floor(min) + decade + Math.log10(digit)));
  let values = powers;
  if (span < 0.8) values = listMultiples(10 ** min, 10 ** max, count).values.map(Math.log10);
  else if (span < 2.2) values = listSubdivisions().filter((value) => value >= min && value <= max);
  const formatLabel = (value: number): string =>
    value > 4 || value < -3 ? formatScientific(10 ** value, 3) : formatNumber(10 ** value, 6);
  return { values, labels: values.map(formatLabel), note: "" };
}

/** About `count` ticks. Labels longer than `maxLength` characters share a power of ten, if that shortens them. */
export function computeTicks(axis: Axis, count: number, maxLength: number): TickSet {
  if (axis.ticks === "log") return computeLogTicks(axis, count);
  const { min, max } = axis;
  // One tick alone would give no scale.
  const preferred = listMultiples(min, max, count);
  const minCount = preferred.values.length < 2 ? 2 * count : count;
  const tickCount = axis.ticks === "integer" ? Math.max(1, Math.min(minCount, max - min)) : minCount;
  const { values: multiples, step } = tickCount === count ? preferred : listMultiples(min, max, tickCount);
  const values = multiples.filter((tick) => axis.ticks !== "integer" || tick % 1 === 0);
  const labels = values.map(formatExactly);
  const hasPowers = /[⁰¹²³⁴-⁹]/.test(labels.join());
  if (!hasPowers && labels.every((label) => label.length <= maxLength)) return { values, labels, note: "" };
  const power = Math.floor(Math.log10(Math.max(Math.abs(min), Math.abs(max))));
  const factor = Number(`1e${power}`);
  const scaledLabels = values.map((value) => formatMultiple(value / factor, step / factor));
  const [length, scaledLength] = [labels, scaledLabels].map((all) => Math.max(...all.map((label) => label.length)));
  const usesFactor = (power !== 0 && hasPowers) || length > Math.max(maxLength, scaledLength + 1);
  return usesFactor
    ? { values, labels: scaledLabels, note: `×${formatPowerOfTen(power)}` }
    : { values, labels, note: "" };
}
