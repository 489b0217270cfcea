"""One iteration of each latent-variable model. Where a library has no single step, this calls the body of its loop."""

import numpy as np
import tomotopy
from bayespy import nodes
from bayespy.inference import VB
from hmmlearn.vhmm import VariationalGaussianHMM
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation, _nmf
from update import Workload, to_namespace

# scikit-learn's NMF is faster on a sparse matrix below about this fraction of non-zero cells.
MAX_SPARSE_DENSITY = 0.03


def prepare_hmmlearn(task: dict, columns: np.ndarray) -> Workload:
    prior, state_count = to_namespace(task["model"]["prior"]), len(task["model"]["transitions"])
    x, lengths = np.ascontiguousarray(columns.T), np.array([columns.shape[1]])
    model = VariationalGaussianHMM(
        state_count,
        startprob_prior=1.0,
        transmat_prior=1.0,
        means_prior=np.tile(prior.mean, (state_count, 1)),
        beta_prior=np.full(state_count, prior.beta),
        dof_prior=np.full(state_count, prior.dof),
        scale_prior=np.tile(np.linalg.inv(prior.scale), (state_count, 1, 1)),
        random_state=1,
        implementation="scaling",
    )
    model._init(x, lengths)
    # Its random transitions and pooled covariances would need a long warm-up.
    model.transmat_posterior_ = np.full((state_count, state_count), 10.0)
    model.covars_ = np.tile(np.eye(x.shape[1]), (state_count, 1, 1))
    model.scale_posterior_ = model.covars_ * model.dof_posterior_[:, None, None]
    model._check()

    def run():
        statistics, log_normalizer = model._do_estep(x, lengths)
        model._compute_lower_bound(log_normalizer)
        model._do_mstep(statistics)

    return run, lambda _: np.sort(model.means_posterior_[:, 0])


def prepare_tomotopy(task: dict, columns: np.ndarray) -> Workload:
    settings, (documents, words) = task["model"], columns.astype(int)
    model = tomotopy.LDAModel(k=settings["topicCount"], alpha=settings["alpha"], eta=settings["beta"], seed=1)
    model.optim_interval = 0
    for document in np.split(words, np.flatnonzero(np.diff(documents)) + 1):
        model.add_doc(document.astype(str).tolist())
    return lambda: model.train(1, workers=1), lambda _: model.ll_per_word


def prepare_scikit_learn(task: dict, columns: np.ndarray) -> Workload:
    return (prepare_lda if task["model"]["kind"] == "lda" else prepare_nmf)(task, columns)


def prepare_lda(task: dict, columns: np.ndarray) -> Workload:
    settings = task["model"]
    counts = sparse.csr_array((np.ones(columns.shape[1]), tuple(columns.astype(np.int32))))
    model = LatentDirichletAllocation(
        settings["topicCount"],
        doc_topic_prior=settings["alpha"],
        topic_word_prior=settings["beta"],
        max_iter=task["wholeFitIterationCount"],
        random_state=1,
    )
    # `bound_` holds the perplexity.
    return lambda: model.fit(counts), lambda _: -np.log(model.bound_)


def prepare_nmf(task: dict, columns: np.ndarray) -> Workload:
    x = np.ascontiguousarray(columns.T)
    factors = list(_nmf._initialize_nmf(x, task["model"]["componentCount"], random_state=1))
    if np.count_nonzero(x) < MAX_SPARSE_DENSITY * x.size:
        x = sparse.csr_array(x)

    def run():
        factors[0] = _nmf._multiplicative_update_w(x, *factors, 1, 0, 0, 1)[0]
        factors[1] = _nmf._multiplicative_update_h(x, *factors, 1, 0, 0, 1)
        factors[1][factors[1] < np.finfo(np.float64).eps] = 0

    return run, lambda _: np.square(factors[0] @ factors[1]).sum()


def prepare_bayespy(task: dict, columns: np.ndarray) -> Workload:
    settings, (column_count, row_count) = task["model"], columns.shape
    size, filled = settings["componentCount"], np.nan_to_num(columns)
    latents = nodes.GaussianARD(0, 1, shape=(size,), plates=(1, row_count))
    weights = nodes.GaussianARD(0, settings["weightPrecision"], shape=(size,), plates=(column_count, 1))
    means = nodes.GaussianARD(0, settings["meanPrecision"], shape=(), plates=(column_count, 1))
    noise = nodes.Gamma(settings["noisePrior"]["shape"], settings["noisePrior"]["rate"])
    cells = nodes.GaussianARD(nodes.Add(nodes.Dot(weights, latents), means), noise)
    cells.observe(filled, mask=~np.isnan(columns))
    axes, singular_values, _ = np.linalg.svd(filled, full_matrices=False)
    weights.initialize_from_value((axes * singular_values)[:, None, :size] / np.sqrt(row_count))
    inference = VB(cells, latents, weights, means, noise)

    def run():
        for node in (latents, weights, means, noise):
            node.update()
        inference.compute_lowerbound()

    return run, lambda _: noise.get_moments()[0]
