"""Theory between two neighbouring cells, so that its line shows a pole or a step where the grid has no point."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from shrinklab.bench.planning.plan import Cell, Part, Setting, Theory
from shrinklab.bench.planning.theory import theory_of_parts
from shrinklab.reports.model.results import TheoryPoint

_MOST_HALVINGS = 7
_FLAT = 0.005
"""A piece is straight enough if its middle is off the chord by less than this share of the values."""
_MOST_CORRELATED = 500
"""Features. With more, each point would need the eigenvectors of a large matrix."""

_Place = tuple[Setting, Cell]


def theory_between(low: _Place, high: _Place, key: str, measures: Collection[str]) -> list[TheoryPoint] | None:
    """Points on the straight way between two cells that differ in a numeric key. None if there is no such way."""
    (setting, cell), (other_setting, other) = low, high
    if not (cell.theory and other.theory and (cell.theory.values or other.theory.values)):
        return None
    parts, other_parts = setting.parts(cell), other_setting.parts(other)
    if [one.target for one in parts.values()] != [one.target for one in other_parts.values()]:
        return None
    if _is_slow(setting) or _is_slow(other_setting):
        return None
    start, end = (side.keys(one)[key] for side, one in (low, high))

    def point(share: float, found: Theory) -> TheoryPoint:
        return TheoryPoint(share, {name: value for name, value in found.values.items() if name in measures})

    def point_at(share: float) -> TheoryPoint:
        share = (_mixed(start, end, share) - start) / (end - start)  # a whole number stays one
        mixed = {group: _mixed_part(part, other_parts[group], share) for group, part in parts.items()}
        return point(share, theory_of_parts(mixed["design"], mixed["estimator"], mixed.get("criterion"), measures))

    try:
        return list(_refined(point_at, point(0, cell.theory), point(1, other.theory), 0))
    except ValueError, TypeError:  # the keys between are not valid, or hold a reference to the environment
        return None


def _is_slow(setting: Setting) -> bool:
    """Or needs a file, which a report does not read."""
    is_correlated = not setting.design.target.endswith(".Independent") and setting.design.keys.get("rho") != 0
    return isinstance(setting.design.keys.get("covariance"), str) or (
        is_correlated and setting.shape[1] > _MOST_CORRELATED
    )


def _mixed(start: float, end: float, share: float) -> float:
    value = start + share * (end - start)
    return round(value) if isinstance(start, int) and isinstance(end, int) else value


def _mixed_part(start: Part, end: Part, share: float) -> Part:
    """Raises a TypeError if their keys differ in anything but numbers."""
    differing = [name for name, value in start.keys.items() if value != end.keys[name]]
    return replace(
        start, keys=start.keys | {name: _mixed(start.keys[name], end.keys[name], share) for name in differing}
    )


def _refined(
    point_at: Callable[[float], TheoryPoint], left: TheoryPoint, right: TheoryPoint, halvings: int
) -> Iterator[TheoryPoint]:
    """The points between two, closer together where the line bends."""
    if halvings == _MOST_HALVINGS:
        return
    middle = point_at((left.share + right.share) / 2)
    if not left.share < middle.share < right.share:
        return
    weight = (middle.share - left.share) / (right.share - left.share)
    bends = not _is_straight(left.values, middle.values, right.values, weight)
    if bends:
        yield from _refined(point_at, left, middle, halvings + 1)
    yield middle
    if bends:
        yield from _refined(point_at, middle, right, halvings + 1)


def _is_straight(
    left: Mapping[str, float], middle: Mapping[str, float], right: Mapping[str, float], weight: float
) -> bool:
    if not left.keys() == middle.keys() == right.keys():
        return False
    chords = {name: left[name] + weight * (right[name] - left[name]) for name in middle}
    return all(abs(middle[name] - chord) <= _FLAT * abs(chord) for name, chord in chords.items())
