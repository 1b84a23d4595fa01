"""Code that only some settings use, such as one head of several.

It is imported by name when it is needed. A config lists those names in `parts`, and its checkpoint carries no others.
"""

from importlib import import_module
from typing import Any

from .errors import InputError

IS_INSTALLED = __name__.startswith("edgewise.")  # Otherwise this is a checkpoint's code, which lies in one folder.


def load_part(reference: str) -> Any:
    """The class or function at a dotted path below `modeling`.

    Example:
        >>> load_part("layers.mage_gru.MageGru").__name__
        'MageGru'
    """
    path, _, name = reference.rpartition(".")
    if IS_INSTALLED:
        return getattr(import_module(f"edgewise.modeling.{path}"), name)

    module_name = f"{__package__}.{path.replace('.', '_')}"
    try:
        module = import_module(module_name)
    except ModuleNotFoundError as error:
        if error.name != module_name:
            raise
        raise InputError(f"these settings need {name}, whose code the checkpoint lacks: install edgewise") from None
    return getattr(module, name)
