// The mixtures. A variational run is repeated from its starting labels. A sampler's chain depends on the engine's
// random numbers, so its script gives the posterior given the labels on screen.

import { type Code, prefixFields, type Quantity, type ScriptInput, type Template } from "../template.ts";

interface MixtureInput extends ScriptInput {
  algorithm: string;
  iteration: number;
  phase?: "assign";
  labels: number[];
  shownAs: number[];
  /** The results at step 0. */
  initial: { labels: number[] };
}

interface Component {
  /** Defines the clusters' posteriors from `x`, the responsibilities `r` and their sums `counts`. */
  update: Exclude<Code, string>;
  /** Defines `log_density`, the expected log likelihood of each point in each cluster up to a constant. */
  score: Exclude<Code, string>;
}

const WEIGHT: Quantity = {
  id: "weight",
  variable: "weight",
  family: "beta",
  args: ["alpha[i]", "np.sum(alpha) - alpha[i]"],
};

const indent = (code: string, prefix: string): string => code.replace(/^/gm, prefix);

function createMixtureTemplate(
  input: MixtureInput,
  x: Template["data"][string],
  { update, score }: Component,
): Template {
  const { model, shownAs } = input;
  const isVariational = input.algorithm === "variational";
  const iterationCount = input.iteration - (input.phase === "assign" ? 1 : 0);
  const numbers = shownAs.toSorted((left, right) => left - right);
  const indices = shownAs.map((number) => numbers.indexOf(number));
  const labels = Float64Array.from((isVariational ? input.initial : input).labels, (label) => indices[label]);
  const python = `counts = r.sum(axis=0)\nalpha = prior_alpha + counts\n${update.python}`;
  const r = `counts <- colSums(r)\nalpha <- prior_alpha + counts\n${update.r}`;
  const loop: Code = {
    python: `for iteration in range(${iterationCount} + 1):
${indent(`${python}\n${score.python}`, "    ")}
    r = special.softmax(log_density + special.digamma(alpha), axis=1)`,
    r: `for (iteration in 0:${iterationCount}) {
${indent(`${r}\n${score.r}`, "  ")}
  r <- sweep(log_density, 2, digamma(alpha), "+")
  r <- exp(r - do.call(pmax, as.data.frame(r)))
  r <- r / rowSums(r)
}`,
  };
  return {
    data: { x, labels },
    texts: { columns: input.columnNames, names: numbers.map(String) },
    constants: { ...prefixFields("prior", model.weights), ...prefixFields("prior", model.prior) },
    update: [
      isVariational ? "# @variational" : "# @given-labels",
      {
        python: "r = np.eye(len(names))[labels.astype(int)]",
        r: "r <- diag(length(names))[labels + 1, , drop = FALSE]",
      },
      isVariational ? loop : { python, r },
    ],
    printed: ["counts"],
    quantities: numbers.length > 1 ? [WEIGHT] : [],
  };
}

export function createPoissonMixtureTemplate(input: ScriptInput): Template {
  const template = createMixtureTemplate(input as MixtureInput, input.data[0], {
    update: {
      python: "shape = prior_shape + x @ r\nrate = prior_rate + counts",
      r: "shape <- prior_shape + colSums(x * r)\nrate <- prior_rate + counts",
    },
    score: {
      python: "log_density = np.outer(x, special.digamma(shape) - np.log(rate)) - shape / rate",
      r: "log_density <- sweep(outer(x, digamma(shape) - log(rate)), 2, shape / rate)",
    },
  });
  template.quantities?.push({ id: "rate", variable: "lambda", family: "gamma", args: ["shape[i]", "rate[i]"] });
  return template;
}

export const createGaussianMixtureTemplate = (input: ScriptInput): Template => ({
  ...createMixtureTemplate(input as MixtureInput, input.data, {
    update: {
      python: `beta = prior_beta + counts
dof = prior_dof + counts
m = prior_mean + r.T @ (x - prior_mean) / beta[:, None]
inverse_scale = [
    inv(prior_scale) + (x - m[k]).T @ (r[:, [k]] * (x - m[k]))
    + prior_beta * np.outer(m[k] - prior_mean, m[k] - prior_mean)
    for k in range(len(names))
]`,
      r: `beta <- prior_beta + counts
dof <- prior_dof + counts
m <- sweep(crossprod(r, sweep(x, 2, prior_mean)) / beta, 2, prior_mean, "+")
inverse_scale <- lapply(seq_along(names), function(k) {
  inv(prior_scale) + crossprod(sqrt(r[, k]) * sweep(x, 2, m[k, ])) + prior_beta * tcrossprod(m[k, ] - prior_mean)
})`,
    },
    score: {
      python: `log_density = np.column_stack([
    special.digamma((dof[k] - np.arange(len(columns))) / 2).sum() - np.linalg.slogdet(inverse_scale[k])[1]
    - len(columns) / beta[k] - dof[k] * np.sum((x - m[k]) @ inv(inverse_scale[k]) * (x - m[k]), axis=1)
    for k in range(len(names))
]) / 2`,
      r: `log_density <- do.call(cbind, lapply(seq_along(names), function(k) {
  sum(digamma((dof[k] + 1 - seq_along(columns)) / 2)) - c(determinant(inverse_scale[[k]])$modulus) -
    length(columns) / beta[k] - dof[k] * mahalanobis(x, m[k, ], inv(inverse_scale[[k]]), inverted = TRUE)
})) / 2`,
    },
  }),
  output: (describe) => [
    "t_dof = dof - len(columns) + 1",
    {
      python: `for k, name in enumerate(names):
    for j, column in enumerate(columns):
        scale = np.sqrt(inverse_scale[k][j, j] / (t_dof[k] * beta[k]))
        report(f"mu[{name}, {column}]", ${describe("student-t", "t_dof[k]", "m[k, j]", "scale")})`,
      r: `for (k in seq_along(names)) for (j in seq_along(columns)) {
  scale <- sqrt(inverse_scale[[k]][j, j] / (t_dof[k] * beta[k]))
  report(sprintf("mu[%s, %s]", names[k], columns[j]), ${describe("student-t", "t_dof[k]", "m[k, j]", "scale")})
}`,
    },
  ],
});
