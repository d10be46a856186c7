"""Sliders that neither lag nor flicker, and that leave a plain figure where there is no kernel."""

import html
import inspect
import itertools
import math
import os
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output
from traitlets import Unicode

from ermlib import plots

STATES_DRAWN_AHEAD = 30


@dataclass(frozen=True)
class _Frame:
    png: str  # in base 64
    alt: str
    printed: str


def slider(draw: Callable[..., Any], **ranges: Any) -> None:
    """Show the figure that `draw` makes, with a slider for each of the named arguments.

    A range is a list of values, or a tuple (low, high) or (low, high, step). A slider starts at
    `draw`'s default for that argument, or else in the middle. With up to 30 states in all, each
    is drawn ahead. If ERMLIB_STATIC_SLIDERS is set, only the starting figure is shown.
    """
    if not ranges:
        raise ValueError("name at least one range: slider(draw, lam=[0.1, 1, 10])")
    options = {name: _values(name, values) for name, values in ranges.items()}
    start = tuple(_starting_index(draw, name, values) for name, values in options.items())

    def draw_state(state: tuple[int, ...]) -> None:
        chosen = {name: options[name][i] for name, i in zip(options, state, strict=True)}
        open_before = set(plt.get_fignums())
        draw(**chosen)
        if set(plt.get_fignums()) - open_before:  # draw left the showing to us
            plots.show("Figure for " + ", ".join(f"{k} = {v}" for k, v in chosen.items()))

    if os.environ.get("ERMLIB_STATIC_SLIDERS") or get_ipython() is None:
        draw_state(start)
        return

    frame = cache(lambda state: _capture(draw_state, state))
    draw_ahead = math.prod(map(len, options.values())) <= STATES_DRAWN_AHEAD
    _display_controls(options, start, frame, follow_drag=draw_ahead)
    if draw_ahead:
        for state in itertools.product(*(range(len(values)) for values in options.values())):
            frame(state)


def _capture(draw_state: Callable[[tuple[int, ...]], None], state: tuple[int, ...]) -> _Frame:
    with capture_output() as captured:
        draw_state(state)
    figures = [output.data for output in captured.outputs if "image/png" in output.data]
    if len(figures) != 1:
        raise ValueError(f"draw must make one figure, not {len(figures)}: use subplots for several")
    return _Frame(
        figures[0]["image/png"], figures[0]["text/plain"], captured.stdout + captured.stderr
    )


def _display_controls(
    options: dict[str, list[Any]],
    start: tuple[int, ...],
    frame: Callable[[tuple[int, ...]], _Frame],
    follow_drag: bool,
) -> None:
    sliders = [
        widgets.SelectionSlider(
            options=[(_label(value), i) for i, value in enumerate(values)],
            index=index,
            description=name,
            continuous_update=follow_drag,
            layout={"width": "600px", "max_width": "95%"},
            style={"description_width": "initial"},
        )
        for (name, values), index in zip(options.items(), start, strict=True)
    ]
    # Swapping one image's bytes does not flicker, as clearing and redrawing an output does.
    image = widgets.Image(format="png", layout={"max_width": "100%", "align_self": "flex-start"})
    # ipywidgets fails to draw an image that has a tooltip but no description.
    image.add_traits(description=Unicode().tag(sync=True))
    text = widgets.HTML()

    def update(_: Any = None) -> None:
        current = frame(tuple(control.index for control in sliders))
        image.value, image.tooltip = b64decode(current.png), current.alt
        text.value = current.printed and f"<pre>{html.escape(current.printed)}</pre>"

    update()
    for control in sliders:
        control.observe(update, "index")
    first = frame(start)
    # The picture beside the widget is for whatever shows the saved notebook without a kernel.
    bundle = widgets.VBox([*sliders, image, text])._repr_mimebundle_()
    bundle |= {"image/png": first.png, "text/plain": first.alt}
    display(bundle, metadata={"image/png": {"alt": first.alt}, "alt": first.alt}, raw=True)


def _values(name: str, values: Any) -> list[Any]:
    if isinstance(values, tuple) and len(values) in (2, 3) and all(map(_is_number, values)):
        low, high = values[:2]
        whole = all(isinstance(value, Integral) for value in values)
        step = values[2] if len(values) == 3 else 1 if whole else (high - low) / 20
        if not (low < high and step > 0):
            raise ValueError(
                f"{name}={values} must be (low, high, step > 0); for values use a list"
            )
        return [low + i * step for i in range(int((high - low) / step + 1e-9) + 1)]
    if isinstance(values, str) or not np.iterable(values) or not (values := list(values)):
        raise ValueError(f"{name} needs a list of values, or a tuple (low, high, step)")
    return values


def _starting_index(draw: Callable[..., Any], name: str, values: list[Any]) -> int:
    parameter = inspect.signature(draw).parameters.get(name)
    default = inspect.Parameter.empty if parameter is None else parameter.default
    if _is_number(default) and all(map(_is_number, values)):
        return int(np.argmin([abs(value - default) for value in values]))
    return values.index(default) if default in values else len(values) // 2


def _is_number(value: Any) -> bool:
    return isinstance(value, Real)


def _label(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
