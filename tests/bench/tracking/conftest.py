import re
import shutil

import pytest
from bench.tracking.support import cells, sync
from playwright.sync_api import expect, sync_playwright

from shrinklab.bench.tracking import destination

PATIENCE_MS = 600_000
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(autouse=True)
def no_tracking_uri(monkeypatch, tmp_path):
    """Tests never reach the developer's own server, and must not write to the working folder."""
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    monkeypatch.setattr(destination, "_FIRST_ANSWER_SECONDS", 900)  # a server on a busy machine is not a dead one
    (working := tmp_path / "working").mkdir()
    monkeypatch.chdir(working)
    yield
    assert list(working.iterdir()) == []


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Copying a database is far cheaper than creating one."""
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        assert sync(folder, cells(0), name="empty") is None
    return folder / "mlflow.db"


@pytest.fixture
def out(tmp_path, empty_database):
    folder = tmp_path / "my %41 结果? #1"
    folder.mkdir()
    shutil.copy(empty_database, folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A first visit: it has nothing in its storage."""
    page = browser.new_page(viewport={"width": 1900, "height": 1800})
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    yield page
    page.close()
