from dataclasses import replace

import numpy as np
import pytest
from reports.made_up import BY_N, with_columns

from reports import made_up
from shrinklab.reports.figures.trends import key_scale, trend_figure
from shrinklab.reports.model.colours import method_colour
from shrinklab.reports.model.document import Annotation, Figure, Line, Points, Reference, walk
from shrinklab.reports.model.results import TheoryPoint
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.sweep import sweep_document
from shrinklab.reports.tables.summary import sweep_table


def trend(results, measure, key):
    summary = Summary(results)
    return trend_figure(summary, summary.rows, measure, key)


def series(panel, kind):
    return [one for one in panel.series if isinstance(one, kind)]


def test_a_trend_figure_has_a_panel_per_setting_and_a_line_per_method():
    figure = trend(made_up.with_published(made_up.with_failures(BY_N, {4: 1}), [0]), "risk", "design.n")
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
    figure = trend(results, "risk", "design.n")
    assert [len(line.x) for panel in figure.panels for line in series(panel, Line)] == [3] * 8
    figures = [block for block in walk(sweep_document(results).blocks) if isinstance(block, Figure)]
    assert not [figure for figure in figures if "design.p" in figure.name]


def test_a_method_without_the_key_is_a_level_line():
    results = made_up.sweep(estimators=["ols", "ridge"], criteria=["fixed"], keys={"criterion.lam": [1, 10, 100]})
    summary = results.summary.drop(index=[2, 4]).reset_index(drop=True)
    summary["criterion.lam"] = [np.nan, 1, 10, 100]
    [panel] = trend(replace(results, summary=summary, asked=(500,) * 4), "risk", "criterion.lam").panels
    assert [(level.label, level.value) for level in series(panel, Reference)] == [("OLS", summary["risk"][0])]
    assert panel.x.log


def test_named_methods_go_by_their_names():
    names = (BY_N.summary["estimator"] + " by " + BY_N.summary["criterion"]).tolist()
    results = with_columns(BY_N, method=names)
    assert sweep_table(results).rows[1][:3] == ("Collinear (AR)", "50", "ridge by bic")
    assert [line.label for line in series(trend(results, "risk", "design.n").panels[0], Line)] == names[:4]


def test_a_key_that_is_not_numeric_is_no_axis():
    results = replace(BY_N, swept=("design", "criterion", "design.n"))
    assert Summary(results).numeric_keys() == ["design.n"]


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


def test_theory_is_a_thin_line_under_points_for_the_methods_that_have_it():
    results = made_up.sweep(estimators=["ols", "lasso"], keys={"design.n": [50, 100, 200]})
    table = results.summary.assign(risk_theory=lambda table: (20 / table["design.n"]).where(table.estimator == "ols"))
    between = {(0, 2): [TheoryPoint(0.6, {"risk": 0.25})], (2, 4): []}
    results = replace(results, summary=table, measures=(*results.measures, "risk_theory"), theory_between=between)
    [panel] = trend(results, "risk", "design.n").panels
    theory, simulated, lasso = (series for series in panel.series if series.x)
    ols = table[table.estimator == "ols"]
    assert dict(zip(theory.x, theory.y, strict=True)) == {50: 0.4, 80: 0.25, 100: 0.2, 200: 0.1}
    assert not theory.se and theory.width < lasso.width
    assert isinstance(simulated, Points) and (simulated.y, simulated.y_se) == (tuple(ols.risk), tuple(ols.risk_se))
    assert lasso.se == tuple(table[table.estimator == "lasso"].risk_se)


def test_a_label_that_is_its_estimators_name_is_said_once():
    results = made_up.sweep(estimators=["ridge", "lasso"], keys={"design.n": [50, 100]})
    results = with_columns(results, method=[None, "Lasso"] * 2)
    assert [line.label for line in series(trend(results, "risk", "design.n").panels[0], Line)] == ["Ridge", "Lasso"]
