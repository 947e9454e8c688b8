"""Text in figures: its width from the font's own metrics, which spares matplotlib a layout pass."""

import unicodedata
from functools import cache

from matplotlib.font_manager import findfont, get_font
from matplotlib.ft2font import LoadFlags

from shrinklab.reports.model.text import plain

FONT = "DejaVu Sans"
SIZE = 8.5
LEADING = 1.2


@cache
def _advance(character: str) -> float:
    """In ems."""
    font = get_font(findfont(FONT))
    if unicodedata.east_asian_width(character) in "WF" or not font.get_char_index(ord(character)):
        return 1.0
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def width(text: str, size: float = SIZE) -> float:
    """Of the longest line, in points."""
    return size * max(sum(map(_advance, line)) for line in text.split("\n"))


def height(text: str, size: float = SIZE) -> float:
    return size * LEADING * len(text.splitlines())


def wrap(text: str, room: float, size: float = SIZE, most_lines: int = 3) -> str:
    """The text in lines no wider than `room`. If there are too many, the middle gives way to an ellipsis."""
    lines = [""]
    for character in plain(text).replace(" = ", "\xa0=\xa0"):
        lines[-1] += character
        if width(lines[-1].rstrip(), size) > room and len(lines[-1]) > 1:
            head, _, rest = lines[-1].rpartition(" ")
            lines[-1:] = [head, rest] if head else [lines[-1][:-1], character]
    if len(lines) > most_lines:
        lines = [*lines[: most_lines - 2], lines[most_lines - 2][:-2] + "…", lines[-1]]
    return "\n".join(line.strip() for line in lines).replace("\xa0", " ")
