"""Draws the figures of the gallery and the README, by the commands that those pages show.

python docs/refresh_gallery.py FOLDER

The commands run in FOLDER, whose store spares a second refresh the fits.
"""

import re
import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path

from shrinklab.bench.cli.main import execute

DOCS = Path(__file__).resolve().parent


def commands(page: Path) -> list[list[str]]:
    """The arguments of each command, in the page's shell blocks that save a figure."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    lines = [line for block in blocks if "--save" in block for line in block.replace("\\\n", " ").splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines]


def draw(commands: list[list[str]], folder: Path, figures: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for words in commands:
        with chdir(folder):
            if execute(words):
                raise SystemExit(f"Failed: shrinklab {shlex.join(words)}")
        if "--save" in words:
            shutil.copy(folder / words[words.index("--save") + 1], figures)


if __name__ == "__main__":
    draw(commands(DOCS.parent / "README.md") + commands(DOCS / "gallery.md"), Path(sys.argv[1]), DOCS / "figures")
