"""One replication of one setting: a pure function of the seed, the design and its number."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property, partial
from time import perf_counter
from typing import Any

import numpy as np

from shrinklab.bench.measures import BOOKKEEPING, BUILT_IN, THEORY, from_vector, is_offered
from shrinklab.bench.planning.plan import Cell, Part
from shrinklab.estimators.core.errors import FitError
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.paths import ClassPath, Path
from shrinklab.estimators.core.tuning import Problem, Splits, Tuning
from shrinklab.estimators.methods.discriminant import SingularCovariance
from shrinklab.simulations.design import Data, Scorer, Scores, read_only
from shrinklab.simulations.scoring.selection import in_use

from .added_measures import ranking_area
from .clock import load_count
from .coefficients import Coefficients, own_coverage
from .prepared import PreparedSetting
from .sklearn_fit import fit_sklearn
from .streams import GROUP_SIZE, Purpose
from .trial import Trial

_PROBED = 3
_RESERVED = {
    *BUILT_IN,
    *THEORY,
    *("rep", "status", "message", *BOOKKEEPING, "selected", "coef", "prediction"),
    *("design", "estimator", "criterion", "reps", "n_failed", "seed", "marks"),
}


def is_timed(rep: int) -> bool:
    """In these replications no fit shares any work with another, so that each takes the time it would take alone."""
    return rep < 4 or rep % 10 == 0


class _SeededTuning(Tuning):
    """What criteria share is computed inside `seeding()`, so that it does not matter which of them asks first."""

    def __init__(self, problem: Problem, method: Method, seeding: Callable[[], AbstractContextManager[None]]) -> None:
        super().__init__(problem, method)
        self._seeding = seeding
        self._path: Path | None = None
        self.path_was_used = False

    @property
    def path(self) -> Path:
        if self._path is None:
            with self._seeding():
                self._path = self.path_at(None)
        self.path_was_used = True
        return self._path

    def fold_losses(self, folds: int | Splits) -> tuple[np.ndarray, np.ndarray]:
        _ = self.path
        with self._seeding():
            return super().fold_losses(folds)


class _SecondSample:
    """From the same truth as the first, drawn if a criterion asks for it."""

    def __init__(self, prepared: PreparedSetting, rep: int, first: Data) -> None:
        self._prepared, self._rep, self._first = prepared, rep, first

    @cached_property
    def data(self) -> Data:
        return self._prepared.draw(Purpose.VALIDATION, self._rep, like=self._first)


class Replication:
    def __init__(self, prepared: PreparedSetting, rep: int) -> None:
        self._prepared, self._rep = prepared, rep
        self._tunings: dict[str, _SeededTuning] = {}
        self._fitted: dict[str, tuple[Trial, Scores]] = {}

    @cached_property
    def data(self) -> Data:
        return self._prepared.draw(Purpose.DATA, self._rep)

    @cached_property
    def _scorer(self) -> Scorer:
        prepared = self._prepared
        test = partial(prepared.stream, Purpose.TEST, self._rep)
        return prepared.population.scorer(self.data, test, prepared.points(self._rep))

    def _new_problem(self) -> Problem:
        # The functions do not refer to self, so that a finished replication's arrays are freed at once.
        data, scorer, second = self.data, self._scorer, self._second_sample

        def true_risk(fits: Any) -> np.ndarray:
            return np.square(scorer.errors(fits)).sum(axis=-1)

        return Problem(
            data.X,
            data.y,
            self._prepared.population.classes,
            shuffler=partial(self._prepared.stream, Purpose.FOLDS, self._rep),
            sigma=scorer.sigma,
            validation=lambda: (second.data.X, second.data.y),
            true_risk=true_risk,
            groups=data.groups,
            support=None if scorer.beta is None else read_only(in_use(scorer.beta)),
        )

    @cached_property
    def _second_sample(self) -> _SecondSample:
        return _SecondSample(self._prepared, self._rep, self.data)

    @cached_property
    def _shared_problem(self) -> Problem:
        return self._new_problem()

    def _tuning(self, part: Part, alone: bool = False) -> _SeededTuning:
        """Cells come grouped by estimator, so only the latest path is kept. A user's method shares nothing."""
        if alone or part.digest not in self._tunings:
            problem = self._shared_problem if part.is_built_in and not alone else self._new_problem()
            seeding = partial(self._prepared.seeding, [part], Purpose.SHARED, self._rep)
            self._tunings = {part.digest: _SeededTuning(problem, self._prepared.estimator(part), seeding)}
        return self._tunings[part.digest]

    def _fit(self, cell: Cell) -> tuple[Trial, Scores]:
        """A cell's fit, with its time and any warning. The latest is kept for its added measures."""
        if cell.key not in self._fitted:
            built, _ = self._prepared.estimator(cell.estimator), self._scorer
            with self._prepared.seeding([cell.estimator, cell.criterion], Purpose.GLOBALS, self._rep):
                self._fitted = {
                    cell.key: self._fit_path(cell) if isinstance(built, Method) else self._fit_sklearn(built)
                }
        return self._fitted[cell.key]

    def _fit_path(self, cell: Cell) -> tuple[Trial, Scores]:
        criterion, timed = self._prepared.function(cell.criterion) if cell.criterion else None, is_timed(self._rep)
        before, start = load_count(), perf_counter()
        tuning = self._tuning(cell.estimator, alone=timed)
        tuning.path_was_used = False
        try:
            choice = tuning.choose(criterion)
        except SingularCovariance as error:
            if error.column is None or not (features := self._prepared.setting.features):
                raise
            raise type(error)(error.template.format(label=error.label, column=features[error.column])) from None
        fit = choice.path.fit(choice.point)
        seconds = perf_counter() - start
        was_searched = tuning.axis == "lam" or (tuning.axis != "none" and tuning.path_was_used)
        trial = Trial(self.data, self._prepared.population.classes, self._scorer, fit, tuning, choice, was_searched)
        return trial, {"seconds": seconds} if timed and load_count() == before else {}

    def _fit_sklearn(self, template: object) -> tuple[Trial, Scores]:
        classes, rng = self._prepared.population.classes, self._prepared.stream(Purpose.METHOD, self._rep)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            fit, seconds = fit_sklearn(template, self.data, classes, rng)
        message = {"message": f"{caught[0].category.__name__}: {caught[0].message}"} if caught else {}
        return Trial(self.data, classes, self._scorer, fit, None, None), {"seconds": seconds, **message}

    def trial(self, cell: Cell) -> Trial:
        return self._fit(cell)[0]

    def score(self, cell: Cell) -> Scores:
        """Fit a cell's method, and take the built-in measures."""
        scores = self._score(cell)
        if (
            self._prepared.setting.heavy_tails
            and self._rep < _PROBED
            and "risk" in scores
            and not cell.estimator.is_built_in
        ):
            scores["robust"] = float(self._resists_an_outlier(cell, scores))
        return scores

    def _resists_an_outlier(self, cell: Cell, scores: Scores) -> bool:
        """If so, heavy-tailed noise does not give the method's risk heavy tails."""
        probe, y = Replication(self._prepared, self._rep), self.data.y.copy()
        y[0] += 1e4 * y.std()
        probe.data = replace(self.data, y=read_only(y))
        with suppress(Exception):
            moved = probe._score(cell)
            return bool(moved["risk"] < 100 * scores["risk"])
        return False

    def _score(self, cell: Cell) -> Scores:
        trial, about = self._fit(cell)
        with self._prepared.seeding([cell.estimator], Purpose.TEST, self._rep):
            scores = self._scorer(trial.fit) if trial.tuning else _quietly(self._scorer, trial.fit)
        if trial.choice and trial.choice.path.status(trial.choice.point) == "no_mle":
            scores.pop("coef_error", None)  # coefficients are measured given that they exist
        if trial.classes and not trial.tuning and "coef_error" in scores:
            scores |= own_coverage(trial)
        if self._prepared.setting.features and "size" in scores and trial.coef is not None:
            scores["selected"] = in_use(trial.fit.slopes).astype(np.float32)
        if "prediction_error" in scores and self._scorer.uses_points(trial.fit):
            scores["group_size"] = GROUP_SIZE
        if "exact_recovery" in scores and (area := ranking_area(trial)) is not None:
            scores["ranking_auc"] = area
        return about | self._with_squares(scores) | _about_the_path(trial, "exact_recovery" in scores)

    def added_measure(self, cell: Cell, part: Part) -> Scores:
        """One added measure of a cell's fit."""
        trial, _ = self._fit(cell)
        points = self._prepared.points(self._rep)
        uses = points.uses
        with self._prepared.seeding([part], Purpose.MEASURE, self._rep):
            scores = self._with_squares(_named(part.name, self._prepared.function(part)(trial)))
        return scores | ({"group_size": GROUP_SIZE} if points.uses > uses else {})

    def _with_squares(self, scores: Scores) -> Scores:
        """Each error vector's squared length. Errors from different truths have no bias, so they are not kept."""
        arrays = [name for name, value in scores.items() if isinstance(value, np.ndarray) and value.ndim]
        for name in [name for name in arrays if name.endswith("_error")]:
            vector = (scores.pop(name) if self._prepared.design.truth_varies else scores[name]).astype(
                float, copy=False
            )
            scores[from_vector(name, "mean")] = squared = vector @ vector
            if squared != squared:
                raise FitError("The fit is NaN.")
        return scores

    def curve(self, cell: Cell) -> Scores:
        """The prediction errors along the estimator's path, end to end."""
        grid = self._prepared.curve_grid(cell.estimator)
        with self._prepared.seeding([cell.estimator], Purpose.SHARED, self._rep):
            path = self._tuning(cell.estimator).path_at(grid)
        each = len(path) // len(grid)
        fits = path.fit(slice(each - 1, None, each))
        grouping = {"group_size": GROUP_SIZE} if self._scorer.uses_points(fits) else {}
        return {"grid": grid.astype(float), "errors": self._scorer.errors(fits).astype(np.float32).ravel(), **grouping}


