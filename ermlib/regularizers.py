"""Regularizers r(θ). Each sums over every entry that it is given: pass theta[1:] to spare row 0."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ermlib._validation import as_floats

__all__ = ["l1", "ridge"]


@dataclass(frozen=True, repr=False)
class Regularizer:
    """r(θ) = Σ |θᵢⱼ| ** power."""

    name: str
    power: int

    def __call__(self, theta: Any) -> float:
        return float(np.sum(np.abs(as_floats(theta, "theta")) ** self.power))

    def __repr__(self) -> str:
        return self.name


ridge = Regularizer("ridge", power=2)
l1 = Regularizer("l1", power=1)
