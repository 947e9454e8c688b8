"""True coefficients, and the noise added to the signal they give."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field

from shrinklab.simulations.design import Array, Design, Population, keys

from .random_truth import RandomTruth, truth_stream

Pattern = Literal["first", "spaced", "falling", "tapered", "dense", "alternating", "harmonic", "random"]
Moderate = Annotated[float, Field(ge=-1e50, le=1e50)]
Beta = Annotated[
    list[Moderate] | Pattern,
    Field(
        description="a list, padded with zeros, or first, spaced, falling, tapered, random, dense, alternating "
        "or harmonic"
    ),
]

_LEADING: dict[str, Callable[[int], np.ndarray]] = {
    "first": np.ones,
    "tapered": np.ones,
    "dense": np.ones,
    "falling": lambda s: np.linspace(10, 0.5, s),
    "alternating": lambda s: (-1.0) ** np.arange(s),
    "harmonic": lambda s: 1 / np.arange(1, s + 1),
}
_FILL_ALL = ("dense", "alternating", "harmonic")


@keys
class Coefficients(Design):
    """The keys that describe the true coefficients."""

    beta: Beta = "first"
    s: Annotated[
        int | None, Field(ge=0, description="length of a named pattern: 5 by default, or p for the last three")
    ] = None
    strength: Annotated[Moderate, Field(description="multiplies beta")] = 1.0
    norm2: Annotated[float | None, Field(ge=0, le=1e50, description="rescale beta to this sum of squares")] = None
    fixed_beta: Annotated[bool, Field(description="draw a random beta once, and not in each replication")] = False

    def __post_init__(self) -> None:
        self._set(truth_varies=self.beta == "random" and not self.fixed_beta)
        if isinstance(self.beta, list) and len(self.beta) > self.p:
            raise ValueError(f"design.beta has {len(self.beta)} entries but p is {self.p}. Give at most {self.p}.")
        if isinstance(self.beta, list) and self.s is not None:
            raise ValueError("design.s is the length of a named pattern, but design.beta is a list. Give only one.")
        if self.s is not None and self.s > self.p:
            raise ValueError(f"design.s={self.s} is not valid: it should be at most p, which is {self.p}.")

    @property
    def length(self) -> int:
        """The length of the list, or of the named pattern."""
        if isinstance(self.beta, list):
            return len(self.beta)
        return (self.p if self.beta in _FILL_ALL else min(5, self.p)) if self.s is None else self.s

    @property
    def is_silent(self) -> bool:
        """Whether every coefficient is zero."""
        has_entries = any(self.beta) if isinstance(self.beta, list) else self.length or self.beta == "tapered"
        return not has_entries or self.strength == 0 or self.norm2 == 0

    def population(self, rng: Generator) -> Population:
        """One truth for all the replications, or one for each."""
        given = self.models(rng)
        if self.truth_varies:
            return RandomTruth(self.coefficients, given, classes=2 if self.task == "classes" else 0)
        return given(self.coefficients(truth_stream(rng) if self.beta == "random" else None))

    @abstractmethod
    def models(self, rng: Generator) -> Callable[[Array], Population]:
        """The population that has given coefficients. What they all share, such as a fixed X, is drawn here."""

    def places(self) -> np.ndarray | None:
        """Where the entries of the list or pattern go, if the design decides that."""
        return None

    def coefficients(self, rng: Generator | None = None) -> Array:
        """The p true coefficients. Only random ones need `rng`."""
        beta, s, places = np.zeros(self.p), self.length, self.places()
        if self.beta == "random":
            assert rng is not None
            values, anywhere = rng.standard_normal(self.p)[:s], rng.permutation(self.p)[:s]  # a larger s adds to them
            beta[anywhere if places is None else places] = values
        elif self.beta == "spaced":
            beta[np.rint(np.linspace(0, self.p - 1, s)).astype(int)] = 1.0
        else:
            entries = self.beta if isinstance(self.beta, list) else _LEADING[self.beta](s)
            beta[slice(s) if places is None else places] = entries
        if self.beta == "tapered":
            beta[s:] = 0.5 ** np.arange(1, self.p - s + 1)
        beta *= 1.0 if self.strength is None else self.strength
        return beta if self.norm2 is None or not beta.any() else beta * np.sqrt(self.norm2 / (beta @ beta))


@keys
class Noise(Coefficients):
    """The keys that describe the noise added to the signal."""

    exclusive = (("sigma", "snr"),)

    sigma: Annotated[float | None, Field(ge=0, le=1e50, description="the noise's SD")] = 1.0
    snr: Annotated[float | None, Field(ge=1e-50, description="the signal's variance over the noise's")] = None
    noise: Annotated[Literal["gaussian", "t", "laplace"], Field(description="gaussian, t or laplace")] = "gaussian"
    nu: Annotated[float, Field(gt=2, description="degrees of freedom of t noise")] = 3.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.sigma is None) == (self.snr is None):
            raise ValueError("Give either design.sigma or design.snr, and not both.")
        if self.snr is not None and self.is_silent:
            raise ValueError("design.snr means nothing when every coefficient is zero. Give design.sigma instead.")

    @property
    def heavy_tails(self) -> bool:
        """The square of t noise has no variance up to ν = 4, and one that takes too long to show up to 5."""
        return self.noise == "t" and self.nu <= 5 and self.sigma != 0

    def noise_sd(self, signal_variance: float) -> float:
        """`sigma`, or the SD that gives `snr`."""
        return float(np.sqrt(signal_variance / self.snr)) if self.snr else float(self.sigma or 0)

    def unit_noise(self, rng: Generator, n: int) -> Array:
        """n draws of noise with mean 0 and variance 1, from a stream of their own."""
        [rng] = rng.spawn(1)
        if self.noise == "t":
            return rng.standard_t(self.nu, n) * np.sqrt(1 - 2 / self.nu)
        return rng.laplace(0, 0.5**0.5, n) if self.noise == "laplace" else rng.standard_normal(n)
