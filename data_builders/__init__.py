"""Readers of data files, story generators, and builders of datasets that hold text and its structure."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DataError as DataError

if TYPE_CHECKING:
    from .building import build_dataset as build_dataset
    from .conll import read_conll as read_conll
    from .kinship import generate_kinship_examples as generate_kinship_examples
    from .stories import generate_cloze_examples as generate_cloze_examples
    from .text_cloze import make_cloze_examples as make_cloze_examples
    from .world_beliefs import generate_belief_examples as generate_belief_examples

# Loaded on first use, so that reading a file to score it imports no torch.
_MODULES = {
    "build_dataset": "building",
    "generate_belief_examples": "world_beliefs",
    "generate_cloze_examples": "stories",
    "generate_kinship_examples": "kinship",
    "make_cloze_examples": "text_cloze",
    "read_conll": "conll",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
