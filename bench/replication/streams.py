"""The random numbers of a sweep. They depend on the seed, their purpose and the replication, and on nothing else.

So every setting of a seed sees the same numbers, and differences between settings are paired as those between
methods are. Changing anything here changes every draw: tests/bench/replication/test_streams.py pins them.
"""

from enum import IntEnum

import numpy as np
from numpy.random import PCG64, Generator, SeedSequence

GROUP_SIZE = 4
"""How many consecutive replications share their evaluation points."""


class Purpose(IntEnum):
    FIXED = 0
    """What all replications share, such as a fixed X."""
    DATA = 1
    FOLDS = 2
    VALIDATION = 3
    TEST = 4
    METHOD = 5
    """The `random_state` of a scikit-learn estimator."""
    PILOT = 6
    """The data set that gives the curves their grid."""
    GLOBALS = 7
    """NumPy's and Python's global generators, while a user's method or criterion runs."""
    SHARED = 8
    """The same, while a path or its folds are computed for all criteria."""
    POINTS = 9
    """Evaluation points. The index is that of a group of replications."""
    MEASURE = 10
    """The global generators, while a user's measure runs."""


def stream(seed: int, purpose: Purpose, index: int = 0) -> Generator:
    """That of `SeedSequence(seed, spawn_key=(purpose, index))`, whose words are laid out here in less time."""
    words = np.array([seed & 0xFFFFFFFF, seed >> 32, 0, 0, purpose, index], np.uint32)
    return Generator(PCG64(SeedSequence(words)))
