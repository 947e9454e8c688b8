"""Sweep every estimator and criterion, at their default keys, across n, p, σ and units, and look for jumps.

    python tests/calibration/jumps.py

prints a Markdown table, and exits with 1 if there is a fault. All the settings of a sweep share their random numbers.
There are three kinds of fault:

- A jump. Between neighbouring settings the risk changes by more than FACTOR, and by more than FACTOR beyond the change
  in the oracle's risk on the same path. Changes are geometric means over the draws, less two standard errors.
  Values of σ lie far apart, so a step in σ that shows a jump is halved twice: a jump stays and a slope goes.
- A path that ends short in more than a quarter of the draws at some setting, which the oracle would not show.
- Any change of risk with the units of X or y.

Two things are a method's nature, and no fault of a default:

- What the oracle does too. That exempts the peak of least squares at p = n, since a single fit is its own oracle.
- What an information criterion does along σ even when σ is known: equal slopes all fall below its price together.

A setting at which a method is singular, such as backward search with p ≥ n, is left out.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import scipy

from shrinklab.estimators import FitError, criteria
from shrinklab.estimators.core.fits import log_probabilities
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.options import options_of
from shrinklab.estimators.core.tuning import Criterion, Problem, Tuning
from shrinklab.estimators.methods import best_subset, discriminant, lasso, least_squares, logistic, stepwise, streamwise

FACTOR = 2.0
DRAWS = 10
EXACT_SEARCH = 26  # best subset is swept up to this many columns
ROWS, COLUMNS, TEST_ROWS = 130, 130, 400

METHODS = {
    "ols": Method.of(least_squares.ols),
    "ridge": Method.of(least_squares.ridge),
    "lasso": Method.of(lasso.lasso),
    "lars": Method.of(lasso.lars),
    "elastic_net": Method.of(lasso.elastic_net),
    "relaxed_lasso": Method.of(lasso.relaxed_lasso),
    "adaptive_lasso": Method.of(lasso.adaptive_lasso),
    "best_subset": Method.of(best_subset.best_subset),
    "swap_subset": Method.of(stepwise.swap_subset),
    "forward": Method.of(stepwise.forward),
    "backward": Method.of(stepwise.backward),
    "stagewise": Method.of(stepwise.stagewise),
    "streamwise": Method.of(streamwise.streamwise),
    "logistic": Method.of(logistic.logistic),
    "logistic_mle": Method.of(logistic.logistic_mle),
    "lda": Method.of(discriminant.lda),
    "qda": Method.of(discriminant.qda),
    "lda, tuned": Method.of(discriminant.lda, shrinkage="tuned"),
    "qda, tuned": Method.of(discriminant.qda, shrinkage="tuned"),
    "indicator_regression": Method.of(discriminant.indicator_regression),
}
CRITERIA = {name: rule for name, rule in criteria.BY_NAME.items() if name not in ("fixed", "oracle")}
"""`fixed` and `budget` are told where to stop, so they have no default to test."""


@dataclass(frozen=True)
class Setting:
    """The first s slopes are 1. Classes are the sign of the signal plus logistic noise of scale σ."""

    n: int = 48
    p: int = 12
    s: int = 8
    sigma: float = 1.0
    rho: float = 0.0
    x_unit: float = 1.0
    y_unit: float = 1.0


@dataclass(frozen=True)
class Sweep:
    """One key of a setting, along runs of neighbouring values."""

    base: Setting
    key: str
    runs: Sequence[Sequence[float]]
    draws: int = DRAWS

    def __str__(self) -> str:
        shown = [key for key in ("n", "p", "s", "sigma", "rho") if key != self.key]
        return f"{self.key} at " + ", ".join(f"{key}={getattr(self.base, key):g}" for key in shown)


SIGMAS = [np.geomspace(1e-3, 10, 9).tolist()]
SWEEPS = [
    Sweep(Setting(), "p", [range(23, 27), range(34, 38), range(42, 51)]),
    Sweep(Setting(s=20), "p", [range(35, 38), range(44, 50)]),
    Sweep(Setting(s=4, sigma=0.01), "p", [(24, 25), (35, 36), range(46, 50)]),
    Sweep(Setting(p=30), "n", [range(29, 34), range(40, 44), range(59, 62)]),
    Sweep(Setting(), "sigma", SIGMAS),
    Sweep(Setting(p=32, s=32, rho=0.8), "sigma", SIGMAS, draws=6),
    Sweep(Setting(p=70, s=4), "sigma", SIGMAS, draws=6),
    *(Sweep(Setting(p=p), key, [(1e-6, 1, 1e6)], draws=2) for p in (12, 40, 70) for key in ("x_unit", "y_unit")),
]


def problem(setting: Setting, draw: int, classes: bool) -> Problem:
    """A corner of one large draw, so that settings share their rows, columns and noise."""
    n, p, rng = setting.n, setting.p, np.random.default_rng(draw)
    root = np.linalg.cholesky(scipy.linalg.toeplitz(setting.rho ** np.arange(p)))
    beta, units = (np.arange(p) < setting.s).astype(float), setting.x_unit ** np.linspace(0.5, 1, p)

    def rows(drawn: int, kept: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        X = rng.standard_normal((drawn, COLUMNS))[:kept, :p] @ root.T
        noise = (rng.logistic(size=drawn) if classes else rng.standard_normal(drawn))[:kept]
        y = X @ beta + setting.sigma * noise
        return X * units, (y > 0).astype(int) if classes else y * setting.y_unit, X @ beta

    (X, y, _), second, (X_test, _, signal) = rows(ROWS, n), rows(ROWS, n)[:2], rows(TEST_ROWS, TEST_ROWS)
    chance = scipy.special.expit(np.array([-signal, signal]) / setting.sigma)

    def squared_error(fit) -> np.ndarray:
        errors = (fit.coef * units / setting.y_unit - beta) @ root
        return np.sum(errors**2, axis=-1) + (fit.intercept / setting.y_unit) ** 2

    def log_loss(fit) -> np.ndarray:
        logs = np.maximum(log_probabilities(fit.scores(X_test)), math.log(1e-15))
        return -(chance * logs).sum(axis=-2).mean(axis=-1)

    risk = log_loss if classes else squared_error
    sigma = setting.sigma * setting.y_unit
    return Problem(X, y, 2 * classes, lambda: np.random.default_rng([draw, 1]), sigma, lambda: second, risk)


@dataclass(frozen=True)
class Outcome:
    """One estimator and criterion at one setting, for each draw. A refused fit is NaN."""

    log_risk: np.ndarray
    log_oracle: np.ndarray
    ends_short: np.ndarray


def outcomes(
    setting: Setting, draws: int, methods: Mapping[str, Method], rules: Mapping[str, Criterion]
) -> dict[tuple[str, str], Outcome]:
    """Fit every method under every criterion that suits it."""
    found: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.full((3, draws), np.nan))
    for draw in range(draws):
        problems = {task: problem(setting, draw, task == "classes") for task in ("regression", "classes")}
        for name, method in methods.items():
            if method.function is best_subset.best_subset and setting.p > EXACT_SEARCH:
                continue
            task = method.function.traits.task
            tuning = Tuning(problems[task], method)
            suited = {key: rule for key, rule in rules.items() if criteria.suits(rule, task, method.axis)}
            oracle = _measure(tuning, criteria.oracle if suited else None)[0]
            for key, rule in (suited or {"": None}).items():
                log_risk, ends_short = _measure(tuning, rule)
                found[name, key][:, draw] = log_risk, oracle, ends_short
    return {cell: Outcome(*values) for cell, values in found.items()}


def _measure(tuning: Tuning, rule: Criterion | None) -> tuple[float, float]:
    try:
        choice = tuning.choose(rule)
    except FitError as error:
        if error.status != "singular":
            raise
        return math.nan, math.nan
    return math.log(tuning.problem.true_risk(choice.path.fit(choice.point))), bool(tuning.ends_short(choice))


def _sure_change(changes: np.ndarray) -> float:
    changes = changes[np.isfinite(changes)]
    if len(changes) < 3:
        return 0.0
    return max(abs(changes.mean()) - 2 * changes.std(ddof=1) / math.sqrt(len(changes)), 0.0)


def jump(before: Outcome, after: Outcome) -> float:
    """The factor by which the risk surely changes, both in itself and beside the oracle's."""
    change = after.log_risk - before.log_risk
    return math.exp(min(_sure_change(change), _sure_change(change - (after.log_oracle - before.log_oracle))))


