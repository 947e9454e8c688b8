"""Reading the studies of an exported file or of an output folder, taking nothing on trust."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from shrinklab.bench.claims.book import BookPlan
from shrinklab.bench.planning.limits import MAX_REPS
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.planning.study import RUN_KEYS
from shrinklab.bench.store.outline import Outline
from shrinklab.bench.store.records import Records
from shrinklab.bench.store.store import checksum
from shrinklab.bench.store.variants import UNSTEADY, Inputs

from .archive import Archive, check_format
from .configs import is_config_name
from .vetting import vetted

_PLANS: dict[str, TypeAdapter] = {kind.kind: TypeAdapter(kind) for kind in (Plan, BookPlan)}
_INPUTS = TypeAdapter(Inputs)
_LAST_DATE = 2**35  # later ones cannot be shown


@dataclass(frozen=True)
class Incoming:
    """A plan that has been checked."""

    id: str
    content: bytes
    outline: Outline
    date: float


class Folder:
    """Another store, which may be in use. Nothing is written there, and damaged files are left out as a run would."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.left_out: set[str] = set()

    @classmethod
    def at(cls, path: Path) -> Folder:
        """From an output folder, its store, or the folder that holds `results`."""
        roots = [root for root in (path / "store", path, path / "results" / "store") if (root / "names").is_dir()]
        if not roots:
            raise ValueError("it holds no results of shrinklab's. Name the folder that was given as --out")
        folder = cls(roots[0])
        with suppress(json.JSONDecodeError, LookupError, TypeError):
            check_format(json.loads(folder.read("format.json") or b"")["version"])
        return folder

    def files(self, folder: str, deep: bool = False) -> list[str]:
        paths = (self.root / folder).glob("**/[!.]*" if deep else "[!.]*")
        return sorted(path.relative_to(self.root).as_posix() for path in paths if not path.is_dir())

    def read(self, name: str) -> bytes | None:
        path = self.root / name
        with suppress(FileNotFoundError):
            if path.is_file() and path.resolve().is_relative_to(self.root.resolve()):
                return path.read_bytes()
        return None

    def date(self, name: str) -> float:
        return (self.root / name).stat().st_mtime

    def damaged(self, name: str) -> None:
        self.left_out.add(name)


class Source:
    """Its methods raise ValueError, with the cause, if it is not fit to be merged."""

    def __init__(self, files: Archive | Folder) -> None:
        self._files = files

    def studies(self) -> dict[str, list[Incoming]]:
        """The plans of each name, the latest last."""
        studies = {}
        for file in self._files.files("names"):
            try:
                history = json.loads(self._files.read(file) or b"")
                name, ids, about = history["name"], history["plans"], history.get("about", {})
                dates = {plan_id: float(about.get(plan_id, {}).get("date", 0)) for plan_id in ids}
                is_sound = all(re.fullmatch(r"[0-9a-f]{12}", one) and 0 <= dates[one] < _LAST_DATE for one in ids)
            except ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError:
                is_sound = False
            if not is_sound:
                self._files.damaged(file)
            elif plans := [plan for plan_id, date in dates.items() if (plan := self._plan(name, plan_id, date))]:
                studies[name] = plans
        return dict(sorted(studies.items(), key=lambda study: study[1][-1].date))

    def _plan(self, name: str, plan_id: str, date: float) -> Incoming | None:
        file = f"plans/{plan_id}.json"
        content = self._files.read(file)
        if content is None or checksum(content)[:12] != plan_id:
            self._files.damaged(file)
            return None
        try:
            with suppress(LookupError, TypeError, RecursionError):
                check_format(json.loads(content)["format"])
            outline = Outline.of(content)
            _PLANS[outline.kind].validate_python(outline.plan)
            if any(type(one["reps"]) is not int or not 0 < one["reps"] <= MAX_REPS for one in outline.settings):
                raise ValueError(f"its replications should number from 1 to {MAX_REPS:,}")
            if outline.name != name or RUN_KEYS["name"].checked("name", name) != name:
                raise ValueError("it is filed under another name")
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"]))
            raise ValueError(f"its plan {plan_id} is not valid: {where}: {error.errors()[0]['msg']}") from None
        except ValueError as error:
            raise ValueError(f"its plan {plan_id} is not valid: {error}") from None
        return Incoming(plan_id, content, outline, date or self._files.date(file))

    def _sound(self, folder: str) -> Iterator[tuple[str, bytes]]:
        """The files of a folder whose names are their checksums."""
        while True:
            names = self._files.files(folder)
            contents = [self._files.read(name) for name in names]
            if None not in contents or names == self._files.files(folder):  # else a run has just merged them
                break
        for name, content in zip(names, contents, strict=True):
            if content is not None and checksum(content) == Path(name).stem:
                yield name, content
            else:
                self._files.damaged(name)

    def results(self, key: str) -> Records:
        parts = []
        for name, content in self._sound(f"cells/{key[:2]}/{key}"):
            try:
                parts.append(vetted(content))
            except ValueError as error:
                raise ValueError(f"its file {name} is not a table of results: {error}") from None
        return Records.joined(parts)

    def document(self, key: str) -> bytes | None:
        for name, content in self._sound(f"documents/{key}"):
            try:
                json.loads(content)
            except ValueError, RecursionError:
                raise ValueError(f"its file {name} is not JSON") from None
            return content
        return None

    def inputs(self, record: str) -> Inputs:
        """The variants of a plug-in."""
        content = self._files.read(f"inputs/{record}")
        try:
            return {} if content is None else _INPUTS.validate_json(content)
        except ValidationError:
            self._files.damaged(f"inputs/{record}")
            return {"": {"file that the store records": UNSTEADY}}  # so no run takes its results for its own

    def configs(self, plan_id: str) -> dict[str, bytes]:
        """The config files that came with a plan, by their paths in a conf folder."""
        found = {}
        for file in self._files.files(folder := f"conf/{plan_id}", deep=True):
            name = file.removeprefix(f"{folder}/")
            if is_config_name(name) and (content := self._files.read(file)) is not None:
                found[name] = content
            elif is_config_name(name) or isinstance(self._files, Archive):  # in a folder, others are someone's own
                self._files.damaged(file)
        return found
