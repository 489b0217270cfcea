// Python with NumPy and SciPy.

import type { Dialect, ReportOptions } from "./dialect.ts";
import { formatList, formatMass, isMatrix, quoteText, transposeColumns } from "./literals.ts";
import type { Family } from "./template.ts";

const INDENT = "    ";

const parenthesize = (expression: string): string => (/\s/.test(expression) ? `(${expression})` : expression);

const DISTRIBUTIONS: Record<Family, (...args: string[]) => string> = {
  beta: (a, b) => `stats.beta(${a}, ${b})`,
  gamma: (shape, rate) => `stats.gamma(${shape}, scale=1 / ${parenthesize(rate)})`,
  gaussian: (mean, sd) => `stats.norm(${mean}, ${sd})`,
  "student-t": (dof, mean, scale) => `stats.t(${dof}, ${mean}, ${scale})`,
  deviation: (shape, rate) => `stats.gengamma(${shape}, -2, scale=np.sqrt(${rate}))`,
  "negative-binomial": (r, probability) => `stats.nbinom(${r}, ${probability})`,
};

const DISCRETE_INTERVAL = `
    if hasattr(d, "pmf"):
        k = np.arange(d.ppf(1e-12), d.isf(1e-12) + 1)
        k = k[np.argsort(-d.pmf(k), kind="stable")]
        k = k[: np.searchsorted(np.cumsum(d.pmf(k)), mass) + 1]
        return k.min(), k.max()`;

const GAP_INTERVAL = `
    if d.pdf(d.ppf(0)) == d.pdf(d.ppf(1)) == np.inf:
        # @gap
        gap = lambda p: d.ppf([p, p + 1 - mass])
        best = optimize.minimize_scalar(lambda p: -np.ptp(gap(p)), bounds=(0, mass), options={"xatol": 1e-12})
        return 0, *gap(best.x), 1`;

function defineReport({ mass, isHighestDensity, printsMean, hasDiscreteQuantity, hasGap }: ReportOptions): string {
  const definition = `def interval(d, mass=${mass}):${hasDiscreteQuantity ? DISCRETE_INTERVAL : ""}${hasGap ? GAP_INTERVAL : ""}
    # @shortest
    width = lambda p: d.isf(1 - mass - p) - d.ppf(p)
    best = optimize.minimize_scalar(width, bounds=(0, 1 - mass), options={"xatol": 1e-12})
    p = min(0, 1 - mass, best.x, key=width)
    return d.ppf(p), d.isf(1 - mass - p)\n\n\n`;
  return `\n${isHighestDensity ? definition : ""}def report(name, d):
    bounds = " to ".join(f"{bound:.10g}" for bound in ${isHighestDensity ? "interval(d)" : `d.interval(${mass})`})
    print(f"{name}: ${printsMean ? "mean {d.mean():.10g}, " : ""}median {d.median():.10g}, ${formatMass(mass)} interval {bounds}")\n`;
}

const formatVector = (values: Iterable<number>): string => `[${[...values].join(", ")}]`;

function formatArray(value: Iterable<number> | number[][]): string {
  const items = isMatrix(value) ? value.map(formatVector) : Array.from(value, String);
  return formatList("np.array([", items, "], dtype=float)", INDENT);
}

export const PYTHON: Dialect = {
  writePreamble(body) {
    const modules = ["integrate", "optimize", "special", "stats"].filter((name) => body.includes(`${name}.`));
    const imports = ["import numpy as np"];
    if (body.includes("inv(")) imports.push("from numpy.linalg import inv");
    if (modules.length > 0) imports.push(`from scipy import ${modules.join(", ")}`);
    return `${imports.join("\n")}\n\nnp.set_printoptions(precision=10)`;
  },
  translate: (code) => (typeof code === "string" ? code : code.python),
  declareConstant: (name, value) => `${name} = ${typeof value === "number" ? value : formatArray(value)}`,
  declareTexts: (name, texts) => `${name} = ${formatList("[", texts.map(quoteText), "]", INDENT)}`,
  declareData(name, value) {
    if (!Array.isArray(value)) return `${name} = ${formatArray(value)}`;
    return `${name} = ${value[0].length > 0 ? formatArray(transposeColumns(value)) : `np.empty((0, ${value.length}))`}`;
  },
  readTable: (fileName) => `table = np.loadtxt(${quoteText(fileName)}, delimiter=",", skiprows=1, ndmin=2)`,
  selectColumns: (name, start, count) => `${name} = table[:, ${count ? `${start}:${start + count}` : start}]`,
  describe: (family, args) => DISTRIBUTIONS[family](...args),
  firstIndex: 0,
  lowerTail: (x) => `quantity.cdf(${x})`,
  upperTail: (x) => `quantity.sf(${x})`,
  defineReport,
  callReport: (variable, distribution) =>
    distribution.includes("[i]")
      ? `for i, name in enumerate(names):\n${INDENT}report(f"${variable}[{name}]", ${distribution})`
      : `report("${variable}", ${distribution})`,
  print: (label, expression) => `print(${quoteText(`${label} =`)}, ${expression})`,
};
