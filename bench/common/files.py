"""Writing files so that no reader ever sees half of one."""

import hashlib
import os
import re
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
    """A user's name as one harmless path component. Different names never share one."""
    safe = re.sub(r"[^\w\-. ]", "_", name).strip(". ")[:60]
    return name if safe == name and name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def encodable(text: str) -> str:
    """Without lone surrogates and NULs, which UTF-8 and databases refuse."""
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\0")
