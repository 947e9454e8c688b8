"""One call of a user's design function, checked and put in one form."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from shrinklab.simulations.design import Array, Data, read_only

from .seeding import seeded_globals

Signal = Callable[[Array], Array]

_MOST_CLASSES = 100
_RARE = 0.01


@dataclass(frozen=True)
class Draw(Data):
    """`signal` is an array, if it is known."""

    signal: Array | None = None
    truth: Signal | None = None
    """The signal at any rows, if that is known."""
    held_out_signal: Array | None = None

    def split(self, train: np.ndarray) -> Draw:
        """With the rows outside the mask held out."""
        signal, held_out_signal = (None, None) if self.signal is None else (self.signal[train], self.signal[~train])
        return replace(
            self,
            X=self.X[train],
            y=self.y[train],
            groups=None if self.groups is None else self.groups[train],
            signal=signal,
            held_out=(self.X[~train], self.y[~train]),
            held_out_signal=held_out_signal,
        )


def call(function: Callable[..., object], arguments: Mapping[str, object], rng: Generator) -> Data:
    """What the function returns, with its shapes checked. The arrays are copies, since it may use its own again."""
    with seeded_globals(rng):
        drawn = function(rng, **arguments)
    if not isinstance(drawn, Data):
        if not (isinstance(drawn, tuple) and len(drawn) == 2):
            raise ValueError("A design function should return (X, y), or a shrinklab.simulations.Data.")
        drawn = Data(*drawn)
    X, y = _sample(drawn.X, drawn.y)
    beta = None if drawn.beta is None else np.array(drawn.beta, float)
    if beta is not None and beta.shape != X.shape[1:]:
        raise ValueError(f"beta should have one entry for each of the {X.shape[1]} features.")
    held_out = None if drawn.held_out is None else _sample(*drawn.held_out)
    if held_out is not None and (held_out[0].shape[1] != X.shape[1] or not len(held_out[0])):
        raise ValueError(f"held_out should be (X, y), with some rows of the same {X.shape[1]} features.")
    if drawn.groups is not None and np.shape(drawn.groups) != y.shape:
        raise ValueError("groups should have one label for each row.")
    groups = None if drawn.groups is None else np.unique(drawn.groups, return_inverse=True)[1]
    return replace(drawn, X=X, y=y, beta=beta, held_out=held_out, groups=groups)


def _sample(rows: ArrayLike, responses: ArrayLike) -> tuple[Array, np.ndarray]:
    X, y = np.array(rows, float, order="C"), np.array(responses)
    if X.ndim != 2 or y.shape != (len(X),):
        raise ValueError(f"X should be rows × features and y a number a row, but they are {X.shape} and {y.shape}.")
    if y.dtype.kind not in "biuf":
        raise ValueError("y should hold numbers: floats for regression, or 0, 1, … for classes.")
    return X, y


def count_classes(first: Data, responses: Sequence[np.ndarray]) -> int:
    """The number of classes, or 0 for regression, from one draw and the y of many."""
    if first.classes is not None:
        if first.classes != 0 and first.classes not in range(2, _MOST_CLASSES + 1):
            raise ValueError(f"classes={first.classes} should be 0 for regression, or from 2 to {_MOST_CLASSES}.")
        return int(first.classes)
    signal = first.signal(read_only(first.X)) if callable(first.signal) else first.signal
    if signal is not None and np.ndim(signal) == 2 and np.shape(signal)[1] > 1:
        return np.shape(signal)[1]
    values, counts = np.unique(np.concatenate(responses), return_counts=True)
    if np.array_equal(values, [0, 1]):
        return 2
    if len(values) != 2 and (first.y.dtype.kind == "f" or signal is not None or first.beta is not None):
        return 0
    if not 2 <= len(values) <= _MOST_CLASSES or not np.array_equal(values, np.arange(len(values))):
        advice = "return y as floats" if len(values) != 2 else "return Data(X, y, classes=0)"
        raise ValueError(f"Classes should be numbered 0, 1, … For a numeric response, such as counts, {advice}.")
    if counts.min() < _RARE * counts.max():
        raise ValueError(
            f"y holds whole numbers from 0 to {values[-1]}, some of them rare, as counts would. For regression, return "
            f"y as floats; for classes, return Data(X, y, classes={len(values)})."
        )
    return len(values)


def completed(data: Data, classes: int) -> Draw:
    """With y in its task's type, and all that follows from what the draw says of its truth."""
    if data.beta is not None and classes > 2:
        raise ValueError("beta cannot describe more than two classes. Give only their probabilities, as signal.")
    truth, signal, stated = None, None, data.signal
    if callable(stated):
        truth = _checked(stated, classes)
    elif stated is not None:
        signal = _signal(stated, len(data.X), classes)
    elif data.beta is not None:
        truth = linear_signal(data.beta, 0.0, classes)
    held_out = data.held_out and (data.held_out[0], _responses(data.held_out[1], classes))
    signal = truth(data.X) if truth else signal
    return Draw(data.X, _responses(data.y, classes), data.beta, signal, data.sigma, held_out, data.groups, truth=truth)


