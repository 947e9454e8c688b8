"""How one method did on one coefficient."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .document import Estimate

if TYPE_CHECKING:  # `dataclass` would carry out a lazy import
    import numpy as np

COLUMNS = {
    "truth": "Truth",
    "bias": "Bias",
    "empirical_se": "Empirical SE",
    "model_se": "Model SE",
    "coverage": "Coverage",
    "selected": "Selected",
}
"""The numbers that it may have, with their headings."""


@dataclass(frozen=True)
class Coefficient:
    index: int
    """Of its feature, from 0."""
    feature: str
    """Empty unless the design names its columns."""
    of_class: int | None
    """Set where there are more than two classes."""
    numbers: Mapping[str, Estimate]
    """Those of COLUMNS that apply."""
    fits: int
    intervals: int
    """How many of the fits gave it one."""
    marks: str = ""


@dataclass(frozen=True)
class Intervals:
    """One coefficient's 95% interval, and its truth, in each fit that has both."""

    low: np.ndarray
    high: np.ndarray
    truth: np.ndarray
