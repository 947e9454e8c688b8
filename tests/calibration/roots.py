"""How often the interval of `solve` holds a root that is known in closed form. Run it with tests/ on the path."""

import numpy as np
from scipy.optimize import brentq
from support import Shelf

from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.questions import plan_search
from shrinklab.bench.solving import solved_plan

SEEDS = 200
OLS = "design=independent design.p=5 estimator=ols solve.measure=risk solve.tolerance=0.04"


def ols_risk(n, sigma=1.0, p=5):
    """From the mean of the inverse Wishart."""
    return sigma**2 * ((1 + 1 / n) * (n - 2) / (n - p - 2) - 1)


PROBLEMS = {
    "n": (f"{OLS} design.n=interval(10,1000) solve.value=0.1", brentq(lambda n: ols_risk(n) - 0.1, 10, 1000)),
    "sigma": (f"{OLS} design.n=30 design.sigma=interval(0.1,10) solve.value=1", ols_risk(30) ** -0.5),
}


def solution(words, seed):
    search, shelf = plan_search([*words.split(), f"seed={seed}"], Library()), Shelf()
    return solved_plan(search, shelf, lambda _, new: shelf.fill(new, search.resources)).solutions[0]


if __name__ == "__main__":
    for name, (words, true) in PROBLEMS.items():
        found = [solution(words, seed) for seed in range(SEEDS)]
        covered = np.mean([one.status == "found" and one.low <= true <= one.high for one in found])
        print(f"{name}: {covered:.1%} of {SEEDS} intervals hold {true:.4g}", flush=True)
        assert covered >= 0.92
