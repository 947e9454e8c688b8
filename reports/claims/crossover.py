"""The figure of one paired comparison across settings: where each of two methods wins."""

import math
from collections.abc import Sequence

from shrinklab.reports.figures import common
from shrinklab.reports.figures.trends import key_scale
from shrinklab.reports.model.colours import shade
from shrinklab.reports.model.document import GREY, INK, Axis, Figure, Line, Panel, Points, Reference, Series
from shrinklab.reports.model.results import is_setting
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import MARKED, marked_note, sentences

from .results import Effect

_LONG = 8
_MOST_ROWS = 24
_MOST_LINES = 4


def contrast_figure(summary: Summary, contrast: Sequence[Effect], keys: Sequence[str]) -> Figure | None:
    """Against the first of the keys that makes a few lines of it, or else with a row for each setting."""
    effects = {effect.row: effect for effect in contrast if math.isfinite(effect.value + effect.se)}
    if len(effects) < 2:
        return None
    rows, first = list(effects), next(iter(effects.values()))
    pair = [first.row, first.other_row or 0]
    naming = [field for field in summary.identifying_fields() if len({summary.text[field][row] for row in pair}) > 1]
    names = [summary.name(row, naming[:1]) or summary.name(row, summary.name_fields) for row in pair]
    label, sign = summary.label(first.measure) + (" lost" if first.of_losses else ""), " ÷ " if first.ratio else " − "
    axis = Axis(f"{label}: {sign.join(names)}")
    markers = _Markers(summary, effects, pair, names)
    fields = [field for field in summary.identifying_fields() if is_setting(field)]
    attempts = (_line_panels(summary, markers, fields, key, axis) for key in keys if is_setting(key))
    panels = next(filter(None, attempts), None) or _forest_plot(summary, markers, fields, axis)
    shown = sum(len(series.x) for panel in panels for series in panel.series if isinstance(series, Points))
    caption = sentences(
        f"Each point is a paired {'ratio' if first.ratio else 'difference'} on the same data, with ±2 SE.",
        "A method's loss is its value here less its own in the baseline." if first.of_losses else "",
        "A point has the colour of the method that this interval favours.",
        common.marks_note(summary, rows),
        marked_note(effect.mark for effect in effects.values()),
        common.truncation_note(shown, len(rows), "settings"),
    )
    return Figure("paired", f"{label}: {names[0]} against {names[1]}", panels, caption)


class _Markers:
    """The effects as markers, in the colour of the method that each favours."""

    def __init__(self, summary: Summary, effects: dict[int, Effect], pair: Rows, names: Sequence[str]) -> None:
        first = next(iter(effects.values()))
        self.effects, self.even = effects, 1.0 if first.ratio else 0.0
        self._sign = summary.measure(first.measure).better or -1
        colours = [summary.colour(row) for row in pair]
        colours[1] = shade(colours[1], -0.55) if colours[0] == colours[1] else colours[1]
        word = "Loses less" if first.of_losses else "Better" if summary.measure(first.measure).better else "Lower"
        self._styles: dict[int | None, Points] = {
            1: Points((), (), label=f"{word}: {names[0]}", colour=colours[0], size=5.5),
            -1: Points((), (), label=f"{word}: {names[1]}", colour=colours[1], size=5.5, marker="s"),
            0: Points((), (), label="Cannot be told", colour=GREY, size=5.5, hollow=True),
            None: Points((), (), label=f"Marked {MARKED}", colour=GREY, size=5.5, marker="D", hollow=True),
        }

    def _winner(self, row: int) -> int | None:
        lead = self._sign * (self.effects[row].value - self.even)
        if self.effects[row].mark:
            return None
        return 0 if abs(lead) <= 2 * self.effects[row].se else 1 if lead > 0 else -1

    def points(self, places: dict[int, float], horizontal: bool) -> list[Series]:
        series: list[Series] = [Reference("x" if horizontal else "y", self.even, colour=INK, dash="solid")]
        for winner, style in self._styles.items():
            if rows := [row for row in places if self._winner(row) == winner]:
                place = tuple(places[row] for row in rows)
                value, se = (tuple(getattr(self.effects[row], part) for row in rows) for part in ("value", "se"))
                series.append(common.place_estimates(style, place, value, se, horizontal))
        return series


def _line_panels(summary: Summary, markers: _Markers, fields: Sequence[str], key: str, axis: Axis) -> tuple[Panel, ...]:
    """Empty if the key does not make a few lines of three points or more."""
    rows, values = list(markers.effects), summary.raw[key]
    if len(summary.along(key, rows)) < len(rows):
        return ()
    moving = [key, *summary.linked_fields(rows, key)]
    others = [field for field in fields if field not in moving]
    lines = [summary.along(key, line) for line in summary.group_by(rows, others)]
    if len(lines) > _MOST_LINES or min(map(len, lines)) < 3:
        return ()
    (x_axis, scale), panels = key_scale(key, (values[row] for row in rows)), []
    for line in lines:
        places = {row: scale[values[row]] for row in line}
        y, se = (tuple(getattr(markers.effects[row], part) for row in line) for part in ("value", "se"))
        band = Line(tuple(places.values()), y, se, colour=GREY, width=1.1)
        series = (band, *markers.points(places, horizontal=False))
        panels.append(Panel(series, x_axis, axis, summary.name(line[0], others)))
    return tuple(panels)


def _forest_plot(summary: Summary, markers: _Markers, fields: Sequence[str], axis: Axis) -> tuple[Panel, ...]:
    rows = list(markers.effects)
    splits = [field for field in fields if len(rows) > _LONG and len(summary.group_by(rows, [field])) < len(rows)]
    outer = sorted(splits, key=lambda field: len(summary.group_by(rows, [field])))[:1]
    inner, panels = [field for field in fields if field not in outer], []
    rows.sort(key=lambda row: [summary.levels(field, summary.rows).index(summary.text[field][row]) for field in outer])
    for group in common.thin(summary.group_by(rows, outer), common.MOST_PANELS):
        group = common.thin(group, _MOST_ROWS)
        names = tuple(summary.marked_name(row, inner) for row in group)
        series = markers.points({row: float(place) for place, row in enumerate(group)}, horizontal=True)
        panels.append(Panel(tuple(series), axis, Axis(categories=names), summary.name(group[0], outer)))
    return tuple(panels)
