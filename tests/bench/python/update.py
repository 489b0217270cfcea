"""Conjugate updates. The output is the posterior's parameters, in the alphabetical order of Bayescope's names."""

from collections.abc import Callable
from types import SimpleNamespace

import bayesml
import numpy as np

# The timed function, and a function from its result to the numbers that implementations must agree on.
Workload = tuple[Callable, Callable]


def flatten(parts) -> np.ndarray:
    return np.concatenate([np.ravel(part) for part in parts])


def to_namespace(plain: dict) -> SimpleNamespace:
    return SimpleNamespace(**{name: np.array(v, float) if isinstance(v, list) else v for name, v in plain.items()})


def prepare_bayesml(task: dict, columns: np.ndarray) -> Workload:
    """Times `update_posterior` alone, on data already in the type and layout that it requires."""
    kind = task["model"]["kind"]
    prior = to_namespace(task["model"]["prior"])
    integers = columns[0].astype(int)
    match kind:
        case "bernoulli":
            model = bayesml.bernoulli.LearnModel(prior.a, prior.b)
            data, attribute_names = [integers], "alpha beta"
        case "categorical":
            model = bayesml.categorical.LearnModel(len(prior.alpha), prior.alpha)
            data, attribute_names = [integers, False], "alpha_vec"
        case "poisson":
            model = bayesml.poisson.LearnModel(prior.shape, prior.rate)
            data, attribute_names = [integers], "beta alpha"
        case "gaussian":
            model = bayesml.normal.LearnModel(prior.mean, prior.beta, prior.shape, prior.rate)
            data, attribute_names = [columns[0]], "kappa m beta alpha"
        case "mv-gaussian":
            model = bayesml.multivariate_normal.LearnModel(len(columns), prior.mean, prior.beta, prior.dof, prior.scale)
            data, attribute_names = [columns.T], "kappa nu m_vec w_mat"
        case "linear-regression":
            # BayesML also infers the noise, but at a noise precision of 1 the weights' parameters equal Bayescope's.
            model = bayesml.linearregression.LearnModel(len(prior.mean), prior.mean, prior.precision)
            data, attribute_names = [compute_powers(columns[0], len(prior.mean)).T, columns[1]], "mu_vec lambda_mat"

    def get_output(_result: object) -> np.ndarray:
        return flatten(getattr(model, f"hn_{name}") for name in attribute_names.split())

    return lambda: model.update_posterior(*data), get_output


def compute_powers(x: np.ndarray, count: int) -> np.ndarray:
    rows = np.ones((count, len(x)))
    for power in range(1, count):
        np.multiply(rows[power - 1], x, out=rows[power])
    return rows


def prepare_numpy(task: dict, columns: np.ndarray) -> Workload:
    """The closed-form updates alone, with no validation, no predictive and no evidence."""
    model = to_namespace(task["model"])
    prior = to_namespace(task["model"]["prior"])
    x = columns[0]
    n = columns.shape[1]

    def compute_scatter(center) -> np.ndarray:
        centered = columns - np.reshape(center, (-1, 1))
        return centered @ centered.T

    def update_gaussian(added_precision, shift):
        precision = np.atleast_2d(prior.precision + added_precision)
        return np.linalg.solve(precision, np.dot(prior.precision, prior.mean) + shift), precision

    def compute_mean_and_scatter():
        mean = columns.mean(axis=1)
        shift = mean - prior.mean
        scatter = compute_scatter(mean) + prior.beta * n / (prior.beta + n) * np.outer(shift, shift)
        return (prior.beta * prior.mean + n * mean) / (prior.beta + n), scatter

    def run():
        match model.kind:
            case "bernoulli":
                ones = x.sum()
                return prior.a + ones, prior.b + n - ones
            case "categorical":
                return prior.alpha + np.bincount(x.astype(int), minlength=len(prior.alpha))
            case "poisson":
                return prior.rate + n, prior.shape + x.sum()
            case "gaussian-mean" | "mv-gaussian-mean":
                return update_gaussian(n * model.precision, np.dot(model.precision, columns.sum(axis=1)))
            case "gaussian-precision":
                return prior.rate + compute_scatter(model.mean) / 2, prior.shape + n / 2
            case "mv-gaussian-precision":
                return prior.dof + n, np.linalg.inv(np.linalg.inv(prior.scale) + compute_scatter(model.mean))
            case "gaussian":
                mean, scatter = compute_mean_and_scatter()
                return prior.beta + n, mean, prior.rate + scatter / 2, prior.shape + n / 2
            case "mv-gaussian":
                mean, scatter = compute_mean_and_scatter()
                return prior.beta + n, prior.dof + n, mean, np.linalg.inv(np.linalg.inv(prior.scale) + scatter)
            case "linear-regression":
                basis = compute_powers(x, len(prior.mean))
                return update_gaussian(model.precision * (basis @ basis.T), model.precision * (basis @ columns[1]))

    return run, flatten
