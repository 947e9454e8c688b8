"""`shrinklab reproduce`."""

from argparse import Namespace

from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.planning.library import Library

lazy from .outcome import run_and_print


def main(options: Namespace) -> int:
    plan, resources = plan_book(options.words, Library(options.conf), DEFAULT_BOOK)

    return run_and_print(plan, resources, options)
