"""Readers of data files, story generators, and builders of datasets that hold text and its structure."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DataError

if TYPE_CHECKING:
    from .building import build_dataset
    from .kinship import generate_kinship_examples
    from .stories import generate_cloze_examples
    from .world_beliefs import generate_belief_examples

__all__ = [
    "DataError",
    "build_dataset",
    "generate_belief_examples",
    "generate_cloze_examples",
    "generate_kinship_examples",
]

# Loaded on first use, so that reading a file to score it imports no torch.
_MODULES = {
    "build_dataset": "building",
    "generate_cloze_examples": "stories",
    "generate_belief_examples": "world_beliefs",
    "generate_kinship_examples": "kinship",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
