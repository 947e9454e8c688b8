"""Paired differences between each method and a reference, setting by setting."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.planning.overrides import parse_overrides
from shrinklab.bench.planning.plan import Plan, describe, matches
from shrinklab.bench.store.store import Store

from .statistics import margin, mean_of, paired
from .summary import CellSummary

COLUMNS = ["row", "reference_row", "pairs", "difference", "se", "low", "high"]


def selector(words: list[str], plan_keys: set[str]) -> dict[str, Any]:
    """`key=value` words as what a cell's keys must be."""
    wanted = {}
    for key, axis in parse_overrides(words).items():
        if key not in plan_keys:
            raise unknown("key", key, plan_keys)
        if len(axis.values) != 1:
            raise InputError(f"{key} takes one value here.")
        wanted[key] = axis.values[0]
    return wanted


def reference_from(text: str, plan: Plan) -> dict[str, Any]:
    """`lasso`, `lasso/cv`, a method's label, or `key=value` words."""
    cells = [setting.keys(cell) for setting, cell in plan.cells()]
    if "=" in text and not any(keys.get("method") == text for keys in cells):
        return selector(text.split(), {key for keys in cells for key in keys})
    named: dict[str, dict[str, Any]] = {}
    for keys in cells:
        named[keys["estimator"]] = {"estimator": keys["estimator"]}
        named[f"{keys['estimator']}/{keys['criterion']}"] = {key: keys[key] for key in ("estimator", "criterion")}
        named |= {keys["method"]: {"method": keys["method"]}} if "method" in keys else {}
    if text not in named:
        raise unknown("reference method", text, named)
    return named[text]


def differences(
    plan: Plan, summaries: list[CellSummary], store: Store, measure: str, reference: Mapping[str, Any] | None, sign: int
) -> pd.DataFrame:
    """Method minus reference. With no reference, each setting's best; `sign` is +1 where higher is better."""
    rows, first = [], 0
    for setting in plan.settings:
        numbers = range(first, first := first + len(setting.cells))
        having = [row for row in numbers if measure in summaries[row].estimates]
        keys = {row: setting.keys(summaries[row].cell) for row in having}
        if reference is None:
            references = sorted(having, key=lambda row: -sign * summaries[row].estimates[measure].mean)[:1]
        else:
            references = [row for row in having if matches(keys[row], reference)]
        if len(references) > 1:
            options = "; ".join(describe(keys[row], plan.swept) for row in references[:4])
            raise InputError(
                f"The reference matches several methods ({options}). "
                "Narrow it, as in lasso/cv or 'estimator=lasso criterion.lam=1'."
            )
        for chosen in references:
            base = store.read(summaries[chosen].cell.key).first(setting.reps).succeeded
            for row in (row for row in having if row != chosen):
                own, other = paired(store.read(summaries[row].cell.key).first(setting.reps).succeeded, base, measure)
                gap = mean_of(own - other, setting.test_train_ratio)
                rows.append((row, chosen, gap.count, gap.mean, gap.se, gap.mean - margin(gap), gap.mean + margin(gap)))
    if not rows:
        raise InputError(f"Nothing to compare: no design has both the reference and another method with {measure}.")
    return pd.DataFrame(rows, columns=COLUMNS)
