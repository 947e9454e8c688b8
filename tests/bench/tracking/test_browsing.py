"""Using the UI in Chromium. One server holds an experiment for each need."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urljoin

import pytest
from bench.tracking.support import cell, cells, chart, printed_links, reading, start_ui, sync, write_report
from playwright.sync_api import expect
from support import ROOT

from shrinklab.bench.tracking.view import links

FIGURE = '<svg xmlns="http://www.w3.org/2000/svg" width="321" height="100"/>'
REPORT = f"""<!doctype html><meta charset="utf-8"><body>
<h1>Which method wins</h1>
<a href="#größe">Size</a> <a href="data:text/csv,risk%0A0.445" download="main.csv">CSV</a> <a href="other.html">More</a>
<a href="data:image/svg+xml,{quote(FIGURE)}" download="overview.svg">SVG</a>
<div style="height: 9000px"></div>
<details><summary>Further</summary><h2 id="größe">Model size</h2></details>
<script>{(ROOT / "reports/render/templates/png.js").read_text("utf-8")}</script>
</body>"""
MANY = 105


def with_sigma(record, sigma):
    return replace(record, identity=f"{record.identity} {sigma}", params={**record.params, "design.sigma": sigma})


def dipping(record):
    """As on a real path, the null model's risk dwarfs the minimum."""
    return replace(record, curve={**record.curve, "path_risk": [50, 20, 2, 0.4, 0.1, 0.2, 0.4, 0.5]})


@pytest.fixture(scope="module")
def served(tmp_path_factory, empty_database):
    """The output folder, and the links to each experiment's table and charts."""
    out = tmp_path_factory.mktemp("served")
    shutil.copy(empty_database, out)
    (figures := write_report(out) / "figures").mkdir()
    for name in ("overview.svg", "paths.svg"):
        (figures / name).write_text(FIGURE)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        patch.chdir(out)
        sync(out, [dipping(record) for record in cells(12)], "one", page=REPORT)
        sync(out, [with_sigma(record, "1") for record in cells(3)], "two", plan_id="a1")
        sync(out, [with_sigma(record, "3") for record in cells(2)], "two", plan_id="b2")
        sync(out, cells(1), "growing")
        sync(out, [replace(record, curve={}) for record in cells(MANY)], "many")
        with reading(out) as client:
            ids = {experiment.name: experiment.experiment_id for experiment in client.search_experiments()}
        process = start_ui(out)
    try:
        address = urljoin(printed_links(process)[0], "/")
        yield out, {name: [address + link for link in links(number)] for name, number in ids.items()}
    finally:
        process.kill()
        process.communicate()


@pytest.fixture
def link(served):
    return served[1]


def without_our_script(page, address):
    """As a team's server would serve it."""
    plain = page.request.get(urljoin(address, "/static-files/index.html")).text()
    page.route(urljoin(address, "/"), lambda route: route.fulfill(body=plain, content_type="text/html"))


def follow(page, name):
    """The description's links open a new tab."""
    address = page.get_by_role("link", name=name, exact=True).evaluate("link => link.href")
    page.goto("about:blank")
    page.goto(address)


def column(page, name):
    return page.locator(".ag-header-row").get_by_role("columnheader").get_by_text(name, exact=True)


def first_row(page):
    return page.locator(".ag-row[row-index='0']")


def expect_table(page, runs, *columns):
    expect(page.get_by_text(f"{runs} matching run")).to_be_visible()
    for name in columns:
        expect(column(page, name)).to_be_visible()


def visit_a_run_and_return(page):
    first_row(page).get_by_role("link").first.click()
    expect(page.get_by_role("tab", name="Artifacts")).to_be_visible()
    page.go_back()


def test_the_table_survives_a_reload_and_back(page, link):
    page.goto(link["one"][0])
    expect_table(page, 12, "risk_se")
    expect(page.get_by_text("Welcome to MLflow Assistant")).to_have_count(0)
    page.reload()
    expect_table(page, 12, "risk_se")
    visit_a_run_and_return(page)
    expect_table(page, 12, "risk_se")
    expect(first_row(page).get_by_text("ridge n=200")).to_be_visible()


def test_the_charts_survive_a_reload_and_back(page, link):
    points = chart(page, "bias2 vs. variance").locator(".scatterlayer .point")
    page.goto(link["one"][1])
    expect(points).to_have_count(12)
    page.reload()
    expect(points).to_have_count(12)
    visit_a_run_and_return(page)
    expect(points).to_have_count(12)


