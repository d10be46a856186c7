"""Square loss with the ℓ1 regularizer, by least angle regression."""

import numpy as np
from sklearn.linear_model import lars_path

from ermlib.arrays import Array
from ermlib.features import center


def lasso_path(X: Array, Y: Array, lams: Array, constant_feature: bool) -> Array:
    """The lasso for each λ > 0, on checked inputs with Y of shape (n, m)."""
    if constant_feature:
        (X, x_mean), (Y, y_mean) = center(X[:, 1:]), center(Y)
        thetas = lasso_path(X, Y, lams, constant_feature=False)
        return np.concatenate([(y_mean - x_mean @ thetas)[:, None], thetas], axis=1)
    thetas = np.zeros((len(lams), X.shape[1], Y.shape[1]))
    for k, y in enumerate(Y.T if X.shape[1] else []):
        alphas, _, knots = lars_path(X, y, method="lasso")
        for j, weights in enumerate(knots):
            thetas[:, j, k] = np.interp(lams / 2, alphas[::-1], weights[::-1])
    return thetas
