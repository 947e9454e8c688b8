"""The problems that are timed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from shrinklab.simulations.designs.mixtures import GaussianClasses
from shrinklab.simulations.designs.regression import Collinear
from shrinklab.simulations.designs.two_classes import LogisticModel

from .peers import pilot_weights
from .work import WITH_SIZE, WORK, classifies


def _standardised(X: Any) -> Any:
    """So that every library solves the same problem."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


@dataclass(frozen=True)
class Case:
    work: str
    n: int
    p: int
    target: float
    rho: float = 0.5
    s: int = 5
    classes: int = 2
    """If the work classifies."""
    strength: float | None = None
    """Of its one penalty, from 0 to 1, or the smallness of its one size. None for a tuned fit."""
    is_frame: bool = False

    @property
    def title(self) -> str:
        given = "" if self.strength is None else " at one size" if self.work in WITH_SIZE else " at one λ"
        classes = f", {self.classes} classes" if self.classes > 2 else ""
        return self.work + given + classes + ", DataFrame" * self.is_frame

    @property
    def name(self) -> str:
        return f"{self.title} {self.n}x{self.p} rho={self.rho:g} s={self.s}"

    def data(self, seed: int) -> tuple[Any, Any]:
        rng = np.random.default_rng([seed, self.n, self.p])
        if self.classes > 2:
            return self._many_classes(rng)
        shape: dict[str, Any] = {"n": self.n, "p": self.p, "rho": self.rho}
        pattern: dict[str, Any] = {"beta": "spaced", "s": min(self.s, self.p)}
        if self.work.startswith(("logistic", "firth")):
            design: Any = LogisticModel(**shape, **pattern, norm2=2.0)
        elif classifies(self.work):
            design = GaussianClasses(**shape)
        else:
            design = Collinear(**shape, **pattern, sigma=None if self.s else 1.0, snr=3.0 if self.s else None)
        data = design.population(rng).draw(rng)
        return _standardised(data.X), data.y

    def _many_classes(self, rng: np.random.Generator) -> tuple[Any, Any]:
        """A multinomial logit in s of the columns. Every class has ten rows at least, and QDA's have equal shares."""
        X = _standardised(Collinear(n=self.n, p=self.p, rho=self.rho, beta="spaced", s=1).population(rng).draw(rng).X)
        true = X[:, rng.permutation(self.p)[: self.s]]
        scores = true @ rng.normal(size=(true.shape[1], self.classes)) / np.sqrt(true.shape[1])
        y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
        dealt = self.n // 2 if self.work == "qda" else 10 * self.classes
        y[:dealt] = np.arange(dealt) % self.classes
        return X, y

    def given(self, X: Any, y: Any) -> float | None:
        """The one penalty or size. An L1 penalty is from 1% to 50% of that which empties the model."""
        if self.strength is None:
            return None
        if self.work in WITH_SIZE:
            return round(min(self.p, self.n // 3, 30) ** (1 - self.strength))
        if self.work in ("ridge", "logistic"):
            return 10 ** (3 * self.strength - 1)
        targets = (y[:, None] == np.arange(self.classes)) if classifies(self.work) else 2 * y[:, None]
        pulls = np.abs((targets - targets.mean(axis=0)).T @ X)
        weights = pilot_weights(X, y) if self.work == "adaptive_lasso" else 1.0
        return float((pulls / weights).max() * 0.01 ** (1 - 0.85 * self.strength))


class Digits(Case):
    """scikit-learn's copy of Alpaydin and Kaynak's handwritten digits, less the pixels that are always blank."""

    @property
    def title(self) -> str:
        return f"{super().title}, the digits"

    def data(self, seed: int) -> tuple[Any, Any]:
        X, y = load_digits(return_X_y=True)
        return _standardised(X[:, X.any(axis=0)]), y


_TALL_ONLY = ("backward_bic", "lda", "qda")
_SHAPES = (100, 10), (200, 50), (500, 100), (200, 1000), (5000, 200)
_ONE_PENALTY = (2000, 300), (300, 5000)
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
    *(Case(work, n, p, 2, strength=0.5) for work in ("lasso", "logistic") for n, p in _ONE_PENALTY),
    *(Case("ridge", n, p, 1.2, strength=0.5) for n, p in _ONE_PENALTY),
    *(Case("logistic", 3000, 60, 2, classes=10, strength=strength) for strength in (0.5, None)),
    Digits("logistic", 1797, 61, 2, classes=10, strength=0.5),
    *(Case(work, 100, 10, 3, strength=0.5, is_frame=True) for work in ("lasso", "ridge", "logistic")),
]
