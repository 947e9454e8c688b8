"""`shrinklab init`."""

import os
import shlex
from argparse import Namespace
from pathlib import Path

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import write_atomically

_STARTER = Path(__file__).parent / "starter"


def main(options: Namespace) -> int:
    folder = Path(options.folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    for source in sorted(path for path in _STARTER.rglob("*") if path.suffix in (".yaml", ".py")):
        target = folder / source.relative_to(_STARTER)
        if os.path.lexists(target):
            print(f"kept   {target}, which is there already")
        else:
            write_atomically(target, source.read_bytes())
            print(f"wrote  {target}")
    place = f"./{folder}" if str(folder).startswith("-") else str(folder)
    enter = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(place)} && "
    print(f"\nNext:  {enter}shrinklab run study=first")
    return 0
