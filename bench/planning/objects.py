"""A function or an estimator that has no file, as a module that workers can import from memory.

It is copied at once, with the globals that it reads, so the code that runs is the code that was hashed.
"""

import ast
import copyreg
import inspect
import io
import marshal
import re
import sys
from annotationlib import Format, get_annotations
from collections import Counter
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import cloudpickle
import numpy as np
lazy from sklearn.base import clone

from shrinklab.estimators.core.options import evaluated

from .content import Content, is_global_generator, is_imported, own_reduction
from .plugins import OBJECT_PREFIX, Source, editable_places, hold

_MODULE = """\
import pickle

if False:  # what it needs, for the key of its results
    {imports}
    {texts!r}

value, annotations = pickle.loads(__loader__.sources[__name__].data)
if annotations is not None:
    value.__annotations__ = annotations
"""
_COPIES = """

def value():
    return pickle.loads(__loader__.sources[__name__].data)[0]
"""


def is_model(thing: object) -> bool:
    """Whether it is an estimator object, as against a class or a function."""
    return hasattr(thing, "fit") and not inspect.isclass(thing)


def target_of(thing: Any) -> str:
    """A dotted name under which the object, as it is now, can be imported."""
    thing = _unfitted(thing) if is_model(thing) else thing
    annotations = _annotations(thing) if inspect.isfunction(thing) and not is_imported(thing) else None
    content = Content(thing)
    for module in content.modules:
        _check_constants(module)
    name, buffer = f"{OBJECT_PREFIX}{content.digest[:16]}", io.BytesIO()
    _Pickler(buffer, f"<{name}>").dump((thing, annotations))
    imports = "; ".join(f"import {one}" for one in sorted(content.modules) if re.fullmatch(r"[\w.]+", one)) or "pass"
    code = _MODULE.format(imports=imports, texts=sorted(content.texts)) + _COPIES * is_model(thing)
    hold(name, Source(f"<{name}>", code.encode(), buffer.getvalue(), content.digest))
    return f"{name}.value"


def _unfitted(model: object) -> object:
    """What it was last fitted to decides nothing. A SciPy distribution among its parameters keeps NumPy's generator."""
    copyreg.pickle(np.random.RandomState, lambda one: "itself" if is_global_generator(one) else one.__reduce__())
    try:
        return clone(model, safe=False)
    finally:
        del copyreg.dispatch_table[np.random.RandomState]


def _annotations(function: FunctionType) -> dict[str, object]:
    """They are evaluated here, since they need the notebook's globals."""
    written = get_annotations(function, format=Format.FORWARDREF)
    return {name: evaluated(annotation, function.__globals__) for name, annotation in written.items()}


def _check_constants(name: str) -> None:
    """Workers import a user's module from its file, so they would not see a constant that was changed after that."""
    module = sys.modules.get(name)
    path = Path(getattr(module, "__file__", None) or "")
    is_installed = name.startswith("shrinklab") or name.partition(".")[0] in sys.stdlib_module_names
    if is_installed or path.suffix != ".py" or not path.is_file() or not editable_places(name.partition(".")[0]):
        return
    tree = ast.parse(path.read_bytes())
    stores = Counter(one.id for one in ast.walk(tree) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store))
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(key)], value) | ast.AnnAssign(ast.Name(key), _, value) if stores[key] == 1:
                if (written := _constant(value)) is not None and repr(getattr(module, key, written)) != repr(written):
                    raise ValueError(
                        f"{name}.{key} is not what {path.name} says, and the workers import it from that file. Edit "
                        "the file, or reload the module, or keep the value in a global of the notebook."
                    )


def _constant(node: ast.expr | None) -> object:
    """The value of a literal that cannot be changed in place, or None."""
    with suppress(ValueError, TypeError):
        if node and isinstance(value := ast.literal_eval(node), int | float | str | tuple):
            return value
    return None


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
        if isinstance(thing, FunctionType) and not is_imported(thing):
            _settle_annotations(thing)
        reduced = own_reduction(thing) or super().reducer_override(thing)
        if isinstance(thing, type) and isinstance(reduced, tuple):
            # Under its own id the copy would, when loaded here, overwrite the methods of the notebook's class.
            make, arguments, *rest = reduced
            return make, tuple(one + self._path if _is_id(one) else one for one in arguments), *rest
        return reduced


def _settle_annotations(function: FunctionType) -> None:
    """cloudpickle evaluates them, which fails if one names something absent. Those become text."""
    try:
        get_annotations(function)
    except Exception:
        function.__annotations__ = get_annotations(function, format=Format.STRING)


def _is_id(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{32}", value))
