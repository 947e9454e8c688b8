import warnings

import pytest


@pytest.fixture(autouse=True)
def strict_arithmetic():
    """An overflow, a division by zero or a NaN on the way to an answer is a fault."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield
