"""Timing each case through our public class and through every peer, on the same data and one thread."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from shrinklab.bench.common.console import say
from shrinklab.bench.execution.processes import ONE_THREAD

from .cases import Case
from .objectives import Answer, excess
from .peers import as_typed, timed
from .work import ours

_HERE = Path(__file__).parent
_SECONDS = 0.3
_START_UP = 5
"""Seconds. Once one peer has answered, another gets this and five times that one's time; skglm compiles first."""
_WORSE = 1e-8
_OTHER_LABELS = 0.01  # scikit-learn divides a covariance by n, which moves a few rows across the boundary
_OFFERS = {
    "glmnet": ("lasso", "elastic_net", "ridge", "relaxed_lasso", "adaptive_lasso", "logistic", "logistic_lasso"),
    "grpreg": ("mcp", "scad"),
    "brglm2": ("firth",),
    "leaps": ("best_subset", "forward", "forward_bic", "backward_bic"),
    "MASS": ("lda", "qda", "ridge_gcv"),
    "lars": ("lasso", "lars", "forward", "stagewise"),
    "abess": ("swap_subset",),
    "adelie": ("lasso", "elastic_net"),
    "skglm": ("lasso", "logistic_lasso"),
    "pycasso": ("mcp", "scad", "logistic_lasso"),
    "firthmodels": ("firth",),
}
_IN_R = ("glmnet", "grpreg", "brglm2", "leaps", "MASS", "lars")


@dataclass(frozen=True)
class Library:
    name: str
    command: tuple[str, ...]


@dataclass(frozen=True)
class Timing:
    case: Case
    seconds: float
    by_default: Answer | None
    """The fastest peer's, each at its default tolerance."""
    as_accurate: Answer | None
    """The fastest once each is as accurate as we are. Its `ours`, if any, is our time for its own penalties."""
    worse_than: tuple[str, ...]
    """The peers whose objective beats ours."""
    compared: bool

    @property
    def ratio(self) -> float | None:
        return _ratio(self.as_accurate, self.seconds) if self.as_accurate else None

    @property
    def default_ratio(self) -> float | None:
        return self.by_default["seconds"] / self.seconds if self.by_default else None


def _ratio(answer: Answer, seconds: float) -> float:
    return float(answer["seconds"] / answer.get("ours", seconds))


def installed_libraries(pythons: Sequence[str]) -> list[Library]:
    """Each peer library, from the first interpreter that has it."""

    def works(*command: str) -> bool:
        return shutil.which(command[0]) is not None and subprocess.run(command, capture_output=True).returncode == 0

    in_r = (name for name in _IN_R if works("Rscript", "-e", f"library({name})"))
    found = [Library("sklearn", (sys.executable, str(_HERE / "peers.py")))]
    found += [Library(name, ("Rscript", str(_HERE / "peers.R"))) for name in in_r]
    for name in (name for name in _OFFERS if name not in _IN_R):
        if python := next((one for one in (sys.executable, *pythons) if works(one, "-c", f"import {name}")), None):
            found.append(Library(name, (python, str(_HERE / "peers.py"))))
    return found


def time_case(case: Case, libraries: Sequence[Library], seed: int, patience: float = 300) -> Timing:
    """A peer that takes more than `patience` seconds, or is far behind another, is stopped and left out."""
    X, y = case.data(seed)
    given, typed = case.given(X, y), as_typed(X, y, case.is_frame)

    def our_seconds(**changes: object) -> float:
        with warnings.catch_warnings(action="ignore"):
            return timed(lambda: ours(case.work, given, **changes).fit(*typed), _SECONDS)[0]

    seconds = our_seconds()
    answers: list[Answer] = []
    with tempfile.TemporaryDirectory() as folder:
        X.tofile(Path(folder) / "X")
        y.astype(float).tofile(Path(folder) / "y")
        problem = case.work, folder, case.n, case.p, "tuned" if given is None else given, int(case.is_frame), _SECONDS
        for library in libraries:
            if case.work in _OFFERS.get(library.name, (case.work,)):
                start_up = _START_UP * (6 if library.name == "skglm" else 1)
                limit = min((start_up + 5 * answer["seconds"] for answer in answers), default=patience)
                answers += _ask(library, problem, limit)

    last = {answer["peer"]: answer for answer in answers}.values()  # a peer answers again if it was tightened
    equal = [{**one, "ours": our_seconds(lam=one["grid"])} if "grid" in one else one for one in last]
    with warnings.catch_warnings(action="ignore"):
        gaps = [(answer, gap) for answer in last if (gap := excess(case.work, X, y, answer)) is not None]
    worse = [answer["peer"] for answer, gap in gaps if not gap <= (_OTHER_LABELS if "labels" in answer else _WORSE)]
    by_default = min(answers, key=lambda answer: answer["seconds"], default=None)
    as_accurate = min(equal, key=lambda answer: _ratio(answer, seconds), default=None)
    return Timing(case, seconds, by_default, as_accurate, tuple(worse), bool(gaps))


def _ask(library: Library, problem: Sequence[object], patience: float) -> list[Answer]:
    command = [*library.command, *map(str, problem), library.name]
    try:
        done = subprocess.run(command, capture_output=True, env=os.environ | ONE_THREAD, timeout=patience)
        printed = done.stdout
        if done.returncode:
            say(f"  {library.name} failed: {done.stderr.decode().strip().splitlines()[-1:]}")
    except subprocess.TimeoutExpired as late:
        printed = late.stdout or b""
        say(f"  {library.name} was stopped after {patience:.0f} s.")
    return [json.loads(line) for line in printed.splitlines() if line.startswith(b"{")]
