"""Which cells a check is about. This needs only the plan, so a check that selects nothing is refused at once."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, replace

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.planning.plan import Cell, Keys, Plan, Setting, matches, shown

from .claim import Check, Selector


@dataclass(frozen=True)
class Side:
    setting: Setting
    cell: Cell
    measure: str

    @property
    def keys(self) -> Keys:
        return self.setting.keys(self.cell)


def comparisons(check: Check, plan: Plan) -> list[tuple[Side, Side | None]]:
    """Each cell that the check tests, with the cell that it is set against."""
    sides = _select(plan, check.at | check.of, check.measure)
    if check.baseline is not None:
        sides = [side for side in sides if not matches(side.keys, check.baseline)]
        if not sides:
            raise InputError(f"`baseline: {_words(check.baseline)}` leaves no other cell to test.")
    if check.along is not None:
        return [
            (later, earlier) for run in _runs(sides, check.along, plan) for earlier, later in itertools.pairwise(run)
        ]
    if check.against is None:
        return [(side, None) for side in sides]
    others = _select(plan, check.at | check.against, check.measure)
    return [(side, _partner(side, others, plan, f"against: {_words(check.against)}")) for side in sides]


def all_sides(check: Check, side: Side, other: Side | None, plan: Plan) -> list[Side]:
    """A cell and any partner; and then, if the check has a baseline, the same two methods there."""
    sides = [side] if other is None else [side, other]
    if check.baseline is None:
        return sides
    there, words = _select(plan, check.baseline, check.measure), f"baseline: {_words(check.baseline)}"
    alike = ([one for one in there if is_same_method(one.cell, own.cell)] for own in sides)
    return sides + [
        replace(_partner(own, options, plan, words), measure=own.measure)
        for own, options in zip(sides, alike, strict=True)
    ]


def is_same_method(first: Cell, second: Cell) -> bool:
    def method(one: Cell) -> tuple[object, ...]:
        return one.label, one.estimator.digest, one.criterion and one.criterion.digest

    return method(first) == method(second)


def _select(plan: Plan, selector: Selector, measure: str) -> list[Side]:
    wanted = {key: value for key, value in selector.items() if key != "measure"}
    every = [Side(setting, cell, selector.get("measure", measure)) for setting, cell in plan.cells()]
    if found := [side for side in every if matches(side.keys, wanted)]:
        return found
    known = {key for side in every for key in side.keys}
    if stray := sorted(wanted.keys() - known):
        raise unknown("key", stray[0], known)
    raise InputError(f"No cell of its study has {_words(wanted)}.")


def _words(selector: Selector) -> str:
    return " ".join(f"{key}={shown(value)}" for key, value in selector.items())


def _partner(side: Side, others: list[Side], plan: Plan, selector: str) -> Side:
    """The one that differs from it in the fewest of the keys that both have; in its own setting if there is one."""
    keys = {key: value for key, value in side.keys.items() if key in plan.fields}

    def distance(other: Side) -> tuple[bool, int]:
        return other.setting is not side.setting, sum(
            keys[key] != value for key, value in other.keys.items() if key in keys
        )

    nearest = sorted((other for other in others if other != side), key=distance)
    if not nearest or (len(nearest) > 1 and distance(nearest[0]) == distance(nearest[1])):
        raise InputError(f"`{selector}` should select one other cell for each cell tested.")
    return nearest[0]


def _runs(sides: list[Side], along: str, plan: Plan) -> list[list[Side]]:
    """The cells in order of a key, separately for each value of the other keys that are not tied to it."""
    sides = [side for side in sides if isinstance(side.keys.get(along), int | float)]
    steps = len({side.keys[along] for side in sides})
    names = [key for key in plan.fields if key != along]
    free = [key for key in names if len({(side.keys[along], shown(side.keys.get(key))) for side in sides}) > steps]
    runs: dict[tuple[str, ...], list[Side]] = defaultdict(list)
    for side in sorted(sides, key=lambda side: side.keys[along]):
        runs[tuple(shown(side.keys.get(key)) for key in free)].append(side)
    if not runs or min(map(len, runs.values())) < 2:
        raise InputError(f"A trend along {along} needs at least two numeric values of it.")
    return list(runs.values())
