"""The answer does not depend on units, offsets or types, and rounding noise selects nothing."""

import numpy as np
import pytest
from estimators.support import (
    CLASSIFIERS,
    LASSOS,
    REGRESSORS,
    SELECTORS,
    STREAMS,
    SUBSETS,
    TUNED,
    classes,
    close,
    correlated,
    each,
    fitted,
    least_squares,
    regression,
    support,
)

from shrinklab import estimators as sl

UNITS = np.array([1e12, 1e-12, 1, -1e-12, 1e6, 1e12])
SCALE_FREE = [sl.OLS(), *SUBSETS, *STREAMS, sl.Stagewise(), sl.Logistic(lam=0), sl.LDA(), sl.QDA()]
SEARCHES = [*SUBSETS, *STREAMS, sl.RelaxedLasso(gamma=0), sl.AdaptiveLasso()]


def settings(model):
    """Ways of fitting under which a column's units must not matter."""
    yield {}
    if "fit_intercept" in model.get_params():
        yield {"fit_intercept": False}
    if repr(model) in map(repr, SCALE_FREE):
        yield {"standardize": False}
    if model in TUNED:
        yield {"criterion": "bic"}


def on_a_lattice(values):
    """Multiples of 2⁻¹⁰, which single precision and an offset of 1e9 both hold exactly."""
    return np.round(values * 1024) / 1024


@each(REGRESSORS)
@pytest.mark.parametrize("y_unit", [1e-12, 1e12])
@pytest.mark.parametrize("p", [6, 42])
def test_units_in_regression(model, y_unit, p):
    X, y = regression(n=30, p=p)
    units = np.resize(UNITS, p)
    if p > 30 and model in (SUBSETS[0], SUBSETS[3]):
        model = sl.BestSubset(max_size=3) if model is SUBSETS[0] else sl.Stepwise(max_size=9)
    for options in settings(model):
        plain, scaled = fitted(model, X, y, **options), fitted(model, X * units, y * y_unit, **options)
        close(scaled.coef_ * units / y_unit, plain.coef_, 1e-8)
        assert support(scaled) == support(plain)


@each([sl.Ridge(), *(model for model in LASSOS if model is not LASSOS[3])])
@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_a_common_unit_without_standardising(model, unit):
    X, y = regression()
    close(fitted(model, X * unit, y, standardize=False).coef_ * unit, fitted(model, X, y, standardize=False).coef_)


@each([sl.Ridge(lam=0), sl.Lasso(lam=0), sl.Lasso(lam=0, solver="descent"), sl.Lars(lam=0), sl.AdaptiveLasso(lam=0)])
def test_mixed_units_without_standardising_or_penalty(model):
    X, y = regression()
    close(fitted(model, X * UNITS, y, standardize=False).coef_ * UNITS, least_squares(X, y, range(6))[0])


@each(REGRESSORS)
@pytest.mark.parametrize("standardize", [True, False])
def test_offsets_in_regression(model, standardize):
    X, y = map(on_a_lattice, regression())
    plain = fitted(model, X, y, standardize=standardize)
    for rows, responses in [(X + 1e9 * np.array([1, 0, -1, 1, 1, 0]), y), (X, y + 1e9)]:
        moved = fitted(model, rows, responses, standardize=standardize)
        close(moved.coef_, plain.coef_, 1e-5 if isinstance(model, sl.Stagewise) else 1e-9)
        close(moved.predict(rows) - (responses - y), plain.predict(X), 1e-6)
        assert support(moved) == support(plain)


