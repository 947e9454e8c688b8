"""Reading one YAML file, without YAML 1.1's surprises: 010 is ten, 1e-3 and -.5 are numbers, and `no` can be a word."""

import math
import re
from pathlib import Path
from typing import Any

import yaml

from shrinklab.bench.common.errors import InputError

from .plan import Keys

MAX_BYTES = 10**7
FLAGS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
_UNQUOTED = "!unquoted"


class Plain(str):
    """Text that was not in quotes, and so may be a sweep such as `ridge,lasso` or `range(1,5)`."""


class Ambiguous(Plain):
    """A word such as `no` or `1:30`, which YAML 1.1, and so Hydra, reads as a flag or a number."""

    @property
    def reading(self) -> object:
        return yaml.safe_load(str(self))


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict = {}  # noqa: RUF012
    text_key: str | None = None

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                problem = (
                    f"'{key.value}' is given twice" if isinstance(key, yaml.ScalarNode) else "a key must be a word"
                )
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            if key.value == self.text_key and value.tag == _UNQUOTED:
                value.tag = self.DEFAULT_SCALAR_TAG
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("^<<$"), ["<"])
_Loader.add_implicit_resolver(_UNQUOTED, re.compile(""), None)
_Loader.add_constructor(_UNQUOTED, lambda _, node: typed(node.value))
_OTHER_READING = re.compile(
    r"yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|\.(nan|NaN|NAN)|[-+]\.(inf|Inf|INF)"
    r"|[-+]?(0x[0-9a-fA-F][0-9a-fA-F_]*|0b[01][01_]*|[1-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?)"
)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None, ".inf": math.inf, "inf": math.inf}


def typed(text: str) -> object:
    if re.fullmatch(r"[-+]?[0-9]{1,30}(_[0-9]+)*", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]+(_[0-9]+)*(\.([0-9]+(_[0-9]+)*)?)?|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    if _OTHER_READING.fullmatch(text):
        return Ambiguous(text)
    return None if text == "None" else _WORDS.get(text.lower(), Plain(text))


def read_yaml(path: Path, text_key: str | None = None) -> Keys:
    """The value of `text_key` stays as it is written, even if it looks like a number."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes for a config file.")
        loader = _Loader(path.read_text("utf-8-sig"))
        loader.text_key = text_key
        content = loader.get_single_data()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line} is not valid YAML: {error.problem}.") from None
    except (OSError, yaml.YAMLError, RecursionError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} should hold lines of the form `key: value`.")
    _check_size(content, path)
    return content


def package_of(path: Path) -> str | None:
    """What a `# @package` line at the head of a file names. The file has been read, so it is known to be text."""
    package = None
    with path.open(encoding="utf-8-sig") as lines:
        for line in filter(str.strip, lines):
            if not (header := re.match(r"\s*#\s*@(\S*)(.*)", line)):
                break
            if header[1] == "package":
                if len(header[2].split()) != 1:
                    raise InputError(f"{path}: `# @package` takes one name, such as _global_.")
                package = header[2].strip()
    return package


def _check_size(content: object, path: Path) -> None:
    """Aliases can make a short file stand for an endless one."""
    waiting, seen = [(content, 0)], 0
    while waiting:
        value, depth = waiting.pop()
        if (seen := seen + 1) > MAX_BYTES // 4 or depth > 30:
            raise InputError(f"{path} is nested too deeply, or refers to itself.")
        if isinstance(value, dict | list):
            waiting += [(inner, depth + 1) for inner in (value.values() if isinstance(value, dict) else value)]


def plain(value: Any) -> Any:
    """The value in Python's own types."""
    if isinstance(value, dict):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    return str(value) if isinstance(value, str) else float(value) if isinstance(value, float) else value
