"""Products and powers of the columns, as extra candidates."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .errors import OutOfBudget
from .sample import Sample

MAX_CELLS = 10**8


@dataclass(frozen=True)
class Expansion:
    """`terms[i]` lists the columns whose product is candidate i.

    Products are of centred columns, so that which of them is chosen does not depend on a column's origin.
    """

    mean: Array
    terms: tuple[tuple[int, ...], ...]

    def __call__(self, X: Array) -> Array:
        centred, out = X - self.mean, np.empty((len(X), len(self.terms)))
        first = 0
        for degree, group in itertools.groupby(self.terms, len):
            factors = np.array(list(group)).T
            block = X[:, factors[0]] if degree == 1 else math.prod(centred[:, factor] for factor in factors)
            out[:, first : first + factors.shape[1]] = block
            first += factors.shape[1]
        return out


def count_terms(n: int, p: int, degree: int) -> int:
    """The number of candidates up to this degree. Raises OutOfBudget if they would take too much memory."""
    count = math.comb(p + degree, degree) - 1
    if degree > 1 and n * count > MAX_CELLS:
        raise OutOfBudget(
            f"degree={degree} makes {count:,} candidates from {p} columns; with {n} rows that is over the limit of "
            f"{MAX_CELLS:,} values. Lower the degree or use fewer columns."
        )
    return count


def expanded(sample: Sample, degree: int) -> Sample:
    """The sample with the products and powers of its columns, up to this degree, as further columns."""
    count_terms(sample.n, sample.p, degree)
    columns = np.flatnonzero(sample.varies).tolist()
    products = (itertools.combinations_with_replacement(columns, d) for d in range(2, degree + 1))
    expansion = Expansion(sample.mean, (*((j,) for j in range(sample.p)), *itertools.chain(*products)))
    wider = sample.like(expansion(sample.X), sample.y, sample.share)
    wider.expansion = expansion
    return wider