@dataclass(frozen=True)
class Step:
    """What happened to one estimator and criterion between two neighbouring values."""

    where: str
    factor: float
    fault: str


def steps(
    sweep: Sweep, methods: Mapping[str, Method] = METHODS, rules: Mapping[str, Criterion] = CRITERIA
) -> Iterator[Step]:
    """Every step of a sweep, for every estimator and criterion."""
    for run in sweep.runs:
        found = [outcomes(replace(sweep.base, **{sweep.key: value}), sweep.draws, methods, rules) for value in run]
        for (low, before), (high, after) in pairwise(zip(run, found, strict=True)):
            for cell in sorted(before.keys() & after.keys()):
                where = f"{' '.join(cell).strip()}, {low:g} to {high:g}"
                factor, fault = _judge(sweep.key, before[cell], after[cell])
                if fault == "jumps" and sweep.key == "sigma":
                    factor, fault = _look_closer(sweep, low, high, methods[cell[0]], rules[cell[1]])
                yield Step(where, factor, fault)


def _look_closer(sweep: Sweep, low: float, high: float, method: Method, rule: Criterion) -> tuple[float, str]:
    """The worst quarter of a step in σ. An information criterion is also set beside itself with σ known."""
    rules = {"default": rule} | ({"known": partial(rule, sigma="known")} if "sigma" in options_of(rule, 1) else {})
    settings = (replace(sweep.base, sigma=sigma) for sigma in np.geomspace(low, high, 5))
    factor = 1.0
    for before, after in pairwise(outcomes(setting, sweep.draws, {"": method}, rules) for setting in settings):
        pair = before["", "default"], after["", "default"]
        found = jump(*pair)
        if "known" in rules and method.function.traits.task == "regression":
            known = before["", "known"].log_risk, after["", "known"].log_risk
            found = min(found, jump(*(replace(one, log_oracle=risk) for one, risk in zip(pair, known, strict=True))))
        factor = max(factor, found)
    return factor, "jumps" if factor > FACTOR else ""


