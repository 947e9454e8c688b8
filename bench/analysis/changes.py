"""Why cells that were computed under a name are being computed again."""

from collections.abc import Iterable, Iterator, Mapping

from shrinklab.bench.common.versions import computing_code
from shrinklab.bench.planning.plan import Cell, Part, Plan, Setting, describe, shown
from shrinklab.bench.store.store import Store

_MOST_REASONS = 6


def explain_changes(
    sweeps: Mapping[str, Plan], earlier: Mapping[str, Plan], inputs: Mapping[str, list[str]], store: Store
) -> str:
    """A sentence, or none. `inputs` has what has changed of the files and variables that each module reads."""
    reasons: dict[str, None] = {}
    count = 0
    for claim, plan in sweeps.items():
        if (before := earlier.get(claim)) is None:
            continue
        swept = tuple(dict.fromkeys([*plan.swept, *before.swept]))
        then = {describe(setting.keys(cell), swept): (setting, cell) for setting, cell in before.cells()}
        for setting, cell in plan.cells():
            if old := then.get(describe(setting.keys(cell), swept)):
                found = list(_reasons(setting, cell, *old, plan, before, inputs, store))
                reasons |= dict.fromkeys(found)
                count += bool(found)
    if not count:
        return ""
    listed = list(reasons)[:_MOST_REASONS] + (["and more"] if len(reasons) > _MOST_REASONS else [])
    return f"{count:,} {'cell is' if count == 1 else 'cells are'} computed again: {'; '.join(listed)}."


def _reasons(
    setting: Setting,
    cell: Cell,
    old_setting: Setting,
    old_cell: Cell,
    plan: Plan,
    before: Plan,
    inputs: Mapping[str, list[str]],
    store: Store,
) -> Iterator[str]:
    parts, old_parts = setting.parts(cell), old_setting.parts(old_cell)
    if not store.has(cell.key) and store.has(old_cell.key):
        for name in (name for name in computing_code() if plan.versions[name] != before.versions.get(name)):
            versions = f"{name} went from {before.versions.get(name)} to {plan.versions[name]}"
            yield "shrinklab's computing code has changed" if name == "code" else versions
        if setting.seed != old_setting.seed:
            yield f"seed was {old_setting.seed}"
        for group in parts.keys() & old_parts.keys():
            yield from _differences(group, parts[group], old_parts[group], inputs)
    old_measures = {part.name: part for part in old_setting.measures}
    for part, key in zip(setting.measures, cell.measure_keys, strict=True):
        if part.name in old_measures and not store.has(key):
            yield from _differences("measure", part, old_measures[part.name], inputs)


def _differences(group: str, part: Part, old: Part, inputs: Mapping[str, list[str]]) -> Iterable[str]:
    keys = [key for key in part.keys if key in old.keys and shown(part.keys[key]) != shown(old.keys[key])]
    names = [name for name in part.inputs if part.inputs[name] != old.inputs.get(name, part.inputs[name])]
    reasons = [f"{group}.{key} was {shown(old.keys[key])}" for key in keys]
    reasons += [f"the {name} has changed" for name in (*names, *(n for o in part.inputs for n in inputs.get(o, ())))]
    if not reasons and part.digest != old.digest:
        reasons.append(f"{group}={part.name} has other keys, code, data or values from the environment")
    return reasons
