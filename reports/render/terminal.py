"""Tables for the terminal."""

from collections.abc import Iterator, Sequence
from typing import Literal

import rich.table
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.constrain import Constrain
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from shrinklab.reports.model.document import Badge, Cell, Table
from shrinklab.reports.model.text import counted, plain

from . import table_parts
from .table_parts import Row

MOST_ROWS = 60
_GAP = 2
_VERDICT_STYLES = {"contradicted": "bold red", "inconclusive": "bold"}
_STATUS_STYLES = {"conditional": "yellow", "misstated": "magenta"}


def print_table(table: Table, everything: bool = False) -> None:
    """Print to stdout. A wide table is split by columns; a long one is cut unless `everything` is set."""
    console = Console(highlight=False, markup=False, emoji=False)
    with console.capture() as capture:
        for block in _blocks(table, table.rows if everything else _first_rows(table), console):
            console.print(block, crop=False)
    text = "\n".join(line.rstrip() for line in capture.get().splitlines())
    console.print(Text.from_ansi(text.encode(console.encoding, "replace").decode(console.encoding)), soft_wrap=True)


def _first_rows(table: Table) -> Sequence[Row]:
    """The rows to show, ending with a whole run if that loses few."""
    if len(table.rows) <= MOST_ROWS:
        return table.rows
    _, cut_run = table_parts.row_runs(table, table.rows[: MOST_ROWS + 1])[-1]
    return table.rows[: MOST_ROWS + 1 - len(cut_run) if len(cut_run) < MOST_ROWS // 3 else MOST_ROWS]


def _blocks(table: Table, rows: Sequence[Row], console: Console) -> Iterator[RenderableType]:
    """No cell of rich's can span columns, so each run of rows is a grid of its own, with the same column widths."""
    headings, numeric = table_parts.flat_headings(table), table_parts.numeric_columns(table)
    longest_text = max(16, console.width // (3 if any(numeric) else 2))
    tails = [max((len(_parts(row[index])[1]) for row in rows), default=0) for index in range(len(headings))]
    widths = []
    for index, heading in enumerate(headings):
        text = max((cell_len(_parts(row[index])[0]) for row in rows), default=1)
        word = max(map(cell_len, [heading] if len(heading) < 10 else heading.split()), default=1)
        widths.append(max(min(word, longest_text), text + tails[index] if numeric[index] else min(text, longest_text)))

    def grid(columns: Sequence[int], vertical: Literal["top", "bottom"]) -> rich.table.Table:
        empty = rich.table.Table.grid(padding=(0, _GAP, 0, 0), pad_edge=True)
        empty.width = sum(widths[index] + _GAP for index in columns)
        for index in columns:
            justify: Literal["left", "right"] = "right" if numeric[index] else "left"
            empty.add_column(width=widths[index], justify=justify, vertical=vertical, overflow="fold")
        return empty

    rule = Rule(characters="-" if console.options.ascii_only else "─", style="dim")
    yield Text(plain(table.title), "bold")
    for part in table_parts.split_columns(table, [width + _GAP for width in widths], console.width + _GAP):
        header = grid(part, vertical="bottom")
        header.add_row(*(Text(headings[index], "bold") for index in part))
        yield from (Text(), header, Constrain(rule, sum(widths[index] + _GAP for index in part) - _GAP))
        for heading, run in table_parts.row_runs(table, table_parts.filled_rows(table, rows, part)):
            if heading:
                yield Text(heading, "bold cyan")
            body = grid(part, vertical="top")
            for row in run:
                body.add_row(*(_cell(row[index], tails[index]) for index in part))
            yield body
    if len(rows) < len(table.rows):
        yield Text(f"… and {counted(len(table.rows) - len(rows), 'more row')}.")
    if notes := table_parts.notes(table, tie_mark="*:"):
        yield Text(f"\n{notes}", "dim")


def _parts(cell: Cell) -> tuple[str, str]:
    text, tail = table_parts.cell_parts(cell)
    tail = f" {tail}" if tail else ""
    return text, f"{tail}*" if table_parts.is_tied(cell) else tail


def _cell(cell: Cell, tail_width: int) -> Padding:
    """Padded to the column's longest standard error and marks, so that the means line up."""
    text, tail = _parts(cell)
    style = "bold green" if table_parts.is_tied(cell) else ""
    if isinstance(cell, Badge):
        style = _VERDICT_STYLES.get(cell.verdict) or _STATUS_STYLES.get(cell.status, "green")
    return Padding(Text.assemble((text, style), (tail, "dim")), (0, tail_width - len(tail), 0, 0))
