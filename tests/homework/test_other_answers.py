"""Any correct method passes. Each answer here takes another road than the master's."""

import numpy as np
import pandas as pd
import pytest
from homework.master_cells import run_cells
from scipy.optimize import brentq, linprog, minimize, minimize_scalar
from sklearn.impute import SimpleImputer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, QuantileRegressor, Ridge
from sklearn.model_selection import GroupKFold, LeaveOneOut, TimeSeriesSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, add_dummy_feature

import ermlib as erm
from ermlib.checks import CHECKS

ANSWERS = []


def answers(exercise_id):
    return lambda answer: ANSWERS.append((exercise_id, answer))


@answers("hw1.bakery_loss")
def day_by_day(y_hat, y, waste, shortage):
    return [max(waste * (a - b), shortage * (b - a)) for a, b in zip(y_hat, y, strict=True)]


@answers("hw1.bakery_loss")
def scaled_tilted_loss(y_hat, y, waste, shortage):
    return (waste + shortage) * erm.losses.tilted(shortage / (waste + shortage))(y_hat, y)


@answers("hw1.linear_risk")
def running_total(loss, X, y, theta):
    y = y.reshape(-1)
    return sum(loss(X[i : i + 1] @ theta, y[i : i + 1])[0] for i in range(len(y))) / len(y)


@answers("hw1.linear_risk")
def library_risk(loss, X, y, theta):
    return erm.empirical_risk(loss, X @ theta, y)


@answers("hw1.best_order")
def try_every_demand(y, waste, shortage):
    return min(
        y[::-1], key=lambda order: np.maximum(waste * (order - y), shortage * (y - order)).sum()
    )


@answers("hw1.best_order")
def library_quantile(y, waste, shortage):
    loss = erm.losses.tilted(shortage / (waste + shortage))
    return erm.rerm(np.ones((len(y), 1)), y, 0, loss=loss)[0]


@answers("hw1.best_stump")
def midpoints_and_lower_medians(u, y):
    def leaf(values):
        return min((np.abs(values - v).sum(), v) for v in values)

    levels, stumps = np.unique(u), []
    for t in (levels[1:] + levels[:-1]) / 2:
        (left_cost, left), (right_cost, right) = leaf(y[u < t]), leaf(y[u > t])
        stumps.append((left_cost + right_cost, t, left, right))
    return np.array(min(stumps)[1:])


@answers("hw2.fit_seasons")
def complex_exponential(t, y, period):
    wave = np.exp(2j * np.pi * t / period)
    fit = LinearRegression().fit(np.c_[t, wave.imag, wave.real], y)
    return [fit.intercept_, *fit.coef_]


@answers("hw2.weighted_least_squares")
def normal_equations(X, y, weights):
    return np.linalg.inv(X.T @ np.diag(weights) @ X) @ X.T @ np.diag(weights) @ y


@answers("hw2.true_risk")
def trace_of_second_moments(theta, theta_true, mu, cov, sigma):
    error = theta_true - theta
    return np.trace((cov + np.outer(mu, mu)) @ np.outer(error, error)) + sigma * sigma


@answers("hw2.bias_and_variance")
def covariance_of_theta(X, f, sigma, X_new, f_new):
    covariance = sigma**2 * np.linalg.inv(X.T @ X)
    return [X_new @ np.linalg.lstsq(X, f)[0] - f_new, [x @ covariance @ x for x in X_new]]


@answers("hw3.worst_nudge")
def singular_vector(theta, size):
    u, _, vt = np.linalg.svd(theta[None, 1:])
    return np.r_[0, size * u[0, 0] * vt[0]]


@answers("hw3.ridge_to_prior")
def ridge_on_what_is_left(X, y, lam, prior):
    return prior + erm.ridge_regression(X, y - X @ prior, lam, constant_feature=True)


@answers("hw3.ridge_to_prior")
def general_minimizer(X, y, lam, prior):
    def objective(theta):
        return np.mean((X @ theta - y) ** 2) + lam * np.sum((theta - prior)[1:] ** 2)

    return minimize(objective, np.zeros(len(prior))).x


