"""What the figures of a sweep share: each method's style, the choice of scales, and the caps on size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import get_args

from shrinklab.reports.model.colours import shade
from shrinklab.reports.model.document import Axis, Dash, Figure, Floats, Points
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import PARTIAL_NOTE, marked_note, sentences

MOST_PANELS = 9
_MARKERS = "os^vDPX<>"
_DASHES: tuple[Dash, ...] = get_args(Dash)


@dataclass(frozen=True)
class LineStyle:
    colour: str
    dash: Dash
    marker: str


def line_styles(summary: Summary, rows: Rows, fields: Sequence[str]) -> dict[int, LineStyle]:
    """By row. Estimators differ in colour; their variants in dash, and in shade if there is only one estimator.

    So that they differ in grey too, each has its own marker, and the estimators take the dashes if no variants do.
    """
    variants = [field for field in fields if field not in ("estimator", "method")]
    families = summary.group_by(rows, ["estimator"])
    variant_keys = list(dict.fromkeys(key for row in rows if any(key := summary.key(row, variants))))
    shared = "method" not in fields and len(variant_keys) <= len(_DASHES)
    has_variants = len(summary.group_by(rows, ["estimator", *fields])) > len(families)
    markers, found = cycle(_MARKERS), {}
    for number, family in enumerate(families):
        members = summary.group_by(family, fields)
        for rank, member in enumerate(members):
            key = summary.key(member[0], variants)
            index = variant_keys.index(key) if shared and key in variant_keys else rank
            colour = summary.colour(member[0])
            if len(families) == 1 and len(members) > 1:
                colour = shade(colour, -0.45 + 0.85 * rank / (len(members) - 1))
            dash = index if has_variants else number
            style = LineStyle(colour, _DASHES[dash % len(_DASHES)], next(markers))
            found.update(dict.fromkeys(member, style))
    return found


def thin[Item](items: Sequence[Item], most: int) -> list[Item]:
    """At most `most` of the items, evenly spaced from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(index * (len(items) - 1) / max(most - 1, 1))] for index in range(most)]


def thinned(figure: Figure, most: int = MOST_PANELS) -> Figure:
    """With at most this many panels, and a caption that says so."""
    note = truncation_note(most, len(figure.panels), "panels")
    return replace(figure, panels=tuple(thin(figure.panels, most)), caption=sentences(figure.caption, note))


def truncation_note(shown: int, total: int, what: str) -> str:
    """For a caption; empty if everything is shown."""
    return f"Shows {shown} of {total:,} {what}; the tables have them all." if shown < total else ""


def marks_note(summary: Summary, rows: Iterable[int], measures: Sequence[str] = ()) -> str:
    """For a caption: the meaning of each symbol that these rows have."""
    rows = list(rows)
    partial = PARTIAL_NOTE if any(summary.partial[row] for row in rows) else ""
    return sentences(partial, marked_note(summary.mark(row, measures) for row in rows))


def measure_axis(summary: Summary, measure: str, panels: Iterable[Rows]) -> Axis:
    """For every panel of a figure: the whole scale for a rate, and a log scale if one spans orders of magnitude."""
    if summary.measure(measure).is_share:
        return Axis(summary.label(measure), limits=(-0.04, 1.04))
    spans = [[summary.mean[measure][row] for row in rows] for rows in panels]
    log = all(min(span) > 0 for span in spans) and any(max(span) > 25 * min(span) for span in spans)
    log &= not measure.endswith("bias2")  # an unbiased method's is noise, which a log scale would magnify
    return labelled_axis(summary.label(measure), log)


def labelled_axis(label: str, log: bool, ticks: Floats = ()) -> Axis:
    """An axis whose label says if it is logarithmic."""
    return Axis(f"{label} (log scale)" if log else label, log=log, ticks=ticks)


def place_estimates(style: Points, places: Floats, values: Floats, se: Floats, horizontal: bool) -> Points:
    """Markers in this style, with their values and whiskers along one axis and their places on the other."""
    return replace(style, x=values, y=places, x_se=se) if horizontal else replace(style, x=places, y=values, y_se=se)


def published_points(summary: Summary, measure: str, places: dict[int, float], horizontal: bool) -> list[Points]:
    """Markers for the published values of these rows, each at its row's place on the other axis."""
    entries = [entry for entry in summary.results.published if entry.measure == measure and entry.row in places]
    if not entries:
        return []
    place = tuple(places[entry.row] for entry in entries)
    value, se = tuple(entry.value for entry in entries), tuple(entry.se or 0.0 for entry in entries)
    style = Points((), (), label="Published", marker="D", size=6.5, hollow=True)
    return [place_estimates(style, place, value, se, horizontal)]
