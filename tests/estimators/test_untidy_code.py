"""A user's method, criterion or labels can neither change shared arrays nor lead a kernel out of bounds."""

import dataclasses

import numpy as np
import pytest
from estimators.support import CLASSIFIERS, REGRESSORS, classes, close, each, fitted, regression, tuning

from shrinklab import estimators as sl
from shrinklab.estimators import criteria, kernels
from shrinklab.estimators.core.arrays import read_only
from shrinklab.estimators.core.errors import BadData, Singular
from shrinklab.estimators.methods import discriminant, lasso, least_squares, logistic, stepwise

SAMPLE = ["X", "y", "Z", "response", "mean", "scale", "sd", "varies"]
PATH = ["grid", "coef", "values", "df", "deviance", "sizes", "knots", "events"]


def writable(item, names=None):
    """The names of the arrays that could be changed."""
    found = []
    for name in names or [field.name for field in dataclasses.fields(item)]:
        value = getattr(item, name, None)
        if isinstance(value, np.ndarray) and value.flags.writeable:
            found.append(name)
        elif isinstance(value, dict):
            found += [inner for member in value.values() for inner in writable(member)]
    return found


@pytest.mark.parametrize(
    ("function", "count", "options"),
    [
        (lasso.lasso, 0, {}),
        (lasso.elastic_net, 0, {}),
        (least_squares.ridge, 0, {"standardize": False}),
        (stepwise.forward, 0, {"degree": 2}),
        (logistic.logistic, 3, {}),
        (discriminant.lda, 3, {"shrinkage": "tuned"}),
        (discriminant.qda, 3, {"shrinkage": "tuned"}),
    ],
)
def test_all_that_a_criterion_or_a_measure_reaches_is_read_only(function, count, options):
    X, y = classes(count=count) if count else regression()
    tuned = tuning(function, X, y, count=count, **options)
    choice = tuned.choose(criteria.cv)
    path, folds = choice.path, list(tuned.problem.folds(tuned.sample, 3))
    for sample in (tuned.sample, path.sample, *(fold.train for fold in folds)):
        assert writable(sample, SAMPLE) == []
    assert writable(path, [name for name in PATH if name != "df" or tuned.axis != "shrinkage"]) == []
    assert writable(choice, ["scores"]) + writable(folds[0], ["X", "y"]) + writable(tuned.problem, ["X", "y"]) == []
    assert writable(path.fit(choice.point)) + writable(path.fit(slice(None))) == []
    assert not any(array.flags.writeable for array in tuned.fold_losses(10))
    assert X.flags.writeable and y.flags.writeable


def test_a_method_cannot_change_its_sample_or_its_grid_and_keeps_its_own_arrays():
    own, coef = np.array([2.0, 1.0]), np.zeros((2, 6))

    @sl.method()
    def clipping(sample, grid=None):
        for array in [sample.response] if grid is None else [sample.response, grid]:
            with pytest.raises(ValueError, match="read-only"):
                np.clip(array, -1, 1, out=array)
        return sl.LinearPath(sample, own, coef)

    tuning(clipping, *regression()).fold_losses(3)
    tuning(clipping, *regression(), own).fold_losses(3)
    assert own.flags.writeable and coef.flags.writeable


@each(REGRESSORS + CLASSIFIERS)
def test_read_only_input_gives_the_same_fit_and_writable_results(model):
    X, y = regression() if model in REGRESSORS else classes(count=3)
    fit = fitted(model, read_only(X), read_only(y))
    assert np.array_equal(fit.predict(X), fitted(model, X, y).predict(X))
    for owner in (fit, fit.path_):
        assert all(value.flags.writeable for value in vars(owner).values() if isinstance(value, np.ndarray))


