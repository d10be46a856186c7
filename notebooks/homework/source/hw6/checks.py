"""The inputs on which homework 6's answers are checked."""

import numpy as np

from ermlib.checks import exercise


@exercise()
def bayes_risk(rng):
    P = np.array([[0.5, 0.2], [0.1, 0.2]])
    yield dict(P=P, L=np.array([[0, 4], [1, 0]]))
    P = np.array([[0.3, 0.05], [0.1, 0.15], [0.05, 0.35]])
    yield dict(P=P, L=np.array([[0, 7], [3, 0], [1, 2]]))
    sizes = (3, 3, 3), (4, 4, 4), (5, 3, 4), (2, 4, 3), (6, 3, 2)
    for inputs, outcomes, guesses in (*sizes, (4, 2, 5)):
        P = rng.uniform(size=(inputs, outcomes)) ** 3
        if inputs > 4:
            P[1] = 0
        L = rng.uniform(0, 9, (guesses, outcomes)).round(1)
        yield dict(P=P / P.sum(), L=L)


@exercise()
def promise_factor(rng):
    yield dict(
        y_hat=np.array([20, 30, 40, 50]),
        spread=np.array([2, 4, 5, 2]),
        y=np.array([23, 14, 52, 51]),
        level=0.7,
    )
    # A rank that needs no rounding has a level that is exact in binary.
    sizes = (10, 0.9), (30, 0.8), (20, 0.9), (25, 0.43), (12, 0.2)
    for N, level in (
        *sizes,
        (100, 0.95),
        (7, 0.75),
        (15, 0.5),
        (40, 0.83),
    ):
        y_hat = rng.uniform(20, 60, N).round(1)
        spread = rng.uniform(0.5, 6, N).round(1)
        y = (y_hat + spread * rng.normal(-0.3, 1, N)).round(2)
        yield dict(y_hat=y_hat, spread=spread, y=y, level=level)
    y = np.array([9, 9, 9, 9, 9, 9, 12, 14, 19, 30])
    yield dict(y_hat=0 * y + 10, spread=0 * y + 3, y=y, level=0.6)


@exercise()
def exact_rademacher(rng):
    yield dict(G=np.array([[1, 0, 2], [0, 1, 2]]))
    yield dict(G=np.array([[1, 1, 0], [1, 0, 0], [1, 1, 1]]))
    yield dict(G=np.array([[3.0], [1], [-2]]))
    yield dict(G=np.array([[0.5, -1, 4]]))
    for n, M in (4, 4), (6, 3), (5, 12), (10, 4):
        yield dict(G=rng.normal(0.5, 2, (n, M)).round(1))


@exercise(returns=("bias2", "variance", "optimism"))
def smoother_errors(rng):
    S = np.array([[1, 0, 0], [0.5, 0.5, 0], [0, 0.5, 0.5]])
    yield dict(S=S, f=np.array([2, 8, 4]), sigma=3)
    S = np.array([[0, 1, 0], [0, 1, 0], [0, 0, 1]])
    yield dict(S=S, f=np.array([1, 4, 9]), sigma=2.5)
    for n, sigma in (4, 0.5), (7, 3.0), (20, 1.5), (5, 4):
        S = rng.uniform(-0.2, 1, (n, n)) / n + 0.3 * np.eye(n)
        yield dict(S=S, f=rng.normal(2, 3, n), sigma=sigma)
