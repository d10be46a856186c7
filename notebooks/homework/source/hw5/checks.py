"""The inputs on which homework 5's answers are checked."""

import numpy as np

from ermlib.checks import Wrong, exercise, random_regression


@exercise()
def smooth_gradient(rng):
    X, y = np.c_[np.ones(4), [0, 1, 2, 5]], np.array([3.0, 6, 4, 11])
    yield dict(X=X, y=y, theta=np.array([1.0, 3]), delta=2.0)
    yield dict(X=X, y=y**4, theta=np.array([81.0, 0]), delta=3)
    for n, d, delta in (1, 2, 1.5), (5, 5, 0.3), (50, 4, 5.0):
        data = random_regression(rng, n, d)
        yield dict(data, theta=rng.normal(size=d), delta=delta)


@exercise(returns=("theta_low", "theta_high"), tolerance=0.001)
def fit_band(rng):
    """In each of these, just one theta is best for each edge."""
    X = np.c_[np.ones(9), [0, 1, 2, 4, 5, 7, 8, 11, 13]]
    y = np.array([3.0, 5, 1, 8, 4, 13, 2, 21, 9])
    yield dict(X=X, y=y, coverage=0.5)
    for n, d, coverage in (41, 3, 0.8), (103, 2, 0.9), (23, 1, 0.3):
        yield dict(random_regression(rng, n, d), coverage=coverage)


def with_exact_zeros(theta, z, lam):
    """The result"""
    if np.any((theta != 0) & (np.abs(theta) < 1e-3)):
        raise Wrong(
            "An entry is nearly zero, and zeros must be exact.",
            {
                "a numerical search or a small constant blurs the zeros.": True
            },
        )
    return theta


@exercise(measure=with_exact_zeros)
def shrink(rng):
    yield dict(z=np.array([5.0, -3, 0.5, -0.25, 1.5]), lam=2.0)
    yield dict(z=np.array([0.0, 1, -2]), lam=0.0)
    yield dict(z=np.array([4.0, 0]), lam=0)
    yield dict(z=np.array([1.5, 0, -1.5, -7, 2]), lam=3)
    yield dict(z=np.array([-0.5, 0.5, 0, 9]), lam=1)
    yield dict(z=np.array([3, 0, -2, 1]), lam=1)
    yield dict(z=np.array([-6, 4]), lam=2.5)
    for n, lam in (1, 0.1), (20, 5.0):
        yield dict(z=rng.normal(0, 3, n).round(2), lam=lam)


@exercise()
def coordinate_sweep(rng):
    X = np.c_[np.ones(4), [0, 1, 2, 5], [1, -1, 2, 1]]
    y = np.array([3.0, 6, 4, 14])
    yield dict(X=X, y=y, theta=np.array([1.0, 1, 2]), lam=1.0)
    yield dict(X=X, y=-y, theta=np.zeros(3), lam=3)
    sizes = (20, 5, 0.5), (6, 10, 2.0), (30, 4, 0.0), (15, 3, 100.0)
    for n, d, lam in sizes:
        data = random_regression(rng, n, d)
        yield dict(data, theta=rng.normal(size=d), lam=lam)
