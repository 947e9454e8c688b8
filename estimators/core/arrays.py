"""Names for the array types used throughout, and how an array is kept from being changed."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]


def sealed[AnyArray: np.ndarray](array: AnyArray) -> AnyArray:
    """Make an array of our own read-only, in place."""
    array.setflags(False)  # type: ignore[call-arg]  # write=False takes twice as long
    return array


def read_only[AnyArray: np.ndarray](array: AnyArray) -> AnyArray:
    """A read-only view of an array that may be a caller's."""
    view = array.view()
    view.setflags(False)  # type: ignore[call-arg]  # write=False takes twice as long
    return view
