"""Paths, the criteria that choose a point on them, and scikit-learn classes over both.

Names load on first use, so that a sweep's workers never import scikit-learn.
"""

lazy from .classifiers import LDA, QDA, Firth, Logistic, LogisticLasso, SeparationWarning
lazy from .core.errors import FitError
lazy from .core.method import method
lazy from .core.paths import LinearPath
lazy from .core.sample import Sample
lazy from .core.tuning import Tuning
lazy from .regressors import (
    MCP,
    OLS,
    SCAD,
    AdaptiveLasso,
    BestSubset,
    ElasticNet,
    Lars,
    Lasso,
    RelaxedLasso,
    Ridge,
    StabilitySelection,
    Stagewise,
    Stepwise,
    Streamwise,
    SwapSubset,
)

__all__ = [
    "LDA",
    "MCP",
    "OLS",
    "QDA",
    "SCAD",
    "AdaptiveLasso",
    "BestSubset",
    "ElasticNet",
    "Firth",
    "FitError",
    "Lars",
    "Lasso",
    "LinearPath",
    "Logistic",
    "LogisticLasso",
    "RelaxedLasso",
    "Ridge",
    "Sample",
    "SeparationWarning",
    "StabilitySelection",
    "Stagewise",
    "Stepwise",
    "Streamwise",
    "SwapSubset",
    "Tuning",
    "method",
]
