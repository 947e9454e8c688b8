"""Problems of random shape, so that no corner is left out by choice."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from .cases import Case
from .work import WITH_PENALTY, WITH_SIZE, WORK, classifies

KINDS = (
    *((work, False) for work in WORK if work != "streamwise"),  # it has no peer
    *((work, True) for work in (*WITH_PENALTY, *WITH_SIZE)),
)
"""Each work, and whether it is given its penalty or size."""

_TARGET = 2
_MOST_VALUES, _MOST_TUNED = 4_000_000, 400_000
"""Of n·p for one fit, and of n·p·classes for a tuned one, which the peers would otherwise take minutes over."""
_ONE_FIT = ("ols", "logistic_mle", "firth", "lda", "qda", "ridge_gcv", "ridge_loo")
_ROWS_FOR_A_PARAMETER = {"logistic_mle": 30, "firth": 5, "lda": 2, "qda": 5, "backward_bic": 2, "best_subset": 2}
_MOST_COLUMNS = {"best_subset": 35, "lda_tuned": 300, "forward_bic": 2000, "forward": 2000}
"""Beyond which a peer takes minutes, or all the memory."""


def draws(seed: int) -> Iterator[Case]:
    """Each kind in turn. n, p and the classes are even in the logarithm; a shape that cannot be fitted is redrawn."""
    rng = np.random.default_rng(seed)

    def between(low: float, high: float) -> int:
        return round(np.exp(rng.uniform(np.log(low), np.log(high))))

    for work, is_given in cycle(KINDS):
        while True:
            n, p, classes = between(30, 50_000), between(3, 10_000), between(2, 20)
            classes = classes if classifies(work) and work != "firth" else 2
            if _is_feasible(work, is_given, n, p, classes):
                break
        rho, strength, is_frame = float(rng.choice([0, 0.5, 0.9])), rng.random(), rng.random() < 0.5
        yield Case(work, n, p, _TARGET, rho, min(between(1, 30), p), classes, strength if is_given else None, is_frame)


def _is_feasible(work: str, is_given: bool, n: int, p: int, classes: int) -> bool:
    scores = classes if classifies(work) else 1
    is_small = n * p <= _MOST_VALUES if is_given or work in _ONE_FIT else n * p * scores <= _MOST_TUNED
    has_rows = n >= max(15, _ROWS_FOR_A_PARAMETER.get(work, 0) * p) * scores
    return is_small and has_rows and p <= _MOST_COLUMNS.get(work, p)
