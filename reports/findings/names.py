"""Methods and numbers inside a sentence."""

from collections.abc import Iterable, Sequence

from shrinklab.reports.model.rounding import estimate_parts
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import counted, listed, lowered

_MOST_NAMED = 4


def method_names(summary: Summary, rows: Rows) -> dict[int, str]:
    """As in "Lasso", or "Lasso (BIC)" where a comma would read as a list of two."""
    fields = summary.label_fields(rows, summary.name_fields)
    names = {}
    for row in rows:
        first, rest = summary.name(row, fields[:1]), summary.name(row, fields[1:])
        names[row] = f"{first} ({rest})" if first and rest else first or rest
    return names


def some_of(names: Iterable[str]) -> str:
    """All the names, or the first few and a count."""
    every: Sequence[str] = list(names)
    if len(every) <= _MOST_NAMED:
        return listed(every)
    return listed([*every[: _MOST_NAMED - 1], counted(len(every) - _MOST_NAMED + 1, "other")])


def noun(summary: Summary, measure: str) -> str:
    """As in "risk", or "median risk" for the label "Risk, median"."""
    record = summary.measure(measure)
    base, _, kind = record.label.rpartition(", ")
    return (
        lowered(record.label)
        if record.is_mean or not base
        else f"{kind} {'' if kind == 'median' else 'of '}{lowered(base)}"
    )


def value(summary: Summary, measure: str, row: int) -> str:
    """As in "0.836 (SE 0.033)", with its marks."""
    mean, se = estimate_parts(summary.estimates(measure, [row], None)[row])
    return mean.replace("-", "−") + summary.symbols(row, [measure]) + se.replace("(", " (SE ")
