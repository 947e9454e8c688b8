"""The one picture that a sweep's report opens with."""

from dataclasses import replace

from shrinklab.reports.model.document import Figure, Line, Points, Reference, Series
from shrinklab.reports.model.focus import Focus
from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.results import Solved
from shrinklab.reports.model.summary import Summary

from . import theory
from .by_method import methods_figure
from .categories import other_fields
from .curves import curves_figure
from .maps import heat_figure, winner_figure
from .trends import trend_figure

_MOST_AT_A_GLANCE = 6
"""Panels."""


def overview_figure(summary: Summary, focus: Focus) -> Figure | None:
    """The leading measure along the key with most values; or a map, if two keys of the design make a plane.

    A sweep without a numeric key has its methods side by side, and a single cell has its path.
    """
    rows, measure = focus.rows, focus.measure
    if not focus.keys:
        figure = methods_figure(summary, rows, measure)
        if figure and len(figure.panels) > _MOST_AT_A_GLANCE and _has_winners(summary, focus):
            return winner_figure(summary, rows, measure, [], other_fields(summary, rows, [])[0])
        return figure or curves_figure(summary)
    trend = trend_figure(summary, rows, measure, focus.keys[0])
    if trend and summary.results.solved:
        return _as_search(trend, summary.results.solved)
    if not _is_plane(summary, focus):
        return trend or methods_figure(summary, rows, measure)
    x, y = ([key] for key in summary.numeric_keys() if key in focus.design_keys[:2])
    if theory.is_step(summary, rows, measure):
        return heat_figure(summary, rows, measure, x, y)
    if trend and summary.rows_with(theory_name(measure), rows):
        return trend
    if _has_winners(summary, focus):
        return winner_figure(summary, rows, measure, x, y)
    if trend and len(trend.panels) <= _MOST_AT_A_GLANCE:
        return trend
    return heat_figure(summary, rows, measure, x, y)


def _as_search(trend: Figure, solved: Solved) -> Figure:
    """With points in place of lines, since neighbours differ in their replications; and with the value sought."""
    target = [] if solved.value is None else [Reference("y", solved.value, "Target")]

    def unjoined(one: Series) -> Series:
        if isinstance(one, Line) and one.se:
            return Points(one.x, one.y, (), one.se, one.label, one.colour, one.marker, size=3.5)
        return one

    panels = tuple(replace(panel, series=(*map(unjoined, panel.series), *target)) for panel in trend.panels)
    return replace(trend, panels=panels, caption=trend.caption.replace("Bands are", "Whiskers are"))


def _has_winners(summary: Summary, focus: Focus) -> bool:
    """Whether the methods that may be the best differ from setting to setting."""
    if focus.measure not in summary.tied:
        return False
    unbeaten = (summary.unbeaten(focus.measure, contest) for contest in focus.contests)
    return len({frozenset(summary.key(row, summary.methods) for row in rows) for rows in unbeaten}) > 1


def _is_plane(summary: Summary, focus: Focus) -> bool:
    """Whether the first two keys of the design are crossed, or nearly."""
    keys = focus.design_keys[:2]
    if len(keys) < 2 or keys[0] != focus.keys[0] or not all(summary.text[k][r] for k in keys for r in focus.rows):
        return False
    squares = len(summary.levels(keys[0], focus.rows)) * len(summary.levels(keys[1], focus.rows))
    return len(summary.group_by(focus.rows, keys)) > squares / 2
