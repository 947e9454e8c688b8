"""Paired tests across cells: how a measure changes along a key, and whether its extremes differ.

Each function shares its 5% among all the comparisons that could have been reported (Bonferroni).
"""

import math
from collections.abc import Sequence

lazy from scipy.special import stdtrit

from shrinklab.reports.model.results import Trend

from .comparison import Reader, paired_difference


def trends(read: Reader, lines: Sequence[Sequence[int]], measure: str, means: Sequence[float]) -> tuple[Trend, ...]:
    """For each line of rows, its last against its first, and its highest or lowest against both."""
    found = []
    for line in lines:
        first, *inner, last = line
        sides = [(max(inner, key=means.__getitem__), 1), (min(inner, key=means.__getitem__), -1)] if inner else []
        turns = (
            row
            for row, side in sides
            if all(_sign(read, row, end, measure, len(lines) * len(inner)) == side for end in (first, last))
        )
        found.append(Trend(tuple(line), _sign(read, last, first, measure, len(lines)), next(turns, None)))
    return tuple(found)


def extremes(read: Reader, rows: Sequence[int], measure: str, means: Sequence[float]) -> tuple[int, int] | None:
    """The rows with the lowest and the highest estimate, if they are shown to differ."""
    lowest, highest = min(rows, key=means.__getitem__), max(rows, key=means.__getitem__)
    if lowest != highest and _sign(read, highest, lowest, measure, math.comb(len(rows), 2)) > 0:
        return lowest, highest
    return None


def _sign(read: Reader, row: int, other: int, measure: str, comparisons: int) -> int:
    """Of the row less the other; 0 unless the trusted part of its interval leaves out zero."""
    gap = paired_difference(read(row), read(other), measure)
    margin = float(stdtrit(gap.units - 1, 1 - 0.025 / comparisons)) * gap.se
    low, high = gap.trusted_part(gap.mean - margin, gap.mean + margin)
    return int(low > 0) - int(high < 0)
