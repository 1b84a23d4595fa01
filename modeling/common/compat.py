"""Which releases of transformers and PyTorch our code runs on, and the names of theirs that are not public.

A checkpoint's code is not installed by pip, so nothing else would say why it fails.
"""

import importlib
import sys
from typing import Any

import transformers
from packaging.version import Version

# As in setup.py, where `make test-oldest` tests them. Before this transformers, a T5 applied its first layer's mask in
# every layer, and so ignored the graph.
OLDEST_TRANSFORMERS = "5.15"
OLDEST_TORCH = "2.11"
_TESTED_VERSIONS = {"transformers": "5.27.1", "torch": "2.13.0"}  # As in constraints.txt.


def private_name(module: str, name: str) -> Any:
    """Import `name` from `module` at the moment it is needed, so that its loss breaks only what uses it.

    Raises:
        UnsupportedLibraryError: The installed release of the library lacks it.

    Example:
        >>> private_name("transformers.models.t5.modeling_t5", "T5Stack").__name__
        'T5Stack'
    """
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise missing_from_library(module.partition(".")[0], f"{module}.{name}") from error


class UnsupportedLibraryError(Exception):
    """The installed transformers or PyTorch lacks something that this model needs.

    It is no `ImportError`, which `pipeline` and the Auto classes would take for a missing optional package.
    """

    is_user_mistake = True


def missing_from_library(library: str, name: str) -> UnsupportedLibraryError:
    """The error for a private `name` that the installed `library` no longer has."""
    version = getattr(sys.modules.get(library), "__version__", "")
    return UnsupportedLibraryError(
        f"this model uses {name}, which {library} {version} does not have: "
        f"install {library}=={_TESTED_VERSIONS[library]}, or upgrade edgewise"
    )


def check_transformers_version() -> None:
    """An older transformers fails or answers wrongly. An older torch is only untested, so it is let through."""
    if Version(transformers.__version__).release < Version(OLDEST_TRANSFORMERS).release:
        raise ImportError(
            f"this model needs transformers {OLDEST_TRANSFORMERS} or later, and {transformers.__version__} is "
            f'installed: pip install --upgrade "transformers>={OLDEST_TRANSFORMERS}"'
        )
