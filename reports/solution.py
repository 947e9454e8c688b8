"""What `solve` found: as a CSV file's rows, a table and a figure."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from shrinklab.reports.figures.common import labelled_axis
from shrinklab.reports.model import labels
from shrinklab.reports.model.colours import method_colour
from shrinklab.reports.model.document import (
    INK,
    Axis,
    Block,
    Cell,
    Dash,
    Estimate,
    Figure,
    Line,
    Panel,
    Paragraph,
    Points,
    Table,
)
from shrinklab.reports.model.results import Solution, Solved, SweepResults
from shrinklab.reports.model.rounding import justified_digits
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import MARKED, marked_note, sentences

_UNFINISHED = "The search was stopped before it had a solution. Run its command again to go on from the stored fits."
_STYLES: tuple[tuple[Dash, str], ...] = (
    ("solid", "o"),
    ("dashed", "s"),
    ("dotted", "^"),
    ("dashdot", "D"),
    ("longdash", "v"),
)


def _fields(solved: Solved) -> list[str]:
    return list(dict.fromkeys(key for solution in solved.solutions for key in solution.where))


def _varying(solved: Solved) -> list[str]:
    return [key for key in _fields(solved) if len({repr(one.where.get(key)) for one in solved.solutions}) > 1]


def solution_frame(solved: Solved) -> pd.DataFrame:
    """A row for each solution: the other keys, the key, `low`, `high`, `status`, `reading`, `reps` and `marks`."""
    rows = [
        [
            *map(one.where.get, _fields(solved)),
            one.value,
            one.low,
            one.high,
            one.status,
            one.reading,
            one.reps,
            one.mark,
        ]
        for one in solved.solutions
    ]
    columns = [*_fields(solved), solved.key, "low", "high", "status", "reading", "reps", "marks"]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys([solved.key, "low", "high"], float))


def _title(summary: Summary, solved: Solved) -> str:
    label = summary.label(solved.measure)
    goal = "where the two methods cross" if solved.value is None else f"where it reaches {solved.value:g}"
    return f"{label}: {goal}"


def _text(results: SweepResults, key: str, solution: Solution) -> str | None:
    value = solution.where.get(key)
    if value is None or (key, value) == ("criterion", "none"):
        return None
    return f"{value:g}" if isinstance(value, float) else results.labels.get(f"{key}={value}", str(value))


def solution_table(results: SweepResults) -> Table:
    """Each value has the decimals that its interval justifies."""
    solved, summary = results.solved, Summary(results)
    assert solved
    fields = _varying(solved) or [key for key in ("design", "estimator") if key in _fields(solved)]
    has_root = any(one.value is not None for one in solved.solutions)
    headings = (labels.key_label(solved.key), "95% from", "95% to") if has_root else ()
    rows: list[tuple[Cell, ...]] = []
    for one in solved.solutions:
        numbers: list[Cell] = [None] * len(headings)
        if one.value is not None and one.low is not None and one.high is not None:
            [digits] = justified_digits([one.value], [(one.high - one.low) / 4])
            numbers = [Estimate(value, digits=digits, mark=one.mark) for value in (one.value, one.low, one.high)]
        reading = one.reading + (f" {MARKED}" if one.mark and one.value is None else "")
        rows.append((*(_text(results, key, one) for key in fields), *numbers, reading))
    columns = (*summary.key_columns(fields), *headings, "Reading")
    caption = sentences(
        "Values are interpolated between the points that were simulated." if has_root else "",
        marked_note(one.mark for one in solved.solutions if one.value is None),
    )
    return Table("solution", _title(summary, solved), columns, tuple(rows), keys=len(fields), caption=caption)


def solution_blocks(results: SweepResults) -> Iterator[Block]:
    """The boundary, if some other key is a number, and then the table."""
    solved = results.solved
    if solved is None:
        return
    if not solved.solutions:
        yield Paragraph(_UNFINISHED, "warning")
        return
    summary = Summary(results)
    along = next((key for key in _varying(solved) if key in summary.numeric_keys()), None)
    roots = [one for one in solved.solutions if along and one.value is not None and math.isfinite(_place(one, along))]
    if along and len(roots) > 1:
        yield _boundary(summary, solved, along, roots)
    yield solution_table(results)


def _place(solution: Solution, key: str) -> float:
    """Its value of a numeric key, or NaN if it has none."""
    value = solution.where.get(key)
    return float(value) if isinstance(value, int | float) else math.nan


def _axis(key: str, values: Sequence[float]) -> Axis:
    return labelled_axis(labels.key_label(key), log=min(values) > 0 and max(values) >= 8 * min(values))


def _boundary(summary: Summary, solved: Solved, along: str, roots: Sequence[Solution]) -> Figure:
    """A line joins the roots of a curve, and breaks where there is none or several."""
    others = [key for key in _varying(solved) if key != along]
    curves: dict[str, list[Solution]] = {}
    for one in (one for one in solved.solutions if math.isfinite(_place(one, along))):
        texts = {key: text for key in others if (text := _text(summary.results, key, one))}
        name = ", ".join(f"{labels.key_symbol(key)} = {text}" if "." in key else text for key, text in texts.items())
        curves.setdefault(name, []).append(one)
    series: list[Line | Points] = []
    for index, (name, curve) in enumerate(curves.items()):
        curve.sort(key=lambda one: _place(one, along))
        (dash, marker), estimator = _STYLES[index % len(_STYLES)], curve[0].where.get("estimator")
        colour = method_colour(str(estimator)) if estimator else INK
        x = tuple(_place(one, along) for one in curve)
        y = tuple(one.value if one.status == "found" and one.value is not None else math.nan for one in curve)
        series.append(Line(x, y, label=name, colour=colour, dash=dash, marker=marker))
        for place, one in zip(x, curve, strict=True):
            if one.value is not None and one.low is not None and one.high is not None:
                series.append(Line((place, place), (one.low, one.high), colour=colour, width=1.0))
                if one.mark or one.status != "found":
                    series.append(Points((place,), (one.value,), colour=colour, size=9.0, hollow=True))
    x_axis = _axis(along, [_place(one, along) for curve in curves.values() for one in curve])
    y_axis = _axis(solved.key, [end for one in roots for end in (one.low, one.high) if end is not None])
    sides = {one.reading.split(". ")[0].removesuffix(".") for one in roots if one.status == "found"}
    panel = Panel(
        tuple(series), x_axis, y_axis, sides.pop().replace("Above it", "Above the line") if len(sides) == 1 else ""
    )
    caption = sentences(
        "Bars are 95% intervals.",
        "A ring marks one of several roots, or one that cannot be trusted." if Points in map(type, series) else "",
    )
    return Figure("boundary", _title(summary, solved), (panel,), caption, has_pdf=True)
