"""A user's own function that finds edges, and the name by which configs, datasets and checkpoints know it.

The name is the function's own and a digest of its code, as in `find_citations@5d41402abc4b2a76`. It is looked up only
among the functions that were handed to us in this process, so a stored name never imports or calls anything else.
"""

import ast
import dis
import inspect
import os
import re
import sys
import sysconfig
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeVar

from transformers.dynamic_module_utils import get_class_from_dynamic_module

from .checkpoints.downloads import find_file, hub_options_in
from .errors import InputError
from .inputs import describe, digest

EdgeFinder = Callable[..., Iterable[Mapping[str, Any]]]
Finder = TypeVar("Finder", bound=EdgeFinder)

SAVED_FINDER_NAME = "saved_edge_finder.py"
_LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_RELATIVE_IMPORT = re.compile(r"^\s*from \.", re.MULTILINE)

# A checkpoint's model, processor and pipeline each run on their own copy of this file, and must share the functions.
_SHARED = vars(sys.modules.setdefault("_edgewise_edge_finders", ModuleType("_edgewise_edge_finders")))
_registered: list[EdgeFinder] = _SHARED.setdefault("registered", [])
_by_name: dict[str, EdgeFinder] = _SHARED.setdefault("by_name", {})


def register_edge_finder(function: Finder) -> Finder:
    """Let configs and checkpoints that name this function call it. It also serves as a decorator.

    Giving a function to a config as its `edge_finder` does the same.
    """
    if not callable(function):
        raise InputError(f"an edge finder must be a function; got {describe(function)}")
    if function not in _registered:
        _registered.append(function)
    return function


def name_edge_finder(function: EdgeFinder) -> str:
    """The name that a config stores in place of the function, which is registered under it."""
    inner = function.func if isinstance(function, partial) else function
    own_name = getattr(inner, "__name__", type(inner).__name__)
    name = f"{own_name}@{digest(_describe_code(function, (), {}, inner.__module__))}"
    _by_name[name] = function
    return name


def registered_edge_finder(name: str) -> EdgeFinder | None:
    """The function of that name, if this process was given it."""
    if name not in _by_name:
        for function in _registered:  # Named only now, since a decorator runs before the helpers below it exist.
            name_edge_finder(function)
    return _by_name.get(name)


def call_edge_finder(name: str, question: str, context: object) -> list[Any]:
    """The edges that the function of that name finds. The caller checks each, as it does those of an example."""
    function = registered_edge_finder(name)
    if function is None:
        raise _missing(name)
    edges = function(question, context)
    if isinstance(edges, str | Mapping) or not isinstance(edges, Iterable):
        raise InputError(f"the edge finder {function_name(name)} must return a list of edges; got {describe(edges)}")
    return list(edges)


def check_has_edge_finder(name: str | None, config_name: str | None, owner: str) -> None:
    """Refuse a model's config without an edge finder, where it would drop the edges of one that `owner` has."""
    if name is not None and config_name is None:
        function = function_name(name)
        raise InputError(
            f"{owner} has edges from {function}, which the model's config lacks and would drop: "
            f"give it edge_finder={function} too"
        )


def function_name(name: str) -> str:
    """A stored name without its digest."""
    return name.partition("@")[0]


def _missing(name: str) -> InputError:
    function = function_name(name)
    if function in map(function_name, _by_name):
        return InputError(
            f"the edge finder {function} has other code or constants than the {name} that the config names. "
            f"Restore those, or load the model with edge_finder={function} to accept other edges"
        )
    return InputError(
        f"the edge finder {name} is missing, and the model does not run without its edges. Call "
        f"register_edge_finder({function}) first or, if the checkpoint has a {SAVED_FINDER_NAME} that you trust, "
        "load it with trust_remote_code=True"
    )


