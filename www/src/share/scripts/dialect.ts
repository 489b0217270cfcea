// The syntax in which Python and R scripts differ.

import type { Code, Constant, Family } from "./template.ts";

export interface Dialect {
  /** The statements that `body` needs before it. */
  writePreamble(body: string): string;
  translate(code: Code): string;
  declareConstant(name: string, value: Constant): string;
  declareTexts(name: string, texts: string[]): string;
  /** A vector, or a matrix with a row for each observation. */
  declareData(name: string, value: Float64Array | Float64Array[]): string;
  /** Reads a CSV file with a header into the matrix `table`. */
  readTable(fileName: string): string;
  /** Takes the column `start`, from 0, of `table`; or with `count`, a matrix of that many columns. */
  selectColumns(name: string, start: number, count?: number): string;
  describe(family: Family, args: string[]): string;
  /** The index of an array's first entry. */
  firstIndex: number;
  /** Expressions for P(X ≤ x) and P(X > x), where X is the variable `quantity`. */
  lowerTail(x: number): string;
  upperTail(x: number): string;
  /** Defines `interval(d)`, and `report(name, d)` which prints it. */
  defineReport(options: ReportOptions): string;
  /** Calls `report` once, or with `[i]` in `distribution` once for each of `names`. */
  callReport(variable: string, distribution: string): string;
  print(label: string, expression: string): string;
}

export interface ReportOptions {
  mass: number;
  isHighestDensity: boolean;
  /** False if some quantity has no mean. */
  printsMean: boolean;
  hasDiscreteQuantity: boolean;
  /** Whether some density is U-shaped, so that its highest-density region is two intervals. */
  hasGap: boolean;
}
