"""Small steps on text that every renderer shares."""

import re
from collections.abc import Iterable, Sequence

PARTIAL = "†"
PARTIAL_NOTE = f"{PARTIAL} From fewer replications than were asked for."
MARKED = "‡"

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def plain(text: str) -> str:
    """The text on one line, with no control characters."""
    return _UNPRINTABLE.sub(" ", text)


def plain_lines(text: str) -> str:
    """The text with its line breaks, and no other control characters."""
    return "\n".join(map(plain, text.splitlines()))


def slug(name: str) -> str:
    """A name that is harmless as a file's stem or an anchor."""
    return re.sub(r"[^\w-]+", "-", name.lower())[:60].strip("-") or "untitled"


def sentences(*parts: str) -> str:
    """The parts that are not empty, joined by spaces."""
    return " ".join(filter(None, parts))


def lowered(label: str) -> str:
    """A label for the middle of a sentence. An abbreviation keeps its capitals."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def marked_note(reasons: Iterable[str]) -> str:
    """What the mark means on numbers that have these reasons for it; empty if none has."""
    distinct = [reason for reason in dict.fromkeys(reasons) if reason]
    return f"{MARKED} Not to be trusted: {'; or '.join(distinct)}." if distinct else ""


def counted(count: int, noun: str) -> str:
    """As in "1 fit" or "2,000 fits"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
