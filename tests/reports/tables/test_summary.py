from dataclasses import replace
from itertools import permutations

import pytest
from reports.made_up import GRID

from reports import made_up
from shrinklab.reports.model.document import Estimate
from shrinklab.reports.model.results import Layout
from shrinklab.reports.render.table_parts import cell_text
from shrinklab.reports.tables.summary import sweep_table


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


def test_partial_cells_are_marked():
    table = sweep_table(made_up.with_failures(GRID, {1: 20, 2: 500}))
    assert [row[4].partial for row in table.rows[:4]] == [False, True, True, False]
    assert [row[-1] for row in table.rows[:3]] == [None, "480 of 500", "0 of 500"]
    assert cell_text(table.rows[2][4]) == "– †"
