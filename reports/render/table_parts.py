"""The parts of a table that every renderer lays out: headings, runs of rows, notes and column splits."""

from collections.abc import Sequence
from itertools import groupby

from shrinklab.reports.model.document import Badge, Cell, Estimate, Link, Table
from shrinklab.reports.model.rounding import MISSING, estimate_parts, number_text
from shrinklab.reports.model.text import MARKED, PARTIAL, PARTIAL_NOTE, marked_note, plain, sentences

_SUPPORTED = {"conditional": "supported in part", "misstated": "supported as corrected"}
_ON_A_PHONE = 44
"""Characters."""

Row = tuple[Cell, ...]


def badge_parts(badge: Badge) -> tuple[str, str]:
    """The verdict and the status in words. Wording that does not hold as stated is never plainly supported."""
    verdict = _SUPPORTED.get(badge.status, badge.verdict) if badge.verdict == "supported" else badge.verdict
    return verdict, plain(badge.status) + ("" if badge.confirmed else ", unconfirmed")


def cell_parts(cell: Cell) -> tuple[str, str]:
    """A cell's text, and what follows it: an estimate's standard error and marks."""
    match cell:
        case Estimate():
            mean, se = estimate_parts(cell)
            return mean, se + (PARTIAL if cell.partial else "") + (MARKED if cell.mark else "")
        case str():
            return plain(cell), ""
        case None:
            return MISSING, ""
        case Badge():
            verdict, status = badge_parts(cell)
            return f"{verdict} ({status})" if status else verdict, ""
        case Link():
            return plain(cell.text), ""
        case float():
            return number_text(cell, figures=4), ""
    return str(cell), ""


def cell_text(cell: Cell) -> str:
    return sentences(*cell_parts(cell))


def is_tied(cell: Cell) -> bool:
    return isinstance(cell, Estimate) and cell.tied


def numeric_columns(table: Table) -> list[bool]:
    """For each column, whether it holds numbers and is not a key."""
    return [
        column >= table.keys and any(isinstance(row[column], Estimate | int | float) for row in table.rows)
        for column in range(len(table.columns))
    ]


def is_wide(table: Table) -> bool:
    """Whether its rows are too long for a phone, which then gives each row several lines."""
    columns = range(table.grouped, len(table.columns))
    texts = [[*table.columns[at].split(), *(cell_parts(row[at])[0] for row in table.rows)] for at in columns]
    return not table.listing and sum(max(map(len, column), default=0) + 2 for column in texts) > _ON_A_PHONE


def flat_headings(table: Table) -> list[str]:
    """Each column's heading, joined to its upper heading."""
    spans = table.spans or [""] * len(table.columns)
    return [plain(f"{span}: {name}" if span else name) for span, name in zip(spans, table.columns, strict=True)]


def span_runs(table: Table, columns: Sequence[int]) -> list[tuple[str, int]]:
    """The upper headings over these columns, each with the count of columns under it."""
    if not any(table.spans):
        return []
    return [(span, len(list(run))) for span, run in groupby(table.spans[column] for column in columns)]


def row_runs(table: Table, rows: Sequence[Row]) -> list[tuple[str, list[Row]]]:
    """The rows in runs that share their grouped columns, each under its heading."""

    def heading(row: Row) -> str:
        texts = ((plain(table.columns[i]), cell_text(row[i])) for i in range(table.grouped) if row[i] is not None)
        return " · ".join(text if table.listing else f"{name}: {text}" for name, text in texts)

    return [(title, list(run)) for title, run in groupby(rows, heading)]


def notes(table: Table, tie_mark: str = "Bold:") -> str:
    """The caption, then the meaning of each mark that the table uses."""
    estimates = [cell for row in table.rows for cell in row if isinstance(cell, Estimate)]
    tied = f"{tie_mark} may be the best of its setting, at 95% over all its methods."
    return sentences(
        plain(table.caption),
        tied if any(cell.tied for cell in estimates) else "",
        PARTIAL_NOTE if any(cell.partial for cell in estimates) else "",
        marked_note(cell.mark for cell in estimates),
    )


def split_columns(table: Table, widths: Sequence[int], limit: int) -> list[list[int]]:
    """The shown columns in parts no wider than `limit`. Each repeats the keys and has at least one more column."""
    keys = list(range(table.grouped, table.keys))
    parts: list[list[int]] = []
    for column in range(table.keys, len(widths)):
        if not parts or sum(widths[shown] for shown in parts[-1]) + widths[column] > limit:
            parts.append(keys.copy())
        parts[-1].append(column)
    return parts or [keys]


def filled_rows(table: Table, rows: Sequence[Row], columns: Sequence[int]) -> list[Row]:
    """The rows that belong in this part of a split table: all but those whose values are all in other parts."""
    values = [column for column in columns if column >= table.keys]
    return [
        row
        for row in rows
        if any(row[column] is not None for column in values) or all(cell is None for cell in row[table.keys :])
    ]
