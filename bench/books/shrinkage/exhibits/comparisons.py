"""The chapter's four comparison tables, rebuilt from measurements."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes import searches
from shrinklab.bench.books.shrinkage.routes.brute_force import all_rss, best_of_each_size
from shrinklab.bench.books.shrinkage.routes.class_data import GaussianClasses, cls, separable
from shrinklab.bench.books.shrinkage.routes.fitted import NAMES, search_path, slopes, streamwise_path
from shrinklab.bench.books.shrinkage.routes.formulas import orthonormal_solution, rss
from shrinklab.bench.books.shrinkage.routes.numerics import dimension, null_vector
from shrinklab.bench.books.shrinkage.routes.properties import (
    boundary_points,
    discriminant_norms,
    keeps_growing,
    logistic_norms,
    midpoint_excess,
    pair_at_zero,
    rescaling_gap,
    shrinks_and_selects,
    tilt,
    unpenalised_logistic,
)
from shrinklab.bench.books.shrinkage.routes.regression_data import (
    LAM,
    ORTHONORMAL_LAM,
    ORTHONORMAL_Z,
    alternating,
    reg,
    wide_reg,
    with_solution,
)
from shrinklab.bench.claims.outcome import DIRECT, ITERATIVE, MeasuredTable
from shrinklab.bench.claims.recorder import distance, standard_error
from shrinklab.estimators.core.arrays import Array, Indices

Row = tuple[str | float, ...]


def _answer(found: Any) -> str:
    """A property of each data set, in a word."""
    return "yes" if all(found) else "sometimes" if any(found) else "no"


def _convexity(rng: Generator, q: int) -> str:
    """The midpoint inequality with p > n: on random pairs, across zero, and along a direction that X cannot see."""
    excesses = []
    for X, y in wide_reg(rng, count=10):
        a, b = rng.normal(size=(2, 100, X.shape[1]))
        a[0], b[0] = pair_at_zero(X.shape[1])
        a[1], b[1] = 2 - null_vector(X), 2 + null_vector(X)
        excesses.append(midpoint_excess(X, y, a, b, q))
    worst = np.max(excesses)
    return "no" if worst > DIRECT else "yes, strictly" if worst < -DIRECT else "yes"


def penalties(rng: Generator) -> MeasuredTable:
    data_sets, rows = list(reg(rng)), list[Row]()
    for q, name in NAMES.items():
        shrinks, selects = zip(*(shrinks_and_selects(X, y, q) for X, y in data_sets), strict=True)
        zeros = float(np.mean([np.sum(slopes(X, y, LAM, q) == 0) for X, y in data_sets]))
        moves = np.array([rescaling_gap(X, y, q) for X, y in data_sets])
        rows.append((name, _answer(shrinks), _answer(selects), zeros, _convexity(rng, q), _answer(moves <= DIRECT)))
    return MeasuredTable(
        "penalties",
        "The three penalties",
        "50 data sets with n = 60, p = 8, AR(0.5) features and five null slopes. A method shrinks if it differs from "
        "least squares on its own columns, and selects if it gives an exact zero, at λ = 10 or 100. Convexity is the "
        "midpoint inequality with n = 20 and p = 100. Scale is tested by multiplying one column by 0.01.",
        ("Penalty", "Shrinks", "Selects", "Mean zeros at λ = 10", "Convex", "Scale-invariant"),
        tuple(rows),
    )


def orthonormal_solutions(rng: Generator) -> MeasuredTable:
    z, lam = ORTHONORMAL_Z, ORTHONORMAL_LAM
    X, y = with_solution(rng, np.eye(len(z)), z)
    columns, worst = {"Least squares, z": z}, 0.0
    for q, name in NAMES.items():
        formula, solver = orthonormal_solution(z, lam, q), slopes(X, y, lam, q)
        columns |= {f"{name}, formula": formula, f"{name}, solver": solver}
        worst = max(worst, distance(formula, solver))
    values = np.column_stack(list(columns.values())) + 0.0  # turns −0 into 0
    return MeasuredTable(
        "orthonormal",
        "The solutions in an orthonormal design",
        f"n = 60, XᵀX = I and λ = {lam:g}. The formulas are z/(1 + λ), a soft threshold at λ/2 and a hard threshold at "
        f"√λ. The general solvers differ from them by at most {worst:.0e}, relative to the largest slope.",
        tuple(columns),
        tuple(map(tuple, values.tolist())),
    )


def search_strategies(rng: Generator) -> MeasuredTable:
    lam, steps, count = float(np.log(50)), 30, 100
    measured: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for X, y in alternating(rng, 0.8, count):
        least, order = rss(X, y, best_of_each_size(X, y)), rng.permutation(X.shape[1])
        stagewise = partial(estimators.Stagewise, max_steps=steps)
        strategies: dict[str, tuple[Any, int]] = {
            "Best subset": (estimators.BestSubset, len(all_rss(X, y))),
            "Forward stepwise": (estimators.Stepwise, sum(searches.forward(X, y).scored)),
            "Streamwise": (estimators.Streamwise, sum(searches.streamwise(X, y, lam).scored)),
            "Stagewise": (stagewise, sum(searches.boosting(X, y, steps).scored)),
        }
        for name, (estimator, scored) in strategies.items():
            w, shuffled = (estimator(lam=lam).fit(columns, y).coef_ for columns in (X, X[:, order]))
            path = streamwise_path(X, y, lam) if name == "Streamwise" else search_path(estimator, X, y)
            above = rss(X, y, w) / least[np.count_nonzero(w)] - 1
            moved = distance(w[order], shuffled) > DIRECT
            measured[name].append((scored, above if above > DIRECT else 0.0, moved, searches.changed(path).max()))
    rows = list[Row]()
    for name, values in measured.items():
        models, losses, moves, changes = np.array(values).T
        shares = (100 * float(np.mean(column)) for column in (losses == 0, losses))
        rows.append((name, int(models.max()), *shares, _answer([moves.any()]), int(changes.max())))
    return MeasuredTable(
        "searches",
        "The four search strategies",
        f"{count} data sets with n = 50, p = 10, AR(0.8) features and slopes of ±0.5. Each search pays λ = ln n a "
        f"variable, and stagewise has {steps} steps. The optimum is the least RSS with as many variables as the search "
        "kept. Models are counted in each strategy's naive form, and order is tested by shuffling the columns.",
        (
            "Strategy",
            "Models scored",
            "Samples at the optimum (%)",
            "Mean RSS above it (%)",
            "Depends on order",
            "Most slopes changed in a step",
        ),
        tuple(rows),
    )


Fitter = Callable[[Array, Indices], Any]


def _error_row(rng: Generator, fitters: list[Fitter], setting: str, n: int, scale: float, outliers: int) -> Row:
    """Mean test errors, and the larger SE of the best method's paired differences from the other two."""
    classes = GaussianClasses.of([0.5, 0.5], np.outer([-1, 1], np.eye(5)[0]), [1, scale], rho=0.0)
    errors = np.empty((100, len(fitters)))
    for row in errors:
        (X, y), (new, truth) = classes.sample(rng, n), classes.sample(rng, 2000)
        X[n - outliers :] += [9, 10, 0, 0, 0]
        row[:] = [100 * np.mean(fitter(X, y).predict(new) != truth) for fitter in fitters]
    differences = errors.T - errors[:, errors.mean(axis=0).argmin()]
    return (f"Error (%): {setting}, n = {n}", *errors.mean(axis=0).tolist(), max(map(standard_error, differences)))


