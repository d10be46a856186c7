"""The inputs on which homework 7's answers are checked."""

import numpy as np

from ermlib.checks import exercise, random_regression


@exercise()
def cheapest_choice(rng):
    p = np.array([0.02, 0.3, 0.6, 0.9])
    yield dict(p=p, cost_alarm=5, cost_miss=20, cost_ask=1)
    p = np.array([1, 0, 0.41, 0.41, 0.07])
    yield dict(p=p, cost_alarm=2, cost_miss=9, cost_ask=0.75)
    costs = (
        (3, 10, 1.5),
        (8, 2, 0.9),
        (1, 4, 5),
        (6, 1, 2),
        (1, 3, 0.4),
    )
    for alarm, miss, ask in (*costs, (4, 12, 3.5)):
        p = rng.uniform(size=24).round(3) + 0.0001
        yield dict(
            p=p, cost_alarm=alarm, cost_miss=miss, cost_ask=ask
        )


@exercise()
def calibration_error(rng):
    p_hat = np.array([0.1, 0.3, 0.2, 0.6, 1.0])
    yield dict(p_hat=p_hat, y=np.array([-1, 1, -1, 1, -1]), bins=2)
    # Only edges that are exact in binary, so that rounding cannot tip an estimate.
    p_hat = np.array([0, 0.1, 0.25, 0.25, 0.4, 0.8, 1, 1])
    y = np.array([1, -1, -1, -1, -1, 1, -1, 1])
    yield dict(p_hat=p_hat, y=y, bins=4)
    p_hat = np.array([0.125, 0.5, 0.5, 0.875, 0.45])
    yield dict(p_hat=p_hat, y=np.array([1, -1, -1, 1, 1]), bins=2)
    for n, bins in (12, 3), (40, 5), (9, 10), (15, 1), (200, 7):
        p_hat = rng.uniform(0.15, 0.95, n).round(3) + 0.0001
        y = np.where(rng.uniform(size=n) < 0.55, 1.0, -1.0)
        yield dict(p_hat=p_hat, y=y, bins=bins)


@exercise(returns=("h", "rate"))
def fastest_step(rng):
    yield dict(X=np.array([[1, 2], [1, -2], [1, 0]]), lam=0.5)
    sizes = (20, 3, 0), (30, 4, 0.3), (3, 6, 1.5), (4, 7, 0.8)
    for n, d, lam in (*sizes, (10, 2, 2), (50, 5, 0.0)):
        yield dict(X=random_regression(rng, n, d)["X"], lam=lam)


@exercise()
def hinge_pass(rng):
    X = np.array([[1, 2], [1, 4], [1, -1]])
    yield dict(X=X, y=np.array([1, 1, -1]), lam=0.25, h=0.2)
    sizes = (6, 2, 0, 0.3), (12, 3, 0.1, 0.23), (40, 5, 0.02, 0.11)
    strong = (9, 4, 0.4, 0.37), (25, 2, 0.2, 0.53), (30, 3, 0.3, 0.71)
    for n, d, lam, h in (*sizes, *strong, (20, 4, 0.15, 0.9)):
        X = random_regression(rng, n, d)["X"].round(3)
        y = np.sign(X[:, 1] + rng.normal(0, 0.7, n))
        yield dict(X=X, y=y, lam=lam, h=h)
    # Margins of exactly 1, in numbers that are exact in binary.
    X = np.array([[1.0, 1], [1, 1], [1, -2]])
    yield dict(X=X, y=np.array([1.0, 1, -1]), lam=0.25, h=0.5)
    X = np.array([[1.0, 1, 0], [1, 3, 2], [1, 0, -1], [1, 2, 1]])
    yield dict(X=X, y=np.array([-1.0, -1, 1, -1]), lam=0.5, h=0.25)
