"""The gallery's commands, through the script that draws its figures, with few replications."""

import re
import runpy
from unittest import mock

import pytest
from manual import PAGES, blocks
from support import ROOT, summary

from shrinklab.bench.planning import plugins
from shrinklab.bench.tracking import logger

SCRIPT = runpy.run_path(str(ROOT / "docs/refresh_gallery.py"))
COMMANDS = SCRIPT["commands"](PAGES["gallery.md"])
STUDIES = sorted(path.stem for path in (ROOT / "conf/study").glob("*.yaml"))


def test_each_block_is_one_studys_run_and_plot():
    assert len(COMMANDS) == 2 * len(blocks("gallery.md")) == 2 * len(STUDIES)


@pytest.mark.parametrize("study", STUDIES)
def test_a_studys_commands_draw_the_figure_that_is_shown(tmp_path, study):
    run, plot = (words for words in COMMANDS if words[1] in (f"study={study}", study))
    few = [word for word in run if not word.startswith("reps=")] + ["reps=2", "--jobs=1"]
    with mock.patch.object(logger, "Tracker"), mock.patch.object(logger.RunLogger, "finish"):
        try:
            SCRIPT["draw"]([few, plot], tmp_path / "work", tmp_path)
        finally:
            plugins.forget()
    assert not summary(tmp_path / "work", study).n_failed.any()
    [shown] = re.findall(rf"\(figures/({study}\.\w+)\)", PAGES["gallery.md"].read_text("utf-8"))
    assert (tmp_path / shown).read_bytes().startswith(b"<?xml")
