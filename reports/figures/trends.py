"""Figures of a measure against a numeric swept key."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from shrinklab.reports.model.document import Annotation, Axis, Figure, Line, Panel, Reference, Series
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.results import is_setting
from shrinklab.reports.model.rounding import distinct_texts
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import lowered, sentences

from . import common
from .common import MOST_PANELS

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
    """A line for each method, and a panel for each setting. None if no line would have two points."""
    moving = [key, *linked_fields(summary, rows, key)]
    line_fields = summary.label_fields(rows, [field for field in summary.methods if field not in moving])
    if "method" not in moving:
        line_fields = [field for field in line_fields if field in summary.name_fields]
    panel_fields = summary.label_fields(rows, [field for field in summary.settings if field not in moving])
    while len(line_fields) > 1 and len(summary.group_by(rows, line_fields)) > _MOST_LINES:
        panel_fields.append(line_fields.pop())
    styles = common.line_styles(summary, rows, line_fields)

    rows = summary.rows_with(measure, rows)
    groups = [summary.group_by(group, line_fields) for group in summary.group_by(rows, panel_fields)]
    groups = [lines for lines in groups if any(len(summary.along(key, line)) > 1 for line in lines)]
    if not groups:
        return None
    shown = common.thin(groups, most_panels)
    theory = theory_name(measure)
    y_axis = common.measure_axis(summary, measure, ([row for line in lines for row in line] for lines in shown))

    def panel(lines: Sequence[Rows]) -> Panel:
        mean, se, values = summary.mean[measure], summary.se[measure], summary.raw[key]
        x_axis, scale = key_scale(key, (float(values[row]) for line in lines for row in summary.along(key, line)))
        places = {row: scale[values[row]] for line in lines for row in summary.along(key, line)}
        series: list[Series] = []
        for line in lines:
            style, name = styles[line[0]], summary.name(line[0], line_fields)
            if placed := summary.along(key, line):
                x, y, y_se = (tuple(column[row] for row in placed) for column in (places, mean, se))
                marker = style.marker if len(placed) <= 12 else ""
                series.append(Line(x, y, se=y_se, label=name, colour=style.colour, dash=style.dash, marker=marker))
                if summary.rows_with(theory, placed):
                    predicted = tuple(summary.mean[theory][row] for row in placed)
                    series.append(Line(x, predicted, label="Theory", dash="dotted", width=1.2))
            for row in line:
                if values[row] is None:
                    label = summary.marked_name(row, line_fields, [measure])
                    series.append(Reference("y", mean[row], label=label, colour=style.colour, dash=style.dash))
        symbols = {row: summary.symbols(row, [measure]) for row in places}
        for row in (row for row in places if symbols[row]):
            series.append(Annotation(places[row], mean[row], symbols[row], styles[row].colour, side="above"))
        series += common.published_points(summary, measure, places, horizontal=False)
        return Panel(tuple(series), x_axis, y_axis, summary.name(lines[0][0], panel_fields))

    drawn = [row for lines in shown for line in lines for row in line]
    key_values = {summary.raw[key][row] for row in drawn}
    caption = sentences(
        "Bands are ±2 SE.",
        *(f"{key_label(field)} changes along the axis too." for field in moving[1:]),
        "A level line is a method without this key." if None in key_values else "",
        "Infinite values of the key are in the tables only." if math.inf in key_values else "",
        common.marks_note(summary, drawn, [measure]),
        common.truncation_note(len(shown), len(groups), "panels"),
        common.truncation_note(2 * _MOST_LINES, max(map(len, shown)), "methods"),
    )
    title = f"{summary.label(measure)} against {lowered(key_label(key))}"
    return Figure(f"{measure}-by-{key}", title, tuple(panel(lines[: 2 * _MOST_LINES]) for lines in shown), caption)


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
    axis = common.labelled_axis(key_label(key), log, ticks=tuple(values) if round_values else ())
    return axis, {value: float(value) for value in values}
