"""Checks for homework 1: loss and empirical risk."""

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from ermlib.checks.properties import SUMMED, close, regression, small_regression
from ermlib.checks.trial import BROADCAST, Trial
from ermlib.checks.verdicts import show

COSTS_SWAPPED = "the two costs are swapped. Baking too many (y_hat > y) costs `waste` a loaf."


def bakery_loss(trial: Trial) -> None:
    """Each day is made from its bill: so many loaves left over, or so many missing."""
    days = [(np.array([2.0, 0, 0]), np.array([0.0, 3, 0]), 1.0, 4.0)]
    for n in (1, 8, 40):
        loaves, is_glut = trial.rng.uniform(0, 9, n).round(1), trial.rng.random(n) < 0.5
        days.append((loaves * is_glut, loaves * ~is_glut, *trial.rng.uniform(0.2, 5, 2).round(1)))
    for left, missing, waste, shortage in days:
        y = 10.0 + np.arange(len(left))
        bill = waste * left + shortage * missing
        result = trial.call(y_hat=y + left - missing, y=y, waste=waste, shortage=shortage)
        if np.isscalar(result):
            trial.reject(
                "A loss gives one value for each example.",
                {"the losses were summed or averaged. That is the risk's job.": True},
            )
        losses = trial.array(result, y.shape)
        if not close(losses, bill):
            i = np.argmax(np.abs(losses - bill))
            trial.reject(
                f"On day {i}, {left[i]:g} loaves are left over and {missing[i]:g} are missing, "
                f"which costs {bill[i]:g}, not {show(losses[i])}.",
                {
                    COSTS_SWAPPED: close(losses, shortage * left + waste * missing),
                    "a sign is wrong: a loss is never negative.": losses.min() < 0,
                    "the miss is squared. Each loaf costs the same.": close(
                        losses, bill * (left + missing)
                    ),
                },
            )


def _lopsided(y_hat: np.ndarray, y: np.ndarray) -> np.ndarray:
    """the loss 3(y_hat - y) if y_hat > y, and y - y_hat otherwise"""
    return np.maximum(3 * (y_hat - y), y - y_hat)


def _square(y_hat: np.ndarray, y: np.ndarray) -> np.ndarray:
    """the square loss"""
    return (y_hat - y) ** 2


def linear_risk(trial: Trial) -> None:
    """Outcomes are placed at known distances from the predictions, so each loss is known."""
    cases = [(small_regression()[0], np.array([1.0, 2]), np.array([1.0, -2, 0, 3]))]
    for n, d in ((1, 3), (5, 5), (40, 4)):
        X = regression(trial.rng, n, d)[0].round(1)
        cases.append((X, trial.rng.normal(size=d).round(1), trial.rng.normal(size=n).round(1)))
    for X, theta, misses in cases:
        y = X @ theta - misses
        for loss, outcomes in ((_square, y), (_lopsided, y), (_lopsided, y[:, None])):
            losses = loss(misses, np.zeros_like(misses))
            result = trial.call(loss=loss, X=X, y=outcomes, theta=theta)
            if isinstance(result, np.ndarray) and len(y) > 1 and close(result, losses):
                trial.reject("The risk is one number.", {"the losses were not averaged.": True})
            risk = trial.number(result)
            if not close(risk * len(y), losses.sum()):
                trial.reject(
                    f"The examples' losses are {show(losses)}, and this is not their average.",
                    {
                        SUMMED: close(risk, losses.sum()),
                        "the loss's arguments are swapped. The prediction comes first.": close(
                            risk, loss(y, y + misses).mean()
                        ),
                        BROADCAST: close(risk, loss(y + misses, y[:, None]).mean()),
                        "the square loss is built in. Call the `loss` that is passed.": close(
                            risk, np.mean(misses**2)
                        ),
                    },
                )


def _cheaper_order(order: float, y: np.ndarray, waste: float, shortage: float) -> str | None:
    """Why a slightly different order would cost less; None if it would not."""
    slack = 1e-3
    short, over = np.sum(y > order + slack), np.sum(y < order - slack)
    if shortage * short > waste * (len(y) - short) + 1e-9:
        return f"This runs short on {short} of the {len(y)} days: baking more would cost less."
    if waste * over > shortage * (len(y) - over) + 1e-9:
        return f"This wastes bread on {over} of the {len(y)} days: baking less would cost less."
    return None


