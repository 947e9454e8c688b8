"""Figures of a measure against a numeric swept key."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from shrinklab.reports.model.document import Annotation, Axis, Figure, Line, Panel, Reference, Series
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.rounding import distinct_texts
from shrinklab.reports.model.summary import Rows, Summary, is_setting
from shrinklab.reports.model.text import lowered, sentences
from shrinklab.reports.render.table_parts import PARTIAL

from . import common
from .common import MOST_PANELS, LineStyle

_MOST_LINES = 10
_CROWDED = 0.04


def linked_fields(summary: Summary, rows: Rows, key: str) -> list[str]:
    """The fields that are tied to the key, value for value, as when p grows with n."""
    rows = [row for row in rows if summary.text[key][row]]
    group = ["design"] if is_setting(key) else ["estimator", "criterion"]
    return [
        field
        for field in (summary.settings if is_setting(key) else summary.methods)
        if field not in (key, *group)
        and summary.determines([*group, key], field, rows)
        and summary.determines([*group, field], key, rows)
    ]


def trend_figure(summary: Summary, rows: Rows, measure: str, key: str, most_panels: int = MOST_PANELS) -> Figure | None:
    """None if no line would have two points."""
    moving = [key, *linked_fields(summary, rows, key)]
    line_fields = summary.label_fields(rows, [field for field in summary.methods if field not in moving])
    if "method" not in moving:
        line_fields = [field for field in line_fields if field in summary.name_fields]
    panel_fields = summary.label_fields(rows, [field for field in summary.settings if field not in moving])
    while len(line_fields) > 1 and len(summary.group_by(rows, line_fields)) > _MOST_LINES:
        panel_fields.append(line_fields.pop())
    looks = common.line_styles(summary, rows, line_fields)

    rows = summary.rows_with(measure, rows)
    groups = [summary.group_by(group, line_fields) for group in summary.group_by(rows, panel_fields)]
    groups = [lines for lines in groups if any(len(_placed(summary, line, key)) > 1 for line in lines)]
    if not groups:
        return None
    shown = common.thin(groups, most_panels)
    y_axis = common.measure_axis(summary, measure, ([row for line in lines for row in line] for lines in shown))
    panels = []
    for lines in shown:
        series, x_axis = _contents(summary, lines[: 2 * _MOST_LINES], measure, key, line_fields, looks)
        panels.append(Panel(series, x_axis, y_axis, summary.name(lines[0][0], panel_fields)))
    drawn = [row for lines in shown for line in lines for row in line]
    caption = sentences(
        "Bands are ±2 SE.",
        *(f"{key_label(field)} changes along the axis too." for field in moving[1:]),
        "A level line is a method without this key." * any(summary.raw[key][row] is None for row in drawn),
        "Infinite values of the key are in the tables only." * any(summary.raw[key][row] == math.inf for row in drawn),
        common.partial_note(summary, drawn),
        common.truncation_note(len(shown), len(groups), "panels"),
        common.truncation_note(2 * _MOST_LINES, max(map(len, shown)), "methods"),
    )
    title = f"{summary.label(measure)} against {lowered(key_label(key))}"
    return Figure(f"{measure}-by-{key}", title, tuple(panels), caption)


def _placed(summary: Summary, rows: Rows, key: str) -> dict[int, float]:
    """The rows that have a place on the axis, from left to right."""
    values = summary.raw[key]
    placed = [row for row in rows if values[row] is not None and math.isfinite(values[row])]
    return {row: float(values[row]) for row in sorted(placed, key=values.__getitem__)}


def _contents(
    summary: Summary,
    lines: Sequence[Rows],
    measure: str,
    key: str,
    line_fields: Sequence[str],
    looks: dict[int, LineStyle],
) -> tuple[tuple[Series, ...], Axis]:
    mean, se = summary.mean[measure], summary.se[measure]
    series: list[Series] = []
    places: dict[int, float] = {}
    axis, scale = key_scale(key, (value for line in lines for value in _placed(summary, line, key).values()))
    for line in lines:
        placed = {row: scale[value] for row, value in _placed(summary, line, key).items()}
        style, name = looks[line[0]], summary.name(line[0], line_fields)
        places |= placed
        if placed:
            y, y_se = tuple(mean[row] for row in placed), tuple(se[row] for row in placed)
            marker = style.marker * (len(placed) <= 12)
            series.append(Line(tuple(placed.values()), y, y_se, name, style.colour, style.dash, marker))
        for row in line:
            if summary.raw[key][row] is None:
                series.append(
                    Reference("y", mean[row], name + PARTIAL * summary.partial[row], style.colour, style.dash)
                )
    series += [Annotation(x, mean[row], PARTIAL, side="above") for row, x in places.items() if summary.partial[row]]
    series += common.published_points(summary, measure, places, horizontal=False)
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
