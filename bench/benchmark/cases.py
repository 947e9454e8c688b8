"""The problems that are timed, and how a peer's answer is compared with ours."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab import estimators
from shrinklab.simulations.designs.mixtures import GaussianClasses
from shrinklab.simulations.designs.regression import Collinear
from shrinklab.simulations.designs.two_classes import LogisticModel

Answer = Mapping[str, Any]
"""What a peer returns: `coef` and `intercept`, with `lam` and `l2` in our form; or `rss` by size; or `labels`."""


@dataclass(frozen=True)
class Case:
    work: str
    n: int
    p: int
    target: float
    rho: float = 0.5
    s: int = 5

    @property
    def name(self) -> str:
        return f"{self.work} {self.n}x{self.p} rho={self.rho:g} s={self.s}"

    def data(self, seed: int) -> tuple[Any, Any]:
        """The columns are standardised already, so that every library solves the same problem."""
        rng = np.random.default_rng([seed, self.n, self.p])
        shape: dict[str, Any] = {"n": self.n, "p": self.p, "rho": self.rho}
        pattern: dict[str, Any] = {"beta": "spaced", "s": min(self.s, self.p)}
        if self.work.startswith(("logistic", "firth")):
            design: Any = LogisticModel(**shape, **pattern, norm2=2.0)
        elif self.work.startswith(("lda", "qda")):
            design = GaussianClasses(**shape)
        else:
            design = Collinear(**shape, **pattern, sigma=None if self.s else 1.0, snr=3.0 if self.s else None)
        data = design.population(rng).draw(rng)
        return (data.X - data.X.mean(axis=0)) / data.X.std(axis=0), data.y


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

_TALL_ONLY = ("backward_bic", "lda", "qda")
_SHAPES = (100, 10), (200, 50), (500, 100), (200, 1000), (5000, 200)
_OWN_CASES = ("lasso", "best_subset", "logistic_mle", "mcp", "scad", "logistic_lasso", "firth")
_OTHERS = [work for work in WORK if work not in _OWN_CASES]

CASES = [
    *(Case("lasso", n, p, 20) for n, p in ((100, 10), (200, 50), (500, 100))),
    Case("lasso", 200, 50, 20, rho=0.95),
    Case("lasso", 500, 100, 20, rho=0.0, s=100),
    Case("lasso", 100, 100, 20),
    *(Case("lasso", n, p, 4) for n, p in ((100, 1000), (5000, 500))),
    Case("lasso", 100, 1000, 4, rho=0.9, s=20),
    *(Case("lasso", n, p, 2) for n, p in ((100, 20_000), (100_000, 20), (500, 2000))),
    *(Case("best_subset", 200, p, 50) for p in (30, 35, 40)),
    Case("best_subset", 200, 35, 50, rho=0.0, s=0),
    Case("best_subset", 200, 30, 50, rho=0.9, s=15),
    *(Case("logistic_mle", n, p, 5) for n, p in ((100, 5), (500, 20))),
    Case("logistic_mle", 20_000, 100, 2),
    *(Case(work, n, p, 2) for work in ("mcp", "scad") for n, p in _SHAPES),
    *(Case("logistic_lasso", n, p, 5 if p <= 50 else 2) for n, p in _SHAPES),
    *(Case("firth", n, p, 3 if n <= 500 else 2) for n, p in ((100, 5), (500, 20), (20_000, 100))),
    *(Case(work, n, p, 5) for work in _OTHERS for n, p in ((100, 10), (200, 50))),
    *(Case(work, 5000, 200, 2) for work in _OTHERS),
    *(Case(work, 100, 1000, 2) for work in _OTHERS if work not in _TALL_ONLY),
]


def ours(work: str, **changes: Any) -> Any:
    name, parameters = WORK[work]
    return getattr(estimators, name)(**parameters | changes)


def _rss(X: Any, y: Any, coef: Any, intercept: Any) -> float:
    return float(np.sum((y - intercept - X @ coef) ** 2))


def _log_loss(X: Any, y: Any, coef: Any, intercept: Any) -> float:
    return float(np.logaddexp(0, (1 - 2 * y) * (intercept + X @ coef)).sum())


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
        path, theirs = ours(work).fit(X, y).path_, np.array(answer["rss"])
        rss = np.array([_rss(X, y, coef, b) for coef, b in zip(path.coef, path.intercept, strict=True)])[: len(theirs)]
        return float(np.max((rss - theirs[: len(rss)]) / rss[0]))
    if "coef" not in answer:
        return None
    model, objective = _objective(work, X, y, answer)
    model.fit(X, y)
    reached = objective(np.ravel(model.coef_), np.ravel(model.intercept_)[0])
    return float(reached / objective(np.array(answer["coef"]), answer["intercept"]) - 1)
