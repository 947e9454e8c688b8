"""Figures of bias², variance and risk: along each path, and against a swept key."""

import math
from collections.abc import Mapping, Sequence

from shrinklab.reports.model.document import GREY, Annotation, Axis, Dash, Figure, Floats, Line, Panel
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.results import Curve
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import MARKED, counted, lowered, marked_note, sentences

from . import common
from .trends import key_scale

_DASHES: dict[str, Dash] = {"risk": "solid", "bias2": "dashed", "variance": "dotted"}
_WIDTHS = {"risk": 2.0, "bias2": 1.3, "variance": 1.5}
_HEADROOM = 5


def curves_figure(summary: Summary) -> Figure | None:
    """Bias², variance and risk along each path, in a panel for each estimator and setting."""
    curves = [curve for curve in summary.results.curves if curve.table["risk"].notna().any()]
    if not curves:
        return None
    path_fields = [field for field in summary.methods if field.startswith("estimator")]
    fields = summary.label_fields([curve.row for curve in curves], path_fields + summary.settings)
    panels = tuple(_path_panel(summary, curve, summary.marked_name(curve.row, fields)) for curve in curves)
    reps = {curve.reps for curve in curves}
    cut_off = any(panel.y.limits[1] is not None for panel in panels)
    caption = sentences(
        f"Bands are ±2 SE, over {'up to ' if len(reps) > 1 else ''}{counted(max(reps), 'replication')}.",
        f"A linear axis stops at {_HEADROOM} times the least risk." if cut_off else "",
        common.marks_note(summary, (curve.row for curve in curves)),
        marked_note(mark for curve in curves for mark in curve.marks),
    )
    return Figure("paths", "Bias², variance and risk along each path", panels, caption)


def tradeoff_figure(summary: Summary, key: str) -> Figure | None:
    """The same three against a swept key, in a panel for each method and setting. A setting's share one scale."""
    values = summary.raw[key]
    rows = sorted(summary.along(key, summary.rows_with("bias2", summary.rows)))
    moving = [key, *summary.linked_fields(rows, key)]
    fields = summary.label_fields(rows, [field for field in summary.methods + summary.settings if field not in moving])
    groups = [summary.along(key, group) for group in summary.group_by(rows, fields) if len(group) > 1]
    if not groups or "risk" not in summary.mean:
        return None
    x_axis, places = key_scale(key, (values[row] for row in rows))
    setting = [field for field in summary.settings if field not in moving]
    named = [field for field in fields if field == "estimator" or len(summary.group_by(rows, [field])) > 1]
    panels = []
    for group in groups:
        alike = (row for row in rows if summary.key(row, setting) == summary.key(group[0], setting))
        top = 1.08 * max(summary.mean["risk"][row] for row in alike)
        y_axis = Axis("Squared error", limits=(-0.03 * top, top))
        column = {"value": tuple(places[values[row]] for row in group)}
        for measure in _DASHES:
            column[measure] = tuple(summary.mean[measure][row] for row in group)
            column[f"{measure}_se"] = tuple(summary.se[measure][row] for row in group)
        lines = _lines(summary, column, summary.colour(group[0]), marker="o")
        symbols = _symbols(column, [summary.symbols(row, _DASHES) for row in group])
        panels.append(Panel((*lines, *symbols), x_axis, y_axis, summary.name(group[0], named)))
    caption = sentences("Bands are ±2 SE.", common.marks_note(summary, rows, list(_DASHES)))
    return Figure("tradeoff", f"Bias², variance and risk against {lowered(key_label(key))}", tuple(panels), caption)


def _lines(summary: Summary, column: Mapping[str, Floats], colour: str, marker: str = "") -> tuple[Line, ...]:
    """Each measure's line, and a grey one for the legend."""
    lines = []
    for measure, dash in _DASHES.items():
        x, y, se, width = column["value"], column[measure], column[f"{measure}_se"], _WIDTHS[measure]
        lines.append(Line(x, y, se, colour=colour, dash=dash, marker=marker, width=width))
        lines.append(Line((), (), label=summary.label(measure), colour=GREY, dash=dash, width=width))
    return tuple(lines)


def _symbols(column: Mapping[str, Floats], symbols: Sequence[str], top: float = math.inf) -> list[Annotation]:
    """Above the points of the risk that are in view."""
    points = zip(column["value"], column["risk"], symbols, strict=False)
    return [Annotation(x, y, symbol, side="above") for x, y, symbol in points if symbol and y < top]


def _risk_axis(risks: Sequence[float]) -> Axis:
    """Cut off above the valley; or logarithmic, if that would hide most of the path."""
    top = _HEADROOM * min(risks)
    if not 0 < top < max(risks):
        return Axis("Squared error")
    if sum(risk > top for risk in risks) > len(risks) / 2:
        return Axis("Squared error (log scale)", log=True, limits=(min(risks) / 10, None))
    return Axis("Squared error", limits=(-0.03 * top, top))


def _path_panel(summary: Summary, curve: Curve, title: str) -> Panel:
    column = {str(name): tuple(values.astype(float).tolist()) for name, values in curve.table.items()}
    few_steps = curve.axis in ("size", "steps") and len(column["value"]) <= 6
    x = common.labelled_axis(key_label(curve.axis), log=curve.axis == "lam", ticks=column["value"] if few_steps else ())
    y = _risk_axis([risk for risk in column["risk"] if not math.isnan(risk)])
    lines, top = _lines(summary, column, summary.colour(curve.row)), y.limits[1] or math.inf
    if curve.marks and all(curve.marks):
        return Panel(lines, x, y, title + MARKED)
    return Panel((*lines, *_symbols(column, [MARKED if mark else "" for mark in curve.marks], top)), x, y, title)
