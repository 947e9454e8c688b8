"""Small, ordinary inputs that have broken public libraries, with their exact answers."""

import numpy as np
import pytest
from estimators.support import (
    CLASSIFIERS,
    REGRESSORS,
    STREAMS,
    SUBSETS,
    TUNED,
    A,
    B,
    C,
    classes,
    close,
    coefficients,
    each,
    fitted,
    regression,
    support,
    tuning,
)

from shrinklab import estimators as sl
from shrinklab.estimators.classifiers import SeparationWarning
from shrinklab.estimators.core.errors import Singular
from shrinklab.estimators.methods import discriminant, least_squares, logistic

PLAIN_LASSOS = [sl.Lasso(), sl.Lasso(solver="descent"), sl.Lars(), sl.ElasticNet(l2=0), sl.RelaxedLasso(gamma=1)]
UNPENALISED = [
    sl.OLS(),
    sl.Ridge(lam=0),
    *(type(model)(**model.get_params() | {"lam": 0}) for model in [*PLAIN_LASSOS, *SUBSETS]),
    *(kind(lam=0) for kind in (sl.AdaptiveLasso, sl.Streamwise, sl.Stagewise)),
]
SCALINGS = pytest.mark.parametrize("standardize", [True, False])
CRITERIA = ["cv", "cv_1se", "loo", "gcv", "cp", "aic", "bic", "ebic", "mdl"]

STEPS = np.arange(7.0)
WITH_CONSTANTS = np.c_[STEPS, np.full(7, 0.1), np.zeros(7)], 1 + 2 * STEPS
WITH_A_COPY = np.c_[A, A, B], 5 + 4 * A + 2 * B + C
OVERFULL = np.c_[A, B, C, A * B, A * C, B * C, A * B * C, B + C, B - C, C + A * B]
OVERFULL_Y = 5 * A + OVERFULL[:, 1:7] @ [0.6, 0.5, 0.4, 0.3, 0.2, 0.1]
SINGLETON = np.array([0, 1, 2, 5, 8, 9, 10.0])[:, None], np.array([0, 0, 0, 1, 2, 2, 2])
FLAT_CLASS = np.array([[-1, 0], [1, 0], [-1, 0], [1, 0], [3, 1], [5, 1], [3, 3], [5, 3.0]]), np.repeat([0, 1], 4)
MIXED_LABELS = np.array([0, 0, 0, 1, 0, 1, 1, 1])


@each(UNPENALISED)
@SCALINGS
def test_constant_columns_without_a_penalty(model, standardize):
    fit = fitted(model, *WITH_CONSTANTS, standardize=standardize)
    close(coefficients(fit), [1, 2, 0, 0])
    assert support(fit) == [0]


@each(PLAIN_LASSOS)
def test_constant_columns_in_the_lasso(model):
    close(coefficients(fitted(model, *WITH_CONSTANTS, lam=14, standardize=False)), [1.75, 1.75, 0, 0])


def with_constants(X):
    """More constant columns than rows: zero, exactly constant, and constant but for its last bit."""
    jitter = np.where(np.arange(len(X)) % 2, 0.1 + 0.2, 0.3)
    return np.c_[X, np.zeros(len(X)), jitter, np.full((len(X), len(X)), 0.1)]


@each(REGRESSORS)
@SCALINGS
def test_constant_columns_change_no_regression(model, standardize):
    X, y = regression(n=30)
    plain, padded = (fitted(model, rows, y, standardize=standardize) for rows in (X, with_constants(X)))
    close(padded.coef_[:6], plain.coef_)
    assert not padded.coef_[6:].any()


@each(CLASSIFIERS)
@SCALINGS
def test_constant_columns_change_no_classifier(model, standardize):
    X, y = classes(n=60)
    plain, padded = (
        fitted(model, rows, y, standardize=standardize).predict_proba(rows) for rows in (X, with_constants(X))
    )
    close(padded, plain)


