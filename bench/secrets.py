"""Keeping credentials out of messages that are printed or stored."""

from collections.abc import Iterable

from .tracking.text import Mask


def scrubbed(text: str, secrets: Iterable[str] = ()) -> str:
    """The text without these values, and without the environment's passwords and tokens."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***") if len(secret) > 3 else text
    return Mask()(text)
