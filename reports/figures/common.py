"""What the figures of a sweep share: each method's look, the choice of scales, and the caps on size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar, get_args

from shrinklab.reports.model.colours import method_colour, shade
from shrinklab.reports.model.document import INK, Axis, Dash, Points
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.render.table_parts import PARTIAL_NOTE

MOST_PANELS = 9
_MARKERS = "os^vDPX<>"
_DASHES: tuple[Dash, ...] = get_args(Dash)

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class LineStyle:
    colour: str
    dash: Dash
    marker: str


def line_styles(summary: Summary, rows: Rows, fields: Sequence[str]) -> dict[int, LineStyle]:
    """By row. Estimators differ in colour; their variants in dash and marker, and in shade if there is only one."""
    variants = [field for field in fields if field not in ("estimator", "method")]
    families = summary.group_by(rows, ["estimator"])
    common = list(dict.fromkeys(key for row in rows if any(key := summary.key(row, variants))))
    shared = "method" not in fields and len(common) <= len(_DASHES)
    found = {}
    for number, family in enumerate(families):
        members = summary.group_by(family, fields)
        for rank, member in enumerate(members):
            key = summary.key(member[0], variants)
            style = common.index(key) if shared and key in common else rank
            colour = method_colour(str(summary.raw["estimator"][member[0]]))
            if len(families) == 1 and len(members) > 1:
                colour = shade(colour, -0.45 + 0.85 * rank / (len(members) - 1))
            varied = len(common) > 1 or len(members) > 1
            style = LineStyle(
                colour, _DASHES[style % len(_DASHES)], _MARKERS[(style if varied else number) % len(_MARKERS)]
            )
            found.update(dict.fromkeys(member, style))
    return found


def thin(items: Sequence[_Item], most: int) -> list[_Item]:
    """At most `most` of the items, evenly spaced from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(index * (len(items) - 1) / max(most - 1, 1))] for index in range(most)]


def truncation_note(shown: int, total: int, what: str) -> str:
    return f"Shows {shown} of {total:,} {what}; the tables have them all." if shown < total else ""


def partial_note(summary: Summary, rows: Iterable[int]) -> str:
    return PARTIAL_NOTE * any(summary.partial[row] for row in rows)


def measure_axis(summary: Summary, measure: str, panels: Iterable[Rows]) -> Axis:
    """For every panel of a figure: the whole scale for a rate, and a log scale if one spans orders of magnitude."""
    if summary.measure(measure).is_share:
        return Axis(summary.label(measure), limits=(-0.04, 1.04))
    spans = [[summary.mean[measure][row] for row in rows] for rows in panels]
    log = all(min(span) > 0 for span in spans) and any(max(span) > 25 * min(span) for span in spans)
    log &= not measure.endswith("bias2")  # an unbiased method's is noise, which a log scale would magnify
    return Axis(summary.label(measure) + " (log scale)" * log, log=log)


def published_points(summary: Summary, measure: str, places: dict[int, float], horizontal: bool) -> list[Points]:
    """Markers for the published values of these rows, each at its row's place on the other axis."""
    entries = [entry for entry in summary.results.published if entry.measure == measure and entry.row in places]
    if not entries:
        return []
    place = tuple(places[entry.row] for entry in entries)
    value, se = tuple(entry.value for entry in entries), tuple(entry.se or 0.0 for entry in entries)
    x, y, x_se, y_se = (value, place, se, ()) if horizontal else (place, value, (), se)
    return [Points(x, y, x_se, y_se, label="Published", colour=INK, marker="D", size=6.5, hollow=True)]
