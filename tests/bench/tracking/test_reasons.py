"""What is shown of a server's refusal."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from bench.tracking.support import cells, sync


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    def reason(status, body, password="open-sesame"):
        class Refusing(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body.encode())

        with HTTPServer(("127.0.0.1", 0), Refusing) as mock:
            threading.Thread(target=mock.serve_forever, args=[0.05], daemon=True).start()
            monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://ada:{password}@127.0.0.1:{mock.server_port}")
            problem = sync(tmp_path, cells(1))
            mock.shutdown()
        return problem.partition("is not up to date: a request failed with ")[2]

    return reason


def error(message, code="PERMISSION_DENIED"):
    return json.dumps({"error_code": code, "message": message})


@pytest.mark.parametrize(
    ("status", "body", "shown"),
    [
        (403, error("Ask for\nthe editor role."), "PERMISSION_DENIED: Ask for the editor role."),
        (500, error("The disk is full", "INTERNAL_ERROR"), "INTERNAL_ERROR: The disk is full."),
        (
            503,
            "<html><style>p {}</style><p>Back&nbsp;at noon</p></html>",
            "503 != 200. Response body: ' Back at noon '.",
        ),
        (403, "Invalid Host header", "'Invalid Host header'."),
        (403, error("x" * 9000), f": {'x' * 400}…."),
    ],
    ids=["json", "retried", "page", "plain", "long"],
)
def test_the_servers_words_are_shown(refusal, status, body, shown):
    assert refusal(status, body).endswith(shown)


@pytest.mark.parametrize("password", ["open-sesame", "p4w", "20260101"])
def test_our_password_is_hidden_in_any_form(refusal, password):
    header = base64.b64encode(f"ada:{password}".encode()).decode()
    assert refusal(403, error(f"Not {password} nor {header}"), password) == "PERMISSION_DENIED: Not *** nor ***."


def test_the_servers_own_credentials_are_hidden(refusal):
    said = "postgresql://db:hidden@host/runs s3://bucket/key?Signature=hidden password='is hidden' Bearer hidden.1 end"
    shown = "postgresql://***@host/runs s3://bucket/key?*** password=*** Bearer *** end"
    assert refusal(403, error(said)) == f"PERMISSION_DENIED: {shown}."
