"""The results of `measure=coefficients`: all of them for a file, and as many as can be read for the report."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from shrinklab.reports.model.coefficients import COLUMNS, Coefficient
from shrinklab.reports.model.document import Block, Cell, Estimate, Paragraph, Table
from shrinklab.reports.model.results import SweepResults
from shrinklab.reports.model.rounding import justified_digits
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import counted, listed, sentences

from .summary import cell_table

_MOST_COEFFICIENTS = 12
_FEWEST_NULLS = 2
_MOST_LINES = 600
_MOST_NAMES = 5
_ABSENT = Estimate(math.nan, math.nan)

Lines = Sequence[tuple[int, Coefficient]]
"""Coefficients, each with its cell's row."""


def coefficients_frame(results: SweepResults) -> pd.DataFrame:
    """A row for each coefficient of each cell. `feature` and `class` are there if some design has them."""
    lines = [(row, one) for row, coefficients in results.coefficients.items() for one in coefficients]
    found = [one for _, one in lines]
    values: dict[str, object] = {"coefficient": [one.index for one in found]}
    if any(one.feature for one in found):
        values["feature"] = [one.feature for one in found]
    if any(one.of_class is not None for one in found):
        values["class"] = pd.Series([one.of_class for one in found], dtype=object)
    for name in COLUMNS:
        numbers = [one.numbers.get(name, _ABSENT) for one in found]
        values |= {name: [number.value for number in numbers], f"{name}_se": [number.se for number in numbers]}
    values |= {"n_fits": [one.fits for one in found], "n_intervals": [one.intervals for one in found]}
    cells = results.summary.loc[[row for row, _ in lines], :"n_failed"].reset_index(drop=True)
    return pd.concat([cells, pd.DataFrame(values | {"marks": [one.marks for one in found]})], axis=1)


def coefficient_blocks(summary: Summary, digits: int | None) -> Iterator[Block]:
    by_row = summary.results.coefficients
    lines: list[tuple[int, Coefficient]] = []
    settings = summary.group_by([row for row in by_row if by_row[row]], summary.settings)
    shown = 0
    while shown < len(settings) and len(lines) < _MOST_LINES:
        places = _places_to_show([by_row[row] for row in settings[shown]])
        lines += [(row, by_row[row][place]) for row in settings[shown] for place in places if place < len(by_row[row])]
        shown += 1
    if lines:
        yield _table(summary, lines, digits, _omissions(summary, lines, shown, len(settings)))
    if lacking := [summary.full_name(row) for row in by_row if not by_row[row]]:
        more = [counted(len(lacking) - _MOST_NAMES, "more cell")] if len(lacking) > _MOST_NAMES else []
        why = "their fits are not linear, have no MLE, failed or have yet to be measured"
        yield Paragraph(f"These have no coefficients, as {why}: {'; '.join(lacking[:_MOST_NAMES] + more)}.", "note")


def _places_to_show(cells: Sequence[Sequence[Coefficient]]) -> list[int]:
    """The same for all the methods of a setting: true coefficients first, then those that are selected most."""
    truths = [
        next((one.numbers["truth"].value for one in same if "truth" in one.numbers), 0)
        for same in zip(*cells, strict=False)
    ]
    rates = [sum(one.numbers["selected"].value for one in same) for same in zip(*cells, strict=False)]
    true = [place for place, truth in enumerate(truths) if truth]
    others = [place for place, truth in enumerate(truths) if not truth]
    if not any("truth" in cell[0].numbers for cell in cells):  # to rank known nulls would show the luckiest
        others.sort(key=lambda place: -rates[place])
    true = true[: _MOST_COEFFICIENTS - min(len(others), _FEWEST_NULLS)]
    return sorted(true + others[: _MOST_COEFFICIENTS - len(true)])


def _omissions(summary: Summary, lines: Lines, shown: int, settings: int) -> str:
    left_out = []
    if len(lines) < sum(len(summary.results.coefficients[row]) for row in {row for row, _ in lines}):
        left_out.append(
            f"up to {_MOST_COEFFICIENTS} coefficients of each setting (the first true and null ones or, with no one "
            "truth, those selected most)"
        )
    if shown < settings:
        left_out.append(f"the first {shown} of {settings:,} settings")
    return f"Shows {listed(left_out)}; coefficients.csv has all." if left_out else ""


def _table(summary: Summary, lines: Lines, digits: int | None, omissions: str) -> Table:
    found = [one for _, one in lines]
    names = [name for name in COLUMNS if any(name in one.numbers for one in found)]
    columns = {"Coefficient": [_name(one) for one in found]} | {
        COLUMNS[name]: _column(summary, lines, name, digits) for name in names
    }
    if any(one.fits < summary.results.asked[row] for row, one in lines):
        columns["Fits"] = [one.fits for one in found]
    if any(0 < one.intervals < one.fits for one in found):
        columns["Intervals"] = [one.intervals or None for one in found]
    body = [(row, cells) for (row, _), cells in zip(lines, zip(*columns.values(), strict=True), strict=True)]
    table = cell_table(summary, "coefficients", "Each coefficient", tuple(columns), body)
    intervals = "Intervals are at 95%." if "coverage" in names else ""
    caption = sentences("Estimate (Monte Carlo SE). Coefficients are numbered from 0.", intervals, omissions)
    return replace(table, keys=table.keys + 1, grouped=table.keys, caption=caption)


def _name(coefficient: Coefficient) -> Cell:
    name = f"{coefficient.index}: {coefficient.feature}" if coefficient.feature else str(coefficient.index)
    return name if coefficient.of_class is None else f"{name}, class {coefficient.of_class}"


def _column(summary: Summary, lines: Lines, name: str, digits: int | None) -> list[Cell]:
    numbers = [one.numbers.get(name, _ABSENT) for _, one in lines]
    if name == "truth":
        return [None if number is _ABSENT else number.value for number in numbers]
    places = justified_digits([number.value for number in numbers], [number.se or 0 for number in numbers])
    return [
        None
        if number is _ABSENT
        else replace(number, digits=place if digits is None else digits, partial=summary.partial[row])
        for (row, _), number, place in zip(lines, numbers, places, strict=True)
    ]
