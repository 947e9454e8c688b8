"""One study, with all its results, as a file."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from shrinklab.bench import workflow
from shrinklab.bench.common.console import in_bytes
from shrinklab.bench.common.files import file_name
from shrinklab.bench.planning.library import Library
from shrinklab.bench.store.catalogue import date_of
from shrinklab.bench.store.migration import FORMAT
from shrinklab.bench.store.outline import Outline
from shrinklab.bench.store.records import Records
from shrinklab.bench.store.store import History, Store, checksum, encoded
from shrinklab.reports.model.text import counted

from .archive import write_archive
from .configs import configs_of
from .needs import needs
from .privacy import Privacy
from .source import Folder, Source


@dataclass(frozen=True)
class Exported:
    file: Path
    outline: Outline
    """Of the plan as it is in the file."""
    fits: int
    configs: list[str]

    def __str__(self) -> str:
        asked = sum(self.outline.cells.values())
        held = [counted(len(self.outline.cells), "cell"), counted(self.fits, "fit")]
        held += [counted(len(self.outline.documents), "document")] if self.outline.documents else []
        size = in_bytes(self.file.stat().st_size)
        lines = [f"Exported '{self.outline.name}' to {self.file}: {', '.join(held)}, {size}."]
        if self.fits < asked:
            lines.append(f"Its run is unfinished: {asked - self.fits:,} of {asked:,} fits are not in the store.")
        if self.configs:
            lines.append(f"It holds these config files: {', '.join(self.configs)}.")
        if needed := needs(self.outline):
            lines.append(f"To run it further, a colleague also needs: {', '.join(needed)}.")
        return "\n".join(lines)


def export(store: Store, name: str, file: Path, library: Library, force: bool) -> Exported:
    stored_id = workflow.find(store, name).id
    content = store.read_plan(stored_id) or b""
    outline, source = Outline.of(content), Source(Folder(store.root))
    privacy, history = Privacy(outline), store.history(outline.name)
    if (hidden := privacy.hidden(json.loads(content))) != json.loads(content):
        content = json.dumps(hidden).encode()
    public, plan_id = Outline.of(content), checksum(content)[:12]
    is_merged = history.about.get(stored_id, {}).get("merged", False)
    configs = {
        path: privacy.hidden(text).encode()
        for place in _libraries(store, history, stored_id, library, is_merged)
        for path, text in configs_of(outline, place, is_merged).items()
    }
    fits: dict[str, int] = {}

    def files() -> Iterator[tuple[str, bytes]]:
        date = date_of(store, history, stored_id)
        alone = History(public.name, [plan_id], {plan_id: {"date": date, "merged": True}}, date)
        yield "format.json", json.dumps({"version": FORMAT}).encode()
        yield f"names/{file_name(public.name)}.json", json.dumps(asdict(alone)).encode()
        yield f"plans/{plan_id}.json", content
        yield from ((f"conf/{plan_id}/{name}", text) for name, text in configs.items())
        for key, reps in outline.results.items():
            if fits.setdefault(key, len(records := store.read(key, reps))):
                messages = {text: privacy.hidden(text) for text in set(records["message"])}
                column = np.array([messages[text] for text in records["message"]], object)
                table = encoded(Records({**records.columns, "message": column}))
                yield f"cells/{key[:2]}/{key}/{checksum(table)}.parquet", table
        for key in sorted(outline.documents):
            if document := store.read_document(key):
                yield f"documents/{key}/{checksum(document)}.json", document
        for record in outline.records:  # last, since a run notes what it has read before it stores the results
            if variants := source.inputs(record):
                yield f"inputs/{record}", json.dumps(variants).encode()

    write_archive(file, files(), force)
    return Exported(file, public, sum(fits[key] for key in outline.cells), list(configs))


def _libraries(store: Store, history: History, plan_id: str, users: Library, is_merged: bool) -> list[Library]:
    """Where a plan's config files may be, the likeliest last. It may extend one that came with its own."""
    merged = {one: Library(folder) for one in history.plans if (folder := store.root / "conf" / one).is_dir()}
    if is_merged:
        return [merged[plan_id]] if plan_id in merged else []
    own = _own_options(store, plan_id)
    others = (folder for folder in sorted((store.root / "conf").glob("*")) if own & _own_options(store, folder.name))
    return [*map(Library, others), *merged.values(), users]


def _own_options(store: Store, plan_id: str) -> set[tuple[str, str]]:
    """The names and targets of those of a plan's options that are not shrinklab's."""
    parts = Outline.of(content).parts() if (content := store.read_plan(plan_id)) else ()
    return {(part["name"], Path(part["target"]).name) for part in parts if not part["target"].startswith("shrinklab.")}
