"""The added measures, against closed forms and independent computations."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import lars_path
from support import simulate

from shrinklab.bench.replication import added_measures, path_measures
from shrinklab.bench.replication.trial import Trial
from shrinklab.estimators.core.errors import BadData, NotConverged
from shrinklab.estimators.core.fits import LinearFit
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.tuning import Problem, Tuning
from shrinklab.estimators.methods.discriminant import lda
from shrinklab.estimators.methods.lasso import lasso
from shrinklab.estimators.methods.least_squares import ridge
from shrinklab.estimators.methods.stepwise import forward, stagewise
from shrinklab.simulations.design import Data


def given(coef, beta, X=None):
    scorer = SimpleNamespace(beta=np.array(beta, float))
    return Trial(Data(X, None), 0, scorer, LinearFit(np.array(coef, float), 0.0), None, None)


def fitted(function, X, y, classes=0, **options):
    tuning = Tuning(Problem(X, y, classes), Method.of(function, **options))
    choice = tuning.choose(None)
    return Trial(Data(X, y), classes, SimpleNamespace(beta=None), choice.path.fit(choice.point), tuning, choice)


def correlated(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((40, 6)).cumsum(axis=1)
    y = X @ [1, -0.8, 0.6, -0.4, 0.2, 0] + rng.standard_normal(40)
    return (X - X.mean(axis=0)) / X.std(axis=0), y - y.mean()


def test_only_an_exact_zero_counts():
    assert [added_measures.has_zero(given(coef, [1, 1])) for coef in ([2, 0], [2, 1e-300])] == [1, 0]


@pytest.mark.parametrize(
    ("coef", "members", "expected"),
    [
        ([9, -3, 2, 0], None, (2, 0, 1)),
        ([9, 0, 0, -1], None, (1, 1, 0)),
        ([9, 0, 0, 0], None, (0, 0, 0)),
        ([9, 0, 0, -1], [3, 0], (2, 0, 0)),
        ([9, 0, 0, -1], [0], (1, 1, 1)),
    ],
)
def test_a_group_is_the_true_features_unless_it_is_named(coef, members, expected):
    found = added_measures.group(given(coef, [0, 1, 1, 1]), members=members)
    assert (found["group_kept"], found["group_one_kept"], found["group_first_leads"]) == expected


def test_a_member_beyond_the_columns_is_refused():
    with pytest.raises(BadData, match="names column 2"):
        added_measures.group(given([1, 1], [1, 1]), members=[2])


def test_errors_are_resolved_along_the_principal_directions():
    X = 5.0 + np.array([[3, 3], [-3, -3], [1, -1], [-1, 1]])
    found = added_measures.directions(given([4, 2], [1, 1], X))
    assert (*found["strong"], *found["weak"]) == pytest.approx((4 / 2**0.5, 2 / 2**0.5))


def test_ridges_variance_in_a_direction_is_its_closed_form():
    [(_, records)] = simulate(
        *("design=orthogonal", "design.n=20", "design.p=3", "design.fixed_x=true", "reps=1000", "measure=directions"),
        *("estimator=ridge", "criterion=fixed", "criterion.lam=10"),
    )
    for name in ("strong_variance", "weak_variance"):
        mean, se = records.estimates[name].mean, records.estimates[name].se
        assert mean == pytest.approx(20 / 30**2, abs=4 * se)  # σ²d²/(d² + λ)²


def test_inflation_is_the_projection_on_the_truth():
    assert added_measures.inflation(given([2, 5, 7], [1, 2, 0])) == pytest.approx(12 / 5)
    assert added_measures.inflation(given([2, 5], [0, 0])) is None


def test_the_fit_that_stands_in_for_a_missing_mle_has_no_inflation():
    [(_, records)] = simulate(
        "design=logistic_model", "design.n=30", "design.p=8", "estimator=logistic_mle", "measure=inflation", "reps=30"
    )
    assert 0 < records["no_mle"].mean() < 1
    assert (np.isnan(records["inflation"]) == records["no_mle"]).all()


def test_the_pooled_variance_is_the_one_that_lda_uses():
    X, y = np.array([[0.0], [2], [4], [9], [11], [20], [24]]), np.array([0, 0, 0, 1, 1, 2, 2])
    trial = fitted(lda, X, y, classes=3)
    found = added_measures.pooled_variance(trial)
    assert found == pytest.approx({"pooled_variance": 18 / 4, "pooled_variance_n": 18 / 7})
    assert trial.coef[1] - trial.coef[0] == pytest.approx((10 - 2) / found["pooled_variance"])


def test_half_of_the_risks_lie_below_their_median():
    median = stats.chi2.median(4) / 20  # of least squares with three orthogonal columns and an intercept
    [(_, records)] = simulate(
        *("design=orthogonal", "design.n=20", "design.p=3", "estimator=ols", "reps=400"),
        *("measure=risk_below", f"measure.level={median}"),
    )
    assert (records["risk_below"] == (records["risk"] < median)).all()
    assert records["risk_below"].mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tolerance", [1e-2, 1e-6])
def test_steps_match_a_plain_loop(seed, tolerance):
    X, y = correlated(seed)
    least, residual, count = np.linalg.lstsq(X, y)[1][0], y.copy(), 0
    while residual @ residual - least > tolerance * (y @ y - least):
        column = X[:, np.abs(residual @ X).argmax()]
        residual, count = residual - column * (column @ residual) / (column @ column), count + 1
    assert path_measures.steps(fitted(stagewise, X, y, n_points=8), tolerance=tolerance) == count


def test_stepwise_takes_a_step_for_each_variable_that_matters():
    X, _ = correlated(0)
    assert path_measures.steps(fitted(forward, X, X[:, 0] + 2 * X[:, 3])) == 2


def test_a_path_that_stops_short_is_a_failure_and_a_penalty_has_no_steps():
    with pytest.raises(NotConverged, match="not reached in 5 steps"):
        path_measures.steps(fitted(stagewise, *correlated(0), max_steps=5))
    assert path_measures.steps(fitted(ridge, *correlated(0))) is None


def test_the_gap_matches_one_taken_from_scikit_learns_path():
    kinds = set()
    for X, y in map(correlated, range(12)):
        trial = fitted(stagewise, X, y, epsilon=1e-3, max_steps=2000)
        fine = lars_path(X, y, method="lasso")[2].T
        fine = np.concatenate([np.linspace(*ends, 2000) for ends in pairwise(fine)])
        coef = trial.tuning.path.coef
        nearest = np.abs(np.abs(coef).sum(axis=1)[:, None] - np.abs(fine).sum(axis=1)).argmin(axis=1)
        gap = np.abs(coef - fine[nearest]).max() / np.abs(fine[-1]).max()
        monotone = (np.diff(np.abs(fine), axis=0) > -1e-12).all()
        expected = {"lasso_gap": gap, "monotone": monotone, "gap_if_monotone" if monotone else "gap_otherwise": gap}
        assert path_measures.lasso_gap(trial) == pytest.approx({k: float(v) for k, v in expected.items()}, abs=5e-4)
        assert path_measures.lasso_gap(fitted(lasso, X, y))["lasso_gap"] < 1e-10
        kinds.add(monotone)
    assert kinds == {True, False}


@pytest.mark.parametrize("design", ["wide", "independent", "gaussian_classes", "unequal_covariance"])
def test_a_measure_that_does_not_apply_fails_no_fit(design):
    cells = simulate(
        *(f"design={design}", "design.n=40", "estimator=ols,ridge,lasso,forward,lda,logistic,qda", "criterion=cv"),
        *("estimator.shrinkage=0.5", "measure=glob(*)", "reps=2", *["design.classes=3"] * ("classes" in design)),
    )
    assert {message for _, records in cells for message in records["message"]} == {""}
