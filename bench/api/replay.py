"""Finding one stored fit, and making it again in this process."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from threadpoolctl import threadpool_limits

from shrinklab.bench import workflow
from shrinklab.bench.analysis.cell_results import CellResults, read_cell
from shrinklab.bench.analysis.references import selector
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.housekeeping.trust import check_replayable
from shrinklab.bench.planning.building import build_design
from shrinklab.bench.planning.expansion import context_of
from shrinklab.bench.planning.interpolation import resolved, secrets
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.plan import STREAMS, Cell, Keys, Plan, Setting, matches
from shrinklab.bench.planning.plugins import forget, gather, serve
from shrinklab.bench.planning.r_scripts import RScript, is_r
from shrinklab.bench.planning.specs import blaming, targets_in
from shrinklab.bench.planning.words import picking, word
from shrinklab.bench.replication.prepared import PreparedSetting
from shrinklab.bench.replication.replication import Replication
from shrinklab.bench.replication.trial import Trial
from shrinklab.bench.store.records import SUCCEEDED
from shrinklab.bench.store.store import Store


def replay(
    name: str | None = None,
    out: Path | str = "results",
    *,
    where: Mapping[str, object] | None = None,
    cell: str | None = None,
    rep: int | None = None,
    conf: Path | str | None = None,
) -> Trial:
    """Make one fit again, here, as `shrinklab replay` does. If it fails, its exception is raised, for a debugger.

    A fit that needs an object given to `run` can be replayed only in the process that made that call.

    Parameters
    ----------
    name : str, optional
        A sweep's name or a plan's id; by default the latest run.
    out : path
        The output folder.
    where : mapping, optional
        Keys and values that pick out the cell.
    cell : str, optional
        The start of the cell's key, instead.
    rep : int, optional
        From 0; by default the first replication that failed, or else 0.
    conf : path, optional
        Your config folder.

    Returns
    -------
    Trial
        What a measure is given: `X`, `y`, `beta`, `coef`, `fit`, `tuning` and `choice`.

    Examples
    --------
    >>> from shrinklab.bench import replay, run
    >>> _ = run("design=independent estimator=ols,lasso criterion=bic reps=20")
    >>> trial = replay("sweep", where={"estimator": "lasso"}, rep=3)
    >>> trial.X.shape, trial.coef.shape
    ((100, 20), (20,))
    """
    store, words = Store(out, say), [shlex.split(word(key, value))[0] for key, value in (where or {}).items()]
    plan, setting, chosen = pick(store, name, words, cell)
    _, rep = stored_replication(store, plan, setting, chosen, rep)
    try:
        with threadpool_limits(1):
            replication = Replication(rebuilt(setting, chosen, Library(conf)), rep)
            replication.score(chosen)
            for part in setting.measures:
                replication.added_measure(chosen, part)
            return replication.trial(chosen)
    finally:
        forget()


def stored_replication(
    store: Store, plan: Plan, setting: Setting, cell: Cell, rep: int | None
) -> tuple[CellResults, int]:
    """A cell's results, and the replication asked for: by default the first that failed."""
    if setting.streams != STREAMS:
        raise InputError(
            f"'{plan.name}' was run by an earlier release, which drew other data. Run it again to replay its fits."
        )
    check_replayable(store, setting, cell)
    results = read_cell(store, setting, cell)
    records = results.records
    failed = [*records["rep"][~records.has_status(SUCCEEDED)], *(one.rep for one in results.failed_measures.values())]
    rep = rep if rep is not None else int(failed[0]) if failed else 0
    if not 0 <= rep < setting.reps:
        raise InputError(f"--rep {rep} is not valid: it should be from 0 to {setting.reps - 1}.")
    return results, rep


def pick(store: Store, name: str | None, words: list[str], key: str | None) -> tuple[Plan, Setting, Cell]:
    latest = workflow.find(store, name).plan
    earlier = reversed(store.plan_ids(latest.name)) if key else ()
    for stored in (latest, *(workflow.find(store, plan_id).plan for plan_id in earlier if store.read_plan(plan_id))):
        cells = [(plan, setting, cell) for plan in stored.sweeps.values() for setting, cell in plan.cells()]
        wanted = selector(words, {key for _, setting, cell in cells for key in setting.keys(cell)})
        found = {c.key: (p, s, c) for p, s, c in cells if c.key.startswith(key or "") and matches(s.keys(c), wanted)}
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            lines = [f"\n  {picking(*one, found.values())}" for one in list(found.values())[:20]]
            raise InputError(f"{len(found)} cells of '{latest.name}' match. Add the keys of one:{''.join(lines)}")
    raise InputError(f"No cell of '{latest.name}' matches. `shrinklab report` shows its cells.")


def rebuilt(setting: Setting, cell: Cell, library: Library) -> PreparedSetting:
    """From the stored keys and today's code."""
    values: Keys = {}
    context = context_of(setting.design, setting.shape, setting.seed)
    with blaming("The cell cannot be rebuilt from here", secrets_of(setting, cell)):
        for group, part in (*setting.parts(cell).items(), *(("measure", part) for part in setting.measures)):
            values[part.digest] = resolved(group, part.keys, context)
            context.setdefault(group, values[part.digest])
            if is_r(part.target):
                spelt = [key for layer in library.layers(group, part.name) for key in layer if key != "r"]
                values[part.digest] = RScript(part.target, library.roots, spelt).bound(values[part.digest])
            else:
                serve(gather([part.target, *targets_in(part.keys)], library.roots)[0])
        return PreparedSetting(setting, build_design(setting.design.target, values[setting.design.digest]), values)


def secrets_of(setting: Setting, cell: Cell) -> set[str]:
    return secrets([setting.keys(cell), *(part.keys for part in setting.measures)])
