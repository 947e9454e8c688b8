"""The user's YAML files that a plan's command needs. They travel with it, so that a colleague can run it further."""

import re
from pathlib import Path

from shrinklab.bench.planning.library import CONFIG_GROUPS, Library
from shrinklab.bench.store.outline import Outline

_WORD = re.compile(r"\w[\w\-+.]*")
_NAME = re.compile(rf"(({'|'.join(CONFIG_GROUPS)})/)?(\w([\w\-+. ]{{0,58}}[\w\-+])?/){{0,4}}\w[\w\-+. ]{{0,59}}\.ya?ml")
_SUFFIXES = (".yaml", ".yml")


def is_config_name(name: str) -> bool:
    """Whether it is a YAML file's path that stays within a conf folder."""
    return bool(_NAME.fullmatch(name)) and not any(part.endswith(_SUFFIXES) for part in name.split("/")[:-1])


def study_file(outline: Outline) -> Path | None:
    """The study, if the command gives it by its path."""
    given = [
        word.removeprefix("study=").strip("'\"") for word in outline.plan["arguments"] if word.startswith("study=")
    ]
    return Path(given[0]) if given and given[0].lower().endswith(_SUFFIXES) else None


def configs_of(outline: Outline, library: Library, is_merged: bool) -> dict[str, str]:
    """The text of each file that the command or the plan names, and of those that these name in turn."""
    files = {
        path.relative_to(folder).as_posix(): path
        for folder in library.folders[:-1]
        for group in ("", *CONFIG_GROUPS)
        for path, *_ in library.files(group).values()
        if path.is_relative_to(folder)
    }
    if (study := study_file(outline)) and not is_merged:  # a merged plan must not choose which of our files are read
        files |= {f"study/{path.name}": path for path in study.parent.glob("*") if path.suffix in _SUFFIXES}
    options = {part["name"].rpartition("/")[2] for part in outline.parts()}
    options |= {name for section in outline.plan.get("book", {}).get("sections", ()) for name in section["claims"]}
    studies = {study.stem} if study else set()
    for word in outline.plan["arguments"]:
        key, _, value = word.lstrip("+").partition("=")
        if key in CONFIG_GROUPS:
            (studies if key in ("study", "book") else options).update(_WORD.findall(value))
    found: dict[str, str] = {}
    while new := [
        name
        for name, path in files.items()
        if name not in found and path.stem in (studies if name.startswith(("study/", "book/")) else options)
    ]:
        for name in new:
            found[name] = files[name].read_text(encoding="utf-8-sig", errors="replace")
            values = re.sub(r"(?m)(^|\s)#.*|^(title|description|label|help):.*", "", found[name])
            options.update(_WORD.findall(values))
            for defaults in re.findall(r"(?m)^defaults:.*(?:\n(?:[ \t\-].*)?$)*", values):
                studies.update(_WORD.findall(defaults))
    return {name: text for name, text in sorted(found.items()) if is_config_name(name)}
