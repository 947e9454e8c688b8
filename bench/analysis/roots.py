"""Where a function that can only be simulated crosses zero, with a 95% interval.

A scan of the whole range brackets each crossing. Then replications are added only around it, at two points at a time.
The interval is that of the values at which a t test would not reject zero. All points share their random numbers, so
the simulated function is smooth between neighbours, and can be interpolated.
"""

import math
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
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
        place = min(max(float(place), self.place(self.low)), self.place(self.high))
        return min(max(math.exp(place) if self.is_log else place, self.low), self.high)

    def point(self, place: float, rounding: Callable[[float], int] = round) -> float:
        """A value that is short to write, and that the key takes."""
        x = self.value(place)
        if self.is_whole:
            return rounding(round(x, 9))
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
    marks: dict[float, str]
    """Of those points that have one."""
    undefined: list[float]
    """Those at which the function had no value."""

    @property
    def doubtful(self) -> list[float]:
        return _doubtful(self.signs)


@dataclass(frozen=True)
class Crossing:
    """Where the broken line through some estimates crosses zero. `centre`, `low` and `high` are places in a `Range`."""

    before: float
    after: float
    """The two points between which it does."""
    centre: float
    low: float
    high: float


@dataclass(frozen=True)
class _Refuted:
    """More replications put an end of a bracket on the other side."""

    end: float


def _sign(estimate: Estimate) -> int:
    return int(np.sign(estimate.mean)) if abs(estimate.mean) > _SURE * estimate.margin else 0


def _brackets(signs: Mapping[float, int]) -> list[tuple[float, float]]:
    known = [x for x, sign in signs.items() if sign]
    return [(a, b) for a, b in pairwise(known) if signs[a] != signs[b]]


def _doubtful(signs: Mapping[float, int]) -> list[float]:
    """The points of no clear sign that lie in no bracket, where a further root may be."""
    brackets = _brackets(signs)
    return [x for x, sign in signs.items() if not sign and not any(a < x < b for a, b in brackets)]


def find_roots(span: Range, first_reps: int, max_reps: int) -> Asking:
    """Points of unclear sign get more replications only if no bracket explains them."""
    scan = sorted({span.point(place) for place in np.linspace(span.place(span.low), span.place(span.high), _SCANNED)})
    latest = dict(zip(scan, (yield [(x, first_reps) for x in scan]), strict=True))
    counts, reps = dict.fromkeys(scan, first_reps), first_reps
    while True:
        signs = {x: _sign(estimate) for x, estimate in latest.items()}
        hopeful = [x for x in _doubtful(signs) if latest[x].se > 0 and not (_brackets(signs) and latest[x].mark)]
        if not hopeful or reps >= min(max_reps, first_reps * _GROWTH**2):
            break
        reps = min(reps * _GROWTH, max_reps)
        counts |= dict.fromkeys(hopeful, reps)
        latest |= zip(hopeful, (yield [(x, reps) for x in hopeful]), strict=True)
    roots: dict[tuple[float, float], Root] = {}
    while bracket := next((one for one in _brackets(signs) if one not in roots), None):
        a, b = bracket
        reps = max(counts[a], counts[b])  # fewer might not show the change of sign
        if behind := [x for x in (a, b) if counts[x] < reps]:
            counts |= dict.fromkeys(behind, reps)
            latest |= zip(behind, (yield [(x, reps) for x in behind]), strict=True)
        points = {x: latest[x] for x in scan if a <= x <= b and counts[x] == reps}
        outcome = yield from _refine(span, bracket, signs[b], points, reps, max_reps)
        if isinstance(outcome, Root):
            roots[bracket] = outcome
        else:
            signs[outcome.end] = 0
    marks = {x: estimate.mark for x, estimate in latest.items() if estimate.mark}
    undefined = [x for x in scan if math.isnan(latest[x].mean)]
    return Found([roots[bracket] for bracket in _brackets(signs)], signs, marks, undefined)


