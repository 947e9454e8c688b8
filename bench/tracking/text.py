"""Making names and values fit for MLflow, and keeping credentials out of them."""

import hashlib
import os
import re
from urllib.parse import unquote

from ..files import file_name

_CREDENTIAL_VARIABLE = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY", re.IGNORECASE)
_URI_PASSWORD = re.compile(r"://[^:/]*:(.+)@")
_SHORTEST_CREDENTIAL = 6  # Masking shorter values would garble ordinary text.


def safe_key(key: str) -> str:
    """`key` if MLflow takes it as a param, metric or tag key, else a stand-in that no other key shares."""
    return key if re.fullmatch(r"\w[\w.\- ]{0,249}", key) else file_name(_encodable(key))


def experiment_name(name: str) -> str:
    return shorten(name, 500) if name.strip() else file_name(name)


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters. Texts that differ only beyond the cut stay different."""
    text = _encodable(text)
    if len(text) <= limit:
        return text
    return f"{text[: limit - 9]}…{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\0")


def public_address(uri: str) -> str:
    """`uri` without its user, password, query and fragment."""
    return re.split(r"[?#]", re.sub(r"^([\w+]+://)?.*@", r"\1", uri))[0].rstrip("/")


class Mask:
    """Hides the environment's credentials, which a config can pull in through `${oc.env:…}`."""

    def __init__(self) -> None:
        found = set()
        for variable, value in os.environ.items():
            if _CREDENTIAL_VARIABLE.search(variable):
                found.add(value)
            if password := _URI_PASSWORD.search(value):
                found |= {password[1], unquote(password[1])}
        credentials = (value for value in found if len(value) >= _SHORTEST_CREDENTIAL and not value.isdigit())
        self._credentials = sorted(credentials, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for credential in self._credentials:
            text = text.replace(credential, "***")
        return _encodable(text)
