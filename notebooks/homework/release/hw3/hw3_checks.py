"""The inputs on which homework 3's answers are checked."""

import numpy as np

import ermlib as erm
from ermlib.checks import Wrong, exercise, random_regression


@exercise()
def worst_nudge(rng):
    yield dict(theta=np.array([12.0, 3, -4]), size=2.0)
    yield dict(theta=np.array([5.0, -2]), size=0.5)
    yield dict(theta=np.array([-7.0, 0, 1, -2, 2]), size=6)
    yield dict(theta=np.array([0.0, 0.03, 0, -0.01]), size=3.0)
    for d in (4, 11):
        yield dict(theta=rng.normal(size=d).round(2), size=d / 10)


@exercise()
def ridge_to_prior(rng):
    X, y = np.c_[np.ones(4), [0, 1, 2, 5]], np.array([3.0, 6, 4, 11])
    yield dict(X=X, y=y, lam=2.0, prior=np.array([10.0, 4]))
    sizes = (20, 4, 0.3), (5, 9, 0.05), (50, 6, 20.0), (1, 3, 0.5)
    for n, d, lam in (*sizes, (10, 3, 0.0), (4, 4, 0)):
        data = random_regression(rng, n, d)
        yield dict(data, lam=lam, prior=rng.normal(0, 2, d))


@exercise()
def dual_ridge(rng):
    K = np.array([[5.0, 2], [2, 2]])
    yield dict(K=K, y=np.array([3.0, -1]), lam=2.0)
    for n, d, lam in (
        (4, 9, 0.5),
        (15, 40, 0.01),
        (12, 3, 0.2),
        (3, 5, 3),
    ):
        X = rng.normal(size=(n, d))
        yield dict(K=X @ X.T, y=rng.normal(0, 5, n), lam=lam)


def sensitivity(X, y, lam):
    theta = erm.ridge_regression(X, y, lam, constant_feature=True)
    return np.linalg.norm(theta[1:])


def share_spent(lam, X, y, budget):
    """The sensitivity at this λ, as a multiple of the budget,"""
    if lam < 0:
        raise Wrong("λ cannot be negative.")
    share = sensitivity(X, y, lam) / budget
    if sensitivity(X, y, 0) <= budget:
        if lam != 0:
            raise Wrong(
                "Least squares is within the budget already.",
                {
                    "λ = 0 is not tried first, or is not what is returned.": True
                },
            )
    elif 0.001 < abs(share - 1) < 0.1 and lam > 0:
        raise Wrong(
            f"At this λ the sensitivity is {share:.2%} of the budget.",
            {
                "the search stops too soon, or its grid is too coarse.": True
            },
        )
    return share


@exercise(measure=share_spent, tolerance=0.001)
def lambda_for_budget(rng):
    X = np.c_[np.ones(4), [0, 1, 2, 5], [1, 0, 2, 1]]
    y = np.array([-9.0, -1, -2, 12])
    for budget in (3.0, 0.5, 100.0):
        yield dict(X=X, y=y, budget=budget)
    yield dict(X=X * [1, 1e-3, 1e-3], y=y, budget=500.0)
    yield dict(X=X * [1, 3e-4, 3e-4], y=y, budget=9000.0)
    yield dict(X=X * [1, 2e-4, 2e-4], y=y, budget=5000.0)
    yield dict(X=X * [1, 1e3, 1e3], y=y, budget=0.002)
    sizes = (20, 4, 0.9), (50, 8, 0.5), (30, 3, 1e-5), (15, 5, 1.01)
    for n, d, share in sizes:
        data = random_regression(rng, n, d)
        yield dict(data, budget=share * sensitivity(**data, lam=0))
