"""Figures of a measure against a numeric swept key."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from shrinklab.reports.model.cell_keys import moving_with
from shrinklab.reports.model.document import (
    GREY,
    Annotation,
    Axis,
    Figure,
    Floats,
    Line,
    Panel,
    Points,
    Reference,
    Series,
)
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.rounding import distinct_texts
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import lowered, sentences

from . import common, theory

_MOST_LINES = 10
_MOST_MARKERS = 12
_CROWDED = 0.04
_THIN = 0.8


def trend_figure(summary: Summary, rows: Rows, measure: str, key: str) -> Figure | None:
    """A line for each method, and a panel for each setting. None if no line would have two points.

    A cell without a value leaves a gap.
    """
    moving = [key, *summary.linked_fields(rows, key)]
    line_fields = summary.label_fields(rows, [field for field in summary.methods if field not in moving])
    if "method" not in moving:
        line_fields = [field for field in line_fields if field in summary.name_fields]
    panel_fields = summary.label_fields(rows, [field for field in summary.settings if field not in moving])
    while len(line_fields) > 1 and len(summary.group_by(rows, line_fields)) > _MOST_LINES:
        panel_fields.append(line_fields.pop())
    styles = common.line_styles(summary, rows, line_fields)

    groups = [summary.group_by(group, line_fields) for group in summary.group_by(rows, panel_fields)]
    groups = [kept for lines in groups if (kept := [line for line in lines if summary.rows_with(measure, line)])]
    if not any(len(summary.along(key, line)) > 1 for lines in groups for line in lines):
        return None
    by_panel = [summary.rows_with(measure, [row for line in lines for row in line]) for lines in groups]
    y_axis = theory.within_view(summary, rows, measure, common.measure_axis(summary, measure, by_panel))

    def panel(lines: Sequence[Rows]) -> Panel:
        mean, values = summary.mean[measure], summary.raw[key]
        x_axis, scale = key_scale(key, (float(values[row]) for line in lines for row in summary.along(key, line)))
        x_axis = x_axis if scale else replace(x_axis, categories=("Does not apply",))
        places = {row: scale[values[row]] for line in lines for row in summary.along(key, line)}
        series: list[Series] = []
        for line in lines:
            style, name = styles[line[0]], summary.name(line[0], line_fields)
            if placed := summary.along(key, line):
                series += _trend(summary, placed, measure, tuple(places[row] for row in placed), style, name)
            for row in line:
                if values[row] is None:
                    label = summary.marked_name(row, line_fields, [measure])
                    series.append(Reference("y", mean[row], label=label, colour=style.colour, dash=style.dash))
        symbols = {row: summary.symbols(row, [measure]) for row in places}
        for row in (row for row in places if symbols[row]):
            series.append(Annotation(places[row], mean[row], symbols[row], styles[row].colour, side="above"))
        if summary.rows_with(theory_name(measure), list(places)):
            series.append(Line((), (), label="Theory (thin lines)", colour=GREY, width=_THIN))
        series += common.published_points(summary, measure, places, horizontal=False)
        return Panel(tuple(series), x_axis, y_axis, summary.name(lines[0][0], panel_fields))

    drawn = [row for lines in groups for line in lines for row in line]
    key_values = {summary.raw[key][row] for row in drawn}
    has_theory = summary.rows_with(theory_name(measure), drawn)
    followers = dict.fromkeys([*moving[1:], *moving_with(summary, summary.lines(drawn, key), key)])
    footnote = sentences(
        *(f"{key_label(field)} changes along the axis too." for field in followers),
        "Infinite values of the key are in the tables only." if math.inf in key_values else "",
        common.marks_note(summary, drawn, [measure]),
    )
    caption = sentences(
        "Thin lines are theory. Whiskers and bands are ±2 SE." if has_theory else "Bands are ±2 SE.",
        "A level line is a method without this key." if None in key_values else "",
        footnote,
    )
    title = f"{summary.label(measure)} against {lowered(key_label(key))}"
    return Figure(f"{measure}-by-{key}", title, tuple(map(panel, groups)), caption, footnote)


def _trend(summary: Summary, rows: Rows, measure: str, x: Floats, style: common.LineStyle, name: str) -> list[Series]:
    """One method's line with its band; or, where it has a theory, that as a thin line under points with whiskers."""
    y, se = (tuple(column[measure][row] for row in rows) for column in (summary.mean, summary.se))
    known = summary.rows_with(theory_name(measure), rows)
    points = Points(x, y, y_se=se, label=name, colour=style.colour, marker=style.marker, size=3.5)
    if known:
        line = Line((), (), colour=style.colour, dash=style.dash, width=_THIN)
        shapes = theory.line(summary, rows, measure, x, line)
        return [*shapes, replace(points, label=""), replace(line, label=name, marker=style.marker)]
    if len(rows) == 1:
        return [points]
    every = math.ceil(len(rows) / _MOST_MARKERS)
    return [Line(x, y, se, name, style.colour, style.dash, style.marker, marker_every=every)]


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
