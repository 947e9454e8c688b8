"""From config to plan, replications, store, summary, MLflow and report."""

lazy from .api.claims import reproduce
lazy from .api.comparing import compare
lazy from .api.housekeeping import delete, export, merge, plans
lazy from .api.options import init, options
lazy from .api.plotting import plot
lazy from .api.preview import dry_run
lazy from .api.replay import replay
lazy from .api.solving import solve
lazy from .api.sweeps import load, report, run
lazy from .api.timing import time_fits
lazy from .api.ui import ui
lazy from .common.errors import InputError, RunError

__all__ = [
    "InputError",
    "RunError",
    "compare",
    "delete",
    "dry_run",
    "export",
    "init",
    "load",
    "merge",
    "options",
    "plans",
    "plot",
    "replay",
    "report",
    "reproduce",
    "run",
    "solve",
    "time_fits",
    "ui",
]
