"""A function or an estimator that has no file, as a module that workers can import from memory.

It is copied at once, with the globals that it reads, so the code that runs is the code that was hashed.
"""

import inspect
import io
import marshal
import pkgutil
import re
from types import CodeType
from typing import Any

import cloudpickle

from .content import GLOBAL_GENERATORS, Content, is_imported
from .plugins import OBJECT_PREFIX, Source, hold

_MODULE = """\
import pickle

if False:  # what it needs, for the key of its results
    {imports}
    {texts!r}

value, annotations = pickle.loads(__loader__.sources[__name__].data)
if annotations:
    value.__annotations__ = annotations
"""
_COPIES = """
model = value


def value():
    from sklearn.base import clone

    return clone(model, safe=False)
"""


def is_model(thing: object) -> bool:
    """Whether it is an estimator object, as against a class or a function."""
    return hasattr(thing, "fit") and not inspect.isclass(thing)


def target_of(thing: Any) -> str:
    """A dotted name under which the object, as it is now, can be imported."""
    if is_model(thing):
        from sklearn.base import clone

        thing = clone(thing, safe=False)  # what it was last fitted to decides nothing
    is_local = inspect.isfunction(thing) and not is_imported(thing)
    annotations = inspect.get_annotations(thing, eval_str=True) if is_local else {}
    content = Content(thing)
    name, buffer = f"{OBJECT_PREFIX}{content.digest[:16]}", io.BytesIO()
    _Pickler(buffer, f"<{name}>").dump((thing, annotations))
    imports = "; ".join(f"import {one}" for one in sorted(content.modules) if re.fullmatch(r"[\w.]+", one)) or "pass"
    code = _MODULE.format(imports=imports, texts=sorted(content.texts)) + _COPIES * is_model(thing)
    hold(name, Source(f"<{name}>", code.encode(), buffer.getvalue(), content.digest))
    return f"{name}.value"


def _generator_of(method: str) -> object:
    return pkgutil.resolve_name(method).__self__


def _moved(code: CodeType, path: str) -> CodeType:
    inner = tuple(_moved(one, path) if isinstance(one, CodeType) else one for one in code.co_consts)
    return code.replace(co_filename=path, co_consts=inner)


class _Pickler(cloudpickle.Pickler):
    """Gives the code the module's path, so that a file that it opens is charged to this object."""

    def __init__(self, file: io.BytesIO, path: str) -> None:
        super().__init__(file)
        self._path = path

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(_moved(thing, self._path)),)
        for method, generator in GLOBAL_GENERATORS.items():
            if thing is generator:
                return _generator_of, (method,)
        reduced = super().reducer_override(thing)
        if isinstance(thing, type) and isinstance(reduced, tuple):
            # Under its own id the copy would, when loaded here, overwrite the methods of the notebook's class.
            make, arguments, *rest = reduced
            return make, tuple(one + self._path if _is_id(one) else one for one in arguments), *rest
        return reduced


def _is_id(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{32}", value))
