import math
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.books.shrinkage.exhibits import classifiers, penalties
from shrinklab.bench.claims.documents import as_json, fetch
from shrinklab.bench.claims.outcome import Gap, Outcome
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.measures import MEASURES
from shrinklab.bench.planning.library import Library
from shrinklab.bench.store.store import Store
from shrinklab.reports.model import labels
from shrinklab.reports.model.document import Line, Points


def labelled(panel, label):
    return [series for series in panel.series if getattr(series, "label", "") == label]


def documents(*claims):
    return plan_book(claims, Library(), DEFAULT_BOOK)[0].documents


def stored_and_fetched(document, compute, folder):
    store = Store(folder)
    store.save_document(document.key, as_json(compute))
    return fetch(document, store)


def test_the_stored_thresholding_functions_are_the_chapters_and_keep_their_gaps(tmp_path):
    plan, resources = plan_book(["orthonormal-thresholds"], Library(), DEFAULT_BOOK)
    [document] = [one for one in plan.documents if one.kind == "figure"]
    figure = stored_and_fetched(document, resources.documents[document.key], tmp_path)
    formulas = (
        lambda z: z / 4,
        lambda z: np.sign(z) * np.maximum(abs(z) - 1.5, 0),
        lambda z: z * (abs(z) > math.sqrt(3)),
    )
    for panel, formula, gaps in zip(figure.panels, formulas, (0, 0, 2), strict=True):
        [line] = labelled(panel, panel.title)
        np.testing.assert_allclose(line.y, formula(np.array(line.x)), atol=1e-9)
        assert np.isnan(line.y).sum() == gaps


def test_a_gap_that_is_not_a_number_survives_the_store(tmp_path):
    outcome = Outcome(1, (Gap("rule", math.nan, 1e-8),), (Gap("control", math.inf, 1e-8),))
    assert repr(stored_and_fetched(documents("ridge-map")[0], lambda: outcome, tmp_path)) == repr(outcome)


def test_the_outer_contour_touches_the_budget_at_the_solution():
    panels = penalties.constraint_geometry(np.random.default_rng(1)).panels
    for panel, q, name in zip(panels, (1, 2), ("Lasso", "Ridge"), strict=True):
        ring, [solution] = labelled(panel, "Equal RSS")[-1], labelled(panel, name)
        assert np.linalg.norm([solution.x[0], solution.y[0]], q) == pytest.approx(1)
        assert 1 - 1e-9 <= np.linalg.norm([ring.x, ring.y], q, axis=0).min() < 1.04


def test_measured_shrinkage_lies_on_its_curve():
    series = penalties.singular_values(np.random.default_rng(1)).panels[0].series
    curves, markers = ([one for one in series if isinstance(one, kind)] for kind in (Line, Points))
    assert len(markers) == 3
    for curve, points in zip(curves, markers, strict=True):
        np.testing.assert_allclose(points.y, np.interp(points.x, curve.x, curve.y), atol=1e-3)


def test_only_qdas_boundary_bends():
    panel = classifiers.decision_boundaries(np.random.default_rng(1)).panels[1]

    def thickness(label):
        [line] = labelled(panel, label)
        points = np.array([line.x, line.y]).T[~np.isnan(line.x)]
        return np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[-1]

    assert max(thickness("LDA"), thickness("Logistic MLE")) < 1e-6 < 1 < thickness("QDA")


def test_an_exhibit_goes_with_its_claim_and_its_key_covers_its_code(tmp_path, monkeypatch):
    assert [one.kind for one in documents("ridge-map", "lda-multiclass")] == ["identity", "figure"]
    monkeypatch.setattr("shrinklab.bench.claims.documents.BENCH", tmp_path)
    (tmp_path / "books").mkdir()
    first = documents("ridge-svd-shrinkage")
    assert [one.kind for one in first] == ["identity", "figure"]
    assert documents("ridge-svd-shrinkage") == first
    (tmp_path / "books/edited.py").write_text("pass")
    assert set(documents("ridge-svd-shrinkage")).isdisjoint(first)


def test_planning_a_book_loads_nothing_heavy():
    code = (
        "import sys; from shrinklab.bench.cli.reproduce import *;"
        "plan_book(['ridge-map', 'lasso-corner-sparsity'], Library(), DEFAULT_BOOK); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "sklearn", "numba"} & set(loaded)


def test_every_exhibit_is_planned_and_everything_a_claim_shows_has_a_label():
    plan, _ = plan_book([], Library(), DEFAULT_BOOK)
    assert [[one.kind for one in plan.documents].count(kind) for kind in ("figure", "table")] == [36, 4]
    with mock.patch.object(labels, "tidy", side_effect=KeyError):
        for planned in plan.claims:
            claim = planned.claim
            tested = (one.measure for one in (*claim.rule, *claim.control, *claim.counter))
            assert {*claim.show.measures, *tested} <= MEASURES.keys()
            for key in (key for key in planned.plan.swept if "." in key):
                labels.key_label(key)
