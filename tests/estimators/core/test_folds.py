"""A fold made by subtraction is the fold made from its rows, and sharing work changes no bit."""

import numpy as np
import pytest
from estimators.support import classes, close, regression, tuning

from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.tuning import Problem, Tuning
from shrinklab.estimators.methods import best_subset, discriminant, lasso, least_squares, logistic, stepwise, streamwise

METHODS = {
    "ridge": (least_squares.ridge, {"n_lams": 8}),
    "lasso": (lasso.lasso, {"n_lams": 8}),
    "descent": (lasso.lasso, {"n_lams": 8, "solver": "descent"}),
    "lars": (lasso.lars, {"n_lams": 8}),
    "elastic_net": (lasso.elastic_net, {"n_lams": 8}),
    "relaxed": (lasso.relaxed_lasso, {"n_lams": 8}),
    "adaptive": (lasso.adaptive_lasso, {"n_lams": 8}),
    "forward": (stepwise.forward, {"max_size": 6}),
    "backward": (stepwise.backward, {}),
    "swap": (stepwise.swap_subset, {"max_size": 6}),
    "best": (best_subset.best_subset, {"max_size": 2}),
    "stagewise": (stepwise.stagewise, {"max_steps": 30}),
    "streamwise": (streamwise.streamwise, {"n_lams": 8}),
}
SHAPES = {"tall": (90, 8), "short": (30, 8), "wide": (30, 60), "rows on demand": (24, 1600)}
CASES = [(name, shape) for name in METHODS for shape, (n, p) in SHAPES.items() if name != "backward" or n > p]


def assert_equal_to_refits(name, X, y, **shared):
    function, options = METHODS[name]
    tuned = tuning(function, X, y, **options, **shared)
    for fold, losses in zip(tuned.problem.folds(tuned.sample, 3), tuned.fold_losses(3)[0], strict=True):
        train = ~np.isin(y, fold.y)
        grid = tuned.path.grid * train.mean() if tuned.axis == "lam" else tuned.path.grid
        fits = tuning(function, X[train], y[train], grid, **options, **shared).path.fit(slice(None))
        close(losses, np.mean((y[~train] - fits.predict(X[~train])) ** 2, axis=1), 1e-8)


@pytest.mark.parametrize(("name", "shape"), CASES)
@pytest.mark.parametrize("shared", [{}, {"standardize": False}, {"fit_intercept": False}], ids=str)
def test_downdating_equals_refitting(name, shape, shared):
    n, p = SHAPES[shape]
    X, y = regression(n=n, p=p)
    assert_equal_to_refits(name, X * np.linspace(0.5, 2, p) + 0.3, y, **shared)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("fault", ["constant in a fold", "outlier in X", "outlier in y"])
def test_a_row_that_holds_nearly_all_of_a_column(name, fault):
    X, y = regression(n=45, p=8)
    if fault == "outlier in y":
        y[0] = 1e9
    else:
        X[:, 2] = 0.1 if fault == "constant in a fold" else X[:, 2] * 1e-9
        X[0, 2] = 5.0
    assert_equal_to_refits(name, X, y)


@pytest.mark.parametrize("shape", SHAPES)
def test_results_do_not_depend_on_what_ran_before(shape):
    X, y = regression(0, *SHAPES[shape])
    names = [name for name, other in CASES if other == shape]

    def results(problem, name):
        tuned = Tuning(problem, Method.of(METHODS[name][0], **METHODS[name][1]))
        return tuned.path.coef.tobytes(), tuned.fold_losses(3)[0].tobytes()

    alone = {name: results(Problem(X, y), name) for name in names}
    for order in (names, names[::-1]):
        problem = Problem(X, y)
        assert [name for name in order if results(problem, name) != alone[name]] == []


@pytest.mark.parametrize(
    ("function", "options"),
    [(logistic.logistic, {}), (discriminant.lda, {"shrinkage": "tuned"}), (discriminant.qda, {"shrinkage": "tuned"})],
)
@pytest.mark.parametrize("p", [4, 100])
def test_folds_of_classes_are_stratified_and_refitted(function, options, p):
    X, y = classes(p=p, count=3)
    tuned = tuning(function, X, y, count=3, **options)
    for fold, losses in zip(tuned.problem.folds(tuned.sample, 5), tuned.fold_losses(5)[0], strict=True):
        assert np.bincount(fold.y).tolist() == [6, 6, 6]
        train = ~np.isin(X[:, 0], fold.X[:, 0])
        grid = tuned.path.grid * (0.8 if tuned.axis == "lam" else 1)
        close(losses, tuning(function, X[train], y[train], grid, 3, **options).path.loss(X[~train], y[~train]), 1e-4)
