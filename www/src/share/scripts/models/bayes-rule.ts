// Bayes' rule over a finite set of hypotheses.

import type { ScriptInput, Template } from "../template.ts";

const writeEnumeration = (count: number): string => `// @enumeration
vector[${count}] posterior;
real evidence;
{
  vector[${count}] log_joint = log(prior);
  for (h in 1:${count}) log_joint[h] += binomial_lpmf(sum(x) | N, success_probability[h]);
  posterior = exp(log_joint - log_sum_exp(log_joint));
  evidence = sum(exp(log_joint));
}
real next_probability = dot_product(posterior, success_probability);`;

export const createBayesRuleTemplate = ({ model, data, categoryNames }: ScriptInput): Template => ({
  data: { x: data[0] },
  texts: { outcomes: categoryNames },
  constants: { prior: model.prior as number[], success_probability: model.successProbabilities as number[] },
  integers: ["x"],
  update: [
    {
      python: `with np.errstate(divide="ignore"):
    log_joint = np.log(prior) + stats.binom.logpmf(np.sum(x), len(x), success_probability)`,
      r: "log_joint <- log(prior) + dbinom(sum(x), length(x), success_probability, log = TRUE)",
    },
    `weight = np.exp(log_joint - np.max(log_joint))
posterior = weight / np.sum(weight)
evidence = np.sum(np.exp(log_joint))
next_probability = np.sum(posterior * success_probability)`,
  ],
  printed: ["posterior", "evidence", "next_probability"],
  stan: {
    parameters: "",
    model: "",
    generated: writeEnumeration((model.prior as number[]).length),
  },
});
