"""`shrinklab replay`. The fit runs in this process, where a debugger can reach it."""

import faulthandler
import io
import traceback
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from shrinklab.bench.api.replay import pick, rebuilt, secrets_of, stored_replication
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import write_atomically
from shrinklab.bench.common.secrets import scrubbed
from shrinklab.bench.execution.processes import use_one_thread
from shrinklab.bench.measures import BOOKKEEPING, in_order
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.words import picking
from shrinklab.bench.replication.replication import Replication
from shrinklab.bench.store.records import Records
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
    plan, setting, cell = pick(
        store, names[0] if names else None, [w for w in options.words if w not in names], options.cell
    )
    results, rep = stored_replication(store, plan, setting, cell, options.rep)
    records = results.records

    use_one_thread()
    replication = Replication(rebuilt(setting, cell, Library(options.conf)), rep)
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
        say(scrubbed(traceback.format_exc(), secrets_of(setting, cell)))
        return 130 if isinstance(error, KeyboardInterrupt) else 1
    _print_scores(scores, stored)
    return 0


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
        print(f"  {name:<17} {value:.10g}")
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
