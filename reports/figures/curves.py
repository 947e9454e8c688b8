"""Figures of bias², variance and risk: along each path, and against a swept key."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from shrinklab.reports.model.colours import method_colour
from shrinklab.reports.model.document import GREY, Axis, Dash, Figure, Line, Panel
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.results import Curve
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import counted, lowered, sentences
from shrinklab.reports.render.table_parts import PARTIAL

from . import common
from .trends import key_scale, linked_fields

_LINE_STYLES: dict[str, tuple[Dash, float]] = {
    "risk": ("solid", 2.0),
    "bias2": ("dashed", 1.3),
    "variance": ("dotted", 1.5),
}
_HEADROOM = 5


def curves_figure(summary: Summary) -> Figure | None:
    curves = [curve for curve in summary.results.curves if curve.table["risk"].notna().any()]
    if not curves:
        return None
    shown = common.thin(curves, common.MOST_PANELS)
    path_fields = [field for field in summary.methods if field.startswith("estimator")]
    fields = summary.label_fields([curve.row for curve in curves], path_fields + summary.settings)
    panels = tuple(
        _panel(
            summary,
            curve,
            summary.name(curve.row, fields) + PARTIAL * summary.partial[curve.row],
            summary.raw["estimator"][curve.row],
        )
        for curve in shown
    )
    reps = {curve.reps for curve in shown}
    caption = sentences(
        f"Bands are ±2 SE, over {'up to ' * (len(reps) > 1)}{counted(max(reps), 'replication')}.",
        f"A linear axis stops at {_HEADROOM} times the least risk."
        * any(panel.y.limits[1] is not None for panel in panels),
        common.partial_note(summary, (curve.row for curve in shown)),
        f"Shows {len(shown)} of {len(curves):,} paths." * (len(shown) < len(curves)),
    )
    return Figure("paths", "Bias², variance and risk along each path", panels, caption)


def tradeoff_figure(summary: Summary, key: str) -> Figure | None:
    """The same three against a swept key, in a panel for each method and setting."""
    values = summary.raw[key]
    rows = [
        row
        for row in summary.rows_with("bias2", summary.rows)
        if values[row] is not None and math.isfinite(values[row])
    ]
    moving = [key, *linked_fields(summary, rows, key)]
    fields = summary.label_fields(rows, [field for field in summary.methods + summary.settings if field not in moving])
    groups = [sorted(group, key=values.__getitem__) for group in summary.group_by(rows, fields) if len(group) > 1]
    shown = common.thin(groups, common.MOST_PANELS)
    if not shown or "risk" not in summary.mean:
        return None
    top = 1.08 * max(summary.mean["risk"][row] for group in shown for row in group)
    x_axis, places = key_scale(key, (values[row] for row in rows))
    y_axis = Axis("Squared error", limits=(-0.03 * top, top))
    named = [field for field in fields if field == "estimator" or len(summary.group_by(rows, [field])) > 1]
    panels = []
    for group in shown:
        column = {"value": tuple(places[values[row]] for row in group)}
        for measure in _LINE_STYLES:
            column[measure] = tuple(summary.mean[measure][row] for row in group)
            column[f"{measure}_se"] = tuple(summary.se[measure][row] for row in group)
        lines = _lines(summary, column, summary.raw["estimator"][group[0]], marker="o")
        panels.append(Panel(lines, x_axis, y_axis, summary.name(group[0], named)))
    caption = sentences(
        "Bands are ±2 SE.",
        common.partial_note(summary, rows),
        common.truncation_note(len(shown), len(groups), "panels"),
    )
    return Figure("tradeoff", f"Bias², variance and risk against {lowered(key_label(key))}", tuple(panels), caption)


def _lines(
    summary: Summary, column: Mapping[Any, tuple[float, ...]], estimator: str, marker: str = ""
) -> tuple[Line, ...]:
    lines = []
    for measure, (dash, width) in _LINE_STYLES.items():
        data = column["value"], column[measure], column[f"{measure}_se"]
        lines.append(Line(*data, colour=method_colour(estimator), dash=dash, marker=marker, width=width))
        lines.append(Line((), (), label=summary.label(measure), colour=GREY, dash=dash, width=width))
    return tuple(lines)


def _risk_axis(risks: Sequence[float]) -> Axis:
    """Cut off above the valley; or logarithmic, if that would hide most of the path."""
    top = _HEADROOM * min(risks)
    if not 0 < top < max(risks):
        return Axis("Squared error")
    if sum(risk > top for risk in risks) > len(risks) / 2:
        return Axis("Squared error (log scale)", log=True, limits=(min(risks) / 10, None))
    return Axis("Squared error", limits=(-0.03 * top, top))


def _panel(summary: Summary, curve: Curve, title: str, estimator: str) -> Panel:
    column = {name: tuple(values.astype(float).tolist()) for name, values in curve.table.items()}
    log = curve.axis == "lam"
    few_steps = curve.axis in ("size", "steps") and len(column["value"]) <= 6
    x = Axis(key_label(curve.axis) + " (log scale)" * log, log=log, ticks=column["value"] if few_steps else ())
    return Panel(
        _lines(summary, column, estimator),
        x,
        _risk_axis([risk for risk in column["risk"] if not math.isnan(risk)]),
        title,
    )
