"""What the figures of a sweep share: each method's look, the choice of scales, and the caps on size."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar, get_args

from .arrange import PARTIAL_NOTE
from .cells import Cells, Rows
from .document import INK, Axis, Dash, Points
from .labels import RATES, measure_label, method_colour, shade

MOST_PANELS = 9
_MARKERS = "os^vDPX<>"
_DASHES: tuple[Dash, ...] = get_args(Dash)

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Look:
    colour: str
    dash: Dash
    marker: str


def looks(cells: Cells, rows: Rows, fields: Sequence[str]) -> dict[int, Look]:
    """By row. Estimators differ in colour; their variants in dash and marker, and in shade if there is only one."""
    variants = [field for field in fields if field not in ("estimator", "method")]
    families = cells.split(rows, ["estimator"])
    common = list(dict.fromkeys(key for row in rows if any(key := cells.key(row, variants))))
    shared = "method" not in fields and len(common) <= len(_DASHES)
    found = {}
    for number, family in enumerate(families):
        members = cells.split(family, fields)
        for rank, member in enumerate(members):
            key = cells.key(member[0], variants)
            style = common.index(key) if shared and key in common else rank
            colour = method_colour(str(cells.raw["estimator"][member[0]]))
            if len(families) == 1 and len(members) > 1:
                colour = shade(colour, -0.45 + 0.85 * rank / (len(members) - 1))
            varied = len(common) > 1 or len(members) > 1
            look = Look(colour, _DASHES[style % len(_DASHES)], _MARKERS[(style if varied else number) % len(_MARKERS)])
            found.update(dict.fromkeys(member, look))
    return found


def spread(items: Sequence[_Item], most: int) -> list[_Item]:
    """At most `most` of the items, evenly spaced from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(index * (len(items) - 1) / max(most - 1, 1))] for index in range(most)]


def cap_note(shown: int, total: int, what: str) -> str:
    return f"Shows {shown} of {total:,} {what}; the tables have them all." if shown < total else ""


def partial_note(cells: Cells, rows: Iterable[int]) -> str:
    return PARTIAL_NOTE * any(cells.partial[row] for row in rows)


def measure_axis(measure: str, values: Iterable[float]) -> Axis:
    """The whole scale for a rate, and a logarithmic one for values that differ by orders of magnitude."""
    if measure in RATES:
        return Axis(measure_label(measure), limits=(-0.04, 1.04))
    finite = [value for value in values if math.isfinite(value)]
    log = bool(finite) and 0 < 25 * min(finite) < max(finite)
    return Axis(measure_label(measure) + " (log scale)" * log, log=log)


def published_points(cells: Cells, measure: str, places: dict[int, float], horizontal: bool) -> list[Points]:
    """Markers for the published values of these rows, each at its row's place on the other axis."""
    entries = [entry for entry in cells.results.published if entry.measure == measure and entry.row in places]
    if not entries:
        return []
    place = tuple(places[entry.row] for entry in entries)
    value, se = tuple(entry.value for entry in entries), tuple(entry.se or 0.0 for entry in entries)
    data = (value, place, se, ()) if horizontal else (place, value, (), se)
    return [Points(*data, label="Published", colour=INK, marker="D", size=6.5, hollow=True)]
