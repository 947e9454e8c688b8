"""The manual's fenced blocks, and a reader who types them."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass

from markdown_it import MarkdownIt
from support import NO_MLFLOW, PATIENCE, ROOT, environment

PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}

NOT_RUN = {
    ("README.md", "make "): "It runs this suite.",
    ("cluster.md", "from dask_jobqueue"): "It needs a SLURM cluster.",
    ("mlflow.md", "shrinklab ui ["): "A synopsis.",
    ("own-data.md", "shrinklab: design=table"): "Output.",
    ("performance.md", "shrinklab benchmark"): "It measures time, for most of an hour.",
    ("store.md", "results/\n"): "A folder's layout.",
}
"""By page and first words. A test checks each in some other way, and gets its text from `not_run`."""


@dataclass(frozen=True)
class Block:
    page: str
    language: str
    text: str
    file: str | None
    """Where the paragraph above says to save it."""

    @property
    def excused(self):
        return any(self.page == page and self.text.startswith(start) for page, start in NOT_RUN)

    @property
    def script(self):
        """What a reader types, or None if there is nothing to do with it."""
        if self.file:
            return f"mkdir -p $(dirname {self.file}); cat > {self.file} <<'END'\n{self.text}END"
        if self.language == "python":
            return f"cat > example.py <<'END'\n{self.text}END\npython example.py"
        return self.text if self.language == "sh" else None


def tokens(page):
    return MarkdownIt().enable("table").parse(PAGES[page].read_text("utf-8"))


def blocks(page):
    found, above = [], ""
    for token in tokens(page):
        if token.type == "inline":
            above = token.content
        elif token.type in ("fence", "code_block"):
            saved = re.search(r"[Ss]ave\s+this\s+as\s+`([^`]+)`", above)
            found.append(Block(page, token.info, token.content, saved and saved[1]))
            above = ""
    return found


def not_run(page):
    [text] = [block.text for block in blocks(page) if block.excused]
    return text


def follow(page, folder, swaps=None, env=NO_MLFLOW):
    """Type a page's blocks into one shell. `swaps` maps patterns, each of which must occur, to their replacements."""
    script = "\n".join(block.script for block in blocks(page) if block.script and not block.excused)
    for pattern, replacement in (swaps or {}).items():
        script, count = re.subn(pattern, replacement, script, flags=re.MULTILINE)
        assert count, f"{page} has no {pattern}"
    # Files and a process group, since a page may leave commands in the background.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        shell = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=folder,
            env=environment(env),
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        try:
            status = shell.wait(PATIENCE)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        out.seek(0)
        err.seek(0)
        done = subprocess.CompletedProcess(page, status, out.read().decode(), err.read().decode())
    assert done.returncode == 0, done.stderr
    return done
