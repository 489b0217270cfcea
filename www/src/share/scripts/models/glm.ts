// Regression on a table, in Stan. `level` is the linear predictor at the predictors' means.

import { type Constant, prefixFields, type ScriptInput, type Template } from "../template.ts";

const LIKELIHOODS: Record<string, string> = {
  gaussian: "normal(eta, sigma)",
  "student-t": "student_t(dof, eta, sigma)",
  bernoulli: "bernoulli_logit(eta)",
  binomial: "binomial_logit(trials, eta)",
  poisson: "poisson_log(eta)",
  "negative-binomial": "neg_binomial_2_log(eta, phi)",
};

export function createGlmTemplate({ model, design, groupNames }: ScriptInput): Template | undefined {
  // A table that cannot be fitted has no model.
  if (!design) return undefined;
  const columns = design as Float64Array[];
  const predictorMeans = model.predictorMeans as number[];
  const predictorCount = predictorMeans.length;
  const data: Template["data"] = { y: columns[columns.length - 1] };
  const constants: Record<string, Constant> = prefixFields("level_prior", model.levelPrior);
  const parameters = ["real<offset=level_prior_mean, multiplier=level_prior_sd> level;"];
  const priors = ["level ~ normal(level_prior_mean, level_prior_sd);"];
  const predictor = ["vector[N] eta = rep_vector(level, N);"];

  if (predictorCount > 0) {
    data.x = columns.slice(0, predictorCount);
    Object.assign(constants, { x_mean: predictorMeans, w_prior_sd: model.weightPriorSds });
    parameters.push(`vector<multiplier=w_prior_sd>[${predictorCount}] w;`);
    priors.push("w ~ normal(0, w_prior_sd);");
    predictor.push("for (n in 1:N) eta[n] += dot_product(x[n] - x_mean, w);");
  }
  for (const [name, prior] of Object.entries({
    sigma: model.scalePrior,
    phi: model.dispersionPrior,
    tau: model.groupPrior,
  })) {
    if (!prior) continue;
    Object.assign(constants, prefixFields(`${name}_prior`, prior));
    parameters.push(`real<lower=0> ${name};`);
    priors.push(`${name} ~ gamma(${name}_prior_shape, ${name}_prior_rate);`);
  }
  if (model.groupPrior) {
    data.group = columns[predictorCount].map((index) => index + 1);
    parameters.push(`vector<multiplier=tau>[${(groupNames as string[]).length}] u;`);
    priors.push("u ~ normal(0, tau);");
    predictor.push("eta += u[group];");
  }
  if (model.likelihood === "binomial") data.trials = columns[columns.length - 2];
  if (model.dof) constants.dof = model.dof as number;

  return {
    data,
    constants,
    integers: ["group", "trials", ...(model.scalePrior ? [] : ["y"])],
    stan: {
      parameters: parameters.join("\n"),
      model: [...predictor, ...priors, `y ~ ${LIKELIHOODS[model.likelihood as string]};`].join("\n"),
      generated: `real intercept = level${predictorCount > 0 ? " - dot_product(x_mean, w)" : ""};`,
    },
  };
}
