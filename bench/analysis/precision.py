"""Running until a standard error is small enough."""

from dataclasses import replace

from shrinklab.bench.planning.plan import Plan, Precision, Setting
from shrinklab.bench.store.store import Store

from .statistics import estimates, is_rate, terms, wilson

_Z = 1.96


def worst_se(setting: Setting, store: Store, measure: str) -> float | None:
    """The largest SE among a setting's cells. A rate's is its Wilson half-width over z, which is never zero."""
    errors = []
    for cell in setting.cells:
        records = store.read(cell.key, setting.reps)
        estimate = estimates(records, setting.test_train_ratio).get(measure)
        if estimate is not None and estimate.count > 1:
            errors.append(estimate.se)
            if is_rate(terms(records, measure)):
                low, high = wilson(estimate.mean, estimate.count, _Z)
                errors.append((high - low) / (2 * _Z))
    return max(errors, default=None)


def next_checkpoint(precision: Precision | None, store: Store, setting: Setting) -> int | None:
    """Twice the replications, for all the setting's methods alike, or None to stop."""
    if precision is None or setting.reps >= precision.max_reps:
        return None
    se = worst_se(setting, store, precision.measure)
    if se is None or se <= precision.se or _floor(se, setting) > precision.se:
        return None
    return min(2 * setting.reps, precision.max_reps)


def _floor(se: float, setting: Setting) -> float:
    """The SE that endless splits of a table would leave."""
    return se * (setting.test_train_ratio / (setting.test_train_ratio + 1 / setting.reps)) ** 0.5


def as_finished(plan: Plan, settings: tuple[Setting, ...], store: Store) -> Plan:
    """The plan with the counts at which its settings stopped, and a note of how that went."""
    assert plan.precision
    return replace(plan, settings=settings, notes=(*plan.notes, _outcome(plan.precision, store, settings)))


def _outcome(precision: Precision, store: Store, settings: tuple[Setting, ...]) -> str:
    errors = [se for setting in settings if (se := worst_se(setting, store, precision.measure)) is not None]
    target = f"The target SE of {precision.se:g} for {precision.measure}"
    if not errors:
        return f"{target} had no effect: no cell has that measure."
    if missed := sum(not se <= precision.se for se in errors):
        splits = any(setting.test_train_ratio for setting in settings)
        why = " More splits of a table cannot make up for its size." if splits else ""
        return (
            f"{target} was not reached on {missed} of {len(errors)} designs within the cap of {precision.max_reps:,} "
            f"replications; the largest SE is {max(errors):.2g}.{why}"
        )
    return f"{target} was reached, by doubling each design's replications as needed."
