import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("modules", "absent"),
    [
        ("model.labels model.layout model.document render.terminal", "numpy pandas matplotlib"),
        ("sweep tables.comparison", "matplotlib"),
    ],
)
def test_heavy_libraries_load_only_when_needed(modules, absent):
    names = ", ".join(f"shrinklab.reports.{module}" for module in modules.split())
    code = f"import sys, {names}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not set(absent.split()) & set(loaded)
