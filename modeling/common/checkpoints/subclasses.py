"""A checkpoint of a user's subclass loads as that subclass, although the Auto classes know only ours."""

from collections.abc import Iterator, Mapping
from typing import Any

from transformers.dynamic_module_utils import get_class_from_dynamic_module

from ..errors import InputError
from .downloads import hub_options_in


def is_called_by_auto_class(options: Mapping[str, Any]) -> bool:
    """Whether an Auto class chose the class to load. A user who names a class themselves gets that class."""
    return "trust_remote_code" in options or bool(options.get("_from_auto"))


def saved_subclass(base: type, name: str, reference: str | None, checkpoint: str, options: Mapping[str, Any]) -> Any:
    """The subclass that a checkpoint was saved from: the one that is already imported, or else its saved code.

    Args:
        base: A class of ours that it derives from.
        name: Its name, as the checkpoint records it.
        reference: The checkpoint's `auto_map` entry, which names the subclass if its code was saved.
        checkpoint: The folder or the repository.
        options: Those of `from_pretrained`.
    """
    saved_module, _, saved_name = (reference or "").rpartition(".")
    has_code = saved_name == name
    for subclass in reversed(list(_subclasses(base))):  # In a notebook, the latest definition counts.
        is_same_file = not has_code or subclass.__module__.rpartition(".")[2] == saved_module
        if subclass.__name__ == name and is_same_file:
            return subclass
    if has_code and options.get("trust_remote_code"):
        return get_class_from_dynamic_module(reference, checkpoint, **hub_options_in(options))

    remedy = "pass trust_remote_code=True to run its saved code, or import" if has_code else "define or import"
    raise InputError(f"{checkpoint} was saved from {name}, which is not a class of edgewise: {remedy} that class first")


def _subclasses(base: type) -> Iterator[type]:
    subclasses: list[type] = base.__subclasses__()
    for subclass in subclasses:
        yield subclass
        yield from _subclasses(subclass)
