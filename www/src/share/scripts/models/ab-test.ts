// Two independent groups, compared by quadrature over the posterior of the first.

import type { Dialect } from "../dialect.ts";
import { PYTHON } from "../python.ts";
import { R } from "../r.ts";
import { type Code, type Family, prefixFields, type ScriptInput, type Template } from "../template.ts";

interface AbTestInput extends ScriptInput {
  outcome: keyof typeof OUTCOMES;
  prior: Record<string, number>;
  groups: { summary: Record<string, number> }[];
  probabilityGreater?: number;
}

interface Outcome {
  /** Vectors over the two groups, from `summary_*` and `prior_*`. */
  update: string;
  family: Family;
  args: string[];
  stanParameters: string;
  stanModel: string;
}

const OUTCOMES = {
  proportion: {
    update: "a = prior_a + summary_sum\nb = prior_b + summary_n - summary_sum",
    family: "beta",
    args: ["a[i]", "b[i]"],
    stanParameters: "vector<lower=0, upper=1>[2] theta;",
    stanModel: `theta ~ beta(prior_a, prior_b);
target += summary_sum .* log(theta) + (summary_n - summary_sum) .* log1m(theta);`,
  },
  rate: {
    update: "shape = prior_shape + summary_sum\nrate = prior_rate + summary_n",
    family: "gamma",
    args: ["shape[i]", "rate[i]"],
    stanParameters: "vector<lower=0>[2] theta;",
    stanModel: `target += (prior_shape - 1) * log(theta) - prior_rate * theta;
target += summary_sum .* log(theta) - summary_n .* theta;`,
  },
  mean: {
    update: `n = prior_n + summary_n
m = (prior_n * prior_mean + summary_n * summary_mean) / n
scatter = max(prior_n - 1, 0) * prior_sd ** 2 + prior_n * (prior_mean - m) ** 2
scatter = scatter + np.maximum(summary_n - 1, 0) * summary_sd ** 2 + summary_n * (summary_mean - m) ** 2
scale = np.sqrt(scatter / (n * (n - 1)))`,
    family: "student-t",
    args: ["n[i] - 1", "m[i]", "scale[i]"],
    stanParameters: "vector<offset=summary_mean>[2] theta;\nvector[2] log_sigma;",
    stanModel: `for (g in 1:2) {
  real scatter = fmax(prior_n - 1, 0) * square(prior_sd) + prior_n * square(prior_mean - theta[g])
    + fmax(summary_n[g] - 1, 0) * square(summary_sd[g]) + summary_n[g] * square(summary_mean[g] - theta[g]);
  target += -(prior_n + summary_n[g]) * log_sigma[g] - scatter * exp(-2 * log_sigma[g]) / 2;
}`,
  },
} satisfies Record<string, Outcome>;

/** Defines `difference` and `lift` as distributions, given `group_a` and `group_b`. */
const COMPARISON: Code = {
  python: `# @quadrature
z = np.linspace(-8, 8, 8001)
weights = stats.norm.pdf(z) / stats.norm.pdf(z).sum()
nodes = group_a.ppf(stats.norm.cdf(z))


class Contrast:
    def __init__(self, unit):
        self.cdf = lambda x: weights @ group_b.cdf(nodes + x * unit)
        self.sf = lambda x: weights @ group_b.sf(nodes + x * unit)
        self.ppf = lambda p: np.sinh(optimize.brentq(lambda u: self.cdf(np.sinh(u)) - p, -60, 60, xtol=1e-15))
        self.isf = lambda p: self.ppf(1 - p)
        self.median = lambda: self.ppf(0.5)
        self.interval = lambda mass: (self.ppf((1 - mass) / 2), self.ppf((1 + mass) / 2))


difference, lift = Contrast(1), Contrast(abs(nodes))
probability_greater = difference.sf(0)
grid = np.sort(np.concatenate([nodes, group_b.ppf(stats.norm.cdf(z))]))
loss_of_a = integrate.trapezoid(group_a.cdf(grid) * group_b.sf(grid), grid)
loss_of_b = integrate.trapezoid(group_b.cdf(grid) * group_a.sf(grid), grid)`,
  r: `# @quadrature
z <- seq(-8, 8, length.out = 8001)
weights <- dnorm(z) / sum(dnorm(z))
nodes <- group_a$quantile(pnorm(z))
contrast <- function(unit) {
  cdf <- function(x, lower = TRUE) sum(weights * group_b$cdf(nodes + x * unit, lower))
  invert <- function(p) sinh(uniroot(function(u) cdf(sinh(u)) - p, c(-60, 60), tol = 1e-15)$root)
  list(cdf = cdf, quantile = function(p) sapply(p, invert))
}
difference <- contrast(1)
lift <- contrast(abs(nodes))
probability_greater <- difference$cdf(0, lower = FALSE)
grid <- sort(c(nodes, group_b$quantile(pnorm(z))))
trapezoid <- function(y) sum(diff(grid) * (head(y, -1) + tail(y, -1))) / 2
loss_of_a <- trapezoid(group_a$cdf(grid) * group_b$cdf(grid, lower = FALSE))
loss_of_b <- trapezoid(group_b$cdf(grid) * group_a$cdf(grid, lower = FALSE))`,
};

/** There is no template while a group has too few data for a posterior. */
export function createAbTestTemplate(input: ScriptInput): Template | undefined {
  const { outcome, prior, groups, probabilityGreater } = input as AbTestInput;
  if (probabilityGreater === undefined) return undefined;
  const { update, family, args, stanParameters, stanModel }: Outcome = OUTCOMES[outcome];
  const summaries = Object.keys(groups[0].summary).map((field) => [field, groups.map(({ summary }) => summary[field])]);
  const describeGroup = (dialect: Dialect, name: string, index: number): string => {
    const groupArgs = args.map((argument) => argument.replaceAll("[i]", `[${index + dialect.firstIndex}]`));
    return dialect.translate(`${name} = `) + dialect.describe(family, groupArgs);
  };
  const describeGroups = (dialect: Dialect): string =>
    `${describeGroup(dialect, "group_a", 0)}\n${describeGroup(dialect, "group_b", 1)}\n`;
  return {
    data: {},
    texts: { groups: input.groupNames as string[] },
    constants: { ...prefixFields("summary", Object.fromEntries(summaries)), ...prefixFields("prior", prior) },
    update: [update, { python: describeGroups(PYTHON), r: describeGroups(R) }, COMPARISON],
    printed: ["probability_greater", "loss_of_a", "loss_of_b"],
    quantities: [
      { id: "group-a", variable: "group_a", family: "defined", args: ["group_a"] },
      { id: "group-b", variable: "group_b", family: "defined", args: ["group_b"] },
      { id: "difference", variable: "difference", family: "defined", args: ["difference"] },
      { id: "lift", variable: "lift", family: "defined", args: ["lift"] },
    ],
    stan: {
      parameters: stanParameters,
      model: stanModel,
      generated: `real group_a = theta[1];
real group_b = theta[2];
real difference = theta[2] - theta[1];
real lift = difference / abs(theta[1]);
int is_greater = difference > 0;`,
    },
  };
}
