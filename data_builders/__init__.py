"""Readers of data files, story generators, and builders of datasets that hold text and its structure."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DataError as DataError

if TYPE_CHECKING:
    from .building import BreakpointPropositionsBuilder as BreakpointPropositionsBuilder
    from .building import CoreferenceDagBuilder as CoreferenceDagBuilder
    from .building import GraphEdgesBuilder as GraphEdgesBuilder
    from .building import build_dataset as build_dataset
    from .conll_documents import read_conll as read_conll
    from .formats.cloze.running_text import make_cloze_examples as make_cloze_examples
    from .generators.kinship_stories import generate_kinship_examples as generate_kinship_examples
    from .generators.long_stories import DistractorText as DistractorText
    from .generators.stories import generate_cloze_examples as generate_cloze_examples
    from .generators.world_beliefs import generate_belief_examples as generate_belief_examples

# Loaded on first use, so that reading a file to score it imports no torch.
_MODULES = {
    "BreakpointPropositionsBuilder": "building",
    "CoreferenceDagBuilder": "building",
    "DistractorText": "generators.long_stories",
    "GraphEdgesBuilder": "building",
    "build_dataset": "building",
    "generate_belief_examples": "generators.world_beliefs",
    "generate_cloze_examples": "generators.stories",
    "generate_kinship_examples": "generators.kinship_stories",
    "make_cloze_examples": "formats.cloze.running_text",
    "read_conll": "conll_documents",
}
__all__ = ["DataError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
