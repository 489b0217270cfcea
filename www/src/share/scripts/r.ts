// R with no package.

import type { Dialect, ReportOptions } from "./dialect.ts";
import { formatList, formatMass, isMatrix, quoteText, transposeColumns } from "./literals.ts";
import type { Family } from "./template.ts";

const INDENT = "  ";

/** R has no distribution objects, so a script defines a constructor for each family that it uses. */
const CONSTRUCTORS: Record<Family, [parameters: string, mean: string, quantile: string, cdf: string, extra?: string]> =
  {
    beta: [
      "a, b",
      "a / (a + b)",
      "qbeta(p, a, b)",
      "pbeta(x, a, b, lower.tail = lower)",
      "is_u_shaped = a < 1 && b < 1",
    ],
    gamma: ["shape, rate", "shape / rate", "qgamma(p, shape, rate)", "pgamma(x, shape, rate, lower.tail = lower)"],
    gaussian: ["mean, sd", "mean", "qnorm(p, mean, sd)", "pnorm(x, mean, sd, lower.tail = lower)"],
    "student-t": [
      "dof, mean, scale",
      "mean",
      "mean + scale * qt(p, dof)",
      "pt((x - mean) / scale, dof, lower.tail = lower)",
    ],
    deviation: [
      "shape, rate",
      "sqrt(rate) * exp(lgamma(shape - 0.5) - lgamma(shape))",
      "qgamma(p, shape, rate, lower.tail = FALSE)^-0.5",
      "pgamma(max(x, 0)^-2, shape, rate, lower.tail = !lower)",
    ],
    "negative-binomial": [
      "size, prob",
      "size * (1 - prob) / prob",
      "qnbinom(p, size, prob)",
      "pnbinom(floor(x), size, prob, lower.tail = lower)",
      "pmf = function(k) dnbinom(k, size, prob)",
    ],
  };

const getConstructorName = (family: string): string => `${family.replace("-", "_")}_distribution`;

const DISCRETE_INTERVAL = `
  if (!is.null(d$pmf)) {
    k <- d$quantile(1e-12):d$quantile(1 - 1e-12)
    k <- k[order(-d$pmf(k))]
    return(range(k[seq_len(which(cumsum(d$pmf(k)) >= mass)[1])]))
  }`;

const GAP_INTERVAL = `
  if (isTRUE(d$is_u_shaped)) {
    # @gap
    gap <- function(p) d$quantile(c(p, p + 1 - mass))
    return(c(0, gap(optimize(function(p) -diff(gap(p)), c(0, mass), tol = 1e-12)$minimum), 1))
  }`;

function defineReport({ mass, isHighestDensity, printsMean, hasDiscreteQuantity, hasGap }: ReportOptions): string {
  const definition = `interval <- function(d, mass = ${mass}) {${hasDiscreteQuantity ? DISCRETE_INTERVAL : ""}${hasGap ? GAP_INTERVAL : ""}
  # @shortest
  width <- function(p) diff(d$quantile(pmin(c(p, p + mass), 1)))
  p <- c(0, 1 - mass, optimize(width, c(0, 1 - mass), tol = 1e-12)$minimum)
  d$quantile(pmin(p[which.min(sapply(p, width))] + c(0, mass), 1))
}\n\n`;
  return `${isHighestDensity ? definition : ""}report <- function(name, d) {
  bounds <- paste(sprintf("%.10g", ${isHighestDensity ? "interval(d)" : `d$quantile((1 + c(-1, 1) * ${mass}) / 2)`}), collapse = " to ")
  cat(sprintf("%s: ${printsMean ? "mean %.10g, " : ""}median %.10g, ${formatMass(mass)}% interval %s\\n", name, ${printsMean ? "d$mean, " : ""}d$quantile(0.5), bounds))
}`;
}

/** Translates assignments of arithmetic, `len` and the NumPy functions that R has under the same name. */
const toR = (python: string): string =>
  python
    .replace(/^(\w+) = /gm, "$1 <- ")
    .replaceAll("np.maximum", "pmax")
    .replaceAll("np.", "")
    .replaceAll(" ** ", "^")
    .replace(/\blen\(/g, "length(");

function formatArray(value: Iterable<number> | number[][]): string {
  if (isMatrix(value)) {
    const rows = value.map((row) => row.join(", "));
    return formatList("matrix(c(", rows, `), ncol = ${value[0].length}, byrow = TRUE)`, INDENT);
  }
  const items = Array.from(value, String);
  return items.length > 0 ? formatList("c(", items, ")", INDENT) : "numeric(0)";
}

export const R: Dialect = {
  writePreamble(body) {
    const statements = ["options(digits = 10)"];
    if (body.includes("inv(")) statements.push("inv <- function(a) chol2inv(chol(a))");
    for (const [family, [parameters, mean, quantile, cdf, extra]] of Object.entries(CONSTRUCTORS)) {
      if (!body.includes(getConstructorName(family))) continue;
      const fields = [`mean = ${mean}`, `quantile = function(p) ${quantile}`, `cdf = function(x, lower = TRUE) ${cdf}`];
      if (extra && body.includes(`d$${extra.split(" ")[0]}`)) fields.push(extra);
      statements.push(`${getConstructorName(family)} <- function(${parameters}) list(\n  ${fields.join(",\n  ")}\n)`);
    }
    return statements.join("\n");
  },
  translate: (code) => (typeof code === "string" ? toR(code) : code.r),
  declareConstant: (name, value) => `${name} <- ${typeof value === "number" ? value : formatArray(value)}`,
  declareTexts: (name, texts) => `${name} <- ${formatList("c(", texts.map(quoteText), ")", INDENT)}`,
  declareData(name, value) {
    if (!Array.isArray(value)) return `${name} <- ${formatArray(value)}`;
    return `${name} <- ${value[0].length > 0 ? formatArray(transposeColumns(value)) : `matrix(0, 0, ${value.length})`}`;
  },
  readTable: (fileName) => `table <- unname(as.matrix(read.csv(${quoteText(fileName)}, colClasses = "numeric")))`,
  selectColumns: (name, start, count) =>
    `${name} <- table[, ${count ? `${start + 1}:${start + count}, drop = FALSE` : start + 1}]`,
  describe: (family, args) => `${getConstructorName(family)}(${args.map(toR).join(", ")})`,
  firstIndex: 1,
  lowerTail: (x) => `quantity$cdf(${x})`,
  upperTail: (x) => `quantity$cdf(${x}, lower = FALSE)`,
  defineReport,
  callReport: (variable, distribution) =>
    distribution.includes("[i]")
      ? `for (i in seq_along(names)) report(sprintf("${variable}[%s]", names[i]), ${distribution})`
      : `report("${variable}", ${distribution})`,
  print: (label, expression) => `cat(${quoteText(`${label} =`)}, ${expression}, "\\n")`,
};
