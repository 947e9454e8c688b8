"""A script's method as a fit function.

A worker has an R process for each script, since a package's state, such as glmnet.control's, cannot be kept apart.
"""

import os
import uuid
import warnings
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.fit_function import FitFunction

from .process import RError, RProcess
from .script import Files, Script


@dataclass(frozen=True)
class Call:
    """A script, its method's arguments by their names in R, and the files that those name."""

    script: Script
    keys: Mapping[str, object]
    files: Files
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class _Session:
    """An R process in which a script has been run."""

    def __init__(self, script: Script) -> None:
        self.r = RProcess()
        self.refusal = ""
        self._laid_out: set[str] = set()
        self._unused: list[str] = []
        try:
            with warnings.catch_warnings(action="ignore"):  # they are no fit's, and planning has shown them
                versions, _ = script.load(self.r)
            if other := sorted(name for name, _ in versions.items() ^ script.versions.items()):
                name = other[0]
                here, planned = versions.get(name, "none"), script.versions.get(name, "none")
                self.refusal = f"A worker's version of {name} is {here}, but the run began with {planned}."
        except (RError, OSError) as error:
            self.refusal = f"A worker cannot load {script.name}: {error}"
        if self.refusal:
            self.r.close()

    def fit(self, call: Call, X: Array, y: np.ndarray, seed: int) -> object:
        if self.refusal:
            raise ImportError(self.refusal)
        if call.id not in self._laid_out:
            call.files.lay_out(self.r)
            self._laid_out.add(call.id)
        name, unused = uuid.uuid4().hex, [self._unused.pop() for _ in range(len(self._unused))]
        answer = self.r.ask("fit_method", X=X, y=y, keys=call.keys, seed=seed, id=name, unused=unused) or {}
        return answer | {"predict": self._predictor(name)} if "predict" in answer else answer

    def _predictor(self, name: str) -> Callable[[Array], Array]:
        def predict(X: Array) -> Array:
            return self.r.ask("predict_rows", X=X, id=name)

        weakref.finalize(predict, self._unused.append, name)
        return predict


_sessions: dict[str, _Session] = {}


def close_sessions() -> None:
    while _sessions:
        _sessions.popitem()[1].r.close()


def _disown_sessions() -> None:
    with warnings.catch_warnings(action="ignore"):  # that they are still running
        while _sessions:
            _sessions.popitem()[1].r.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_sessions)


def _is_started(script: Script) -> bool:
    session = _sessions.get(script.digest)
    return session is not None and (session.r.is_open or bool(session.refusal))


def _session(script: Script) -> _Session:
    if not _is_started(script):
        _sessions[script.digest] = _Session(script)
    return _sessions[script.digest]


def _fit(X: Array, y: np.ndarray, call: Call, rng: np.random.Generator) -> object:
    return _session(call.script).fit(call, X, y, int(rng.integers(2**31 - 1)))


class RMethod(FitFunction):
    """Making one starts nothing."""

    @classmethod
    def of(cls, call: Call, task: Any) -> RMethod:
        return cls(_fit, {"call": call}, task)

    @property
    def is_started(self) -> bool:
        return _is_started(self.options["call"].script)

    def start(self) -> None:
        _session(self.options["call"].script)
