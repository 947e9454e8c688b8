"""Each identity's figure shows what its title and caption say, whatever the seed."""

import importlib
import inspect
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

from shrinklab.reports.model.document import Annotation, Line, Points
from shrinklab.reports.render.svg import draw_figure

SECTIONS = ("shrinkage", "ridge", "lasso", "subsets", "logistic", "discriminant")
DRAWN_ELSEWHERE = {
    "orthonormal_thresholds",
    "qda_quadratic",
    "ridge_svd_shrinkage",
    "separation_diverges",
    "shrink_select_table",
}
PENALTIES = ("Ridge", "Lasso", "Best subset (L0)")


def public_functions(package):
    modules = [importlib.import_module(f"shrinklab.bench.books.shrinkage.{package}.{name}") for name in SECTIONS]
    return {
        name: function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }


FIGURES = public_functions("exhibits")


@cache
def computed(name, seed):
    return FIGURES[name](np.random.default_rng(seed))


@pytest.fixture(params=range(3))
def figure(request):
    """The figure that the test is named after."""
    return computed(request.node.originalname.removeprefix("test_"), request.param)


def every(panel, label):
    return [series for series in panel.series if getattr(series, "label", "") == label]


def one(panel, label):
    [series] = every(panel, label)
    return series


def xy(panel, label):
    series = one(panel, label)
    return np.array([series.x, series.y])


def texts(panel):
    return [series.text for series in panel.series if isinstance(series, Annotation)]


def assert_on(markers, curve, atol=1e-6):
    assert_allclose(markers.y, np.interp(markers.x, curve.x, curve.y), atol=atol)


def assert_at_peak(panel, label):
    x, y = xy(panel, "Posterior")
    assert one(panel, label).x[0] == pytest.approx(x[y.argmax()], abs=x[1] - x[0])


def test_every_identity_has_a_figure_and_every_figure_a_test():
    assert FIGURES.keys() == public_functions("identities").keys() - DRAWN_ELSEWHERE
    assert {f"test_{name}" for name in FIGURES} <= globals().keys()


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_is_named_after_its_claim_and_is_small(name):
    figure = computed(name, 0)
    assert figure.name == name.replace("_", "-")
    assert len(figure.panels) <= 2
    assert len(draw_figure(figure).svg) < 42_000


def test_intercept_unpenalised(figure):
    free, penalised = (xy(panel, "Ridge on y + 10")[1] - xy(panel, "Ridge on y")[1] for panel in figure.panels)
    assert_allclose(free, 10)
    assert penalised.max() < 7
    assert figure.caption.count("by 10.0") == 2


def test_penalty_constraint_equivalence(figure):
    lasso, subsets = figure.panels
    (budgets, errors), tangent = xy(lasso, "Lasso"), np.polyfit(*xy(lasso, "Tangent of slope −λ"), 1)
    assert (errors - np.polyval(tangent, budgets)).min() == pytest.approx(0, abs=1e-6)
    (sizes, missed), hull = xy(subsets, "Chosen by no λ"), xy(subsets, "Lower convex hull")
    assert np.all(missed > np.interp(sizes, *hull) + 20)
    assert np.all(np.diff(np.diff(hull[1]) / np.diff(hull[0])) > 0)
    assert list(sizes) == [2, 4]
    assert "sizes 2 and 4" in figure.caption


def test_budget_decreases(figure):
    for name in PENALTIES:
        size, error = (xy(panel, name)[1] for panel in figure.panels)
        assert np.diff(size).max() < 1e-8 and np.diff(error).min() > -1e-8
        assert size[-1] < 1


def test_large_weights_amplify(figure):
    ols, ridge = (np.mean(np.square(one(*figure.panels, name).lengths)) for name in ("Least squares", "Ridge"))
    assert ols > 2 * ridge
    assert f"{ols:.2f} for least squares and {ridge:.2f} for ridge" in figure.caption


def test_lambda_endpoints(figure):
    for name in PENALTIES:
        assert_allclose(xy(figure.panels[1], name)[1, [0, -1]], [6, 0], atol=0.05)
    flattest = [series for series in figure.panels[0].series if isinstance(series, Line)][-1]
    assert_allclose(flattest.y, np.mean(figure.panels[0].series[0].y))


def test_convexity_table(figure):
    convex, l0 = figure.panels
    for name, minimum in zip(PENALTIES[:2], every(convex, "Global minimum"), strict=True):
        values = xy(convex, name)[1]
        assert np.diff(values, 2).min() > 0
        assert minimum.y[0] <= values.min() + 1e-9
    (w, values), local = xy(l0, PENALTIES[2]), one(l0, "Local minimum").y[0]
    assert one(l0, "Global minimum").y[0] < local < np.nanmin(values[np.abs(w) < 0.2])


def test_scale_invariance(figure):
    raw, standardised = ([np.ptp(xy(panel, name)[1]) for name in PENALTIES] for panel in figure.panels)
    assert min(raw[:2]) > 1.9
    assert max(raw[2], *standardised) < 1e-8


def test_ridge_closed_form(figure):
    [panel] = figure.panels
    assert_allclose(xy(panel, "Ridge's fit"), xy(panel, "(XᵀX + λI)⁻¹Xᵀy"))
    assert_allclose(xy(panel, "A numerical search")[:, -1:], xy(panel, "Ridge's fit"), atol=1e-4)


def test_ridge_always_unique(figure):
    valley, bars = figure.panels
    assert np.ptp(xy(valley, "λ = 0")[1]) < 1e-8
    for label, fit in zip(("λ = 1", "λ = 4"), every(valley, "Ridge's fit"), strict=True):
        shares, costs = xy(valley, label)
        assert_allclose([shares[costs.argmin()], fit.x[0]], 50)
    assert_allclose(one(bars, "Added by λI").lengths, 4)
    assert "5 eigenvalues are zero" in figure.caption


def test_ridge_no_zeros(figure):
    norm, first, second = (xy(*figure.panels, label)[1] for label in ("Norm ‖w‖", "w₁", "w₂"))
    assert np.diff(norm).max() < 0 < min(*first, *second)
    assert second.max() > 3 * second[0]


def test_ridge_map(figure):
    for panel in figure.panels:
        assert_at_peak(panel, "Ridge at λ = σ²/τ²")


def test_lasso_solvers_agree(figure):
    paths, bars = figure.panels
    for markers, curve in zip(every(paths, "Coordinate descent"), every(paths, "LARS"), strict=True):
        assert_on(markers, curve, atol=1e-4)
    lam = paths.series[0].value
    assert_allclose(np.abs(one(bars, "Non-zero coefficient").lengths), lam)
    assert np.abs(one(bars, "Zero coefficient").lengths).max() < lam


def test_lasso_nonunique(figure):
    copies, distinct = (xy(panel, "Its solution") for panel in figure.panels)
    assert_allclose(np.abs(copies).sum(axis=0), one(figure.panels[0], "L1 budget").x[0])
    assert np.ptp(copies[0]) > 1
    assert np.ptp(distinct, axis=1).max() < 1e-6


def test_lasso_at_most_n(figure):
    assert xy(*figure.panels, "Lasso")[1].max() == 19
    assert xy(*figure.panels, "Elastic net")[1].max() > 40


def test_lasso_map(figure):
    weak, strong = figure.panels
    for panel in figure.panels:
        assert_at_peak(panel, "Lasso at λ = 2σ²/b")
    assert one(weak, "Lasso at λ = 2σ²/b").x[0] == 0
    assert min(one(weak, "Posterior mean").x[0], one(strong, "Lasso at λ = 2σ²/b").x[0]) > 0.1


def test_pipeline_standardises(figure):
    centimetres, metres = figure.panels
    right = xy(centimetres, "Pipeline")[1]
    assert_allclose(xy(metres, "Pipeline")[1], right)
    for wrong in (xy(centimetres, "New rows scaled by their own mean and SD"), xy(metres, "No scaling")):
        assert np.abs(wrong[1] - right).min() > 1


def test_l0_fixed_cost(figure):
    kept, left, price = figure.panels[0].series
    assert max(left.lengths) < price.value < min(kept.lengths)


def test_l0_information_criteria(figure):
    scores, stairs = figure.panels
    assert [np.argmin(series.y) for series in scores.series if isinstance(series, Line)] == [5, 3, 6]
    for marker in (series for series in stairs.series if isinstance(series, Points)):
        assert_on(marker, one(stairs, "L0"))


