"""`shrinklab benchmark`."""

import platform
import shutil
from argparse import Namespace
from itertools import islice

import numpy as np
from joblib import cpu_count

from shrinklab.bench.benchmark.cases import CASES, WORK
from shrinklab.bench.benchmark.commands import time_commands
from shrinklab.bench.benchmark.draws import Timed, draws, time_draw
from shrinklab.bench.benchmark.fits import Timing, installed_libraries, time_case
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.versions import versions
from shrinklab.bench.execution.processes import use_one_thread
from shrinklab.reports.model.document import Table
from shrinklab.reports.render.markdown import table_markdown

_DRAWS = 100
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
    if "random" in wanted:
        _print_draws(options.seed)
    timings = []
    for case in sorted((case for case in CASES if case.work in wanted), key=lambda case: list(WORK).index(case.work)):
        timings.append(time_case(case, libraries, options.seed))
        peers = "".join(f"; {answer['peer']} {1e3 * answer['seconds']:.3g}" for answer in timings[-1].answers)
        say(f"{case.name}: {1e3 * timings[-1].seconds:.3g} ms{peers}")
    if timings:
        print(table_markdown(Table("fits", "Fits", _COLUMNS, tuple(map(_row, timings)), keys=3)))
    return int(any(timing.worse_than for timing in timings))


def _print_draws(seed: int) -> None:
    """Each draw as it is timed, and then the spread of the ratios and the worst of them."""
    timings = []
    for draw in islice(draws(seed), _DRAWS):
        timings.append(time_draw(draw))
        say(" ".join(_draw_row(timings[-1])))
    spread = []
    for name, ratios in (
        ("As accurate as ours", np.array([one.as_accurate / one.seconds for one in timings])),
        ("At its default tolerance", np.array([one.by_default / one.seconds for one in timings])),
    ):
        quantiles = (f"{ratio:.2g}×" for ratio in np.quantile(ratios, [0, 0.1, 0.5]))
        spread.append((name, *quantiles, f"{np.mean(ratios < 1):.0%}", f"{np.mean(ratios > 2):.0%}"))
    columns = ("scikit-learn", "Worst", "Tenth percentile", "Median", "Below 1×", "Above 2×")
    print(table_markdown(Table("spread", f"Our speed over scikit-learn's, in {_DRAWS} draws", columns, tuple(spread))))
    worst = sorted(timings, key=lambda one: one.as_accurate / one.seconds)[:10]
    columns = ("Work", "n × p", "Classes, ρ", "Ours (ms)", "Ratio, as accurate", "Ratio, by default")
    print(table_markdown(Table("worst", "The ten worst", columns, tuple(map(_draw_row, worst)), keys=3)), flush=True)


def _draw_row(timing: Timed) -> tuple[str, ...]:
    draw, ratios = timing.draw, (f"{peer / timing.seconds:.2f}×" for peer in (timing.as_accurate, timing.by_default))
    shape = f"{draw.n:,} × {draw.p:,}", f"{draw.classes or '–'}, {draw.rho:g}"
    return draw.work + " on a DataFrame" * draw.is_frame, *shape, f"{1e3 * timing.seconds:.2f}", *ratios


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
