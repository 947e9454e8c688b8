"""What is installed."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
EXTRAS = PYPROJECT["project"]["optional-dependencies"]
REQUIRED = [Requirement(line) for line in PYPROJECT["project"]["dependencies"]]
OPTIONAL = [Requirement(line) for line in EXTRAS["dask"]]


def imported_modules():
    """The top-level names in the source's import statements, wherever those stand."""
    for top in PYPROJECT["tool"]["setuptools"]["package-dir"].values():
        for file in (ROOT / top).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


def test_every_import_is_declared():
    declared = {canonicalize_name(one.name) for one in REQUIRED + OPTIONAL}
    providers = packages_distributions()
    foreign = set(imported_modules()) - sys.stdlib_module_names - {"shrinklab"}
    assert "numpy" in foreign
    assert {name for name in foreign if declared.isdisjoint(map(canonicalize_name, providers.get(name, [])))} == set()


def test_every_library_has_a_floor():
    libraries = [one for one in [*REQUIRED, *OPTIONAL, *map(Requirement, EXTRAS["test"])] if one.name != "shrinklab"]
    assert [one.name for one in libraries if all(bound.operator != ">=" for bound in one.specifier)] == []


@pytest.mark.parametrize("name", ["mlflow", "numba"])
def test_a_library_whose_private_parts_we_use_has_a_cap(name):
    assert any(
        bound.operator == "<" for one in REQUIRED if one.name == name and not one.marker for bound in one.specifier
    )


def test_every_package_is_listed():
    setup = PYPROJECT["tool"]["setuptools"]
    folders = (file.parent for top in setup["package-dir"].values() for file in (ROOT / top).rglob("__init__.py"))
    assert set(setup["packages"]) == {".".join(("shrinklab", *one.relative_to(ROOT).parts)) for one in folders}
