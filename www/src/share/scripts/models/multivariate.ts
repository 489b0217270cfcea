// The three models of a multivariate Gaussian. Each quantity is the marginal of one column.

import { type Code, getConjugateConstants, type Quantity, type ScriptInput, type Template } from "../template.ts";

const DEVIATION: Quantity = { id: "sd", variable: "sigma", family: "deviation", args: ["t_dof / 2", "spread[i] / 2"] };
/** The t marginals of a Wishart's inverse scale. */
const MARGINALS = "t_dof = dof - len(names) + 1\nspread = np.diag(inverse_scale)";

/** Defines `n`, `x_mean`, and the matrix `scatter` about that mean. */
const MOMENTS: Code = {
  python: "n = len(x)\nx_mean = x.sum(axis=0) / max(n, 1)\nscatter = (x - x_mean).T @ (x - x_mean)",
  r: "n <- nrow(x)\nx_mean <- colSums(x) / max(n, 1)\nscatter <- crossprod(sweep(x, 2, x_mean))",
};

const getInputs = (input: ScriptInput): Pick<Template, "data" | "texts" | "constants"> => ({
  data: { x: input.data },
  texts: { names: input.columnNames },
  constants: getConjugateConstants(input),
});

/** The precision is sampled in units of the prior's scale, so that columns of any magnitude start near the posterior. */
const declarePrecision = (size: number): string => `cov_matrix[${size}] standard_precision;`;
const scalePrecision = (size: number): string =>
  `matrix[${size}, ${size}] precision = quad_form_diag(standard_precision, sqrt(diagonal(prior_scale)));`;
const PRECISION_PRIOR = "precision ~ wishart(prior_dof, prior_scale);";

const generatePrediction = (size: number, mean: string): string => `${scalePrecision(size)}
matrix[${size}, ${size}] covariance = inverse_spd(precision);
vector[${size}] sigma = sqrt(diagonal(covariance));
vector[${size}] x_next = multi_normal_rng(${mean}, covariance);`;

export const createMvMeanTemplate = (input: ScriptInput): Template => ({
  ...getInputs(input),
  update: [
    {
      python: `precision = prior_precision + len(x) * known_precision
m = inv(precision) @ (prior_precision @ prior_mean + known_precision @ x.sum(axis=0))`,
      r: `precision <- prior_precision + nrow(x) * known_precision
m <- drop(inv(precision) %*% (prior_precision %*% prior_mean + known_precision %*% colSums(x)))`,
    },
    "mean_variance = np.diag(inv(precision))\nnext_variance = mean_variance + np.diag(inv(known_precision))",
  ],
  printed: ["m", "precision"],
  quantities: [
    { id: "mean", variable: "mu", family: "gaussian", args: ["m[i]", "np.sqrt(mean_variance[i])"] },
    { id: "next", variable: "x_next", family: "gaussian", args: ["m[i]", "np.sqrt(next_variance[i])"] },
  ],
  stan: {
    parameters: `vector<offset=prior_mean, multiplier=inv_sqrt(diagonal(known_precision))>[${input.data.length}] mu;`,
    model: "mu ~ multi_normal_prec(prior_mean, prior_precision);\nx ~ multi_normal_prec(mu, known_precision);",
    generated: `vector[${input.data.length}] x_next = multi_normal_rng(mu, inverse_spd(known_precision));`,
  },
});

export const createMvPrecisionTemplate = (input: ScriptInput): Template => ({
  ...getInputs(input),
  update: [
    MOMENTS,
    `shift = x_mean - known_mean
dof = prior_dof + n
inverse_scale = inv(prior_scale) + scatter + n * np.outer(shift, shift)
${MARGINALS}`,
  ],
  printed: ["dof", "inverse_scale"],
  quantities: [
    DEVIATION,
    {
      id: "next",
      variable: "x_next",
      family: "student-t",
      args: ["t_dof", "known_mean[i]", "np.sqrt(spread[i] / t_dof)"],
    },
  ],
  stan: {
    parameters: declarePrecision(input.data.length),
    model: `${scalePrecision(input.data.length)}\n${PRECISION_PRIOR}\nx ~ multi_normal_prec(known_mean, precision);`,
    generated: generatePrediction(input.data.length, "known_mean"),
  },
});

export const createMvGaussianTemplate = (input: ScriptInput): Template => ({
  ...getInputs(input),
  update: [
    MOMENTS,
    `shift = x_mean - prior_mean
beta = prior_beta + n
m = prior_mean + n / beta * shift
dof = prior_dof + n
inverse_scale = inv(prior_scale) + scatter + prior_beta * n / beta * np.outer(shift, shift)
${MARGINALS}`,
  ],
  printed: ["m", "beta", "dof", "inverse_scale"],
  quantities: [
    { id: "mean", variable: "mu", family: "student-t", args: ["t_dof", "m[i]", "np.sqrt(spread[i] / (t_dof * beta))"] },
    DEVIATION,
    {
      id: "next",
      variable: "x_next",
      family: "student-t",
      args: ["t_dof", "m[i]", "np.sqrt(spread[i] * (1 + beta) / (t_dof * beta))"],
    },
  ],
  stan: {
    parameters: `${declarePrecision(input.data.length)}
vector<offset=prior_mean, multiplier=inv_sqrt(diagonal(prior_scale))>[${input.data.length}] mu;`,
    model: `${scalePrecision(input.data.length)}
${PRECISION_PRIOR}
mu ~ multi_normal_prec(prior_mean, prior_beta * precision);
x ~ multi_normal_prec(mu, precision);`,
    generated: generatePrediction(input.data.length, "mu"),
  },
});
