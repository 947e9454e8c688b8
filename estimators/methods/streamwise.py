"""Streamwise selection: each column is offered once, and a decision is never revisited."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import scipy
from numpy.typing import ArrayLike
from pydantic import Field

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.ends import loses_to_full_model
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.fits import LinearFit
from shrinklab.estimators.core.method import GridSize, method
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.sample import Sample, require_finite

from .grids import down_to_noise, lower_penalties
from .least_squares import NO_GRID

Columns = list[Annotated[int, Field(ge=0)]] | None

_PAYOUT = 0.5
_BATCH = 2**20  # values of a stream held at a time


@dataclass
class _AlphaInvesting:
    """Alpha-investing (Zhou, Foster, Stine and Ungar, 2006): column i is tested at level wealth/(2i).

    Each test costs its level, and each acceptance pays 0.5. The test is the usual F test of one more column.
    """

    wealth: float = _PAYOUT
    tested: int = 0

    def select(self, sample: Sample, sequence: Indices, kept: int) -> LinearPath:
        """Test the columns of `sequence` after the first `kept`, which are in the model already."""
        gram, chosen, waiting = sample.gram, list(sequence[:kept]), sequence[kept:]
        fit, rss = kernels.new_factor(gram, gram.rank, 0.0), gram.yy
        reductions = kernels.offer(gram, fit, 0, -1)
        for k, column in enumerate(chosen):
            rss, reductions = rss - reductions[column], kernels.offer(gram, fit, k, column)
        while len(waiting) and (residual_df := sample.n - len(chosen) - 1 - sample.fit_intercept) > 0:
            shares = 0.5 / (self.tested + np.arange(1, len(waiting) + 1))
            after = self.wealth * np.cumprod(1 - shares)
            ratios = residual_df * reductions[waiting] / np.maximum(rss - reductions[waiting], sample.least_rss)
            passes = scipy.special.fdtrc(1, residual_df, ratios) < np.minimum(after * shares / (1 - shares), 1.0)
            i = int(passes.argmax()) if passes.any() else len(waiting) - 1
            self.wealth, self.tested = after[i], self.tested + i + 1
            if passes[i]:
                self.wealth += _PAYOUT
                column = waiting[i]
                rss, reductions = rss - reductions[column], kernels.offer(gram, fit, len(chosen), column)
                chosen.append(column)
            waiting = waiting[i + 1 :]
        return _at_costs(sample, NO_GRID, np.array(chosen, np.int64), len(chosen))


def _at_costs(sample: Sample, costs: Array, sequence: Indices, kept: int = 0) -> LinearPath:
    coef, condition = kernels.streamwise_path(sample.gram, costs, sequence, kept)
    return LinearPath(sample, costs, coef, condition=condition)


def _arrival_order(p: int, first: list[int] | None, last: list[int] | None) -> Indices:
    first, last = first or [], last or []
    named = [*first, *last]
    if len(set(named)) < len(named) or max(named, default=0) >= p:
        raise BadData(f"first and last must name different columns, numbered from 0 to {p - 1}.")
    return np.concatenate([first, np.delete(np.arange(p), named), last]).astype(np.int64)


@method(
    axis=lambda options: "lam" if options["rule"] == "cost" else "none",
    reach=lambda n, p, options: _arrival_order(p, options["first"], options["last"]),
    further=lower_penalties,
)
def streamwise(
    sample: Sample,
    grid: Array | None = None,
    *,
    rule: Annotated[
        Literal["cost", "alpha_investing"], Field(description="cost (of λ a column) or alpha_investing")
    ] = "cost",
    first: Annotated[Columns, Field(description="columns that arrive first, numbered from 0")] = None,
    last: Annotated[Columns, Field(description="columns that arrive last")] = None,
    n_lams: GridSize = 30,
) -> LinearPath:
    """Accept a column if it lowers the RSS by more than λ, or if it passes its alpha-investing test."""
    sample = sample.standardised
    sequence = _arrival_order(sample.p, first, last) if first or last else np.arange(sample.p)
    if rule == "alpha_investing":
        return _AlphaInvesting().select(sample, sequence, 0)
    if grid is not None:
        return _at_costs(sample, grid, sequence)
    top = (1 + 1e-9) * np.max(sample.gram.xy**2) / sample.total_weight
    path = down_to_noise(lambda costs: _at_costs(sample, costs, sequence), top, 1e-3, n_lams, lambda sd: 5 * sd**2)
    for _ in range(3):  # a column that was refused inflates the residuals, which then pass for noise
        if not loses_to_full_model(path):
            break
        path = _at_costs(sample, lower_penalties(path.grid, sample.rank, {}), sequence)
    return path


def consume(features: Iterable[ArrayLike], y: Array, cost: float | None, fit_intercept: bool) -> LinearFit:
    """Select from a stream of columns, holding only those accepted and one batch. Without a cost, alpha-investing."""
    stream, investing = iter(features), _AlphaInvesting()
    held, numbers, seen = np.empty((len(y), 0)), np.zeros(0, np.int64), 0
    fit = None
    while batch := [np.array(column) for column in itertools.islice(stream, max(min(_BATCH // len(y), 256), 1))]:
        for j, column in enumerate(batch, seen):
            if column.shape != y.shape:
                raise BadData(f"Feature {j} has shape {column.shape}, but y has {len(y)} values. Give one for each.")
            require_finite(column, "X", f" of column {j}")
        columns = np.column_stack([held.astype(np.result_type(*batch)) if not len(numbers) else held, *batch])
        sample, sequence = Sample(columns, y, fit_intercept=fit_intercept), np.arange(columns.shape[1])
        if cost is None:
            path = investing.select(sample, sequence, len(numbers))
        else:
            path = _at_costs(sample, np.array([cost], float), sequence, len(numbers))
        fit = path.fit(0)
        accepted = (fit.coef != 0) | (sequence < len(numbers))
        held, numbers = columns[:, accepted], np.append(numbers, seen + np.arange(len(batch)))[accepted]
        seen += len(batch)
    if fit is None:
        raise BadData("The stream held no features.")
    coef = np.zeros(seen)
    coef[numbers] = fit.coef[accepted]
    return LinearFit(coef, fit.intercept)
