"""A path reaches the model that its criterion wants, or says that it stopped short."""

import numpy as np
import pytest
from estimators.support import TUNED, classes, close, each, fitted, regression, tuning

from shrinklab import estimators as sl
from shrinklab.estimators import criteria
from shrinklab.estimators.methods import stepwise


def dense(n=300, p=100, sigma=1.0, s=None):
    rng = np.random.default_rng(0)
    X, beta = rng.standard_normal((n, p)), (np.arange(p) < (s or p)).astype(float)
    return X, X @ beta + sigma * rng.standard_normal(n), beta


@each([model for model in TUNED if not isinstance(model, sl.BestSubset)])
@pytest.mark.parametrize("criterion", ["cv", "bic"])
@pytest.mark.parametrize(("n", "p", "sigma"), [(300, 100, 1), (100, 70, 1e-3)])
def test_a_dense_truth_is_reached(model, criterion, n, p, sigma):
    X, y, beta = dense(n, p, sigma)
    fit = fitted(model, X, y, criterion=criterion)
    assert np.sum((fit.coef_ - beta) ** 2) < 2 * np.sum((sl.OLS().fit(X, y).coef_ - beta) ** 2)
    assert fit.path_.ends_short is False


@each([sl.Lasso(), sl.Lars(), sl.ElasticNet(), sl.AdaptiveLasso(), sl.Stagewise(), sl.SwapSubset()])
def test_slight_noise_is_reached_with_more_columns_than_rows(model):
    X, y, beta = dense(100, 150, 1e-3, s=25)
    fit = fitted(model, X, y)
    longer = {"max_steps": 10**6} if isinstance(model, sl.Stagewise) else {"lam": np.geomspace(1e3, 1e-7, 300)}
    whole = fitted(model, X, y, **{"max_size": 99} if isinstance(model, sl.SwapSubset) else longer)
    assert np.sum((fit.coef_ - beta) ** 2) < 1.5 * np.sum((whole.coef_ - beta) ** 2)
    assert fit.path_.ends_short is False


def test_tuned_shrinkage_goes_on_where_the_classes_differ_in_a_thin_direction():
    rng = np.random.default_rng(0)
    y, shared = np.arange(200) % 2, rng.standard_normal(200)
    X = np.column_stack([shared, shared + 1e-3 * (rng.standard_normal(200) + 3 * y)])
    for kind in (sl.LDA, sl.QDA):
        model = kind(shrinkage="tuned").fit(X, y)
        assert model.score(X, y) > 0.9 and model.path_.ends_short is False


def test_the_usual_paths_are_not_extended():
    X, y = regression(n=100, p=200)
    assert [fitted(model, X, y).path_.values[-1] for model in (sl.SwapSubset(), sl.Stagewise())] == [25, 1000]
    assert len(sl.Lasso().fit(X, y).path_.values) == 100


def test_one_criterion_does_not_lengthen_the_path_of_the_next():
    tuned = tuning(stepwise.stagewise, *dense(100, 70, 1e-3)[:2])
    assert len(tuned.choose(criteria.cv).path) > len(tuned.path) == 100


@pytest.mark.parametrize(
    ("model", "wanted"),
    [
        (sl.Stepwise(max_size=2), True),
        (sl.SwapSubset(max_size=2), True),
        (sl.Stagewise(max_steps=2), True),
        (sl.Lasso(lam=[300, 200]), True),
        (sl.Ridge(lam=[1e7, 1e6]), True),
        (sl.Stepwise(max_size=2, criterion=lambda tuning: -1), True),
        (sl.Stepwise(max_size=2, lam=1), True),
        (sl.Stepwise(criterion=lambda tuning: -1), False),
        (sl.Lasso(criterion=lambda tuning: -1), False),
        (sl.ElasticNet(l2=20, criterion=lambda tuning: -1), False),
        (sl.Lasso(lam=[300, 0]), False),
        (sl.Lasso(), False),
        (sl.Lasso(lam=300), None),
        (sl.RelaxedLasso(lam=300), None),
        (sl.Stepwise(size=2), None),
        (sl.OLS(), None),
    ],
    ids=lambda value: type(value).__name__,
)
def test_ends_short(model, wanted):
    assert fitted(model, *regression()).path_.ends_short is wanted


def test_ends_short_for_classes():
    X, y = classes(n=400)
    assert [sl.Logistic(lam=lam).fit(X, y).path_.ends_short for lam in ([1e5, 1e4], None, 0)] == [True, False, None]
    assert sl.Logistic().fit(X + 50 * y[:, None], y).path_.ends_short is False


@pytest.mark.parametrize(("largest", "wanted"), [(2, True), (6, False)])
def test_a_users_path_is_judged_but_not_extended(largest, wanted):
    @sl.method(axis="size")
    def leading(sample, grid=None):
        coef = np.zeros((largest + 1, sample.p))
        for size in range(1, largest + 1):
            coef[size, :size] = np.linalg.lstsq(sample.Z[:, :size], sample.response)[0]
        return sl.LinearPath(sample, np.arange(largest + 1), coef)

    tuned = tuning(leading, *regression())
    choice = tuned.choose(lambda tuned: -1)
    assert (choice.point, tuned.ends_short(choice)) == (largest, wanted)


@pytest.mark.parametrize("shape", ["wide", "a row of leverage 1"])
def test_ridge_leaves_one_out_at_no_penalty(shape):
    X, y = regression(n=20, p=40 if shape == "wide" else 5, sigma=5)
    X[:, 0] = X[:, 0] if shape == "wide" else np.arange(20) == 3

    def error(lam, row):
        rest = np.arange(20) != row
        return y[row] - sl.Ridge(lam=lam * 19 / 20, standardize=False).fit(X[rest], y[rest]).predict(X[[row]])[0]

    wanted = [np.mean([error(lam, row) ** 2 for row in range(20)]) for lam in (10, 1, 0)]
    model = sl.Ridge(lam=[0, 1, 10], criterion="loo", standardize=False).fit(X, y)
    close(model.path_.scores, wanted)
    assert model.lam_ == (10, 1, 0)[np.argmin(wanted)]
