"""`shrinklab benchmark`."""

import platform
import shutil
from argparse import Namespace

from joblib import cpu_count

from shrinklab.bench.benchmark.cases import CASES, WORK
from shrinklab.bench.benchmark.commands import time_commands
from shrinklab.bench.benchmark.fits import Timing, installed_libraries, time_case
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.versions import versions
from shrinklab.bench.execution.processes import use_one_thread
from shrinklab.reports.model.document import Table
from shrinklab.reports.render.markdown import table_markdown

_COLUMNS = (
    "Work",
    "n × p",
    "ρ, true features",
    "Ours (ms)",
    "Fastest peer",
    "Its time (ms)",
    "Ratio",
    "Target",
    "Objective",
)


def main(options: Namespace) -> int:
    """Prints Markdown. Returns 1 if a peer's objective beats ours."""
    wanted = options.words or [*WORK, "commands"]
    for word in wanted:
        if word not in (*WORK, "commands"):
            raise unknown("benchmark", word, [*WORK, "commands"])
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
    timings = []
    for case in sorted((case for case in CASES if case.work in wanted), key=lambda case: list(WORK).index(case.work)):
        timings.append(time_case(case, libraries, options.seed))
        peers = "".join(f"; {answer['peer']} {1e3 * answer['seconds']:.3g}" for answer in timings[-1].answers)
        say(f"{case.name}: {1e3 * timings[-1].seconds:.3g} ms{peers}")
    if timings:
        print(table_markdown(Table("fits", "Fits", _COLUMNS, tuple(map(_row, timings)), keys=3)))
    return int(any(timing.worse_than for timing in timings))


def _row(timing: Timing) -> tuple[str, ...]:
    def figure(number: float) -> str:
        return f"{number:.3g}" if number < 100 else f"{number:,.0f}"

    case, ratio = timing.case, timing.ratio
    ours = case.work, f"{case.n:,} × {case.p:,}", f"{case.rho:g}, {case.s}", figure(1e3 * timing.seconds)
    if ratio is None:
        return *ours, "none", "", "", "", ""
    verdict = "as good" if timing.compared else "not comparable"
    if timing.worse_than:
        verdict = f"worse than {', '.join(timing.worse_than)}"
    target = f"{case.target:g}×, missed" if ratio < case.target else f"{case.target:g}×"
    fastest = timing.answers[0]
    return *ours, fastest["peer"], figure(1e3 * fastest["seconds"]), f"{figure(ratio)}×", target, verdict
