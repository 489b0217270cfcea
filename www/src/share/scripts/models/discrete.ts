// The Bernoulli, categorical and Poisson models.

import { getConjugateConstants, type ScriptInput, type Template } from "../template.ts";

/** Defines `n` and `total`, over the summary and the points. */
const sumObservations = ({ summary }: ScriptInput): string =>
  summary ? "n = summary_n + len(x)\ntotal = summary_sum + np.sum(x)" : "n = len(x)\ntotal = np.sum(x)";

export const createBernoulliTemplate = (input: ScriptInput): Template => ({
  data: { x: input.data[0] },
  texts: { outcomes: input.categoryNames },
  constants: getConjugateConstants(input),
  integers: ["x", "summary_n", "summary_sum"],
  update: [sumObservations(input), "a = prior_a + total\nb = prior_b + n - total"],
  printed: ["a", "b"],
  quantities: [{ id: "probability", variable: "mu", family: "beta", args: ["a", "b"] }],
  stan: {
    parameters: "real<lower=0, upper=1> mu;",
    model: `mu ~ beta(prior_a, prior_b);\nx ~ bernoulli(mu);${input.summary ? "\nsummary_sum ~ binomial(summary_n, mu);" : ""}`,
  },
});

export const createCategoricalTemplate = (input: ScriptInput): Template => ({
  data: { x: input.data[0] },
  texts: { names: input.categoryNames },
  constants: getConjugateConstants(input),
  integers: ["x", "summary_counts"],
  update: [
    {
      python: "counts = np.bincount(x.astype(int), minlength=len(names))",
      r: "counts <- tabulate(x + 1, length(names))",
    },
    `alpha = prior_alpha + counts${input.summary ? " + summary_counts" : ""}`,
  ],
  printed: ["alpha"],
  quantities: [
    { id: "proportion", variable: "proportion", family: "beta", args: ["alpha[i]", "np.sum(alpha) - alpha[i]"] },
  ],
  stan: {
    parameters: `simplex[${input.categoryNames.length}] proportion;`,
    model: `proportion ~ dirichlet(prior_alpha);
for (n in 1:N) target += log(proportion[x[n] + 1]);${input.summary ? "\nsummary_counts ~ multinomial(proportion);" : ""}`,
  },
});

export const createPoissonTemplate = (input: ScriptInput): Template => ({
  data: { x: input.data[0] },
  texts: { columns: input.columnNames },
  constants: getConjugateConstants(input),
  integers: ["x"],
  update: [sumObservations(input), "shape = prior_shape + total\nrate = prior_rate + n"],
  printed: ["shape", "rate"],
  quantities: [
    { id: "rate", variable: "lambda", family: "gamma", args: ["shape", "rate"] },
    { id: "next", variable: "x_next", family: "negative-binomial", args: ["shape", "rate / (rate + 1)"] },
  ],
  stan: {
    parameters: "real<lower=0> lambda;",
    model: `lambda ~ gamma(prior_shape, prior_rate);
x ~ poisson(lambda);${input.summary ? "\ntarget += summary_sum * log(lambda) - summary_n * lambda;" : ""}`,
    generated: "int x_next = poisson_rng(lambda);",
  },
});
