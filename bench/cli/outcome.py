"""How a run ends on the terminal: its table, any failures, and what to type next."""

import shlex
from argparse import Namespace
from collections.abc import Sequence

from shrinklab.bench import workflow
from shrinklab.bench.api.preview import preview
from shrinklab.bench.common.console import say
from shrinklab.bench.execution.pool import RunOptions
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.planning.words import folder_flags, words
from shrinklab.reports.claims.results import BookResults
from shrinklab.reports.claims.verdicts import tally_line, terminal_table
from shrinklab.reports.model.results import GROUPS, SweepResults
from shrinklab.reports.render.terminal import print_table
from shrinklab.reports.solution import solution_table
from shrinklab.reports.tables.summary import sweep_table

from .flags import nearby

_FAILURES_SHOWN = 10


def run_and_print(plan: workflow.AnyPlan, resources: Resources, options: Namespace) -> int:
    where = RunOptions(options.out, options.jobs, options.scheduler)
    if options.dry_run:
        preview(plan, resources, where)
        return 0
    return print_report(workflow.run(plan, resources, where), options, plan.notes if isinstance(plan, Plan) else ())


def print_report(report: workflow.Report, options: Namespace, said: Sequence[str] = ()) -> int:
    """Returns 1 if a cell, a measure or a document failed throughout. `said` are notes that need no repeating."""
    results = report.results
    if isinstance(results, SweepResults):
        is_solved = bool(results.solved and results.solved.solutions)
        print_table(solution_table(results) if is_solved else sweep_table(results, report.layout), everything=is_solved)
        for note in (note for note in results.notes if note not in said):
            say(note)
        status = _print_failures([results], options)
    else:
        print_table(terminal_table(results.claims), everything=True)
        status = _print_failures(list(results.sweeps.values()), options)
        for document, message in report.failed.items():
            say(f"\nCould not compute the {document.kind} {document.name}. {message}")
        print(f"\n{tally_line(results.claims)}")
        if lacking := sum(bool(claim.missing) for claim in results.claims):
            print(f"{lacking} of them lack results.")
    print(f"\nReport: {nearby(report.folder) / 'index.html'}")
    if commands := _next_commands(results, options):
        print("Next:   " + "\n        ".join(commands))
    return int(status or bool(report.failed))


def _next_commands(results: SweepResults | BookResults, options: Namespace) -> list[str]:
    typed = vars(options).get("name") or results.name  # `report` may have been given an earlier plan's id
    name = "" if typed == "sweep" and not vars(options).get("name") else f" {shlex.quote(typed)}"
    out = folder_flags(out=options.out)
    if isinstance(results, SweepResults):
        commands = ("ui", "compare") if results.tied.any(axis=None) else ("ui",)
        return [f"shrinklab {command}{name}{out}" for command in commands]
    if any(claim.missing for claim in results.claims):
        return [f"{results.command}{_folders(options)}"]
    return [f"shrinklab ui{name}{out}"] if results.sweeps else []


def _folders(options: Namespace) -> str:
    return folder_flags(out=options.out, conf=vars(options).get("conf"))


def _print_failures(sweeps: Sequence[SweepResults], options: Namespace) -> int:
    failures = [(results, failure) for results in sweeps for failure in results.failures]
    for results, failure in failures[:_FAILURES_SHOWN]:
        cell = words(results.summary.loc[failure.row].dropna().to_dict(), (*GROUPS, *results.swept))
        say(f"\nFor {cell}, {failure.what}. The first: {failure.message}")
        say(f"  {failure.replay}{_folders(options) if failure.replay.startswith('shrinklab ') else ''}")
    if len(failures) > _FAILURES_SHOWN:
        say(f"\nThere are {len(failures) - _FAILURES_SHOWN} more failures, which the report lists.")
    return int(any(failure.count == failure.tried for _, failure in failures))
