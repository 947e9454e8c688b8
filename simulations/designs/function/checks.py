"""Whether the data of a user's design have the truth that it states."""

from collections.abc import Iterator

import numpy as np
import scipy

from shrinklab.simulations.design import Array

from .draws import Draw
from .pool import FALSE_ALARM, MOST_COLUMNS, Pool, residuals_of, scaled

_HEAVY_KURTOSIS = 12  # t noise has 9 at ν = 5, and Laplace noise 6


def check_signal(pool: Pool, classes: int, declared: str) -> None:
    """Refuse a signal that is not the mean of y: what it leaves of y must be unrelated to every function of X."""
    assert pool.signal is not None
    signals = pool.signal.T if classes > 2 else [pool.signal]
    for label, signal in enumerate(signals, start=int(classes == 2)):
        gaps = ((pool.y == label) if classes else pool.y) - signal
        least = signal * (1 - signal) if classes else np.full(len(gaps), (1e-6 * np.abs(pool.y).max()) ** 2 + 1e-300)
        for what, terms in _terms(pool.X, signal):
            by_draw = np.add.reduceat(terms * gaps[:, None], pool.starts)
            # The largest of three variances, which allows for rare classes and for rows that depend on each other.
            squares = np.square(terms)
            variances = np.square(gaps) @ squares, least @ squares, len(by_draw) * by_draw.var(axis=0, ddof=1)
            t = np.abs(by_draw.sum(axis=0)) / np.sqrt(np.max(variances, axis=0) + 1e-300)
            if t.max() > -scipy.special.stdtrit(len(by_draw) - 1, FALSE_ALARM / len(t)):
                raise ValueError(
                    f"{declared} does not describe y: over {len(gaps):,} rows, what it leaves of y {what}. Give the "
                    "true mean of y, or the class probabilities, as Data(…, signal=…); or, if these rows are "
                    "contaminated on purpose, clean ones as held_out."
                )


def _terms(X: Array, signal: Array) -> Iterator[tuple[str, Array]]:
    Z, level = scaled(X), scaled(signal)
    yield "is off on average, as with an intercept", np.ones((len(Z), 1))
    yield "varies with the signal, as with another link or scale", np.hstack([level, level**2, level**3])
    yield "varies with a feature", Z
    yield "varies with a feature's square", scaled(Z**2)
    strongest = Z[:, np.argsort(-np.abs(level[:, 0] @ Z), kind="stable")[:MOST_COLUMNS]]
    first, second = np.triu_indices(strongest.shape[1], 1)
    if len(first):
        yield "varies with a product of features, as with an interaction", strongest[:, first] * strongest[:, second]


def check_beta(draw: Draw, classes: int) -> None:
    """Refuse slopes that a signal given beside them contradicts. It may add to them, as an interaction does."""
    if draw.beta is None or draw.signal is None or classes > 2 or len(draw.y) < len(draw.beta) + 5:
        return
    scores = scipy.special.logit(draw.signal) if classes else draw.signal
    if not np.isfinite(scores).all():
        return
    columns = np.column_stack([draw.X, np.ones(len(draw.y))])
    rest = scores - draw.X @ draw.beta
    unexplained = rest - columns @ np.linalg.lstsq(columns, rest)[0]
    if rest.var() > 1e-12 * scores.var() and unexplained.var() < 1e-12 * rest.var():
        raise ValueError("signal is linear in X, but its slopes are not beta. Correct one, or leave beta out.")


def check_sigma(pool: Pool, sigmas: Array) -> None:
    """Refuse a noise SD that is clearly not that of y about its signal."""
    assert pool.signal is not None
    found = np.add.reduceat(np.square(pool.y - pool.signal), pool.starts) / np.diff(pool.starts, append=len(pool.y))
    gaps, rounding = found - sigmas**2, (1e-6 * np.abs(pool.y).max()) ** 2
    if abs(gaps.mean()) > max(8 * gaps.std(ddof=1) / np.sqrt(len(gaps)), 0.2 * np.mean(sigmas**2), rounding):
        given, seen = np.sqrt([np.mean(sigmas**2), found.mean()])
        raise ValueError(f"sigma is {given:.3g}, but the SD of y about its true mean is {seen:.3g}.")


def has_heavy_tails(pool: Pool) -> bool:
    """Of the noise about the signal or, if that is unknown, about the best line."""
    squares = np.square(residuals_of(scaled(pool.X), pool.y) if pool.signal is None else pool.y - pool.signal)
    is_noisy = squares.mean() > (1e-6 * np.abs(pool.y).max()) ** 2
    return bool(is_noisy and np.mean(squares**2) > _HEAVY_KURTOSIS * squares.mean() ** 2)


def signal_may_vanish(pool: Pool) -> bool:
    """Whether some draws have so little signal that a ratio to its variance might have no mean."""
    if pool.signal is None:
        return False
    variances = np.array([signal.var() for signal in np.split(pool.signal, pool.starts[1:])])
    return bool(variances.min() < variances.mean() / 10)
