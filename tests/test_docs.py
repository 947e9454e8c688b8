"""What the manual links to and names exists, and each of its blocks is run by a test or excused."""

import ast
import inspect
import re
import subprocess
from urllib.parse import unquote

import pytest
from manual import NOT_RUN, PAGES, blocks, not_run, tokens
from support import ROOT, plan

from shrinklab import bench
from shrinklab.bench.benchmark.work import WORK
from shrinklab.bench.cli.main import COMMANDS

TESTS = "".join(path.read_text("utf-8") for path in (ROOT / "tests").glob("test_docs*.py"))
each_page = pytest.mark.parametrize("page", PAGES)


def spans(page, *kinds):
    return [child for token in tokens(page) for child in token.children or () if child.type in kinds]


def links(page):
    targets = (span.attrs.get("href") or span.attrs["src"] for span in spans(page, "link_open", "image"))
    return [unquote(target) for target in targets if not re.match(r"https?://", target)]


def anchors(page):
    """As GitHub makes them."""
    text = PAGES[page].read_text("utf-8")
    found = tokens(page)
    headings = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    slugs = (re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {*slugs, *re.findall(r'<a id="([^"]+)"', text)}


@each_page
def test_every_block_is_run_or_excused(page):
    wanted = [block for block in blocks(page) if not block.excused]
    assert [block.text for block in wanted if not block.script] == [], "neither sh, python nor a file to save"
    if wanted and page != "gallery.md":  # test_docs_gallery.py runs that page's blocks through its script
        assert f'follow("{page}"' in TESTS, "no test follows this page"


@each_page
def test_every_saved_file_is_used_by_a_later_block(page):
    found = blocks(page)
    for at, block in enumerate(found):
        if block.file:
            stem = block.file.rpartition("/")[2].partition(".")[0]
            assert any(stem in later.text for later in found[at + 1 :]), block.file


@pytest.mark.parametrize(("page", "start"), NOT_RUN)
def test_an_excused_block_exists_and_is_checked_in_another_way(page, start):
    assert not_run(page).startswith(start)
    assert f'not_run("{page}")' in TESTS


@each_page
def test_links_and_anchors_lead_somewhere(page):
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.name), link


def test_the_readme_lists_every_page():
    assert {link.removeprefix("docs/") for link in links("README.md")} >= set(PAGES) - {"README.md"}


def test_every_figure_is_shown_and_small():
    shown = {(PAGES[page].parent / link).resolve() for page in PAGES for link in links(page)}
    for figure in (ROOT / "docs/figures").iterdir():
        assert figure.resolve() in shown and figure.stat().st_size < 85_000, figure


def check_flags(line):
    command = line.split()[1]
    assert command in COMMANDS, line
    known = {name for names, _ in COMMANDS[command][1] for name in names}
    assert set(re.findall(r"--[a-z-]+", line)) <= known, line


def check_targets(line):
    done = subprocess.run(["make", "--dry-run", *line.split()[1:]], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@each_page
def test_commands_and_files_named_in_the_prose_exist(page):
    for code in (span.content for span in spans(page, "code_inline")):
        if re.match(r"shrinklab [a-z]", code):
            check_flags(code)
        elif code.startswith("make "):
            check_targets(code)
        for path in re.findall(r"(?<![\w/])(?:bench|estimators|simulations|tests|docs|\.ci)/[\w/.]*", code):
            assert (ROOT / path).exists(), path


def test_the_table_of_commands_has_each_with_flags_that_it_takes():
    section = PAGES["configuration.md"].read_text("utf-8").split("## Commands\n")[1].split("\n## ")[0]
    listed = set()
    for names, flags in re.findall(r"^\| (`.*?) \|.*\|(.*)\|$", section, re.MULTILINE):
        commands = re.findall(r"`([a-z]+)", names)
        check_flags(f"shrinklab {commands[0]} {flags}")
        listed.update(commands)
    assert listed == set(COMMANDS)


def test_the_readmes_two_commands_do_what_it_says():
    first, second = (check_targets(line.partition("#")[0]) for line in not_run("README.md").splitlines())
    assert "shrinklab reproduce" in first and "pytest" in second


def test_the_synopsis_of_ui_has_real_flags():
    check_flags(not_run("mlflow.md"))


def test_the_benchmarks_commands_name_real_work():
    for line in not_run("performance.md").splitlines():
        check_flags(line)
        assert set(line.partition("#")[0].partition("--")[0].split()[2:]) <= {*WORK, "commands", "random"}


def test_the_slurm_script_calls_run_rightly_with_a_study_that_plans():
    calls = (node for node in ast.walk(ast.parse(not_run("cluster.md"))) if isinstance(node, ast.Call))
    [call] = [call for call in calls if ast.unparse(call.func) == "run"]
    inspect.signature(bench.run).bind(*call.args, **{keyword.arg: None for keyword in call.keywords})
    assert {setting.reps for setting in plan(*ast.literal_eval(call.args[0])).settings} == {1000}
