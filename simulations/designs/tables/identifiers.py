"""Tell measurements from row numbers, restatements of the target and codes for missing values."""

import re
from typing import Literal

import numpy as np

from .splits import patterns

Verdict = Literal["feature", "identifier", "doubtful", "subjects"]

IDENTIFIER = re.compile(r"(.* )?(id|idx|index|key|no|nr|obs|row|rownames?|rowid|serial)|#|number|case|record")
SURELY_IDENTIFIER = re.compile(r"(.* )?id|idx|index|rowid|subject|patient|participant")
TIME = re.compile(r"(.* )?(year|yr|quarter|month|week|day|hour|minute|time|age)s?( .*)?")
FEWEST_ROWS = 10
MISSING_CODE = re.compile(r"-9+|99+")


def judge_column(name: str, values: np.ndarray, y: np.ndarray, classes: bool) -> Verdict:
    """What a numeric column is, from its values on the table's distinct rows, in the file's order.

    "subjects" is an identifier that several rows share.
    """
    known = ~np.isnan(values)
    values, y = values[known], y[known]
    if len(values) < 5 or (values % 1).any():
        return "feature"
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    steps, gaps = np.diff(values), np.diff(np.unique(values))
    distinct, ordered = len(gaps) == len(steps), (steps > 0).all() or (steps < 0).all()
    if (distinct and SURELY_IDENTIFIER.fullmatch(words)) or (ordered and re.fullmatch(r"#|no|nr|obs|row", words)):
        return "identifier"
    if len(values) < FEWEST_ROWS or TIME.fullmatch(words):
        return "feature"
    if not distinct:
        if SURELY_IDENTIFIER.fullmatch(words) and len(gaps) >= 20:
            return "subjects"
        restarts = len(gaps) >= max(20, len(values) / 5) and np.mean(steps == 1) >= 0.9
        return "doubtful" if restarts else "feature"
    # A measurement ties about half as often as it differs by one unit, so many such steps and no tie mean a count.
    counts = (gaps == 1).all() or (gaps == 1).sum() >= 20
    if not ordered:
        return "doubtful" if counts else "feature"
    if counts:
        return "identifier"
    dense = np.mean(gaps == 1) >= 0.5
    return "doubtful" if dense or IDENTIFIER.fullmatch(words) or _is_sorted(y, classes) else "feature"


def _is_sorted(y: np.ndarray, classes: bool) -> bool:
    """Whether the order of the rows gives y away."""
    y = y[~np.isnan(y)]
    steps = np.diff(y)
    if classes:
        return bool(np.count_nonzero(steps) < len(np.unique(y)))
    return bool((steps >= 0).all() or (steps <= 0).all())


def restates(values: np.ndarray, y: np.ndarray, labels: bool) -> bool:
    """Whether a column is y again: its classes under other names, or its values in other units."""
    if labels or y.dtype.kind == "i":
        kinds = len(np.unique(values))
        return kinds <= len(y) / 2 and kinds == len(np.unique(y)) == patterns([values, y]).max() + 1
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(values, y)[0, 1]) > 1 - 1e-12)


def missing_code(values: np.ndarray) -> float | None:
    """A value such as -999 that lies far outside all the others, if there is one."""
    distinct = np.unique(values)
    if len(values) < 20 or len(distinct) < 3:
        return None
    for code, rest in ((distinct[0], distinct[1:]), (distinct[-1], distinct[:-1])):
        if MISSING_CODE.fullmatch(f"{code:.15g}") and abs(rest - code).min() > 2 * (rest[-1] - rest[0]):
            return float(code)
    return None
