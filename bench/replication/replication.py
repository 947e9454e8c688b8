"""One replication of one setting: a pure function of the seed, the design and its number."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from time import perf_counter
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator, SeedSequence

from shrinklab.bench.measures import BUILT_IN, from_vector
from shrinklab.bench.planning.building import build_estimator
from shrinklab.bench.planning.plan import Cell, Keys, Part, Setting, digest
from shrinklab.bench.planning.plugins import locate
from shrinklab.estimators.core.errors import FitError
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.paths import ClassPath, LinearPath
from shrinklab.estimators.core.tuning import Choice, Problem, Tuning
from shrinklab.simulations.design import Data, Design, Population, Scores
from shrinklab.simulations.designs.seeding import seeded_globals

from .clock import TimedTuning, load_count
from .sklearn_fit import fit_sklearn
from .trial import Trial

FIXED, DATA, FOLDS, VALIDATION, TEST, METHOD, PILOT, GLOBALS, SHARED = range(9)
"""The random streams. Each replication has its own of each, but for FIXED and PILOT."""

CURVE_POINTS = 16
_RESERVED = {*BUILT_IN, "rep", "status", "message", "design", "estimator", "criterion", "reps", "n_failed", "seed"}


def curve_reps(setting: Setting) -> int:
    """The first 200 replications draw the curves, or fewer where each is a very long vector."""
    return min(setting.reps, 200, max(20, 250_000 // setting.shape[1]))


@dataclass
class PreparedSetting:
    """A setting, set up to be replicated. `values` has the values of each part, by its digest."""

    setting: Setting
    design: Design
    values: Mapping[str, Keys]

    def __post_init__(self) -> None:
        self._name = int(digest(dict(self.design.identity)), 16) | 1 << 96
        self._built: dict[str, Any] = {}
        self._grids: dict[str, np.ndarray] = {}

    def stream(self, purpose: int, rep: int = 0) -> Generator:
        return Generator(PCG64(SeedSequence(self.setting.seed, spawn_key=(self._name, purpose, rep))))

    def seeding(self, parts: Iterable[Part | None], purpose: int, rep: int = 0) -> AbstractContextManager[None]:
        """Seeds the global generators, if any of the parts is a user's and so might draw from them."""
        built_in = all(part is None or part.target.startswith("shrinklab.") for part in parts)
        return nullcontext() if built_in else seeded_globals(self.stream(purpose, rep))

    @cached_property
    def population(self) -> Population:
        return self.design.population(self.stream(FIXED))

    def estimator(self, part: Part) -> Any:
        if part.digest not in self._built:
            self._built[part.digest] = build_estimator(part.target, self.values[part.digest])
        return self._built[part.digest]

    def function(self, part: Part) -> Callable[..., Any]:
        """A criterion or a measure, with its keys filled in."""
        if part.digest not in self._built:
            self._built[part.digest] = partial(locate(part.target), **self.values[part.digest])
        return self._built[part.digest]

    def curve_grid(self, part: Part) -> np.ndarray:
        """One coarse grid for all replications: that of a data set drawn for the purpose, thinned."""
        if part.digest not in self._grids:
            pilot = self.population.draw(self.stream(PILOT))
            grid = Tuning(Problem(pilot.X, pilot.y, self.population.classes), self.estimator(part)).path.grid
            steps = np.linspace(0, 1, CURVE_POINTS)
            by_size = self.estimator(part).axis == "size"  # small models differ most
            places = np.maximum(len(grid) ** steps - 1, np.arange(CURVE_POINTS)) if by_size else steps * (len(grid) - 1)
            self._grids[part.digest] = np.asarray(grid)[
                np.unique(np.minimum(np.rint(places), len(grid) - 1).astype(int))
            ]
        return self._grids[part.digest]


