"""Plausible wrong answers. Each is rejected, with its own mistake named or with none.

An answer is a worked solution with one slip typed into it: (right text, wrong text, diagnosis).
"""

import pytest
from homework.master_cells import code_cells, run_cells

import ermlib as erm
from ermlib.checks import CHECKS
from ermlib.checks.verdicts import CheckFailed

UNNAMED = None

SLIPS = {
    "hw1.bakery_loss": [
        ("y_hat - y", "y - y_hat", "costs are swapped"),
        ("-shortage", "shortage", "sign is wrong"),
        ("return np.where", "return abs(surplus) * np.where", "miss is squared"),
        ("-shortage * surplus)", "-shortage * surplus).mean()", "summed or averaged"),
        ("surplus = y_hat - y", "y_hat -= y; surplus = y_hat", "changed in place"),
        ("y_hat - y", "y_hat[:, None] - y", "was broadcast"),
        ("return np.where", "np.where", "no return"),
        ("return np.where", "if surplus > 0: return np.where", "whole array"),
        ("-shortage * surplus", "0", UNNAMED),
    ],
    "hw1.linear_risk": [
        ("np.mean", "np.sum", "summed where it should average"),
        ("np.mean", "np.array", "not averaged"),
        ("X @ theta, y.ravel()", "y.ravel(), X @ theta", "arguments are swapped"),
        ("y.ravel()", "y", "was broadcast"),
        ("loss(X @ theta, y.ravel())", "(X @ theta - y.ravel()) ** 2", "square loss is built in"),
        ("X @ theta", "theta @ X", "shapes do not fit"),
        ("(loss, X, y, theta)", "(X, y, theta)", "def line was changed"),
        ("np.mean", "numpy.mean", "name is misspelled"),
    ],
    "hw1.best_order": [
        ("np.sort(y)[int(days_covered) - 1]", "y.mean()", "this is the mean"),
        ("np.sort(y)[int(days_covered) - 1]", "np.median(y)", "this is the median"),
        ("* shortage", "* waste", "costs are swapped"),
        (
            "np.sort(y)[int(days_covered) - 1]",
            "np.quantile(y, shortage / (waste + shortage))",
            "between two demands",
        ),
        ("return np.sort(y)", "y.sort(); return y", "changed in place"),
        (" - 1]", "]", UNNAMED),
    ],
    "hw1.best_stump": [
        ("np.median", "np.mean", "leaves hold means"),
        ("(t, left, right), risk", "(t, right, left), risk", "leaves are swapped"),
        ("(t, left, right), risk", "(u[u > t].min(), left, right), risk", "equal to the threshold"),
        ("np.abs", "np.square", "the square loss would choose"),
        ("[:-1]", "[1:-1]", UNNAMED),
    ],
    "hw2.fit_seasons": [
        ("np.sin(angle), np.cos(angle)", "np.cos(angle), np.sin(angle)", "cosine are swapped"),
        ("2 * np.pi * t", "t", "2π is missing"),
        ("2 * np.pi", "np.pi", "π where it needs 2π"),
        ("2 * np.pi", "360", "in degrees"),
        (" / period", "", "period is not used"),
        (", y)\n", ", y[:, None])\n", "an axis too many"),
        ("np.ones(len(t)), ", "", UNNAMED),
    ],
    "hw2.weighted_least_squares": [
        ("np.sqrt(weights)", "weights", "weights are squared"),
        ("root[:, None] * X, root * y", "X, y", "weights are ignored"),
        ("np.sqrt(weights)", "weights**0.25", "square root of its weight"),
        ("np.sqrt(weights)", "1 / np.sqrt(weights)", "weights are inverted"),
        ("root * y", "y", "those of y are not"),
        ("root * y", "root[:, None] * y", "was broadcast"),
    ],
    "hw2.true_risk": [
        (" + sigma**2", "", "noise is left out"),
        ("sigma**2", "sigma", "is not squared"),
        (" + (delta @ mu) ** 2", "", "mean of x is left out"),
        ("delta @ cov @ delta + ", "", "spread of x is left out"),
        ("delta @ cov @ delta", "delta**2 @ np.diag(cov)", "uncorrelated"),
        ("(delta @ mu) ** 2", "delta**2 @ mu**2", UNNAMED),
    ],
    "hw2.bias_and_variance": [
        ("A @ f - f_new", "f_new - A @ f", "wrong sign"),
        ("A @ f - f_new", "(A @ f - f_new) ** 2", "bias is squared"),
        (" - f_new,", ",", "is not subtracted"),
        ("sigma**2", "sigma", "is not squared"),
        ("sigma**2 * ", "", "sigma is not used"),
        ("axis=1)", "axis=1) + sigma**2", "noise of a new outcome"),
        ("sigma**2 * np.sum(A**2, axis=1)", "sigma * np.linalg.norm(A, axis=1)", "this is the st"),
        ("np.sum(A**2, axis=1)", "A @ A.T", "whole covariance matrix"),
    ],
    "hw3.worst_nudge": [
        ("np.concatenate([[0.0], theta[1:]])", "theta", "constant feature is nudged"),
        ("np.concatenate([[0.0], theta[1:]])", "theta[1:]", "missing from the front"),
        ("np.concatenate([[0.0], theta[1:]])", "theta; theta[0] = 0", "changed in place"),
        ("norm(direction)", "norm(theta)", "counted in the norm"),
        (" / np.linalg.norm(direction)", "", "not scaled to length 1"),
        ("size * ", "", "size is not used"),
        ("direction / np.linalg.norm(direction)", "np.sign(direction)", "each entry moves"),
        ("size * ", "-size * ", "sign is reversed"),
    ],
    "hw3.ridge_to_prior": [
        ("erm.least_squares(A, b)", "np.linalg.lstsq(A, b)", "lstsq returns four things"),
        ("n * lam", "lam", "λ stands where nλ belongs"),
        ("np.eye(d)[1:]", "np.eye(d)", "the constant is penalized"),
        ("n * lam) * np.eye(d)[1:]", "lam) * np.eye(d)", "two things"),
        ("np.sqrt(n * lam)", "n * lam", "they need √(nλ)"),
        ("penalty_rows @ prior", "np.zeros(d - 1)", "prior is ignored"),
        ("penalty_rows @ prior", "-penalty_rows @ prior", "prior has the wrong sign"),
        ("penalty_rows @ prior", "prior[1:]", "lacks the factor"),
        ("y, penalty_rows @ prior", "y - X @ prior, np.zeros(d - 1)", "Add the prior back"),
        (
            "erm.least_squares(A, b)",
            "prior + erm.ridge_regression(X, y, lam, constant_feature=True)",
            "added to an ordinary ridge fit",
        ),
        (
            "erm.least_squares(A, b)",
            "np.linalg.solve(A.T @ A, X.T @ y + lam * np.r_[0, prior[1:]])",
            "prior's term has λ where nλ",
        ),
    ],
    "hw3.dual_ridge": [
        ("n * lam", "lam", "λ stands where nλ belongs"),
        (" + n * lam * np.eye(n)", "", "lam is not used"),
        (" * np.eye(n)", "", "every entry of K"),
        (
            "np.linalg.solve(K + n * lam * np.eye(n), y)",
            "erm.ridge_regression(K, y, lam)",
            "treated as a feature matrix",
        ),
        ("K + n", "K - n", UNNAMED),
    ],
    "hw3.lambda_for_budget": [
        ("norm(theta[1:])", "norm(theta[1:]) ** 2", "squared norm"),
        ("theta[1:]", "theta", "theta[0] is counted"),
        (", constant_feature=True", "", "Pass constant_feature=True"),
        ("y, lam, c", "y, lam / len(y), c", "nλ"),
        ("return 10**high", "return high", "log10 of λ"),
        ("range(40)", "range(8)", "stops too soon"),
        ("if within_budget(10", "if not within_budget(10", "one end of its range"),
        ("within_budget(0)", "False", "0 is not tried first"),
        ("low, high = -8, 8", "low, high = -4, 8", UNNAMED),
    ],
    "hw4.forward_splits": [
        ("np.arange(s), np.arange(s, s + size)", "np.arange(s, s + size), np.arange(s)", "swapped"),
        ("in starts", "in starts[::-1]", "reverse order"),
        ("n - k * size, n, size", "size, (k + 1) * size, size", "last rows are never validated"),
        ("np.arange(s),", "np.arange(s + 1),", "overlap"),
        ("np.arange(s),", "np.r_[:s, s + size : n],", "trains on the future"),
        ("np.arange(s),", "np.arange(max(s - size, 0), s),", "oldest rows are dropped"),
        ("return [", "yield from [", UNNAMED),
        ("s + size", "s + size + 1", UNNAMED),
    ],
    "hw4.grouped_folds": [
        ("np.flatnonzero(~held), np.flatnonzero(held)", "~held, held", "mask of True and False"),
        ("np.flatnonzero(~held), np.flatnonzero(held)", "groups[~held], labels", "groups' labels"),
        ("np.isin(groups, labels)", "~np.isin(groups, labels)", "pairs are swapped"),
        ("np.isin(groups, labels)", "np.arange(len(groups)) % k == len(splits)", "rows are dealt"),
        ("np.isin(groups, labels)", "groups % k == len(splits)", "label's value picks its fold"),
        ("groups, labels)", "groups, labels[: len(set(groups)) // k])", "remainder is lost"),
        ("np.unique(groups)", "groups", "folds overlap"),
        ("np.flatnonzero(~held)", "np.arange(len(groups))", "training and validation overlap"),
    ],
    "hw4.prepare_fold": [
        ("    mean = np.nanmean(U_train,", "    mean = np.nanmean(np.r_[U_train, U_val],", "leaks"),
        ("mean) / scale", "np.nanmean(U, axis=0)) / scale", "their own mean"),
        ("std(axis=0)", "std(axis=0, ddof=1)", "divides by n - 1"),
        (
            "np.where(np.isnan(U_train), mean, U_train).std(axis=0)",
            "np.nanstd(U_train, axis=0)",
            "before the gaps were filled",
        ),
        ("axis=0", "axis=None", "Use axis=0"),
        ("np.column_stack([np.ones(len(U)), Z])", "Z", "constant feature is missing"),
        ("features(U_val)", "np.c_[np.ones(len(U_val)), U_val]", "not scaled at all"),
        ("features(U_val)", "features(np.nan_to_num(U_val))", "filled with zero"),
        (
            "features(U_val)",
            "features(np.where(np.isnan(U_val), np.nanmean(U_val, axis=0), U_val))",
            "with the help of validation rows",
        ),
        (
            "features(U_val)",
            "features(np.where(np.isnan(U_val), np.nanmedian(U_train, axis=0), U_val))",
            "filled with the median",
        ),
        ("np.nanmean", "np.mean", UNNAMED),
    ],
    "hw4.leave_one_out": [
        ("(n - 1) * lam", "n * lam", "nλ stands where (n - 1)λ"),
        ("(n - 1) * lam", "lam", ": λ stands where (n - 1)λ"),
        ("np.eye(d)[1:]", "np.eye(d)", "the constant is penalized"),
        ("return y + ", "return ", "these are the residuals"),
        ("return y + ", "return y - ", "residual has the wrong sign"),
        (" / (1 - leverage)", "", "a fit that has seen it"),
        ("1 - leverage", "1 - leverage.mean()", UNNAMED),
    ],
    "hw5.smooth_gradient": [
        (" / len(y)", "", "summed where it should average"),
        ("X @ theta - y", "y - X @ theta", "sign is reversed"),
        ("return ", "return 2 * ", "factor 2"),
        ("delta**2", "delta", "delta is not squared"),
        ("r / np.sqrt(r**2 + delta**2)", "np.sign(r)", UNNAMED),
    ],
    "hw5.fit_band": [
        ("return low, high", "return high, low", "edges are swapped"),
        ("(1 - coverage) / 2", "1 - coverage", "put on each side"),
        (
            "return low, high",
            "fit = erm.least_squares(X, y); shift = np.eye(len(fit))[0] * np.std(X @ fit - y)"
            "; return fit - shift, fit + shift",
            "least-squares line, shifted",
        ),
        ("X, y, 0,", "X, y, 1,", UNNAMED),
    ],
    "hw5.shrink": [
        ("lam / 2", "lam", "twice too large"),
        ("np.sign(z) * ", "", "sign of z is lost"),
        ("np.sign(z) * np.maximum(np.abs(z)", "np.maximum(z", "negative z is not handled"),
        ("np.maximum(np.abs(z) - lam / 2, 0)", "abs(z) * (abs(z) > lam / 2)", "are not moved"),
        ("np.maximum(np.abs(z) - lam / 2, 0)", "(abs(z) - lam / 2)", "moved past zero"),
        ("np.maximum(np.abs(z) - lam / 2, 0)", "abs(z) / (1 + lam)", "ridge's shrinkage"),
        ("np.maximum", "max", "whole array"),
        (", 0)", ", 1e-9)", UNNAMED),
    ],
    "hw5.coordinate_sweep": [
        ("theta = theta.copy()", "pass", "changed in place"),
        ("0 if j == 0 else ", "", "the constant is penalized"),
        ("(2 * a)", "a", "twice too large"),
        ("np.mean", "np.sum", "λ stands where nλ belongs"),
        ("(2 * a)", "2", "ignores the column's mean square"),
        (" - threshold", "", "lam is not used"),
        ("in enumerate(X.T)", "in list(enumerate(X.T))[1:]", "constant is never updated"),
        ("in enumerate(X.T)", "in list(enumerate(X.T)) * 200", "this is the final minimum"),
        (
            "copy()\n    for j, column in enumerate(X.T):\n        v = y - X @ theta",
            "copy(); r = y - X @ theta\n    for j, column in enumerate(X.T):\n        v = r",
            "uses the old theta",
        ),
        (" + column * theta[j]", "", UNNAMED),
    ],
}


@pytest.mark.parametrize(
    ("exercise_id", "right", "wrong", "diagnosis"),
    [
        pytest.param(exercise_id, *slip, id=f"{exercise_id}-{number}")
        for exercise_id, slips in SLIPS.items()
        for number, slip in enumerate(slips)
    ],
)
def test_it_is_rejected_for_the_right_reason(exercise_id, right, wrong, diagnosis):
    assignment, name = exercise_id.split(".")
    solution = code_cells(assignment)[f"{name}_answer"]
    assert right in solution, "the worked solution has changed: bring this slip up to date"
    notebook = run_cells(assignment, [])
    exec(solution.replace(right, wrong), notebook)
    with pytest.raises(CheckFailed) as failure:
        erm.check(exercise_id, notebook[name])
    message = " ".join(str(failure.value).split())
    if diagnosis is UNNAMED:
        assert "Likely mistake" not in message
    else:
        assert diagnosis in message.partition("Likely mistake")[2], message


def test_every_check_names_some_mistakes():
    assert {name for name, slips in SLIPS.items() if any(s[2] for s in slips)} == set(CHECKS)
