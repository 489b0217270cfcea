"""One step of a mixture. The libraries cannot start from given labels, so this calls the bodies of their own loops."""

import numpy as np
from bayesml import gaussianmixture
from scipy.special import digamma, softmax
from sklearn.mixture import BayesianGaussianMixture
from update import Workload, to_namespace


def unpack_task(task: dict, columns: np.ndarray):
    alpha = np.array(task["model"]["weights"]["alpha"], float)
    return to_namespace(task["model"]["prior"]), alpha, columns[:-1].T, np.eye(len(alpha))[columns[-1].astype(int)]


def prepare_bayesml(task: dict, columns: np.ndarray) -> Workload:
    prior, alpha, x, responsibilities = unpack_task(task, columns)
    model = gaussianmixture.LearnModel(len(alpha), x.shape[1], alpha, prior.mean, prior.beta, prior.dof, prior.scale)
    model.r_vecs, model._ln_rho = responsibilities, np.empty_like(responsibilities)

    def update_posteriors():
        model._update_q_mu_lambda()
        model._update_q_pi()

    def run():
        model._update_q_z(x)
        update_posteriors()
        model._calc_vl()

    model._calc_n_x_bar_s(x)
    update_posteriors()
    return run, lambda _: model.hn_m_vecs


def prepare_scikit_learn(task: dict, columns: np.ndarray) -> Workload:
    prior, alpha, x, responsibilities = unpack_task(task, columns)
    model = BayesianGaussianMixture(
        n_components=len(alpha),
        reg_covar=0,
        weight_concentration_prior_type="dirichlet_distribution",
        weight_concentration_prior=alpha[0],
        mean_prior=prior.mean,
        mean_precision_prior=prior.beta,
        degrees_of_freedom_prior=prior.dof,
        covariance_prior=np.linalg.inv(prior.scale),
    )
    model._check_parameters(x)
    model._initialize(x, responsibilities)

    def run():
        log_normalizer, log_responsibilities = model._e_step(x)
        model._m_step(x, log_responsibilities)
        model._compute_lower_bound(log_responsibilities, log_normalizer)

    return run, lambda _: model.means_


def prepare_numpy_poisson(task: dict, columns: np.ndarray) -> Workload:
    prior, alpha, x, responsibilities = unpack_task(task, columns)
    x = x[:, 0]
    rng = np.random.default_rng(1)
    sizes, totals = responsibilities.sum(axis=0), x @ responsibilities

    def compute_responsibilities(log_rates, rates, log_weights):
        return softmax(log_rates[:, None] * x + (log_weights - rates)[:, None], axis=0)

    def run_variational_step():
        shape, rate = prior.shape + totals, prior.rate + sizes
        responsibilities = compute_responsibilities(digamma(shape) - np.log(rate), shape / rate, digamma(alpha + sizes))
        sizes[:], totals[:] = responsibilities.sum(axis=1), responsibilities @ x

    def run_gibbs_sweep():
        rates = rng.gamma(prior.shape + totals, 1 / (prior.rate + sizes))
        responsibilities = compute_responsibilities(np.log(rates), rates, np.log(rng.dirichlet(alpha + sizes)))
        labels = (responsibilities[:-1].cumsum(axis=0) < rng.random(len(x))).sum(axis=0)
        sizes[:], totals[:] = np.bincount(labels, None, len(alpha)), np.bincount(labels, x, len(alpha))

    run = run_gibbs_sweep if task["algorithm"] == "gibbs" else run_variational_step
    return run, lambda _: (prior.shape + totals) / (prior.rate + sizes)
