// Maps a slider's position to its value and back.

import type { SliderValue } from "../../generated/engine.js";
import { clamp } from "../render/scale.ts";

const MAX_STEP_COUNT = 200;

export const getStepCount = ({ min, max, integer }: SliderValue): number =>
  integer ? Math.min(max - min, MAX_STEP_COUNT) : MAX_STEP_COUNT;

/** A logarithmic slider whose range includes 0 is logarithmic in `value + offset`. */
const getLogOffset = ({ min, max, integer }: SliderValue): number => (min > 0 ? 0 : (integer ? 1 : max / 1e4) - min);

/** The position of the thumb, from 0 to 1. A value outside the range is at the nearer end. */
export function toFraction(entry: SliderValue): number {
  const { min, max, log } = entry;
  const offset = getLogOffset(entry);
  const transform = (value: number): number => (log ? Math.log(value + offset) : value);
  return (transform(clamp(entry.value, min, max)) - transform(min)) / (transform(max) - transform(min)) || 0;
}

/** Rounds to `digits` significant digits, and to more where `value` is large beside its slider's range. */
export function roundForRange(value: number, { min, max, log }: SliderValue, digits: number): number {
  const extraDigits = log ? 0 : Math.ceil(Math.log10(Math.abs(value) / (max - min)));
  return Number(value.toPrecision(Math.min(17, digits + Math.max(0, extraDigits || 0))));
}

/** A round value at `fraction` of the way along the slider. */
export function toValue(entry: SliderValue, fraction: number): number {
  const { min, max, log, integer } = entry;
  if (fraction <= 0 || fraction >= 1) return fraction <= 0 ? min : max;
  const offset = getLogOffset(entry);
  const value = log
    ? (min + offset) * ((max + offset) / (min + offset)) ** fraction - offset
    : min + (max - min) * fraction;
  if (integer) return Math.round(value);
  if (log) return roundForRange(value, entry, 3);
  const unit = 10 ** Math.floor(Math.log10((max - min) / MAX_STEP_COUNT));
  return roundForRange(Math.round(value / unit) * unit, entry, 6);
}
