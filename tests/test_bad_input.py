"""Every way in refuses the same bad input, in the same words."""

import numpy as np
import pandas as pd
import pytest

import ermlib as erm

FITS = {
    "least_squares": lambda X, y, lam: erm.least_squares(X, y),
    "ridge_regression": erm.ridge_regression,
    "rerm": erm.rerm,
    "regularization_path": lambda X, y, lam: erm.regularization_path(X, y, [1, lam]),
    "LinearPredictor": lambda U, y, lam: erm.LinearPredictor(lam).fit(U, y),
    "search_lambda": lambda U, y, lam: erm.search_lambda(U, y, [1, lam], cv=2),
}
U = pd.DataFrame({"age": [30.0, 41, 52, 63], "bmi": [20.0, 27, 22, 31]}, index=list("pqrs"))
y = pd.Series([1.0, 3, 2, 5], index=U.index, name="score")


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize(
    ("inputs", "outcomes", "message"),
    [
        (U.assign(bmi=[20, np.nan, 22, np.nan]), y, "NaN.*column 'bmi', rows 'q', 's'.*Fill"),
        (U.assign(age=[30, 41, np.inf, 63]), y, "infinity.*column 'age', rows 'r'"),
        (U.assign(age=pd.array([30, None, 52, 63], "Int64")), y, "NaN.*column 'age', rows 'q'"),
        (U, y.where(y < 5), "[yY] has NaN.*column 'score', rows 's'"),
        (U.assign(town=list("abab")), y, "text.*column 'town'.*get_dummies"),
        (U.assign(day=pd.date_range("2020", periods=4)), y, "dates.*column 'day'"),
        ([[1, 2], [3, "n/a"], [5, 6], [7, 8]], y, "text.*column 1, rows 1.*'n/a'"),
        (np.ma.masked_greater(U.to_numpy(), 60), y, "NaN.*column 0, rows 3"),
        (U[:0], y[:0], "no rows"),
        (U, y[:3], "4 rows but [yY] has 3"),
        (U["age"], y, "must be 2-D"),
        ([[1, 2], [3], [5, 6], [7, 8]], y, "differ in length"),
        (U, y[::-1], "same row labels in a different order"),
    ],
)
def test_bad_data(fit, inputs, outcomes, message):
    with pytest.raises(ValueError, match=message):
        FITS[fit](inputs, outcomes, 0.1)


@pytest.mark.parametrize("fit", [name for name in FITS if name != "least_squares"])
@pytest.mark.parametrize("lam", [-1, np.nan, np.inf, "0.3", None])
def test_bad_lambda(fit, lam):
    with pytest.raises(ValueError, match="lam.*finite number, not negative"):
        FITS[fit](U, y, lam)


@pytest.mark.parametrize("fit", [erm.regularization_path, erm.search_lambda])
@pytest.mark.parametrize("lams", [[], 0.3])
def test_bad_grid(fit, lams):
    with pytest.raises(ValueError, match="lams is empty or not a list"):
        fit(U, y, lams)


@pytest.mark.parametrize("fit", [erm.ridge_regression, erm.rerm])
def test_a_constant_feature_must_be_there(fit):
    with pytest.raises(ValueError, match="first column of ones"):
        fit(U, y, 1, constant_feature=True)


def test_a_regularizer_must_be_one_of_ours():
    with pytest.raises(TypeError, match="erm.regularizers.ridge or .l1"):
        erm.rerm(U, y, 1, regularizer="l1")


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("order", "CF")
def test_inputs_are_never_changed(fit, order):
    inputs, outcomes = np.array(U, order=order), np.array(y)
    FITS[fit](inputs, outcomes, 0.1)
    assert np.array_equal(inputs, U) and np.array_equal(outcomes, y)
