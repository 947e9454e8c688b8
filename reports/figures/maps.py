"""Figures over two swept keys: a measure as colour, and the methods that may be the best."""

import math
import string
from collections.abc import Sequence
from dataclasses import replace

from shrinklab.reports.model.colours import shade
from shrinklab.reports.model.document import Annotation, Axis, Bars, Figure, Heat, Panel, Series
from shrinklab.reports.model.rounding import MISSING, number_text
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import lowered, sentences

from . import common, theory
from .categories import categories, other_fields

_MOST_NUMBERS = 7
_MOST_LETTERS = 24
_MOST_ROWS = 14
_SQUARE = 0.94
_LIGHTNESS = (0.72, 0.3, 0.52)
_HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx", "----", "||||", "++++", "oo", "**")
_NO_STAR = "#F4F4F4"


def heat_figure(summary: Summary, rows: Rows, measure: str, x: Sequence[str], y: Sequence[str]) -> Figure:
    """A panel for each method and setting, all on one scale of colours. An axis is one field, or a method's."""
    known, mean = summary.rows_with(measure, rows), summary.mean[measure]
    finite = [row for row in known if math.isfinite(mean[row])] or known
    low, high = min(mean[row] for row in finite), max(mean[row] for row in finite)
    margin = 0.0 if low < high else abs(low) / 10 or 1.0
    scale = replace(common.measure_axis(summary, measure, [finite]), limits=(low - margin, high + margin))
    fields = [field for family in other_fields(summary, rows, [*x, *y]) for field in family]
    panels = []
    for group in summary.group_by(rows, fields):
        if not summary.rows_with(measure, group):
            continue
        empty, columns, lines = _grid(summary, group, x, y)
        width, height = len(empty.x.categories), len(empty.y.categories)
        values, texts = [[math.nan] * width for _ in range(height)], [[""] * width for _ in range(height)]
        for row in group:
            has_room = (width <= _MOST_NUMBERS and height <= _MOST_ROWS) or math.isnan(mean[row])
            number = _short(mean[row]) if has_room else ""
            values[lines[row]][columns[row]] = mean[row]
            texts[lines[row]][columns[row]] = number + summary.symbols(row, [measure])
        heat = Heat(tuple(map(tuple, values)), tuple(map(tuple, texts)), scale)
        panels.append(
            replace(
                empty,
                series=(heat, *theory.boundary(summary, group, measure, columns, lines)),
                title=summary.name(group[0], fields),
            )
        )
    marks = common.marks_note(summary, rows, [measure])
    errors = [se for row in known if math.isfinite(se := summary.se[measure][row])]
    caption = sentences(f"The largest SE is {number_text(max(errors), figures=2)}." if errors else "", marks)
    return Figure(f"{measure}-map", summary.label(measure), tuple(panels), caption, marks)


