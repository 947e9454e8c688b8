"""Decide whether a column holds numbers or labels, and parse it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import MISSING_LABELS, MISSING_NUMBERS, RawTable, Reading, all_match, fold, is_among, is_blank, tidy
from .problems import Problem, override, setting

# A number in any dress: with a currency, a unit, brackets or foreign marks. Ordinals such as 1st are labels.
NUMBER_LIKE = re.compile(r"(?!\d+(st|nd|rd|th)$)(\W?([A-Z]{3} |[A-Z]{1,2}\$|kr))?\W*\d[\d\s.,'’_eE+−/-]*\D{0,8}$")
DATE_LIKE = re.compile(
    r"\d{4}[-/]\d\d?\b|\d{1,4}([-/.])\d\d?\1\d\d(\d\d)?\b|\d\d?:\d\d"
    r"|(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d\d?(\d\d|, \d{4})?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Column:
    """Numbers, or codes into the sorted `levels`. NaN marks a missing cell."""

    name: str
    values: np.ndarray
    levels: tuple[str, ...] | None = None

    def on(self, rows: np.ndarray) -> Column:
        """The column on some rows, with only the levels that occur there."""
        if self.levels is None:
            return Column(self.name, self.values[rows])
        values = self.values[rows]
        used = np.unique(values[~np.isnan(values)])
        codes = np.where(np.isnan(values), np.nan, np.searchsorted(used, values))
        return Column(self.name, codes, tuple(self.levels[int(code)] for code in used))


def parse_column(cells: RawTable, name: str, column: pa.Array, reading: Reading) -> Column:
    """The column as numbers if its cells are numbers, and as labels if they are clearly not."""
    if name == reading.group and name not in reading.text:
        return _one_spelling(cells, _labels(name, column.cast(pa.string()), MISSING_LABELS))
    quantity = name == reading.target and reading.task == "regression"
    if name in reading.text or (name in cells.categories and not quantity):
        return _labels(name, pc.if_else(is_blank(column), "", column.cast(pa.string())), [""])

    def refuse(row: int | np.integer, problem: str, **fix: Any) -> Problem:
        fix = fix or ({} if name == reading.target else {"drop": [name]})
        return Problem(f"{cells.place(row)}, column {name!r}: {str(column[row])[:60]!r} {problem}", name, **fix)

    values = _plain_numbers(column, reading.decimal)
    if values is None:
        values = _parse(column, reading.decimal, reading.thousands)
        stray = np.isnan(values) & ~is_among(column, MISSING_NUMBERS)
        if stray.any() or np.isnan(values).all():
            labels, row = _labels(name, column, MISSING_LABELS), stray.argmax()
            escape = f"If the column holds labels, set {setting('text', name)}; to omit it, {setting('drop', name)}."
            if _mostly(labels, DATE_LIKE):
                raise refuse(row, f"is a date or a time, which is not a number. {escape}")
            if _mostly(labels, NUMBER_LIKE) or np.isfinite(values).sum() >= max(stray.sum(), 1):
                advice, fix = _other_notation(cells, column, int(row), reading)
                raise refuse(row, f"is not a number. {advice} {escape}", **fix)
            return _one_spelling(cells, labels)
    if np.isinf(values).any():
        raise refuse(np.isinf(values).argmax(), f"is infinite. Correct or empty it, or set {setting('drop', name)}.")
    if cells.sep == ";" and reading.decimal == "." and all_match(column, r"-?(\d{0,3}|[1-9]\d{0,2}\.\d{3})"):
        cells.notes.extend(
            f"Column {name!r} has {value:.3f}, read with a decimal point; if the point marks thousands, "
            "set \"design.decimal=','\" \"design.thousands='.'\"."
            for value in values[values % 1 > 0][:1]
        )
    return Column(name, values)


def _parse(cells: pa.Array, decimal: str, thousands: str | None) -> np.ndarray:
    """Each cell's correctly rounded value, or NaN where it is not a number in this notation."""
    whole, point = r"\d+", f"[{decimal}]"
    group = r"[ \x{a0}\x{202f}\x{2009}]" if thousands == " " else f"[{thousands}]"
    if thousands:
        whole += rf"|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}}"
    cells = pc.replace_substring(cells, "−", "-")
    number = rf"(?i)^[+-]?((({whole})({point}\d*)?|{point}\d+)(e[+-]?\d+)?|inf|infinity)$"
    cells = pc.if_else(pc.match_substring_regex(cells, number), cells, "nan")
    if thousands:
        cells = pc.replace_substring_regex(cells, group, "")
    return np.asarray(pc.replace_substring(cells, decimal, ".").cast(pa.float64()))


