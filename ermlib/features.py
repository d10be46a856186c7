"""From raw inputs U to features X: centring, standardizing and the constant feature."""

from dataclasses import dataclass

import numpy as np

from ermlib._validation import Array

EPS = float(np.finfo(np.float64).eps)


def center(X: Array) -> tuple[Array, Array]:
    """X less its column means, and those means."""
    mean = X.mean(axis=0)
    centered = X - mean
    leftover = centered.mean(axis=0)  # the first mean's rounding, which a large offset inflates
    centered -= leftover
    return centered, mean + leftover


def root_mean_square(X: Array) -> Array:
    """Of each column, without squaring anything so large or small that it leaves float range."""
    peak = np.abs(X).max(axis=0)
    return peak * np.sqrt(np.mean((X / np.where(peak > 0, peak, 1)) ** 2, axis=0))


def column_scales(mean: Array, deviation: Array, standardize: bool) -> Array:
    """What to divide each centred column by.

    A column that varies only by rounding is constant. Its scale is infinite, so its feature is 0
    for every input, old or new.
    """
    constant = deviation <= 4 * EPS * np.abs(mean)
    return np.where(constant, np.inf, deviation if standardize else 1.0)


@dataclass(frozen=True)
class FeatureMap:
    """x = (1, (u − mean) / scale), with mean and scale taken from the training rows."""

    mean: Array
    scale: Array

    @classmethod
    def fit(cls, U: Array, standardize: bool) -> "FeatureMap":
        centered, mean = center(U)
        return cls(mean, column_scales(mean, root_mean_square(centered), standardize))

    def __call__(self, U: Array) -> Array:
        return np.column_stack([np.ones(len(U)), (U - self.mean) / self.scale])

    @property
    def offset(self) -> Array:
        """What centring took from each feature. Rounding in U is relative to this."""
        return self.mean / self.scale
