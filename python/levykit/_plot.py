"""Draws the figures that the library describes, with matplotlib."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._core import InputError


def plot(figures: list[dict[str, Any]], name: str | None, axes: Any) -> Any:
    """Draws all `figures`, or those called `name`, on `axes` or on a new matplotlib figure, which is returned."""
    try:
        import matplotlib.pyplot as plt
    except ImportError as error:
        raise ImportError("plot needs matplotlib: pip install matplotlib") from error

    if not figures:
        raise InputError("this result has nothing to draw")
    names = list(dict.fromkeys(figure["name"] for figure in figures))
    figures = [figure for figure in figures if name in (None, figure["name"])]
    if not figures:
        raise InputError(f"there is no figure {name!r}; the figures are {', '.join(names)}")
    if axes is None:
        rows = _rows(figures)
        size = (11 if len(figures) > 1 or figures[0]["wide"] else 7, 3.6 * len(rows) + 0.6)
        panels = plt.figure(figsize=size, layout="constrained").subplot_mosaic(rows)
        axes = [panels[str(index)] for index in range(len(figures))]
    axes = np.ravel(axes)
    if len(axes) != len(figures):
        raise InputError(f"there are {len(figures)} figures to draw and {len(axes)} axes")
    for figure, panel in zip(figures, axes, strict=True):
        _draw(figure, panel)
    return axes[0].figure


def _rows(figures: list[dict[str, Any]]) -> Any:
    rows: list[list[str]] = []
    for index, figure in enumerate(figures):
        if figure["wide"]:
            rows.append([str(index)] * 2)
        elif rows and len(rows[-1]) == 1:
            rows[-1].append(str(index))
        else:
            rows.append([str(index)])
    return [row if len(row) == 2 else row * 2 for row in rows]


def _text(text: str) -> str:
    """Matplotlib would read what stands between two dollar signs as mathematics."""
    return text.replace("$", r"\$")


def _placed(numbers: Any, axis: dict[str, Any]) -> Any:
    numbers = np.array(numbers, np.float64)
    numbers[~np.isfinite(numbers) | ((numbers <= 0) & (axis["scale"] == "log"))] = np.nan
    return (numbers * 1e3).astype("M8[ms]") if axis["scale"] == "time" else numbers


def _draw(figure: dict[str, Any], panel: Any) -> None:
    for order, curve in enumerate(figure["curves"]):
        x, y = _placed(curve["x"], figure["x"]), _placed(curve["y"], figure["y"])
        look = {"color": curve["colour"], "label": _text(curve["label"]) or None, "zorder": 2 + order / 100}
        match curve["style"]:
            case "shade":
                panel.axvspan(*x, alpha=0.11, linewidth=0, **look)
            case "band":
                panel.fill_between(x, y, _placed(curve["upper"], figure["y"]), alpha=0.19, linewidth=0, **look)
            case "bars":
                panel.barh(y, x, height=0.5, **look)
            case "ring":
                panel.plot(x, y, "o", markersize=10, markerfacecolor="none", **look)
            case "points":
                panel.plot(x, y, "o", markersize=2.5 if len(x) > 150 else 4, markeredgewidth=0, **look)
            case style:
                panel.plot(x, y, "--" if style == "dashed" else "-", linewidth=0.7 if len(x) > 300 else 1.5, **look)
    _set_axis(panel, "x", figure["x"])
    _set_axis(panel, "y", figure["y"])
    panel.set_title(_text(figure["title"]), loc="left", fontsize="medium", fontweight="bold")
    panel.spines[["top", "right"]].set_visible(False)
    panel.grid(color="#eceff3")
    panel.set_axisbelow(True)
    if any(curve["label"] for curve in figure["curves"]):
        panel.legend(fontsize="small", framealpha=0.8, edgecolor="none")


def _set_axis(panel: Any, letter: str, axis: dict[str, Any]) -> None:
    from matplotlib import dates, ticker

    ruler = getattr(panel, f"{letter}axis")
    ruler.set_label_text(_text(axis["label"]))
    if axis["scale"] == "log":
        panel.set(**{f"{letter}scale": "log"})
    if len(axis["limits"]):
        panel.set(**{f"{letter}lim": _placed(axis["limits"], axis)})
    if axis["categories"]:
        ruler.set_ticks(range(len(axis["categories"])), [_text(name) for name in axis["categories"]])
        ruler.set_inverted(True)
    elif axis["scale"] == "time":
        ruler.set_major_formatter(dates.ConciseDateFormatter(ruler.get_major_locator()))  # type: ignore[no-untyped-call]
    elif axis["scale"] == "log" or axis["percent"]:
        low, high = sorted(ruler.get_view_interval())
        if axis["scale"] == "log" and high < 300 * low:
            ruler.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        ruler.set_major_formatter(lambda value, _: f"{100 * value:g}%" if axis["percent"] else f"{value:g}")
        ruler.set_minor_formatter(ticker.NullFormatter())
