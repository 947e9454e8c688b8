"""Methods side by side in each category of a field: as estimates with whiskers, or as boxes of the replications."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from shrinklab.reports.model.document import GREY, INK, Annotation, Axis, Figure, Line, Panel, Points, Polygon, Series
from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import sentences

from . import common
from .categories import categories, other_fields

_GROUP_WIDTH = 0.8
_REACH = 1.5

_Shape = Line | Points | Polygon
_Shapes = Callable[[int, float, float, Points], list[_Shape]]
"""Upright ones, from a row, its place, its width and its method's marker."""


def dots_figure(summary: Summary, rows: Rows, measure: str, x: Sequence[str]) -> Figure:
    """For fields that are not numbers, which no line should join."""
    theory = theory_name(measure)

    def shapes(row: int, place: float, width: float, marker: Points) -> list[_Shape]:
        point = replace(marker, x=(place,), y=(summary.mean[measure][row],), y_se=(summary.se[measure][row],))
        if not summary.rows_with(theory, [row]):
            return [point]
        ends = (place - width / 2, place + width / 2)
        return [Line(ends, (summary.mean[theory][row],) * 2, label="Theory", width=0.8), point]

    known = summary.rows_with(measure, rows)
    panels = _panels(summary, known, measure, x, common.measure_axis(summary, measure, [known]), shapes)
    marks = common.marks_note(summary, known, [measure])
    return Figure(f"{measure}-dots", summary.label(measure), panels, sentences("Whiskers are ±2 SE.", marks), marks)


def box_figure(summary: Summary, draws: Mapping[int, np.ndarray], measure: str, x: Sequence[str]) -> Figure:
    """Tukey's boxes of each row's values, with its mean as a marker."""
    every = np.concatenate(list(draws.values()))
    log = bool(every.min() > 0 and np.quantile(every, 0.99) > 25 * np.quantile(every, 0.05))

    def shapes(row: int, place: float, width: float, marker: Points) -> list[_Shape]:
        values, colour, nan = draws[row], marker.colour, math.nan
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
        inside = (values >= lower - _REACH * (upper - lower)) & (values <= upper + _REACH * (upper - lower))
        low, high = min(float(values[inside].min()), lower), max(float(values[inside].max()), upper)
        beyond = tuple(np.unique(values[~inside]).tolist())
        left, right = place - 0.4 * width, place + 0.4 * width
        return [
            Polygon((left, right, right, left), (lower, lower, upper, upper), colour=colour),
            Line((left, right), (median, median), colour=INK, width=1.0),
            replace(marker, x=(place,), y=(summary.mean[measure][row],), size=3.0),
            Points((place,) * len(beyond), beyond, colour=colour, marker=".", size=2.0, opacity=0.6),
            Line((place,) * 5, (low, lower, nan, upper, high), colour=colour, width=0.8),
        ]

    panels = _panels(summary, list(draws), measure, x, common.labelled_axis(summary.label(measure), log), shapes)
    marks = common.marks_note(summary, draws, [measure])
    caption = sentences(
        "Boxes are the quartiles of the replications, and markers their means.",
        f"Whiskers reach the furthest within {_REACH} times the box's length.",
        marks,
    )
    return Figure(f"{measure}-box", summary.label(measure), panels, caption, marks)


def _panels(
    summary: Summary, rows: Rows, measure: str, x: Sequence[str], scale: Axis, shapes: _Shapes
) -> tuple[Panel, ...]:
    """Numbers run along the bottom. Names run down the side, where they have room."""
    settings, methods = other_fields(summary, rows, x)
    styles = common.line_styles(summary, rows, summary.label_fields(rows, summary.name_fields))
    for lane in summary.group_by(rows, methods) if methods else ():  # one entry of the legend, one style
        first = styles[lane[0]]
        styles |= dict.fromkeys(lane, replace(first, colour=GREY) if "estimator" in x else first)
    upright = len(x) == 1 and x[0] in summary.numeric_keys()
    panels = []
    for group in summary.group_by(rows, settings):
        axis, places = categories(summary, group, x)
        members = summary.group_by(group, methods)
        width = min(_GROUP_WIDTH / len(members), 0.7)
        series: list[Series] = []
        for rank, row in ((rank, row) for rank, member in enumerate(members) for row in member):
            place = places[row] + (rank - (len(members) - 1) / 2) * width
            marker = Points((), (), (), (), summary.name(row, methods), styles[row].colour, styles[row].marker, 4.0)
            drawn = shapes(row, place, width, marker)
            series += drawn if upright else map(_turned, drawn)
            if symbols := summary.symbols(row, [measure]):
                top = max(y for shape in drawn for y in shape.y if not math.isnan(y))
                above = Annotation(place, top, symbols, side="above")
                series.append(above if upright else replace(above, x=top, y=place, side="right"))
        axes = (axis, scale) if upright else (scale, axis)
        panels.append(Panel(tuple(series), *axes, title=summary.name(group[0], settings)))
    return tuple(panels)


def _turned(shape: _Shape) -> _Shape:
    if isinstance(shape, Points):
        return replace(shape, x=shape.y, y=shape.x, x_se=shape.y_se, y_se=())
    return replace(shape, x=shape.y, y=shape.x)
