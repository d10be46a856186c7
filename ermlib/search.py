"""Choosing λ by validation."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from ermlib._folds import Fold, fold_of_each_row, make_folds
from ermlib._solvers.ridge_folds import ridge_folds
from ermlib._validation import Array, as_columns, as_data, as_lams
from ermlib.features import FeatureMap
from ermlib.losses import Loss, as_loss, rmse, square
from ermlib.predictor import LinearPredictor
from ermlib.regression import check_objective, solve_path
from ermlib.regularizers import Regularizer, ridge

Metric = Callable[[Any, Any], Any]

SECONDS_BEFORE_PROGRESS = 2.0


@dataclass(frozen=True, repr=False, eq=False)
class LambdaSearch:
    """What `search_lambda` found. Risks are in the metric, with λ in the order given."""

    lams: Array
    fold_risks: Array  # folds × λ, on each fold's validation rows
    train_risks: Array  # folds × λ, on each fold's training rows
    mean: Array  # of fold_risks, with equal weight on each fold
    standard_error: Array | None  # of that mean; None for a single split
    best_lam: float  # least mean; a tie goes to the larger λ
    one_se_lam: float | None  # the largest λ within one standard error of the best
    predictor: LinearPredictor  # fitted on all rows at best_lam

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
    U: Any,
    y: Any,
    lams: Any,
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

    `cv` is a number of folds (shuffled by `seed`), a scikit-learn splitter, or a list of
    (train, validation) pairs of row positions. `loss` trains; `metric` judges. It is a loss, which
    is averaged, or a function of (y_hat, y) such as `rmse`; lower is better. `n_jobs` is joblib's.
    """
    inputs, outcomes = as_data(U, y, names=("U", "y"))
    lams = as_lams(lams)
    loss = check_objective(loss, regularizer, outcomes)
    _check_metric(metric, outcomes)
    folds = make_folds(cv, inputs, outcomes, seed)
    model = LinearPredictor(loss=loss, regularizer=regularizer, standardize=standardize)

    fast = None
    if loss == square and regularizer == ridge and metric in (square, rmse):
        labels = fold_of_each_row(folds, len(inputs))
        if labels is not None:
            fast = ridge_folds(inputs, as_columns(outcomes), labels, lams, standardize)

    risks = np.empty((2, len(folds), len(lams)))
    to_refit = list(range(len(folds)))
    if fast is not None:
        to_refit = [k for k in to_refit if not fast.trusted[k].all()]
        risks[:] = fast.validation_mse, fast.train_mse
        if metric is rmse:
            risks = np.sqrt(risks.clip(min=0))
    if to_refit:
        progress = tqdm(to_refit, "λ search", leave=False, delay=SECONDS_BEFORE_PROGRESS)
        refit = delayed(_refit_fold)
        jobs = (refit(inputs, outcomes, folds[k], lams, model, metric) for k in progress)
        risks[:, to_refit] = np.stack(Parallel(n_jobs)(jobs), axis=1)

    mean, standard_error, best, one_se_lam = _summarize(lams, risks[0])
    _warn_if_at_edge(lams, mean, best)
    model.lam = float(lams[best])
    if fast is not None and fast.trusted[-1, best]:
        model._adopt(U, fast.features, fast.thetas[best].reshape(-1, *outcomes.shape[1:]))
    else:
        model.fit(U, y)
    return LambdaSearch(
        lams, risks[0], risks[1], mean, standard_error, model.lam, one_se_lam, model
    )


def _refit_fold(
    U: Array, y: Array, fold: Fold, lams: Array, model: LinearPredictor, metric: Metric
) -> Array:
    """The plain way: one fold's validation risks and training risks, 2 × λ."""
    train = fold.train_rows(len(U))
    features = FeatureMap.fit(U[train], model.standardize)
    X_train, y_train = features(U[train]), y[train]
    X_val, y_val = features(U[fold.validation]), y[fold.validation]
    path = solve_path(X_train, y_train, lams, model.loss, model.regularizer, True, features.offset)
    return np.array([_scores(metric, X_val, y_val, path), _scores(metric, X_train, y_train, path)])


def _scores(metric: Metric, X: Array, y: Array, path: Array) -> list[float]:
    # A loss gives one value per example, to be averaged; other metrics give one number.
    values = (np.asarray(metric(X @ theta, y), dtype=np.float64) for theta in path)
    return [
        value.sum() / len(y) if value.shape[:1] == y.shape[:1] else value.item() for value in values
    ]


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
    if isinstance(metric, Loss) and metric != square:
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
