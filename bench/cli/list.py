"""`shrinklab list`."""

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterator, Mapping

from shrinklab.bench.api.options import described
from shrinklab.bench.common.errors import unknown
from shrinklab.bench.measures import BUILT_IN
from shrinklab.bench.planning.library import CONFIG_GROUPS, Library
from shrinklab.bench.planning.plan import shown
from shrinklab.bench.planning.specs import PartSpec
from shrinklab.bench.planning.study import RUN_KEYS
from shrinklab.estimators.core.options import REQUIRED, Option

_INDENT = 24


def main(options: Namespace) -> int:
    library = Library(options.conf)
    group, _, name = "=".join(options.words).partition("=")
    group = {"criteria": "criterion", "studies": "study"}.get(group, group.removesuffix("s"))
    if group and group not in (*CONFIG_GROUPS, "key"):
        raise unknown("group", group, [*CONFIG_GROUPS, "key"])
    if name and group != "key":
        library.path(group, name)
    sections = [_group(library, each, name) for each in CONFIG_GROUPS if group in ("", each)]
    if group == "measure" and not name:
        lines = (line for measure in BUILT_IN.values() for line in _entry(measure.name, measure.definition))
        sections.append(iter(["measures that need no asking", *lines]))
    if group in ("", "key"):
        sections.append(iter(["keys of a run", *_keys(RUN_KEYS, {})]))
    print("\n\n".join("\n".join(lines) for lines in sections))
    if not name:
        print("\nFor what an option's keys mean: shrinklab list GROUP OPTION")
    return 0


def _entry(name: str, *paragraphs: str) -> Iterator[str]:
    width = max(shutil.get_terminal_size((100, 24)).columns, 60) - _INDENT
    lines = [line for text in paragraphs for line in textwrap.wrap(text, width, break_on_hyphens=False)] or [""]
    if len(name) > _INDENT - 3:
        lines.insert(0, "")
    for number, line in enumerate(lines):
        yield f"  {'' if number else name:<{_INDENT - 2}}{line}".rstrip()


def _group(library: Library, group: str, only: str) -> Iterator[str]:
    yield group
    for name in [only] if only else library.files(group):
        about, keys = described(library, group, name)
        if only and keys:
            spec = PartSpec(library, group, name)
            yield from _entry(name, about)
            yield from _keys({f"{group}.{key}": option for key, option in spec.options.items()}, spec.defaults, group)
        else:
            yield from _entry(name, about, " ".join(_setting(key, value) for key, value in keys.items()))


def _setting(key: str, value: object) -> str:
    return f"{key}=???" if value is REQUIRED else f"{key}={shown(value)[:40]}"


def _keys(options: Mapping[str, Option], defaults: Mapping[str, object], group: str = "") -> Iterator[str]:
    for key, option in options.items():
        yield from _entry(_setting(key, defaults.get(key.removeprefix(f"{group}."), option.default)), option.help)
