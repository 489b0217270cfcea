"""The benchmark's Python runner. Each prepare function returns a Workload: the timed function and an output getter."""

import json
import sys
import time
from collections.abc import Callable

import fit
import grid
import latent
import numpy as np
import tensor
import update
from threadpoolctl import ThreadpoolController

IMPLEMENTATIONS = {
    ("update", "BayesML"): update.prepare_bayesml,
    ("update", "NumPy"): update.prepare_numpy,
    ("fit", "BayesML"): fit.prepare_bayesml,
    ("fit", "scikit-learn"): fit.prepare_scikit_learn,
    ("fit", "NumPy"): fit.prepare_numpy_poisson,
    ("latent", "hmmlearn"): latent.prepare_hmmlearn,
    ("latent", "tomotopy"): latent.prepare_tomotopy,
    ("latent", "scikit-learn"): latent.prepare_scikit_learn,
    ("latent", "BayesPy"): latent.prepare_bayespy,
    ("latent", "NumPy"): tensor.prepare_numpy,
    ("grid", "SciPy"): grid.prepare_scipy,
    ("log-density", "SciPy"): grid.prepare_scipy_log_density,
    ("contours", "contourpy"): grid.prepare_contourpy,
}


def prepare(implementation: str, task: dict) -> tuple[Callable, list[float]]:
    columns = np.fromfile(task["file"]).reshape(task["columnCount"], -1) if "file" in task else None
    run, get_output = IMPLEMENTATIONS[task["kind"], implementation](task, columns)
    results = [run() for _ in range(task["warmupCount"])]
    return run, np.ravel(get_output(results[-1])).tolist()


def measure_milliseconds(run: Callable, repetitions: int) -> float:
    start = time.perf_counter()
    for _ in range(repetitions):
        run()
    return 1000 * (time.perf_counter() - start)


workloads = {}
thread_pools = ThreadpoolController()
for line in sys.stdin:
    request = json.loads(line)
    name = request["implementation"]
    if "task" in request:
        workloads[name], reply = prepare(name, request["task"])
    else:
        thread_pools.limit(limits=request["threadCount"])
        reply = measure_milliseconds(workloads[name], request["repetitions"])
    print(json.dumps(reply), flush=True)