def winner_figure(summary: Summary, rows: Rows, measure: str, x: Sequence[str], y: Sequence[str]) -> Figure:
    """Each setting's square is shared by the methods that are unbeaten there. One that is marked gets no colour."""
    fields, _ = other_fields(summary, rows, [*x, *y])
    method_fields = summary.label_fields(rows, summary.name_fields)
    styles = common.line_styles(summary, rows, method_fields)
    names = {row: summary.name(row, method_fields) for row in rows}
    letters = _letters(list(dict.fromkeys(names.values())))
    better, mean = summary.measure(measure).better, summary.mean[measure]
    groups = [group for group in summary.group_by(rows, fields) if summary.rows_with(measure, group)]
    grids = [_grid(summary, group, x, y) for group in groups]
    unbeaten = set(summary.unbeaten(measure, rows))
    squares = [members for group in groups for members in summary.group_by(group, [*x, *y])]
    most_tied = max(len(unbeaten.intersection(members)) for members in squares)
    has_room = all(
        len(empty.x.categories) * max(most_tied, 2) <= _MOST_LETTERS and len(empty.y.categories) <= _MOST_ROWS
        for empty, _, _ in grids
    )
    fills = {}
    for number, member in enumerate(summary.group_by(rows, method_fields)):
        name, colour = names[member[0]], shade(styles[member[0]].colour, _LIGHTNESS[number % len(_LIGHTNESS)])
        label, hatch = (f"{letters[name]}: {name}", "") if has_room else (name, _HATCHES[number % len(_HATCHES)])
        fills[name] = Bars((), (), label=label, colour=colour, hatch=hatch)

    def square(members: Rows, column: int, line: int) -> list[Series]:
        sharing = sorted(unbeaten.intersection(members), key=lambda row: -better * mean[row])
        blank = Bars((column,), (_SQUARE,), (line - _SQUARE / 2,), colour=_NO_STAR, width=_SQUARE)
        series: list[Series] = [] if sharing else [blank]
        for place, row in enumerate(sharing):
            width = _SQUARE / len(sharing)
            middle = column - _SQUARE / 2 + (place + 0.5) * width
            fill = fills[names[row]] if summary.tied[measure][row] else blank
            series.append(replace(blank, positions=(middle,), width=width, colour=fill.colour, hatch=fill.hatch))
            if text := (letters[names[row]] if has_room else "") + summary.symbols(row, [measure]):
                series.append(Annotation(middle, line, text, "#000000", "centre", boxed=bool(fill.hatch)))
        if not sharing:
            text = "=" if len(summary.rows_with(measure, members)) > 1 else MISSING
            symbols = sorted({symbol for row in members for symbol in summary.symbols(row, [measure])})
            series.append(Annotation(column, line, text + "".join(symbols), side="centre"))
        return series

    panels = []
    for group, (empty, columns, lines) in zip(groups, grids, strict=True):
        series: list[Series] = list(fills.values())
        for members in summary.group_by(group, [*x, *y]):
            series += square(members, columns[members[0]], lines[members[0]])
        panels.append(replace(empty, series=tuple(series), title=summary.name(group[0], fields)))
    undecided = [members for members in squares if unbeaten.isdisjoint(members)]
    valued = [len(summary.rows_with(measure, members)) for members in undecided]
    footnote = sentences(
        "A shared square is a tie, with the best estimate on the left." if most_tied > 1 else "",
        "= No method differs." if any(count > 1 for count in valued) else "",
        f"{MISSING} Fewer than two methods have a value." if any(count < 2 for count in valued) else "",
        common.marks_note(summary, [*sorted(unbeaten), *(row for members in undecided for row in members)], [measure]),
    )
    caption = sentences("Each square shows the methods that may be the best there, by paired tests at 95%.", footnote)
    title = f"The methods with the best {lowered(summary.label(measure))}"
    return Figure(f"{measure}-winner", title, tuple(panels), caption, footnote)


def _grid(
    summary: Summary, rows: Rows, x: Sequence[str], y: Sequence[str]
) -> tuple[Panel, dict[int, int], dict[int, int]]:
    """An empty map, and each row's place along it and up it."""
    (x_axis, columns), (y_axis, lines) = categories(summary, rows, x), categories(summary, rows, y)

    def tight(axis: Axis) -> Axis:
        return replace(axis, limits=(-0.5, len(axis.categories) - 0.5))

    rises = not y or y[0] in summary.numeric_keys()
    return Panel((), tight(x_axis), replace(tight(y_axis), reverse=rises), is_map=True), columns, lines


def _short(value: float) -> str:
    """Two significant figures, or a whole number."""
    digits = 1 - math.floor(math.log10(abs(value))) if 1e-3 <= abs(value) < 10 else None
    return number_text(value, digits, figures=2).replace("-", "−")


def _letters(names: Sequence[str]) -> dict[str, str]:
    """The methods' initials if those differ, and else the alphabet."""
    initials = [name[:1].upper() for name in names]
    if len(set(initials)) < len(names) or not all(map(str.isalpha, initials)):
        initials = [*string.ascii_letters, *map(str, range(len(names)))]
    return dict(zip(names, initials, strict=False))
