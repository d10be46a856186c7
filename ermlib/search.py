"""Choosing λ by validation."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ermlib._folds import Fold, make_folds
from ermlib._progress import progress_bar, run_folds
from ermlib._solvers import Progress, solve_folds_at_once, solve_path
from ermlib._validation import Array, as_data, as_lams
from ermlib.features import FeatureMap
from ermlib.losses import Loss, as_loss, square
from ermlib.predictor import LinearPredictor
from ermlib.regression import check_objective
from ermlib.regularizers import Regularizer, ridge

Metric = Callable[[Any, Any], Any]


@dataclass(frozen=True, repr=False, eq=False)
class LambdaSearch:
    """What `search_lambda` found, for K folds and L values of λ. Risks are in its metric.

    Attributes
    ----------
    lams : ndarray of shape (L,)
        The grid, in the order given.
    fold_risks, train_risks : ndarray of shape (K, L)
        On each fold's validation rows, and on its training rows.
    mean : ndarray of shape (L,)
        Of `fold_risks`, with equal weight on each fold.
    standard_error : ndarray of shape (L,), or None for a single split
        Of that mean.
    best_lam : float
        The λ of least mean. A tie goes to the larger.
    one_se_lam : float, or None for a single split
        The largest λ within one standard error of the best.
    predictor : LinearPredictor
        Fitted on all rows at `best_lam`.

    Examples
    --------
    >>> search = erm.search_lambda(*erm.load_diabetes(), [0, 0.1, 10], cv=5)
    >>> search.fold_risks.shape
    (5, 3)
    >>> search.predictor.lam == search.best_lam
    True
    """

    lams: Array
    fold_risks: Array
    train_risks: Array
    mean: Array
    standard_error: Array | None
    best_lam: float
    one_se_lam: float | None
    predictor: LinearPredictor

    def __repr__(self) -> str:
        folds = len(self.fold_risks)
        scheme = "one hold-out split" if folds == 1 else f"{folds} folds"
        grid = "one value" if len(self.lams) == 1 else f"{len(self.lams)} values"
        lines = [f"λ search: {grid}, {scheme}"]
        for label, lam in (("best_lam", self.best_lam), ("one_se_lam", self.one_se_lam)):
            if lam is not None:
                at = int(np.argmax(self.lams == lam))
                error = "" if self.standard_error is None else f" ± {self.standard_error[at]:.4g}"
                lines.append(f"  {label:10} = {lam:<8.3g} validation {self.mean[at]:.5g}{error}")
        return "\n".join(lines)


def search_lambda(
    U: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike,
    *,
    cv: Any = 10,
    loss: Loss = square,
    regularizer: Regularizer = ridge,
    metric: Metric = square,
    standardize: bool = True,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> LambdaSearch:
    """Validate a `LinearPredictor` at each λ, standardizing inside each fold.

    Parameters
    ----------
    U : array-like of shape (n, d)
        Raw inputs.
    y : array-like of shape (n,) or (n, m)
        Outcomes.
    lams : array-like of shape (L,)
        Values of λ ≥ 0, in any order.
    cv : int, scikit-learn splitter, or list of pairs, default 10
        A number of folds, or (train, validation) pairs of row positions. ``cv=n`` is leave-one-out.
    loss, regularizer, standardize
        As in `LinearPredictor`. The loss trains, and the metric judges.
    metric : Loss or callable, default erm.losses.square
        A loss, which is averaged, or a function of (y_hat, y) such as `rmse`. Lower is better.
    seed : int or None, default 0
        Shuffles the rows when `cv` is a number.
    n_jobs : int, optional
        How many folds joblib fits at once.

    Returns
    -------
    LambdaSearch

    Examples
    --------
    >>> U, y = erm.load_diabetes()
    >>> search = erm.search_lambda(U, y, np.logspace(-5, 4, 37))
    >>> round(search.best_lam, 4), round(search.one_se_lam, 4)
    (0.0032, 0.5623)
    """
    inputs, outcomes = as_data(U, y, names=("U", "y"))
    lams = as_lams(lams)
    loss = check_objective(loss, regularizer, outcomes)
    _check_metric(metric, outcomes)
    folds = make_folds(cv, inputs, outcomes, seed)
    model = LinearPredictor(loss=loss, regularizer=regularizer, standardize=standardize)

    risks = np.empty((2, len(folds), len(lams)))  # on validation rows, and on training rows
    with progress_bar(len(folds) * len(lams)) as progress:
        # Ridge regression has a shortcut. Every fold that it does not vouch for is fitted afresh.
        fast = solve_folds_at_once(
            inputs, outcomes, folds, lams, loss, regularizer, metric, standardize, progress
        )
        left = np.arange(len(folds))
        if fast is not None:
            risks, left = fast.risks, left[~fast.trusted.all(axis=1)]
        validate = partial(_validate, inputs, outcomes, lams, model, metric)
        for k, fold_risks in run_folds(validate, {k: folds[k] for k in left}, n_jobs, progress):
            risks[:, k] = fold_risks

    mean, standard_error, best, one_se_lam = _summarize(lams, risks[0])
    _warn_if_at_edge(lams, mean, best)
    model.lam = float(lams[best])
    if fast is not None and fast.thetas_trusted[best]:
        model._adopt(U, fast.features, fast.thetas[best].reshape(-1, *outcomes.shape[1:]))
    else:
        model.fit(U, outcomes)
    return LambdaSearch(
        lams, risks[0], risks[1], mean, standard_error, model.lam, one_se_lam, model
    )


def _validate(
    U: Array,
    y: Array,
    lams: Array,
    model: LinearPredictor,
    metric: Metric,
    fold: Fold,
    progress: Progress = lambda fits: None,
) -> Array:
    """One fold's validation risks and training risks, 2 × λ."""
    train = fold.train_rows(len(U))
    U_train, y_train = U[train], y[train]
    features = FeatureMap.fit(U_train, model.standardize)
    X_train, X_val, y_val = features(U_train), features(U[fold.validation]), y[fold.validation]
    thetas, _ = solve_path(
        X_train, y_train, lams, model.loss, model.regularizer, True, features.offset, progress
    )
    parts = (X_val, y_val), (X_train, y_train)
    return np.array([[_score(metric, X @ theta, y) for theta in thetas] for X, y in parts])