def _quietly(scorer: Scorer, fit: object) -> Scores:
    """A scikit-learn model may warn at every prediction."""
    with warnings.catch_warnings(action="ignore"):
        return scorer(fit)


def _about_the_path(trial: Trial, selects: bool) -> Scores:
    tuning, choice = trial.tuning, trial.choice
    if not isinstance(tuning, _SeededTuning) or choice is None:
        return {}
    path = choice.path
    flags = {"capped": choice.capped, "path_end": tuning.ends_short(choice)}
    if isinstance(path, ClassPath):
        flags["no_mle"] = path.lacks_mle(choice.point)
    has_path = trial.was_searched and (not trial.classes or tuning.method.function.traits.selects)
    if selects and has_path and trial.beta is not None and path.sample.expansion is None:
        flags["path_recovery"] = trial.whole_path.reaches(in_use(trial.beta))
    scores: Scores = {name: float(flag) for name, flag in flags.items() if flag is not None}
    if tuning.axis == "lam":
        scores["lam"] = tuning.penalty(choice)
    return scores | {"status": path.status(choice.point)}


def _named(name: str, value: object) -> Scores:
    """An added measure's answer as scores: a number, a vector of errors, a mapping of those, or None."""
    if isinstance(value, Coefficients):
        return value.scores()
    scores: Scores = {}
    for key, answer in (value if isinstance(value, Mapping) else {name: value}).items():
        if answer is not None:
            array = np.array(answer, float)
            if key in _RESERVED or str(key).endswith("_se") or is_offered(str(key), BUILT_IN):
                raise ValueError(f"A measure cannot be called '{key}', which has a meaning already. Rename it.")
            if np.isnan(array).any():
                raise ValueError(f"{key} is NaN. Return None where a measure does not apply.")
            scores[f"{key}_error" if array.ndim else str(key)] = array.ravel() if array.ndim else float(array)
    return scores
