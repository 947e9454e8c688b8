"""Keeping the exporter's folders and credentials out of an exported file."""

import os
import re
from pathlib import Path
from typing import Any

from shrinklab.bench.common.secrets import Mask, is_credential
from shrinklab.bench.planning.interpolation import texts
from shrinklab.bench.planning.nesting import leaves
from shrinklab.bench.store.outline import Outline

from .configs import study_file


class Privacy:
    """A path in the working folder becomes relative, and any other that the plan names starts with `...` or `~`."""

    def __init__(self, outline: Outline) -> None:
        keys = [text for part in outline.parts() for text in texts(part["keys"])]
        named = [path for path in map(Path, [*keys, study_file(outline) or ""]) if path.is_absolute()]
        outside = [path for path in named if not path.is_relative_to(Path.cwd())]
        typed = (value for part in outline.parts() for key, value in leaves(part["keys"]) if is_credential(key))
        self._mask = Mask(value for value in texts(list(typed)) if len(value) >= 8 and "${" not in value)
        self._short = {Path.home(): f"~{os.sep}"}
        for anchor in {path.anchor for path in outside}:  # what lies below the common folder tells the files apart
            common = os.path.commonpath([path.parent for path in outside if path.anchor == anchor])
            self._short[Path(common)] = f"...{os.sep}"
        self._short[Path.cwd()] = ""
        folders = sorted((str(path) for path in self._short if path != path.parent), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<![\w./\\])({'|'.join(map(re.escape, folders)) or '(?!)'})[/\\]")

    def hidden(self, value: Any) -> Any:
        """Any JSON value."""
        if isinstance(value, str):
            return self._mask(self._shortened(value))
        if isinstance(value, dict):
            return {self._shortened(key): self.hidden(inner) for key, inner in value.items()}
        return [self.hidden(inner) for inner in value] if isinstance(value, list) else value

    def _shortened(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._short[Path(found[1])], text)
