"""How often the 95% intervals of small studies hold a long run's value.

    PYTHONPATH=tests python tests/calibration/intervals.py [STUDIES [REPS]]

prints a Markdown table, and exits with 1 if some interval is too narrow. Replications are independent, so one long run
cut into pieces gives both the studies and the value. On a table the unit is the table: each study draws a new one.

A study counts as right if its interval holds the value or is marked. A value is at a boundary if it is within two SEs
of the least or most that it can be, as with the bias² of least squares. No symmetric interval can be exact there.
"""

import contextlib
import math
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import stats
from support import computed, write

from shrinklab.bench.analysis.cell_results import read_cell
from shrinklab.bench.analysis.estimates import estimates, with_marks
from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.precision import next_checkpoint
from shrinklab.bench.analysis.statistics import Estimate
from shrinklab.bench.analysis.summary import summarise
from shrinklab.bench.measures import measure_named
from shrinklab.bench.planning.plan import Precision
from shrinklab.bench.planning.sweep import FIRST_CHECKPOINT
from shrinklab.bench.store.records import Records

LEAST, MOST = 0.92, 0.98
KINDS = ("Mean", "Bias²", "Variance", "Rate", "Count", "Boundary", "Methods", "Settings", "Ratio", "Star")
SMALL = "design.p=8 design.n=40,50"
TUNED = "estimator=ols,lasso,forward criterion=bic"
CLASSES = "design.p=3 design.n=80,100"

FAMILIES = {
    "Gaussian regression": f"design=collinear design.rho=0.6 {SMALL} {TUNED}",
    "Fixed X": f"design=collinear design.rho=0.6 design.fixed_x=true {SMALL} {TUNED}",
    "p > n": "design=wide design.n=20,24 design.p=30 estimator=lasso,ridge criterion=fixed criterion.lam=10",
    "p close to n": "design=independent design.n=21,26 design.p=17 estimator=ols,ridge criterion=fixed criterion.lam=5",
    "t noise, ν = 8": f"design=independent design.noise=t design.nu=8 {SMALL} estimator=ols,lasso criterion=bic",
    "t noise, ν = 3": f"design=independent design.noise=t design.nu=3 {SMALL} estimator=ols,lasso criterion=bic",
    "Gaussian classes": f"design=gaussian_classes {CLASSES} estimator=lda,logistic_mle",
    "Unequal covariances": f"design=unequal_covariance {CLASSES} estimator=lda,qda",
    "Own design, curved": "design=curved design.n=250,300 estimator=ols,lasso criterion=bic",
    "Own design, a truth for each draw": "design=changing design.n=250,300 estimator=ols,lasso criterion=bic",
    "Own design, no truth": "design=bare design.n=250,300 estimator=ols,lasso criterion=bic",
}
TABLES = {"Table, regression": "estimator=ols,lasso criterion=bic", "Table, classes": "estimator=lda,qda"}
DESIGNS = """
import numpy as np
from shrinklab.simulations import Data

def curved(rng, n=100):
    X = rng.normal(size=(n, 4))
    signal = X[:, 0] + 0.3 * X[:, 1] ** 2
    return Data(X, signal + 3 * rng.normal(size=n), signal=signal)

def changing(rng, n=100):
    X, beta = rng.normal(size=(n, 4)), rng.normal(size=4) * [1, 1, 0, 0]
    return Data(X, X @ beta + 3 * rng.normal(size=n), beta=beta)

def bare(rng, n=100):
    data = curved(rng, n)
    return data.X, data.y
"""


@dataclass(frozen=True)
class Coverage:
    """Of one interval, over the studies."""

    kind: str
    what: str
    studies: int
    right: float
    marked: float

    @property
    def is_too_narrow(self):
        """Below the band by more than chance allows among some hundreds of intervals."""
        return stats.binom.cdf(round(self.right * self.studies), self.studies, LEAST) < 0.001


