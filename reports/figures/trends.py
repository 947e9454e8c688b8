"""Figures of a measure against a numeric swept key."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from shrinklab.reports.model.document import Annotation, Axis, Figure, Line, Panel, Reference, Series
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.rounding import distinct_texts
from shrinklab.reports.model.summary import Rows, Summary, is_setting
from shrinklab.reports.model.text import lowered, sentences
from shrinklab.reports.render.arrange import PARTIAL

from . import charting
from .charting import MOST_PANELS, Look

_MOST_LINES = 10
_CROWDED = 0.04


def companions(cells: Summary, rows: Rows, key: str) -> list[str]:
    """The fields that are tied to the key, value for value, as when p grows with n."""
    rows = [row for row in rows if cells.text[key][row]]
    group = ["design"] if is_setting(key) else ["estimator", "criterion"]
    return [
        field
        for field in (cells.settings if is_setting(key) else cells.methods)
        if field not in (key, *group)
        and cells.decides([*group, key], field, rows)
        and cells.decides([*group, field], key, rows)
    ]


def trend_figure(cells: Summary, rows: Rows, measure: str, key: str, most_panels: int = MOST_PANELS) -> Figure | None:
    """None if no line would have two points."""
    moving = [key, *companions(cells, rows, key)]
    line_fields = cells.telling(rows, [field for field in cells.methods if field not in moving])
    if "method" not in moving:
        line_fields = [field for field in line_fields if field in cells.naming]
    panel_fields = cells.telling(rows, [field for field in cells.settings if field not in moving])
    while len(line_fields) > 1 and len(cells.split(rows, line_fields)) > _MOST_LINES:
        panel_fields.append(line_fields.pop())
    looks = charting.looks(cells, rows, line_fields)

    rows = cells.having(measure, rows)
    groups = [cells.split(group, line_fields) for group in cells.split(rows, panel_fields)]
    groups = [lines for lines in groups if any(len(_placed(cells, line, key)) > 1 for line in lines)]
    if not groups:
        return None
    shown = charting.spread(groups, most_panels)
    y_axis = charting.measure_axis(cells, measure, ([row for line in lines for row in line] for lines in shown))
    panels = []
    for lines in shown:
        series, x_axis = _contents(cells, lines[: 2 * _MOST_LINES], measure, key, line_fields, looks)
        panels.append(Panel(series, x_axis, y_axis, cells.name(lines[0][0], panel_fields)))
    drawn = [row for lines in shown for line in lines for row in line]
    caption = sentences(
        "Bands are ±2 SE.",
        *(f"{key_label(field)} changes along the axis too." for field in moving[1:]),
        "A level line is a method without this key." * any(cells.raw[key][row] is None for row in drawn),
        "Infinite values of the key are in the tables only." * any(cells.raw[key][row] == math.inf for row in drawn),
        charting.partial_note(cells, drawn),
        charting.cap_note(len(shown), len(groups), "panels"),
        charting.cap_note(2 * _MOST_LINES, max(map(len, shown)), "methods"),
    )
    title = f"{cells.label(measure)} against {lowered(key_label(key))}"
    return Figure(f"{measure}-by-{key}", title, tuple(panels), caption)


def _placed(cells: Summary, rows: Rows, key: str) -> dict[int, float]:
    """The rows that have a place on the axis, from left to right."""
    values = cells.raw[key]
    placed = [row for row in rows if values[row] is not None and math.isfinite(values[row])]
    return {row: float(values[row]) for row in sorted(placed, key=values.__getitem__)}


def _contents(
    cells: Summary,
    lines: Sequence[Rows],
    measure: str,
    key: str,
    line_fields: Sequence[str],
    looks: dict[int, Look],
) -> tuple[tuple[Series, ...], Axis]:
    mean, se = cells.mean[measure], cells.se[measure]
    series: list[Series] = []
    places: dict[int, float] = {}
    axis, scale = key_scale(key, (value for line in lines for value in _placed(cells, line, key).values()))
    for line in lines:
        placed = {row: scale[value] for row, value in _placed(cells, line, key).items()}
        look, name = looks[line[0]], cells.name(line[0], line_fields)
        places |= placed
        if placed:
            y, y_se = tuple(mean[row] for row in placed), tuple(se[row] for row in placed)
            marker = look.marker * (len(placed) <= 12)
            series.append(Line(tuple(placed.values()), y, y_se, name, look.colour, look.dash, marker))
        for row in line:
            if cells.raw[key][row] is None:
                series.append(Reference("y", mean[row], name + PARTIAL * cells.partial[row], look.colour, look.dash))
    series += [Annotation(x, mean[row], PARTIAL, side="above") for row, x in places.items() if cells.partial[row]]
    series += charting.published_points(cells, measure, places, horizontal=False)
    return tuple(series), axis


def key_scale(key: str, numbers: Iterable[float]) -> tuple[Axis, dict[float, float]]:
    """An axis for these values of a key, and the place of each on it.

    It is logarithmic when they are spaced more like a geometric series than an arithmetic one. A few values that
    would crowd together even so, such as 0.9, 0.99 and 0.999, are spread evenly.
    """
    values = sorted(set(numbers))
    if not values:
        return Axis(key_label(key)), {}
    low, high = values[0], values[-1]
    middle = (values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2
    log = 0 < 8 * low <= high and middle < (math.sqrt(low * high) + (low + high) / 2) / 2
    round_values = len(values) <= 8 and all(float(f"{value:.4g}") == value for value in values)
    steps = [math.log(b / a) if log else b - a for a, b in pairwise(values)]
    if round_values and len(values) > 3 and min(steps) < _CROWDED * sum(steps):
        axis = Axis(f"{key_label(key)} (not to scale)", categories=tuple(distinct_texts(values)))
        return axis, {value: float(place) for place, value in enumerate(values)}
    axis = Axis(key_label(key) + " (log scale)" * log, log=log, ticks=tuple(values) if round_values else ())
    return axis, {value: float(value) for value in values}
