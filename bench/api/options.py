"""What there is to choose from, and a study to start with."""

import os
from pathlib import Path

lazy import pandas as pd

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.files import write_atomically
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.library import CONFIG_GROUPS, PARTS, Library
from shrinklab.bench.planning.specs import PartSpec
from shrinklab.estimators.core.options import REQUIRED

_STARTER = Path(__file__).parent / "starter"


def options(group: str | None = None, *, conf: Path | str | None = None) -> pd.DataFrame:
    """Every option with its keys, as `shrinklab list` shows them.

    Parameters
    ----------
    group : str, optional
        Only "design", "estimator", "criterion", "measure", "study", "claim" or "book".
    conf : path, optional
        Your config folder.

    Returns
    -------
    pandas.DataFrame
        A row for each option: its `group`, `name`, `help`, and `keys` with their defaults.

    Examples
    --------
    >>> from shrinklab.bench import options
    >>> options("estimator").set_index("name").loc["scad", "keys"]["gamma"]
    3.7
    """
    if group not in (None, *CONFIG_GROUPS):
        raise unknown("group", str(group), CONFIG_GROUPS)
    library = Library(conf)
    names = [(each, name) for each in CONFIG_GROUPS if group in (None, each) for name in library.files(each)]
    try:
        rows = [(each, name, *described(library, each, name)) for each, name in names]
    finally:
        plugins.forget()
    return pd.DataFrame(rows, columns=["group", "name", "help", "keys"])


def described(library: Library, group: str, name: str) -> tuple[str, dict[str, object]]:
    """What an option is, and its keys with their defaults."""
    try:
        if group not in PARTS:
            content = library.read(group, name)
            return str(content.get("title") or content.get("statement") or ""), {}
        spec = PartSpec(library, group, name)
    except InputError as error:
        return f"Cannot be used: {error}", {}
    keys = {key: spec.defaults.get(key, option.default) for key, option in spec.options.items()}
    return spec.help or spec.target, {key: "???" if value is REQUIRED else value for key, value in keys.items()}


def init(folder: Path | str = ".") -> dict[Path, bool]:
    """Write a small study to start from, as `shrinklab init` does. No file is replaced.

    Parameters
    ----------
    folder : path
        Where to write it.

    Returns
    -------
    dict
        Each file, and whether it was written.

    Examples
    --------
    >>> from shrinklab.bench import init
    >>> "first.yaml" in [path.name for path in init("starter")]
    True
    """
    folder, written = Path(folder), {}
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    for source in sorted(path for path in _STARTER.rglob("*") if path.suffix in (".yaml", ".py")):
        target = folder / source.relative_to(_STARTER)
        written[target] = not os.path.lexists(target)
        if written[target]:
            write_atomically(target, source.read_bytes())
    return written
