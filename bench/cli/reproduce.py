"""`shrinklab reproduce`."""

from argparse import Namespace

from shrinklab.bench.books.shrinkage import CHAPTER
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.planning.library import Library


def main(options: Namespace) -> int:
    plan, resources = plan_book(options.words, Library(options.conf), CHAPTER)

    from .outcome import run_and_print  # only a valid plan is worth the imports

    return run_and_print(plan, resources, options)