@each(UNPENALISED)
def test_a_copied_column_without_a_penalty(model):
    X, y = WITH_A_COPY
    fit = fitted(model, X, y)
    close([fit.intercept_, fit.coef_[:2].sum(), fit.coef_[2], np.sum((y - fit.predict(X)) ** 2)], [5, 4, 2, 8])


def test_a_copied_column_in_least_squares_and_ridge():
    close(coefficients(sl.OLS().fit(*WITH_A_COPY)), [5, 2, 2, 2])
    assert least_squares.full_model(sl.Sample(*WITH_A_COPY)).rank == 2
    close(coefficients(sl.Ridge(lam=8).fit(*WITH_A_COPY)), [5, 4 / 3, 4 / 3, 1])
    close(sl.Stepwise(criterion="cp").fit(*WITH_A_COPY).path_.scores[2], 8 / (8 / 5) + 2 * 3)  # 5 residual df


@each(PLAIN_LASSOS)
def test_a_copied_column_in_the_lasso(model):
    coef = fitted(model, *WITH_A_COPY, lam=16).coef_
    close([coef[:2].sum(), coef[2]], [3, 1])
    assert coef.min() >= 0


@each(SUBSETS + STREAMS)
def test_a_search_never_takes_both_copies(model):
    assert not fitted(model, *WITH_A_COPY).path_.coef[:, :2].all(axis=1).any()
    if "size" in model.get_params():
        assert support(fitted(model, *WITH_A_COPY, size=2)) in ([0, 2], [1, 2])


def test_a_copied_column_in_classifiers():
    X, y = classes()
    copied = np.c_[X, X[:, 0]]
    fit, plain = sl.Logistic(lam=0).fit(copied, y), sl.Logistic(lam=0).fit(X, y)
    close(fit.predict_proba(copied), plain.predict_proba(X))
    close(fit.coef_se_[0, 1:4], plain.coef_se_[0, 1:])
    assert fit.status_ == "ok" and np.isnan(fit.coef_se_[0, [0, 4]]).all()


@each(PLAIN_LASSOS)
def test_tied_entries(model):
    X, y = np.c_[A, B, C], 3 * A + 3 * B + C
    for lam, wanted in [(2, [0, 1, 1, 0]), (0.5, [0, 2.5, 2.5, 0.5]), (0, [0, 3, 3, 1])]:
        fit = fitted(model, X, y, lam=16 * lam)
        close(coefficients(fit), wanted)
    if model.get_params().get("solver") != "descent":
        close(fit.path_.knots / 16, [3, 3, 1])


@each(REGRESSORS)
@pytest.mark.parametrize("y", [np.full(7, 0.1), np.zeros(7), np.where(STEPS % 2, 0.1 + 0.2, 0.3), np.full(7, 1e9 / 3)])
def test_a_constant_response_gives_the_empty_model(model, y):
    for options in [{"criterion": name} for name in CRITERIA] if model in TUNED else [{}]:
        fit = fitted(model, np.c_[STEPS, STEPS**2], y, **options)
        close(fit.intercept_, y[0], 1e-15)
        assert support(fit) == [] and np.isfinite(fit.path_.values).all()


@each([model for model in TUNED if model is not SUBSETS[3]])
def test_criteria_with_more_columns_than_rows(model):
    with pytest.raises(sl.FitError, match=r"nothing to estimate the noise from. Give sigma"):
        fitted(model, OVERFULL, OVERFULL_Y, criterion="cp", sigma="full")
    for criterion in ["cp", "aic", "bic", "ebic", "mdl"]:
        fit = fitted(model, OVERFULL, OVERFULL_Y, criterion=criterion, sigma="profile")
        assert np.sum((OVERFULL_Y - fit.predict(OVERFULL)) ** 2) > 1
        assert fit.path_.capped is not None
        fit = fitted(model, OVERFULL, OVERFULL_Y, criterion=criterion)
        assert np.sum((OVERFULL_Y - fit.predict(OVERFULL)) ** 2) > 1
        assert fit.path_.capped is None


