"""Exact fits, whose error is only that of the arithmetic."""

from shrinklab.reports.model.cell_keys import cell_keys
from shrinklab.reports.model.measure import ROUNDING
from shrinklab.reports.model.summary import Summary


def rounded_zeros(summary: Summary, measure: str) -> set[int]:
    """The rows of noiseless designs whose loss is zero but for rounding. Tests among them find only that rounding."""
    if summary.measure(measure).better >= 0 or summary.measure(measure).is_share:
        return set()
    keys, mean = cell_keys(summary), summary.mean[measure]
    return {row for row in summary.rows if keys[row].get("design.sigma") == 0 and abs(mean[row]) < ROUNDING}
