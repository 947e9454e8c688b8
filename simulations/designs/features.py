"""The keys that describe a row of X. Regression designs and the logistic model share them."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from shrinklab.simulations.design import Array, keys

from .covariance import Covariance, Dense, Spherical, autoregressive
from .matrix import OptionalMatrix, covariance_matrix
from .rows import RowDistribution
from .signals import Coefficients

OptionalColumns = Annotated[int | None, Field(ge=1, le=10**12, description="features")]
OptionalCorrelation = Annotated[
    float | None, Field(gt=-1, lt=1, description="correlation between neighbouring features")
]
BlockSize = Annotated[int, Field(ge=1, description="features in a block; the last block holds any remainder")]


@keys
class Features(Coefficients):
    """Gaussian features, of which the first may be made binary. Subclasses choose the covariance."""

    binary: Annotated[int, Field(ge=0, description="how many of the first columns are cut into 0 and 1")] = 0
    binary_rate: Annotated[float, Field(ge=1e-4, le=1 - 1e-4, description="the share of ones in those")] = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.binary > self.p:
            raise ValueError(f"design.binary={self.binary} is not valid: it should be at most p, which is {self.p}.")

    @property
    def gaussian(self) -> Covariance:
        """The covariance of a row, before any column is made binary."""
        return Spherical()

    @cached_property
    def rows(self) -> RowDistribution:
        """The distribution of a row."""
        return RowDistribution(self.p, self.gaussian, self.binary, self.binary_rate)


@keys
class OwnCovariance(Features):
    """A covariance matrix may be given, which then decides p."""

    replaces: ClassVar[Mapping[str, tuple[str, ...]]] = {"covariance": ("p", "rho")}

    covariance: OptionalMatrix = None
    p: OptionalColumns = 20  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self._matrix is not None:
            if self.p not in (None, size := len(self._matrix)):
                raise ValueError(f"design.p={self.p} is not valid: design.covariance is {size} × {size}. Leave it out.")
            self._set(p=size)
        elif self.p is None:
            raise ValueError("Give design.p, or design.covariance.")
        super().__post_init__()

    @cached_property
    def _matrix(self) -> Array | None:
        return None if self.covariance is None else covariance_matrix(self.covariance)

    @property
    def gaussian(self) -> Covariance:
        return super().gaussian if self._matrix is None else Dense(self._matrix)

    @property
    def identity(self) -> Mapping[str, object]:
        """With the matrix's values, and not the file's name or how it was saved."""
        values = None if self._matrix is None else hashlib.sha256((self._matrix + 0.0).tobytes()).hexdigest()
        return {**super().identity, "covariance": values}


@keys
class Neighbours(OwnCovariance):
    """Features i and j have correlation ρ^|i − j|, unless a covariance is given."""

    rho: OptionalCorrelation = 0.5

    def __post_init__(self) -> None:
        if (self.rho is None) == (self.covariance is None):
            raise ValueError("Give either design.rho or design.covariance, and not both.")
        super().__post_init__()
        if self.covariance is not None:
            self._set(notes=("design.covariance takes the place of design.rho, and its size that of design.p.",))

    @property
    def gaussian(self) -> Covariance:
        return super().gaussian if self.rho is None else autoregressive(self.rho)


@keys
class InBlocks(Features):
    """The features may come in blocks, among which the true ones are dealt out."""

    block_size: Annotated[
        int | None, Field(ge=1, description="if set, rho holds within blocks of this many features")
    ] = None
    per_block: Annotated[
        int | None, Field(ge=1, description="true features in each of the first blocks; if unset, beta places them")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.per_block is None:
            return
        if self.block_size is None:
            raise ValueError("design.per_block needs design.block_size.")
        if self.per_block > self.block_size:
            raise ValueError(
                f"design.per_block={self.per_block} is not valid: it should be at most design.block_size, which is "
                f"{self.block_size}."
            )
        if self.beta in ("spaced", "tapered"):
            raise ValueError(f"design.beta={self.beta} has places of its own, so design.per_block cannot be given.")
        blocks, rest = divmod(self.p, self.block_size)
        if self.length > (room := blocks * self.per_block + min(rest, self.per_block)):
            raise ValueError(
                f"design.per_block={self.per_block} leaves room for {room} true features among {self.p}, but beta has "
                f"{self.length}. Lower design.s or design.block_size, or raise design.p or design.per_block."
            )

    def places(self) -> np.ndarray | None:
        """The first `per_block` features of one block after another."""
        if self.per_block is None or self.block_size is None:
            return None
        block, within = np.divmod(np.arange(self.length), self.per_block)
        return block * self.block_size + within
