"""What is timed: each kind of work as one of our classes."""

from typing import Any

from shrinklab import estimators

WORK: dict[str, tuple[str, dict[str, Any]]] = {
    "lasso": ("Lasso", {}),
    "best_subset": ("BestSubset", {"criterion": "bic"}),
    "logistic_mle": ("Logistic", {"lam": 0}),
    "mcp": ("MCP", {}),
    "scad": ("SCAD", {}),
    "logistic_lasso": ("LogisticLasso", {}),
    "firth": ("Firth", {}),
    "ols": ("OLS", {}),
    "ridge": ("Ridge", {}),
    "ridge_loo": ("Ridge", {"criterion": "loo"}),
    "ridge_gcv": ("Ridge", {"criterion": "gcv"}),
    "elastic_net": ("ElasticNet", {"l1_ratio": 0.5}),
    "relaxed_lasso": ("RelaxedLasso", {}),
    "adaptive_lasso": ("AdaptiveLasso", {}),
    "lars": ("Lars", {}),
    "stability": ("StabilitySelection", {}),
    "forward": ("Stepwise", {}),
    "forward_bic": ("Stepwise", {"criterion": "bic"}),
    "backward_bic": ("Stepwise", {"criterion": "bic", "direction": "backward"}),
    "swap_subset": ("SwapSubset", {}),
    "stagewise": ("Stagewise", {"step": 0.1}),
    "streamwise": ("Streamwise", {}),
    "logistic": ("Logistic", {}),
    "lda": ("LDA", {}),
    "lda_tuned": ("LDA", {"shrinkage": "tuned"}),
    "qda": ("QDA", {}),
}
"""Our class and its parameters. Unless the name says otherwise, tuning is by 10-fold cross-validation.

The elastic net has the one mix that its peers are given.
"""

WITH_PENALTY = (
    *("lasso", "ridge", "elastic_net", "relaxed_lasso", "adaptive_lasso", "lars", "mcp", "scad"),
    *("logistic", "logistic_lasso"),
)
WITH_SIZE = ("best_subset", "forward", "swap_subset")
"""These are also timed at one penalty, or at one size."""


def classifies(work: str) -> bool:
    return work.startswith(("logistic", "firth", "lda", "qda"))


def ours(work: str, given: float | None = None, **changes: Any) -> Any:
    """Our estimator: tuned, or at the penalty or size that is given."""
    name, parameters = WORK[work]
    if given is not None:
        parameters = parameters | ({"size": int(given)} if work in WITH_SIZE else {"lam": given})
        parameters |= {"gamma": 0.0} if work == "relaxed_lasso" else {}
    return getattr(estimators, name)(**parameters | changes)
