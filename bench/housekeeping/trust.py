"""A merged plan names code and gives its arguments. Neither is run on a stranger's word."""

from shrinklab.bench import workflow
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.interpolation import interpolates
from shrinklab.bench.planning.library import BUILT_IN
from shrinklab.bench.planning.plan import Cell, Part, Setting
from shrinklab.bench.planning.reading import read_yaml
from shrinklab.bench.planning.specs import targets_in
from shrinklab.bench.store.store import Store


def check_replayable(store: Store, setting: Setting, cell: Cell) -> None:
    """Refuse a cell unless it is made of shrinklab's own options, or is in a plan that was run in this folder."""
    parts = _parts(setting, cell)
    if all(_is_harmless(group, part) for group, part in parts):
        return
    for history in reversed(store.histories()):
        for plan_id in reversed(history.plans):
            is_ours = not history.about.get(plan_id, {}).get("merged")
            if is_ours and cell.key.encode() in (store.read_plan(plan_id) or b""):
                cells = (pair for sweep in workflow.find(store, plan_id).plan.sweeps.values() for pair in sweep.cells())
                if any(repr(_parts(*pair)) == repr(parts) for pair in cells):  # NaN is not equal to itself
                    return
    group, part = next(pair for pair in parts if not _is_harmless(*pair))
    raise InputError(
        f"This cell was merged from elsewhere, and its {group} {part.name!r} runs code or reads variables that its "
        "plan names. To replay it, first run the study's command here, which `shrinklab report --list` shows."
    )


def _parts(setting: Setting, cell: Cell) -> list[tuple[str, Part]]:
    return [*setting.parts(cell).items(), *(("measure", part) for part in setting.measures)]


def _is_harmless(group: str, part: Part) -> bool:
    """Being under `shrinklab.` is not enough: any module can be reached through one that imports it."""
    shipped = {read_yaml(path).get("_target_") for path in (BUILT_IN / group).glob("*.yaml")}
    return part.target in shipped and not list(targets_in(part.keys)) and not interpolates(part.keys)
