"""A textbook chapter on shrinkage and linear classification. conf/book/shrinkage.yaml has its sections.

Importing this is cheap: scikit-learn, SciPy's submodules and numba load when a check first needs them.
"""

from pathlib import Path

from shrinklab.bench.claims.documents import BookCode

from .exhibits import classifiers, penalties
from .exhibits.comparisons import TABLES
from .identities import discriminant, lasso, logistic, ridge, shrinkage, subsets

CHAPTER = BookCode(
    book="shrinkage",
    folder=Path(__file__).parent,
    identities={
        name: identity
        for section in (shrinkage, ridge, lasso, subsets, logistic, discriminant)
        for name, identity in section.identities.items()
    },
    figures={
        "shrink-select-table": penalties.coefficient_paths,
        "ridge-svd-shrinkage": penalties.singular_values,
        "lasso-corner-sparsity": penalties.constraint_geometry,
        "orthonormal-thresholds": penalties.thresholding,
        "separation-diverges": classifiers.separation,
        "qda-quadratic": classifiers.decision_boundaries,
    },
    tables=TABLES,
)