@each([*SUBSETS[:3], sl.Streamwise(), sl.RelaxedLasso(gamma=0)])
def test_known_noise_with_more_columns_than_rows(model):
    fit = fitted(model, OVERFULL, OVERFULL_Y, criterion="cp", sigma=2)
    assert support(fit) == [0]
    close(fit.path_.scores.min(), 3.82 + 2)  # the intercept is charged for too


@each(UNPENALISED)
@SCALINGS
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_mixed_scales(model, standardize, dtype):
    X, y = np.c_[A * 2.0**14, B * 2.0**-14].astype(dtype), (1 + 2 * A + 3 * B + C).astype(dtype)
    fit = fitted(model, X, y, standardize=standardize)
    np.testing.assert_allclose(coefficients(fit), [1, 2.0**-13, 49152], rtol=1e-12)


def test_quasi_separation():
    X, y = np.array([-3, -2, 0, 0, 0, 0, 2, 3.0])[:, None], MIXED_LABELS
    with pytest.warns(SeparationWarning, match="no MLE"):
        fit = sl.Logistic(lam=0).fit(X, y)
    assert (fit.status_, fit.lam_) == ("no_mle", 1e-4) and np.isnan(fit.coef_se_).all()
    close(fit.coef_, sl.Logistic(lam=1e-4).fit(X, y).coef_)
    close(tuning(logistic.logistic, X, y, np.array([1e-12]), 2).path.deviance, 5.545177444479562)
    close(coefficients(sl.Logistic(lam=0.5, standardize=False).fit(X, y)), [0, 0.9150575032100143])


@SCALINGS
def test_logistic_on_money_sized_columns(standardize):
    X = np.repeat([5e6, 5.001e6], 4)[:, None]
    fit = sl.Logistic(lam=0, standardize=standardize).fit(X, MIXED_LABELS)
    np.testing.assert_allclose(coefficients(fit), [-10987.221498969766, 0.0021972245773362194], rtol=1e-10)
    close(fit.predict_proba(X[[0, 4]])[:, 1], [0.25, 0.75])


def test_a_class_of_one_row():
    X, y = SINGLETON
    fit = sl.LDA().fit(X, y)
    close(np.diff(fit.coef_[:, 0]), [4, 4])  # differences of means over a pooled variance of 1
    wanted = [0.7499999366989696, 0.24999997889965644, 8.440137391585183e-08]
    np.testing.assert_allclose(fit.predict_proba([[3.0]])[0], wanted, rtol=1e-10)
    with pytest.raises(Singular, match="class 1 has no inverse"):
        sl.QDA().fit(X, y)
    with pytest.raises(Singular, match="0 degrees of freedom"):
        sl.LDA().fit(X[::3], y[::3])


@pytest.mark.parametrize("function", [discriminant.lda, discriminant.qda, logistic.logistic])
def test_a_fold_that_lacks_a_class_keeps_its_column(function):
    whole = tuning(function, *SINGLETON, count=3)
    folds = {fold.X.item(): fold for fold in whole.problem.folds(whole.sample, 7)}
    path = function(folds[5].train)
    odds = np.exp(path.fit(len(path) - 1).scores(folds[5].X))[:, 0]
    close(odds / odds.sum(), [0.5, 0, 0.5])
    close(path.loss(folds[5].X, folds[5].y), -np.log(1e-15))
    if function is discriminant.lda:
        assert sum(function(train).fit(0).scores(X).argmax() != y[0] for train, X, y, _ in folds.values()) == 1


def test_a_column_constant_in_one_class():
    X, y = FLAT_CLASS
    with pytest.raises(Singular, match=r"class 0 has no inverse.*column 1 is constant.*Set shrinkage"):
        sl.QDA().fit(X, y)
    fit = sl.QDA(shrinkage=0.1, standardize=False).fit(X, y)
    close(fit.predict_proba([[2, 0.5]])[0], [0.7105093883286748, 0.28949061167132517])
    assert fit.score(X, y) == 1


@SCALINGS
def test_small_units_are_not_singular(standardize):
    X, y = FLAT_CLASS
    X = np.r_[X[4:] - 9, X[4:]] * 1e-3
    assert sl.QDA(standardize=standardize).fit(X, y).score(X, y) == 1