@each(CLASSIFIERS)
@pytest.mark.parametrize(("count", "n", "p"), [(2, 90, 6), (3, 120, 6), (3, 24, 30)])
def test_units_and_offsets_in_classifiers(model, count, n, p):
    X, y = classes(n=n, p=p, count=count)
    X = on_a_lattice(X)
    if p > n and repr(model) in map(repr, SCALE_FREE):
        X = X[:, :2]
    for options in settings(model):
        plain = fitted(model, X, y, **options).predict_proba(X)
        scaled = X * np.resize(UNITS, X.shape[1])
        close(fitted(model, scaled, y, **options).predict_proba(scaled), plain, 1e-8)
        if options.get("fit_intercept", True):
            close(fitted(model, X + 1e9, y, **options).predict_proba(X + 1e9), plain, 1e-6)


@each([sl.Logistic(lam=1), *(kind(shrinkage=share) for kind in (sl.LDA, sl.QDA) for share in (0.2, "tuned"))])
@pytest.mark.parametrize("p", [6, 120])
def test_an_unstandardised_classifier_is_right_or_refuses(model, p):
    """Once a column is so large that nothing shrinks it, making it larger changes nothing."""
    X, y = classes(p=p, count=3)

    def probabilities(unit):
        rows = X * np.where(np.arange(p) == 2, unit, 1)
        return fitted(model, rows, y, standardize=False).predict_proba(rows)

    wanted = probabilities(2e3)
    for unit in (1e5, 1e8, 1e12):
        try:
            close(probabilities(unit), wanted, 1e-4)
        except sl.FitError as error:
            assert "or standardize" in str(error) and (p > len(y) or model.shrinkage == "tuned")


def test_the_precision_of_y_does_not_decide_the_rank_of_X():
    X = np.arange(21.0)[:, None] ** np.arange(1, 12)
    y = np.cos(np.arange(21, dtype=np.float32))
    close(sl.OLS().fit(X, y).coef_, sl.OLS().fit(X, y.astype(float)).coef_)


@each(REGRESSORS + CLASSIFIERS)
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float16, np.float32, object])
def test_types(model, dtype):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2 if dtype is bool else 250, (80, 4))
    y = (X[:, 0] / X.max() + 2 * rng.random(80) > 1.5).astype(int)
    plain = fitted(model, X.astype(float), y)
    typed = fitted(model, X.astype(dtype), y if dtype is object and model in CLASSIFIERS else y.astype(dtype))
    answer = "predict_proba" if model in CLASSIFIERS else "predict"
    close(getattr(typed, answer)(X.astype(dtype)), getattr(plain, answer)(X.astype(float)), 1e-6)


def exact_fits(rho):
    """y is columns 0, 1 and 4 and nothing else, but for the rounding of its storage and the columns'."""
    for seed in range(4):
        X, y = regression(seed, n=40, p=8, rho=rho, sigma=0)
        yield X, y
        yield X * np.resize(UNITS, 8), y * 1e-12
        yield X + 1e9, y
        yield X, y + 1e9
        if rho < 0.99:
            yield X.astype(np.float32), y.astype(np.float32)
            yield (X + 100).astype(np.float32), y
            yield X, (y + 1000).astype(np.float32)


@each(SEARCHES)
@pytest.mark.parametrize("rho", [0, 0.9, 0.9999])
def test_an_exact_fit_takes_no_other_column(model, rho):
    choices = [{"criterion": name} for name in ("cv", "aic", "gcv")] + [{"lam": 0}]
    if model is STREAMS[1]:
        choices = [{}]
    elif rho > 0.99 and model in SEARCHES[-2:]:
        choices = [{"lam": 0}]  # their grids end before columns this close are told apart
    for case, (X, y) in enumerate(exact_fits(rho)):
        for options in choices:
            assert support(fitted(model, X, y, **options)) == [0, 1, 4], (case, options)


@each([sl.Lasso(lam=0), sl.Lasso(lam=0, solver="descent"), sl.Lars(lam=0), *(type(m)(size=6) for m in SUBSETS[:3])])
@pytest.mark.parametrize("rho", [0, 0.9, 0.9999])
def test_room_for_more_columns_is_not_filled_with_rounding_noise(model, rho):
    for case, (X, y) in enumerate(exact_fits(rho)):
        assert support(fitted(model, X, y)) == [0, 1, 4], case


