import numpy as np
import pandas as pd
from reports.made_up import BY_N

from reports import made_up
from shrinklab.reports.figures.budget import MOST_ON_A_PAGE
from shrinklab.reports.model.document import Command, Figure, Paragraph, Table, walk
from shrinklab.reports.sweep import sweep_document, write_sweep_report


def blocks(results, kind):
    return [block for block in walk(sweep_document(results).blocks) if isinstance(block, kind)]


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


def test_a_figure_has_every_panel():
    keys = {"design.n": [50, 100, 200], "design.rho": [0, 0.3, 0.6, 0.9], "design.snr": [1, 2, 4]}
    figures = {one.name: one for one in blocks(made_up.sweep(estimators=["ridge", "lasso"], keys=keys), Figure)}
    assert len(figures["risk-by-design.n"].panels) == 12 and len(figures["bias-variance"].panels) == 36
    assert not [one for one in figures.values() if "Shows" in one.caption]


def test_a_large_grid_keeps_every_row_and_names_the_figures_that_it_leaves_out():
    keys = {"design.n": [50, 100, 200, 400], "design.rho": [0, 0.3, 0.6], "design.snr": [1, 2, 4], "design.p": [5, 9]}
    results = made_up.sweep(["collinear", "wide"], ["ridge", "lasso"], keys=keys)
    assert {len(table.rows) for table in blocks(results, Table)[1:]} == {288}
    figures = {one.name: one for one in blocks(results, Figure)}
    assert sum(len(figure.panels) for figure in figures.values()) <= MOST_ON_A_PAGE
    assert len(figures["risk-by-design.n"].panels) == 36
    assert "Variance against correlation ρ (48 panels)" in " ".join(one.text for one in blocks(results, Paragraph))
