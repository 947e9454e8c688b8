"""The figure of bias², variance and risk along each path."""

import math

from . import charting
from .arrange import PARTIAL
from .cells import Cells
from .document import GREY, Axis, Dash, Figure, Line, Panel
from .labels import key_label, measure_label, method_colour
from .results import Curve
from .text import counted, sentences

_STROKES: dict[str, tuple[Dash, float]] = {
    "risk": ("solid", 2.0),
    "bias2": ("dashed", 1.3),
    "variance": ("dotted", 1.5),
}
_HEADROOM = 5


def curves_figure(cells: Cells) -> Figure | None:
    curves = [curve for curve in cells.results.curves if curve.table["risk"].notna().any()]
    if not curves:
        return None
    shown = charting.spread(curves, charting.MOST_PANELS)
    path_fields = [field for field in cells.methods if field.startswith("estimator")]
    fields = cells.telling([curve.row for curve in curves], path_fields + cells.settings)
    panels = tuple(
        _panel(
            curve, cells.name(curve.row, fields) + PARTIAL * cells.partial[curve.row], cells.raw["estimator"][curve.row]
        )
        for curve in shown
    )
    reps = {curve.reps for curve in shown}
    caption = sentences(
        f"Bands are ±2 SE, over {'up to ' * (len(reps) > 1)}{counted(max(reps), 'replication')}.",
        f"An axis stops at {_HEADROOM} times the least risk." * any(panel.y.limits[1] is not None for panel in panels),
        charting.partial_note(cells, (curve.row for curve in shown)),
        f"Shows {len(shown)} of {len(curves):,} paths." * (len(shown) < len(curves)),
    )
    return Figure("paths", "Bias², variance and risk along each path", panels, caption)


def _panel(curve: Curve, title: str, estimator: str) -> Panel:
    column = {name: tuple(values.astype(float).tolist()) for name, values in curve.table.items()}
    lines = []
    for measure, (dash, width) in _STROKES.items():
        data = column["value"], column[measure], column[f"{measure}_se"]
        lines.append(Line(*data, colour=method_colour(estimator), dash=dash, width=width))
        lines.append(Line((), (), label=measure_label(measure), colour=GREY, dash=dash, width=width))
    risks = [risk for risk in column["risk"] if not math.isnan(risk)]
    top = _HEADROOM * min(risks) if 0 < _HEADROOM * min(risks) < max(risks) else None
    log = curve.axis == "lam"
    few_steps = curve.axis in ("size", "steps") and len(column["value"]) <= 6
    x = Axis(key_label(curve.axis) + " (log scale)" * log, log=log, ticks=column["value"] if few_steps else ())
    return Panel(tuple(lines), x, Axis("Squared error", limits=(top and -0.03 * top, top)), title)
