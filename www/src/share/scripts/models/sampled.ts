// Stan programs for the demos that sample: partial pooling, logistic regression and the neural network.

import type { ScriptInput, Template } from "../template.ts";

/** A field of `results().constants`, as a number or as a list. */
type Constants<Scalar extends string, List extends string = never> = Record<Scalar, number> & Record<List, number[]>;

export function createHierarchicalTemplate({ data, constants }: ScriptInput): Template {
  const { priorMean, priorSd, priorTauMean, parameterization } = constants as Constants<
    "priorMean" | "priorSd" | "priorTauMean"
  > & { parameterization: string };
  const [y, standardErrors] = data.map((column) => column.filter((_, row) => data[1][row] > 0));
  const transform = parameterization === "centered" ? "" : "<offset=mu, multiplier=tau>";
  return {
    data: { y, standard_error: standardErrors },
    constants: { prior_mean: priorMean, prior_sd: priorSd, prior_tau_mean: priorTauMean },
    stan: {
      parameters: `real<offset=prior_mean, multiplier=prior_tau_mean> mu;
real<lower=0> tau;
vector${transform}[N] theta;`,
      model: `mu ~ normal(prior_mean, prior_sd);
tau ~ exponential(1 / prior_tau_mean);
theta ~ normal(mu, tau);
y ~ normal(theta, standard_error);`,
    },
  };
}

export function createLogisticTemplate({ data, constants, observationCount }: ScriptInput): Template {
  const { weightCount, weightSd, classThreshold, centers, scales, predictAt } = constants as Constants<
    "weightCount" | "weightSd" | "classThreshold",
    "centers" | "scales" | "predictAt"
  >;
  const [responses, ...predictors] = data.map((column) => column.slice(0, observationCount as number));
  const hasIntercept = weightCount > predictors.length;
  const numbers = predictors.map((_, index) => index + 1);
  const writeLogOdds = (writeInput: (number: number) => string): string => {
    const terms = numbers.map(
      (number) => `w[${number}] * (${writeInput(number)} - centre[${number}]) / scale[${number}]`,
    );
    return [...(hasIntercept ? ["w0"] : []), ...terms].join("\n  + ");
  };
  return {
    data: {
      ...Object.fromEntries(numbers.map((number) => [`x${number}`, predictors[number - 1]])),
      y: responses.map((response) => Number(response > classThreshold)),
    },
    integers: ["y"],
    constants: { weight_sd: weightSd, centre: centers, scale: scales, predict_at: predictAt },
    stan: {
      parameters: `${hasIntercept ? "real w0;\n" : ""}vector[${predictors.length}] w;`,
      model: `${hasIntercept ? "w0 ~ normal(0, weight_sd);\n" : ""}w ~ normal(0, weight_sd);
y ~ bernoulli_logit(${writeLogOdds((number) => `x${number}`)});`,
      generated: `// @log-odds-units
vector[${predictors.length}] slope = w ./ scale;${hasIntercept ? "\nreal intercept = w0 - dot_product(slope, centre);" : ""}
real probability = inv_logit(${writeLogOdds((number) => `predict_at[${number}]`)});`,
    },
  };
}

export function createNetworkTemplate({ data, constants }: ScriptInput): Template {
  const { hiddenUnitCount, weightSd, noiseSd, centers, scales, predictAt } = constants as Constants<
    "hiddenUnitCount" | "weightSd" | "noiseSd",
    "centers" | "scales" | "predictAt"
  >;
  return {
    data: { x: data[0], y: data[1] },
    integers: ["H"],
    constants: {
      H: hiddenUnitCount,
      weight_sd: weightSd,
      noise_sd: noiseSd,
      centre: centers,
      scale: scales,
      predict_at: predictAt[0],
    },
    stan: {
      parameters: "vector[H] a;\nvector[H] b;\nvector[H] w;\nreal c;",
      model: `vector[N] u = (x - centre[1]) / scale[1];
vector[N] v = rep_vector(c, N);
for (h in 1:H) v += w[h] * tanh(a[h] * u + b[h]);
a ~ normal(0, weight_sd);
b ~ normal(0, weight_sd);
w ~ normal(0, weight_sd);
c ~ normal(0, weight_sd);
y ~ normal(centre[2] + scale[2] * v, noise_sd);`,
      generated: `// @network-curve
real curve = centre[2] + scale[2] * (c + dot_product(w, tanh(a * (predict_at - centre[1]) / scale[1] + b)));`,
    },
  };
}
