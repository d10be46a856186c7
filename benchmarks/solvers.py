"""The numerical solvers beside their peers, on diabetes. Exits with 1 if a target is missed.

    python benchmarks/solvers.py [--repeats 9]

The two sides take turns on one BLAS thread. Each ratio is of the sides' best times.
"""

import argparse
import sys
import time
from collections.abc import Callable

import cvxpy as cp
import numpy as np
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

import ermlib as erm
from ermlib._validation import Array

U, y = (table.to_numpy() for table in erm.load_diabetes())
STANDARDIZED = (U - U.mean(axis=0)) / U.std(axis=0)
X = np.column_stack([np.ones(len(y)), STANDARDIZED])
PATH_LAMS, SEARCH_LAMS = np.logspace(-5, 4, 30), np.logspace(-1, 2, 50)
FOLDS = KFold(10, shuffle=True, random_state=0)


def our_path() -> Array:
    loss = erm.losses.absolute
    return erm.regularization_path(X, y, PATH_LAMS, loss=loss, constant_feature=True)


def one_problem_per_lambda() -> Array:
    path = []
    for lam in PATH_LAMS:
        theta = cp.Variable(X.shape[1])
        objective = cp.sum(cp.abs(X @ theta - y)) / len(y) + lam * cp.sum_squares(theta[1:])
        cp.Problem(cp.Minimize(objective)).solve(solver=cp.CLARABEL)
        path.append(theta.value)
    return np.array(path)


def our_search() -> Array:
    return erm.search_lambda(U, y, SEARCH_LAMS, cv=FOLDS, regularizer=erm.regularizers.l1).mean


def lasso_cv() -> Array:
    """It is spared the standardizing, which we do inside each fold."""
    peer = LassoCV(alphas=SEARCH_LAMS / 2, cv=FOLDS).fit(STANDARDIZED, y)
    return peer.mse_path_.mean(axis=1)[::-1]


def path_objectives(path: Array) -> Array:
    return np.abs(path @ X.T - y).mean(axis=1) + PATH_LAMS * np.sum(path[:, 1:] ** 2, axis=1)


def best_times(ours: Callable[[], Array], peer: Callable[[], Array], repeats: int) -> Array:
    times = np.empty((repeats, 2))
    for row in times:
        for side, work in enumerate((ours, peer)):
            start = time.perf_counter()
            work()
            row[side] = time.perf_counter() - start
    return times.min(axis=0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=9)
    repeats = parser.parse_args().repeats

    # A race counts only if both sides reach the same answer. This also warms them up.
    objectives = path_objectives(our_path()), path_objectives(one_problem_per_lambda())
    np.testing.assert_allclose(*objectives, rtol=1e-6)
    np.testing.assert_allclose(our_search(), lasso_cv(), rtol=1e-2)

    with threadpool_limits(1):
        path = best_times(our_path, one_problem_per_lambda, repeats)
        search = best_times(our_search, lasso_cv, repeats)
    speedup, cost = path[1] / path[0], search[0] / search[1]
    rows = [
        ("Absolute loss, ridge, 30 values of lambda", path, speedup >= 1.5,
         f"{speedup:.2f} times faster than one CVXPY problem each (target: at least 1.5)"),
        ("Lasso search, 10 folds, 50 values of lambda", search, cost <= 3,
         f"{cost:.2f} times the time of LassoCV (target: at most 3)"),
    ]  # fmt: skip
    for work, (ours, peer), met, ratio in rows:
        print(f"{work}: {1000 * ours:.0f} ms, peer {1000 * peer:.0f} ms")
        print(f"  {ratio}: {'met' if met else 'MISSED'}")
    return int(not all(row[2] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
