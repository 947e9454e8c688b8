"""`shrinklab benchmark`."""

import platform
import shutil
from argparse import Namespace
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from joblib import cpu_count

from shrinklab.bench.benchmark.cases import CASES, Case
from shrinklab.bench.benchmark.commands import time_commands
from shrinklab.bench.benchmark.draws import KINDS, draws
from shrinklab.bench.benchmark.fits import Library, Timing, installed_libraries, time_case
from shrinklab.bench.benchmark.work import WORK
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.versions import versions
from shrinklab.bench.execution.processes import use_one_thread
from shrinklab.reports.model.document import Table
from shrinklab.reports.render.markdown import table_markdown

_DRAWS = 3 * len(KINDS)
_COLUMNS = (
    "Work",
    "n × p",
    "ρ, true features",
    "Ours (ms)",
    "Fastest peer",
    "Ratio",
    "By default",
    "Target",
    "Objective",
)


def main(options: Namespace) -> int:
    """Prints Markdown. Returns 1 if a peer's objective beats ours."""
    wanted = options.words or [*WORK, "commands", "random"]
    for word in wanted:
        if word not in (*WORK, "commands", "random"):
            raise unknown("benchmark", word, [*WORK, "commands", "random"])
    for python in options.python:
        if not shutil.which(python):
            raise InputError(f"--python {python} is not a program.")
    libraries = installed_libraries(options.python)
    print(f"{platform.machine()}, {cpu_count()} cores; {', '.join(f'{name} {v}' for name, v in versions().items())}.")
    print(f"Peers found: {', '.join(library.name for library in libraries)}.\n", flush=True)
    if "commands" in wanted:
        rows = []
        for row in time_commands(libraries[0], options.seed):
            say(": ".join(row))
            rows.append(row)
        print(table_markdown(Table("commands", "Whole commands", ("Work", "Result"), tuple(rows))), flush=True)

    use_one_thread()
    drawn = _time(islice(draws(options.seed), _DRAWS * ("random" in wanted)), libraries, options.seed, patience=60)
    if drawn:
        _print_spread(drawn)
    cases = sorted((case for case in CASES if case.work in wanted), key=lambda case: list(WORK).index(case.work))
    if timings := _time(cases, libraries, options.seed):
        print(table_markdown(Table("fits", "Fits", _COLUMNS, tuple(map(_row, timings)), keys=3)))
    return int(any(timing.worse_than for timing in (*drawn, *timings)))


def _time(cases: Iterable[Case], libraries: Sequence[Library], seed: int, **limits: float) -> list[Timing]:
    timings = []
    for case in cases:
        timings.append(time_case(case, libraries, seed, **limits))
        say(" | ".join(_row(timings[-1])))
    return timings


def _print_spread(drawn: Sequence[Timing]) -> None:
    """The quantiles of the ratios; then the worst draws, and any in which a peer's objective was better."""
    timings, spread = [timing for timing in drawn if timing.ratio is not None], []
    for name, ratios in (
        ("As accurate as ours", np.array([timing.ratio for timing in timings])),
        ("At its default tolerance", np.array([timing.default_ratio for timing in timings])),
    ):
        quantiles = (f"{ratio:.2g}×" for ratio in np.quantile(ratios, [0, 0.1, 0.5]))
        spread.append((name, *quantiles, f"{np.mean(ratios < 1):.0%}", f"{np.mean(ratios > 2):.0%}"))
    title = f"Our speed over the fastest peer's, in the {len(timings)} of {len(drawn)} draws that a peer answered"
    columns = ("The peer", "Worst", "Tenth percentile", "Median", "Below 1×", "Above 2×")
    print(table_markdown(Table("spread", title, columns, tuple(spread))))
    timings.sort(key=lambda timing: timing.ratio or 0.0)
    worst = timings[:10] + [timing for timing in timings[10:] if timing.worse_than]
    print(table_markdown(Table("worst", "The worst", _COLUMNS, tuple(map(_row, worst)), keys=3)), flush=True)


def _figure(number: float) -> str:
    return f"{number:.3g}" if number < 100 else f"{number:,.0f}"


def _row(timing: Timing) -> tuple[str, ...]:
    case, ratio, by_default = timing.case, timing.ratio, timing.default_ratio
    ours = case.title, f"{case.n:,} × {case.p:,}", f"{case.rho:g}, {case.s}", _figure(1e3 * timing.seconds)
    if ratio is None or by_default is None or timing.as_accurate is None:
        return *ours, "none", "", "", "", ""
    verdict = "as good" if timing.compared else "not comparable"
    if timing.worse_than:
        verdict = f"worse than {', '.join(timing.worse_than)}"
    target = f"{case.target:g}×, missed" if ratio < case.target else f"{case.target:g}×"
    return *ours, timing.as_accurate["peer"], f"{_figure(ratio)}×", f"{_figure(by_default)}×", target, verdict
