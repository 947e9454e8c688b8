"""`shrinklab replay`. The fit runs in this process, where a debugger can reach it."""

import faulthandler
import io
import traceback
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from shrinklab.bench import workflow
from shrinklab.bench.analysis.cell_results import read_cell
from shrinklab.bench.analysis.references import selector
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import write_atomically
from shrinklab.bench.common.secrets import scrubbed
from shrinklab.bench.execution.processes import use_one_thread
from shrinklab.bench.measures import BOOKKEEPING, in_order
from shrinklab.bench.planning.building import build_design
from shrinklab.bench.planning.expansion import context_of
from shrinklab.bench.planning.interpolation import resolved, secrets
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.plan import STREAMS, Cell, Keys, Plan, Setting, matches
from shrinklab.bench.planning.plugins import gather, serve
from shrinklab.bench.planning.r_scripts import RScript, is_r
from shrinklab.bench.planning.specs import blaming, targets_in
from shrinklab.bench.planning.words import picking
from shrinklab.bench.replication.prepared import PreparedSetting
from shrinklab.bench.replication.replication import Replication
from shrinklab.bench.store.records import SUCCEEDED, Records
from shrinklab.bench.store.store import Store
from shrinklab.reports.render.spreadsheet import frame_csv
from shrinklab.simulations.design import Data, Scores

_SUFFIXES = (".csv", ".parquet", ".npz")


def main(options: Namespace) -> int:
    if options.save and Path(options.save).suffix.lower() not in _SUFFIXES:
        raise InputError(f"--save {options.save} should end in one of {', '.join(_SUFFIXES)}.")
    store = Store(options.out, say)
    names = [word for word in options.words if "=" not in word or word in store.names()]
    if len(names) > 1:
        raise InputError(f"Give one name, not {len(names)}. Pick the cell with key=value words.")
    plan, setting, cell = _pick(
        store, names[0] if names else None, [w for w in options.words if w not in names], options.cell
    )
    if setting.streams != STREAMS:
        raise InputError(
            f"'{plan.name}' was run by an earlier release, which drew other data. Run it again to replay its fits."
        )
    results = read_cell(store, setting, cell)
    records = results.records
    failed = [*records["rep"][~records.has_status(SUCCEEDED)], *(one.rep for one in results.failed_measures.values())]
    rep = options.rep if options.rep is not None else int(failed[0]) if failed else 0
    if not 0 <= rep < setting.reps:
        raise InputError(f"--rep {rep} is not valid: it should be from 0 to {setting.reps - 1}.")

    use_one_thread()
    replication = Replication(_prepared(setting, cell, Library(options.conf)), rep)
    stored = records.take(records["rep"] == rep)
    print(f"Replication {rep} of {picking(plan, setting, cell, ())}", flush=True)
    if len(stored):
        print(f"Stored status: {stored['status'][0]}. {stored['message'][0]}".strip(), flush=True)
    faulthandler.enable()  # so that a crash shows where it happened
    try:
        if options.save:
            _save(Path(options.save), replication.data, setting.features)
        scores = replication.score(cell)
        for part in setting.measures:
            scores |= replication.added_measure(cell, part)
    except InputError:
        raise
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        say(scrubbed(traceback.format_exc(), _secrets(setting, cell)))
        return 130 if isinstance(error, KeyboardInterrupt) else 1
    _print_scores(scores, stored)
    return 0


def _pick(store: Store, name: str | None, words: list[str], key: str | None) -> tuple[Plan, Setting, Cell]:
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


def _prepared(setting: Setting, cell: Cell, library: Library) -> PreparedSetting:
    """From the stored keys and today's code."""
    values: Keys = {}
    context = context_of(setting.design, setting.shape, setting.seed)
    with blaming("The cell cannot be rebuilt from here", _secrets(setting, cell)):
        for group, part in (*setting.parts(cell).items(), *(("measure", part) for part in setting.measures)):
            values[part.digest] = resolved(group, part.keys, context)
            context.setdefault(group, values[part.digest])
            if is_r(part.target):
                spelt = [key for layer in library.layers(group, part.name) for key in layer if key != "r"]
                values[part.digest] = RScript(part.target, library.roots, spelt).bound(values[part.digest])
            else:
                serve(gather([part.target, *targets_in(part.keys)], library.roots)[0])
        return PreparedSetting(setting, build_design(setting.design.target, values[setting.design.digest]), values)


def _secrets(setting: Setting, cell: Cell) -> set[str]:
    return secrets([setting.keys(cell), *(part.keys for part in setting.measures)])


def _save(path: Path, data: Data, features: tuple[str, ...]) -> None:
    names = list(features) or [f"x{j + 1}" for j in range(data.X.shape[1])]
    frame = pd.DataFrame(data.X, columns=names).assign(**{"y" if "y" not in names else "y (target)": data.y})
    buffer, suffix = io.BytesIO(), path.suffix.lower()
    if suffix == ".npz":
        np.savez(buffer, X=data.X, y=data.y)
    elif suffix == ".parquet":
        frame.to_parquet(buffer, index=False)
    else:
        buffer.write(frame_csv(frame).encode())
    if path.is_symlink() or (path.exists() and path.read_bytes() != buffer.getvalue()):
        raise InputError(f"--save {path} exists already, and holds something else. Name another file.")
    write_atomically(path, buffer.getvalue())
    print(f"Saved the {len(frame)} training rows as {path}", flush=True)


def _print_scores(scores: Scores, stored: Records) -> None:
    numbers = {
        name: scores[name]
        for name in in_order(scores.keys() - BOOKKEEPING)
        if not isinstance(scores[name], str | np.ndarray)
    }
    for name, value in numbers.items():
        print(f"  {name:<18}{value:.10g}")
    if len(stored):
        same = all(
            name in stored and np.array_equal(stored[name][0], v, equal_nan=True)
            for name, v in numbers.items()
            if name != "seconds"
        )
        print(
            "These are the stored values."
            if same
            else "These differ from the stored result: the code or the data has changed."
        )
