"""The chapter's plan, and its documents computed in this process."""

from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.documents import compute
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.planning.library import Library

FILES = {name: Library().read("claim", name) for name in Library().files("claim")}
IDENTITY_PLAN, _ = plan_book([name for name in FILES if "identity" in FILES[name]], Library(), DEFAULT_BOOK)
IDENTITIES = {name: IDENTITY_PLAN.identities[name] for name in IDENTITY_PLAN.book.claims}


def check(name, seed):
    return compute("identity", name, FILES[name]["identity"], seed)


def chapter_tables(seed):
    return tuple(compute("table", name, FILES[name]["table"], seed) for name in IDENTITIES if "table" in FILES[name])
