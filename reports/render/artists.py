"""One series on matplotlib axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from shrinklab.reports.model.document import (
    INK,
    Annotation,
    Bars,
    Heat,
    Labelled,
    Line,
    Points,
    Polygon,
    Reference,
    Series,
)
from shrinklab.reports.model.text import plain

_DASHES = {
    "solid": "-",
    "dashed": (0, (3.5, 1.8)),
    "dotted": (0, (1, 1.4)),
    "dashdot": (0, (5, 1.4, 1, 1.4)),
    "longdash": (0, (8, 2)),
}
_SIDES: dict[str, dict[str, Any]] = {
    "left": {"xytext": (-4, 0), "ha": "right", "va": "center"},
    "right": {"xytext": (4, 0), "ha": "left", "va": "center"},
    "above": {"xytext": (0, 4), "ha": "center", "va": "bottom"},
    "below": {"xytext": (0, -4), "ha": "center", "va": "top"},
    "centre": {"xytext": (0, 0), "ha": "center", "va": "center_baseline", "fontsize": 7},
}


def legend_handle(series: Labelled) -> Artist:
    """A sample of the series, with no data."""
    return Patch(**_fill(series)) if isinstance(series, Bars | Polygon) else Line2D([], [], **_stroke(series))


def _stroke(series: Line | Points | Reference) -> dict[str, Any]:
    """The properties of a series' line and markers, in a panel and in the legend."""
    if isinstance(series, Points):
        face = "none" if series.hollow else series.colour
        marker = {"marker": series.marker, "markersize": series.size, "markerfacecolor": face}
        return {"color": series.colour, "linestyle": "none", "alpha": series.opacity, **marker}
    line = {"color": series.colour, "linestyle": _DASHES[series.dash]}
    if isinstance(series, Reference):
        return {**line, "linewidth": 1.0}
    marker = {"marker": series.marker or "none", "markersize": 3.8}
    return {**line, **marker, "linewidth": series.width, "markevery": series.marker_every}


def _fill(series: Bars | Polygon) -> dict[str, Any]:
    """The colours of a filled series, in a panel and in the legend."""
    if isinstance(series, Bars):
        hatch = {"hatch": series.hatch, "hatchcolor": INK, "hatch_linewidth": 0.4} if series.hatch else {}
        return {"facecolor": series.colour, "edgecolor": "none", **hatch}
    return {"facecolor": (series.colour, series.opacity), "edgecolor": series.colour if series.outline else "none"}


def draw(axes: Axes, series: Series) -> None:
    """Add the series to axes whose scales are set. Values that are not finite are left out."""
    match series:
        case Line():
            x, y = _finite(series.x), _finite(series.y)
            axes.add_line(Line2D(x, y, **_stroke(series)))
            if series.se:
                _band(axes, x, y, 2 * _finite(series.se), series.colour)
        case Points():
            x, y = _finite(series.x), _finite(series.y)
            _whiskers(axes, x, y, series.x_se, series.colour, horizontal=True)
            _whiskers(axes, x, y, series.y_se, series.colour, horizontal=False)
            axes.add_line(Line2D(x, y, **_stroke(series), zorder=3))
        case Bars() if series.positions:
            _bars(axes, series)
        case Polygon() if series.x:
            axes.fill(series.x, series.y, **_fill(series), linewidth=1.0)
        case Reference() if np.isfinite(series.value):
            (axes.axvline if series.axis == "x" else axes.axhline)(series.value, **_stroke(series), zorder=1.5)
        case Heat():
            _heat(axes, series)
        case Annotation():
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1} if series.boxed else None
            style = {"color": series.colour, "fontsize": 8, "bbox": box, **_SIDES[series.side]}
            axes.annotate(plain(series.text), (series.x, series.y), textcoords="offset points", **style)


def _heat(axes: Axes, heat: Heat) -> None:
    """In colours that darken steadily, in grey too."""
    values = np.array([_finite(row) for row in heat.values])
    norm = (LogNorm if heat.scale.log else Normalize)(*heat.scale.limits)
    y, x = (np.arange(count + 1) - 0.5 for count in values.shape)
    axes.pcolormesh(x, y, values, norm=norm, cmap="viridis_r", edgecolors="face", linewidth=0.2)
    for (row, column), value in np.ndenumerate(values):
        if text := heat.texts[row][column]:
            is_dark = not np.isnan(value) and norm(value) > 0.5
            draw(axes, Annotation(column, row, text, "#FFFFFF" if is_dark else "#000000", "centre"))


def _finite(values: Sequence[float]) -> NDArray[np.float64]:
    array = np.array(values, dtype=float)
    return np.where(np.isfinite(array), array, np.nan)


def _band(axes: Axes, x: NDArray, y: NDArray, half_width: NDArray, colour: str) -> None:
    low = y - half_width
    if axes.get_yscale() == "log":
        low = np.where(y > 0, np.maximum(low, y / 10), np.nan)
    axes.fill_between(x, low, y + half_width, facecolor=colour, alpha=0.16, linewidth=0)


def _whiskers(axes: Axes, x: NDArray, y: NDArray, se: Sequence[float], colour: str, horizontal: bool) -> None:
    """All of them as one broken line."""
    if not se:
        return
    along, across = (x, y) if horizontal else (y, x)
    ends = along[:, None] + np.outer(_finite(se), [-2, 2, np.nan])
    if (axes.get_xscale() if horizontal else axes.get_yscale()) == "log":
        ends = np.maximum(ends, along[:, None] / 10)
    line = (ends.ravel(), np.repeat(across, 3))
    axes.add_line(Line2D(*(line if horizontal else line[::-1]), color=colour, linewidth=1.0))


def _bars(axes: Axes, bars: Bars) -> None:
    middle, lengths, base = _finite(bars.positions), _finite(bars.lengths), _finite(bars.base or [0])
    (axes.barh if bars.horizontal else axes.bar)(middle, lengths, bars.width, base, **_fill(bars))
    end = base + lengths
    x, y = (end, middle) if bars.horizontal else (middle, end)
    _whiskers(axes, x, y, bars.se, INK, bars.horizontal)
