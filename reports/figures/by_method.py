"""Figures that set methods side by side: on one measure, on bias² with variance, and on the features they select."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace

from shrinklab.reports.model.colours import shade
from shrinklab.reports.model.document import GREY, Annotation, Axis, Bars, Figure, Panel, Points, Series
from shrinklab.reports.model.rounding import number_text
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import sentences

from . import common

_MOST_BARS = 24
_LIGHT = 0.6


def methods_figure(summary: Summary, rows: Rows, measure: str) -> Figure | None:
    """A measure for each method, in a panel for each setting. None if there is nothing to compare."""

    def contents(group: Rows) -> tuple[list[Series], Axis]:
        mean, se = summary.mean[measure], summary.se[measure]
        places = {row: float(place) for place, row in enumerate(group)}
        ours = (Points((mean[row],), (y,), x_se=(se[row],), colour=summary.colour(row)) for row, y in places.items())
        return [*ours, *common.published_points(summary, measure, places, horizontal=True)], axis

    rows = summary.rows_with(measure, rows)
    if len(rows) < 2:
        return None
    axis = common.measure_axis(summary, measure, _grouping(summary, rows)[0])
    panels, notes = _side_by_side(summary, rows, [measure], contents)
    return Figure(f"{measure}-by-method", summary.label(measure), panels, sentences("Whiskers are ±2 SE.", notes))


def bias_variance_figure(summary: Summary) -> Figure | None:
    """Stacked bars for each method. A bar that would dwarf the others is cut off, and its length written on it."""

    def contents(group: Rows) -> tuple[list[Series], Axis]:
        bias2, variance = summary.mean["bias2"], summary.mean["variance"]
        risks = [bias2[row] + variance[row] for row in group]
        usual = [risk for risk in risks if risk <= 8 * statistics.median_low(risks)]
        end = 1.5 * max(usual) if 0 < len(usual) < len(risks) and max(usual) > 0 else math.inf
        legend = {"Bias²": GREY, "Variance": shade(GREY, _LIGHT)}
        series: list[Series] = [Bars((), (), label=label, colour=colour) for label, colour in legend.items()]
        for place, (row, risk) in enumerate(zip(group, risks, strict=True)):
            colour, split = summary.colour(row), max(bias2[row], 0.0)
            se = (summary.se["risk"][row],) if "risk" in summary.se and risk < end else ()
            lower = Bars((place,), (split,), colour=colour, horizontal=True)
            upper = replace(lower, lengths=(risk - split,), base=(split,), se=se, colour=shade(colour, _LIGHT))
            series += [lower, upper]
            if risk > end:
                series.append(Annotation(0.999 * end, place, f"{number_text(risk)} →", side="left", boxed=True))
        return series, Axis("Bias² + variance", limits=(0, end))

    rows = summary.rows_with("bias2", summary.rows_with("variance", summary.rows))
    if not rows:
        return None
    panels, notes = _side_by_side(summary, rows, ["risk", "bias2", "variance"], contents)
    caption = sentences("The two add up to the risk, and whiskers are ±2 SE of that sum.", notes)
    return Figure("bias-variance", "Bias² and variance of each method", panels, caption)


def selection_figure(summary: Summary) -> Figure | None:
    """How often each method selects the features that are selected most."""
    selection = summary.results.selection
    if selection is None or selection.empty:
        return None
    rows = sorted(set(selection["row"].tolist()))
    fields = summary.label_fields(rows, summary.name_fields + summary.settings)
    rank = selection.groupby("feature", sort=False)["frequency"].transform("mean")
    ranked = selection.loc[rank.sort_values(ascending=False, kind="stable").index]
    panels, most = [], 0
    for row in rows:
        every = ranked[ranked["row"] == row]
        top, most = every.head(_MOST_BARS), max(most, len(every))
        frequency, se = tuple(top["frequency"].tolist()), tuple(top["frequency_se"].tolist())
        bars = Bars(tuple(range(len(top))), frequency, se=se, colour=summary.colour(row), horizontal=True)
        x, y = Axis("Share of fits", limits=(0, 1.02)), Axis(categories=tuple(map(str, top["feature"])))
        panels.append(Panel((bars,), x, y, summary.marked_name(row, fields, ["size"])))
    caption = sentences(
        "Whiskers are ±2 SE.",
        common.marks_note(summary, rows, ["size"]),
        f"Shows the {_MOST_BARS} most selected of {most:,} features." if most > _MOST_BARS else "",
        "Every frequency is in selection.csv.",
    )
    return Figure("selection", "How often each feature is selected", tuple(panels), caption)


def _grouping(summary: Summary, rows: Rows) -> tuple[list[list[int]], list[str], list[str]]:
    """The rows of each panel, the fields that name a panel, and those that name a line in it.

    A panel is a setting and a line a method, or the other way round if each setting has one method.
    """
    outer, inner = summary.label_fields(rows, summary.settings), summary.label_fields(rows, summary.name_fields)
    if len(summary.group_by(rows, outer)) == len(rows) > 1:
        outer, inner = inner, outer
    return summary.group_by(rows, outer), outer, inner


def _side_by_side(
    summary: Summary,
    rows: Rows,
    measures: Sequence[str],
    contents: Callable[[Rows], tuple[Sequence[Series], Axis]],
) -> tuple[tuple[Panel, ...], str]:
    """The panels, and what the caption must say about them."""
    groups, outer, inner = _grouping(summary, rows)
    shown = [common.thin(group, _MOST_BARS) for group in groups]
    panels = []
    for group in shown:
        series, axis = contents(group)
        names = tuple(summary.marked_name(row, inner, measures) for row in group)
        panels.append(Panel(tuple(series), axis, Axis(categories=names), summary.name(group[0], outer)))
    notes = sentences(
        common.marks_note(summary, (row for group in shown for row in group), measures),
        common.truncation_note(_MOST_BARS, max(map(len, groups)), "cells in a panel"),
    )
    return tuple(panels), notes
