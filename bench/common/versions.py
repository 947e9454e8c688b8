"""The code that computes results, named so that a change to it is never served from the store."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from shrinklab import estimators, simulations

BENCH = Path(__file__).parent.parent
_SOURCES = (".py", ".html", ".css")


def source_digest(*places: Path) -> str:
    """Of these files, and of the code and templates in these folders."""
    files = [path for place in places for path in (place, *sorted(place.rglob("*")))]
    sources = (path.read_bytes() for path in files if path.suffix in _SOURCES and not path.name.startswith("."))
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("shrinklab", "numpy", "scipy", "numba", "scikit-learn")}
    folders = Path(estimators.__file__).parent, Path(simulations.__file__).parent, BENCH / "replication"
    code = source_digest(*folders, BENCH / "planning" / "building.py")
    return libraries | {"python": platform.python_version(), "code": code}


def computing_code() -> dict[str, str]:
    """The versions that can change a built-in method's results."""
    return {name: versions()[name] for name in ("code", "numpy", "scipy", "numba")}