def _other_notation(cells: RawTable, column: pa.Array, row: int, reading: Reading) -> tuple[str, dict[str, Any]]:
    """How the cell in `row` could be read as a number, and the likeliest notation if one suits the whole column."""
    absent = is_among(column, MISSING_NUMBERS)
    fits: dict[float, str] = {}
    fixes: list[dict[str, Any]] = []
    for decimal, group in [(decimal, group) for group in (None, *",. '’") for decimal in ".," if decimal != group]:
        value = _parse(column.slice(row, 1), decimal, group)[0]
        if np.isnan(value):
            continue
        keys = {"decimal": decimal, "thousands": group}
        words = " ".join(override(key, mark) for key, mark in keys.items() if mark != getattr(reading, key))
        fits.setdefault(value, f"{words} if it means {value:.15g}")
        harmless = decimal == reading.decimal or (decimal == "," and not cells.has_decimal_points)
        if harmless and not reading.thousands and (absent | ~np.isnan(_parse(column, decimal, group))).all():
            fixes.append(keys)
    if fits:
        likeliest = min(fixes, key=lambda keys: keys["decimal"] == cells.sep, default={})
        return f"Set {', or '.join(fits.values())}.", likeliest
    return "Write it as a plain number, with no unit, currency or percent sign, or empty it if it is missing.", {}


def _plain_numbers(column: pa.Array, decimal: str) -> np.ndarray | None:
    """The values of a column that holds only plain numbers and empty cells, which needs no closer look."""
    if column.type == pa.float64():
        return np.asarray(column)
    if decimal != ".":
        return None
    try:
        column = pc.if_else(is_blank(column), "nan", column) if is_blank(column).any() else column
        column[:100].cast(pa.float64())  # a cast is slow to fail, so try it on a few cells first
        return np.asarray(column.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _labels(name: str, column: pa.Array, missing: Sequence[str]) -> Column:
    distinct = column.unique()
    labels = [tidy(label) for label in distinct.to_pylist()]
    if {label.lower() for label in labels} <= {"true", "false", *missing}:
        labels = [label.lower() for label in labels]
    levels = sorted({label for label in labels if label.lower() not in missing})
    code = {level: float(k) for k, level in enumerate(levels)}
    codes = np.array([code.get(label, np.nan) for label in labels])
    return Column(name, codes[np.asarray(pc.index_in(column, distinct))], tuple(levels))


def _mostly(column: Column, pattern: re.Pattern[str]) -> bool:
    """Whether half of a column's levels, or half of its filled cells, match `pattern`."""
    hits = np.array([bool(pattern.match(level)) for level in column.levels or ()])
    codes = column.values[~np.isnan(column.values)].astype(int)
    return bool(hits.any() and max(hits.mean(), hits[codes].mean()) >= 0.5)


def _one_spelling(cells: RawTable, column: Column) -> Column:
    """Refuse labels that differ only by letter case, character width or a final stop: they may be one level or two."""
    levels = column.levels or ()
    seen: dict[str, int] = {}
    for code, level in enumerate(levels):
        if (other := seen.setdefault(fold(level).removesuffix("."), code)) != code:
            pair = " and ".join(f"{levels[k]!r} ({cells.place((column.values == k).argmax())})" for k in (other, code))
            raise Problem(
                f"column {column.name!r} has {pair}, which look like one label. "
                f"Spell them alike, or set {setting('text', column.name)} to keep them apart.",
                text=[column.name],
            )
    return column
