import re
from dataclasses import replace
from itertools import permutations

import pandas as pd
import pytest
from rich.cells import cell_len

from reports import made_up
from shrinklab.reports.model.document import Estimate, Table
from shrinklab.reports.model.results import Layout
from shrinklab.reports.render.table_parts import cell_text
from shrinklab.reports.render.terminal import print_table
from shrinklab.reports.sweep import check_layout, sweep_table
from shrinklab.reports.tables.comparison import comparison_table

GRID = made_up.sweep(["collinear", "wide"], ["ols", "ridge", "lasso"], ["cv", "bic"], {"design.n": [50, 100]})


def estimates(table):
    return [cell for row in table.rows for cell in row if isinstance(cell, Estimate)]


def test_the_default_table_has_a_line_per_cell():
    table = sweep_table(GRID)
    assert table.columns[:6] == ("Design", "Sample size n", "Estimator", "Criterion", "Risk", "Bias²")
    assert table.rows[2][:4] == ("Collinear (AR)", "50", "Ridge", "BIC")
    assert [row[4].value for row in table.rows] == GRID.summary["risk"].tolist()
    assert [row[4].se for row in table.rows] == GRID.summary["risk_se"].tolist()
    assert [row[4].tied for row in table.rows] == GRID.tied["risk"].tolist()


def test_a_layout_pivots_the_table():
    table = sweep_table(GRID, Layout(("design", "design.n"), ("estimator", "criterion"), ("risk",), 2))
    assert table.columns[2:] == ("OLS", "CV", "BIC", "CV", "BIC")
    assert table.spans[2:] == ("", "Ridge", "Ridge", "Lasso", "Lasso")
    assert cell_text(table.rows[1][3]) == f"{GRID.summary['risk'][6]:.2f} ({GRID.summary['risk_se'][6]:.2f})"
    assert table.caption.startswith("Risk.")


@pytest.mark.parametrize("pair", list(permutations(["", "design", "criterion", "design.n", "measure"], 2)))
def test_no_layout_merges_or_loses_a_cell(pair):
    rows, columns = (tuple(name.split()) for name in pair)
    table = sweep_table(GRID, Layout(rows, columns, ("risk", "size")))
    assert sorted(cell.value for cell in estimates(table)) == sorted([*GRID.summary["risk"], *GRID.summary["size"]])
    assert {len(row) for row in table.rows} == {len(table.columns)}


def test_options_with_one_label_stay_apart():
    results = replace(GRID, labels={"estimator=ridge": "Mine", "estimator=lasso": "Mine"})
    assert {row[2] for row in sweep_table(results).rows} == {"OLS", "Mine ('ridge')", "Mine ('lasso')"}


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        (Layout(rows=("design.m",)), r"'design.m'.*design, estimator, criterion, design.n, measure"),
        (Layout(measures=("rsik",)), r"'rsik'.*Did you mean 'risk'"),
        (Layout(rows=("design",), columns=("design",)), "'design' is named twice"),
        (Layout(digits=-1), "digits must be from 0"),
    ],
)
def test_a_bad_layout_is_refused(layout, message):
    with pytest.raises(ValueError, match=message):
        check_layout(layout, GRID.swept, GRID.measures)


def test_partial_cells_are_marked():
    table = sweep_table(made_up.with_failures(GRID, {1: 20, 2: 500}))
    assert [row[4].partial for row in table.rows[:4]] == [False, True, True, False]
    assert [row[-1] for row in table.rows[:3]] == [None, "480 of 500", "0 of 500"]
    assert cell_text(table.rows[2][4]) == "– †"


def test_the_terminal_shows_every_number_within_80_columns(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    table = sweep_table(GRID, Layout(measures=GRID.measures))
    print_table(table)
    printed = capsys.readouterr().out
    assert max(map(cell_len, printed.splitlines())) <= 80
    assert all(cell_text(cell) + "*" * cell.tied in printed for cell in estimates(table))


def test_a_long_table_is_cut_unless_everything_is_asked_for(capsys):
    table = Table("long", "Long", ("Name", "Value"), tuple((f"row{index}", index) for index in range(100)))
    print_table(table)
    assert re.search(r"row59 +59\n… and 40 more rows", capsys.readouterr().out)
    print_table(table, everything=True)
    assert re.search(r"row99 +99\n$", capsys.readouterr().out)


def test_a_comparison_reads_each_interval():
    frame = pd.DataFrame({"row": [1, 2, 3], "reference_row": 0, "pairs": [500, 500, 480], "se": 0.01})
    frame["difference"] = [-0.1, 0.01, 0.2]
    frame = frame.assign(low=frame["difference"] - 0.02, high=frame["difference"] + 0.02)
    table = comparison_table(frame, GRID, "risk", 2)
    assert table.title == "Risk against OLS"
    assert [[cell_text(cell) for cell in row[5:]] for row in table.rows] == [
        ["–", "–", "–", "reference", "–"],
        ["-0.10 (0.01)", "-0.12", "-0.08", "better", "500"],
        ["0.01 (0.01)", "-0.01", "0.03", "unclear", "500"],
        ["0.20 (0.01)†", "0.18", "0.22", "worse", "480"],
    ]
    assert [row[4].tied for row in table.rows] == GRID.tied["risk"][:4].tolist()
    assert comparison_table(frame, GRID, "pve", None).rows[1][-2] == "worse"
    assert comparison_table(frame, GRID, "size", None).rows[1][-2] == "lower"
