"""The records that the stages of reading a table pass on, and the tests on cells that they share."""

import difflib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .problems import Problem, listed
from .splits import Copies
from .totals import Totals

Task = Literal["auto", "regression", "classes"]

MAX_BYTES = 2 * 10**9
_EXCEL_ERRORS = ("#ref!", "#div/0!", "#value!", "#name?", "#num!", "#null!")
MISSING_LABELS = (*_EXCEL_ERRORS, "", "na", "n/a", "#n/a", "#na", "n.a.", "<na>", "nan", "null", "\\n", "?")
MISSING_NUMBERS = (*MISSING_LABELS, "none", "nil", "missing", "-nan", ".", "..", "-", "--", "–", "—")
NUMBER = r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?"


@dataclass(frozen=True)
class Reading:
    """What the user says of a table, by the `design.` keys of the same names."""

    target: str
    sep: str | None = None
    decimal: str = "."
    thousands: str | None = None
    skip_rows: int = 0
    encoding: str = "utf-8"
    sheet: str | None = None
    header: bool | None = None
    drop: Sequence[str] = ()
    text: Sequence[str] = ()
    keep: Sequence[str] = ()
    group: str | None = None
    task: Task = "auto"
    totals: Totals = "auto"
    copies: Copies = "auto"
    missing: Literal["drop", "keep"] = "drop"

    def __post_init__(self) -> None:
        sep = self.sep
        if sep not in (None, "tab", r"\t") and not (sep and len(sep) == 1 and sep.isascii() and sep not in '"\r\n\0'):
            raise Problem(f"design.sep={sep!r} must be one character, such as \"design.sep=';'\", or tab.")
        if self.skip_rows < 0:
            raise Problem(f"design.skip_rows={self.skip_rows} must be 0 or more.")
        if self.task not in get_args(Task):
            raise Problem(f"design.task={self.task} must be one of {', '.join(get_args(Task))}.")
        if self.decimal not in (".", ","):
            raise Problem(f"design.decimal={self.decimal!r} must be a point or a comma: \"design.decimal=','\".")
        if self.thousands not in (None, "", *",. '’_") or self.thousands == self.decimal:
            raise Problem(
                f"design.thousands={self.thousands!r} must be a comma, point, space, apostrophe or underscore, "
                f"and differ from design.decimal={self.decimal!r}."
            )


@dataclass(frozen=True)
class RawTable:
    """A file's columns as stored, with each row's line number. `sep` is None for Excel and Parquet, which number rows.

    `categories` names the columns stored as categorical. `labelled` has the lines with a word such as "total" or
    "mean", and whether it is unlikely to be data.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    sep: str | None
    notes: list[str]
    categories: Sequence[str] = ()
    labelled: dict[int, bool] = field(default_factory=dict)

    @cached_property
    def has_decimal_points(self) -> bool:
        """Whether some cell has a point that cannot mark thousands."""
        texts = (column for column in self.columns if column.type != pa.float64())
        number = r"^[-+]?(\d*\.(\d\d?|\d{4,})|0?\.\d{3})$"
        return any(pc.any(pc.match_substring_regex(column, number)).as_py() for column in texts)

    def place(self, row: int | np.integer) -> str:
        return f"{'line' if self.sep else 'row'} {self.lines[row]}"

    def places(self, rows: np.ndarray) -> str:
        return listed([self.place(row) for row in np.flatnonzero(rows)], 6)


def tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).replace("\ufeff", "").replace("\u200b", "").split())


def fold(label: str) -> str:
    return unicodedata.normalize("NFKC", tidy(label)).casefold()


def check_size(size: int, subject: str, advice: str) -> None:
    if size > MAX_BYTES:
        raise Problem(f"{subject} {size / 1e9:.1f} GB, over the limit of {MAX_BYTES / 1e9:g} GB. {advice}")


def check_matrix(rows: int, columns: int, advice: str) -> None:
    check_size(8 * rows * columns, f"a matrix of {rows:,} rows and {columns:,} columns takes", advice)


def is_among(cells: pa.Array, words: Sequence[str]) -> np.ndarray:
    return np.asarray(pc.is_in(pc.utf8_lower(cells), pa.array(words)))


def is_blank(column: pa.Array) -> np.ndarray:
    return np.asarray(pc.is_nan(column) if column.type == pa.float64() else pc.equal(column, ""))


def all_match(cells: pa.Array, pattern: str) -> bool:
    return all(pc.all(pc.match_substring_regex(part, f"^({pattern})$")).as_py() for part in (cells[:100], cells))


def resolve(name: str, names: Sequence[str], key: str, advice: str = "") -> str:
    """The column that the user means by `name`: the exact match, else the only match in another letter case."""
    matches = {other for other in names if other and fold(other) == fold(name)}
    if tidy(name) in matches or len(matches) == 1:
        return tidy(name) if len(matches) > 1 else matches.pop()
    folded = {fold(other): other for other in names if other}
    nearest = [folded[near] for near in difflib.get_close_matches(fold(name), folded, n=1, cutoff=0.5)]
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    fix = {key: nearest[0] if key in ("target", "group") else {name: nearest[0]}} if nearest else {}
    raise Problem(f"design.{key} names no column: {name!r}.{guess} The columns are {listed(names)}.{advice}", **fix)
