"""The design that a function makes. Trial draws decide how its fits can be scored against their own truth."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import Array, Data, Design, Population, Scorer, SharedPoints
from shrinklab.simulations.scoring.classes import ClassScorer, ClassTruth
from shrinklab.simulations.scoring.held_out import HeldOutScorer
from shrinklab.simulations.scoring.regression import Points, RegressionScorer

from . import checks, variation
from .draws import Draw, Signal, call, completed, count_classes, with_linear_truth
from .pool import Pool

TestRows = Literal["other draws", "given", "larger draw", "a tenth"]
"""Where the rows come from on which a fit is scored. All but the first are of the fit's own draw."""

_POINTS = 1000
_TRIAL_ROWS, _ROWS_OF_A_DRAW, _TRIAL_CELLS = 10_000, 500, 4_000_000


class FunctionDesign(Design):
    """Making one calls the function on fixed seeds, some hundred times."""

    def __init__(self, name: str, function: Callable[..., object], arguments: Mapping[str, object]) -> None:
        self._name, self._function, self._arguments = name, function, arguments
        first = self._first_draw()
        self.n, self.p = first.X.shape
        rows = min(_TRIAL_ROWS, _TRIAL_CELLS // max(self.p, 1))
        seeds = range(int(np.clip(rows // max(min(self.n, _ROWS_OF_A_DRAW), 1), 20, 400)))
        self.classes = count_classes(first, [self._call(np.random.default_rng(seed)).y for seed in seeds[:100]])
        self.task = "classes" if self.classes else "regression"
        self._test_rows: TestRows = "other draws"
        self._is_linear = first.signal is not None and not callable(first.signal)
        draws = [self._thinned(self.plain_draw(np.random.default_rng(seed)), seed) for seed in seeds]
        pool = Pool.of(draws)
        self._has_beta = draws[0].beta is not None
        self._gives_test_rows = first.held_out is not None
        self._check(draws, pool, "beta" if first.signal is None else "signal")
        self._heavy_tails = not self.classes and checks.has_heavy_tails(pool)
        self._random_rows = not np.array_equal(draws[0].X, draws[1].X) if self.n <= _ROWS_OF_A_DRAW else True
        self.signal_may_vanish = not self.classes and checks.signal_may_vanish(pool)
        self.knows_truth = pool.signal is not None
        self._usual = draws[0].X[:20], None if pool.signal is None else pool.signal[: len(draws[0].X[:20])]
        self._choose_test_rows(draws, pool)
        if self.classes > 2 and first.classes is None and not self.knows_truth:
            self._note(f"gives whole numbers, taken as {self.classes} classes. For regression, return floats.")
        elif self.classes and first.classes is None and first.y.dtype.kind == "f":
            self._note("gives only 0.0 and 1.0, taken as classes. For regression, return Data(X, y, classes=0).")

    @property
    def identity(self) -> Mapping[str, object]:
        """The function's name and its arguments."""
        return {"design": self._name, **self._arguments}

    @property
    def knows_beta(self) -> bool:
        return self.knows_truth and self._has_beta

    @property
    def heavy_tails(self) -> bool:
        return self._heavy_tails

    @property
    def random_rows(self) -> bool:
        return self._random_rows

    def population(self, rng: Generator) -> Population:
        return _Draws(self)

    def _note(self, text: str) -> None:
        self.notes = (*self.notes, f"{self._name} {text}")

    def _call(self, rng: Generator, **changes: object) -> Data:
        return call(self._function, {**self._arguments, **changes}, rng)

    def _first_draw(self) -> Data:
        first, again, other = (self._call(np.random.default_rng(seed)) for seed in (0, 0, 1))

        def equals_first(data: Data) -> bool:
            return np.array_equal(data.X, first.X, equal_nan=True) and np.array_equal(data.y, first.y, equal_nan=True)

        if not equals_first(again):
            raise ValueError(
                "the same seed gave it different data, so methods would not see the same draws. Take all random "
                "numbers from its first argument, rng, and keep no state between calls."
            )
        if equals_first(other) and equals_first(self._call(np.random.default_rng(2))):
            raise ValueError("every draw is the same. Take random numbers from its argument rng, and set no seed.")
        return first

    def plain_draw(self, rng: Generator, **changes: object) -> Draw:
        """One call's rows, none of them held out."""
        draw = completed(self._call(rng, **changes), self.classes)
        if draw.X.shape[1] != self.p:
            raise ValueError(f"X has {self.p} features in one draw and {draw.X.shape[1]} in another.")
        return with_linear_truth(draw, self.classes) if self._is_linear else draw

    @staticmethod
    def _thinned(draw: Draw, seed: int) -> Draw:
        if len(draw.y) <= _ROWS_OF_A_DRAW:
            return draw
        kept = draw.split(np.random.default_rng(seed).permutation(len(draw.y)) < _ROWS_OF_A_DRAW)
        return replace(kept, held_out=draw.held_out, held_out_signal=None)

    def _check(self, draws: Sequence[Draw], pool: Pool, declared: str) -> None:
        if not np.isfinite(pool.y).all():
            raise ValueError("y holds NaN or infinity.")
        if pool.signal is None:
            return
        if self._gives_test_rows and all(draw.truth for draw in draws):  # training rows may be contaminated on purpose
            pool = Pool.of([_test_sample(draw) for draw in draws])
        checks.check_signal(pool, self.classes, declared)
        if declared == "signal":
            checks.check_beta(draws[0], self.classes)
        if not self.classes and draws[0].sigma is not None:
            checks.check_sigma(pool, np.array([draw.sigma for draw in draws], float))

    def _choose_test_rows(self, draws: Sequence[Draw], pool: Pool) -> None:
        first, dependent = draws[0], variation.rows_depend(draws, self.classes)
        signals = [draw.truth(first.X) for draw in draws if draw.truth]
        is_known_everywhere = len(signals) == len(draws)
        if is_known_everywhere:
            relation_varies = bool(np.ptp(signals, axis=0).max() > 1e-7 * np.abs(signals).max())
        else:
            betas = {None if draw.beta is None else draw.beta.tobytes() for draw in draws}
            relation_varies = len(betas) > 1 or variation.relation_varies(pool, self.classes, dependent)
        rows_vary = variation.rows_vary(pool, dependent)
        self.truth_varies = relation_varies or rows_vary
        self.can_redraw = not self.truth_varies
        self._is_linear &= is_known_everywhere and (self.truth_varies or self._gives_test_rows)
        self.reuses_rows = self._random_rows and not self.knows_truth and variation.reuses_rows(pool)
        needs_own_rows = rows_vary or (relation_varies and not is_known_everywhere)
        if self._gives_test_rows:
            self._test_rows, self.knows_truth = "given", is_known_everywhere
        elif needs_own_rows and (dependent or not self._try_larger_draws(draws)):
            self._hold_out_a_tenth(first, dependent)
        if self.truth_varies and self.knows_truth:
            what = "another truth" if relation_varies else "another distribution of X"
            self._note(f"has {what} in each draw, so a fit has a risk but no bias or variance.")
        self.draw(np.random.default_rng(0))

    def _try_larger_draws(self, draws: Sequence[Draw]) -> bool:
        """Whether some argument gives more rows of a draw, and changes nothing else."""
        counts = [key for key, value in self._arguments.items() if type(value) is int and value == self.n]
        self._stratified = bool(self.classes) and variation.has_fixed_class_sizes(draws)
        for count in sorted(counts, key=lambda key: not key.lower().startswith("n")):
            self._test_rows, self._count = "larger draw", count
            try:
                larger = [self.draw(np.random.default_rng(seed)) for seed in range(100, 160)]
            except ValueError:
                continue
            usual = [self.plain_draw(np.random.default_rng(seed)) for seed in range(60)]
            if variation.are_alike(usual, larger, self._stratified):
                self._note(f"changes between draws, so it is called with a larger {count} to get rows to test on.")
                return True
        return False

    def _hold_out_a_tenth(self, first: Draw, dependent: bool) -> None:
        advice = "a second sample from the same truth, as Data(X, y, held_out=(X_new, y_new))."
        if self.n < 10 or (dependent and (first.groups is None or first.groups.max() < 2)):
            why = "depend on each other" if dependent else "are few"
            raise ValueError(f"it changes between draws, and its rows {why}, so none can test a fit. Return {advice}")
        self._test_rows = "a tenth"
        self.n = len(self.draw(np.random.default_rng(0)).y)
        self._note(
            f"changes between draws, so a tenth of each draw's {'groups' if dependent else 'rows'} are held out, and "
            f"methods are fitted to about {self.n} rows. To fit them to all, return {advice}"
        )

    @property
    def tests_on_its_own_rows(self) -> bool:
        return self._test_rows != "other draws"

    def draw(self, rng: Generator) -> Draw:
        """A training set and, if fits are scored on rows of their own draw, those rows."""
        if self._test_rows == "larger draw":
            draw = self.plain_draw(rng, **{self._count: self.n + max(self.n, _POINTS // 2)})
            if len(draw.y) <= self.n:
                raise ValueError(f"{self._count} is not its number of rows.")
            order = rng.permutation(len(draw.y))
            if self._stratified:
                order = _within_classes(order, draw.y)
            return draw.split(order < self.n)
        draw = self.plain_draw(rng)
        if self._test_rows == "a tenth":
            groups = np.arange(len(draw.y)) if draw.groups is None else draw.groups
            count = groups.max() + 1
            return draw.split(rng.permutation(count)[groups] >= max(count // 10, 1))
        if self._test_rows == "given":
            if draw.held_out is None:
                raise ValueError("held_out is given in some draws, but not in this one.")
            return replace(draw, held_out_signal=draw.truth(draw.held_out[0]) if draw.truth else None)
        if self.knows_truth:
            return draw
        test = self.other_draws(rng.spawn(1)[0], _POINTS)
        seen = {row.tobytes() for row in draw.X} if self.reuses_rows else set()
        fresh = np.array([row.tobytes() not in seen for row in test.X]) if seen else np.ones(len(test.y), bool)
        if not fresh.any():
            raise ValueError("every draw has the same rows, which leaves none to test on. Use design=table.")
        return replace(draw, held_out=(test.X[fresh], test.y[fresh]))

    def has_the_usual_truth(self, truth: Signal) -> bool:
        """The trial draws may have missed a truth that changes only now and then."""
        X, signal = self._usual
        return signal is not None and bool(np.abs(truth(X) - signal).max() <= 1e-7 * np.abs(signal).max())

    def other_draws(self, rng: Generator, rows: int) -> Pool:
        """At least that many rows."""
        return Pool.of([completed(self._call(rng), self.classes) for _ in range(-(-rows // self.n))])


def _within_classes(order: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Another random order, of which every beginning has the classes in proportion."""
    places = np.zeros(len(y))
    for label in np.unique(y):
        own = order[y == label]
        places[y == label] = (own.argsort().argsort() + 0.5) / len(own)
    return np.lexsort((order, places)).argsort()


def _test_sample(draw: Draw) -> Draw:
    if draw.held_out is None or draw.truth is None:
        raise ValueError("held_out is given in some draws, but not in all.")
    X, y = (part[:_ROWS_OF_A_DRAW] for part in draw.held_out)
    return Draw(X, y, signal=draw.truth(X))


class _Draws(Population):
    def __init__(self, design: FunctionDesign) -> None:
        self._design, self.classes = design, design.classes

    def draw(self, rng: Generator) -> Data:
        return self._design.draw(rng)

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        design = self._design
        assert isinstance(data, Draw)
        if not design.knows_truth:
            assert data.held_out is not None
            return HeldOutScorer(*data.held_out, self.classes, data.sigma)

        def rows(rng: Generator, count: int) -> tuple[Array, Array]:
            """Rows, and this draw's signal at them."""
            if design.tests_on_its_own_rows:
                own = data if design.truth_varies else design.draw(rng)  # shared points belong to no replication
                assert own.held_out is not None and own.held_out_signal is not None
                return own.held_out[0], own.held_out_signal
            pool = design.other_draws(rng, count)
            kept = rng.permutation(len(pool.y))[:count] if len(pool.y) > 2 * count else slice(None)
            signal = data.truth(pool.X[kept]) if data.truth else np.asarray(pool.signal)[kept]
            return pool.X[kept], signal

        shared = not design.truth_varies
        if shared and data.truth and not design.has_the_usual_truth(data.truth):
            raise ValueError("Its truth differs from the other draws'. Let it be the same in all, or differ in most.")
        points = points if shared else SharedPoints(stream)
        if self.classes:
            return ClassScorer(_Classes(self.classes, data, rows), stream, points, shared)
        found = points.get(lambda rng: Points(*rows(rng, _POINTS)))
        return RegressionScorer(
            beta=data.beta,
            sigma=data.sigma,
            signal_variance=found.variance,
            points=lambda: found,
            shared=shared,
            is_relative=shared or not design.signal_may_vanish,
        )


class _Classes(ClassTruth):
    """The truth of one draw."""

    def __init__(self, classes: int, data: Draw, rows: Callable[[Generator, int], tuple[Array, Array]]) -> None:
        self.classes, self._data, self._rows = classes, data, rows
        self.beta = data.beta

    def draw(self, rng: Generator) -> Data:
        return self._data

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        X, signal = self._rows(rng, count)
        return X, np.array([1 - signal, signal]) if signal.ndim == 1 else signal.T