def save_edge_finder(name: str | None, folder: str | os.PathLike[str]) -> str | None:
    """Copy the function's module into a checkpoint, and return what the user should know of that."""
    if name is None:
        return None
    function = registered_edge_finder(name)
    module = sys.modules.get(getattr(function, "__module__", ""))
    file = Path(getattr(module, "__file__", None) or "")
    if module and module.__name__ != "__main__" and getattr(module, function_name(name), None) is function:
        source = file.read_text(encoding="utf-8") if file.suffix == ".py" else ""
        if source and not _RELATIVE_IMPORT.search(source):
            target = Path(folder, SAVED_FINDER_NAME)
            target.unlink(missing_ok=True)  # In the Hub's cache it is a link to a file that other revisions share.
            target.write_text(source, encoding="utf-8")
            return f"Whoever gets this model can read {file.name}, which is saved with it for its edge finder."
    return (
        f"The code of the edge finder {function_name(name)} is not saved: that takes a function at the top level of "
        "a module without relative imports. The checkpoint runs only after register_edge_finder was called with it."
    )


def load_edge_finder(name: str | None, checkpoint: str, options: Mapping[str, Any]) -> None:
    """Register a checkpoint's saved function, if the `options` of `from_pretrained` allow its code to run."""
    if name is None or not options.get("trust_remote_code") or registered_edge_finder(name):
        return
    hub_options = hub_options_in(options)
    if find_file(checkpoint, SAVED_FINDER_NAME, **hub_options):
        reference = f"{Path(SAVED_FINDER_NAME).stem}.{function_name(name)}"
        register_edge_finder(get_class_from_dynamic_module(reference, checkpoint, **hub_options))


def _describe_code(value: Any, names: Sequence[object], seen: dict[int, object], home: str) -> object:
    """What of a value decides the edges, as far as can be told: the user's own code, and plain data.

    Args:
        value: The finder, or something that it uses.
        names: Those that the code which uses it mentions, and so may take from a module.
        seen: The code and objects described so far, since they may refer to each other.
        home: The finder's module, which counts as the user's even if it is installed.
    """
    inner = partial(_describe_code, names=names, seen=seen, home=home)
    if isinstance(value, str | bytes | int | float | None):
        return repr(value)
    if isinstance(value, re.Pattern):
        return value.pattern, value.flags
    if isinstance(value, set | frozenset):
        return sorted(str(inner(item)) for item in value)
    if isinstance(value, list | tuple | dict):
        return [inner(item) for item in (value.items() if isinstance(value, dict) else value)]
    if isinstance(value, partial):
        return inner([value.func, value.args, value.keywords])
    if isinstance(value, MethodType):
        return inner([value.__func__, value.__self__])

    value = inspect.unwrap(value) if callable(value) else value
    if id(value) in seen or not _is_own(value, home):
        return None
    if isinstance(value, ModuleType):
        in_order = sorted(vars(value).items())
        return inner([member for name, member in in_order if name in names and not inspect.ismodule(member)])
    seen[id(value)] = value
    if isinstance(value, FunctionType):
        steps = [step for code in _nested_code(value.__code__) for step in dis.get_instructions(code)]
        global_names = sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})
        used = [value.__globals__.get(name) for name in global_names if not name.startswith("__")]
        used += [value.__defaults__, value.__kwdefaults__, [cell.cell_contents for cell in value.__closure__ or ()]]
        return _source_of(value), _describe_code(used, [step.argval for step in steps], seen, home)
    members = getattr(value, "__dict__", {})
    members = {name: each for name, each in members.items() if not name.startswith("__") or inspect.isfunction(each)}
    return inner([members, type(value)])


def _is_own(value: object, home: str) -> bool:
    """Whether a module, a function, a class or an instance is the user's, and no library's."""
    owner = value if isinstance(value, FunctionType | type) else type(value)
    name = value.__name__ if isinstance(value, ModuleType) else owner.__module__
    file = getattr(sys.modules.get(name), "__file__", None)
    is_library = not file or file.startswith(_LIBRARY_FOLDERS) or name.startswith("edgewise.")
    return name in (home, "__main__") or not is_library


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)


def _source_of(function: FunctionType) -> object:
    """Without comments, layout and decorators. A lambda or a function without source is known by its bytecode."""
    try:
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    except (OSError, SyntaxError, ValueError):
        definition = None
    if isinstance(definition, ast.FunctionDef) and definition.name == function.__name__:
        definition.decorator_list = []
        return ast.unparse(definition)
    described = []
    for code in _nested_code(function.__code__):
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        constants = [sorted(map(repr, each)) if isinstance(each, frozenset) else repr(each) for each in constants]
        described.append((code.co_code.hex(), code.co_names, constants))
    return described
