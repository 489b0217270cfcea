"""Tensor factorization in NumPy. Every sum over cells is a matrix product, dense or sparse, and it omits the ELBO."""

import numpy as np
from scipy import sparse
from update import Workload, to_namespace

# Below this fraction of observed cells, sparse products are faster than dense ones.
MAX_SPARSE_DENSITY = 0.2
# The first iterations keep the initial priors and noise, so that no component shrinks to 0.
FIXED_PRIOR_ITERATIONS = 20


class TensorFactorization:
    def __init__(self, model: dict, columns: np.ndarray):
        self.prior, self.noise_prior = to_namespace(model["prior"]), model["noisePrior"]
        self.size, indices, values = model["componentCount"], columns[:3].astype(int), columns[3]
        self.shape = indices.max(axis=1) + 1
        # A row for each pair of a row and a column, and a column for each time.
        cells = (indices[0] * self.shape[1] + indices[1], indices[2])
        unfolded_shape = (self.shape[0] * self.shape[1], self.shape[2])
        self.unfolded = [sparse.csr_array((data, cells), unfolded_shape) for data in (np.ones_like(values), values)]
        if len(values) > MAX_SPARSE_DENSITY * self.shape.prod():
            self.unfolded = [matrix.toarray() for matrix in self.unfolded]
        self.cell_count, self.sum_of_squares = len(values), values @ values
        self.triangle = np.tril_indices(self.size)
        self.packed_indices = np.zeros((self.size, self.size), int)
        self.packed_indices[self.triangle] = self.packed_indices.T[self.triangle] = range(len(self.triangle[0]))
        rng = np.random.default_rng(1)
        self.means = [rng.standard_normal((length, self.size)) for length in self.shape]
        self.covariances = [np.zeros((length, self.size, self.size)) for length in self.shape]
        self.factor_priors = [(np.zeros(self.size), np.eye(self.size))] * 3
        self.inverse_scale, self.noise_precision, self.iteration = np.linalg.inv(self.prior.scale), 10.0, 0

    def compute_moments(self, axis: int) -> tuple[np.ndarray, np.ndarray]:
        """The packed second moments, and the means."""
        (rows, columns), means = self.triangle, self.means[axis]
        return self.covariances[axis][:, rows, columns] + means[:, rows] * means[:, columns], means

    def update_factor(self, axis: int, indices: slice, sums: list, prior_precision: np.ndarray, prior_shift: np.ndarray):
        packed, shift = (self.noise_precision * part[indices] for part in sums)
        covariances = np.linalg.inv(packed[:, self.packed_indices] + prior_precision)
        self.covariances[axis][indices] = covariances
        self.means[axis][indices] = np.matvec(covariances, shift + prior_shift)

    def update_prior(self, axis: int):
        means, covariances, prior = self.means[axis], self.covariances[axis], self.prior
        anchored = means if axis < 2 else means[:1]
        center = (prior.beta * prior.mean + anchored.sum(axis=0)) / (prior.beta + len(anchored))
        deviations = [anchored - center, np.sqrt(prior.beta) * (prior.mean - center)[None]]
        scatter = covariances.sum(axis=0)
        if axis == 2:
            deviations.append(np.diff(means, axis=0))
            scatter = 2 * scatter - covariances[-1]
        stacked = np.concatenate(deviations)
        precision = (prior.dof + len(means)) * np.linalg.inv(self.inverse_scale + scatter + stacked.T @ stacked)
        self.factor_priors[axis] = center, precision

    def step(self):
        row_count, column_count, time_count = self.shape
        fiber_sums = [matrix @ part for matrix, part in zip(self.unfolded, self.compute_moments(2))]
        fiber_sums = [part.reshape(row_count, column_count, -1) for part in fiber_sums]
        for axis, subscripts in enumerate(["nmt,mt->nt", "nmt,nt->mt"]):
            sums = [np.einsum(subscripts, *parts) for parts in zip(fiber_sums, self.compute_moments(1 - axis))]
            center, precision = self.factor_priors[axis]
            self.update_factor(axis, slice(None), sums, precision, precision @ center)
        parts = zip(self.unfolded, self.compute_moments(0), self.compute_moments(1))
        sums = [matrix.T @ (u[:, None] * v).reshape(row_count * column_count, -1) for matrix, u, v in parts]
        center, precision = self.factor_priors[2]
        neighbor_counts = np.append(np.full(time_count - 1, 2), 1)[:, None, None]
        for times in (slice(0, None, 2), slice(1, None, 2)):
            path = np.vstack([center, self.means[2], np.zeros(self.size)])
            self.update_factor(2, times, sums, neighbor_counts[times] * precision, (path[:-2] + path[2:])[times] @ precision)
        self.iteration += 1
        if self.iteration > FIXED_PRIOR_ITERATIONS:
            second_moments, means = self.compute_moments(2)
            squares = (sums[0] * second_moments).sum(axis=0)[self.packed_indices].sum() - 2 * np.vdot(sums[1], means)
            rate = self.noise_prior["rate"] + (self.sum_of_squares + squares) / 2
            self.noise_precision = (self.noise_prior["shape"] + self.cell_count / 2) / rate
            for axis in range(3):
                self.update_prior(axis)


def prepare_numpy(task: dict, columns: np.ndarray) -> Workload:
    factorization = TensorFactorization(task["model"], columns)
    return factorization.step, lambda _: factorization.noise_precision
