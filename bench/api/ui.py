"""MLflow's UI, served beside a notebook."""

import atexit
import html
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from shrinklab.bench.common.errors import InputError, RunError

_COMMAND = (
    "import os; from shrinklab.bench.execution.processes import follow_parent; follow_parent(os.getppid()); "
    "from shrinklab.bench.cli.main import main; main()"
)


@dataclass(frozen=True)
class Server:
    """The links to a sweep's comparison. They work until `stop`, or until this process ends."""

    runs: str
    charts: str
    _process: subprocess.Popen = field(repr=False)

    def stop(self) -> None:
        """Stop serving."""
        self._process.terminate()
        self._process.communicate()

    def _repr_html_(self) -> str:
        links = {"Runs": self.runs, "Charts": self.charts}
        return " · ".join(f'<a href="{html.escape(to)}" target="_blank">{text}</a>' for text, to in links.items())


def ui(name: str | None = None, out: Path | str = "results", *, port: int | None = None) -> Server:
    """Serve MLflow's UI on this machine, as `shrinklab ui` does, but in the background.

    Parameters
    ----------
    name : str, optional
        A sweep's name or a plan's id; by default the latest run.
    out : path
        The output folder.
    port : int, optional
        By default 5000, or a free one.

    Returns
    -------
    Server
        With the links `runs` and `charts`, and `stop()`.

    Examples
    --------
    >>> from shrinklab.bench import InputError, ui
    >>> try:
    ...     server = ui("sweep", out="elsewhere")
    ... except InputError as error:
    ...     print(str(error)[:20])
    There are no results
    """
    words = [f"--out={out}", *([f"--port={port}"] if port is not None else []), *([name] if name else [])]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as errors:
        command = [sys.executable, "-P", "-c", _COMMAND, "ui", *words]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, start_new_session=True)
        assert process.stdout
        atexit.register(process.terminate)
        runs, charts = (process.stdout.readline().partition(":")[2].strip() for _ in range(2))
        if not charts:
            process.communicate()
            errors.seek(0)
            message = errors.read().rpartition("shrinklab: ")[2].strip()
            raise InputError(message) if process.returncode == 2 else RunError(message)
    return Server(runs, charts, process)
