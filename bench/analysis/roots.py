"""Where a function that can only be simulated crosses zero, with a 95% interval.

A scan of the whole range brackets each crossing. Then replications are added only around it, at two points at a time.
The interval is that of the values at which a t test would not reject zero. All points share their random numbers, so
the simulated function is smooth between neighbours, and can be interpolated.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from .statistics import Estimate

Asking = Generator[list[tuple[float, int]], list[Estimate], "Found"]
"""Yields points with their replications, and is sent the function's estimate at each."""
Points = dict[float, Estimate]

_SCANNED = 9
_SURE = 1.35  # times the margin of a 95% interval, which makes it one of 99%
_GROWTH = 4
_CHORD = 2  # the longest that is interpolated, in widths of the interval
_ROUNDS = 40


@dataclass(frozen=True)
class Range:
    """The values of a key. Distances are taken in its logarithm if it spans a factor of 4 or more."""

    low: float
    high: float
    is_whole: bool
    tolerance: float

    @property
    def is_log(self) -> bool:
        return self.low > 0 and self.high >= 4 * self.low

    def place(self, x: float) -> float:
        return math.log(x) if self.is_log else x

    def value(self, place: float) -> float:
        place = min(max(place, self.place(self.low)), self.place(self.high))
        return min(max(math.exp(place) if self.is_log else place, self.low), self.high)

    def point(self, place: float, rounding: str = "nearest") -> float:
        """A value that is short to write, and that the key takes."""
        x = self.value(place)
        if self.is_whole:
            return {"nearest": round, "down": math.floor, "up": math.ceil}[rounding](round(x, 9))  # type: ignore[operator]
        step = min(self.tolerance * self._size(x), self.high - self.low) / 50
        return min(max(round(x, -math.floor(math.log10(step))), self.low), self.high)

    def _size(self, x: float) -> float:
        return x if self.is_log else max(abs(x), (self.high - self.low) / 10)

    def wanted(self, x: float) -> float:
        """Half the width that will do. Half a unit is enough for a whole number."""
        return max(self.tolerance * self._size(x), 0.5 * self.is_whole)


@dataclass(frozen=True)
class Root:
    value: float
    low: float
    high: float
    rises: bool
    reps: int
    is_precise: bool
    mark: str


@dataclass(frozen=True)
class Found:
    roots: list[Root]
    signs: dict[float, int]
    """At each point of the scan; 0 where it could not be told."""
    mark: str = ""
    """Of any of those points."""
    doubtful: list[float] = field(default_factory=list)
    """The points of no clear sign that lie in no bracket, where a further root may be."""
    is_defined: bool = True
    """Whether the function had a value at any point."""


def _sign(estimate: Estimate) -> int:
    return int(np.sign(estimate.mean)) if abs(estimate.mean) > _SURE * estimate.margin else 0


def _brackets(signs: dict[float, int]) -> list[tuple[float, float]]:
    known = [x for x, sign in signs.items() if sign]
    return [(a, b) for a, b in pairwise(known) if signs[a] != signs[b]]


def find_roots(span: Range, first_reps: int, max_reps: int) -> Asking:
    """Points of unclear sign get more replications only if no bracket explains them."""
    scan = sorted({span.point(place) for place in np.linspace(span.place(span.low), span.place(span.high), _SCANNED)})
    first = dict(zip(scan, (yield [(x, first_reps) for x in scan]), strict=True))
    latest, reps = dict(first), first_reps
    while True:
        signs = {x: _sign(estimate) for x, estimate in latest.items()}
        brackets = _brackets(signs)
        doubtful = [x for x in scan if not signs[x] and not any(a < x < b for a, b in brackets)]
        hopeful = [x for x in doubtful if latest[x].se > 0 and not (brackets and latest[x].mark)]
        if not hopeful or reps >= min(max_reps, first_reps * _GROWTH**2):
            break
        reps = min(reps * _GROWTH, max_reps)
        latest |= zip(hopeful, (yield [(x, reps) for x in hopeful]), strict=True)
    roots = []
    for a, b in brackets:
        points = {x: estimate for x, estimate in first.items() if a <= x <= b}
        roots.append((yield from _refine(span, (a, b), signs[b], points, first_reps, max_reps)))
    is_defined = any(math.isfinite(estimate.mean) for estimate in latest.values())
    return Found(roots, signs, max(estimate.mark for estimate in latest.values()), doubtful, is_defined)


def _refine(
    span: Range, bracket: tuple[float, float], direction: int, points: Points, reps: int, max_reps: int
) -> Generator[list[tuple[float, int]], list[Estimate], Root]:
    """`points` all have `reps` replications. `direction` is +1 if the function rises through the bracket."""
    ends = span.place(bracket[0]), span.place(bracket[1])
    root = Root(span.value(sum(ends) / 2), *bracket, direction > 0, reps, False, "")
    for _ in range(_ROUNDS):
        known = sorted(x for x, estimate in points.items() if math.isfinite(estimate.mean + estimate.margin))
        if not known:
            break
        places = np.array([span.place(x) for x in known])
        heights = direction * np.array([points[x].mean for x in known])
        margins = np.array([points[x].margin for x in known])
        if not len(crossings := np.flatnonzero((heights[:-1] < 0) & (heights[1:] >= 0))):
            reach = max(places[-1] - places[0], (ends[1] - ends[0]) / 20)
            wanted = [places[0] - reach, places[0]] if heights[0] >= 0 else [places[-1], places[-1] + reach]
        else:
            at = crossings[len(crossings) // 2]
            gap = places[at + 1] - places[at]
            slope = (heights[at + 1] - heights[at]) / gap
            centre = places[at] - heights[at] / slope
            low = max(min(_first_zero(places, heights + margins, slope), centre), ends[0])
            high = min(max(-_first_zero(-places[::-1], (margins - heights)[::-1], slope), centre), ends[1])
            value, least, most = span.value(centre), span.value(low), span.value(high)
            excess = (most - least) / 2 / span.wanted(value)
            # A chord must be short beside the interval, or curvature would count for more than the noise.
            is_short = gap <= _CHORD * (high - low) or (span.is_whole and known[at + 1] - known[at] == 1)
            is_local = is_short or known[at + 1] - known[at] <= span.wanted(value) / 2
            mark = points[known[at]].mark or points[known[at + 1]].mark
            sides = (least, most) if is_short else (min(least, known[at]), max(most, known[at + 1]))
            root = Root(value, *sides, direction > 0, reps, is_local and excess <= 1, mark)
            if is_local and (excess <= 1 or reps >= max_reps):
                break
            if is_local:
                reps, points = min(math.ceil(reps * min(max(1.3 * excess**2, 1.5), _GROWTH) / 4) * 4, max_reps), {}
            reach = 0.0 if is_local else gap / 8
            wanted = [min(low, centre - reach), max(high, centre + reach)]
        around = span.point(max(wanted[0], ends[0]), "down"), span.point(min(wanted[1], ends[1]), "up")
        if not (new := [x for x in dict.fromkeys(around) if x not in points]) and len(crossings):
            new = [x for x in [span.point(places[at] + gap / 2)] if x not in points]
        if not new:
            break
        points |= zip(new, (yield [(x, reps) for x in new]), strict=True)
    return root


def _first_zero(places: np.ndarray, values: np.ndarray, slope: float) -> float:
    """Where a rising broken line first reaches zero. Before its first point it goes on at `slope`."""
    first = int(np.argmax(values >= 0))
    if first == 0:
        return float(places[0] - values[0] / slope)
    return float(np.interp(0, values[first - 1 : first + 1], places[first - 1 : first + 1]))
