import math
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

from shrinklab.bench.books.shrinkage.exhibits import classifiers as class_exhibits
from shrinklab.bench.books.shrinkage.exhibits import penalties as penalty_exhibits
from shrinklab.bench.books.shrinkage.identities import Gap, Outcome
from shrinklab.bench.claims import documents as errands
from shrinklab.bench.claims.planning import plan_chapter
from shrinklab.bench.planning.library import Library
from shrinklab.bench.store.store import Store
from shrinklab.reports.model import labels
from shrinklab.reports.model.document import Line, Points


def labelled(panel, label):
    return [series for series in panel.series if getattr(series, "label", "") == label]


def stored_and_fetched(errand, folder):
    store = Store(folder)
    store.save_document(errand.key, errands.carry_out(errand))
    return errands.fetch(errand, store)


def test_the_stored_thresholding_functions_are_the_chapters_and_keep_their_gaps(tmp_path):
    [errand] = [one for one in errands.errands_for([], ["orthonormal-thresholds"], 0) if one.kind == "figure"]
    formulas = (
        lambda z: z / 4,
        lambda z: np.sign(z) * np.maximum(abs(z) - 1.5, 0),
        lambda z: z * (abs(z) > math.sqrt(3)),
    )
    for panel, formula, gaps in zip(stored_and_fetched(errand, tmp_path).panels, formulas, (0, 0, 2), strict=True):
        [line] = labelled(panel, panel.title)
        np.testing.assert_allclose(line.y, formula(np.array(line.x)), atol=1e-9)
        assert np.isnan(line.y).sum() == gaps


def test_a_gap_that_is_not_a_number_survives_the_store(tmp_path):
    outcome = Outcome(1, (Gap("rule", math.nan, 1e-8),), (Gap("control", math.inf, 1e-8),))
    with mock.patch.object(errands.identities, "check", return_value=outcome):
        assert repr(stored_and_fetched(*errands.errands_for(["ridge-map"], [], 0), tmp_path)) == repr(outcome)


def test_the_outer_contour_touches_the_budget_at_the_solution():
    panels = penalty_exhibits.constraint_geometry(np.random.default_rng(1)).panels
    for panel, q, name in zip(panels, (1, 2), ("Lasso", "Ridge"), strict=True):
        ring, [solution] = labelled(panel, "Equal RSS")[-1], labelled(panel, name)
        assert np.linalg.norm([solution.x[0], solution.y[0]], q) == pytest.approx(1)
        assert 1 - 1e-9 <= np.linalg.norm([ring.x, ring.y], q, axis=0).min() < 1.04


def test_measured_shrinkage_lies_on_its_curve():
    series = penalty_exhibits.singular_values(np.random.default_rng(1)).panels[0].series
    curves, markers = ([one for one in series if isinstance(one, kind)] for kind in (Line, Points))
    assert len(markers) == 3
    for curve, points in zip(curves, markers, strict=True):
        np.testing.assert_allclose(points.y, np.interp(points.x, curve.x, curve.y), atol=1e-3)


def test_only_qdas_boundary_bends():
    panel = class_exhibits.decision_boundaries(np.random.default_rng(1)).panels[1]

    def thickness(label):
        [line] = labelled(panel, label)
        points = np.array([line.x, line.y]).T[~np.isnan(line.x)]
        return np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[-1]

    assert max(thickness("LDA"), thickness("Logistic MLE")) < 1e-6 < 1 < thickness("QDA")


def test_an_exhibit_goes_with_its_claim_and_its_key_covers_its_code(tmp_path):
    assert [errand.kind for errand in errands.errands_for(["ridge-map"], ["lda-multiclass"], 0)] == ["identity"]
    check, figure = errands.errands_for(["ridge-svd-shrinkage"], [], 0)
    (edited := tmp_path / "edited.py").write_text("")
    with mock.patch.object(penalty_exhibits, "__file__", edited):
        later = errands.errands_for(["ridge-svd-shrinkage"], [], 0)
    assert (later[0] == check, later[1] == figure) == (True, False)


def test_planning_errands_loads_nothing_heavy():
    code = (
        "import sys; from shrinklab.bench.claims import errands; from shrinklab.bench.identities import IDENTITIES;"
        "errands.errands_for(list(IDENTITIES), ['lasso-corner-sparsity'], 0); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "sklearn", "numba"} & set(loaded)


def test_every_exhibit_has_a_claim_and_everything_a_claim_shows_has_a_label():
    chapter, _ = plan_chapter([], Library())
    assert {errand.name for errand in chapter.errands if errand.kind == "figure"} == set(errands._FIGURES)
    assert set(errands.TABLES) <= {identity.id for identity in chapter.identities}
    with mock.patch.object(labels, "_tidy", side_effect=KeyError):
        for planned in chapter.claims:
            claim = planned.claim
            for measure in (
                *claim.show.measures,
                *(one.measure for one in (*claim.rule, *claim.control, *claim.counter)),
            ):
                labels.measure_label(measure)
            for key in (key for key in planned.plan.swept if "." in key):
                labels.key_label(key)
