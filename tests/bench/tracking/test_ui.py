"""`serve`, and what a browser finds behind its links."""

import os
import signal
import socket
from urllib.parse import urljoin, urlsplit

import psutil
import pytest
from bench.tracking.support import (
    COLOURS,
    cell,
    cells,
    chart,
    finished,
    free_port,
    outline,
    printed_links,
    reading,
    start_ui,
    sync,
)
from playwright.sync_api import expect
from support import shrinklab, start

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.tracking import ui
from shrinklab.bench.tracking.ui import serve


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """`serve` configures the process that it runs in."""
    monkeypatch.setattr(os, "environ", os.environ.copy())


@pytest.fixture
def started():
    processes = []

    def launch(out):
        processes.append(start_ui(out))
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.communicate()


def test_the_links_open_the_comparison(out, started, page, tmp_path):
    sync(out, cells(1))
    sync(out, cells(2), name="newer but synced earlier")
    sync(out, cells(12))
    out = out.rename(out.with_name(f"moved {out.name}"))
    table, charts = printed_links(started(out))
    assert page.request.get(urljoin(table, "/ajax-api/3.0/mlflow/assistant/config")).status == 404

    page.goto(table)
    headers = page.locator(".ag-header-row").get_by_role("columnheader")
    for column in ("design", "estimator", "criterion", "design.n", "risk", "risk_se", "bias2", "variance", "n_failed"):
        expect(headers.get_by_text(column, exact=True)).to_be_visible()
    expect(page.get_by_text("12 matching runs")).to_be_visible()
    expect(page.locator(".ag-row[row-index='0']").get_by_text("ridge n=200")).to_be_visible()
    page.screenshot(path=tmp_path / "table.png")

    page.goto("about:blank")
    page.goto(charts)
    expect(chart(page, "bias2 vs. variance").locator(".scatterlayer .point")).to_have_count(12)
    bars = chart(page, "exact_recovery").locator(".barlayer .point path")
    expect(bars).to_have_count(12)
    fills = bars.evaluate_all("bars => bars.map(bar => bar.style.fill)")
    assert set(fills) == {f"rgb{tuple(bytes.fromhex(colour[1:]))}" for colour in COLOURS.values()}
    by_lam, by_size = chart(page, "path_risk").first, chart(page, "path_risk").last
    expect(by_lam.locator(".scatterlayer .js-line")).to_have_count(2 * 8)  # A raw and a smoothed line per run.
    expect(by_size.locator(".scatterlayer .js-line")).to_have_count(2 * 4)
    best = cell(9).curve
    plotted = by_lam.locator(".js-plotly-plot").evaluate("plot => [plot.data[0].x, plot.data[0].y]")
    assert plotted == [best["path_lam"][::-1], best["path_risk"][::-1]]
    page.screenshot(path=tmp_path / "charts.png")

    page.goto("about:blank")
    page.goto(table.partition("/runs")[0])
    page.goto(page.get_by_role("link", name="Report", exact=True).evaluate("link => link.href"))
    expect(page.frame_locator("iframe").get_by_text("Which method wins")).to_be_visible()

    assert sync(out, cells(13, "second")) is None
    assert outline(out) == finished(13, "second")
    page.goto("about:blank")
    (out / "mlflow.db").unlink()
    assert sync(out, cells(1), name="afresh") is None
    found = page.request.get(urljoin(table, "/ajax-api/2.0/mlflow/experiments/get?experiment_id=1"))
    assert found.json()["experiment"]["name"] == "afresh"


def test_the_command_opens_a_real_sweep(page, tmp_path):
    shrinklab(tmp_path, "run", "design.n=50,100", "estimator=ridge,lasso", "reps=10", env={})
    process = start(tmp_path, "ui", env={})
    try:
        table, charts = printed_links(process)
        page.set_viewport_size({"width": 2800, "height": 1800})  # columns out of sight are not drawn
        page.goto(table)
        headers = page.locator(".ag-header-row").get_by_role("columnheader")
        for column in ("estimator", "design.n", "risk", "risk_se", "bias2", "variance", "exact_recovery"):
            expect(headers.get_by_text(column, exact=True)).to_be_visible()
        page.screenshot(path=tmp_path / "table.png")
        page.goto("about:blank")
        page.goto(charts)
        expect(chart(page, "bias2 vs. variance").locator(".scatterlayer .point")).to_have_count(4)
        expect(chart(page, "exact_recovery").first.locator(".barlayer .point")).to_have_count(4)
        expect(chart(page, "path_risk").locator(".scatterlayer .js-line")).to_have_count(2 * 4)
        page.screenshot(path=tmp_path / "charts.png")
    finally:
        process.kill()
        process.communicate()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15), (signal.SIGKILL, -9)])
def test_no_server_is_left_behind(out, started, stop, status):
    process = started(out)
    address = ("127.0.0.1", urlsplit(printed_links(process)[0]).port)
    assert [tuple(each.laddr) for each in psutil.Process(process.pid).net_connections()] == [address]
    assert psutil.Process(process.pid).children() == []
    process.send_signal(stop)
    assert process.communicate(timeout=900) == ("", "Press Ctrl-C to stop.\n")
    assert process.returncode == status


def test_the_default_port_gives_way_but_an_asked_one_does_not(out, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(ui, "DEFAULT_PORT", port)
        with ui._listen(None) as listener:
            assert listener.getsockname()[1] != port
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            serve(out, None, port)
    with ui._listen(None) as listener:
        assert listener.getsockname() == ("127.0.0.1", port)


def test_bad_input(out, tmp_path):
    with pytest.raises(InputError, match="no MLflow database"):
        serve(tmp_path / "nowhere", None, None)
    assert not (tmp_path / "nowhere").exists()
    with pytest.raises(InputError, match=r"Unknown experiment 'emtpy'\. Did you mean 'empty'"):
        serve(out, "emtpy", free_port())
    with pytest.raises(InputError, match="Port 70000 is not between"):
        serve(out, None, 70000)


@pytest.mark.parametrize(("loaded", "said"), [(2, True), (3, False)])
def test_it_says_when_the_charts_leave_runs_out(out, capsys, loaded, said):
    sync(out, cells(3))
    with reading(out) as client:
        ui._print_links("http://127.0.0.1", client.get_experiment_by_name("sweep"), loaded)
    assert (f"The charts show the first {loaded} of 3 runs" in capsys.readouterr().err) == said
