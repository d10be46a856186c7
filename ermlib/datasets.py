"""The course's two data sets. data/README.md gives their sources and columns."""

import pandas as pd

from ermlib.locations import COURSE_ROOT


def load_diabetes() -> tuple[pd.DataFrame, pd.Series]:
    """Ten measurements of 442 patients in raw units, and their disease progression a year on."""
    return _load("diabetes.csv", "progression")


def load_salaries() -> tuple[pd.DataFrame, pd.Series]:
    """The ages of five people, and their yearly salaries."""
    return _load("salaries.csv", "salary")


def _load(file_name: str, target: str) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.read_csv(COURSE_ROOT / "data" / file_name, dtype=float)
    return table.drop(columns=target), table[target]
