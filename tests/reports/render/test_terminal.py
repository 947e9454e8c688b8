import io
import re
import sys

from reports.made_up import GRID
from rich.cells import cell_len

from shrinklab.reports.model.document import Estimate, Table
from shrinklab.reports.model.results import Layout
from shrinklab.reports.render.table_parts import cell_text
from shrinklab.reports.render.terminal import print_table
from shrinklab.reports.tables.summary import sweep_table


def test_the_terminal_shows_every_number_within_80_columns(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    table = sweep_table(GRID, Layout(measures=GRID.measures))
    print_table(table)
    printed = capsys.readouterr().out
    assert max(map(cell_len, printed.splitlines())) <= 80
    estimates = [cell for row in table.rows for cell in row if isinstance(cell, Estimate)]
    assert all(cell_text(cell) + ("*" if cell.tied else "") in printed for cell in estimates)


def test_a_long_table_is_cut_unless_everything_is_asked_for(capsys):
    table = Table("long", "Long", ("Name", "Value"), tuple((f"row{index}", index) for index in range(100)))
    print_table(table)
    assert re.search(r"row59 +59\n… and 40 more rows", capsys.readouterr().out)
    print_table(table, everything=True)
    assert re.search(r"row99 +99\n$", capsys.readouterr().out)


MARKED = Table(
    "marked",
    "Marked",
    ("Design", "Method", "Risk"),
    (("岭", "Ridge", Estimate(0.5, 0.01, 2, tied=True, partial=True)), ("岭", "OLS", Estimate(12.25, 10.5, 2))),
    keys=2,
    grouped=1,
)


def test_means_line_up_under_their_group_heading(capsys):
    print_table(MARKED)
    assert capsys.readouterr().out.splitlines()[2:7] == [
        "Method            Risk",
        "──────────────────────",
        "Design: 岭",
        "Ridge    0.50 (0.01)†*",
        "OLS     12.25 (10.50)",
    ]


def test_an_ascii_console_gets_what_it_can_show(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", stream)
    print_table(MARKED)
    assert b"------\nDesign: ?\nRidge    0.50 (0.01)?*\n" in stream.buffer.getvalue()


def test_a_narrow_console_breaks_no_number(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "12")
    print_table(MARKED)
    assert "OLS     12.25 (10.50)" in capsys.readouterr().out
