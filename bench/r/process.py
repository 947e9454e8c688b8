"""An R process that answers requests.

A request and its reply lie in a file. A line on R's input says that the one is there, and a random word in its output
that the other is. All else that R prints goes to our stderr.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from shrinklab.estimators.core.errors import FitError

from . import keeper
from .wire import decoded, encoded

_NO_R = (
    "it needs R, and there is no Rscript on the PATH. Install R from https://cran.r-project.org, or with "
    "`apt install r-base-core`, `brew install r` or `conda install -c conda-forge r-base`."
)
_LAST_WORDS = 2**16
_APART: dict[str, Any] = {"creationflags": 0x200} if sys.platform == "win32" else {"process_group": 0}
"""In a process group of its own, which Ctrl-C does not reach."""


class RError(FitError):
    """R signalled an error, and carries on."""


class RCrash(FitError):
    """R has ended."""

    status = "crashed"


class RWarning(UserWarning):
    """R signalled a warning."""


class RProcess:
    """It ends with the process that made it, at the latest."""

    def __init__(self) -> None:
        if (rscript := shutil.which("Rscript")) is None:
            raise FileNotFoundError(_NO_R)
        self.folder = Path(tempfile.mkdtemp(prefix="shrinklab-r-"))
        self._mailbox, self._word = self.folder / "mailbox", uuid.uuid4().hex.encode()
        self._mailbox.touch()
        here = Path(__file__).parent
        self._r = subprocess.Popen(
            [rscript, "--no-init-file", str(here / "start.R"), str(here), str(self._mailbox), self._word.decode()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            env=os.environ | {"TMPDIR": str(self.folder)},
            **_APART,
        )
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", keeper.__file__, str(self._r.pid), str(self.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            **_APART,
        )
        self.is_open = True

    def ask(self, action: str, **arguments: object) -> Any:
        """What our R function of this name returns. R's warnings and errors become Python's."""
        if not self.is_open:
            raise RCrash("R has ended since this fit was made.")
        with self._mailbox.open("r+b") as file:
            file.write(encoded({"action": action, "arguments": arguments}))
        try:
            self._await()
        except BaseException:
            self.close()
            raise
        with self._mailbox.open("rb") as file:
            reply = decoded(file)
        for message in reply["warnings"]:
            warnings.warn(message, RWarning, stacklevel=2)
        if "error" in reply:
            error = RError(reply["error"][0])
            if reply["calls"]:
                error.add_note("\n  ".join(["R's calls, the innermost last:", *reply["calls"]]))
            raise error
        return reply["value"]

    def _await(self) -> None:
        assert self._r.stdin and self._r.stdout
        with suppress(OSError):  # it has ended, as its output will show
            self._r.stdin.write(b"\n")
        pending = last = b""
        while chunk := self._r.stdout.read(2**16):
            printed, word, after = (pending + chunk).partition(self._word)
            if word:
                _show(printed + after)
                return
            lines, newline, pending = printed.rpartition(b"\n")
            _show(lines + newline)
            last = (last + chunk)[-_LAST_WORDS:]
        _show(pending)
        with suppress(subprocess.TimeoutExpired):
            self._r.wait(5)
        raise RCrash(_cause_of_death(self._r.returncode or 0, last.decode(errors="replace")))

    def close(self) -> None:
        if self.is_open:
            if self._r.returncode is None:
                keeper.end(self._r.pid)
            self.disown()
            self._r.wait()
            self._keeper.wait()

    def disown(self) -> None:
        """Let go of the pipes, as a forked child must."""
        self.is_open = False
        for pipe in (self._r.stdin, self._r.stdout, self._keeper.stdin):
            assert pipe
            pipe.close()


def _show(printed: bytes) -> None:
    if printed:
        print(printed.decode(errors="replace"), end="", file=sys.stderr, flush=True)


def _cause_of_death(code: int, printed: str) -> str:
    cause = f"R was killed by {signal.Signals(-code).name}." if code < 0 else f"R quit with status {code}."
    _, mark, report = printed.rpartition("*** caught")
    words = " ".join((mark + report.partition("Traceback:")[0] if mark else printed[-300:]).split())
    return f"{cause} Its last words: {words}" if words else cause
