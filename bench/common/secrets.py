"""Keeping credentials out of whatever is printed, stored or logged."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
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
        self._credentials = sorted(_escaped(credentials), key=len, reverse=True)
        given = {value.strip() for value in known} - {""}
        forms = sorted(_escaped(given | set(map(_as_path, given))), key=len)
        # A short value is hidden only where it stands alone, so that 5 leaves 150 and 0.5 as they are.
        patterns = [re.escape(f) if len(f) > 3 else rf"(?<![\w.]){re.escape(f)}(?!\.?\w)" for f in reversed(forms)]
        self._known = re.compile("|".join(patterns), re.IGNORECASE) if patterns else None

    def __call__(self, text: str) -> str:
        text = self._known.sub("***", text) if self._known else text
        for credential in self._credentials:
            text = text.replace(credential, "***")
        return encodable(text)


def _as_path(value: str) -> str:
    """As a message about the file of that name would spell it."""
    with suppress(RuntimeError, ValueError):
        return str(Path(value).expanduser())
    return value


def _escaped(values: set[str]) -> set[str]:
    """The values, and what they become in quotes and in URIs."""
    texts = [encodable(value) for value in values]
    return values | {form for text in texts for form in (repr(text)[1:-1], quote(text, safe=""), quote_plus(text))}


def scrubbed(text: str, known: Iterable[str] = ()) -> str:
    return Mask(known)(text)


def is_credential(key: str) -> bool:
    """Whether a key is named like one."""
    return bool(re.search(r"(token|secret|passw(or)?d|credentials?|(api|access|private|secret)_?key)$", key, re.I))
