"""What is installed."""

import tomllib

from support import ROOT


def test_every_package_is_listed():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    folders = (file.parent for top in setup["package-dir"].values() for file in (ROOT / top).rglob("__init__.py"))
    assert set(setup["packages"]) == {".".join(("shrinklab", *one.relative_to(ROOT).parts)) for one in folders}
