"""How often the interval of `solve` holds a known root, and how many fits it saves. Run it with tests/ on the path.

Arguments choose checks, as in `coverage:median grid:n`. With none, all are made.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq
from support import Shelf

from shrinklab.bench.analysis.roots import Range, crossing
from shrinklab.bench.analysis.solutions import gap_at
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.questions import plan_search
from shrinklab.bench.search import solved_plan

SEEDS, GRID_SEEDS = 200, 3
OLS = {"design": "independent", "design.p": 5, "estimator": "ols", "solve.measure": "risk"}


def ols_risk(n, sigma=1.0, p=5):
    """From the mean of the inverse Wishart."""
    return sigma**2 * ((1 + 1 / n) * (n - 2) / (n - p - 2) - 1)


def ols_median_risk(n, p=5, draws=4_000_000):
    """The slopes' squared error is χ²(p)/χ²(n − p). Given it, the intercept's is normal with variance (1 + it)/n."""
    rng = np.random.default_rng(0)
    slopes = rng.chisquare(p, draws) / rng.chisquare(n - p, draws)
    return float(np.median(slopes + (1 + slopes) * rng.chisquare(1, draws) / n))


def without_last(X, y):
    intercept, *slopes = np.linalg.lstsq(np.c_[np.ones(len(y)), X[:, :-1]], y)[0]
    return [intercept, *slopes, 0.0]


def full_less_short(sigma, n=50, last=0.2):
    """A column that is left out adds its coefficient's square to the bias and to the noise."""
    return ols_risk(n, sigma) - last**2 - ols_risk(n, math.hypot(sigma, last), p=4)


@dataclass(frozen=True)
class Known:
    study: dict
    tolerance: float
    """For the check of coverage. Grids are compared at the default and at 0.1."""
    root: float
    curve: Callable[[float], float] | None = None
    """The exact function whose root it is."""


def exact(study, tolerance, curve, low, high):
    return Known(study, tolerance, brentq(curve, low, high), curve)


SIZES, NOISE = OLS | {"design.n": "interval(10,1000)"}, OLS | {"design.sigma": "interval(0.1,10)"}
TWO = {"design.n": 50, "design.beta": [[1, 1, 1, 1, 0.2]], "estimator": ["ols", without_last]}
PROBLEMS = {
    "n": exact(SIZES | {"solve.value": 0.1}, 0.04, lambda n: ols_risk(n) - 0.1, 10, 1000),
    "sigma": exact(NOISE | {"design.n": 30, "solve.value": 1}, 0.04, lambda sigma: ols_risk(30, sigma) - 1, 0.1, 10),
    "crossing": exact(NOISE | TWO, 0.15, full_less_short, 0.1, 10),
    "median": Known(SIZES | {"solve.measure": "risk_median", "solve.value": ols_median_risk(60.5)}, 0.08, 60.5),
}


def solved(study):
    """The search, its first solution, and the fits that the store would hold."""
    search, shelf = plan_search(study, Library()), Shelf()
    plan = solved_plan(search, shelf, lambda _, new: shelf.fill(new, search.resources))
    return search, plan.solutions[0], sum(setting.reps for setting, _ in plan.cells())


def check_coverage(name):
    known = PROBLEMS[name]
    found = [solved(known.study | {"solve.tolerance": known.tolerance, "seed": seed})[1] for seed in range(SEEDS)]
    covered = np.mean([one.status == "found" and one.low <= known.root <= one.high for one in found])
    print(f"{name}: {covered:.1%} of {SEEDS} intervals hold {known.root:.4g}", flush=True)
    return covered >= 0.92


def coarsest_grid(known, span):
    """The fewest log-spaced points whose chords misplace the exact root by at most a quarter of the tolerance.

    That is wherever the root falls between two of them, since whoever lays out a grid does not know it.
    """
    size, (low, high) = 3, np.log([span.low, span.high])
    while chord_error(known, (high - low) / (size - 1)) > span.tolerance / 4:
        size += 1
    return [span.point(place) for place in np.linspace(low, high, size)]


def chord_error(known, step):
    """The most by which a chord this long misplaces the root's logarithm."""
    errors = []
    for share in np.linspace(0.1, 0.9, 9):
        before, after = (known.curve(known.root * math.exp(step * side)) for side in (-share, 1 - share))
        errors.append(abs(before / (before - after) - share) * step)
    return max(errors)


def grid_reps(search, span, grid, solution):
    """The replications at which the grid's interval is as wide as the solution's.

    Only the four points nearest the root bear on it, so only they are fitted. That is done at the solution's
    replications, which are then scaled by the square of the ratio of the widths.
    """
    [problem], question = search.problems, search.question
    at = next(index for index, (a, b) in enumerate(pairwise(grid)) if a <= solution.value < b)
    settings = {x: problem.at(x, solution.reps) for x in grid[at - 1 : at + 3]}
    shelf = Shelf().fill(settings.values(), search.resources)
    points = {x: gap_at(shelf, setting, question) for x, setting in settings.items()}
    line = crossing(span, points, int(np.sign(points[max(points)].mean)))
    return solution.reps * ((span.value(line.high) - span.value(line.low)) / (solution.high - solution.low)) ** 2


def share_of_grid(name, tolerance):
    known, own, needed = PROBLEMS[name], [], []
    for seed in range(GRID_SEEDS):
        search, solution, fits = solved(known.study | {"solve.tolerance": tolerance, "seed": seed})
        question = search.question
        span = Range(question.low, question.high, search.is_whole, question.tolerance)
        grid = coarsest_grid(known, span)
        own.append(fits)
        needed.append(len(grid) * len(search.problems[0].methods) * grid_reps(search, span, grid, solution))
    share = sum(own) / sum(needed)
    print(
        f"{name} to {tolerance:.0%}: {np.mean(own):,.0f} fits against {np.mean(needed):,.0f} on {len(grid)} points, "
        f"which is {share:.1%} (by seed, {', '.join(f'{a / b:.1%}' for a, b in zip(own, needed, strict=True))})",
        flush=True,
    )
    return share


def check_grid(name):
    """The target is for the default tolerance. At a loose one, the scan is much of the cost."""
    share_of_grid(name, 0.1)
    return share_of_grid(name, 0.02) <= 1 / 5


if __name__ == "__main__":
    checks = {f"coverage:{name}": check_coverage for name in PROBLEMS}
    checks |= {f"grid:{name}": check_grid for name, known in PROBLEMS.items() if known.curve}
    missed = [word for word in sys.argv[1:] or checks if not checks[word](word.partition(":")[2])]
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
