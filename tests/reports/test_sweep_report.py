from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from reports import made_up
from shrinklab.reports.figures.trends import key_scale
from shrinklab.reports.model.colours import method_colour
from shrinklab.reports.model.document import (
    Annotation,
    Command,
    Figure,
    Line,
    Paragraph,
    Points,
    Reference,
    Table,
    walk,
)
from shrinklab.reports.sweep import key_figure, sweep_document, sweep_table, write_sweep_report

BY_N = made_up.sweep(["collinear", "wide"], ["ridge", "lasso"], ["cv", "bic"], {"design.n": [400, 50, 100]})


def blocks(results, kind):
    return [block for block in walk(sweep_document(results).blocks) if isinstance(block, kind)]


def series(panel, kind):
    return [one for one in panel.series if isinstance(one, kind)]


def with_columns(results, **columns):
    return replace(results, summary=results.summary.assign(**columns), swept=(*results.swept, *columns))


def test_the_summary_round_trips_exactly(tmp_path):
    results = made_up.with_selection(made_up.sweep(estimators=["ols", "lasso"]), ["age", "bmi"])
    results.summary.loc[0, ["bias2", "lam"]] = -1 / 3e17, np.nan
    write_sweep_report(results, tmp_path)
    read = pd.read_csv(tmp_path / "summary.csv", dtype=str).astype(results.summary.dtypes)
    pd.testing.assert_frame_equal(read, results.summary, check_exact=True)
    assert (tmp_path / "selection.csv").read_text().splitlines()[::3] == [
        "design,estimator,criterion,reps,n_failed,feature,frequency,frequency_se",
        "collinear,lasso,cv,500,0,age,0.8,0.02",
    ]
    assert f"{results.summary['variance'][1]:.3f}" in (tmp_path / "summary.md").read_text()
    assert r"\toprule" in (tmp_path / "summary.tex").read_text()


def test_a_key_figure_has_a_panel_per_setting_and_a_line_per_method():
    figure = key_figure(made_up.with_published(made_up.with_failures(BY_N, {4: 1}), [0]), "risk", "design.n")
    assert figure.title == "Risk against sample size n"
    assert [panel.title for panel in figure.panels] == ["Collinear (AR)", "Wide"]
    lines = series(figure.panels[0], Line)
    assert [line.label for line in lines] == ["Ridge, CV", "Ridge, BIC", "Lasso, CV", "Lasso, BIC"]
    assert (lines[0].x, lines[0].y) == ((50, 100, 400), tuple(BY_N.summary["risk"][[4, 8, 0]]))
    assert [line.colour for line in lines[1:3]] == [method_colour("ridge"), method_colour("lasso")]
    assert lines[0].dash == lines[2].dash != lines[1].dash
    assert [(mark.x, mark.text) for mark in series(figure.panels[0], Annotation)] == [(50, "†")]
    assert series(figure.panels[0], Points)[0].y == (1.1 * BY_N.summary["risk"][0],)


def test_keys_tied_together_share_one_line():
    results = with_columns(
        BY_N, **{"design.p": BY_N.summary["design.n"] * 2, "case": BY_N.summary["design.n"].map(str)}
    )
    figure = key_figure(results, "risk", "design.n")
    assert [len(line.x) for panel in figure.panels for line in series(panel, Line)] == [3] * 8
    assert not [figure for figure in blocks(results, Figure) if "design.p" in figure.name]


def test_a_method_without_the_key_is_a_level_line():
    results = made_up.sweep(estimators=["ols", "ridge"], criteria=["fixed"], keys={"criterion.lam": [1, 10, 100]})
    summary = results.summary.drop(index=[2, 4]).reset_index(drop=True)
    summary["criterion.lam"] = [np.nan, 1, 10, 100]
    [panel] = key_figure(replace(results, summary=summary, asked=(500,) * 4), "risk", "criterion.lam").panels
    assert [(level.label, level.value) for level in series(panel, Reference)] == [("OLS", summary["risk"][0])]
    assert panel.x.log


def test_named_methods_go_by_their_names():
    names = (BY_N.summary["estimator"] + " by " + BY_N.summary["criterion"]).tolist()
    results = with_columns(BY_N, method=names)
    assert sweep_table(results).rows[1][:3] == ("Collinear (AR)", "50", "ridge by bic")
    assert [line.label for line in series(key_figure(results, "risk", "design.n").panels[0], Line)] == names[:4]


def test_a_key_that_is_not_numeric_is_refused():
    with pytest.raises(ValueError, match=r"'design' is not a numeric swept key. Choose from: design.n"):
        key_figure(BY_N, "risk", "design")


def test_regression_and_classes_get_their_own_tables():
    tables = {table.name: table for table in blocks(made_up.sweep(["wide", "separable"], ["ridge", "lda"]), Table)}
    assert tables["Regression-main"].columns[3] == "Risk"
    assert tables["Classification-main"].columns[:3] == ("Design", "Estimator", "Accuracy")


def test_the_best_method_of_each_setting_leads():
    best = BY_N.summary.loc[BY_N.summary.groupby(["design", "design.n"], sort=False)["risk"].idxmin()]
    winners = blocks(BY_N, Table)[0]
    assert [row[2].lower() for row in winners.rows] == (best["estimator"] + ", " + best["criterion"]).tolist()


def test_a_sweep_in_which_every_fit_failed_says_so(tmp_path):
    results = made_up.with_failures(made_up.sweep(), {0: 500})
    assert "500 of 500 fits failed. First message: The covariance" in blocks(results, Paragraph)[1].text
    assert blocks(results, Command)[0].text == "shrinklab replay sweep 0 17"
    write_sweep_report(results, tmp_path)
    assert "| Lasso | CV | 0 of 500 |" in (tmp_path / "summary.md").read_text()


def test_a_large_grid_keeps_every_row_and_caps_its_panels():
    keys = {"design.n": [50, 100, 200, 400], "design.rho": [0, 0.3, 0.6], "design.snr": [1, 2, 4], "design.p": [5, 9]}
    results = made_up.sweep(["collinear", "wide"], ["ridge", "lasso"], keys=keys)
    assert {len(table.rows) for table in blocks(results, Table)[1:]} == {288}
    figures = blocks(results, Figure)
    assert sum(len(figure.panels) for figure in figures) <= 60
    assert "Shows 3 of 36 panels" in figures[0].caption


@pytest.mark.parametrize(
    ("values", "log", "places"),
    [
        ([1000, 10, 100], True, [10, 100, 1000]),
        ([1, 2, 3, 4], False, [1, 2, 3, 4]),
        ([0.5, 0.9, 0.99, 0.999], False, [0, 1, 2, 3]),
    ],
)
def test_values_that_would_crowd_an_axis_are_spread_evenly(values, log, places):
    axis, scale = key_scale("design.rho", values)
    assert (axis.log, list(scale.values())) == (log, places)
    assert ("not to scale" in axis.label) == (places != sorted(values))
