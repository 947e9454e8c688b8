"""A setting, set up to be replicated."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from shrinklab.bench.planning.building import build_estimator
from shrinklab.bench.planning.plan import Keys, Part, Setting
from shrinklab.bench.planning.plugins import locate
from shrinklab.estimators.core.tuning import Problem, Tuning
from shrinklab.simulations.design import Data, Design, Population, SharedPoints, read_only
from shrinklab.simulations.designs.function.seeding import seeded_globals

from .streams import GROUP_SIZE, Purpose, stream

CURVE_POINTS = 16
_UNSEEDED = nullcontext()


def curve_reps(setting: Setting) -> int:
    """The first 200 replications draw the curves, or fewer where each is a very long vector."""
    return min(setting.reps, 200, max(20, 250_000 // setting.shape[1]))


class PreparedSetting:
    """`values` has the values of each part, by its digest."""

    def __init__(self, setting: Setting, design: Design, values: Mapping[str, Keys]) -> None:
        self.setting, self.design, self._values = setting, design, values
        self._built: dict[str, Any] = {}
        self._grids: dict[str, np.ndarray] = {}
        self._points: dict[int, SharedPoints] = {}

    def stream(self, purpose: Purpose, index: int = 0) -> Generator:
        return stream(self.setting.seed, purpose, index)

    def seeding(self, parts: Iterable[Part | None], purpose: Purpose, rep: int = 0) -> AbstractContextManager[None]:
        """Seeds the global generators, if any of the parts is a user's and so might draw from them."""
        for part in parts:
            if part is not None and not part.is_built_in:
                return seeded_globals(self.stream(purpose, rep))
        return _UNSEEDED

    @cached_property
    def population(self) -> Population:
        return self.design.population(self.stream(Purpose.FIXED))

    def draw(self, purpose: Purpose, rep: int = 0, like: Data | None = None) -> Data:
        """A data set that nothing can alter. With `like`, it has the same truth as that one."""
        rng = self.stream(purpose, rep)
        data = self.population.draw(rng) if like is None else self.population.redraw(like, rng)
        return replace(data, X=read_only(data.X), y=read_only(data.y))

    def points(self, rep: int) -> SharedPoints:
        """Replications come in order, so only the latest group's are kept."""
        if (group := rep // GROUP_SIZE) not in self._points:
            self._points = {group: SharedPoints(partial(self.stream, Purpose.POINTS, group))}
        return self._points[group]

    def estimator(self, part: Part) -> Any:
        if part.digest not in self._built:
            self._built[part.digest] = build_estimator(part.target, self._values[part.digest])
        return self._built[part.digest]

    def function(self, part: Part) -> Callable[..., Any]:
        """A criterion or a measure, with its keys filled in."""
        if part.digest not in self._built:
            self._built[part.digest] = partial(locate(part.target), **self._values[part.digest])
        return self._built[part.digest]

    def curve_grid(self, part: Part) -> np.ndarray:
        """One coarse grid for all replications: that of a data set drawn for the purpose, thinned."""
        if part.digest not in self._grids:
            pilot = self.draw(Purpose.PILOT)
            with self.seeding([part], Purpose.PILOT):
                grid = Tuning(Problem(pilot.X, pilot.y, self.population.classes), self.estimator(part)).path.grid
            steps = np.linspace(0, 1, CURVE_POINTS)
            by_size = self.estimator(part).axis == "size"  # small models differ most
            places = np.maximum(len(grid) ** steps - 1, np.arange(CURVE_POINTS)) if by_size else steps * (len(grid) - 1)
            kept = np.unique(np.minimum(np.rint(places), len(grid) - 1).astype(int))
            self._grids[part.digest] = read_only(np.asarray(grid)[kept])
        return self._grids[part.digest]
