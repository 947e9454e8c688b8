import math
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import pytest
from pydantic import ConfigDict, TypeAdapter

from shrinklab.reports.model import document as d
from shrinklab.reports.render.folder import write_document
from shrinklab.reports.render.latex import escape
from shrinklab.reports.render.panels import draw_panel, wrapped_title
from shrinklab.reports.render.svg import STYLE

KEEP_NAN = ConfigDict(ser_json_inf_nan="constants")
TURN = [math.tau * step / 60 for step in range(61)]
GEOMETRY = d.Panel(
    (
        d.Polygon((1, 0, -1, 0), (0, 1, 0, -1), label="Budget", colour="#D55E00"),
        d.Line(tuple(1.6 + math.cos(t) for t in TURN), tuple(1 + 0.6 * math.sin(t) for t in TURN), label="Equal RSS"),
        d.Points((1.6,), (1.0,), label="OLS"),
        d.Annotation(1.6, 1.0, "ŵ"),
        d.Reference("x", 0.0),
    ),
    d.Axis("w₁", limits=(-1.5, 3.0)),
    d.Axis("w₂", limits=(-1.2, 1.8)),
    "Lasso",
    equal_aspect=True,
)
GAPS = d.Panel(
    (d.Line((0.1, 1.0, 10.0, 1e7), (1.0, math.nan, math.inf, 2e-7), (0.1, 0.1, math.nan, 0.0), marker="o"),),
    d.Axis("Penalty λ", log=True, reverse=True),
    d.Axis("Risk", log=True),
)
BARS = d.Panel(
    (d.Bars((0, 1), (1, 2), label="Bias²"), d.Bars((0, 1), (2, 1), (1, 2), (0.1, 0.2), "Variance", "#0072B2")),
    d.Axis(categories=("Ridge", "Forward stepwise with a very long name")),
)
ROWS = (
    (d.Link("Ridge wins", "ridge-wins"), d.Badge("supported", "conditional"), d.Estimate(-0.383, 0.013, 3, tied=True)),
    ("NaN", None, d.Estimate(math.nan, partial=True)),
    ("1", 1, math.nan),
    ("inf", 2.0, math.inf),
)
DOCUMENT = d.Document(
    "Claims",
    (
        d.Table("claims", "Verdicts", ("Claim", "Verdict", "Effect"), ROWS),
        d.Section(
            "ridge-wins",
            "Ridge wins",
            (
                d.Badge("contradicted", "misstated"),
                d.Paragraph("1. Not a list", "lead"),
                d.Figure("shapes", "Shapes", (GEOMETRY, GAPS, BARS, d.Panel(()))),
                d.Section("again", "Again", (d.Command("shrinklab reproduce"), d.Table("Claims", "", ("A",), ()))),
            ),
        ),
    ),
)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("document")
    write_document(DOCUMENT, folder)
    return contents(folder)


def test_every_table_and_figure_gets_its_own_files(written):
    tables = {f"tables/{stem}.{suffix}" for stem in ("claims", "claims-2") for suffix in ("csv", "md", "tex")}
    assert set(written) == {"index.html", "report.md", "figures/shapes.svg", *tables}


def test_a_stored_document_gives_the_same_bytes_whatever_the_users_style(written, tmp_path):
    adapter = TypeAdapter(list[d.Document], config=KEEP_NAN)
    [restored] = adapter.validate_json(adapter.dump_json([DOCUMENT]))
    assert repr(restored.blocks[0]) == repr(DOCUMENT.blocks[0])
    with matplotlib.rc_context({"lines.markeredgewidth": 4, "font.size": 30}):
        write_document(restored, tmp_path)
    assert contents(tmp_path) == written


def test_figures_round_trip_inside_other_types():
    adapter = TypeAdapter(dict[str, tuple[d.Figure, ...]], config=KEEP_NAN)
    [figure] = adapter.validate_json(adapter.dump_json({"a": (d.Figure("gaps", "Gaps", (GAPS,)),)}))["a"]
    assert repr(figure.panels) == repr((GAPS,))


def test_each_format_carries_values_and_marks(written):
    assert written["tables/claims.csv"].decode().splitlines()[:2] == [
        "Claim,Verdict,Effect,Effect SE,Effect tied with best,Effect partial",
        "Ridge wins,supported in part (conditional),-0.383,0.013,True,False",
    ]
    markdown = written["report.md"].decode()
    assert "| [Ridge wins](#ridge-wins) | supported in part (conditional) | **-0.383 (0.013)** |" in markdown
    assert "1\\. Not a list" in markdown
    assert rb"\textbf{$-$0.383 (0.013)}" in written["tables/claims.tex"]
    assert '<td class="n tied" data-name="Effect">−0.383 <small' in written["index.html"].decode()


def test_a_figure_file_holds_its_legend_and_panels(written):
    texts = {text.text for text in ElementTree.fromstring(written["figures/shapes.svg"]).findall(".//{*}text")}
    assert {"Budget", "Equal RSS", "Variance", "Lasso", "w₂", "Penalty λ", "Ridge"} <= texts


def test_equal_aspect_gives_both_axes_one_scale():
    canvas = draw_panel(GEOMETRY, title_lines=1)
    canvas.draw_without_rendering()
    origin, corner = canvas.axes[0].transData.transform([(0, 0), (1, 1)])
    assert corner[0] - origin[0] == pytest.approx(corner[1] - origin[1])


LONG = "A very long label about WWW methods, n = 100, with more words than fit " * 2
CHINESE = "岭回归与套索回归在高维稀疏设定下的预测风险比较" * 2
CROWDED = (
    d.Panel((d.Bars((0, 1), (1, 2), horizontal=True),), d.Axis(LONG), d.Axis(categories=(CHINESE, LONG)), CHINESE),
    d.Panel((d.Bars((0, 1), (1, 2)),), d.Axis(CHINESE, categories=(CHINESE, LONG, "W" * 60)), d.Axis(LONG), LONG),
    d.Panel((d.Line((1, 5e4), (1e7, 2e9)),), d.Axis(ticks=(1, 2, 1000, 1001, 5e4)), title="W" * 80),
)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("panel", [GEOMETRY, GAPS, BARS, *CROWDED])
def test_no_text_is_clipped_or_overlaps(panel):
    with matplotlib.rc_context(STYLE):
        canvas = draw_panel(panel, title_lines=len(wrapped_title(panel)))
        canvas.draw_without_rendering()
        texts = list(canvas.texts)
        for axis in (canvas.axes[0].xaxis, canvas.axes[0].yaxis):
            low, high = sorted(axis.get_view_interval())
            texts += [axis.label, axis.get_offset_text()]
            texts += [tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
        boxes = [text.get_window_extent() for text in texts if text.get_visible() and text.get_text()]
    assert all(canvas.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_band_on_a_log_axis_ends_where_its_line_does():
    line = d.Line((1, 2, 3, 4), (2.0, 1.0, -0.01, -0.02), (0.1, 0.1, 0.1, 0.1))
    [band] = draw_panel(d.Panel((line,), y=d.Axis(log=True)), title_lines=0).axes[0].collections
    assert max(path.vertices[:, 0].max() for path in band.get_paths()) == 2


def test_latex_sets_a_hat_on_a_greek_letter():
    assert escape("σ̂²") == r"$\hat{\sigma}$\textsuperscript{2}"
