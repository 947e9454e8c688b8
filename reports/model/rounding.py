"""How many digits a number deserves, and its text."""

import math
import re
from collections.abc import Sequence

from .document import Estimate

MISSING = "–"
_MOST_DECIMALS = 6


def _place(number: float) -> int:
    """The decimal place of a positive number's first digit."""
    return -math.floor(math.log10(number))


def justified_digits(values: Sequence[float], ses: Sequence[float]) -> list[int | None]:
    """Decimal places for estimates that are read together, or None for one that needs an exponent.

    They share the place at which the smaller standard errors show, unless that would hide an estimate or pad it
    with noise.
    """
    places = sorted(_place(se / 2) for se in ses if 0 < se < math.inf)
    if not places:
        places = sorted(_place(abs(value)) + 2 for value in values if math.isfinite(value) and value % 1)
    shared = min(max(places[len(places) * 2 // 3], 0), _MOST_DECIMALS) if places else 0

    def digits(value: float, se: float) -> int | None:
        se = se if 0 < se < math.inf else 0.0
        size = max(abs(value), se)
        if not 0 < size < math.inf:
            return shared
        if size >= 1e6 or _place(size) >= _MOST_DECIMALS:
            return None
        if not se:
            return max(shared, _place(size))
        return max(0, min(max(shared, _place(1.9 * se)), _place(se) + 2, _MOST_DECIMALS))

    return [digits(value, se) for value, se in zip(values, ses, strict=True)]


def number_text(value: float, digits: int | None = None, figures: int = 3) -> str:
    """With `digits` decimal places, or else with `figures` significant ones."""
    if math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if digits is not None and abs(value) < 1e15:
        return f"{value:z.{digits}f}"
    if 10**figures <= abs(value) < 1e6:
        return f"{value:.0f}"
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:z.{figures}g}")


def estimate_parts(estimate: Estimate) -> tuple[str, str]:
    """The mean, and the standard error in brackets if there is one."""
    mean = number_text(estimate.value, estimate.digits)
    if estimate.se is None or math.isnan(estimate.se) or math.isnan(estimate.value):
        return mean, ""
    return mean, f"({number_text(estimate.se, estimate.digits, figures=2)})"


def distinct_texts(values: Sequence[float]) -> list[str]:
    """Short texts that keep different numbers different. Whole numbers are written in full."""
    for figures in range(4, 18):
        texts = [number_text(value, 0 if value % 1 == 0 else None, figures) for value in values]
        if len(set(texts)) >= len(set(values)):
            break
    return texts