def best_order(trial: Trial) -> None:
    """The risk is convex, so an order is best if neither a little more nor a little less pays."""
    cases = [
        (np.array([30.0, 10, 90, 20, 50, 40, 65]), 1.0, 4.0),
        (np.array([30.0, 10, 90, 20, 50, 40]), 3.0, 2.0),
        (np.array([5.0, 9, 5, 2, 5, 9]), 1.0, 1.0),
        (np.array([7.0]), 2.0, 1.0),
        (np.array([4.0, 8, 6]), 1.0, 50.0),
        (np.array([4.0, 8, 6]), 50.0, 1.0),
    ]
    for n in (10, 25, 200):
        cases.append((trial.rng.gamma(4, 20, n).round(2), *trial.rng.uniform(0.5, 5, 2).round(1)))
    for y, waste, shortage in cases:
        order = trial.number(trial.call(y=y, waste=waste, shortage=shortage))
        if problem := _cheaper_order(order, y, waste, shortage):
            trial.reject(
                problem,
                {
                    "this is the mean, which is best for the square loss.": close(order, y.mean()),
                    "this is the median, which is best when the two costs are equal.": close(
                        order, np.median(y)
                    ),
                    COSTS_SWAPPED: not _cheaper_order(order, y, shortage, waste),
                    "the order lies between two demands, as an interpolated quantile or a point "
                    "of a grid does. The risk's corners are at the demands themselves.": (
                        y.min() < order < y.max() and order not in y
                    ),
                },
            )


def _is_median(value: float, y: np.ndarray) -> bool:
    return len(y) == 0 or not _cheaper_order(value, y, 1, 1)


def best_stump(trial: Trial) -> None:
    """Each leaf is a best constant, and scikit-learn's tree of depth one does no better."""
    cases = [
        (np.array([4.0, 1, 6, 2, 5, 3, 7]), np.array([20.0, 3, 21, 1, 26, 8, 25])),
        (np.array([1.0, 2, 3, 4, 5, 6, 7]), np.array([1.0, 2, 1, 9, 10, 9, 30])),
        (np.array([1.0, 2, 2, 2, 3, 3]), np.array([0.0, 1, 8, 9, 9, 10])),
        (np.array([1.0, 2, 3, 4]), np.array([50.0, 1, 2, 3])),
        (np.array([1.0, 2, 3, 4]), np.array([1.0, 2, 3, 50])),
    ]
    for n in (9, 12, 30, 60):
        u = trial.rng.integers(-20, 20, n) / 4
        cases.append((u, (4 * (u > 1) + 3 * trial.rng.standard_t(2, n)).round(1)))
    for u, y in cases:
        names = ("threshold", "left", "right")
        parts = trial.parts(trial.call(u=u, y=y), *names)
        threshold, left, right = map(trial.number, parts, names)
        low, high = y[u <= threshold], y[u > threshold]
        if not (_is_median(left, low) and _is_median(right, high)):
            trial.reject(
                "With this threshold, other values in the leaves would have a lower risk.",
                {
                    "the leaves are swapped. `left` is for u <= threshold.": (
                        _is_median(right, low) and _is_median(left, high)
                    ),
                    "the leaves hold means, which are best for the square loss.": (
                        len(low) and len(high) and close([left, right], [low.mean(), high.mean()])
                    ),
                    "rows with u equal to the threshold went right. They belong on the left.": (
                        _is_median(left, y[u < threshold]) and _is_median(right, y[u >= threshold])
                    ),
                },
            )
        risk = np.abs(np.where(u <= threshold, left, right) - y).mean()
        rival = DecisionTreeRegressor(criterion="absolute_error", max_depth=1).fit(u[:, None], y)
        rival_risk = np.abs(rival.predict(u[:, None]) - y).mean()
        if risk > rival_risk + 1e-3:
            square = DecisionTreeRegressor(max_depth=1).fit(u[:, None], y).tree_.threshold[0]
            trial.reject(
                f"This stump's risk is {risk:.4g}, and the threshold {rival.tree_.threshold[0]:g} "
                f"can reach {rival_risk:.4g}. Try every split, and score it on all the rows.",
                {
                    "the threshold is the one that the square loss would choose.": np.array_equal(
                        u <= threshold, u <= square
                    )
                },
            )


CHECKS = (bakery_loss, linear_risk, best_order, best_stump)
