"""Checking a user's choice of table. Imports nothing heavy."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from .results import Layout

DEFAULT_LAYOUT = Layout()
MOST_DIGITS = 15


def check_layout(layout: Layout, swept: Iterable[str], measures: Iterable[str]) -> None:
    """Raise a ValueError that names the first bad choice and the valid ones."""
    fields = list(dict.fromkeys(["design", "estimator", "criterion", *swept, "measure"]))
    _check_names([*layout.rows, *layout.columns], fields, "row or column")
    _check_names(layout.measures, list(measures), "measure")
    if layout.digits is not None and not 0 <= layout.digits <= MOST_DIGITS:
        raise ValueError(f"digits must be from 0 to {MOST_DIGITS}, not {layout.digits}.")


def _check_names(names: Sequence[str], valid: Sequence[str], kind: str) -> None:
    for name in names:
        if name not in valid:
            hint = "".join(f" Did you mean '{near}'?" for near in get_close_matches(name, valid, n=1))
            raise ValueError(f"This sweep has no {kind} '{name}'.{hint} Choose from: {', '.join(valid)}.")
        if names.count(name) > 1:
            raise ValueError(f"'{name}' is named twice as a {kind}. Name each once, from: {', '.join(valid)}.")
