"""The rows of many trial draws of a user's design."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.simulations.design import Array

from .draws import Draw

FALSE_ALARM = 1e-7
MOST_COLUMNS = 40  # whose products are looked at


@dataclass(frozen=True)
class Pool:
    """Rows of many draws, one draw after another."""

    X: Array
    y: np.ndarray
    signal: Array | None
    starts: np.ndarray
    """The first row of each draw."""
    ends: np.ndarray
    """−1 for a row in the first third of its draw, +1 in the last, else 0. Where there are groups, they are counted."""

    @classmethod
    def of(cls, draws: Sequence[Draw]) -> Pool:
        signals = [draw.signal for draw in draws if draw.signal is not None]
        X, y = np.concatenate([draw.X for draw in draws]), np.concatenate([draw.y for draw in draws])
        starts = np.cumsum([0, *(len(draw.y) for draw in draws[:-1])])
        ends = np.concatenate([_ends(np.arange(len(draw.y)) if draw.groups is None else draw.groups) for draw in draws])
        return cls(X, y, np.concatenate(signals) if len(signals) == len(draws) else None, starts, ends)


def _ends(labels: np.ndarray) -> np.ndarray:
    last = labels.max()
    return (3 * labels >= 2 * last).astype(int) - (3 * labels <= last)


def scaled(columns: Array) -> Array:
    """Mean 0 and SD 1, with outliers pulled in so that none can decide a test. A missing value is at the mean."""
    columns = np.where(np.isfinite(columns), columns, np.nan).reshape(len(columns), -1)
    centred = np.nan_to_num(columns - np.nanmean(columns, axis=0))
    sd = centred.std(axis=0)
    clipped = np.clip(centred / np.where(sd > 1e-12 * np.nanmax(np.abs(columns), axis=0), sd, np.inf), -4, 4)
    return clipped - clipped.mean(axis=0)


def residuals_of(Z: Array, y: Array) -> Array:
    centred = y - y.mean(axis=0)
    return centred - Z @ np.linalg.lstsq(Z, centred)[0] if len(Z) > 4 * Z.shape[1] else centred