def classifiers(rng: Generator) -> MeasuredTable:
    discriminants = (estimators.LDA, estimators.QDA)
    fitters: list[Fitter] = [
        unpenalised_logistic,
        lambda X, y: estimators.LDA().fit(X, y),
        lambda X, y: estimators.QDA().fit(X, y),
    ]
    data_sets, apart, probes = list(cls(rng, count=30)), list(separable(rng, 10)), rng.normal(size=(50, 5))
    parameters = [dimension([fitter(X, y).decision_function(probes) for X, y in data_sets]) for fitter in fitters]
    flat = [[tilt(boundary_points(fitter(X, y), X)) <= ITERATIVE for X, y in data_sets[:5]] for fitter in fitters]
    finite = [[not keeps_growing(logistic_norms(X, y)) for X, y, _ in apart]]
    finite += [[not keeps_growing(discriminant_norms(method, X, y)) for X, y, _ in apart] for method in discriminants]
    return MeasuredTable(
        "classifiers",
        "Logistic regression, LDA and QDA",
        "Parameters are the dimension that 30 fitted log-odds functions span, with p = 5. Errors are means over 100 "
        "samples, each scored on 2000 fresh points, for two equal classes with p = 5 and means 2 apart. The outliers "
        "are in the training set only, far out on their own class's side. The last column is the larger standard "
        "error of the best method's paired differences from the other two.",
        ("Property", "Logistic", "LDA", "QDA", "SE of a difference"),
        (
            ("Free parameters in the log-odds", *parameters, ""),
            ("Linear boundary", *map(_answer, flat), ""),
            ("Finite on separable data", *map(_answer, finite), ""),
            _error_row(rng, fitters, "one covariance", 30, 1.0, 0),
            _error_row(rng, fitters, "one class with 3 times the variance", 500, 3.0, 0),
            _error_row(rng, fitters, "5% outliers", 200, 1.0, 10),
        ),
    )
