"""Criteria: each picks a point on a path. Of points that tie, the simplest wins."""

from shrinklab.estimators.core.method import Options
from shrinklab.estimators.core.tuning import Choice, Criterion, Tuning

from .applicability import needs as needs
from .applicability import suits as suits
from .constrained import budget as budget
from .held_out import cv, cv_1se, loo, oracle, validation
from .information import aic, bic, cp, ebic, gcv, mdl
from .preset import fixed

BY_NAME: dict[str, Criterion] = {
    rule.__name__: rule for rule in (cv, cv_1se, loo, gcv, validation, cp, aic, bic, ebic, mdl, fixed, oracle)
}


def makes_folds(criterion: Criterion, options: Options, tuning: Tuning, choice: Choice) -> bool:
    """Whether a built-in criterion, as it was applied, holds rows out, or would on more crowded data."""
    if criterion is fixed:
        return tuning.axis == "lam" and choice.scores is not None
    if criterion in (cp, aic, bic, ebic, mdl):
        return options.get("sigma", "auto") == "auto"
    return criterion in (cv, cv_1se, loo, gcv)
