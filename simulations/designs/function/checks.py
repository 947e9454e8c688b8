"""What many draws of a user's design show: whether it tells the truth, and whether that is the same in each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from shrinklab.simulations.design import Array

from .draws import Draw

_FALSE_ALARM = 1e-7
_MOST_COLUMNS = 40  # whose products are looked at
_HEAVY_KURTOSIS = 12  # t noise has 9 at ν = 5, and Laplace noise 6


@dataclass(frozen=True)
class Pool:
    """Rows of many draws, one draw after another."""

    X: Array
    y: np.ndarray
    signal: Array | None
    starts: np.ndarray
    """The first row of each draw."""

    @classmethod
    def of(cls, draws: Sequence[Draw]) -> Pool:
        signals = [draw.signal for draw in draws if draw.signal is not None]
        X, y = np.concatenate([draw.X for draw in draws]), np.concatenate([draw.y for draw in draws])
        starts = np.cumsum([0, *(len(draw.y) for draw in draws[:-1])])
        return cls(X, y, np.concatenate(signals) if len(signals) == len(draws) else None, starts)


def _scaled(columns: Array) -> Array:
    """Mean 0 and SD 1, with outliers pulled in so that none can decide a test. A missing value is at the mean."""
    columns = np.where(np.isfinite(columns), columns, np.nan).reshape(len(columns), -1)
    centred = np.nan_to_num(columns - np.nanmean(columns, axis=0))
    sd = centred.std(axis=0)
    clipped = np.clip(centred / np.where(sd > 1e-12 * np.nanmax(np.abs(columns), axis=0), sd, np.inf), -4, 4)
    return clipped - clipped.mean(axis=0)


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
            if t.max() > -scipy.special.stdtrit(len(by_draw) - 1, _FALSE_ALARM / len(t)):
                raise ValueError(
                    f"{declared} does not describe y: over {len(gaps):,} rows, what it leaves of y {what}. Give the "
                    "true mean of y, or the class probabilities, as Data(…, signal=…)."
                )


def _terms(X: Array, signal: Array) -> Iterator[tuple[str, Array]]:
    Z, level = _scaled(X), _scaled(signal)
    yield "is off on average, as with an intercept", np.ones((len(Z), 1))
    yield "varies with the signal, as with another link or scale", np.hstack([level, level**2, level**3])
    yield "varies with a feature", Z
    yield "varies with a feature's square", _scaled(Z**2)
    strongest = Z[:, np.argsort(-np.abs(level[:, 0] @ Z), kind="stable")[:_MOST_COLUMNS]]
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
    squares = np.square(_residuals(_scaled(pool.X), pool.y) if pool.signal is None else pool.y - pool.signal)
    is_noisy = squares.mean() > (1e-6 * np.abs(pool.y).max()) ** 2
    return bool(is_noisy and np.mean(squares**2) > _HEAVY_KURTOSIS * squares.mean() ** 2)


def signal_may_vanish(pool: Pool) -> bool:
    """Whether some draws have so little signal that a ratio to its variance might have no mean."""
    if pool.signal is None:
        return False
    variances = np.array([signal.var() for signal in np.split(pool.signal, pool.starts[1:])])
    return bool(variances.min() < variances.mean() / 10)


def _residuals(Z: Array, y: Array) -> Array:
    centred = y - y.mean(axis=0)
    return centred - Z @ np.linalg.lstsq(Z, centred)[0] if len(Z) > 4 * Z.shape[1] else centred


def rows_vary(pool: Pool) -> bool:
    """Whether the distribution of X changes from draw to draw."""
    Z = _scaled(pool.X[:, : 5 * _MOST_COLUMNS])
    return any(_differ(terms, pool.starts) for terms in (Z, Z**2, Z[:, 1:] * Z[:, :-1]) if terms.size)


def relation_varies(pool: Pool, classes: int) -> bool:
    """Whether the way in which the signal, or else y, depends on X changes from draw to draw."""
    Z, known = _scaled(pool.X), pool.signal is not None
    outcome = pool.signal if pool.signal is not None else np.eye(classes)[pool.y][:, 1:] if classes else pool.y
    for column in np.reshape(outcome, (len(Z), -1)).T[:5]:
        residuals = _residuals(Z, column)[:, None]
        if known and residuals.std() < 1e-9 * np.abs(column).max():
            continue
        if any(_differ(terms, pool.starts) for terms in (residuals, residuals**2, residuals * Z, residuals * Z**2)):
            return True
    return False


def _differ(terms: Array, starts: np.ndarray) -> bool:
    """An analysis of variance: whether the draws' means differ more than those of shuffled rows would."""
    F, sizes = _scaled(terms), np.diff(starts, append=len(terms))
    products = (F.T @ F if F.shape[1] < len(F) else F @ F.T) / len(F)
    trace, trace_of_square = np.trace(products), np.square(products).sum()
    if trace == 0:
        return False
    between = np.sum(np.square(np.add.reduceat(F, starts)) / sizes[:, None])
    df = (len(starts) - 1) * trace**2 / trace_of_square  # Satterthwaite's χ²
    return bool(scipy.special.chdtrc(df, between * trace / trace_of_square) < _FALSE_ALARM)


def reuses_rows(pool: Pool) -> bool:
    """Whether draws are samples of one finite data set, and not of features so coarse that rows repeat by chance."""
    rows = np.column_stack([pool.X[:, :_MOST_COLUMNS], pool.y])
    levels, distinct = [len(np.unique(column)) for column in rows.T], len(np.unique(rows, axis=0))
    return distinct < len(rows) and max(levels) > 50 and np.log(levels).sum() > 2 * np.log(100 * len(rows))


def are_alike(first: Sequence[Draw], second: Sequence[Draw]) -> bool:
    """Whether two sets of draws could be of one design."""

    def outline(draw: Draw) -> list[float]:
        Z = _scaled(draw.X)
        correlation = np.sum(np.square(_scaled(draw.y).T @ Z))
        return [
            draw.y.mean(),
            draw.y.var(),
            float(np.nanmean(draw.X)),
            float(np.nanvar(draw.X)),
            correlation,
            _residuals(Z, draw.y).var(),
        ]

    outlines = (np.array([outline(draw) for draw in draws]).T for draws in (first, second))
    return all(scipy.stats.ks_2samp(a, b, method="asymp").pvalue > 1e-5 for a, b in zip(*outlines, strict=True))
