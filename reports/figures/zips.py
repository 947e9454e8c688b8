"""Zip plots of one coefficient's 95% intervals (Morris, White and Crowther, 2019)."""

import math
from collections.abc import Mapping

import numpy as np

from shrinklab.reports.model.coefficients import Intervals
from shrinklab.reports.model.document import INK, Axis, Figure, Line, Panel, Reference, Series
from shrinklab.reports.model.rounding import number_text
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import MARKED, marked_note, sentences

from . import common

_COVERS, _MISSES = "#9CC3E0", "#A63603"


def zip_figure(summary: Summary, intervals: Mapping[int, Intervals], coefficient: int) -> Figure:
    """A panel for each row. `coefficient` is a place among a row's coefficients."""
    rows = list(intervals)
    fields = summary.label_fields(rows, summary.name_fields + summary.settings)
    fields = [field for field in fields if field != "design" or len(summary.group_by(rows, [field])) > 1]
    truth_varies = any(np.ptp(one.truth) > 0 for one in intervals.values())
    about = summary.results.coefficients[rows[0]][coefficient]
    name = (about.feature or f"coefficient {about.index}") + (
        "" if about.of_class is None else f", class {about.of_class}"
    )
    x = Axis(f"Interval for {name}{', less the truth' if truth_varies else ''}")
    y = Axis("Centile of |z|", limits=(0, 101), ticks=(5, 25, 50, 75, 95))
    panels, reasons = [], []
    for row, one in intervals.items():
        coverage = summary.results.coefficients[row][coefficient].numbers["coverage"]
        reasons.append(coverage.mark)
        share, margin = 100 * coverage.value, 200 * (coverage.se or 0.0)
        series: list[Series] = [
            *_zip(one, one.truth if truth_varies else np.zeros(len(one.truth))),
            Line((0.0 if truth_varies else float(one.truth[0]),) * 2, (0, 101), label="Truth", width=0.8),
            Reference("y", 95.0, "95%", INK, "dashed"),
        ]
        symbols = summary.symbols(row) + (MARKED if coverage.mark else "")
        result = f"covers\xa0{number_text(share, 1)}\xa0±\xa0{number_text(margin, 1)}%{symbols}"
        panels.append(Panel(tuple(series), x, y, f"{summary.name(row, fields)}: {result}"))
    marks = sentences(common.marks_note(summary, rows), marked_note(reasons))
    caption = sentences(
        "Each replication's interval, ranked by how far it lies from the truth for its width. Coverage is ±2 SE.", marks
    )
    return Figure(f"zip-{coefficient}", f"95% intervals for {name}", tuple(panels), caption, marks)


def _zip(intervals: Intervals, origin: np.ndarray) -> list[Line]:
    """Those that cover and those that miss, each as one broken line."""
    low, high, truth = intervals.low, intervals.high, intervals.truth
    covers = (low <= truth) & (truth <= high)
    with np.errstate(all="ignore"):
        distance = np.abs(low + high - 2 * truth) / (high - low)
    order = np.lexsort((np.nan_to_num(distance), ~covers))
    centiles = 100 * (np.argsort(order) + 0.5) / len(order)
    ends = np.column_stack([low, high]) - origin[:, None]
    seen = np.append(ends[np.isfinite(ends)], truth[0] - origin[0])
    ends = np.clip(ends, seen.min(), seen.max())  # an unbounded interval runs to the edge
    width = min(max(130 / len(order), 0.5), 1.5)
    lines = []
    for chosen, label, colour in ((covers, "Covers", _COVERS), (~covers, "Misses", _MISSES)):
        x = np.column_stack([ends[chosen], np.full(chosen.sum(), math.nan)]).ravel()
        lines.append(Line((), (), label=label, colour=colour, width=2.0))
        lines.append(
            Line(tuple(x.tolist()), tuple(np.repeat(centiles[chosen], 3).tolist()), colour=colour, width=width)
        )
    return lines
