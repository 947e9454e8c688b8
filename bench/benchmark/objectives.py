"""How a peer's answer is compared with ours."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import scipy

from .work import ours

Answer = Mapping[str, Any]
"""What a peer returns: `coef` and `intercept`, with `lam` and `l2` in our form; or `rss` by size; or `labels`."""


def _rss(X: Any, y: Any, coef: Any, intercept: Any) -> float:
    return float(np.sum((y - intercept - X @ coef) ** 2))


def _log_loss(X: Any, y: Any, coef: Any, intercept: Any) -> float:
    """`coef` has the log-odds of two classes, or the slopes of each of more, end to end."""
    scores = intercept + X @ coef.reshape(-1, X.shape[1]).T
    scores = np.column_stack([np.zeros(len(y)), scores]) if scores.shape[1] == 1 else scores
    return float((scipy.special.logsumexp(scores, axis=1) - scores[np.arange(len(y)), y]).sum())


def _log_information(X: Any, coef: Any, intercept: Any) -> float:
    rows = np.column_stack([np.ones(len(X)), X]) / (2 * np.cosh((intercept + X @ coef) / 2))[:, None]
    return float(np.linalg.slogdet(rows.T @ rows)[1])


def _concave_penalty(work: str, coef: Any, lam: float, n: int) -> float:
    t, gamma = lam / (2 * n), ours(work).gamma
    u = np.minimum(np.abs(coef), gamma * t)
    bent = u**2 / (2 * gamma) if work == "mcp" else np.maximum(u - t, 0) ** 2 / (2 * (gamma - 1))
    return float(2 * n * (t * u - bent).sum())


def _objective(work: str, X: Any, y: Any, answer: Answer) -> tuple[Any, Callable[[Any, Any], float]]:
    """Our estimator at the peer's choice of penalty or size, and the function that both minimise there."""
    lam = answer.get("lam", 0.0)
    if work == "firth":
        return ours(work), lambda w, b: _log_loss(X, y, w, b) - _log_information(X, w, b) / 2
    if work == "logistic_lasso":
        return ours(work, lam=lam), lambda w, b: _log_loss(X, y, w, b) + lam * np.abs(w).sum()
    if work.startswith("logistic"):
        return ours(work, lam=lam), lambda w, b: _log_loss(X, y, w, b) + lam * w @ w
    if work in ("mcp", "scad"):
        return ours(work, lam=lam), lambda w, b: _rss(X, y, w, b) + _concave_penalty(work, w, lam, len(y))
    if work.startswith("ridge"):
        return ours(work, lam=lam), lambda w, b: _rss(X, y, w, b) + lam * w @ w
    if work == "ols":
        return ours(work), lambda w, b: _rss(X, y, w, b) + 1e-12 * y @ y
    if work in ("forward", "swap_subset"):
        return ours(work, size=int(np.count_nonzero(answer["coef"]))), lambda w, b: _rss(X, y, w, b)
    l2, weights = answer.get("l2", 0.0), np.array(answer.get("weights", 1.0))
    options: dict[str, dict[str, float | None]] = {
        "elastic_net": {"l2": l2, "l1_ratio": None},
        "relaxed_lasso": {"gamma": 1.0},
    }
    changes = options.get(work, {})
    return ours(work, lam=lam, **changes), lambda w, b: _rss(X, y, w, b) + lam * np.abs(weights * w).sum() + l2 * w @ w


def excess(work: str, X: Any, y: Any, answer: Answer) -> float | None:
    """How far our objective is above the peer's, relatively; or the share of rows that we classify differently.

    None where the two solve different problems.
    """
    if "labels" in answer:
        return float(np.mean(ours(work).fit(X, y).predict(X) != answer["labels"]))
    if "rss" in answer:
        theirs = np.array(answer["rss"])
        path = ours(work, criterion="bic", max_size=len(theirs) - 1).fit(X, y).path_
        rss = np.array([_rss(X, y, coef, b) for coef, b in zip(path.coef, path.intercept, strict=True)])[: len(theirs)]
        return float(np.max((rss - theirs[: len(rss)]) / rss[0]))
    if "coef" not in answer:
        return None
    model, objective = _objective(work, X, y, answer)
    model.fit(X, y)
    reached = objective(np.ravel(model.coef_), np.ravel(model.intercept_))
    return float(reached / objective(np.array(answer["coef"]), np.array(answer["intercept"])) - 1)