class Replication:
    def __init__(self, prepared: PreparedSetting, rep: int) -> None:
        self._prepared, self._rep = prepared, rep
        self._tunings: dict[str, TimedTuning] = {}

    def _stream(self, purpose: int) -> Generator:
        return self._prepared.stream(purpose, self._rep)

    @cached_property
    def data(self) -> Data:
        return self._prepared.population.draw(self._stream(DATA))

    @cached_property
    def _problem(self) -> Problem:
        prepared, rep, population = self._prepared, self._rep, self._prepared.population
        second: list[Data] = []

        # These refer to the prepared and not to self, so that a finished replication's arrays are freed at once.
        def validation() -> tuple[np.ndarray, np.ndarray]:
            if not second:
                second.append(population.draw(prepared.stream(VALIDATION, rep)))
            return second[0].X, second[0].y

        def true_risk(fits: Any) -> np.ndarray:
            return np.square(population.errors(fits)).sum(axis=-1)

        shuffler = partial(prepared.stream, FOLDS, rep)
        return Problem(self.data.X, self.data.y, population.classes, shuffler, population.sigma, validation, true_risk)

    @cached_property
    def _scorer(self) -> Callable[[Any], Scores]:
        return self._prepared.population.scorer(self.data, partial(self._prepared.stream, TEST, self._rep))

    def _tuned(self, part: Part) -> TimedTuning:
        """Cells come grouped by estimator, so only the latest path is kept."""
        if part.digest not in self._tunings:
            seeding = partial(self._prepared.seeding, [part], SHARED, self._rep)
            self._tunings = {part.digest: TimedTuning(self._problem, self._prepared.estimator(part), seeding)}
        return self._tunings[part.digest]

    def measure(self, cell: Cell) -> Scores:
        """Fit a cell's method and score it."""
        built, parts = self._prepared.estimator(cell.estimator), [cell.estimator, cell.criterion]
        with self._prepared.seeding([*parts, *self._prepared.setting.measures], GLOBALS, self._rep):
            return self._measure_path(cell) if isinstance(built, Method) else self._measure_sklearn(built)

    def _measure_path(self, cell: Cell) -> Scores:
        prepared, data = self._prepared, self.data
        before, start = load_count(), perf_counter()
        tuning = self._tuned(cell.estimator)
        tuning.charges.clear()
        choice = tuning.choose(prepared.function(cell.criterion) if cell.criterion else None)
        fit = choice.path.fit(choice.point)
        seconds = perf_counter() - start + sum(tuning.charges.values())
        scores = {"seconds": seconds} if load_count() == before else {}
        scores |= self._scores(Trial(data, prepared.population, fit, tuning, choice))
        return scores | self._about_the_path(tuning, choice, "exact_recovery" in scores)

    def _measure_sklearn(self, template: object) -> Scores:
        population = self._prepared.population
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            fit, seconds = fit_sklearn(template, self.data, population.classes, self._stream(METHOD))
            scores = self._scores(Trial(self.data, population, fit, None, None))
        message = {"message": f"{caught[0].category.__name__}: {caught[0].message}"} if caught else {}
        return scores | {"seconds": seconds} | message

    def _scores(self, trial: Trial) -> Scores:
        scores = self._scorer(trial.fit)
        if trial.choice and trial.choice.path.status(trial.choice.point) == "no_mle":
            scores.pop("coef_error", None)  # coefficients are measured given that they exist
        if self._prepared.setting.features and "size" in scores and trial.coef is not None:
            scores["selected"] = (trial.coef != 0).astype(np.float32)
        for part in self._prepared.setting.measures:
            try:
                scores |= _named(part.name, self._prepared.function(part)(trial))
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                raise FitError(f"measure={part.name} raised {type(error).__name__}: {error}") from error
        for name in [
            name for name, value in scores.items() if name.endswith("_error") and isinstance(value, np.ndarray)
        ]:
            vector = scores[name].astype(float, copy=False)
            scores[from_vector(name, "mean")] = squared = vector @ vector
            if squared != squared:
                raise FitError("The fit is NaN.")
        return scores

    def _about_the_path(self, tuning: TimedTuning, choice: Choice, selects: bool) -> Scores:
        path, status = choice.path, choice.path.status(choice.point)
        scores: Scores = {"status": status}
        if tuning.axis == "lam":
            scores["lam"] = tuning.penalty(choice)
        if choice.capped is not None:
            scores["capped"] = float(choice.capped)
        if isinstance(path, ClassPath) and (lacks_mle := path.lacks_mle(choice.point)) is not None:
            scores["no_mle"] = float(lacks_mle)
        beta = self._prepared.population.beta
        if (
            selects
            and beta is not None
            and tuning.axis != "none"
            and (tuning.axis == "lam" or "path" in tuning.charges)
        ):
            path = tuning.path
            if isinstance(path, LinearPath) and path.sample.expansion is None:
                scores["path_recovery"] = float(path.reaches(beta != 0))
        return scores

    def curve(self, cell: Cell) -> Scores:
        """The prediction errors along the estimator's path, end to end."""
        with self._prepared.seeding([cell.estimator], PILOT):
            grid = self._prepared.curve_grid(cell.estimator)
        with self._prepared.seeding([cell.estimator], SHARED, self._rep):
            path = self._tuned(cell.estimator).path_at(grid)
        each = len(path) // len(grid)
        errors = self._prepared.population.errors(path.fit(slice(each - 1, None, each)))
        return {"grid": grid.astype(float), "errors": errors.astype(np.float32).ravel()}


def _named(name: str, value: object) -> Scores:
    """An added measure's answer as scores: a number, a vector of errors, a mapping of those, or None."""
    scores: Scores = {}
    for key, answer in (value if isinstance(value, Mapping) else {name: value}).items():
        if answer is not None:
            array = np.asarray(answer, float)
            if key in _RESERVED or key in ("coef", "prediction") or str(key).endswith("_se"):
                raise ValueError(f"A measure cannot be called '{key}', which has a meaning already. Rename it.")
            scores[f"{key}_error" if array.ndim else str(key)] = array.ravel() if array.ndim else float(array)
    return scores
