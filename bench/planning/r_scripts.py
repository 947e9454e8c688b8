"""An estimator file with `r: method.R`: finding the script, and what its results depend on."""

import codecs
import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from shrinklab.bench import r as bridge
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.r.method import Call, RMethod
from shrinklab.bench.r.process import RProcess
from shrinklab.bench.r.script import Files, Script, hashed
from shrinklab.estimators.core.options import REQUIRED, Option

from .inputs import fingerprint, input_name, named_files
from .interpolation import texts
from .plan import Keys, digest

_PREFIX = "r:"
_CALL = "_call_"
_TASK = Option("any", Literal["any", "regression", "classes"])


def is_r(target: str) -> bool:
    return target.startswith(_PREFIX)


def with_r_target(layers: Sequence[Keys], file: Path, folders: Sequence[Path]) -> list[Keys]:
    """If these are an R method's layers, its script becomes their target. It replaces any that they build on."""
    start = max((index + 1 for index, layer in enumerate(layers) if "_target_" in layer), default=0)
    names = [str(layer["r"]) for layer in layers[start:] if "r" in layer]
    if not names or (start and not names[-1].lower().endswith(".r")):  # a Python method may have a key `r`
        return list(layers)
    places = list(dict.fromkeys([file.parent, *folders]))
    found = next((path for place in places if _is_file(path := place / os.path.expanduser(names[-1]))), None)  # noqa: PTH111
    if found is None:
        raise InputError(f"{file}: there is no script {names[-1]} in {' or '.join(map(str, places))}.")
    target = _PREFIX + Path(input_name("file", found).removeprefix("file ")).as_posix()
    return [{"_target_": target}, *({key: one[key] for key in one if key != "r"} for one in layers[start:])]


def build_r_method(values: Keys) -> RMethod:
    """From what `RScript.bound` gave."""
    return RMethod.of(values[_CALL], values.get("task", _TASK.default))


class RScript:
    """A script that has been read, and run once in an R process of its own."""

    def __init__(self, target: str, roots: Sequence[Path], given: Iterable[str] = ()) -> None:
        """`given` are the keys of its file, which a function with `...` takes whatever they are."""
        self._roots = roots
        path = Path(target.removeprefix(_PREFIX))
        code = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        try:
            r = RProcess()
        except FileNotFoundError as error:
            raise ValueError(str(error)) from None
        with closing(r), warnings.catch_warnings(record=True, action="always") as caught:
            files, named = _gather(r, path, code, roots)
            script = Script(path.name, code, files, tuple(sorted(named["needed"])), tuple(sorted(named["optional"])))
            versions, arguments = script.load(r)
        for warning in caught:
            say(f"{path.name} warns: {warning.message}")
        self.inputs = {f"R script {path.name}": hashed(code), "R interface": _own_code()}
        self.inputs |= {f"R input {name}": content for name, content in files.hashes.items()}
        self.inputs |= {f"version of {name}": version for name, version in versions.items()}
        self.inputs |= {name: fingerprint(name) for name in (f"variable {name}" for name in named["variables"])}
        self._script = replace(script, versions=versions, digest=digest(self.inputs))
        if arguments.pop("...", None) is not None:
            known = {"task", *map(as_key, arguments)}
            arguments |= {name: {"value": None} for name in given if as_key(name) not in known}
        self._names = {as_key(name): name for name in arguments}
        self.options = {as_key(name): Option(_default(about)) for name, about in arguments.items()} | {"task": _TASK}

    def bound(self, values: Keys) -> Keys:
        """The values, and with them all that a worker needs to fit the method."""
        files = Files()
        for text in texts(values):
            for name, path in _files_named(text, self._roots, folders=True):
                files.add(name, path)
        keys = {
            self._names.get(key, key): value for key, value in values.items() if key != "task" or key in self._names
        }
        return values | {_CALL: Call(self._script, keys, files)}


def files_of(values: Keys) -> dict[str, str]:
    """The fingerprints of the files that bound values name."""
    return {f"R input {name}": content for name, content in values[_CALL].files.hashes.items()}


def as_key(argument: str) -> str:
    """In a key a dot leads into a mapping, so `max.iter` is `max_iter`."""
    return argument.replace(".", "_")


def _default(about: Any) -> object:
    if not about:
        return REQUIRED
    value = about.get("code", about.get("value"))
    values = value.tolist() if hasattr(value, "tolist") else value
    return values[0] if values and len(values) == 1 else values


def _own_code() -> str:
    files = [Path(__file__), *sorted(file for file in Path(bridge.__file__).parent.iterdir() if file.is_file())]
    return digest([file.read_text("utf-8") for file in files if file.suffix in (".py", ".R")])


def _gather(r: RProcess, script: Path, code: bytes, roots: Sequence[Path]) -> tuple[Files, dict[str, set[str]]]:
    """The files that the script names, those that they name if they are R code, and all that mentions.R finds."""
    files, named, seen = Files(), defaultdict(set), set()
    waiting = [(script.name, script, code)]
    while waiting:
        own_name, own_path, content = waiting.pop()
        (copy := r.folder / "scanned.R").write_bytes(content)
        mentions = r.ask("mentions", path=copy, name=own_name)
        for kind, words in mentions.items():
            named[kind].update(words)
        values = [value for name in sorted(named["variables"]) if (value := os.environ.get(name))]
        under_values = [str(Path(value, text)) for value in values for text in ("", *mentions["texts"])]
        for text in mentions["texts"] + mentions["folders"] + under_values:
            found = list(_files_named(text, [*roots, script.parent], folders=text in mentions["folders"]))
            if own_path != script and _is_file(own_path.parent / text):  # for source(chdir = TRUE)
                found.append((str(Path(own_name).parent / text), own_path.parent / text))
            for name, path in found:
                if (name := os.path.normpath(name)) not in seen:
                    seen.add(name)
                    files.add(name, path)
                    if path.suffix.lower() == ".r" or text in mentions["sourced"]:
                        waiting.append((name, path, path.read_bytes().removeprefix(codecs.BOM_UTF8)))
    return files, named


def _files_named(text: str, places: Sequence[Path], folders: bool) -> Iterator[tuple[str, Path]]:
    """The file of this name in the first place that has one, or those in the folder, each with its name for R."""
    for place in places if text else ():
        path = place / os.path.expanduser(text)  # noqa: PTH111  (it takes any text)
        if _is_file(path):
            yield text, path
            return
        if folders and (inside := named_files(path)):
            for file in (Path(name.removeprefix("file ")) for name in inside):
                yield str(Path(text, os.path.relpath(file, path))), file
            return


def _is_file(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path.is_file()
    return False