def _score(metric: Metric, y_hat: Array, y: Array) -> float:
    values = np.asarray(metric(y_hat, y), dtype=np.float64)
    if values.shape[:1] == y.shape[:1]:
        return values.sum() / len(y)
    if values.size != 1:
        raise ValueError(
            f"metric must give one number, or one value per example, but gave shape {values.shape} "
            f"for y of shape {y.shape}. If that is one value per outcome, take their sum or mean."
        )
    return values.item()


def _check_metric(metric: Any, y: Array) -> None:
    as_loss(metric, "metric")
    function = getattr(metric, "func", metric)  # look inside a functools.partial
    if str(getattr(function, "__module__", "")).startswith("sklearn.metrics"):
        name = getattr(function, "__name__", "mean_squared_error")
        sign = "-" if name.endswith("_score") else ""
        raise TypeError(
            "metric takes (y_hat, y) and lower is better, but sklearn.metrics takes (y, y_hat), "
            f"and its scores rise. Wrap it: metric=lambda y_hat, y: {sign}{name}(y, y_hat)"
        )
    if isinstance(metric, Loss) and metric._shape is None:
        metric(y, y)  # refuses outcomes outside its domain before any fitting


def _summarize(lams: Array, fold_risks: Array) -> tuple[Array, Array | None, int, float | None]:
    """The mean, its standard error, the index of the best λ, and the one-standard-error λ."""
    mean, K = fold_risks.mean(axis=0), len(fold_risks)
    if np.isnan(mean).any() or not np.isfinite(mean.min()):
        raise ValueError(
            "the metric is NaN in some fold, or infinite at every λ (fractional loss is, for a "
            "prediction ≤ 0): try larger values in lams, larger folds or another metric"
        )
    tied = mean <= mean.min() + 1e-12 * abs(mean.min())
    best = int(np.argmax(np.where(tied, lams, -1)))
    if K == 1:
        return mean, None, best, None
    standard_error, finite = np.full(len(lams), np.inf), np.isfinite(mean)
    standard_error[finite] = fold_risks[:, finite].std(axis=0, ddof=1) / np.sqrt(K)
    return mean, standard_error, best, float(lams[mean <= mean[best] + standard_error[best]].max())


def _warn_if_at_edge(lams: Array, mean: Array, best: int) -> None:
    grid, positions = np.unique(lams, return_index=True)
    if len(grid) < 3 or lams[best] == 0 or grid[0] < lams[best] < grid[-1]:
        return
    end, way, neighbor = ("smallest", "smaller", 1)
    if lams[best] == grid[-1]:
        end, way, neighbor = ("largest", "larger", -2)
    fall_per_decade = (mean[positions[neighbor]] - mean[best]) / abs(
        np.log10(grid[neighbor] / lams[best])
    )
    # The second term is for noise-free data, whose risk falls toward 0 for ever.
    flat = max(1e-3 * abs(mean[best]), 1e-6 * np.abs(mean[np.isfinite(mean)]).max())
    if fall_per_decade > flat:
        warnings.warn(
            f"the best λ, {lams[best]:.3g}, is the {end} in lams and the validation risk is still "
            f"falling there: widen the grid toward {way} values",
            stacklevel=3,
        )
