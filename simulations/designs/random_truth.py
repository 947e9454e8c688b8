"""A population whose coefficients are drawn anew for each replication."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator, SeedSequence

from shrinklab.simulations.design import Array, Data, Population, Scorer, SharedPoints

_CHILD = 1000
"""Beyond any that a draw spawns."""


def truth_stream(rng: Generator) -> Generator:
    """A child of `rng` that leaves it, and the children that it will spawn, as they were."""
    seeds = rng.bit_generator.seed_seq
    assert isinstance(seeds, SeedSequence)
    return np.random.default_rng(SeedSequence(seeds.entropy, spawn_key=(*seeds.spawn_key, _CHILD)))


@dataclass(frozen=True, kw_only=True)
class _Draw(Data):
    population: Population


@dataclass(frozen=True)
class RandomTruth(Population):
    """Each draw carries the population that its own coefficients make, and is scored by that."""

    coefficients: Callable[[Generator], Array]
    given: Callable[[Array], Population]
    classes: int

    def draw(self, rng: Generator) -> Data:
        population = self.given(self.coefficients(truth_stream(rng)))
        data = population.draw(rng)
        return _Draw(data.X, data.y, population=population)

    def redraw(self, data: Data, rng: Generator) -> Data:
        assert isinstance(data, _Draw)
        return data.population.draw(rng)

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        """Points hold the truth at them, so these are the draw's own."""
        assert isinstance(data, _Draw)
        return data.population.scorer(data, stream, SharedPoints(stream))