def _responses(y: np.ndarray, classes: int) -> np.ndarray:
    if classes and not (known := np.isin(y, np.arange(classes))).all():
        raise ValueError(
            f"y holds {y[~known][0]}, which is not among the classes 0 to {classes - 1}. "
            "Give their number as Data(X, y, classes=…)."
        )
    return y.astype(np.int64 if classes else float)


def _checked(function: Signal, classes: int) -> Signal:
    return lambda X: _signal(function(read_only(X)), len(X), classes)


def _signal(values: ArrayLike, rows: int, classes: int) -> Array:
    """For two classes, only class 1's probability."""
    signal = np.array(values, float)
    if signal.shape not in ([(rows, classes)] if classes > 2 else [(rows,), (rows, classes or 1)]):
        wanted = f"the probability of each of the {classes} classes" if classes else "one number"
        raise ValueError(f"signal should give {wanted} for each of the {rows} rows, but has shape {signal.shape}.")
    if not np.isfinite(signal).all():
        raise ValueError("signal holds NaN or infinity.")
    if classes and (signal.min() < 0 or signal.max() > 1 or (signal.ndim == 2 and not np.allclose(signal.sum(1), 1))):
        raise ValueError("For classes, signal should hold probabilities. For regression, return Data(…, classes=0).")
    return signal[:, -1] if signal.ndim == 2 and classes <= 2 else signal


def linear_signal(slopes: Array, intercept: float, classes: int) -> Signal:
    """The mean of y, or the probability of class 1."""
    if classes:
        return lambda X: (1 + np.tanh((X @ slopes + intercept) / 2)) / 2
    return lambda X: X @ slopes + intercept


def with_linear_truth(draw: Draw, classes: int) -> Draw:
    """A signal that is given only at the rows, but is exactly linear there, is known everywhere."""
    if draw.truth or draw.signal is None or classes > 2:
        return draw
    with np.errstate(divide="ignore"):
        scores = np.log(draw.signal / (1 - draw.signal)) if classes else draw.signal
    if not np.isfinite(scores).all():
        return draw
    if draw.beta is not None:
        truth = linear_signal(draw.beta, float(np.median(scores - draw.X @ draw.beta)), classes)
    else:
        columns = np.column_stack([draw.X, np.ones(len(draw.X))])
        solution, _, rank, _ = np.linalg.lstsq(columns, scores)
        if rank < columns.shape[1] or len(np.unique(columns, axis=0)) < rank + 3:
            return draw
        truth = linear_signal(solution[:-1], solution[-1], classes)
    exact = np.allclose(truth(draw.X), draw.signal, rtol=0, atol=1e-9 * np.abs(draw.signal).max())
    return replace(draw, truth=truth) if exact else draw
