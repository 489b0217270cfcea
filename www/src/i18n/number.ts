// Formats numbers for display.

export const formatPowerOfTen = (power: number): string =>
  `10${String(power).replace(/./g, (digit) => (digit === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit))))}`;

/** `digits` significant digits, but every integer digit, and a power of ten for the very large and very small. */
export function formatNumber(value: number, digits = 4): string {
  if (Number.isNaN(value)) return "–";
  if (value < 0) return `−${formatNumber(-value, digits)}`;
  if (value === Infinity) return "∞";
  const rounded = Number(value.toPrecision(digits));
  if (value === 0 || (rounded >= 1e-4 && value < 1e15)) {
    const [integerPart = "", fraction] = String(value >= 10 ** digits ? Math.round(value) : rounded).split(".");
    // Four digits stay ungrouped, as years do.
    const grouped = integerPart.length > 4 ? integerPart.replace(/\B(?=(\d{3})+$)/g, "\u202f") : integerPart;
    return fraction ? `${grouped}.${fraction}` : grouped;
  }
  return formatScientific(value, digits);
}

export function formatScientific(value: number, digits: number): string {
  const [mantissa, power] = value.toExponential(digits - 1).split("e");
  return `${Number(mantissa) === 1 ? "" : `${Number(mantissa)}×`}${formatPowerOfTen(Number(power))}`;
}

/** `value`, which is already rounded to `decimalPlaces`, with its trailing zeros. */
export function formatFixed(value: number, decimalPlaces: number): string {
  const [, integerPart, fraction = "", powerOfTen] = /^([^.×]*)\.?(\d*)(.*)$/.exec(formatNumber(value, 14)) ?? [];
  const isPlain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e15);
  const power = isPlain ? 0 : Number(value.toExponential().split("e")[1]);
  // A power of ten alone has no mantissa to pad, and neither has 0 among numbers in scientific notation.
  const isPadded = isPlain ? value !== 0 || decimalPlaces <= 6 : powerOfTen;
  const digits = fraction.padEnd(isPadded ? Math.min(decimalPlaces + power, 14) : 0, "0");
  return `${integerPart}${digits && "."}${digits}${powerOfTen}`;
}
