"""Timing each case through our public class and through every peer, on the same data and one thread."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from shrinklab.bench.common.console import say
from shrinklab.bench.execution.processes import ONE_THREAD

from .cases import Answer, Case, excess, ours
from .peers import timed

_HERE = Path(__file__).parent
_SECONDS = 0.3
_PATIENCE = 300
_START_UP = 20  # seconds; once one peer has answered, another gets this and ten times that one's time
_WORSE = 1e-8
_OTHER_LABELS = 0.01  # scikit-learn divides a covariance by n, which moves a few rows across the boundary
_OFFERS = {
    "glmnet": ("lasso", "elastic_net", "ridge", "relaxed_lasso", "adaptive_lasso", "logistic", "logistic_lasso"),
    "grpreg": ("mcp", "scad"),
    "brglm2": ("firth",),
    "leaps": ("best_subset", "forward_bic", "backward_bic"),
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
    answers: tuple[Answer, ...]
    """The peers', fastest first."""
    worse_than: tuple[str, ...]
    """The peers whose objective beats ours."""
    compared: bool

    @property
    def ratio(self) -> float | None:
        return self.answers[0]["seconds"] / self.seconds if self.answers else None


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


def time_case(case: Case, libraries: Sequence[Library], seed: int) -> Timing:
    X, y = case.data(seed)
    seconds, _ = timed(lambda: ours(case.work).fit(X, y), _SECONDS)
    answers: list[Answer] = []
    with tempfile.TemporaryDirectory() as folder:
        X.tofile(Path(folder) / "X")
        y.astype(float).tofile(Path(folder) / "y")
        for library in libraries:
            if case.work in _OFFERS.get(library.name, (case.work,)):
                patience = min((_START_UP + 10 * answer["seconds"] for answer in answers), default=_PATIENCE)
                answers += _ask(library, case, folder, patience)
    gaps = [(answer, gap) for answer in answers if (gap := excess(case.work, X, y, answer)) is not None]
    worse = [answer["peer"] for answer, gap in gaps if not gap <= (_OTHER_LABELS if "labels" in answer else _WORSE)]
    return Timing(case, seconds, tuple(sorted(answers, key=lambda answer: answer["seconds"])), tuple(worse), bool(gaps))


def _ask(library: Library, case: Case, folder: str, patience: float) -> list[Answer]:
    command = [*library.command, case.work, folder, str(case.n), str(case.p), str(_SECONDS), library.name]
    try:
        done = subprocess.run(command, capture_output=True, env=os.environ | ONE_THREAD, timeout=patience)
        printed = done.stdout
        if done.returncode:
            say(f"  {library.name} failed: {done.stderr.decode().strip().splitlines()[-1:]}")
    except subprocess.TimeoutExpired as late:
        printed = late.stdout or b""
        say(f"  {library.name} was stopped after {patience:.0f} s, far behind the others.")
    return [json.loads(line) for line in printed.splitlines() if line.startswith(b"{")]