class Piece:
    """A stretch of a long run, as a store of its own."""

    def __init__(self, shelf, start):
        self.shelf, self.start = shelf, start

    def read(self, key, reps):
        columns = {name: column[self.start : self.start + reps] for name, column in self.shelf[key].columns.items()}
        return Records(columns | {"rep": columns["rep"] - self.start})


def intervals(settings, store):
    """Every estimate and comparison of a study, by kind and name."""
    found = {}
    cells = [read_cell(store, setting, cell) for setting in settings for cell in setting.cells]
    for cell in cells:
        for name, estimate in estimates(cell).items():
            if name not in ("seconds", "bayes_error", "lam", "capped", "path_end"):
                found[kind_of(name), f"{name} of {named(cell)}"] = estimate
    for first, second in combinations(cells, 2):
        same_setting = first.setting is second.setting
        if not same_setting and first.cell.estimator.name != second.cell.estimator.name:
            continue
        for name in {"risk", "test_mse", "accuracy", "log_loss", "variance"} & {*first.sources} & {*second.sources}:
            pairs, sides = Pairs.of(first, second, name), [(first, name), (second, name)]
            what = f"{name} of {named(first)} and {named(second)}"
            found["Methods" if same_setting else "Settings", what] = with_marks(pairs.difference(), sides)
            found["Ratio", what] = with_marks(pairs.ratio(), sides)
    return found


def named(cell):
    return f"{cell.cell.estimator.name} (n = {cell.setting.shape[0]})"


def kind_of(name):
    measure = measure_named(name)
    kinds = {"bias2": "Bias²", "variance": "Variance", "count": "Count"}
    return "Rate" if measure.is_share else kinds.get(measure.se, "Mean")


def tally(studies, values):
    """`studies` has each study's intervals, and `values` what they should hold."""
    for (kind, what), value in values.items():
        found = [study[kind, what] for study in studies if (kind, what) in study]
        se = np.median([one.se for one in found])
        if not se > 1e-12:
            continue
        right = np.mean([bool(one.mark) or abs(one.mean - value) <= one.margin for one in found])
        room = min(value, 1 - value) if kind == "Rate" else value
        if kind == "Count":
            room = min(abs(value - round(value)), value) if se < 0.03 else value
        at_boundary = kind in ("Bias²", "Rate", "Count") and room < 2 * se
        marked = np.mean([bool(one.mark) for one in found])
        yield Coverage("Boundary" if at_boundary else kind, what, len(found), right, marked)


def stars(studies, values):
    """How often the best method keeps its star, or is marked. Both have an entry for each setting and method."""
    for place, cells in enumerate(values):
        for name in {"risk", "test_mse", "accuracy", "log_loss"}.intersection(*cells):
            best = int(np.argmax([measure_named(name).better * cell[name] for cell in cells]))
            marked = [bool(study[place][best].estimates[name].mark) for study in studies]
            right = [mark or name in study[place][best].tied for mark, study in zip(marked, studies, strict=True)]
            yield Coverage("Star", f"{name} in setting {place}", len(studies), np.mean(right), np.mean(marked))


@contextlib.contextmanager
def own_designs():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        names = ("curved", "changing", "bare")
        configs = {f"conf/design/{name}.yaml": f"_target_: designs.{name}" for name in names}
        write(Path(folder), {"designs.py": DESIGNS} | configs)
        yield


def of_a_family(words, studies, reps):
    with own_designs():
        plan, shelf = computed(*words.split(), f"reps={studies * reps}")
    values = {key: estimate.mean for key, estimate in intervals(plan.settings, shelf).items()}
    small, pieces = [replace(s, reps=reps) for s in plan.settings], [Piece(shelf, i * reps) for i in range(studies)]
    means = [
        [{n: e.mean for n, e in estimates(read_cell(shelf, s, c)).items()} for c in s.cells] for s in plan.settings
    ]
    return [
        *tally([intervals(small, piece) for piece in pieces], values),
        *stars([[summarise(setting, piece) for setting in small] for piece in pieces], means),
    ]


