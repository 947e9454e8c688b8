"""What a colleague must have, beyond an exported file, to run its study further."""

from shrinklab.bench.common.versions import computing_code
from shrinklab.bench.planning.interpolation import variables
from shrinklab.bench.planning.plugins import is_object
from shrinklab.bench.store.outline import Outline

_FILE_KEYS = ("path", "covariance")
"""The keys of built-in designs that may name a file."""


def needs(outline: Outline) -> list[str]:
    """Such as `module my_methods`, `package sklearn 1.6.1`, `file data.csv` or `variable TOKEN`."""
    found = set()
    for part in outline.parts():
        for name, code in part.get("inputs", {}).items():
            if name.startswith(("package ", "version of ")) and "." in code:
                found.add(f"{name.removeprefix('version of ')} {code}")
            elif is_object(f"{name.removeprefix('module ')}.value"):
                found.add(f"the Python that defines {part['name']}")
            elif name != "R interface":
                found.add(name)
        found |= {f"variable {name}" for name in variables(part["keys"])}
        if part["target"].startswith("shrinklab."):
            found |= {f"file {value}" for key in _FILE_KEYS if isinstance(value := part["keys"].get(key), str)}
    return sorted(found)


def other_versions(outline: Outline) -> list[str]:
    """How the code that computed a plan differs from the code here, where that changes the results' keys."""
    return [
        "other computing code of shrinklab's" if name == "code" else f"{name} {theirs} (here {ours})"
        for name, ours in computing_code().items()
        if (theirs := outline.versions.get(name, "of an unknown version")) != ours
    ]
