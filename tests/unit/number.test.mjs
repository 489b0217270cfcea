import assert from "node:assert/strict";
import { test } from "node:test";
import { formatFixed, formatNumber } from "../../www/src/i18n/number.ts";

test("numbers keep four significant digits and every integer digit", () => {
  const cases = [
    [0, "0"],
    [-0, "0"],
    [0.1 + 0.2, "0.3"],
    [-2 / 3, "−0.6667"],
    [9.99996, "10"],
    [2024, "2024"],
    [1234567.8, "1\u202f234\u202f568"],
    [0.0001, "0.0001"],
    [0.000012346, "1.235×10⁻⁵"],
    [1e21, "10²¹"],
    [-Infinity, "−∞"],
    [Number.NaN, "–"],
  ];
  for (const [value, expected] of cases) assert.equal(formatNumber(value), expected);
});

test("at any magnitude, the text parses back to the value within its digits", () => {
  const parse = (text) => {
    const [, mantissa, exponent = "⁰"] = /^(.*?)(?:×?10([⁻⁰¹²³⁴-⁹]+))?$/.exec(text.replaceAll("\u202f", ""));
    return Number(`${mantissa || 1}e${exponent.normalize("NFKC").replace("−", "-")}`);
  };
  for (let exponent = -300; exponent <= 300; exponent++) {
    for (const mantissa of [1, 1.23456789, 5.5, 9.99999]) {
      for (const digits of [2, 4, 7]) {
        const value = Number(`${mantissa}e${exponent}`);
        const text = formatNumber(value, digits);
        assert.ok(Math.abs(parse(text) / value - 1) <= 5 * 10 ** -digits, `${value} became ${text}`);
      }
    }
  }
});

test("a number with fixed decimal places keeps its trailing zeros", () => {
  const cases = [
    [0.25, 3, "0.250"],
    [-30, 1, "−30.0"],
    [0, 2, "0.00"],
    [12345, 0, "12\u202f345"],
    [12345.6, 2, "12\u202f345.60"],
    [2.5e-7, 9, "2.50×10⁻⁷"],
    [1e-7, 9, "10⁻⁷"],
    [3.1e20, -18, "3.10×10²⁰"],
  ];
  for (const [value, decimalPlaces, expected] of cases) assert.equal(formatFixed(value, decimalPlaces), expected);
});
