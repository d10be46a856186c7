"""The inputs on which homework 2's answers are checked."""

import numpy as np

from ermlib.checks import exercise, random_regression


@exercise()
def fit_seasons(rng):
    y = np.array([12, 16, 10, 11, 15, 21, 16])
    yield dict(t=np.arange(7), y=y, period=4)
    yield dict(t=np.array([2, 3, 3, 5, 9, 10, 14]), y=y, period=6.5)
    yield dict(t=np.arange(9) * 3, y=np.arange(9) ** 2, period=10)
    for n, period in (12, 5.0), (40, 12.0), (100, 7.5):
        t = rng.uniform(0, 3 * period, n)
        wave = 4 * np.sin(6 * t / period + 1)
        y = 5 + t / 3 + wave + rng.normal(size=n)
        yield dict(t=t, y=y, period=period)


@exercise()
def weighted_least_squares(rng):
    X, y = np.c_[np.ones(4), [0, 1, 2, 5]], np.array([3.0, 6, 4, 11])
    yield dict(X=X, y=y, weights=np.array([1.0, 4, 9, 2]))
    yield dict(X=X, y=y, weights=np.array([1, 0, 3, 2]))
    for n, d in (6, 1), (12, 3), (60, 6):
        weights = rng.uniform(0.1, 5, n)
        yield dict(random_regression(rng, n, d), weights=weights)
    X, y = rng.normal(size=(9, 2)), rng.normal(size=9)
    yield dict(X=X, y=y, weights=np.arange(9) % 3 / 4)


@exercise()
def true_risk(rng):
    cases = [([3.0, 1], [2.0, -1], [1.0, 2], np.diag([0.0, 9]), 2.0)]
    for d, sigma in (1, 0.3), (2, 3.0), (3, 0.9), (4, 0.0), (6, 1.8):
        spread = rng.normal(size=(d, d)).round(1)
        vectors = rng.normal(size=(3, d)).round(1)
        cases.append((*vectors, spread.T @ spread, sigma))
    names = "theta", "theta_true", "mu", "cov"
    for *arrays, sigma in cases:
        named = zip(names, map(np.array, arrays), strict=True)
        yield dict(named, sigma=sigma)


@exercise(returns=("bias", "variance"))
def bias_and_variance(rng):
    u, u_new = np.array([0.0, 1, 2, 5]), np.array([1.0, 3, 7])
    X, X_new = np.c_[np.ones(4), u], np.c_[np.ones(3), u_new]
    yield dict(X=X, f=u**2, sigma=2.0, X_new=X_new, f_new=u_new**2)
    for n, d, k in (6, 1, 2), (10, 4, 10), (30, 3, 1), (8, 2, 8):
        X, f = random_regression(rng, n, d).values()
        X_new, f_new = random_regression(rng, k, d).values()
        yield dict(X=X, f=f, sigma=0.4 * d, X_new=X_new, f_new=f_new)
    for n, k in (5, 3), (6, 6):  # with no constant feature
        X, X_new = rng.normal(size=(n, 2)), rng.normal(size=(k, 2))
        f, f_new = X[:, 0] ** 2, X_new[:, 0] ** 2
        yield dict(X=X, f=f, sigma=3, X_new=X_new, f_new=f_new)
