"""Comparing two cells other than by a difference: their ratio, the median ratio of a draw, and the draws won."""

import math
from dataclasses import replace

import numpy as np

from shrinklab.bench.measures import measure_named

from .cell_results import CellResults
from .distribution import summary_terms
from .estimates import mark_of, with_marks
from .marks import NOT_POSITIVE
from .pairs import Pairs
from .statistics import Estimate

_NONE = Estimate(math.nan, math.nan, 0, 0)


def ratio_of_cells(first: CellResults, second: CellResults, measure: str) -> tuple[Estimate, float, float]:
    """The first's estimate over the second's, and a 95% interval, which is symmetric in the logarithm."""
    pairs = Pairs.of(first, second, measure)
    ratio, base = with_marks(pairs.ratio(), [(first, measure), (second, measure)]), pairs.second.estimate()
    if not (base.mean > 2 * base.margin and ratio.mean >= 0):
        return ratio.marked(NOT_POSITIVE), math.nan, math.nan
    if ratio.margin >= ratio.mean / 2:  # the first may be near zero, where it has no logarithm
        return ratio, ratio.mean - ratio.margin, ratio.mean + ratio.margin
    factor = math.exp(ratio.margin / ratio.mean)
    return ratio, ratio.mean / factor, ratio.mean * factor


def _of_each_draw(results: CellResults, measure: str) -> str | None:
    """The measure that each replication has, behind this one. There is none behind a bias² or a variance."""
    summary = results.summary(measure)
    name = summary.measure if summary else measure
    return name if results.sources.get(name) == name else None


def _marked(estimate: Estimate, first: CellResults, second: CellResults, name: str) -> Estimate:
    """With the marks that a median would have: no tail concerns these."""
    return estimate.marked(mark_of(first, f"{name}_median") or mark_of(second, f"{name}_median"))


def share_won(first: CellResults, second: CellResults, measure: str) -> Estimate:
    """The share of their common draws on which the first is the better, with half for a tie."""
    name = _of_each_draw(first, measure)
    if name is None or not ((record := measure_named(name)).better or record.ideal is not None):
        return _NONE
    terms, own, other = Pairs.of(first, second, name).on_same_draws()
    if record.ideal is not None:
        own, other = np.abs(own - record.ideal), np.abs(other - record.ideal)
    is_tie = np.isclose(own, other, rtol=1e-12, atol=0)
    wins = np.where(is_tie, 0.5, own > other if record.better > 0 else own < other)
    return _marked(replace(terms, values=wins, is_discrete=True).estimate(), first, second, name)


def median_ratio(first: CellResults, second: CellResults, measure: str) -> Estimate:
    """The median over their common draws of the first's value over the second's, if those are all positive."""
    if (name := _of_each_draw(first, measure)) is None:
        return _NONE
    terms, own, other = Pairs.of(first, second, name).on_same_draws()
    if not ((other > 0).all() and (own >= 0).all()):
        return _NONE
    return _marked(summary_terms(replace(terms, values=own / other), 0.5).estimate(), first, second, name)
