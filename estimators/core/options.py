"""A function's keyword arguments are its options, and its annotations are their schema."""

import difflib
import inspect
import re
from annotationlib import Format, ForwardRef
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Annotated, Any, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Option:
    """A keyword argument's default and annotation."""

    default: Any
    annotation: Any = Any

    @property
    def help(self) -> str:
        """The description in the annotation, if any."""
        notes = get_args(self.annotation)[1:] if get_origin(self.annotation) is Annotated else ()
        return next((note.description for note in notes[::-1] if isinstance(note, FieldInfo) and note.description), "")

    @cached_property
    def _adapter(self) -> TypeAdapter:
        return TypeAdapter(self.annotation, config=ConfigDict(allow_inf_nan=False, arbitrary_types_allowed=True))

    def accepts(self, value: object) -> bool:
        """Whether the value is valid."""
        try:
            self.checked("", value)
        except ValueError:
            return False
        return True

    def checked(self, name: str, value: object) -> Any:
        """The value in its proper type, or a ValueError that says what would do."""
        if value is self.default:
            return value
        try:
            result = self._adapter.validate_python(value)
        except ValidationError as error:
            raise ValueError(f"{name}={value} is not valid: {_explain(error, value)}") from None
        if isinstance(value, bool) and not isinstance(result, bool):
            raise ValueError(f"{name}={value} is not valid: it should be a number.")
        return result


def _explain(error: ValidationError, value: object) -> str:
    problems = error.errors()
    specific = [p for p in problems if p["type"].startswith(("greater", "less", "too_", "finite"))]
    wanted = [re.sub(r"^\w+ should |, unable to .*|, got .*", "", p["msg"]) for p in specific or problems]
    choices = [word for p in problems if p["type"] == "literal_error" for word in re.findall(r"'(\w+)'", p["msg"])]
    nearest = difflib.get_close_matches(str(value).lower(), choices, n=1, cutoff=0.6)
    return f"it should {', or '.join(dict.fromkeys(wanted))}." + (f" Did you mean '{nearest[0]}'?" if nearest else "")


def parameters_of(code: Callable[..., object]) -> Mapping[str, inspect.Parameter]:
    """Its parameters, even if their annotations name what only a type checker imports."""
    return inspect.signature(code, annotation_format=Format.FORWARDREF).parameters


def evaluated(annotation: Any, namespace: dict[str, Any]) -> Any:
    """An annotation's value. One that is absent, or names something absent, checks nothing."""
    if isinstance(annotation, str):
        try:
            annotation = ForwardRef(annotation).evaluate(globals=namespace, format=Format.FORWARDREF)
        except SyntaxError:  # a remark, and no type
            return Any
    return Any if annotation is inspect.Parameter.empty or _names_the_absent(annotation) else annotation


def _names_the_absent(annotation: object) -> bool:
    return isinstance(annotation, ForwardRef) or any(map(_names_the_absent, get_args(annotation)))


def _namespace(code: Any) -> dict[str, Any]:
    """The globals of the place where its parameters were written."""
    code = inspect.unwrap(code)
    if isinstance(code, partial):
        return _namespace(code.func)
    if not inspect.isroutine(code):
        return _namespace(code.__init__ if inspect.isclass(code) else type(code).__call__)
    return getattr(code, "__globals__", {})


@cache
def options_of(function: Callable[..., object], skip: int = 0) -> Mapping[str, Option]:
    """The options of a function or class: its named parameters after the first `skip`."""
    parameters = list(parameters_of(function).values())[skip:]
    return {
        p.name: Option(p.default, evaluated(p.annotation, _namespace(function)))
        for p in parameters
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
