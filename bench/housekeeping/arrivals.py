"""Saying what a merge brought, and how to carry on with it."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from shrinklab.bench.common.console import printable
from shrinklab.bench.planning.words import folder_flags
from shrinklab.bench.store.outline import Outline
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.text import counted

from .configs import study_file
from .merge import Merged
from .needs import needs, other_versions


def arrivals(store: Store, merged: Sequence[Merged], out: Path | str) -> str:
    """`out` is the output folder as it was typed."""
    lines = []
    for one in merged:
        lines.append(f"'{one.latest.outline.name}' from {one.source}: {_counts(one)}.")
        if one.differing_fits:
            lines.append(f"  Of those, {one.differing_fits:,} have other numbers there. The ones here are kept.")
        if one.new_plans:
            lines += [f"  {line}" for line in (*_which_plan(store, one, out), *_carrying_on(store, one, out))]
    return "\n".join(map(printable, lines))


def _counts(one: Merged) -> str:
    new = {"plan": one.new_plans, "fit": one.new_fits}
    counts = [counted(count, f"new {noun}") for noun, count in new.items() if count]
    counts += [f"{one.new_others:,} of its curves, added measures and documents"] if one.new_others else []
    known = f"; {counted(one.known_fits, 'fit')} here already" if one.known_fits else ""
    return f"{', '.join(counts) or 'nothing new'}{known}"


def _which_plan(store: Store, one: Merged, out: Path | str) -> Iterator[str]:
    if one.before in (None, one.latest.id):
        return
    flags = folder_flags(out=out)
    if one.reported != one.before:
        yield f"Its plan {one.reported} is now the one reported: it has all of {one.before}, which stays, and more."
        return
    theirs = f"shrinklab report {one.latest.id}{flags}"
    yield f"The name was here already, and still reports {one.before}. For the plan that came in: {theirs}"
    content = store.read_plan(one.reported)
    if content and other_versions(Outline.of(content)) != other_versions(one.latest.outline):
        yield "The two were computed with different code or versions, so they share no results."
    elif one.new_fits and not other_versions(one.latest.outline):
        yield "For one report of both, run a command that names all their cells. It finds them in the store."


def _carrying_on(store: Store, one: Merged, out: Path | str) -> Iterator[str]:
    outline = one.latest.outline
    conf = store.root / "conf" / one.latest.id
    if outline.call:
        yield f"It was run from Python, by: {' '.join(outline.call.split())}"
    elif conf.is_dir():
        words, study = shlex.split(outline.command), study_file(outline)
        words = [f"study={study.stem}" if study and word.startswith("study=") else word for word in words]
        near = Path(out) / conf.relative_to(store.out)
        yield f"Its command: {shlex.join(words)}{folder_flags(out=out, conf=near)}"
        yield "That folder has its config files. Read them first: a run imports the code that they name."
    else:
        yield f"Its command: {outline.command}{folder_flags(out=out)}"
    if needed := needs(outline):
        yield f"To run it further, you also need: {', '.join(needed)}."
    if differences := other_versions(outline):
        yield f"It was computed with {', '.join(differences)}. It can be reported, but a run here computes it anew."
