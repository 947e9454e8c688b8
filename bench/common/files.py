"""Writing files so that no reader ever sees half of one."""

import hashlib
import os
import re
import unicodedata
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes, durable: bool = False) -> None:
    """With `durable`, the content is on the disk before the name is: for a file that is about to replace others."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def file_name(name: str) -> str:
    """A user's name as one harmless path component. Different names get different ones, if only in case."""
    return name if name and _harmless(name) == name else marked_name(name)


def marked_name(name: str) -> str:
    """A path component that ends in a hash of the name."""
    return f"{_harmless(name)}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def distinct_name(name: str) -> str:
    """A path component that no other name shares, even where case and Unicode form are ignored."""
    return file_name(name) if name == folded(name) else marked_name(name)


def _harmless(name: str) -> str:
    return re.sub(r"[^\w\-. ]", "_", name).strip(". ")[:60]


def folded(name: str) -> str:
    """The same for any two names that some file system takes for one."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold().upper().casefold())


def lookalikes(path: Path) -> list[Path]:
    """What is in a path's folder that some file system takes for it, the path itself included."""
    return [other for other in path.parent.glob("*") if folded(other.name) == folded(path.name)]


def encodable(text: str) -> str:
    """Without lone surrogates and NULs, which UTF-8 and databases refuse."""
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\0")
