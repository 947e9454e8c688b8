"""`shrinklab reproduce`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from ..claims.planning import plan_chapter
from ..config.library import Library

if TYPE_CHECKING:
    from ..claims.reproduction import Reproduced


def main(options: Namespace) -> int:
    chapter, workshop = plan_chapter(options.words, Library(options.conf))

    # Only a valid plan is worth the imports.
    from ..claims.reproduction import run_chapter
    from ..preview import preview
    from ..session import Venue

    venue = Venue(options.out, options.jobs, options.scheduler)
    if options.dry_run:
        preview([planned.plan for planned in chapter.claims], workshop, venue)
        return 0
    return print_chapter(run_chapter(chapter, workshop, venue), options)


def print_chapter(reproduced: Reproduced, options: Namespace) -> int:
    for name, judgement in reproduced.judgements.items():
        print(f"{name}: {judgement.verdict}; control {judgement.control_verdict}")
    return 0
