"""The cross-products that every least-squares kernel works from."""

from typing import NamedTuple

from .arrays import Array, Indices

ROUNDOFF = 1e-24
"""A squared quantity below this share of its natural scale is arithmetic's rounding error."""


class Gram(NamedTuple):
    """ZᵀZ and Zᵀy of a sample or of one of its folds.

    Entry (j, k) is (base[j, k] − held[:, j]·held[:, k] − shift[j]·shift[k]) · inverse_scale[j] · inverse_scale[k]:
    the whole sample's entry, less the rows held out, centred and scaled anew.
    The rows of `base` may be computed on demand.
    """

    base: Array
    slot: Indices
    """Where each variable's row is in `base`, or −1. The last entry counts the rows in use."""
    Z: Array
    held: Array
    shift: Array
    inverse_scale: Array
    diagonal: Array
    xy: Array
    yy: float
    rank: int
    """The most columns that can be independent."""
    tolerance: float
    """A column is dependent on others if they leave less than this share of its sum of squares."""
    floor: float
    """A fall in RSS no larger than this is the data's rounding noise."""
