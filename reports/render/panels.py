"""A panel as a matplotlib figure of its own, with margins worked out from its text. Lengths are in points."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import LogLocator, MaxNLocator

from shrinklab.reports.model.document import Axis, Panel
from shrinklab.reports.model.rounding import distinct_texts

from . import artists, lettering

WIDTH = 280.0
_PLOT_HEIGHT = 150.0
_TITLE_SIZE = 9.5
_EDGE = 6.0
_TICK = 6.0
_CATEGORY_ROOM = 128.0

Ticks = tuple[list[float], list[str]]


def canvas(width: float, height: float) -> Canvas:
    return Canvas(figsize=(width / 72, height / 72), dpi=72)


def title_room(panels: Sequence[Panel]) -> float:
    """The height kept for titles, the same in every panel so that their axes line up."""
    return max((lettering.height(_title(panel), _TITLE_SIZE) for panel in panels), default=0.0)


def draw_panel(panel: Panel, title_height: float) -> Canvas:
    figure = canvas(WIDTH, WIDTH)
    axes = figure.add_axes((0, 0, 1, 1))
    if panel.x.log:
        axes.set_xscale("log", nonpositive="mask")
    if panel.y.log:
        axes.set_yscale("log", nonpositive="mask")
    for series in panel.series:
        artists.draw(axes, series)
    axes.autoscale_view()
    x_limits, y_limits = _limits(panel.x, axes.get_xlim()), _limits(panel.y, axes.get_ylim(), downwards=True)

    y_ticks = _ticks(panel.y, y_limits, _CATEGORY_ROOM, count=6)
    y_label = lettering.wrap(panel.y.label, _PLOT_HEIGHT + 10)
    left = _EDGE + lettering.height(y_label) + 4 + max(map(lettering.width, y_ticks[1]), default=0) + _TICK
    width = WIDTH - left - 16
    x_ticks = _uncrowded(panel.x, x_limits, width)
    x_label = lettering.wrap(panel.x.label, width + 20)
    bottom = _EDGE + lettering.height(x_label) + 4 + max(map(lettering.height, x_ticks[1]), default=0) + _TICK

    height = _PLOT_HEIGHT
    if panel.y.categories:
        height = max(40, len(y_ticks[1]) * (max(map(lettering.height, y_ticks[1])) + 5))
    elif panel.equal_aspect:
        shape = abs((y_limits[1] - y_limits[0]) / (x_limits[1] - x_limits[0]))
        width, height = (width, width * shape) if shape <= 1 else (width / shape, width)
    total = bottom + height + title_height + 2 * _EDGE + 2

    figure.set_size_inches(WIDTH / 72, total / 72)
    axes.set_position((left / WIDTH, bottom / total, width / WIDTH, height / total))
    _dress(axes, panel, x_ticks, y_ticks)
    axes.set(xlim=x_limits, ylim=y_limits)
    title_x = _EDGE if lettering.width(_title(panel), _TITLE_SIZE) * 1.15 > WIDTH - left else left
    figure.text(title_x / WIDTH, 1 - _EDGE / total, _title(panel), size=_TITLE_SIZE, weight="bold", va="top")
    figure.text((left + width / 2) / WIDTH, _EDGE / total, x_label, ha="center", va="bottom")
    middle = (bottom + height / 2) / total
    figure.text(_EDGE / WIDTH, middle, y_label, ha="center", va="top", rotation=90, rotation_mode="anchor")
    return figure


def _title(panel: Panel) -> str:
    return lettering.wrap(panel.title, (WIDTH - 2 * _EDGE) / 1.15, _TITLE_SIZE)  # bold is that much wider


def _limits(axis: Axis, of_data: tuple[float, float], downwards: bool = False) -> tuple[float, float]:
    low, high = (-0.6, len(axis.categories) - 0.4) if axis.categories else of_data
    low, high = (
        given if given is not None and math.isfinite(given) else found
        for given, found in zip(axis.limits, (low, high), strict=True)
    )
    return (high, low) if axis.reverse != (downwards and bool(axis.categories)) else (low, high)


def _ticks(axis: Axis, limits: tuple[float, float], room: float, count: int) -> Ticks:
    """At most about `count` ticks, unless the axis gives its own. `room` is the width for a category's name."""
    if axis.categories:
        return list(range(len(axis.categories))), [lettering.wrap(name, room) for name in axis.categories]
    low, high = sorted(limits)
    if axis.ticks:
        found = list(axis.ticks[:: math.ceil(len(axis.ticks) / (count + 3))])
    elif axis.log and high > 8 * low:
        subs = (1,) if high > 10 ** (count / 2) * low else (1, 3) if high > 40 * low else (1, 2, 5)
        found = list(LogLocator(subs=subs, numticks=count + 1 if subs == (1,) else 99).tick_values(low, high))
    else:
        found = list(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high))
    slack = 0 if axis.log else (high - low) * 1e-9
    values = [0.0 if abs(value) < slack else float(f"{value:.14g}") for value in found]
    values = [value for value in values if low - slack <= value <= high + slack]
    texts = [f"{value:g}".replace("e+0", "e").replace("e+", "e") if abs(value) >= 1e6 else "" for value in values]
    return values, [
        (short or text).replace("-", "−") for short, text in zip(texts, distinct_texts(values), strict=True)
    ]


def _uncrowded(axis: Axis, limits: tuple[float, float], width: float) -> Ticks:
    """Ticks for the horizontal axis, without the numbers that would touch their neighbour or the panel's edge."""
    values, texts = _ticks(axis, limits, width / max(1, len(axis.categories)) - 3, count=6 if width > 180 else 4)
    if axis.categories:
        return values, texts
    scale = math.log if axis.log else float
    start, end = map(scale, limits)
    places = [width * (scale(value) - start) / (end - start) for value in values]
    kept: Ticks = ([], [])
    taken = -math.inf
    for place, value, text in sorted(zip(places, values, texts, strict=True)):
        half = lettering.width(text) / 2
        if place - half > taken + 4 and place + half < width + 16:
            taken = place + half
            kept[0].append(value)
            kept[1].append(text)
    return kept


def _dress(axes: Axes, panel: Panel, x_ticks: Ticks, y_ticks: Ticks) -> None:
    axes.minorticks_off()
    axes.set_xticks(*x_ticks)
    axes.set_yticks(*y_ticks)
    if not panel.equal_aspect:
        axes.grid(axis="x" if panel.y.categories else "y")
    if panel.y.categories:
        axes.tick_params(axis="y", length=0, pad=5)
    # Placing the axes' own, empty, labels and title would measure every tick again.
    axes.xaxis.set_label_coords(0.5, 0)
    axes.yaxis.set_label_coords(0, 0.5)
