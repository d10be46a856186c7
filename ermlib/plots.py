"""The course's figure style, and the few figures that lessons repeat."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ermlib._validation import Array, as_lams

__all__ = [
    "TRAIN",
    "VALIDATION",
    "folds",
    "regularization_path",
    "risk_vs_sensitivity",
    "show",
    "use_style",
    "validation_curve",
]

# Keywords for ax.plot.
TRAIN: dict[str, Any] = {"color": "#0072B2", "linestyle": "-", "label": "training"}
VALIDATION: dict[str, Any] = {"color": "#D62728", "linestyle": "--", "label": "validation"}


def use_style() -> None:
    """Give every later figure large text and colours that suit colour-blind readers."""
    plt.style.use(Path(__file__).with_name("course.mplstyle"))


def show(alt: str) -> None:
    """Display the current figure, with `alt` as its text for readers who cannot see it."""
    if not plt.get_fignums():
        raise ValueError("there is no figure to show: draw it in the same cell, before show()")
    if get_ipython() is None:
        plt.show()
        return
    figure, png = plt.gcf(), BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    plt.close(figure)
    display(
        {"image/png": b64encode(png.getvalue()).decode(), "text/plain": alt},
        metadata={"image/png": {"alt": alt}, "alt": alt},
        raw=True,
    )


def risk_vs_sensitivity(sensitivities: Any, risks: Any, *, ax: Axes | None = None) -> Axes:
    """The trade-off along a path: one r(θ) and one training risk for each λ."""
    ax = ax or plt.subplots()[1]
    ax.plot(sensitivities, risks, **TRAIN)
    ax.set(xlabel="sensitivity r(θ)", ylabel="empirical risk")
    return ax


def regularization_path(
    lams: Any, thetas: Any, names: Iterable[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """Each component of θ against λ. `thetas` has one θ per λ; `names` makes a legend."""
    lams, order = _sorted_lams(lams)
    paths = _along_lams(np.asarray(thetas).T, lams, "thetas").reshape(-1, len(lams))
    labels = [None] * len(paths) if names is None else [str(name) for name in names]
    if len(labels) != len(paths):
        raise ValueError(f"θ has {len(paths)} components but there are {len(labels)} names")
    ax = _lambda_axes(ax, lams)
    colors = plt.rcParams["axes.prop_cycle"].by_key()["color"]
    for j, (path, label) in enumerate(zip(paths, labels, strict=True)):
        style = ("-", "--", ":", "-.")[j // len(colors) % 4]
        ax.plot(lams, path[order], color=colors[j % len(colors)], linestyle=style, label=label)
    ax.set_ylabel("components of θ")
    if names is not None:
        columns = 1 + (len(labels) - 1) // 11
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), ncols=columns, labelspacing=0.25)
    return ax


def validation_curve(
    lams: Any, train_risks: Any, validation_risks: Any, *, ax: Axes | None = None
) -> Axes:
    """Training and validation risk against λ.

    Risks of shape folds × λ are averaged, with a band of one standard error for validation.
    """
    lams, order = _sorted_lams(lams)
    train = _along_lams(train_risks, lams, "train_risks")[:, order]
    validation = _along_lams(validation_risks, lams, "validation_risks")[:, order]
    ax = _lambda_axes(ax, lams)
    mean = validation.mean(axis=0)
    ax.plot(lams, train.mean(axis=0), **TRAIN)
    ax.plot(lams, mean, **VALIDATION)
    if len(validation) > 1:
        with np.errstate(invalid="ignore"):  # an infinite risk leaves a gap
            error = validation.std(axis=0, ddof=1) / np.sqrt(len(validation))
            band = {"color": VALIDATION["color"], "alpha": 0.15, "label": "± 1 standard error"}
            ax.fill_between(lams, mean - error, mean + error, linewidth=0, **band)
    ax.set_ylabel("risk")
    ax.legend()
    return ax


def folds(pairs: Iterable[Sequence[Any]], *, ax: Axes | None = None) -> Axes:
    """Which rows train and which validate, for each (train, validation) pair of row positions."""
    ax = ax or plt.subplots()[1]
    for k, pair in enumerate(pairs, start=1):
        for rows, style, hatch in zip(pair, (TRAIN, VALIDATION), (None, "//"), strict=True):
            ax.broken_barh(
                [(row - 0.5, 1) for row in rows],
                (k - 0.4, 0.8),
                facecolor=style["color"],
                hatch=hatch,
                edgecolor="white",
                linewidth=0.5 if sum(map(len, pair)) <= 60 else 0,
                label=style["label"] if k == 1 else None,
            )
    ax.set(xlabel="row of the data", ylabel="fold")
    ax.margins(0.01)
    ax.yaxis.set_inverted(True)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return ax


def _sorted_lams(lams: Any) -> tuple[Array, Any]:
    order = np.argsort(as_lams(lams))
    return as_lams(lams)[order], order


def _along_lams(values: Any, lams: Array, name: str) -> Array:
    table = np.atleast_2d(np.asarray(values, dtype=np.float64))
    if table.shape[-1] != len(lams):
        raise ValueError(f"{name} covers {table.shape[-1]} values of λ, but lams has {len(lams)}")
    return table


def _lambda_axes(ax: Axes | None, lams: Array) -> Axes:
    ax = ax or plt.subplots()[1]
    if lams[0] > 0:
        ax.set_xscale("log")
    elif lams[-1] > 0:  # a log axis has no place for λ = 0
        ax.set_xscale("symlog", linthresh=lams[lams > 0][0])
    ax.minorticks_off()
    ax.set_xlabel("λ")
    return ax