def test_a_users_changes_survive_a_reload_and_the_link_clears_their_filter(page, link):
    page.goto(link["one"][1])
    page.get_by_placeholder("Search metric charts").fill("recovery")
    expect(chart(page, "bias2 vs. variance")).to_have_count(0)
    search = page.get_by_placeholder("metrics.rmse")
    search.fill("params.estimator = 'lasso'")
    search.press("Enter")
    expect_table(page, 4)
    page.reload()
    expect_table(page, 4)
    expect(page.get_by_placeholder("Search metric charts")).to_have_value("recovery")
    page.goto("about:blank")
    page.goto(link["one"][0])
    expect_table(page, 12)


def test_a_reload_shows_the_view_of_a_new_sweep(page, served):
    out, link = served
    page.goto(link["growing"][0])
    expect_table(page, 1, "risk")
    sync(out, [replace(cell(index), tags={"partial": "3 of 5"}) for index in (1, 2)], "growing", plan_id="b2")
    page.reload()
    expect_table(page, 2, "partial")


def test_a_teams_server_keeps_the_view_once_it_is_overridden(page, link):
    without_our_script(page, link["two"][0])
    page.goto(link["two"][0])
    expect_table(page, 2, "risk")
    (override := page.get_by_role("button", name="Override saved view")).click()
    expect(override).to_have_count(0)
    page.reload()
    expect_table(page, 2, "risk")


def test_a_path_shows_its_minimum(page, link):
    page.goto(link["one"][1])
    markers = chart(page, "path_risk").first.locator(".scatterlayer .trace:has(.point)").first.locator(".point")
    expect(markers).to_have_count(8)
    x, y = zip(*markers.evaluate_all("all => all.map(one => [one.getCTM().e, one.getCTM().f])"), strict=True)
    assert x[1] - x[0] == pytest.approx((x[-1] - x[0]) / 7, rel=0.05)
    assert (max(y) - y[0]) / (max(y) - min(y)) > 0.2  # the rise from the minimum to the unpenalised fit


def test_the_comparison_has_the_latest_sweep_and_links_to_all(page, link):
    page.goto(link["two"][0])
    expect_table(page, 2)
    follow(page, "All sweeps")
    expect_table(page, 5, "shrinklab.plans", "design.sigma")
    page.reload()
    expect_table(page, 5, "shrinklab.plans", "design.sigma")
    for name in ("ridge n=50", "ridge n=50 (plan a1)"):
        expect(page.get_by_role("link", name=name, exact=True)).to_have_count(1)
    assert first_row(page).locator("[col-id*='Run Name']").bounding_box()["width"] >= 300
    expect(page.get_by_role("gridcell", name="b2", exact=True)).to_have_count(2)
    visit_a_run_and_return(page)
    expect_table(page, 5, "shrinklab.plans", "design.sigma")


def test_more_than_a_hundred_runs_are_charted(page, link):
    page.goto(link["many"][1])
    expect(chart(page, "bias2 vs. variance").locator(".scatterlayer .point")).to_have_count(MANY)


def test_a_teams_server_says_that_runs_are_left_out(page, link):
    without_our_script(page, link["many"][1])
    page.goto(link["many"][1])
    expect(chart(page, "bias2 vs. variance").locator(".scatterlayer .point")).to_have_count(100)
    expect(page.get_by_text(f"This sweep has {MANY} runs; charts show only those loaded")).to_be_in_viewport()


def test_the_reports_links_work_from_a_run(page, link):
    page.goto(link["one"][0])
    first_row(page).get_by_role("link").first.click()
    page.get_by_role("tab", name="Artifacts").click()
    page.get_by_text("index.html", exact=True).click()
    report = page.frame_locator("iframe")
    with page.expect_download() as download:
        report.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "main.csv"
    assert Path(download.value.path()).read_text() == "risk\n0.445"
    with page.expect_download() as download:
        report.get_by_role("link", name="PNG").click()
    assert Path(download.value.path()).read_bytes().startswith(b"\x89PNG")
    report.get_by_role("link", name="More").click()
    expect(report.get_by_role("status")).to_contain_text("cannot open other.html")
    report.get_by_role("link", name="Size").click()
    expect(report.get_by_text("Model size")).to_be_in_viewport()


def test_a_teams_server_says_how_to_download(page, link):
    without_our_script(page, link["one"][0])
    page.goto(link["one"][0])
    follow(page, "Report")
    report = page.frame_locator("iframe")
    report.get_by_role("link", name="CSV").click()
    expect(report.get_by_role("status")).to_contain_text("Save index.html")


def test_the_description_links_to_the_figures(page, link):
    page.goto(link["one"][0])
    expect(page.get_by_role("link", name="Overview figure")).to_have_attribute("href", re.compile("/overview.svg"))
    follow(page, "Paths figure")
    page.wait_for_function("[...document.images].some(image => image.naturalWidth === 321)")
