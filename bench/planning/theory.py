"""`measure=theory`: the formula that applies to a cell, if any. It needs no fit, and is kept in the plan."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from shrinklab.estimators import criteria
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.methods.discriminant import lda
from shrinklab.estimators.methods.lasso import lasso
from shrinklab.estimators.methods.least_squares import ols, ridge
from shrinklab.estimators.methods.logistic import logistic_mle
from shrinklab.simulations.design import Design
from shrinklab.simulations.designs import mixtures, regression, two_classes
from shrinklab.simulations.designs.mixtures import GaussianClasses, Outliers
from shrinklab.simulations.designs.two_classes import LogisticModel
from shrinklab.simulations.theory.discriminant import lda_error
from shrinklab.simulations.theory.lasso import donoho_tanner, state_evolution
from shrinklab.simulations.theory.least_squares import least_squares_risk, ridge_risk, with_intercept
from shrinklab.simulations.theory.logistic import MOST_GAMMA, existence_threshold, inflation

from .plan import Keys, Part, Theory
from .premises import GaussianRows, Unmet, require

_DESIGN_MODULES = (regression, mixtures, two_classes)


@dataclass(frozen=True)
class Model:
    """A design, with what the formulas of its cells share."""

    design: Design
    is_built_in: bool

    @cached_property
    def rows(self) -> GaussianRows:
        return GaussianRows(self.design)


@dataclass(frozen=True)
class Case:
    model: Model
    method: Method | None
    criterion: object
    criterion_keys: Keys
    wanted: Collection[str] | None = None
    """The measures to predict, if not all."""


def theory(case: Case) -> Theory:
    """What a formula predicts for a cell, or why none does."""
    try:
        require(case.model.is_built_in, "the design is not a built-in one")
        if case.method is None or case.method.function not in _FORMULAS:
            raise Unmet("there is no formula for the method")
        found = _FORMULAS[case.method.function](case, case.method)
        require(all(map(math.isfinite, found.values.values())), "the formula has no finite value")
    except Unmet as unmet:
        return Theory(why_not=str(unmet))
    except OverflowError:
        return Theory(why_not="the formula has no finite value")
    return found


def theory_of_parts(design: Part, estimator: Part, criterion: Part | None, wanted: Collection[str]) -> Theory:
    """From stored parts, which may have come from anywhere: no target is imported, and only the known are called."""
    designs = {_target(one): one for module in _DESIGN_MODULES for one in vars(module).values() if _is_design(one)}
    functions: dict[str, Any] = {_target(one): one for one in _FORMULAS}
    if design.target not in designs or estimator.target not in functions:
        raise ValueError("No formula applies.")
    model = Model(designs[design.target](**design.keys), is_built_in=True)
    rule = criteria.fixed if criterion and criterion.target == "shrinklab.estimators.criteria.fixed" else None
    method = Method.of(functions[estimator.target], **estimator.keys)
    return theory(Case(model, method, rule, criterion.keys if criterion else {}, wanted))


def _target(code: Any) -> str:
    return f"{code.__module__}.{code.__name__}"


def _is_design(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Design)


def _penalty(case: Case) -> float:
    keys = case.criterion_keys
    require(case.criterion is criteria.fixed and keys["size"] is None, "λ is tuned, not set by criterion=fixed")
    return float(keys["lam"] * case.model.design.n ** keys["power"])


def _risk(case: Case, method: Method, of_slopes: float) -> float:
    return with_intercept(of_slopes, case.model.design.n, case.model.rows.sigma) if method.fit_intercept else of_slopes


def _free_rows(case: Case, method: Method) -> int:
    return case.model.design.n - method.fit_intercept


def _ols(case: Case, method: Method) -> Theory:
    """It takes the least norm on standardised columns, whatever `standardize` says."""
    return _least_squares(case, method, standardize=True)


def _least_squares(case: Case, method: Method, standardize: bool) -> Theory:
    rows, n = case.model.rows, _free_rows(case, method)
    require(abs(n - rows.p) > 1, "p is so near n that the mean risk of least squares with noise is infinite")
    if rows.p < n:
        risk = least_squares_risk(n, rows.p, rows.sigma)
        return Theory({"risk": _risk(case, method, risk)}, "least squares with p < n", is_exact=True)
    risk = ridge_risk(n, *rows.spectrum(standardize), rows.sigma, 0)
    return Theory({"risk": _risk(case, method, risk)}, "the fit of least norm with p > n")


def _ridge(case: Case, method: Method) -> Theory:
    rows = case.model.rows
    if not (lam := _penalty(case)):
        return _least_squares(case, method, method.standardize)
    risk = ridge_risk(_free_rows(case, method), *rows.spectrum(method.standardize), rows.sigma, lam)
    return Theory({"risk": _risk(case, method, risk)}, "ridge regression")


def _lasso(case: Case, method: Method) -> Theory:
    rows, n = case.model.rows, _free_rows(case, method)
    if lam := _penalty(case):
        limit = state_evolution(n, rows.white_beta(method.standardize), rows.sigma, lam)
        return Theory({"risk": _risk(case, method, limit.risk), "size": limit.size}, "the lasso (state evolution)")
    if rows.p <= n:
        return _least_squares(case, method, method.standardize)
    require(not rows.sigma, "the lasso at λ = 0 with p > n has a formula only without noise")
    rows.require_white(method.standardize)
    recovery = _step(donoho_tanner(n / rows.p) - rows.true_features / n)
    return Theory({"exact_recovery": recovery}, "the noiseless lasso (Donoho and Tanner)")


def _lda(case: Case, method: Method) -> Theory:
    design = case.model.design
    if not isinstance(design, GaussianClasses) or not design.knows_beta or isinstance(design, Outliers):
        raise Unmet("LDA's formula needs clean Gaussian classes with one covariance")
    require(design.classes == 2 and design.priors[0] == 0.5, "LDA's formula needs two equally likely classes")
    require(
        method.options["shrinkage"] == 0 and method.fit_intercept, "LDA's formula needs an intercept, and no shrinkage"
    )
    require(design.p <= design.n - 2, "LDA's formula needs p ≤ n − 2")
    error = lda_error(design.p / design.n, design.delta)
    return Theory({"accuracy": 1 - error, "excess_error": error - lda_error(0, design.delta)}, "LDA")


def _logistic_mle(case: Case, method: Method) -> Theory:
    design = case.model.design
    if not isinstance(design, LogisticModel):
        raise Unmet("the logistic MLE's formulas need design=logistic_model")
    rows = case.model.rows
    truth = design.model(rows.beta)
    assert design.n is not None
    gamma, kappa = rows.signal_sd(truth.beta), (rows.p + method.fit_intercept) / design.n
    require(gamma <= MOST_GAMMA, f"the true log-odds have an SD above {MOST_GAMMA:g}")
    values = {"no_mle": _step(kappa - existence_threshold(gamma, truth.intercept, method.fit_intercept))}
    wants_inflation = case.wanted is None or "inflation" in case.wanted  # its equations are slow to solve
    if wants_inflation and gamma and abs(truth.intercept) < 1e-9 and (alpha := inflation(kappa, gamma)):
        values["inflation"] = alpha
    return Theory(values, "the logistic MLE (Candès and Sur)")


def _step(distance: float) -> float:
    """The limit of a chance that jumps from 0 to 1 where the distance from a threshold turns positive."""
    return 0.5 if abs(distance) < 1e-9 else float(distance > 0)


_FORMULAS: dict[object, Callable[[Case, Method], Theory]] = {
    ols: _ols,
    ridge: _ridge,
    lasso: _lasso,
    lda: _lda,
    logistic_mle: _logistic_mle,
}
