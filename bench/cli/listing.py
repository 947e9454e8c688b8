"""`shrinklab report --list`. It imports little, so that it answers at once."""

import time
from argparse import Namespace
from itertools import groupby

from shrinklab.bench.common.console import in_bytes, printable, say
from shrinklab.bench.planning.words import folder_flags
from shrinklab.bench.store.catalogue import entries
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.text import counted
lazy from shrinklab.bench import workflow


def list_plans(options: Namespace) -> int:
    store, flags = Store(options.out, say), folder_flags(out=options.out)
    found = entries(store, options.name)
    if not found:  # a plan's id, or else an error that says what is wrong
        found = entries(store, workflow.find(store, options.name).plan.name)
    lines = []
    for name, plans in groupby(found, lambda entry: entry.name):
        lines.append(name)
        for entry in plans:
            date = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.date))
            sizes = f"{counted(entry.cells, 'cell'):>11}  {counted(entry.fits, 'fit'):>14}  {in_bytes(entry.bytes):>7}"
            command = " ".join(entry.call.split()) or entry.command + flags
            lines.append(f"  {entry.id}  {date}  {sizes}  {command}{'  # merged' if entry.merged else ''}")
    print("\n".join(map(printable, lines)))
    return 0
