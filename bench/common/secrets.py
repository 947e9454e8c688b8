"""Keeping credentials out of whatever is printed, stored or logged."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus, unquote

from .files import encodable

_CREDENTIAL_VARIABLE = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY", re.IGNORECASE)
_URI_PASSWORD = re.compile(r"://[^:/]*:(.+)@")
_SHORTEST_CREDENTIAL = 6  # Masking shorter values would garble ordinary text.


def public_address(uri: str) -> str:
    """`uri` without its user, password, query and fragment."""
    return re.split(r"[?#]", re.sub(r"^([\w+]+://)?.*@", r"\1", uri))[0].rstrip("/")


class Mask:
    """Hides the environment's passwords and tokens, and the `known` values that a config read from it."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        found = set()
        for variable, value in os.environ.items():
            if _CREDENTIAL_VARIABLE.search(variable):
                found.add(value)
            if password := _URI_PASSWORD.search(value):
                found |= {password[1], unquote(password[1])}
        credentials = {value for value in found if len(value) >= _SHORTEST_CREDENTIAL and not value.isdigit()}
        credentials.update(value for value in known if len(value) > 3)
        texts = [encodable(value) for value in credentials]
        escaped = {form for text in texts for form in (repr(text)[1:-1], quote(text, safe=""), quote_plus(text))}
        self._credentials = sorted(credentials | escaped, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for credential in self._credentials:
            text = text.replace(credential, "***")
        return encodable(text)


def scrubbed(text: str, known: Iterable[str] = ()) -> str:
    return Mask(known)(text)
