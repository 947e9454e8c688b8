"""How often the 95% intervals of `measure=coefficients` hold the long run's value. Run it with tests/ on the path."""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
from support import simulate

from shrinklab.bench.analysis.coefficients import summarise_coefficients
from shrinklab.bench.store.records import Records

SWEEPS = {
    "OLS": "design=collinear design.n=50 design.p=10 estimator=ols",
    "OLS, t noise": "design=collinear design.n=50 design.p=10 design.noise=t design.nu=6 estimator=ols",
    "Lasso": "design=independent design.n=50 design.p=10 design.beta=[1,0.4,0.15] estimator=lasso criterion=bic",
    "Forward": "design=independent design.n=50 design.p=10 design.beta=[1,0.4,0.15] estimator=forward criterion=bic",
    "Logistic MLE": "design=logistic_model design.n=200 design.p=6 design.s=3 estimator=logistic_mle",
}


def rates(words, studies, reps):
    """For each number: the share of unmarked intervals that hold, and the share that is marked.

    `normal_theory` is the empirical SE with Morris's formula alone, wherever ours is unmarked.
    """
    [(_, long)] = simulate(*words.split(), "measure=coefficients", f"reps={studies * reps}")
    targets, held, marked = summarise_coefficients(long.results), defaultdict(list), defaultdict(list)
    for rows in np.arange(studies * reps).reshape(studies, reps):
        study = replace(long.results, records=Records(long.take(rows).columns))
        for found, target in zip(summarise_coefficients(study), targets, strict=True):
            for name in found.estimates.keys() - {"truth"}:
                one = found.estimates[name]
                gap = abs(one.mean - target.estimates[name].mean)
                marked[name].append(bool(one.mark))
                held[name] += [] if one.mark else [gap <= one.margin]
                if name == "empirical_se" and not one.mark:
                    held["normal_theory"].append(gap <= replace(one, se=one.mean / (2 * reps - 2) ** 0.5).margin)
    return {name: (np.mean(held[name]), np.mean(marked.get(name, 0))) for name in sorted(held)}


if __name__ == "__main__":
    studies, reps = map(int, sys.argv[1:] or (200, 100))
    for title, words in SWEEPS.items():
        found = rates(words, studies, reps)
        print(title, *(f"{name} {100 * a:.1f} ({100 * b:.0f}‡)" for name, (a, b) in found.items()), sep=" | ")
