"""CSV at full precision, in which no text can act as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

lazy import pandas as pd

from shrinklab.reports.model.document import Badge, Cell, Estimate, Link, Table
from shrinklab.reports.model.text import plain

from . import table_parts

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def frame_csv(frame: pd.DataFrame) -> str:
    """Without the index. A missing value is an empty field."""
    return _csv([list(frame.columns), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()])


def table_csv(table: Table) -> str:
    """A column of estimates becomes the means, then the standard errors and each mark that is in use."""
    columns: list[Sequence[object]] = []
    for index, heading in enumerate(table_parts.flat_headings(table)):
        cells = [row[index] for row in table.rows]
        columns.append([heading, *map(_value, cells)])
        for field, name in (("se", "SE"), ("tied", "tied with best"), ("partial", "partial"), ("mark", "mark")):
            values = [getattr(cell, field, None) for cell in cells]
            if any(value is not None and value is not False and value != "" for value in values):
                columns.append([f"{heading} {name}", *values])
    return _csv(zip(*columns, strict=True))


def _value(cell: Cell) -> object:
    if isinstance(cell, Estimate):
        return cell.value
    return table_parts.cell_text(cell) if isinstance(cell, Badge | Link) else cell


def _field(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text


def _csv(rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_field, row) for row in rows)
    return buffer.getvalue()
