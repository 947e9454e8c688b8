"""Judging a claim in this process, on simulated or made-up replications."""

import numpy as np
import yaml
from support import Shelf, write

from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.judge import judge
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.library import Library
from shrinklab.bench.store.records import Records


def planned(name, *overrides, conf=None):
    try:
        plan, resources = plan_book([name, *overrides], Library(conf), DEFAULT_BOOK)
    finally:
        plugins.forget()
    return plan.claims[0], resources


def own_claim(folder, **content):
    text = yaml.safe_dump({"statement": "So it is."} | content, sort_keys=False)
    write(folder, {"conf/claim/mine.yaml": text})
    return planned("mine", conf=folder / "conf")


def simulated(claim, resources):
    return judge(claim.claim, claim.plan, Shelf().fill(claim.plan.settings, resources))


def made_up(claim, columns):
    """`columns(keys)` gives a cell's measures, and its statuses if they are not all ok."""
    shelf = Shelf()
    for setting, cell in claim.plan.cells():
        given = {"status": ["ok"] * setting.reps} | columns(setting.keys(cell))
        rows = [{name: values[rep] for name, values in given.items()} | {"rep": rep} for rep in range(setting.reps)]
        shelf[cell.key] = Records.of(rows)
    return judge(claim.claim, claim.plan, shelf)


def around(mean, se, count=26):
    """Alternating values with exactly this mean and standard error."""
    return mean + se * np.sqrt(count - 1) * (-1.0) ** np.arange(count)
