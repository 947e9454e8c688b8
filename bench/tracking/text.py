"""Making names and values fit for MLflow."""

import hashlib
import re

from shrinklab.bench.common.files import encodable, file_name


def safe_key(key: str) -> str:
    """`key` if MLflow takes it as a param, metric or tag key, else a stand-in that no other key shares."""
    return key if re.fullmatch(r"\w[\w.\- ]{0,249}", key) else file_name(encodable(key))


def experiment_name(name: str) -> str:
    return shorten(name, 500) if name.strip() else file_name(name)


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters. Texts that differ only beyond the cut stay different."""
    text = encodable(text)
    if len(text) <= limit:
        return text
    return f"{text[: limit - 9]}…{hashlib.sha256(text.encode()).hexdigest()[:8]}"
