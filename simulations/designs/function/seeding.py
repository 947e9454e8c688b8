"""Making users' code repeatable even if it draws from the global generators."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.random import Generator


@contextmanager
def seeded_globals(rng: Generator) -> Iterator[None]:
    """Seed NumPy's and Python's global generators from `rng`, and afterwards put them back as they were."""
    numpys, pythons, seed = np.random.get_state(), random.getstate(), int(rng.integers(2**32))
    np.random.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpys)
        random.setstate(pythons)
