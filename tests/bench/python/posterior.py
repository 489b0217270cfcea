"""Times Stan's NUTS on the PosteriorTask in the first argument, and prints a PosteriorMeasurement for each metric.

The time includes computing sufficient statistics, but not compilation, loading the data or diagnostics.
"""

import json
import sys
import time
import timeit

import numpy as np
import stanli

REGRESSION_PROGRAM = """
data { int N; int P; matrix[N, P] x; array[N] int y; real prior_sd; }
parameters { real intercept; vector[P] w; }
model { intercept ~ normal(0, prior_sd); w ~ normal(0, prior_sd); y ~ LIKELIHOOD(x, intercept, w); }
"""
# `factor` is the R of the QR decomposition of [1, x, y].
GAUSSIAN_PROGRAM = """
data { int N; int P; matrix[P + 2, P + 1] factor; vector[P + 2] y; real prior_sd; vector[2] scale_prior; }
parameters { vector[P + 1] w; real<lower=0> sigma; }
model {
  w ~ normal(0, prior_sd); sigma ~ gamma(scale_prior[1], scale_prior[2]);
  target += -N * log(sigma) - 0.5 * dot_self(y - factor * w) / square(sigma);
}
"""
# `factor` is that of [x, y] about the group means. The groups have strong data, which suits centered intercepts.
GROUPED_PROGRAM = """
data {
  int N; int P; int G; matrix[P + 1, P] factor; vector[P + 1] y; matrix[G, P] x_means; vector[G] y_means;
  vector[G] sizes; real prior_sd; vector[2] scale_prior; vector[2] group_prior;
}
parameters { real intercept; vector[P] w; real<lower=0> sigma; real<lower=0> tau; vector[G] alpha; }
model {
  intercept ~ normal(0, prior_sd); w ~ normal(0, prior_sd); alpha ~ normal(intercept, tau);
  sigma ~ gamma(scale_prior[1], scale_prior[2]); tau ~ gamma(group_prior[1], group_prior[2]);
  real between = dot_product(sizes, square(y_means - x_means * w - alpha));
  target += -N * log(sigma) - 0.5 * (dot_self(y - factor * w) + between) / square(sigma);
}
generated quantities { vector[G] u = alpha - intercept; }
"""
HIERARCHICAL_PROGRAM = """
data { int N; vector[N] y; vector[N] errors; real prior_sd; vector[2] group_prior; }
parameters { real mu; real<lower=0> tau; vector[N] z; }
transformed parameters { vector[N] theta = mu + tau * z; }
model {
  mu ~ normal(0, prior_sd); tau ~ gamma(group_prior[1], group_prior[2]); z ~ std_normal(); y ~ normal(theta, errors);
}
"""
NETWORK_PROGRAM = """
data { int N; int H; matrix[N, 2] x; vector[N] y; matrix[9, 2] inputs; real prior_sd; real noise_sd; }
parameters { matrix[2, H] a; vector[H] v; real c; }
model {
  to_vector(a) ~ normal(0, prior_sd); v ~ normal(0, prior_sd); c ~ normal(0, prior_sd);
  y ~ normal_id_glm(tanh(x * a), c, v, noise_sd);
}
generated quantities { vector[9] f = tanh(inputs * a) * v + c; }
"""


def read_gamma(prior: dict) -> list[float]:
    return [prior["shape"], prior["rate"]]


def factorize(rows: np.ndarray) -> dict:
    factor = np.linalg.cholesky(rows.T @ rows).T
    return {"factor": factor[:, :-1].copy(), "y": factor[:, -1].copy()}


def create_problem(model: dict, columns: np.ndarray) -> tuple[str, dict, list[str]]:
    """Returns the program, its data, and the variables that correspond to Bayescope's parameters."""
    data = {"N": columns.shape[1]}
    if model["kind"] == "neural-network":
        x, y = columns
        data |= {"H": model["hiddenUnitCount"], "x": np.vander(x, 2), "y": y}
        data |= {"inputs": np.vander(np.linspace(x.min(), x.max(), 9), 2)}
        data |= {"prior_sd": model["weightPrecision"] ** -0.5, "noise_sd": model["precision"] ** -0.5}
        return NETWORK_PROGRAM, data, ["f"]
    data["prior_sd"] = np.ravel(model["prior"]["precision"])[0] ** -0.5
    if model["kind"] == "hierarchical-gaussian":
        data |= {"y": columns[0], "errors": columns[1], "group_prior": read_gamma(model["groupPrior"])}
        return HIERARCHICAL_PROGRAM, data, ["mu", "tau", "theta"]
    data["P"] = len(model["prior"]["mean"]) - 1
    if model["likelihood"] != "gaussian":
        likelihood = {"bernoulli": "bernoulli_logit_glm", "poisson": "poisson_log_glm"}[model["likelihood"]]
        data |= {"x": columns[:-1].T, "y": columns[-1].astype(int)}
        return REGRESSION_PROGRAM.replace("LIKELIHOOD", likelihood), data, ["intercept", "w"]
    data["scale_prior"] = read_gamma(model["scalePrior"])
    if "groupPrior" not in model:
        return GAUSSIAN_PROGRAM, data | factorize(np.vstack([np.ones(data["N"]), columns]).T), ["w", "sigma"]
    groups, rows = columns[-2].astype(int), np.delete(columns, -2, axis=0).T
    sizes = np.bincount(groups).astype(float)
    means = np.array([np.bincount(groups, column) / sizes for column in rows.T]).T
    data |= {"G": len(sizes), "sizes": sizes, "x_means": means[:, :-1], "y_means": means[:, -1]}
    data |= factorize(rows - means[groups]) | {"group_prior": read_gamma(model["groupPrior"])}
    return GROUPED_PROGRAM, data, ["intercept", "w", "sigma", "tau", "u"]


def measure_run(task: dict, model: stanli.Model, variables: list[str], metric: str, preparation_ms: float) -> dict:
    options = {"chains": task["chains"], "warmup": task["warmup"], "samples": task["draws"], "metric": metric}
    times = []
    while sum(times) < task["minMilliseconds"]:
        start = time.perf_counter()
        fit = model.sample(parallel_chains=1, refresh=0, **options)
        times.append(1000 * (time.perf_counter() - start))
    summary = fit.summary(variables)
    return {
        "milliseconds": preparation_ms + min(times),
        "means": summary.mean.tolist(),
        "sds": summary.sd.tolist(),
        "bulkEffectiveSizes": summary.ess_bulk.tolist(),
    }


def main() -> None:
    task = json.loads(sys.argv[1])
    columns = np.fromfile(task["file"]).reshape(task["columnCount"], -1)
    program, data, variables = create_problem(task["model"], columns)
    preparation_ms = 1000 * min(timeit.repeat(lambda: create_problem(task["model"], columns), number=1))
    model = stanli.Model(stan_code=program, data=data, fast_math=True)
    metrics = ["diag_e", "dense_e"] if task["triesDenseMetric"] else ["diag_e"]
    print(json.dumps([measure_run(task, model, variables, metric, preparation_ms) for metric in metrics]))


main()
