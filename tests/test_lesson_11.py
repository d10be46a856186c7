"""Lesson 11 is a template: with only its path and target changed, it runs on other files."""

import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

import ermlib as erm
from ermlib.locations import COURSE_ROOT

pytestmark = pytest.mark.filterwarnings("error")

LESSON = COURSE_ROOT / "notebooks" / "11_your_own_data.ipynb"


@pytest.fixture
def run_lesson(tmp_path, monkeypatch):
    def draw(alt):
        plt.gcf().canvas.draw()
        plt.close()

    def run(table, target, name="mine.csv", **csv_options):
        """Save the table, run the lesson's cells on that file, and return their variables."""
        if name.endswith(".xlsx"):
            table.to_excel(name, index=False)
        else:
            table.to_csv(name, index=False, **csv_options)
        cells = [c.source for c in nbformat.read(LESSON, 4).cells if c.cell_type == "code"]
        [at] = [i for i, source in enumerate(cells) if "flats.csv" in source]
        cells[at] = re.sub(r"path = .*\ntarget = .*", f"path = {name!r}\n{target = }", cells[at])
        variables = {}
        with plt.rc_context():
            for source in cells:
                exec(source, variables)
        return variables

    plt.switch_backend("agg")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(erm.plots, "show", draw)
    return run


def rmse_on_test_rows(lesson):
    return np.sqrt(np.mean((lesson["y_hat"] - lesson["y_test"]) ** 2))


def used_cars(n=600):
    """Text, gaps and useless columns. The price has noise of standard deviation 500."""
    rng = np.random.default_rng(0)
    make, age = rng.choice(["Alder", "Birch", "Cèdre"], n), rng.uniform(0, 15, n).round(1)
    sunroof = rng.random(n) < 0.3
    price = 20_000 - 900 * age + 4000 * (make == "Birch") + 2000 * sunroof + rng.normal(0, 500, n)
    return pd.DataFrame(
        {
            "plate": [f"AB-{i}" for i in range(n)],
            "sold": pd.date_range("2020-01-01", periods=n),
            "make": np.where(rng.random(n) < 0.2, np.char.upper(make), make),
            "age": age,
            "sunroof size": np.where(sunroof, 0.5, np.nan),  # only its gaps say anything
            "colour": rng.choice(["red", "grey", None], n),
            "owners": np.where(rng.random(n) < 0.2, np.nan, rng.integers(1, 5, n)),
            "wheels": 4,
            "remarks": np.nan,
            "Price ($)": np.where(np.arange(n) % 100 == 0, np.nan, price.round()),
        }
    )


def test_workbook_with_text_and_gaps(run_lesson, capsys):
    lesson = run_lesson(used_cars(), "price ($)", "cars.xlsx")
    assert 400 < rmse_on_test_rows(lesson) < 600
    assert lesson["levels"]["make"] == ["alder", "birch", "cèdre"]
    assert lesson["levels"]["plate"] == []
    assert "[2, 102, 202, 302, 402, 502]" in capsys.readouterr().out


def test_more_columns_than_rows(run_lesson):
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(60, 3))
    genes = causes @ rng.normal(size=(3, 500)) + rng.normal(size=(60, 500))
    table = pd.DataFrame(genes).add_prefix("gene ")
    table.insert(0, "growth", causes @ [3, -2, 1] + rng.normal(0, 0.5, 60))
    lesson = run_lesson(table, "growth", "genes.tsv", sep="\t")
    assert lesson["X_train"].shape == (48, 500)
    assert rmse_on_test_rows(lesson) < 1.2  # the noise is 0.5, and a constant scores 3.8


def test_100_000_rows(run_lesson):
    rng, n = np.random.default_rng(0), 100_000
    table = pd.DataFrame(rng.normal(size=(n, 4)).round(4), columns=list("abcd"))
    table["shift"] = rng.choice(["day", "night"], n)
    table["load"] = 2 * table["a"] - table["b"] + (table["shift"] == "day") + rng.normal(size=n)
    lesson = run_lesson(table, "load", sep=";", decimal=",", encoding="utf-16")
    assert len(lesson["y_train"]) + len(lesson["y_test"]) == n
    assert rmse_on_test_rows(lesson) == pytest.approx(1, abs=0.02)
    assert lesson["search"].predictor.coef_[:4] == pytest.approx([2, -1, 0, 0], abs=0.02)


def test_nothing_is_learned_from_test_rows(run_lesson):
    cars = used_cars(100)
    before = run_lesson(cars, "Price ($)")
    test_rows = before["y_test"].index - 2  # the header is row 1
    cars.loc[test_rows, ["owners", "remarks", "Price ($)"]] = 1e6
    cars.loc[test_rows, ["age", "make"]] = np.nan, "Douglas"
    after = run_lesson(cars, "Price ($)")
    pd.testing.assert_frame_equal(after["X_train"], before["X_train"])
    assert after["search"].predictor.theta_ == pytest.approx(before["search"].predictor.theta_)
    assert rmse_on_test_rows(after) > 100 * rmse_on_test_rows(before)


def test_stray_words_become_gaps(run_lesson):
    cars = used_cars(100).astype({"age": object, "Price ($)": object})
    cars.loc[1:10, "age"], cars.loc[11, "age"], cars.loc[12, "Price ($)"] = "old", np.inf, "ask"
    with pytest.warns(UserWarning, match="holds numbers, but also"):
        lesson = run_lesson(cars, "Price ($)")
    assert lesson["mend"](lesson["U"])["age is missing"].sum() == 11
    assert len(lesson["y"]) == 98


def test_ten_rows_of_text_alone(run_lesson):
    table = pd.DataFrame({"size": ["small", "large"] * 5, "cost": [1.0, 5.0] * 5})
    assert rmse_on_test_rows(run_lesson(table, "cost")) < 0.01


def test_useless_inputs_show_no_gain(run_lesson, capsys):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 6)), columns=list("abcdey"))
    run_lesson(noise, "y")
    assert "no clear gain" in capsys.readouterr().out


def test_a_text_target_is_refused(run_lesson):
    with pytest.raises(ValueError, match="'make' must be a column of at least 10 numbers"):
        run_lesson(used_cars(30), "make")
