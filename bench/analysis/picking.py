"""A plan cut down to the cells that a reader picks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.planning.plan import Keys, Plan, matches, shown


def picked(plan: Plan, wanted: Mapping[str, Sequence[object]]) -> Plan:
    """The cells that have one of each key's values, or to which the key does not apply, as a criterion to OLS."""
    cells = [setting.keys(cell) for setting, cell in plan.cells()]
    for key, values in wanted.items():
        if not (present := [shown(keys[key]) for keys in cells if key in keys]):
            raise unknown("key", key, plan.columns)
        for value in values:
            if not any(matches(keys, {key: value}) for keys in cells):
                choices = ", ".join(dict.fromkeys(present))
                raise InputError(f"'{plan.name}' has no cell with {key}={shown(value)}. Choices: {choices}.")

    def is_kept(keys: Keys) -> bool:
        applying = (key for key in wanted if key in keys and (key, keys[key]) != ("criterion", "none"))
        return all(any(matches(keys, {key: value}) for value in wanted[key]) for key in applying)

    cut = (replace(one, cells=tuple(cell for cell in one.cells if is_kept(one.keys(cell)))) for one in plan.settings)
    if not (settings := tuple(setting for setting in cut if setting.cells)):
        raise InputError(f"No cell of '{plan.name}' has all those values. `shrinklab report` shows its cells.")
    return replace(plan, settings=settings)