def of_tables(words, studies, reps):
    """The value of a test score is its mean over all the tables. A model's size describes one table alone."""
    found, summaries = [], []
    with own_designs():
        for seed in range(studies):
            rng = np.random.default_rng(seed)
            X = rng.normal(size=(200, 5))
            y = X[:, 0] + X[:, 1] / 2 + rng.normal(size=200)
            pd.DataFrame(X, columns=list("abcde")).assign(y=y > 0 if "lda" in words else y).to_csv("t.csv", index=False)
            table = ["design=table", "design.path=t.csv", "design.target=y", f"reps={reps}", f"seed={seed}"]
            plan, shelf = computed(*table, *words.split())
            found.append(intervals(plan.settings, shelf))
            summaries.append([summarise(plan.settings[0], shelf)])
    values = {key: np.mean([study[key].mean for study in found]) for key in found[0] if key[0] != "Count"}
    means = [pd.DataFrame([s[0][i].numbers for s in summaries]).mean().to_dict() for i in range(len(summaries[0][0]))]
    return [*tally(found, values), *stars(summaries, [means])]


def of_stopping(studies):
    """A skewed risk, with a target that is met at about the first checkpoint, where stopping selects most."""
    longest = 4 * FIRST_CHECKPOINT
    plan, shelf = computed(
        "design=independent", "design.n=20", "design.p=1", "estimator=ols", f"reps={studies * longest}"
    )
    [(setting, cell)] = plan.cells()
    whole: Estimate = estimates(read_cell(shelf, setting, cell))["risk"]
    found = [{} for _ in range(studies)]
    for needed in (FIRST_CHECKPOINT // 2, FIRST_CHECKPOINT, 2 * FIRST_CHECKPOINT):
        precision = Precision("risk", whole.se * math.sqrt(whole.count / needed), longest)
        for index, study in enumerate(found):
            piece, reached = Piece(shelf, index * longest), replace(setting, reps=FIRST_CHECKPOINT)
            while reps := next_checkpoint(precision, piece, reached):
                reached = replace(reached, reps=reps)
            study["Mean", f"risk, met at {needed}"] = estimates(read_cell(piece, reached, cell))["risk"]
    return list(tally(found, dict.fromkeys(found[0], whole.mean)))


def table_row(family, found):
    """For each kind the mean share of studies that are right, and the share marked if it is 5% or more."""
    by_kind = defaultdict(list)
    for one in found:
        by_kind[one.kind].append((one.right, one.marked))
    cells = []
    for kind in KINDS:
        right, marked = np.mean(by_kind[kind], axis=0) if by_kind[kind] else (None, 0)
        cells.append(
            "–" if right is None else f"{100 * right:.1f}" + (f" ({100 * marked:.0f}‡)" if marked >= 0.05 else "")
        )
    return f"| {family} | {' | '.join(cells)} |"


def main(studies=400, reps=100):
    jobs = {
        name: delayed(of_a_family)(f"{words} seed={seed}", studies, reps)
        for seed, (name, words) in enumerate(FAMILIES.items())
    }
    jobs |= {name: delayed(of_tables)(words, studies, reps) for name, words in TABLES.items()}
    jobs["Stopping at a precision"] = delayed(of_stopping)(studies)
    print(f"| Design | {' | '.join(KINDS)} |\n|---|{'---|' * len(KINDS)}")
    every = []
    for family, found in zip(jobs, Parallel(n_jobs=-1, return_as="generator")(jobs.values()), strict=True):
        print(table_row(family, found), flush=True)
        every += [(family, one) for one in found if one.kind != "Star" or one.right < MOST]
    below = [(family, one) for family, one in every if one.right < LEAST]
    above = [(family, one) for family, one in every if one.right - one.marked > MOST and one.kind != "Boundary"]
    print(f"\nOf {len(every)} intervals, {len(below)} are below {LEAST:.0%} and {len(above)} above {MOST:.0%}:\n")
    for family, one in below + above:
        print(f"- {family}, {one.kind}: {one.what}, {one.right:.1%}{' (too narrow)' * bool(one.is_too_narrow)}")
    return int(any(one.is_too_narrow for _, one in every))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
