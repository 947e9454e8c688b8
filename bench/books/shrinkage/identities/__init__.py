"""The chapter's identities: claims that hold on every data set, each checked by two independent routes.

Reading `IDENTITIES` is cheap. scikit-learn, SciPy's submodules and numba load when a check first needs them.
"""

from collections.abc import Mapping
from types import MappingProxyType

from shrinklab.bench.books.shrinkage.exhibits.comparisons import chapter_tables
from shrinklab.bench.claims.identity import Identity, repeatable
from shrinklab.bench.claims.outcome import Figure, Gap, MeasuredTable, Outcome
from shrinklab.bench.claims.recorder import Recorder
from shrinklab.bench.common.errors import unknown

from . import discriminant, lasso, logistic, ridge, shrinkage, subsets

__all__ = ["IDENTITIES", "Figure", "Gap", "Identity", "MeasuredTable", "Outcome", "chapter_tables", "check"]

IDENTITIES: Mapping[str, Identity] = MappingProxyType(
    {
        identity.id: identity
        for module in (shrinkage, ridge, lasso, subsets, logistic, discriminant)
        for identity in module.section.identities
    }
)


def check(id: str, seed: int) -> Outcome:
    """Run an identity's rule and control. The outcome depends on nothing but the two arguments."""
    if id not in IDENTITIES:
        raise unknown("identity", id, IDENTITIES)
    recorder = Recorder()
    with repeatable(id, seed) as rng:
        IDENTITIES[id].function(rng, recorder)
    return recorder.outcome()
