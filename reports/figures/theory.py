"""Theory over a simulation: as a line along a key, and as the boundary on a map."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from shrinklab.reports.model.document import INK, Axis, Floats, Line, Points
from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.summary import Rows, Summary

_HEADROOM, _LOG_HEADROOM = 1.3, 3.0
_STEPS = ("exact_recovery", "no_mle")


def is_step(summary: Summary, rows: Rows, measure: str) -> bool:
    """Whether these rows have a theory that says only on which side of a threshold they lie."""
    return measure in _STEPS and bool(summary.rows_with(theory_name(measure), rows))


def _way(summary: Summary, low: int, high: int, measure: str) -> list[tuple[float, float]]:
    """From one cell to its neighbour: shares of the way, each with its theory. Empty if only the ends are known."""
    between, at_cells = summary.results.theory_between.get((low, high)), summary.mean[theory_name(measure)]
    if between is None:
        return []
    inner = [(point.share, point.values.get(measure, math.nan)) for point in between]
    return [(0.0, at_cells[low]), *inner, (1.0, at_cells[high])]


def line(summary: Summary, rows: Rows, measure: str, x: Floats, style: Line) -> list[Line | Points]:
    """Through the rows at these places. A value that no line reaches is a dash."""
    points: list[tuple[float, float]] = []
    for (low, start), (high, end) in pairwise(zip(rows, x, strict=True)):
        way = _way(summary, low, high, measure) or [(0.5, math.nan)]
        points += [(start + share * (end - start), value) for share, value in way]
    joined = {place for pair in pairwise(points) if not math.isnan(pair[0][1] + pair[1][1]) for place, _ in pair}
    values = summary.mean[theory_name(measure)]
    alone = [(place, values[row]) for row, place in zip(rows, x, strict=True) if place not in joined]
    dashes = Points(*_coordinates(alone), colour=style.colour, marker="_", size=10.0)
    along, up = _coordinates(points)
    return [replace(style, x=along, y=up), *([dashes] if alone else [])]


def within_view(summary: Summary, rows: Rows, measure: str, axis: Axis) -> Axis:
    """The axis, cut off if theory near a pole would otherwise flatten everything else."""
    inside = set(rows)
    between = [points for (low, _), points in summary.results.theory_between.items() if low in inside]
    highest = max((point.values.get(measure, 0) for points in between for point in points), default=0)
    at_cells = [
        summary.mean[name][row] for name in (measure, theory_name(measure)) for row in summary.rows_with(name, rows)
    ]
    top = max(at_cells) * (_LOG_HEADROOM if axis.log else _HEADROOM)
    if axis.limits[1] is not None or not 0 < top < highest:
        return axis
    return replace(axis, limits=(min(at_cells) / _HEADROOM if axis.log else 0, top))


def boundary(summary: Summary, rows: Rows, measure: str, x: Mapping[int, int], y: Mapping[int, int]) -> list[Line]:
    """On a map with the rows at these places, the line at which a step theory passes one half."""
    if not is_step(summary, rows, measure):
        return []
    points = sorted(
        (x[low] + share * (x[high] - x[low]), y[low] + share * (y[high] - y[low]))
        for low, high in summary.results.theory_between
        if low in x and high in x
        for share in _crossings(_way(summary, low, high, measure))
    )
    if not points:
        return []
    along, up = _coordinates(points)
    marker = "o" if len(points) == 1 else ""
    return [Line(along, up, colour="#FFFFFF", width=3.2), Line(along, up, (), "Theory", INK, marker=marker, width=1.2)]


def _crossings(way: Sequence[tuple[float, float]]) -> Iterator[float]:
    for (start, before), (end, after) in pairwise(way):
        if before != after and (before - 0.5) * (after - 0.5) <= 0:
            yield start + (end - start) * (0.5 - before) / (after - before)


def _coordinates(points: Sequence[tuple[float, float]]) -> tuple[Floats, Floats]:
    return tuple(x for x, _ in points), tuple(y for _, y in points)
