"""The error of LDA on two equally likely Gaussian classes with one covariance."""

import math

import scipy


def lda_error(ratio: float, delta: float) -> float:
    """The limit at p/n = `ratio` < 1, for classes at Mahalanobis distance Δ. At a ratio of 0 it is the Bayes error."""
    margin = delta**2 * math.sqrt((1 - ratio) / (delta**2 + 4 * ratio)) / 2 if delta else 0.0
    return float(scipy.special.ndtr(-margin))
