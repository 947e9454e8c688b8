"""Measuring discrepancies, and pooling them over data sets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.reports.claims.results import Measurement

from .outcome import DIRECT, Gap, Outcome


def distance(a: ArrayLike, b: ArrayLike) -> float:
    """The largest difference between entries, relative to the largest entry of either."""
    size = np.maximum(np.abs(a), np.abs(b)).max()
    return 0.0 if size == 0 else float(np.abs(np.subtract(a, b)).max() / size)


def excess(a: ArrayLike, bound: ArrayLike) -> float:
    """How far `a` breaks a ≤ bound, on the scale of `distance`."""
    return distance(np.maximum(a, bound), bound)


def rise(sequence: Sequence[float] | np.ndarray) -> float:
    """The largest step up in a sequence that should never rise, on the scale of `distance`."""
    return excess(sequence[1:], sequence[:-1])


def standard_error(values: ArrayLike) -> float:
    return float(np.std(np.asarray(values, float), ddof=1) / np.sqrt(np.size(values)))


class Gaps:
    """Comparisons by their description. Each may be entered once for every data set."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, float], list[float]] = defaultdict(list)
        self._shares: set[str] = set()

    def gap(self, what: str, value: float, tolerance: float = DIRECT) -> None:
        """A discrepancy that should be zero. The worst is kept."""
        self._values[what, tolerance].append(value)

    def same(self, what: str, a: ArrayLike, b: ArrayLike, tolerance: float = DIRECT) -> None:
        self.gap(what, distance(a, b), tolerance)

    def true(self, what: str, holds: object) -> None:
        """A property that should hold. The share of data sets without it is kept."""
        self._shares.add(name := f"{what} (share of failures)")
        self.gap(name, not holds)

    def pooled(self) -> tuple[Gap, ...]:
        return tuple(
            Gap(what, float(np.mean(values) if what in self._shares else np.max(values)), tolerance)
            for (what, tolerance), values in self._values.items()
        )


class Measurements:
    """Measurements by their description. One that is entered more than once is averaged."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, float], list[float]] = defaultdict(list)

    def add(self, what: str, value: SupportsFloat, above: float = 0.0) -> None:
        """In a counterexample or a limit, the mean is to be `above` a bound."""
        self._entries[what, above].append(float(value))

    def pooled(self) -> tuple[Measurement, ...]:
        return tuple(
            Measurement(what, float(np.mean(values)), standard_error(values) if len(values) > 1 else None, above)
            for (what, above), values in self._entries.items()
        )


class Recorder:
    """Where an identity enters what it measures."""

    def __init__(self) -> None:
        self.rule, self.control, self.premises = Gaps(), Gaps(), Gaps()
        self.counter, self.limit, self.facts = Measurements(), Measurements(), Measurements()
        self._settings: tuple[str, ...] = ()
        self._data_sets = 0

    def settings(self, *sentences: str) -> None:
        """Say what it is checked on."""
        self._settings += sentences

    def each[DataSet](self, data_sets: Iterable[DataSet]) -> Iterator[DataSet]:
        """Go through the data sets that the rule applies to, counting them."""
        for data_set in data_sets:
            self._data_sets += 1
            yield data_set

    def outcome(self) -> Outcome:
        parts = self.rule.pooled(), self.control.pooled(), self.counter.pooled(), self.facts.pooled()
        return Outcome(self._data_sets, *parts, self.premises.pooled(), self.limit.pooled(), self._settings)
