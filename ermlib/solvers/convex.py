"""RERM with no closed form, by CVXPY and Clarabel."""

import cvxpy as cp
import numpy as np

from ermlib.arrays import Array
from ermlib.losses import Loss
from ermlib.regularizers import Regularizer, ridge


def convex_path(
    X: Array, Y: Array, lams: Array, loss: Loss, regularizer: Regularizer, constant_feature: bool
) -> Array:
    """RERM for each λ, on checked inputs with Y of shape (n, m)."""
    if loss.convex is None:
        raise TypeError("to fit, a loss needs its CVXPY form: erm.Loss(value, convex)")
    theta, lam = cp.Variable((X.shape[1], Y.shape[1])), cp.Parameter(nonneg=True)
    penalized = theta[int(constant_feature) :]
    objective = cp.sum(loss.convex(X @ theta, Y)) / len(X)
    if penalized.size:
        objective += lam * cp.sum((cp.square if regularizer == ridge else cp.abs)(penalized))
    problem = cp.Problem(cp.Minimize(objective))
    thetas = []
    for lam.value in lams:
        problem.solve(solver=cp.CLARABEL)
        if problem.status != cp.OPTIMAL:
            raise RuntimeError(f"the solver did not converge: its status is {problem.status}")
        thetas.append(theta.value)
    return np.stack(thetas)