@answers("hw3.dual_ridge")
def kernel_ridge(K, y, lam):
    return KernelRidge(alpha=len(y) * lam, kernel="precomputed").fit(K, y).dual_coef_


@answers("hw3.lambda_for_budget")
def root_finder(X, y, budget):
    def excess(log_lam):
        fit = Ridge(alpha=len(y) * np.exp(log_lam)).fit(X[:, 1:], y)
        return np.linalg.norm(fit.coef_) - budget

    return 0 if excess(-30) <= 0 else np.exp(brentq(excess, -30, 30))


@answers("hw4.forward_splits")
def time_series_split(n, k, size):
    if k == 1:  # which scikit-learn refuses
        return [(range(n - size), range(n - size, n))]
    return tuple(TimeSeriesSplit(k, test_size=size).split(np.zeros(n)))


@answers("hw4.grouped_folds")
def balanced_by_rows(groups, k):
    return list(GroupKFold(k).split(groups, groups=groups))


@answers("hw4.grouped_folds")
def dealt_like_cards(groups, k):
    fold = pd.factorize(groups)[0] % k
    rows = range(len(groups))
    return [
        [[i for i in rows if fold[i] != j], [i for i in rows if fold[i] == j]] for j in range(k)
    ]


@answers("hw4.prepare_fold")
def pipeline(U_train, U_val):
    steps = make_pipeline(SimpleImputer(), StandardScaler()).fit(U_train)
    return [add_dummy_feature(steps.transform(U)) for U in (U_train, U_val)]


@answers("hw4.leave_one_out")
def one_fit_for_each_row(X, y, lam):
    return cross_val_predict(Ridge(alpha=(len(y) - 1) * lam), X[:, 1:], y, cv=LeaveOneOut())


@answers("hw5.smooth_gradient")
def complex_step(X, y, theta, delta):
    moved = theta[:, None] + 1e-20j * np.eye(len(theta))
    return np.sqrt((X @ moved - y[:, None]) ** 2 + delta**2).mean(axis=0).imag / 1e-20


@answers("hw5.fit_band")
def quantile_regressor(X, y, coverage):
    taus = 0.5 - coverage / 2, 0.5 + coverage / 2
    fits = [QuantileRegressor(quantile=tau, alpha=0, fit_intercept=False) for tau in taus]
    return [fit.fit(X, y).coef_ for fit in fits]


@answers("hw5.fit_band")
def interior_point_program(X, y, coverage):
    (n, d), edges = X.shape, []
    for tau in (0.5 - coverage / 2, 0.5 + coverage / 2):
        costs = np.r_[np.zeros(d), np.full(n, tau), np.full(n, 1 - tau)]
        parts, bounds = np.c_[X, np.eye(n), -np.eye(n)], [(None, None)] * d + [(0, None)] * 2 * n
        edges.append(linprog(costs, A_eq=parts, b_eq=y, bounds=bounds, method="highs-ipm").x[:d])
    return np.array(edges)


@answers("hw5.shrink")
def minus_its_clipped_self(z, lam):
    return z - z.clip(-lam / 2, lam / 2)


@answers("hw5.coordinate_sweep")
def line_searches(X, y, theta, lam):
    def objective(value, j):
        new[j] = value
        return np.mean((X @ new - y) ** 2) + lam * np.abs(new[1:]).sum()

    new = np.array(theta)
    for j in range(len(new)):
        new[j] = minimize_scalar(objective, args=(j,)).x
    return new


@pytest.mark.parametrize(
    ("exercise_id", "answer"), ANSWERS, ids=lambda a: getattr(a, "__name__", a)
)
def test_it_passes_the_check_and_the_hidden_tests(exercise_id, answer, capsys):
    assignment, name = exercise_id.split(".")
    run_cells(assignment, [name], **{name: answer})
    assert capsys.readouterr().out.startswith(f"{exercise_id}: passed")


def test_every_coding_exercise_has_one():
    assert {exercise_id for exercise_id, _ in ANSWERS} == set(CHECKS)
