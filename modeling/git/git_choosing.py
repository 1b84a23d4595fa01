"""Run the selector on examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor

from ..common.batches import move_to_device
from ..common.errors import InputError, check_finite
from ..common.subwords import SubwordTokenizer
from .configuration_git import GITConfig
from .git_graph_builders import sentence_graph
from .git_hop_scorers import Candidates
from .git_labels import supporting_paragraphs
from .git_selector import Selection
from .git_selector_inputs import SelectorInput, pad_pairs, selector_input


@dataclass
class Choice:
    """The selector's view of one example."""

    selection: Selection
    relevance: dict[int, float] = field(default_factory=dict)  # The encoder's score of each paragraph that it saw.
    trimmed: list[int] = field(default_factory=list)
    is_gold: bool = False
    foreign: list[int] = field(default_factory=list)  # The paragraphs that were left out for their language.

    def renumbered(self, indices: Sequence[int]) -> "Choice":
        """For a context in which the paragraphs that the selector saw stand at `indices`."""
        sets = {}
        for members, probability in self.selection.sets.items():
            sets[tuple(sorted(indices[member] for member in members))] = probability
        relevance = {indices[member]: score for member, score in self.relevance.items()}
        trimmed = sorted(indices[member] for member in self.trimmed)
        return Choice(Selection(sets, self.selection.missing), relevance, trimmed)


def gold_choice(example: Mapping[str, Any]) -> Choice:
    gold = tuple(supporting_paragraphs(example))
    if not gold:
        raise InputError("with use_gold_paragraphs, or without a selector, supporting paragraphs must be marked")
    return Choice(Selection({gold: 1.0}), is_gold=True)


class Chooser:
    """A model's selector with its tokenizer."""

    def __init__(self, model: Any, subwords: SubwordTokenizer, config: GITConfig) -> None:
        self.selector = model.selector
        self.device = model.device
        self.subwords = subwords
        self.config = config

    def choose(self, examples: Sequence[Mapping[str, Any]]) -> list[tuple[Choice, Candidates]]:
        """The paragraphs of all examples share the encoder's batches."""
        inputs = [selector_input(example, self.subwords, self.config) for example in examples]
        if not inputs:
            return []
        encoded = self._encode([pair for question in inputs for pair in question.pairs])
        counts = [len(question.pairs) for question in inputs]
        return list(map(self._search, inputs, encoded.split(counts)))

    def choose_again(self, example: Mapping[str, Any], earlier: Candidates | None) -> tuple[Choice, Candidates]:
        """For an example that has gained paragraphs at its end. Only those are encoded."""
        question = selector_input(example, self.subwords, self.config)
        if earlier is None:
            return self._search(question, self._encode(question.pairs))
        added = self._encode(question.pairs[len(earlier.encoded) :])
        return self._search(question, torch.cat([earlier.encoded, added.to(earlier.encoded)]))

    def choose_without(self, example: Mapping[str, Any], earlier: Choice, foreign: list[int]) -> Choice:
        """Choose among the paragraphs of an earlier choice, as if the `foreign` ones were not there."""
        indices = sorted(earlier.relevance.keys() - foreign)
        question = example["question"]
        paragraphs = [example["context"][index] for index in indices]
        graph = sentence_graph(question, paragraphs, self.config)
        [(choice, _)] = self.choose([{"question": question, "context": paragraphs, **graph}])
        return replace(choice.renumbered(indices), foreign=foreign)

    def _encode(self, pairs: Sequence[Any]) -> Tensor:
        encoded: Tensor = self.selector.encode(**move_to_device(pad_pairs(pairs, self.subwords.pad_id), self.device))
        return encoded

    def _search(self, question: SelectorInput, encoded: Tensor) -> tuple[Choice, Candidates]:
        check_finite(encoded)
        features = question.features
        arrays = features.paragraphs, features.links, features.coverage
        candidates = self.selector.as_candidates(encoded, *map(torch.from_numpy, arrays))
        selection = self.selector.search(candidates, self.config.beam_size)
        relevance = dict(enumerate(encoded[:, 0].tolist()))
        return Choice(selection, relevance, question.trimmed), candidates
