"""Tables for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from shrinklab.reports.model.document import Badge, Cell, Table
from shrinklab.reports.model.text import counted, plain

from . import table_parts
from .table_parts import Row

MOST_ROWS = 60
_GAP = 2
_VERDICT_STYLES = {"contradicted": "bold red", "inconclusive": "bold"}
_STATUS_STYLES = {"conditional": "yellow", "misstated": "magenta"}


@dataclass(frozen=True)
class _Column:
    heading: str
    numeric: bool
    width: int
    tail: int
    """The room for standard errors and marks, so that the means line up."""


def print_table(table: Table, everything: bool = False) -> None:
    """Print to stdout. A wide table is split by columns; a long one is cut unless `everything` is set."""
    console = Console(highlight=False, markup=False, emoji=False)
    text = Text("\n").join(_lines(console, table, _first_rows(table, everything)))
    text.plain = text.plain.encode(console.encoding, "replace").decode(console.encoding)
    console.print(text, soft_wrap=True)


def _first_rows(table: Table, everything: bool) -> Sequence[Row]:
    """The rows to show, ending with a whole run if that loses few."""
    if everything or len(table.rows) <= MOST_ROWS:
        return table.rows
    cut_run = table_parts.row_runs(table, table.rows[: MOST_ROWS + 1])[-1][1]
    return table.rows[: MOST_ROWS + 1 - len(cut_run) if len(cut_run) < MOST_ROWS // 3 else MOST_ROWS]


def _lines(console: Console, table: Table, rows: Sequence[Row]) -> Iterator[Text]:
    headings, numeric = table_parts.flat_headings(table), table_parts.numeric_columns(table)
    longest_text = max(16, console.width // (3 if any(numeric) else 2))
    columns = [
        _measure(heading, numeric[index], [row[index] for row in rows], longest_text)
        for index, heading in enumerate(headings)
    ]
    yield from _wrap(console, Text(plain(table.title), "bold"), console.width)
    for part in table_parts.split_columns(table, [column.width + _GAP for column in columns], console.width + _GAP):
        shown = [columns[index] for index in part]
        yield Text()
        yield from _row(console, shown, [Text(column.heading, "bold") for column in shown], heading=True)
        yield Text("─" * (sum(column.width + _GAP for column in shown) - _GAP), "dim")
        for heading, run in table_parts.row_runs(table, table_parts.filled_rows(table, rows, part)):
            if heading:
                yield from _wrap(console, Text(heading, "bold cyan"), console.width)
            for row in run:
                cells = [_cell(row[index], columns[index]) for index in part]
                yield from _row(console, shown, cells)
    if len(rows) < len(table.rows):
        yield Text(f"… and {counted(len(table.rows) - len(rows), 'more row')}.")
    if notes := table_parts.notes(table, tie_mark="* Marks"):
        yield Text()
        yield from _wrap(console, Text(notes, "dim"), console.width)


def _parts(cell: Cell) -> tuple[str, str]:
    text, tail = table_parts.cell_parts(cell)
    return text, (f" {tail}" if tail else "") + "*" * table_parts.is_tied(cell)


def _measure(heading: str, numeric: bool, cells: Sequence[Cell], longest_text: int) -> _Column:
    parts = [_parts(cell) for cell in cells]
    text = max((cell_len(text) for text, _ in parts), default=1)
    tail = max((len(tail) for _, tail in parts), default=0)
    words = [heading] if len(heading) < 10 else heading.split()
    word = min(max(map(cell_len, words), default=1), longest_text)
    return _Column(heading, numeric, max(word, text + tail if numeric else min(text, longest_text)), tail)


def _cell(cell: Cell, column: _Column) -> Text:
    text, tail = _parts(cell)
    style = "bold green" * table_parts.is_tied(cell)
    if isinstance(cell, Badge):
        style = (
            _STATUS_STYLES.get(cell.status, "green") if cell.verdict == "supported" else _VERDICT_STYLES[cell.verdict]
        )
    return Text.assemble((text, style), (tail.ljust(column.tail), "dim"))


def _wrap(console: Console, text: Text, width: int) -> list[Text]:
    if text.cell_len <= width:
        return [text]
    lines = list(text.wrap(console, width, overflow="fold"))
    for line in lines:
        line.rstrip()
    return lines


def _row(console: Console, columns: Sequence[_Column], cells: Sequence[Text], heading: bool = False) -> Iterator[Text]:
    wrapped = [_wrap(console, cell, column.width) for cell, column in zip(cells, columns, strict=True)]
    if heading:
        height = max(map(len, wrapped), default=0)
        wrapped = [[Text()] * (height - len(lines)) + lines for lines in wrapped]
    for pieces in zip_longest(*wrapped, fillvalue=Text()):
        line = Text()
        for piece, column in zip(pieces, columns, strict=True):
            room = " " * (column.width - piece.cell_len)
            line.append(room * column.numeric).append(piece).append(room * (not column.numeric) + " " * _GAP)
        line.rstrip()
        yield line
