"""The inputs on which homework 1's answers are checked."""

import numpy as np

from ermlib.checks import exercise, random_regression


@exercise()
def bakery_loss(rng):
    days = [
        ([12.0, 8, 10], [10.0, 11, 10], 1.0, 4.0),
        ([12, 7, 0, 30], [11, 10, 3, 0], 0.5, 2.5),
        ([3, 9], [8, 6], 1.5, 0.3),
        ([4.5, 9.25, 2], [8, 6, 2], 3, 2),
        ([7.5], [9.0], 2.0, 3.5),
    ]
    for n in (8, 40):
        loaves = rng.uniform(0, 30, (2, n)).round(1)
        days.append((*loaves, *rng.uniform(0.2, 5, 2).round(1)))
    for y_hat, y, waste, shortage in days:
        y_hat, y = np.array(y_hat), np.array(y)
        yield dict(y_hat=y_hat, y=y, waste=waste, shortage=shortage)


def square(y_hat, y):
    """the square loss"""
    return (y_hat - y) ** 2


def relative(y_hat, y):
    """the loss |y_hat - y|³ / (1 + y²)"""
    return np.abs(y_hat - y) ** 3 / (1 + y**2)


@exercise()
def linear_risk(rng):
    X = np.c_[np.ones(4), [0, 1, 2, 5]]
    cases = [(X, np.array([0, 5, 5, 8]), np.array([1.5, 2]))]
    for n, d in (2, 3), (5, 5), (40, 4):
        X, y = random_regression(rng, n, d).values()
        cases.append(
            (X.round(1), y.round(1), rng.normal(size=d).round(1))
        )
    for X, y, theta in cases:
        yield dict(loss=square, X=X, y=y, theta=theta)
        yield dict(loss=relative, X=X, y=y, theta=theta)
        yield dict(loss=relative, X=X, y=y[:, None], theta=theta)


@exercise()
def best_order(rng):
    """Each of these has just one best order."""
    cases = [
        ([30.0, 10, 90, 20, 50, 40, 65], 1.0, 4.0),
        ([30, 10, 90, 20, 50, 40], 3, 2),
        ([1.0, 1, 1, 2, 9], 1.0, 1.0),
        ([8, 3, 8, 0, 8, 5, 8, 8, 0], 2.0, 3.0),
        ([7.5], 2.0, 1.0),
        ([4.0, 8, 6], 1.0, 50.0),
        ([9.5, 2, 6, 3], 0.5, 7.0),
        ([6.0, 8, 4], 50.0, 1.0),
        ([2.25, 0, 7, 1.5], 9.0, 1.0),
        ([1.3, 90_000, 2.7, 1.1, 5.9], 1.0, 2.0),
    ]
    for n in (11, 13, 17, 23, 29, 41, 199):
        y = rng.gamma(4, 20, n).round(2)
        cases.append((y, *rng.permutation(7)[:2] / 2 + 0.5))
    for y, waste, shortage in cases:
        yield dict(y=np.array(y), waste=waste, shortage=shortage)


def stump_risk(stump, u, y):
    """The stump's mean absolute error"""
    t, a, b = stump
    return np.abs(np.where(u <= t, a, b) - y).mean()


@exercise(returns=("threshold", "left", "right"), measure=stump_risk)
def best_stump(rng):
    cases = [
        ([4.0, 1, 6, 2, 5, 3, 7], [20.0, 3, 21, 1, 26, 8, 25]),
        ([1, 2, 3, 4, 5, 6, 7], [1, 2, 1, 9, 10, 9, 30]),
        ([1.0, 2, 2, 2, 3, 3], [0.0, 1, 8, 9, 9, 10]),
        ([5.0, 5, 5, 5, 5, 8, 9], [1.0, 2, 20, 21, 23, 22, 40]),
        ([1.0, 2, 3, 4], [50.0, 1, 2, 3]),
        ([0.3, -2, 0.1, 4, 0], [5.0, -40, 7, 4, 8]),
        ([1.0, 2, 3, 4], [1.0, 2, 3, 50]),
        ([9.0, 0, 3, 3, 1], [-30.0, 4, 8, 5, 6]),
        ([0.0, 1, 2, 1000], [0.0, 0, 10, 10]),
        ([0.13, 0.11, 900, 0.12, 0.14, -50], [9.0, 1, 8, 2, 11, 4]),
        ([0.52, 0.51, 700, 0.53, -80], [3.0, 1, 28, 21, 4]),
        ([2.0, 1], [3.0, 7]),
    ]
    for n in (9, 12, 15, 20, 30, 60):
        u = rng.randint(-20, 20, n) / 4
        y = 4 * (u > 1) + 3 * rng.standard_t(2, n)
        cases.append((u, y.round(2)))
    for u, y in cases:
        yield dict(u=np.array(u), y=np.array(y))
