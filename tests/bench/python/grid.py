"""Densities on grids, and contours. Points and frozen distributions are created before timing starts."""

from collections.abc import Callable
from types import SimpleNamespace

import numpy as np
from contourpy import contour_generator
from scipy import stats
from update import Workload, to_namespace, compute_powers


def freeze_distribution(d: SimpleNamespace):
    return {
        "mv-gaussian": lambda: stats.multivariate_normal(d.mean, np.linalg.inv(d.precision)),
        "mv-student-t": lambda: stats.multivariate_t(d.mean, np.linalg.inv(d.precision), d.dof),
        "gaussian": lambda: stats.norm(d.mean, d.precision**-0.5),
        "student-t": lambda: stats.t(d.dof, d.mean, d.precision**-0.5),
        "gamma": lambda: stats.gamma(d.shape, scale=1 / d.rate),
        "beta": lambda: stats.beta(d.a, d.b),
        "dirichlet": lambda: stats.dirichlet(d.alpha),
        "poisson": lambda: stats.poisson(d.rate),
        "negative-binomial": lambda: stats.nbinom(d.r, 1 - d.p),
        "binomial": lambda: stats.binom(d.trials, d.p),
    }[d.family]()


def create_density_function(distribution: dict, x: np.ndarray, y: np.ndarray | None) -> Callable:
    points = x if y is None else np.stack(np.meshgrid(x, y), axis=-1)
    if distribution["family"] == "mixture":
        component_densities = [create_density_function(component, x, y) for component in distribution["components"]]
        return lambda: sum(weight * density() for weight, density in zip(distribution["weights"], component_densities))
    d = to_namespace(distribution)
    if d.family == "gaussian-gamma":
        precision = stats.gamma(d.shape, scale=1 / d.rate)
        rows = y[:, None]
        return lambda: stats.norm.pdf(x, d.mean, (d.beta * rows) ** -0.5) * precision.pdf(rows)
    if d.family == "regression":
        covariance = np.linalg.inv(d.factor @ d.factor.T)

        def evaluate_predictive():
            basis = compute_powers(x, len(d.mean))
            variance = 1 / d.precision + (basis * (covariance @ basis)).sum(axis=0)
            return stats.norm.pdf(y[:, None], d.mean @ basis, np.sqrt(variance))

        return evaluate_predictive
    frozen = freeze_distribution(d)
    if d.family == "dirichlet":
        is_in_simplex = points.sum(axis=-1) < 1
        proportions = points[is_in_simplex].T.copy()
        out = np.zeros(is_in_simplex.shape)

        def evaluate_on_simplex():
            out[is_in_simplex] = frozen.pdf(proportions)
            return out

        return evaluate_on_simplex
    evaluate = frozen.pmf if hasattr(getattr(frozen, "dist", None), "pmf") else frozen.pdf
    return lambda: evaluate(points)


def prepare_scipy_log_density(task: dict, _columns: None) -> Workload:
    frozen = freeze_distribution(to_namespace(task["distribution"]))
    point = np.squeeze(task["point"])
    return lambda: frozen.logpdf(point), float


def prepare_scipy(task: dict, _columns: None) -> Workload:
    y = np.linspace(*task["y"]) if "y" in task else None
    run = create_density_function(task["distribution"], np.linspace(*task["x"]), y)
    return run, lambda values: values.ravel()[:: task["stride"]]


def prepare_contourpy(task: dict, columns: np.ndarray) -> Workload:
    x, y = np.meshgrid(np.linspace(*task["x"]), np.linspace(*task["y"]))
    z = columns.reshape(x.shape)

    def measure_lengths(levels):
        return [sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines) for lines in levels]

    return lambda: contour_generator(x, y, z, line_type="Separate").multi_lines(task["levels"]), measure_lengths
