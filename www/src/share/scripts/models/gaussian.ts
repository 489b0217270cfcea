// The three models of a univariate Gaussian.

import { getConjugateConstants, type Quantity, type ScriptInput, type Template } from "../template.ts";

const PRECISION_QUANTITIES: Quantity[] = [
  { id: "precision", variable: "lambda", family: "gamma", args: ["shape", "rate"] },
  { id: "sd", variable: "sigma", family: "deviation", args: ["shape", "rate"] },
];

/** Defines `n`, `x_mean`, and `scatter`, the sum of squared deviations from it, over the summary and the points. */
function computeMoments({ summary, data }: ScriptInput): string {
  if (!summary) {
    return `n = len(x)\nx_mean = ${data[0].length > 0 ? "np.mean(x)" : "0"}\nscatter = np.sum((x - x_mean) ** 2)`;
  }
  if (data[0].length === 0) return "n = summary_n\nx_mean = summary_mean\nscatter = (n - 1) * summary_sd ** 2";
  return `n = summary_n + len(x)
x_mean = (summary_n * summary_mean + np.sum(x)) / n
scatter = (summary_n - 1) * summary_sd ** 2 + summary_n * (summary_mean - x_mean) ** 2 + np.sum((x - x_mean) ** 2)`;
}

function writeLikelihood({ summary }: ScriptInput, mean: string, precision: string): string {
  const points = `x ~ normal(${mean}, inv_sqrt(${precision}));`;
  const scatter = `(summary_n - 1) * square(summary_sd) + summary_n * square(summary_mean - ${mean})`;
  return summary ? `${points}\ntarget += (summary_n * log(${precision}) - ${precision} * (${scatter})) / 2;` : points;
}

const getInputs = (input: ScriptInput): Pick<Template, "data" | "texts" | "constants"> => ({
  data: { x: input.data[0] },
  texts: { columns: input.columnNames },
  constants: getConjugateConstants(input),
});

export const createMeanTemplate = (input: ScriptInput): Template => ({
  ...getInputs(input),
  update: [
    computeMoments(input).replace(/\nscatter.*/, ""),
    `precision = prior_precision + n * known_precision
m = (prior_precision * prior_mean + n * known_precision * x_mean) / precision`,
  ],
  printed: ["m", "precision"],
  quantities: [
    { id: "mean", variable: "mu", family: "gaussian", args: ["m", "np.sqrt(1 / precision)"] },
    { id: "next", variable: "x_next", family: "gaussian", args: ["m", "np.sqrt(1 / precision + 1 / known_precision)"] },
  ],
  stan: {
    parameters: "real<offset=prior_mean, multiplier=inv_sqrt(known_precision)> mu;",
    model: `mu ~ normal(prior_mean, inv_sqrt(prior_precision));\n${writeLikelihood(input, "mu", "known_precision")}`,
    generated: "real x_next = normal_rng(mu, inv_sqrt(known_precision));",
  },
});

export const createPrecisionTemplate = (input: ScriptInput): Template => ({
  ...getInputs(input),
  update: [
    computeMoments(input),
    "shape = prior_shape + n / 2\nrate = prior_rate + (scatter + n * (x_mean - known_mean) ** 2) / 2",
  ],
  printed: ["shape", "rate"],
  quantities: [
    ...PRECISION_QUANTITIES,
    { id: "next", variable: "x_next", family: "student-t", args: ["2 * shape", "known_mean", "np.sqrt(rate / shape)"] },
  ],
  stan: {
    parameters: "real<lower=0> lambda;",
    model: `lambda ~ gamma(prior_shape, prior_rate);\n${writeLikelihood(input, "known_mean", "lambda")}`,
    generated: "real sigma = inv_sqrt(lambda);\nreal x_next = normal_rng(known_mean, sigma);",
  },
});

export const createGaussianTemplate = (input: ScriptInput): Template => ({
  ...getInputs(input),
  update: [
    computeMoments(input),
    `beta = prior_beta + n
m = (prior_beta * prior_mean + n * x_mean) / beta
shape = prior_shape + n / 2
rate = prior_rate + (scatter + prior_beta * n * (x_mean - prior_mean) ** 2 / beta) / 2`,
  ],
  printed: ["m", "beta", "shape", "rate"],
  quantities: [
    { id: "mean", variable: "mu", family: "student-t", args: ["2 * shape", "m", "np.sqrt(rate / (shape * beta))"] },
    ...PRECISION_QUANTITIES,
    {
      id: "next",
      variable: "x_next",
      family: "student-t",
      args: ["2 * shape", "m", "np.sqrt(rate * (1 + beta) / (shape * beta))"],
    },
  ],
  stan: {
    parameters: "real<lower=0> lambda;\nreal<offset=prior_mean, multiplier=inv_sqrt(lambda)> mu;",
    model: `lambda ~ gamma(prior_shape, prior_rate);
mu ~ normal(prior_mean, inv_sqrt(prior_beta * lambda));
${writeLikelihood(input, "mu", "lambda")}`,
    generated: "real sigma = inv_sqrt(lambda);\nreal x_next = normal_rng(mu, sigma);",
  },
});
