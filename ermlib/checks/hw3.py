"""Checks for homework 3: ridge and the constant feature."""

from functools import partial

import numpy as np

from ermlib import ridge_regression
from ermlib.checks.properties import (
    CONSTANT_PENALIZED,
    LAMBDA_FOR_N_LAMBDA,
    better_nudge,
    close,
    describe_nudge,
    minimizes,
    regression,
    require_minimum,
    small_regression,
    with_constant,
)
from ermlib.checks.trial import Trial

ROOT_MISSING = (
    "the stacked rows are multiplied by nλ. Least squares squares them, so they need √(nλ)."
)


def worst_nudge(trial: Trial) -> None:
    """The nudge is allowed, and it attains the Cauchy-Schwarz bound."""
    cases = [(np.array([12.0, 3, -4]), 2.0), (np.array([5.0, -2]), 0.5)]
    cases += [(trial.rng.normal(size=d).round(2), 0.1 * d) for d in (4, 11)]
    for theta, size in cases:
        result = trial.call(theta=theta, size=size)
        if getattr(result, "shape", None) == theta[1:].shape:
            trial.reject(
                f"The nudge should have {len(theta)} entries, like x.",
                {"the constant feature's entry, a zero, is missing from the front.": True},
            )
        nudge = trial.array(result, theta.shape)
        length, rise = np.linalg.norm(nudge), theta @ nudge
        bound = size * np.linalg.norm(theta[1:])
        if not close(nudge[0], 0):
            trial.reject(
                "Entry 0 of the nudge is not zero.",
                {"the constant feature is nudged. It is 1 for every example.": True},
            )
        if not close(length, size):
            trial.reject(
                f"The nudge has length {length:.4g}, and the worst one uses exactly {size:g}.",
                {
                    "theta[0] is counted in the norm. The constant has no bearing on "
                    "sensitivity.": close(length * np.linalg.norm(theta), bound),
                    "the direction is not scaled to length 1 first.": close(length, bound),
                    "size is not used.": close(length, 1),
                    "each entry moves by size. The limit is on the length of the whole "
                    "vector.": close(np.abs(nudge[1:]), np.full(len(theta) - 1, size)),
                },
            )
        if not close(rise, bound):
            trial.reject(
                f"This changes the prediction by {rise:.4g}; a nudge as long can add {bound:.4g}.",
                {"the sign is reversed. The prediction should rise.": close(-rise, bound)},
            )


def _ridge_objective(
    X: np.ndarray, y: np.ndarray, lam: float, prior: np.ndarray, first: int, theta: np.ndarray
) -> float:
    """The penalty covers the entries from `first` on."""
    return np.mean((X @ theta - y) ** 2) + lam * np.sum((theta - prior)[first:] ** 2)


def ridge_to_prior(trial: Trial) -> None:
    """No nudge of theta lowers the objective."""
    cases = [(*small_regression(), 2.0, np.array([10.0, 4]))]
    for n, d, lam in ((20, 4, 0.3), (5, 9, 0.05), (50, 6, 20.0), (10, 3, 0.0)):
        cases.append((*regression(trial.rng, n, d), lam, trial.rng.normal(0, 2, d)))
    for X, y, lam, prior in cases:
        theta = trial.array(trial.call(X=X, y=y, lam=lam, prior=prior), prior.shape)
        n, objective = len(y), partial(_ridge_objective, X, y)
        slips = {
            LAMBDA_FOR_N_LAMBDA: partial(objective, lam / n, prior, 1),
            CONSTANT_PENALIZED: partial(objective, lam, prior, 0),
            f"two things. First, {CONSTANT_PENALIZED} Second, {LAMBDA_FOR_N_LAMBDA}": partial(
                objective, lam / n, prior, 0
            ),
            ROOT_MISSING: partial(objective, n * lam**2, prior, 1),
            "the prior is ignored: this shrinks toward zero.": partial(
                objective, lam, 0 * prior, 1
            ),
            "the prior has the wrong sign.": partial(objective, lam, -prior, 1),
            "this is theta - prior. Add the prior back.": partial(
                _ridge_objective, X, y - X @ prior, lam, 0 * prior, 1
            ),
            "the prior is added to an ordinary ridge fit of y. Fit what the prior leaves "
            "unexplained.": partial(_ridge_objective, X, y + X @ prior, lam, prior, 1),
        }
        if lam > 0:
            lacking = "the prior's term lacks the factor that multiplies E on the other side."
            for factor in (n * lam, np.sqrt(n * lam)):
                if minimizes(other := partial(objective, lam, prior / factor, 1), theta):
                    slips[lacking] = other
            slips["the prior's term has λ where nλ belongs."] = partial(
                objective, lam, prior / n, 1
            )
        require_minimum(trial, partial(objective, lam, prior, 1), theta, slips)


