"""Running until a standard error is small enough."""

from dataclasses import replace

from shrinklab.bench.planning.plan import Plan, Precision, Setting
from shrinklab.bench.store.store import Store

from .cell_results import read_cell
from .estimates import estimates


def worst_se(setting: Setting, store: Store, measure: str) -> float | None:
    """The largest SE among a setting's cells."""
    found = (estimates(read_cell(store, setting, cell), [measure]).get(measure) for cell in setting.cells)
    return max((estimate.se for estimate in found if estimate and estimate.units > 1), default=None)


def next_checkpoint(precision: Precision | None, store: Store, setting: Setting) -> int | None:
    """Twice the replications, for all the setting's methods alike, or None to stop.

    A sample whose SE is small by chance tends to have a wrong mean too. To stop at the first small SE would pick such
    samples out, so the first half of the replications must have met the target already.
    """
    if precision is None or setting.reps >= precision.max_reps:
        return None
    se = worst_se(setting, store, precision.measure)
    if se is None or _floor(se, setting) > precision.se:
        return None
    if se <= precision.se:
        halfway = worst_se(replace(setting, reps=setting.reps // 2), store, precision.measure)
        if setting.test_train_ratio or (halfway is not None and halfway <= precision.se):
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
