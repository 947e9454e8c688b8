"""What several commands do with their flags."""

from argparse import Namespace
from pathlib import Path

from shrinklab.reports.model.results import Layout


def layout_of(options: Namespace) -> Layout:
    return Layout(options.rows, options.columns, options.measures, options.digits)


def nearby(path: Path) -> Path:
    """A path as short as it can be written from here."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
