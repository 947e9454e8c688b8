"""Paired differences between each method and a reference, setting by setting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.measures import in_order, measure_named
from shrinklab.bench.planning.overrides import parse_overrides
from shrinklab.bench.planning.plan import Keys, Plan, describe, matches
from shrinklab.bench.store.plans import Stored
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.measure import main_measures
from shrinklab.reports.model.results import GROUPS, SweepResults

from .pairs import Pairs
from .results import sweep_results
from .statistics import margin
from .summary import CellSummary, best_of, summarise_plan


@dataclass(frozen=True)
class Comparison:
    """Each method less its reference, on one measure."""

    results: SweepResults
    measure: str
    differences: pd.DataFrame
    """`row` and `reference_row` of the summary, `pairs`, `difference`, `se`, and `low` and `high` at 95%."""

    def tidy(self) -> pd.DataFrame:
        """With each cell's keys in place of its row number."""
        summary, tied, rows = self.results.summary, self.results.tied, self.differences["row"].to_numpy()
        references = summary.loc[self.differences["reference_row"]]
        names = (references["estimator"] + "/" + references["criterion"]).str.removesuffix("/none").to_numpy()
        table = summary.loc[rows, [*GROUPS, *self.results.swept]].reset_index(drop=True)
        table = table.assign(
            reference=names, measure=self.measure, **self.differences.drop(columns=["row", "reference_row"])
        )
        return table.assign(tied_with_best=tied[self.measure].to_numpy()[rows]) if self.measure in tied else table


def comparisons(store: Store, stored: Stored[Plan], reference: str | None, measures: Sequence[str]) -> list[Comparison]:
    """By default against each setting's best, on the first main measure of each task."""
    plan = stored.plan
    summaries = summarise_plan(plan, store)
    results = sweep_results(plan, stored.id, summaries)
    if not measures:
        mains = {
            main_measures(map(measure_named, in_order(names))) for names in {tuple(s.estimates) for s in summaries}
        }
        leading = (next((name for name in main if measure_named(name).better), None) for main in mains)
        measures = in_order(filter(None, leading))
    if not measures:
        raise InputError(f"'{plan.name}' has no results to compare yet.")
    for measure in measures:
        if measure not in results.measures:
            raise unknown("measure", measure, results.measures)
    wanted = None if reference is None else _reference_from(reference, plan)
    return [Comparison(results, name, _differences(plan, summaries, store, name, wanted)) for name in measures]


def selector(words: list[str], plan_keys: set[str]) -> Keys:
    """`key=value` words as what a cell's keys must be."""
    wanted = {}
    for key, axis in parse_overrides(words).items():
        if key not in plan_keys:
            raise unknown("key", key, plan_keys)
        if len(axis.values) != 1:
            raise InputError(f"{key} takes one value here.")
        wanted[key] = axis.values[0]
    return wanted


def _reference_from(text: str, plan: Plan) -> Keys:
    """`lasso`, `lasso/cv`, a method's label, or `key=value` words."""
    cells = [setting.keys(cell) for setting, cell in plan.cells()]
    if "=" in text and not any(keys.get("method") == text for keys in cells):
        return selector(text.split(), {key for keys in cells for key in keys})
    named: dict[str, Keys] = {}
    for keys in cells:
        named[keys["estimator"]] = {"estimator": keys["estimator"]}
        named[f"{keys['estimator']}/{keys['criterion']}"] = {key: keys[key] for key in ("estimator", "criterion")}
        named |= {keys["method"]: {"method": keys["method"]}} if "method" in keys else {}
    if text not in named:
        raise unknown("reference method", text, named)
    return named[text]


def _differences(
    plan: Plan, summaries: Sequence[CellSummary], store: Store, measure: str, reference: Keys | None
) -> pd.DataFrame:
    found = []
    having = [row for row, summary in enumerate(summaries) if measure in summary.estimates]
    for setting, group in groupby(having, lambda row: summaries[row].setting):
        rows = list(group)
        if reference is None:
            references = [best_of(measure, summaries, rows)]
        else:
            references = [row for row in rows if matches(summaries[row].keys, reference)]
        if len(references) > 1:
            options = "; ".join(describe(summaries[row].keys, plan.swept) for row in references[:4])
            raise InputError(
                f"The reference matches several methods ({options}). "
                "Narrow it, as in lasso/cv or 'estimator=lasso criterion.lam=1'."
            )
        for chosen in references:
            base = store.read(summaries[chosen].cell.key, setting.reps).succeeded
            for row in (row for row in rows if row != chosen):
                records = store.read(summaries[row].cell.key, setting.reps).succeeded
                gap = Pairs.of(setting, records, base, measure).difference()
                interval = {"low": gap.mean - margin(gap), "high": gap.mean + margin(gap)}
                numbers = {"pairs": gap.count, "difference": gap.mean, "se": gap.se, **interval}
                found.append({"row": row, "reference_row": chosen, **numbers})
    if not found:
        raise InputError(f"Nothing to compare: no design has both the reference and another method with {measure}.")
    return pd.DataFrame(found)
