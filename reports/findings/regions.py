"""A short description of a set of settings, such as "n ≥ 80 and SNR = 8"."""

from collections.abc import Collection, Iterator
from itertools import combinations

from shrinklab.reports.model.labels import key_symbol
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import lowered

_MOST_LEVELS = 40


def region(summary: Summary, settings: Rows, inside: Collection[int]) -> str | None:
    """One or two conditions that half the settings `inside` meet, or more, and no other. A row stands for a setting."""
    conditions = dict(_conditions(summary, settings))
    options = dict(conditions)
    for (first, some), (second, others) in combinations(conditions.items(), 2):
        options[f"{first} and {second}"] = some & others
    wanted = set(inside)
    fitting = {text: rows for text, rows in options.items() if rows <= wanted and 2 * len(rows) >= len(wanted)}
    return max(fitting, key=lambda text: len(fitting[text]), default=None)


def _conditions(summary: Summary, settings: Rows) -> Iterator[tuple[str, frozenset[int]]]:
    """Equalities first, so that the last value of a key is not named as a range."""
    numeric = summary.numeric_keys()
    fields = [field for field in summary.settings if field != "seed" and all(summary.text[field][r] for r in settings)]
    examples = {field: {summary.text[field][row]: row for row in settings} for field in fields}
    examples = {field: rows for field, rows in examples.items() if 1 < len(rows) <= _MOST_LEVELS}
    for field, rows in examples.items():
        for text, example in rows.items():
            words = lowered(summary.name(example, [field])) if "." in field else f"the {_NOUNS[field]} is {text}"
            yield words, frozenset(row for row in settings if summary.text[field][row] == text)
    for field in (field for field in examples if field in numeric):
        values, symbol = summary.raw[field], lowered(key_symbol(field))
        for text, example in examples[field].items():
            yield f"{symbol} ≥ {text}", frozenset(row for row in settings if values[row] >= values[example])
            yield f"{symbol} ≤ {text}", frozenset(row for row in settings if values[row] <= values[example])


_NOUNS = {"design": "design", "case": "setting"}
