"""Checks for homework 2: least squares and true risk."""

from functools import partial

import numpy as np

from ermlib import least_squares
from ermlib.checks.properties import (
    close,
    regression,
    require_minimum,
    small_regression,
    with_constant,
)
from ermlib.checks.trial import Trial
from ermlib.checks.verdicts import show


def _seasonal_risk(t: np.ndarray, y: np.ndarray, angle: np.ndarray, theta: np.ndarray) -> float:
    level, trend, sine, cosine = theta
    return np.mean((level + trend * t + sine * np.sin(angle) + cosine * np.cos(angle) - y) ** 2)


def fit_seasons(trial: Trial) -> None:
    """No nudge of theta lowers the risk."""
    cases = [(np.arange(7.0), np.array([12.0, 16, 10, 11, 15, 21, 16]), 4.0)]
    for n, period in ((12, 5.0), (40, 12.0), (100, 7.5)):
        t = trial.rng.uniform(0, 3 * period, n)
        cases.append((t, 5 + t / 3 + 4 * np.sin(6 * t / period) + trial.rng.normal(size=n), period))
    for t, y, period in cases:
        theta = trial.array(trial.call(t=t, y=y, period=period), (4,))
        turns, risk = t / period, partial(_seasonal_risk, t, y)
        angle = 2 * np.pi * turns
        slips = {
            "the sine and the cosine are swapped. The sine comes first.": np.pi / 2 - angle,
            "the factor 2π is missing from the angle.": turns,
            "the angle has π where it needs 2π.": angle / 2,
            "the angle is in degrees. NumPy takes radians.": 360 * turns,
            "the period is not used.": 2 * np.pi * t,
        }
        others = {mistake: partial(risk, other) for mistake, other in slips.items()}
        require_minimum(trial, partial(risk, angle), theta, others)


def _weighted_risk(X: np.ndarray, y: np.ndarray, weights: np.ndarray, theta: np.ndarray) -> float:
    return np.mean(weights * (X @ theta - y) ** 2)


def weighted_least_squares(trial: Trial) -> None:
    """No nudge of theta lowers the weighted risk."""
    cases = [(*small_regression(), np.array([1.0, 4, 9, 2]))]
    for n, d in ((6, 1), (12, 3), (60, 6)):
        cases.append((*regression(trial.rng, n, d), trial.rng.uniform(0.1, 5, n)))
    cases.append((*small_regression(), np.array([1.0, 0, 3, 2])))
    for X, y, w in cases:
        theta = trial.array(trial.call(X=X, y=y, weights=w), X.shape[1:])
        risk = partial(_weighted_risk, X, y)
        slips = {
            "the weights are squared. A row multiplied by c has its loss multiplied by c².": (
                partial(risk, w**2)
            ),
            "the weights are ignored.": partial(risk, np.ones_like(w)),
            "each loss is weighted by the square root of its weight.": partial(risk, np.sqrt(w)),
            "the weights are inverted. A large weight makes a row count more.": partial(
                risk, 1 / w
            ),
            "the rows of X are scaled, but those of y are not.": partial(
                _weighted_risk, X, y / np.sqrt(w), w
            ),
        }
        require_minimum(trial, partial(risk, w), theta, slips)


def _both_ways(spread: np.ndarray) -> np.ndarray:
    """A finite population, one member a row, with mean 0 and covariance spread.T @ spread."""
    return np.sqrt(len(spread)) * np.vstack([spread, -spread])


def _population_risk(error: np.ndarray, members: np.ndarray, noise: float) -> float:
    """The average loss over every member, once with +noise and once with -noise."""
    return float(np.mean(np.square([members @ error + noise, members @ error - noise])))


def true_risk(trial: Trial) -> None:
    """The result is the average loss over a finite population with exactly those moments."""
    cases = [(np.array([3.0, 1]), np.array([2.0, -1]), np.array([1.0, 2]), np.diag([0.0, 3]), 2.0)]
    for d in (1, 3, 6):
        theta, best, mean = trial.rng.normal(size=(3, d)).round(1)
        cases.append((theta, best, mean, trial.rng.normal(size=(d, d)).round(1), 0.3 * d))
    for theta, best, mean, spread, sigma in cases:
        cov, error, centred = spread.T @ spread, theta - best, _both_ways(spread)
        risk = trial.number(trial.call(theta=theta, theta_true=best, mu=mean, cov=cov, sigma=sigma))
        average = _population_risk(error, mean + centred, sigma)
        if not close(risk, average):
            slips = {
                "the noise is left out. Even theta_true has a risk.": (mean + centred, 0),
                "sigma is a standard deviation, and is not squared.": (mean + centred, sigma**0.5),
                "the mean of x is left out. E[xxᵀ] is more than the covariance.": (centred, sigma),
                "the spread of x is left out.": (mean[None], sigma),
                "the features are taken to be uncorrelated. Use all of cov.": (
                    mean + _both_ways(np.diag(np.sqrt(np.diag(cov)))),
                    sigma,
                ),
            }
            trial.reject(
                f"In a population with this mean, covariance and noise, the average square loss "
                f"is {show(average)}.",
                {slip: close(risk, _population_risk(error, *how)) for slip, how in slips.items()},
            )


def bias_and_variance(trial: Trial) -> None:
    """Refit on a finite set of noise vectors with exactly the stated moments, and compare."""
    cases = [(small_regression()[0], np.array([0.0, 1, 4, 25]), 2.0, with_constant([1, 3, 7]))]
    for n, d, k in ((6, 1, 2), (10, 4, 10), (30, 3, 1)):
        cases.append((*regression(trial.rng, n, d), 0.4 * d, regression(trial.rng, k, d)[0]))
    for X, f, sigma, X_new in cases:
        f_new = X_new[:, -1] ** 2
        result = trial.call(X=X, f=f, sigma=sigma, X_new=X_new, f_new=f_new)
        bias, variance = trial.parts(result, "bias", "variance")
        bias = trial.array(bias, f_new.shape, "bias")
        if getattr(variance, "shape", None) == 2 * f_new.shape:
            trial.reject(
                "variance should hold one number for each new row.",
                {"this is a whole covariance matrix. The variances are its diagonal.": True},
            )
        variance = trial.array(variance, f_new.shape, "variance")
        outcomes = f + _both_ways(sigma * np.eye(len(f)))
        errors = (X_new @ least_squares(X, outcomes.T)).T - f_new
        centre, spread = errors.mean(axis=0), errors.var(axis=0)
        if not close(bias, centre):
            trial.reject(
                f"Over many training sets, prediction minus truth averages {show(centre)}.",
                {
                    "bias and variance are swapped.": close(bias, spread),
                    "the bias has the wrong sign. It is prediction minus truth.": close(
                        -bias, centre
                    ),
                    "the bias is squared. Return it with its sign.": close(bias, centre**2),
                    "the truth, f_new, is not subtracted.": close(bias, centre + f_new),
                },
            )
        if not close(variance, spread):
            trial.reject(
                f"Over many training sets, the predictions have variance {show(spread)}.",
                {
                    "sigma is a standard deviation, and is not squared.": close(
                        variance * sigma, spread
                    ),
                    "the noise of a new outcome is added. Only the prediction's variance is "
                    "wanted.": close(variance - sigma**2, spread),
                    "this is the standard deviation.": close(variance**2, spread),
                    "sigma is not used.": close(variance * sigma**2, spread),
                },
            )


CHECKS = (fit_seasons, weighted_least_squares, true_risk, bias_and_variance)
