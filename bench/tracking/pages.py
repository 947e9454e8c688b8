"""The scripts that we add to MLflow's page, and to the report's copy that it shows."""

import json
from pathlib import Path

from .limits import RUNS_PER_REQUEST
from .view import VIEW_KEY, VIEW_TAG

_SCRIPTS = Path(__file__).with_name("templates")


def ui_page(page: bytes) -> bytes:
    """MLflow's page, made to keep the comparison through a reload and Back."""
    settings = {"viewKey": VIEW_KEY, "viewTag": VIEW_TAG, "runsPerRequest": RUNS_PER_REQUEST.most}
    return _with_script(page, _script("ui.js").replace("SETTINGS", json.dumps(settings)))


def report_page(page: bytes) -> bytes:
    """The report, with links that work in MLflow's artifact viewer."""
    return _with_script(page, _script("report.js"))


def _script(name: str) -> str:
    return (_SCRIPTS / name).read_text(encoding="utf-8")


def _with_script(page: bytes, script: str) -> bytes:
    """At the end of the body, which still comes before MLflow's deferred script. A fragment is left as it is."""
    before, end, after = page.rpartition(b"</body>")
    return before + f"<script>\n{script}</script>\n".encode() + end + after if end else page