def test_read_only_arrays_compile_nothing_new():
    X, y = regression()
    arguments = [X, y, np.zeros(6), np.ones(6), 0.0, np.ones((1, 6))]
    for place in (0, 1, 2, 3, 5):
        arguments[place] = read_only(arguments[place])
        close(kernels.mean_squared_errors(*arguments), [np.mean((y - X.sum(axis=1)) ** 2)])
    for name in kernels.__all__:
        assert "readonly" not in "".join(
            str(kind) for kinds in getattr(getattr(kernels, name), "signatures", []) for kind in kinds
        )


@pytest.mark.parametrize("code", [-1, 3, 10**9, 0.5, np.nan])
def test_codes_outside_the_classes_are_refused(code):
    X, y = classes(count=3)
    wrong = np.where(np.arange(90) == 7, code, y)
    with pytest.raises(BadData, match="in row 7, but 3 classes have the codes 0 to 2"):
        sl.Sample(X, wrong, 3)
    with pytest.raises(BadData, match="in row 7"):
        tuning(discriminant.lda, X, y, count=3).path.loss(X, wrong)
    tuned = tuning(logistic.logistic, X, y, count=3)
    second = dataclasses.replace(tuned.problem, validation=lambda: (X, wrong))
    with pytest.raises(BadData, match="in row 7"):
        sl.Tuning(second, tuned.method).choose(criteria.validation)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (logistic.logistic, {}),
        (logistic.logistic_mle, {}),
        (discriminant.indicator_regression, {}),
        *((kind, {"shrinkage": share}) for kind in (discriminant.lda, discriminant.qda) for share in (0, 0.2, "tuned")),
    ],
)
@pytest.mark.parametrize("counts", [(20, 0, 20), (0, 20, 19, 1, 0), (39, 1), (0, 1, 1), (1, 1, 1, 0)], ids=str)
@pytest.mark.parametrize("p", [2, 50])
def test_absent_and_lone_classes(function, options, counts, p):
    y = np.repeat(np.arange(len(counts)), counts)
    X = np.random.default_rng(0).standard_normal((len(y), p))
    tuned = tuning(function, X, y, count=len(counts), **options)
    rules = [rule for rule in (criteria.cv, criteria.loo, criteria.aic) if criteria.suits(rule, "classes", tuned.axis)]
    for rule in rules or [None]:
        try:
            choice = tuned.choose(rule)
        except Singular:
            assert options["shrinkage"] == 0
            continue
        scores = choice.path.fit(choice.point).scores(X)
        assert np.isfinite(scores[np.array(counts) > 0]).all() and set(scores.argmax(axis=0)) <= set(y)


@pytest.mark.parametrize(
    ("grid", "shape"),
    [([2, 1], (2, 5)), ([2, 1], (2, 7)), ([2, 1], (3, 6)), ([1], (6,)), ([1], (0, 6)), ([], (1, 6)), ([[1]], (1, 6))],
)
def test_a_path_of_the_wrong_shape_is_refused(grid, shape):
    with pytest.raises(BadData, match="shape"):
        sl.LinearPath(sl.Sample(*regression()), grid, np.zeros(shape))


def test_a_method_must_return_a_path_of_one_length():
    with pytest.raises(BadData, match="must return a path"):
        tuning(sl.method()(lambda sample, grid=None: np.zeros((3, 6))), *regression()).choose(criteria.cv)
    by_rows = sl.method()(lambda sample, grid=None: sl.LinearPath(sample, np.ones(sample.n), np.zeros((sample.n, 6))))
    with pytest.raises(BadData, match="60 models, but 54 in a fold"):
        tuning(by_rows, *regression()).choose(criteria.cv)


def test_rows_or_a_grid_of_the_wrong_shape_are_refused():
    X, y = regression()
    tuned = tuning(stepwise.forward, X, y)
    for rows, responses in [(X[:, :3], y), (np.c_[X, X], y), (X, y[:5]), (X[:0], y[:0])]:
        with pytest.raises(BadData, match="rows of 6 columns"):
            tuned.path.loss(rows, responses)
    with pytest.raises(BadData, match="at least one number"):
        tuned.path_at(np.zeros(0, int))
