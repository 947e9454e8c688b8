"""The principal directions of a sample's columns."""

from dataclasses import dataclass

import numpy as np
import scipy

from shrinklab.estimators import kernels

from .arrays import Array
from .cholesky import WORST_RATIO
from .sample import Sample


@dataclass(frozen=True)
class Spectrum:
    """ZᵀZ = Vᵀ·diag(values)·V, without the directions in which Z does not vary."""

    values: Array
    xy: Array
    """VZᵀy, for regression."""
    vectors: Array
    """V itself; or, for a wide sample, the weights of the `rows` that make it."""
    rows: Array | None = None

    def combine(self, weights: Array) -> Array:
        """weights·V: coefficients of the directions, as coefficients of the columns."""
        combined = weights @ self.vectors
        return combined if self.rows is None else combined @ self.rows

    def scores(self, sample: Sample) -> Array:
        """ZVᵀ: the sample's rows in the directions' coordinates."""
        return sample.Z @ self.vectors.T if self.rows is None else np.ascontiguousarray(self.vectors.T * self.values)


def spectrum(sample: Sample) -> Spectrum:
    """From the smaller of ZᵀZ and ZZᵀ if that is well conditioned, else from Z itself."""
    varying = np.flatnonzero(sample.varies)
    if len(varying) == 0:
        return Spectrum(np.zeros(0), np.zeros(0), np.zeros((0, sample.p)))
    found = _by_products(sample, varying) or _by_svd(sample, varying)
    if len(varying) == sample.p or found.rows is not None:
        return found
    vectors = np.zeros((len(found.values), sample.p))
    vectors[:, varying] = found.vectors
    return Spectrum(found.values, found.xy, vectors)


def _response(sample: Sample) -> Array:
    return np.zeros(sample.n) if sample.classes else sample.response


def _by_products(sample: Sample, varying: np.ndarray) -> Spectrum | None:
    if wide := len(varying) > sample.rank:
        products = sample.Z @ sample.Z.T
    elif sample.classes:
        products = (sample.Z.T @ sample.Z)[np.ix_(varying, varying)]
    else:
        products = kernels.gram_block(sample.gram, varying)
    values, vectors, failed = scipy.linalg.lapack.dsyevd(products.T, overwrite_a=True)
    values, vectors = values[-sample.rank :], vectors[:, -sample.rank :].T
    if failed or values[0] * WORST_RATIO < values[-1]:
        return None
    if wide:
        lengths = np.sqrt(values)
        return Spectrum(values, lengths * (vectors @ _response(sample)), vectors / lengths[:, None], sample.Z)
    return Spectrum(values, np.zeros(len(values)) if sample.classes else vectors @ sample.gram.xy[varying], vectors)


def _by_svd(sample: Sample, varying: np.ndarray) -> Spectrum:
    """The rank is judged on columns of equal length, so that small units do not pass for collinearity."""
    sd = sample.sd[varying]
    left, lengths, basis = np.linalg.svd(sample.Z[:, varying] / sd, full_matrices=False)
    noise = max(2e-16 * max(sample.n, sample.p) ** 0.5 * 16, 4 * np.sqrt(sample.noise))
    rank = min(np.count_nonzero(lengths > noise * lengths[0]), sample.rank)
    xy, lengths, basis = (_response(sample) @ left)[:rank], lengths[:rank], basis[:rank]
    if not sample.standardize:  # Jacobi's method keeps its relative accuracy whatever the scaling
        scaled = (lengths[:, None] * basis * sd).T
        lengths, right, rotation, work, _, _ = scipy.linalg.lapack.dgejsv(
            scaled, joba=2, jobu=0, jobv=0, jobr=0, jobp=0
        )
        xy, lengths, basis = xy @ rotation, lengths * (work[0] / work[1]), right.T
    return Spectrum(lengths**2, lengths * xy, basis)
