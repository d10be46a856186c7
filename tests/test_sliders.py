"""Sliders, in a real kernel. tests/browser drags them in JupyterLab."""

import nbformat
import pytest

import ermlib as erm
from ermlib.course.notebooks import run_notebook

SET_UP = """
import os
import ipywidgets, matplotlib.pyplot as plt
import ermlib as erm

calls = []
def draw(k=2):
    calls.append(k)
    plt.subplots(figsize=(1, 1))[1].plot([0, k], [0, 1])
    erm.plots.show(f"slope {k}")

def newest(kind):
    return [w for w in ipywidgets.widget._instances.values() if isinstance(w, kind)][-1]
"""
CELLS = {
    "set-up": SET_UP,
    "static": "erm.slider(draw, k=[1, 2, 3, 4])",
    "static calls": "print(calls); calls.clear(); del os.environ['ERMLIB_STATIC_SLIDERS']",
    "live": "erm.slider(draw, k=(1, 4))",
    "drag": """
ahead, before = sorted(calls), bytes(newest(ipywidgets.Image).value)
newest(ipywidgets.SelectionSlider).index = 3
image = newest(ipywidgets.Image)
print(ahead, len(calls), image.tooltip, bytes(image.value) != before)
""",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    run_notebook(notebook, tmp_path_factory.mktemp("sliders"))
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def test_a_stored_slider_is_a_plain_figure_of_its_default(outputs):
    (figure,) = outputs["static"]
    assert set(figure.data) == {"image/png", "text/plain"}
    assert figure.metadata["image/png"]["alt"] == "slope 2"
    assert outputs["static calls"][0].text == "[2]\n"


def test_a_live_slider_carries_the_same_figure_for_readers_without_a_kernel(outputs):
    (widget,) = outputs["live"]
    assert "application/vnd.jupyter.widget-view+json" in widget.data
    assert widget.data["image/png"] == outputs["static"][0].data["image/png"]


def test_a_drag_swaps_in_a_figure_that_was_drawn_ahead(outputs):
    assert outputs["drag"][0].text == "[1, 2, 3, 4] 4 slope 4 True\n"


@pytest.mark.parametrize(
    ("ranges", "message"),
    [({}, "at least one range"), ({"k": []}, "list of values"), ({"k": (3, 1)}, "low, high")],
)
def test_a_bad_range_is_named(ranges, message):
    with pytest.raises(ValueError, match=message):
        erm.slider(lambda k: None, **ranges)
