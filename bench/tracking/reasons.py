"""Why a call to MLflow failed, in the words of whoever refused it and without credentials."""

import base64
import html
import os
import re
from contextlib import suppress
from urllib.parse import unquote

lazy from mlflow.utils.credentials import read_mlflow_creds

from shrinklab.bench.common.secrets import Mask

_LONGEST = 400
_MARKUP = re.compile(r"<(head|style|script)\b.*?</\1>|<[^>]*>", re.IGNORECASE | re.DOTALL)
_PAGE = re.compile(r"<(!doctype|html|body|h1|title)\b", re.IGNORECASE)
# A server can also quote credentials that this machine does not know, such as its database's.
_CREDENTIALS = (
    re.compile(r"(://)\S+(?=@)"),
    re.compile(r"(://[^\s?]+\?)[^\s'\"]+"),
    re.compile(r"\b((?:Basic|Bearer) )(?![a-z]+[.,]?(?:\s|$))[\w.~+/=-]+"),
    re.compile(r"""(?i)((?:token|secret|password|passwd|pwd|(?:api|access)_?key)(?:=|['"]: ?))('.*?'|".*?"|\S+)"""),
)


def causes(error: BaseException) -> list[BaseException]:
    """The error, and those that led to it."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain


def local_reason(error: BaseException) -> str:
    root = causes(error)[-1]
    reason = getattr(root, "strerror", None) or str(root).strip() or type(root).__name__
    return Mask()(reason).splitlines()[0].rstrip(".")


def remote_reason(error: BaseException, uri: str) -> str:
    """The error's code, and on one line what the server or database at `uri` said."""
    code = getattr(error, "error_code", None) or type(error).__name__
    said = str(error).removeprefix(f"{code}: ")
    mask = Mask(_own_credentials(uri))
    said = mask(said)
    if _PAGE.search(said):
        said = mask(html.unescape(_MARKUP.sub(" ", said)))
    said = " ".join("".join(letter if letter.isprintable() else " " for letter in said).split())
    for pattern in _CREDENTIALS:
        said = pattern.sub(r"\1***", said)
    said = said.rstrip(".") if len(said) <= _LONGEST else f"{said[:_LONGEST]}…"
    return f"a request failed with {code}" + (f": {said}" if said else "")


def _own_credentials(uri: str) -> list[str]:
    """Whatever MLflow may have sent to prove who we are, however short."""
    logins = []
    with suppress(Exception):  # a damaged credentials file may be the very error
        saved = read_mlflow_creds()
        logins.append((saved.username or "", saved.password or ""))
    if login := re.search(r"://([^:/]*):?(.*)@", uri):
        logins += [(login[1], login[2]), (unquote(login[1]), unquote(login[2]))]
    return [
        os.environ.get("MLFLOW_TRACKING_TOKEN", ""),
        os.environ.get("MLFLOW_TRACKING_PASSWORD", ""),
        uri.partition("?")[2],
        *(part for pair in logins for part in pair),
        *(base64.b64encode(os.fsencode(":".join(pair))).decode() for pair in logins if any(pair)),
    ]
