"""Which cell each cell is compared with: a method of its own setting, or the same method in another setting."""

from collections.abc import Sequence
from itertools import groupby

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.planning.overrides import parse_overrides
from shrinklab.bench.planning.plan import Keys, Plan, describe, matches, shown
from shrinklab.reports.model.results import is_setting

from .summary import CellSummary, best_of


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


def reference_from(text: str, plan: Plan) -> Keys:
    """`lasso`, `lasso/cv`, a method's or a case's label, a design's name, or `key=value` words."""
    cells = [setting.keys(cell) for setting, cell in plan.cells()]
    if "=" in text and not any(text in (keys.get("method"), keys.get("case")) for keys in cells):
        return selector(text.split(), {key for keys in cells for key in keys})
    named: dict[str, Keys] = {
        keys[key]: {key: keys[key]} for key in ("design", "case") for keys in cells if key in keys
    }
    for keys in cells:
        named[keys["estimator"]] = {"estimator": keys["estimator"]}
        named[f"{keys['estimator']}/{keys['criterion']}"] = {key: keys[key] for key in ("estimator", "criterion")}
        named |= {keys["method"]: {"method": keys["method"]}} if "method" in keys else {}
    if text not in named:
        raise unknown("reference", text, named)
    return named[text]


def references(
    plan: Plan, summaries: Sequence[CellSummary], rows: Sequence[int], measure: str, wanted: Keys | None
) -> dict[int, int]:
    """For each of the rows that has one, another row: by default the best of its setting."""
    found: dict[int, int] = {}
    keys = {row: summaries[row].keys for row in rows}
    candidates = [row for row in rows if wanted is not None and matches(keys[row], wanted)]
    if wanted is not None and any(map(is_setting, wanted)):
        for row in rows:
            if row not in candidates and (nearest := _nearest(row, candidates, keys, wanted, plan)):
                found[row] = _only(nearest, keys, plan)
        return found
    for _, group in groupby(rows, lambda row: id(summaries[row].setting)):
        setting = list(group)
        chosen = [best_of(measure, summaries, setting)] if wanted is None else [r for r in setting if r in candidates]
        if chosen:
            found |= {row: _only(chosen, keys, plan) for row in setting if [row] != chosen}
    return found


def _nearest(row: int, candidates: Sequence[int], keys: dict[int, Keys], wanted: Keys, plan: Plan) -> list[int]:
    """Those with the row's method, unless one is named, whose settings differ from the row's in the fewest keys."""

    def differing(other: int) -> list[str]:
        common = (key for key in plan.fields if key in keys[row] and key in keys[other] and key not in wanted)
        return [key for key in common if shown(keys[row][key]) != shown(keys[other][key])]

    names_a_method = not all(map(is_setting, wanted))
    differences = {other: differing(other) for other in candidates}
    distances = {
        other: sum(map(is_setting, fields))
        for other, fields in differences.items()
        if names_a_method or all(map(is_setting, fields))
    }
    least = min(distances.values(), default=0)
    return [other for other, distance in distances.items() if distance == least]


def _only(rows: Sequence[int], keys: dict[int, Keys], plan: Plan) -> int:
    if len(rows) > 1:
        options = "; ".join(describe(keys[row], plan.swept) for row in rows[:4])
        raise InputError(
            f"The reference matches several cells ({options}). "
            "Narrow it, as in lasso/cv or 'estimator=lasso criterion.lam=1'."
        )
    return rows[0]