@each([sl.BestSubset(), SUBSETS[3], *(kind(lam=0) for kind in (sl.SwapSubset, sl.Stepwise, sl.Streamwise, sl.Lasso))])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_an_exact_fit_whose_terms_all_but_cancel(model, offset):
    """A greedy search may need more steps here than it did in its folds, so it is run until the fit is exact."""
    for seed in range(10):
        X = regression(seed, n=15, p=10, rho=0.9999)[0]
        assert support(fitted(model, X + offset, X[:, 0] - X[:, 1] + X[:, 4] / 100)) == [0, 1, 4], seed


@each([sl.SwapSubset(), sl.Stepwise(), sl.Stepwise(lam=0), sl.BestSubset(size=3), sl.Lasso(lam=0), sl.RelaxedLasso()])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_an_exact_fit_among_more_columns_than_rows(model, offset):
    for seed in range(4):
        X, y = regression(seed, n=50, p=80, sigma=0)
        assert support(fitted(model, X + offset, y)) == [0, 1, 4]


@each(SELECTORS)
def test_a_response_orthogonal_to_every_column_selects_none(model):
    X, y = regression()
    residual = y - sl.OLS().fit(X, y).predict(X)
    assert not fitted(model, X, residual).path_.coef.any()


@each(SELECTORS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_column_that_varies_in_its_last_bit_is_constant(model, dtype):
    X, y = regression()
    X = X.astype(dtype)
    X[:, 0] = np.where(X[:, 0] > 0, np.nextafter(dtype(0.3), dtype(1)), dtype(0.3))
    assert not fitted(model, X, y).path_.coef[:, 0].any()


@each([model for model in REGRESSORS if model is not LASSOS[3]])
@pytest.mark.parametrize("sigma", [1e-4, 1e-8])
def test_very_little_noise_leaves_very_little_error(model, sigma):
    X, y = regression(n=80, sigma=sigma)
    y = y + 100 * sigma * X[:, 5]
    for options in [{}, {"criterion": "bic"}] if model in TUNED else [{}]:
        coef = fitted(model, X, y, **options).coef_
        assert np.abs(coef - [3, 1.5, 0, 0, 2, 100 * sigma]).max() < 2 * sigma, options


@each([sl.OLS(), sl.Ridge(lam=0), sl.Lasso(lam=0), sl.Streamwise(lam=0), *(type(m)(size=7) for m in SUBSETS[:3])])
def test_polynomials(model):
    X = np.linspace(0, 1, 40)[:, None] ** np.arange(1, 8)
    np.testing.assert_allclose(fitted(model, X, 1 + X.sum(axis=1)).coef_, 1, rtol=1e-8)


@each([sl.OLS(), sl.Ridge(lam=0), sl.Ridge(lam=0, standardize=False)])
def test_a_polynomial_whose_gram_matrix_is_singular_to_rounding(model):
    X = np.arange(21.0)[:, None] ** np.arange(1, 12)
    y = np.cos(np.arange(21.0))
    wanted = np.polynomial.Legendre.fit(np.arange(21.0), y, 11)(np.arange(21.0))
    close(fitted(model, X, y).predict(X), wanted, 1e-6)


def test_products_do_not_depend_on_units_or_offsets():
    X = on_a_lattice(correlated(np.random.default_rng(0), 64, 3, 0.3))
    centred = X - X.mean(axis=0)
    y = X[:, 0] + 2 * centred[:, 0] * centred[:, 1] - centred[:, 2] ** 2
    for rows in (X, X * UNITS[:3], X + 1e9):
        fit = sl.Stepwise(degree=3).fit(rows, y)
        assert [fit.terms_[j] for j in support(fit)] == [(0,), (0, 1), (2, 2)]
        close(fit.predict(rows), y, 1e-6)
