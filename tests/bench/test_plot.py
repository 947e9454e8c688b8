"""What `plot` draws, read back from the figure and set against the summary and the replications."""

import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from support import NO_MLFLOW, environment, shrinklab, stored_files, summary

from shrinklab.bench import InputError, compare, load, plot, run

NAMES = {"ols": "OLS", "ridge": "Ridge", "lasso": "Lasso"}


def fussy(X, y):
    if len(y) == 60 or (len(y) == 120 and y[0] > 1):
        raise ValueError("Not these rows.")
    return X.T @ y / len(y)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("plots") / "results"
    base = "design=independent design.p=10 criterion=bic reps=30"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(*next(iter(NO_MLFLOW.items())))
        run(f"{base} name=grid design.s=1,3,10 design.snr=0.5,4 estimator=ols,ridge,lasso", out, jobs=1)
        run(f"{base} name=slopes design.s=2 estimator=ols,lasso measure=coefficients", out, jobs=1)
        methods = {"$x^$ fussy": fussy, "ols": "ols"}
        run({"name": "odd", "design.n": [40, 60, 120], "estimator": methods, "reps": 30}, out, jobs=1)
    return out


def cells(out, name="grid"):
    return summary(out.parent, name)


def texts(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ").replace("\xa0", " ")


def test_lines_and_bands_are_the_summarys_in_a_panel_for_each_other_key(out):
    figure, table = plot("grid", out), cells(out)
    assert [axes.get_title("left") for axes in figure.axes] == ["SNR = 0.5", "SNR = 4"]
    for axes, (_, setting) in zip(figure.axes, table.groupby("design.snr"), strict=True):
        methods = setting.groupby("estimator", sort=False)
        for line, band, (_, method) in zip(axes.lines, axes.collections, methods, strict=True):
            np.testing.assert_allclose(line.get_xydata(), method[["design.s", "risk"]])
            ends = np.r_[method.risk - 2 * method.risk_se, method.risk + 2 * method.risk_se]
            np.testing.assert_allclose(np.unique(band.get_paths()[0].vertices[:, 1]), np.sort(ends))
        assert len({line.get_marker() for line in axes.lines}) == 3


def test_a_median_of_picked_cells_is_drawn_and_nothing_is_stored(out):
    before = stored_files(out.parent)
    [axes] = plot("grid", out, measure="risk_median", where={"design.snr": 4, "estimator": "lasso"}).axes
    draws = load("grid", out).query("`design.snr` == 4 and estimator == 'lasso'")
    np.testing.assert_allclose(axes.lines[0].get_ydata(), draws.groupby("design.s").risk.median())
    assert stored_files(out.parent) == before


def test_a_heat_map_has_each_method_on_one_scale(out):
    figure, table = plot("grid", out, x="design.s", y="design.snr"), cells(out)
    for axes, estimator in zip(figure.axes, NAMES, strict=False):
        grid = table[table.estimator == estimator].pivot(index="design.snr", columns="design.s", values="risk")
        [mesh] = axes.collections
        np.testing.assert_allclose(mesh.get_array(), grid)
        assert mesh.get_clim() == pytest.approx((table.risk.min(), table.risk.max()))
        assert axes.get_title("left") == NAMES[estimator] and not axes.yaxis_inverted()
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["0.5", "4"]


def test_a_winner_map_shows_every_method_with_a_star(out):
    [axes] = plot("grid", out, kind="winner").axes
    drawn = {([1, 3, 10][round(text.xy[0])], [0.5, 4][text.xy[1]], text.get_text()[0]) for text in axes.texts}
    table = cells(out)
    best = table.loc[table.groupby(["design.s", "design.snr"]).risk.idxmin()]
    starred = pd.concat([best, compare("grid", out, measure="risk").query("tied_with_best")])
    assert drawn == set(
        zip(starred["design.s"], starred["design.snr"], starred.estimator.str[0].str.upper(), strict=True)
    )
    assert 6 < len(drawn) < 18


def test_boxes_are_the_quartiles_of_the_replications(out):
    [axes] = plot("grid", out, kind="box", where={"design.snr": 4, "design.s": 3}).axes
    draws = load("grid", out).query("`design.snr` == 4 and `design.s` == 3").groupby("estimator", sort=False).risk
    assert [label.get_text() for label in axes.get_yticklabels()] == list(NAMES.values())
    for box, (_, risks) in zip(axes.patches, draws, strict=True):
        np.testing.assert_allclose(np.unique(box.get_xy()[:, 0]), risks.quantile([0.25, 0.75]))


@pytest.mark.parametrize("coefficient", range(4))
def test_a_zip_plot_has_every_interval_with_the_misses_on_top(out, coefficient):
    figure = plot("slopes", out, kind="zip", coefficient=coefficient)
    fits = load("slopes", out, vectors=True).query("estimator == 'ols'")
    low, high, truth, estimate, se = (
        np.stack(fits[f"coef_{name}"])[:, coefficient] for name in ("low", "high", "truth", "estimate", "model_se")
    )
    covers, misses = (figure.axes[0].lines[place].get_xydata().reshape(-1, 3, 2) for place in (1, 3))
    drawn = np.concatenate([covers, misses])
    ranked = np.c_[low, high][np.argsort(abs(estimate - truth) / se)]
    np.testing.assert_allclose(drawn[np.argsort(drawn[:, 0, 1]), :2, 0], ranked)
    assert len(misses) == ((low > truth) | (high < truth)).sum()
    assert f"{100 * len(covers) / 30:.1f}" in texts(figure) and "No intervals for Lasso" in texts(figure)


@pytest.mark.parametrize("kind", ["line", "map", "box"])
def test_failures_are_marked_with_their_reason_and_names_stay_text(out, kind):
    figure = plot("odd", out, kind=kind)
    assert any("†‡" in text.get_text() for text in figure.axes[0].texts)
    assert "† From fewer replications" in texts(figure) and "‡ Not to be trusted" in texts(figure)
    assert "No value for $x^$ fussy" in texts(figure)
    assert figure._repr_png_().startswith(b"\x89PNG")  # mathtext would refuse the name


def test_a_cell_whose_fits_all_failed_leaves_a_gap(out):
    assert np.isnan(plot("odd", out).axes[0].lines[0].get_ydata()).tolist() == [False, True, False]


def test_it_fits_a_column_with_legible_embedded_fonts_whatever_the_users_settings(out, tmp_path):
    plot("odd", out, save=tmp_path / "plain.pdf")
    with matplotlib.rc_context({"font.size": 20, "pdf.fonttype": 3, "savefig.bbox": "tight"}):
        settings = dict(dict.items(matplotlib.rcParams))
        figure = plot("odd", out, save=tmp_path / "styled.pdf")
        assert dict(dict.items(matplotlib.rcParams)) == settings
    content = (tmp_path / "styled.pdf").read_bytes()
    assert content == (tmp_path / "plain.pdf").read_bytes() and b"/FontFile2" in content and b"/Type3" not in content
    assert all(7 <= text.get_fontsize() <= 9 for text in figure.findobj(Text) if text.get_text())
    widths = [one.get_figwidth() for one in (figure, plot("grid", out), plot("grid", out, width=5))]
    assert widths == pytest.approx([3.4, 7, 5])


def test_pyplot_is_not_loaded(out):
    code = f"import sys; from shrinklab.bench import plot; plot('odd', {str(out)!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], env=environment(), capture_output=True, text=True).stdout
    assert "matplotlib.figure" in loaded.split() and "matplotlib.pyplot" not in loaded.split()


def test_the_command_picks_cells_and_names_its_file(out):
    shrinklab(out.parent, "plot", "grid", "design.snr=4", "estimator=ridge,lasso", "--kind", "winner")
    assert (out.parent / "grid-risk-winner.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("name", "how", "message"),
    [
        ("grid", {"kind": "lines"}, "Did you mean 'line'.*box, line, map"),
        ("grid", {"x": "design.sn"}, "Did you mean 'design.snr'.*Choices: .*design.s"),
        ("grid", {"x": "design"}, "only one value"),
        ("grid", {"x": "design.s", "y": "design.s"}, "change together"),
        ("grid", {"kind": "box", "y": "design.s"}, "takes no --y.*map, winner"),
        ("grid", {"measure": "rsik"}, "Did you mean 'risk'.*Choices"),
        ("grid", {"kind": "box", "measure": "risk_median"}, "Try --measure risk"),
        ("grid", {"kind": "winner", "measure": "size"}, "no better direction.*risk"),
        ("grid", {"kind": "winner", "x": "estimator"}, "tells methods apart"),
        ("grid", {"kind": "winner", "where": {"estimator": "ols"}}, "two methods"),
        ("grid", {"where": {"design.s": 2}}, "design.s=2. Choices: 1, 3, 10"),
        ("grid", {"where": {"design.ss": 1}}, "Unknown key"),
        ("grid", {"kind": "zip"}, "measure=coefficients"),
        ("slopes", {"kind": "zip", "where": {"estimator": "lasso"}}, "No method here gives intervals"),
        ("slopes", {"coefficient": 10}, "from 0 to 9"),
        ("slopes", {"width": 0}, "from 2 to 20"),
        ("slopes", {"save": "figure.jpg"}, ".pdf, .png or .svg"),
    ],
)
def test_bad_input_is_told_its_cause_and_the_choices(out, name, how, message):
    with pytest.raises(InputError, match=message):
        plot(name, out, **how)


def test_the_default_measure_is_the_one_that_the_report_opens_with(tmp_path, monkeypatch):
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    run("design.n=40,80 estimator=ols,ridge criterion=gcv reps=12 table.measures=[risk_median]", tmp_path, jobs=1)
    assert plot(out=tmp_path).caption.startswith("Risk, median against")
    assert plot(out=tmp_path, kind="box").caption.startswith("Risk:")