def _refine(
    span: Range, bracket: tuple[float, float], direction: int, points: Points, reps: int, max_reps: int
) -> Generator[list[tuple[float, int]], list[Estimate], Root | _Refuted]:
    """`points` all have `reps` replications. `direction` is +1 if the function rises through the bracket."""
    ends = span.place(bracket[0]), span.place(bracket[1])
    root = Root(span.value(sum(ends) / 2), *bracket, direction > 0, reps, False, "")
    for _ in range(_ROUNDS):
        known = {x: points[x] for x in sorted(points) if math.isfinite(points[x].mean + points[x].margin)}
        if not known:
            break
        if (line := crossing(span, known, direction)) is None:
            first, last = span.place(min(known)), span.place(max(known))
            reach = max(last - first, (ends[1] - ends[0]) / 20)
            is_before = direction * known[min(known)].mean >= 0
            if (end := bracket[0] if is_before else bracket[1]) in known:
                return _Refuted(end)
            wanted = [first - reach, first] if is_before else [last, last + reach]
        else:
            gap, step = span.place(line.after) - span.place(line.before), line.after - line.before
            low, high = max(line.low, ends[0]), min(line.high, ends[1])
            value, least, most = span.value(line.centre), span.value(low), span.value(high)
            excess = (most - least) / 2 / span.wanted(value)
            # A chord must be short beside the interval, or curvature would count for more than the noise.
            is_short = gap <= _CHORD * (high - low) or (span.is_whole and step == 1)
            is_local = is_short or step <= span.wanted(value) / 2
            mark = known[line.before].mark or known[line.after].mark
            sides = (least, most) if is_short else (min(least, line.before), max(most, line.after))
            root = Root(value, *sides, direction > 0, reps, is_local and excess <= 1, mark)
            if is_local and (excess <= 1 or reps >= max_reps):
                if not (new := [x for x in _just_outside(span, root, list(known)) if x not in points]):
                    break
                points |= zip(new, (yield [(x, reps) for x in new]), strict=True)
                continue
            if is_local:
                reps, points = min(math.ceil(reps * min(max(1.3 * excess**2, 1.5), _GROWTH) / 4) * 4, max_reps), {}
            reach = 0.0 if is_local else gap / 8
            wanted = [min(low, line.centre - reach), max(high, line.centre + reach)]
        around = span.point(max(wanted[0], ends[0]), math.floor), span.point(min(wanted[1], ends[1]), math.ceil)
        if not (new := [x for x in dict.fromkeys(around) if x not in points]) and line:
            new = [x for x in [span.point(span.place(line.before) + gap / 2)] if x not in points]
        if not new:
            break
        points |= zip(new, (yield [(x, reps) for x in new]), strict=True)
    return root


def _just_outside(span: Range, root: Root, known: list[float]) -> list[float]:
    """A point beside each end of the interval that lies on a long chord, which may hide a flat stretch."""
    reach, wanted = max(root.high - root.low, span.wanted(root.value)), []
    if max((x for x in known if x < root.low), default=root.low) < root.low - _CHORD * reach:
        wanted.append(span.point(span.place(root.low - reach), math.floor))
    if min((x for x in known if x > root.high), default=root.high) > root.high + _CHORD * reach:
        wanted.append(span.point(span.place(root.high + reach), math.ceil))
    return wanted


def crossing(span: Range, points: Points, direction: int) -> Crossing | None:
    """With its 95% interval. The points are in rising order. If it crosses several times, this is the middle one."""
    xs, places = list(points), np.array([span.place(x) for x in points])
    heights = direction * np.array([estimate.mean for estimate in points.values()])
    margins = np.array([estimate.margin for estimate in points.values()])
    if not len(crossings := np.flatnonzero((heights[:-1] < 0) & (heights[1:] >= 0))):
        return None
    at = crossings[len(crossings) // 2]
    centre = float(np.interp(0, heights[at : at + 2], places[at : at + 2]))
    low = _lower_end(places, heights, margins, centre)
    high = -_lower_end(-places[::-1], -heights[::-1], margins[::-1], -centre)
    return Crossing(xs[at], xs[at + 1], centre, min(low, centre), max(high, centre))


def _lower_end(places: np.ndarray, heights: np.ndarray, margins: np.ndarray, centre: float) -> float:
    """The first place where a rising broken line is within its margin of zero.

    Before its first point it goes on along the chord from the root, so a flat stretch leaves the end open.
    """
    tops = heights + margins
    if first := int(np.argmax(tops >= 0)):
        return float(np.interp(0, tops[first - 1 : first + 1], places[first - 1 : first + 1]))
    if heights[0] >= 0:
        return -math.inf
    return float(places[0] + tops[0] * (centre - places[0]) / heights[0])