def _judge(key: str, before: Outcome, after: Outcome) -> tuple[float, str]:
    if key.endswith("_unit"):
        same = np.allclose(before.log_risk, after.log_risk, rtol=0, atol=1e-5, equal_nan=True)
        change = np.nan_to_num(np.abs(after.log_risk - before.log_risk)).max()
        return math.exp(change), "" if same else "depends on the units"
    factor = jump(before, after)
    if max(before.ends_short.mean(), after.ends_short.mean()) > 0.25:
        return factor, "ends short"
    return factor, "jumps" if factor > FACTOR else ""


def main(sweeps: Sequence[Sweep] = SWEEPS, run: Callable[[Sweep], Iterator[Step]] = steps) -> int:
    """Print each sweep's largest change and all its faults. Returns the exit status."""
    print("| Sweep | Steps | Largest change | Where | Faults |\n|---|---|---|---|---|")
    status = 0
    for sweep in sweeps:
        found = list(run(sweep))
        worst = max(found, key=lambda step: step.factor)
        faults = [f"{step.where}: {step.fault} (×{step.factor:.2f})" for step in found if step.fault]
        print(f"| {sweep} | {len(found)} | ×{worst.factor:.2f} | {worst.where} | {'; '.join(faults) or 'none'} |")
        sys.stdout.flush()
        status |= bool(faults)
    return status


if __name__ == "__main__":
    sys.exit(main())