def test_best_subset_global(figure):
    (sizes, errors), best, forward = (xy(*figure.panels, s) for s in ("A subset", "Best subset", "Forward stepwise"))
    assert len(errors) == 128
    assert_allclose(best[1], [errors[np.rint(sizes) == k].min() for k in best[0]])
    assert forward[1, 2] > 1.5 * best[1, 2]


def test_search_step_mechanics(figure):
    def by_step(label):
        """Searches × steps."""
        return np.bincount(xy(*figure.panels, label)[0].astype(int), minlength=18).reshape(3, 6)[:, :5]

    enters, changes, rejected = map(by_step, ("Enters", "Changes", "Rejected for good"))
    assert list(changes[0]) == [0, 1, 2, 3, 4]
    assert np.all(enters[1] + rejected[1] == 1) and rejected[1].any()
    assert np.all(enters[2] + changes[2] == 1)


def test_stagewise_is_l2_boosting(figure):
    stagewise, boosted = ([s.y for s in every(*figure.panels, label)] for label in ("Stagewise", "L2 boosting"))
    assert_allclose(stagewise, boosted, atol=1e-9)
    assert np.all(np.sum(np.abs(np.diff(stagewise)) > 1e-9, axis=0) == 1)


def test_mdl_equals_bic(figure):
    for panel, size in zip(figure.panels, (4, 2), strict=True):
        top = one(panel, "Residuals")
        assert np.add(top.base, top.lengths).argmin() == one(panel, "L0's choice").x[0] == size


def test_logistic_loss_forms(figure):
    for panel in figure.panels:
        for label in ("Negative log-likelihood", "Cross-entropy, labels 0 and 1"):
            for markers, curve in zip(every(panel, label), every(panel, "Logistic loss, labels ±1"), strict=True):
                assert_on(markers, curve)
    assert one(figure.panels[1], "The fit").y[0] <= xy(figure.panels[1], "Logistic loss, labels ±1")[1].min() + 1e-9


def test_logistic_convex_irls(figure):
    plane, race = figure.panels
    assert_allclose(xy(plane, "Newton"), xy(plane, "IRLS"), atol=1e-9)
    assert_allclose(xy(plane, "Gradient descent")[:, -1], xy(plane, "Newton")[:, -1], atol=1e-3)
    assert xy(race, "Newton")[1, -1] < 1e-3 < 0.1 < xy(race, "Gradient descent")[1, -1]


def test_log_odds_linear(figure):
    gains, [ratio] = (set(texts(panel)) for panel in figure.panels)
    assert len(gains) > 2
    assert f"exp(w) = {ratio.removeprefix('×')}" in figure.caption


def test_boundary_hyperplane(figure):
    plane, ramp = figure.panels
    [shaft] = [series for series in every(plane, "") if isinstance(series, Line)]
    edge = xy(plane, "Probability ½")
    assert np.nanstd(np.diff([shaft.x, shaft.y]).T @ edge) < 1e-6
    for label in ("Class 0", "Class 1"):
        assert_on(one(ramp, label), one(ramp, "‖w‖ × distance"))


def test_generative_logistic_form(figure):
    densities, posterior = figure.panels
    (x, zero), (_, first) = xy(densities, "Class 0"), xy(densities, "Class 1")
    assert_allclose(xy(posterior, "Logistic curve"), [x, first / (zero + first)])
    assert_on(one(posterior, "Bayes' theorem"), one(posterior, "Logistic curve"))


def test_logistic_l2_map(figure):
    assert np.diff(xy(figure.panels[0], "Likelihood")[1]).min() > 0
    assert_at_peak(figure.panels[0], "L2 fit at λ = 1/(2τ²)")


def test_lda_linear_discriminant(figure):
    from matplotlib.path import Path

    [panel] = figure.panels
    regions = [xy(panel, f"Predicts {k}") for k in range(3)]
    assert sum(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in regions) == pytest.approx(12 * 9)
    for k, region in enumerate(regions):
        assert Path(region.T).contains_point(xy(panel, f"Class {k}").mean(axis=1))


def test_lda_finite_when_separable(figure):
    plane, norms = figure.panels
    assert xy(plane, "Class 0")[0].max() < xy(plane, "Class 1")[0].min()
    narrow, wide = xy(norms, "LDA on two features")[1], xy(norms, "With 48 noise features added")[1]
    assert narrow[-1] == pytest.approx(narrow[-3], rel=1e-3)
    assert wide[-1] > 9 * wide[-3]
