import csv
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from reports.made_up import AWKWARD, awkward

from shrinklab.reports.model.document import Document, Table
from shrinklab.reports.render import latex
from shrinklab.reports.render.folder import write_document
from shrinklab.reports.render.markdown import table_markdown
from shrinklab.reports.render.spreadsheet import table_csv
from shrinklab.reports.render.terminal import print_table
from shrinklab.reports.tables.summary import sweep_table

TEXTS = (AWKWARD, "[1] *a* `b` ~c~ !`", "+1+1", "@sum", "-a--b", "λ ≥ σ² − x₁ ≈ é ŵ Δ µ Xᵀ ½ 🙂", "-0.5", "-1e-3")
TABLE = Table("../../up", AWKWARD, (AWKWARD, "Value"), tuple((text, -2.5) for text in TEXTS))


def test_markdown_reads_back_as_the_same_text():
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(table_markdown(TABLE))
    cells = [tokens[index + 1].children for index, token in enumerate(tokens) if token.type == "td_open"]
    assert [[(part.type, part.content) for part in cell] for cell in cells[::2]] == [[("text", text)] for text in TEXTS]


def test_csv_holds_no_formula_and_numbers_stay_numbers(awkward_report):
    rows = list(csv.reader(table_csv(TABLE).splitlines()))
    assert rows[0][0] == f"'{AWKWARD}"
    assert [row[0] for row in rows[3:6] + rows[7:]] == ["'+1+1", "'@sum", "'-a--b", "-0.5", "-1e-3"]
    assert rows[1][1] == "-2.5"
    for path in awkward_report.rglob("*.csv"):
        assert not [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row if cell[:1] == "="]


def test_the_terminal_prints_no_markup_or_control_code(capsys):
    print_table(Table("t", AWKWARD, ("[bold]a",), ((":smile: \x1b[31m",),)))
    printed = capsys.readouterr().out
    assert all(text in printed for text in (AWKWARD, "[bold]a", ":smile:"))
    assert "\x1b" not in printed
    print_table(sweep_table(awkward()))
    assert "[red]" in capsys.readouterr().out


def test_files_stay_in_their_folder(tmp_path, awkward_report):
    write_document(Document("Title", (TABLE,)), tmp_path / "a" / "b")
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.csv")] == ["a/b/tables/up.csv"]
    assert list(awkward_report.parent.iterdir()) == [awkward_report]


def test_figures_keep_dollar_signs_and_chinese(awkward_report):
    figure = ElementTree.parse(awkward_report / "figures" / "selection.svg")
    text = " ".join(element.text for element in figure.findall(".//{*}text"))
    assert all(part in text for part in ("<b>a_b</b>", "$x^$", "岭回归"))


def test_latex_escapes():
    assert latex.escape("a_b 5% <λ²") == r"a\_b 5\% \textless{}$\lambda$\textsuperscript{2}"
    assert latex.escape("é--x₁") == r"\'{e}-{}-x\textsubscript{1}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_booktabs_alone(awkward_report, tmp_path):
    long = Table("long", "Long", ("A", "B"), (("a", 1),) * 1000, spans=("", AWKWARD))
    tables = [path.read_text("utf-8") for path in awkward_report.rglob("*.tex")] + [
        *map(latex.table_latex, (TABLE, long))
    ]
    body = "\\clearpage\n".join(tables)
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_shows_the_text_offline_and_fits_a_phone(awkward_report):
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.set_viewport_size({"width": 390, "height": 800})
        page.set_content((awkward_report / "index.html").read_text("utf-8"))
        assert page.inner_text("h1") == AWKWARD
        assert page.locator("b").count() == 0 and page.locator("script").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.evaluate("document.images.length && [...document.images].every(image => image.naturalWidth)")
