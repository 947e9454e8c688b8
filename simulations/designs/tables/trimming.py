"""Leave out what surrounds a table's data: blank rows, repeated headers, labelled totals and a row index."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import MISSING_NUMBERS, NUMBER, RawTable, Reading, all_match, is_among, is_blank
from .problems import Problem, each, setting
from .totals import LABEL, LONE_LABEL, PLAIN_LABEL


def trimmed(cells: RawTable, reading: Reading) -> RawTable:
    return _data_columns(_data_rows(cells, reading), reading)


def _plain(name: str, column: pa.ChunkedArray, as_text: bool = False) -> pa.Array:
    """A stored column as float64 with NaN for missing, or as trimmed text with '' for missing."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    try:
        if not as_text and (pa.types.is_integer(kind) or pa.types.is_float64(kind)):
            return column.cast(pa.float64(), safe=False).fill_null(np.nan)
        # Narrow floats and decimals go through their digits, to get the value that a CSV of them gives.
        column = column.cast(pa.large_string())
    except pa.ArrowException:
        fault = f"column {name!r} holds {kind}, not numbers or text."
        raise Problem(f"{fault} Set {setting('drop', name)}.", drop=[name]) from None
    if not as_text and (pa.types.is_floating(kind) or pa.types.is_decimal(kind)):
        return column.cast(pa.float64()).fill_null(np.nan)
    return pc.utf8_trim_whitespace(column.fill_null(""))


def _summary_labels(cells: RawTable, rows: np.ndarray) -> tuple[dict[int, bool], np.ndarray]:
    """`RawTable.labelled`, from dropped columns too, and a mask of the rows that a label alone shows to be summaries.

    Such a label stands in a column of numbers, or only at the start of the last row.
    """
    labelled: dict[int, bool] = {}
    sure = np.zeros(len(cells.lines), dtype=bool)
    for j, stored in enumerate(cells.columns):
        if getattr(stored.type, "value_type", stored.type) not in (pa.string(), pa.large_string()):
            continue
        if pa.types.is_nested(stored.type):
            continue
        column = pc.utf8_lower(_plain("", stored).take(rows))
        worded = np.flatnonzero(pc.match_substring_regex(column, f"^({LABEL})$"))
        if not len(worded):
            continue
        numeric = np.asarray(pc.match_substring_regex(column, f"^({NUMBER})$"))
        among_numbers = numeric.sum() > len(worded) == (~numeric & ~is_among(column, MISSING_NUMBERS)).sum()
        words = column.take(worded).to_pylist()
        counts = Counter(words)
        for row, word in zip(rows[worded], words, strict=True):
            lone = counts[word] == 1
            plain = bool(re.fullmatch(PLAIN_LABEL, word) or (lone and re.fullmatch(LONE_LABEL, word)))
            line = int(cells.lines[row])
            labelled[line] = plain or labelled.get(line, False)
            sure[row] |= j == 0 and (among_numbers or (plain and lone and row == rows[-1] != rows[0]))
    return labelled, sure


def _data_rows(cells: RawTable, reading: Reading) -> RawTable:
    """Without dropped columns, blank rows, repeats of the header, and rows plainly labelled as totals."""
    kept = [pair for pair in zip(cells.names, cells.columns, strict=True) if pair[0] not in reading.drop]
    names, columns = [name for name, _ in kept], each(lambda pair: _plain(*pair, pair[0] == reading.group), kept)
    texts = all(column.type != pa.float64() for column in columns)
    headed = texts and not all(map(str.isdecimal, names))  # a row 1, 2, 3 may be data
    blank, header = np.ones((2, len(cells.lines)), dtype=bool)
    for name, column in zip(names, columns, strict=True):
        blank &= is_blank(column) if blank.any() else False
        header &= is_among(column, [name.lower(), f"\ufeff{name.lower()}"]) if headed and header.any() else False
    rows = np.flatnonzero(~blank & ~header)
    if not len(rows):
        raise Problem("has a header but no rows. Check design.path and design.skip_rows.")
    notes = list(cells.notes)
    if header.any():
        notes.append(f"Left out {header.sum()} repeat(s) of the header, the first on {cells.place(header.argmax())}.")
    labelled, summaries = _summary_labels(cells, rows)
    if summaries.any() and reading.totals != "keep":
        notes.append(f"Left out {cells.places(summaries)}, labelled as a summary of other rows. See design.totals.")
        rows = rows[~summaries[rows]]
    if len(rows) < len(cells.lines):
        columns = [column.take(rows) for column in columns]
    return replace(cells, names=names, columns=columns, lines=cells.lines[rows], notes=notes, labelled=labelled)


def _data_columns(cells: RawTable, reading: Reading) -> RawTable:
    """The cells without empty columns and an unnamed row index."""
    kept: dict[str, pa.Array] = {}
    for name, column in zip(cells.names, cells.columns, strict=True):
        blank = is_blank(column)
        if blank.all() and name not in (reading.target, reading.group):
            cells.notes.extend([f"Left out column {name!r}, which is empty."] if name else [])
        elif (
            name in ("", "Unnamed: 0")
            and name not in (reading.target, reading.group)
            and not kept
            and _is_index(column)
        ):
            cells.notes.append("Left out an unnamed first column, taken as the row index.")
        elif not name:
            row = blank.argmin()
            raise Problem(
                f"{cells.place(row)} has {str(column[row])!r} in a column with no name. "
                "Name the column in the header or remove it, or check design.skip_rows."
            )
        elif name in kept:
            advice = f"Rename one, or set {setting('drop', name)} for both."
            raise Problem(f"two columns are called {name!r}. {advice}", drop=[name])
        else:
            kept[name] = column
    return replace(cells, names=list(kept), columns=list(kept.values()))


def _is_index(column: pa.Array) -> bool:
    """Row labels are whole numbers, or names that do not repeat."""
    labels = column.cast(pa.string())
    if all_match(labels, r"\d+"):
        return True
    return len(labels.unique()) == len(labels) and not all_match(labels, r"[-+\d.,eE]*[.,][-+\deE]*|-?\d*")