def dual_ridge(trial: Trial) -> None:
    """With the X that the answer never sees, theta = Xᵀalpha minimizes the ridge objective."""
    cases = [(np.array([[1.0, 0, 2], [0, 1, 1]]), np.array([3.0, -1]), 2.0)]
    for n, d, lam in ((4, 9, 0.5), (15, 40, 0.01), (12, 3, 0.2)):
        cases.append((trial.rng.normal(size=(n, d)), trial.rng.normal(0, 5, n), lam))
    for X, y, lam in cases:
        theta = X.T @ trial.array(trial.call(K=X @ X.T, y=y, lam=lam), y.shape)
        objective, zero = partial(_ridge_objective, X, y), np.zeros_like(theta)
        if nudge := better_nudge(partial(objective, lam, zero, 0), theta):
            entry, step, gain = nudge
            on_K = X.T @ ridge_regression(X @ X.T, y, lam)
            trial.reject(
                f"Take an X with X @ X.T = K, and theta = X.T @ alpha. "
                f"{describe_nudge(f'theta[{entry}]', step, gain)}, so this is not ridge's theta.",
                {
                    LAMBDA_FOR_N_LAMBDA: minimizes(
                        partial(objective, lam / len(y), zero, 0), theta
                    ),
                    "lam is not used.": minimizes(partial(objective, 0, zero, 0), theta),
                    "K is treated as a feature matrix, which penalizes alpha and not theta.": close(
                        theta, on_K
                    ),
                    "nλ is added to every entry of K. It belongs on the diagonal.": close(
                        X @ theta + len(y) * lam * np.linalg.lstsq(X.T, theta)[0].sum(), y
                    ),
                },
            )


def _spends(X: np.ndarray, y: np.ndarray, lam: float, budget: float, first: int = 1) -> bool:
    theta = ridge_regression(X, y, lam, constant_feature=True)
    return bool(abs(np.linalg.norm(theta[first:]) - budget) <= 1e-3 * budget)


def lambda_for_budget(trial: Trial) -> None:
    """Ridge at that λ spends the budget exactly, or λ is 0 and the budget is not needed."""
    # y has mean 0, so a search that counts theta[0] still ends, and can be told from its result.
    X, y = with_constant([[0, 1], [1, 0], [2, 2], [5, 1]]), np.array([-9.0, -1, -2, 12])
    cases = [(X, y, 3.0), (X, y, 0.5), (X, y, 100.0)]
    cases.append((X * [1, 1e-3, 1e-3], y, 500.0))  # its λ is tiny
    for n, d, share in ((20, 4, 0.98), (50, 8, 0.5), (30, 3, 1e-5), (15, 5, 1.01)):
        X, y = regression(trial.rng, n, d)
        cases.append((X, y, share * float(np.linalg.norm(ridge_regression(X, y, 0)[1:]))))
    for X, y, budget in cases:
        lam = trial.number(trial.call(X=X, y=y, budget=budget))
        free = np.linalg.norm(ridge_regression(X, y, 0)[1:])
        if free <= budget:
            if lam != 0:
                trial.reject(
                    f"Least squares has sensitivity {free:.4g}, which is within the budget.",
                    {"λ = 0 is not tried first. Return 0 when no regularization is needed.": True},
                )
        elif lam < 0:
            trial.reject(
                "λ cannot be negative.",
                {"this is log10 of λ.": _spends(X, y, 10**lam, budget)},
            )
        elif not _spends(X, y, lam, budget):
            spent = np.linalg.norm(ridge_regression(X, y, lam, constant_feature=True)[1:])
            plain = ridge_regression(X, y, lam)
            trial.reject(
                f"At this λ the sensitivity is {spent:.5g}, not within 0.1% of {budget:.5g}.",
                {
                    "the budget is compared with the squared norm.": _spends(
                        X, y, lam, budget**0.5
                    ),
                    "theta[0] is counted in the sensitivity.": _spends(X, y, lam, budget, first=0),
                    f"{CONSTANT_PENALIZED} Pass constant_feature=True.": np.isclose(
                        [np.linalg.norm(plain), np.linalg.norm(plain[1:])], budget, 1e-3, 0
                    ).any(),
                    LAMBDA_FOR_N_LAMBDA: _spends(X, y, lam / len(y), budget),
                    "this is log10 of λ.": lam < 9 and _spends(X, y, 10**lam, budget),
                    "the search stops too soon, or its grid is too coarse.": (
                        abs(spent - budget) < 0.1 * budget
                    ),
                    "the search ran to one end of its range. A larger λ makes the sensitivity "
                    "smaller: is the correct half kept, and does `return` come after the loop?": lam
                    > 0
                    and abs(np.log10(lam)) > 7.9,
                },
            )


CHECKS = (worst_nudge, ridge_to_prior, dual_ridge, lambda_for_budget)
