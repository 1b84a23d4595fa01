"""Code that only some settings use, such as one head of several.

It is imported by name when it is needed. A config lists those names in `parts`, and its checkpoint carries no others.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from .errors import InputError

IS_INSTALLED = __name__.startswith("edgewise.")  # Otherwise this is a checkpoint's code, which lies in one folder.


def flat_module_name(path: Sequence[str]) -> str:
    """The name in a checkpoint of the module at that path below `modeling`.

    Example:
        >>> flat_module_name(["git", "selection", "features"]), flat_module_name(["git", "modeling_git"])
        ('git_selection_features', 'modeling_git')
    """
    return path[-1] if path[-1].endswith(f"_{path[0]}") else "_".join(path)


@cache
def load_part(reference: str) -> Any:
    """The class or function at a dotted path below `modeling`.

    Example:
        >>> load_part("layers.mage_gru.MageGru").__name__
        'MageGru'
    """
    path, _, name = reference.rpartition(".")
    if IS_INSTALLED:
        return getattr(import_module(f"edgewise.modeling.{path}"), name)

    module_name = f"{__package__}.{flat_module_name(path.split('.'))}"
    try:
        module = import_module(module_name)
    except ModuleNotFoundError as error:
        if error.name != module_name:
            raise
        raise InputError(f"these settings need {name}, whose code the checkpoint lacks: install edgewise") from None
    return getattr(module, name)
