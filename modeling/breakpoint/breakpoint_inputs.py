"""What the processor does differently for each head: the tensors of a batch, and the stream of a tracker."""

from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor

from ..common.batches import pad
from .breakpoint_keys import NO_KEY, check_name_limits, names_of_words, number_keys, relation_queries
from .breakpoint_memory_stream import MemoryStream
from .breakpoint_paper_stream import PaperStream
from .breakpoint_relations_stream import RelationStream
from .breakpoint_stream import BeliefStream
from .breakpoint_text import Sentence, TextEncoder
from .breakpoint_windows import WindowPacker
from .configuration_breakpoint import BreakpointConfig

Story = Mapping[str, Any]


class HeadInputs:
    """The processor's side of a head.

    Attributes:
        window: The most tokens that the encoder takes at once.
    """

    def __init__(self, config: BreakpointConfig, text: TextEncoder) -> None:
        self.config = config
        self.text = text
        self.packer = WindowPacker(config, text)
        self.window = self.packer.size

    def batch(self, stories: Sequence[Story]) -> dict[str, Any]:
        """The model's `stories`, `propositions`, `sentence_index` and `proposition_index`, and the keys if any."""
        raise NotImplementedError

    def count_windows(self, sentences: Sequence[str]) -> int:
        """In how many windows the story is read."""
        return self.packer.count(self.packer.tokenize(sentences, "sentence"))

    def start_stream(self, model: Any) -> BeliefStream:
        """A reading by `model` that has no sentence and no proposition yet."""
        raise NotImplementedError


class WordInputs(HeadInputs):
    """For heads that encode propositions. Stories share the propositions and the content words that they both have."""

    def batch(self, stories: Sequence[Story]) -> dict[str, Any]:
        tokenized_stories = [self.packer.tokenize(story["sentences"], "sentence") for story in stories]

        propositions: list[Sentence] = []
        row_of_text: dict[str, int] = {}
        proposition_index = []
        for story in stories:
            tokenized = self.packer.tokenize(story["propositions"], "proposition")
            for text, proposition in zip(story["propositions"], tokenized, strict=True):
                if text not in row_of_text:
                    row_of_text[text] = len(propositions)
                    propositions.append(proposition)
            proposition_index.append([row_of_text[text] for text in story["propositions"]])

        word_numbers: dict[str, int] = {}
        sentence_keys = []
        for sentences in tokenized_stories:
            sentence_keys += [number_keys(sentence.keys, word_numbers) for sentence in sentences]
        proposition_keys = [number_keys(proposition.keys, word_numbers) for proposition in propositions]

        return {
            "stories": self.packer.pack(tokenized_stories),
            "propositions": self.packer.pack_propositions(propositions),
            "sentence_index": sentence_index(stories),
            "proposition_index": pad(proposition_index, -1),
            "sentence_keys": pad(sentence_keys, NO_KEY),
            "proposition_keys": pad(proposition_keys, NO_KEY),
        }


class MemoryInputs(WordInputs):
    def start_stream(self, model: Any) -> BeliefStream:
        return MemoryStream(model, self.packer)


class PaperInputs(WordInputs):
    def start_stream(self, model: Any) -> BeliefStream:
        return PaperStream(model, self.packer)


class RelationInputs(HeadInputs):
    """Each story's names are numbered as they appear. A proposition is not encoded: its keys say all of it."""

    def __init__(self, config: BreakpointConfig, text: TextEncoder) -> None:
        super().__init__(config, text)
        # Encoded apart, a late sentence of a long story reads as those of the short training stories did.
        self.packer.sentences_apart = config.masks_later_sentences

    def batch(self, stories: Sequence[Story]) -> dict[str, Any]:
        sentence_keys = []
        proposition_keys: list[list[int]] = []
        proposition_index = []
        for story in stories:
            name_numbers: dict[str, int] = {}
            for sentence in story["sentences"]:
                sentence_keys.append(number_keys(names_of_words(sentence), name_numbers))
            check_name_limits(self.config, len(story["sentences"]), len(name_numbers))

            first_row = len(proposition_keys)
            for query in relation_queries(story["propositions"], self.config.relations):
                names = number_keys([query.first_name, query.second_name], name_numbers)
                proposition_keys.append([*names, query.relation])
            proposition_index.append(range(first_row, len(proposition_keys)))

        tokenized_stories = [self.packer.tokenize(story["sentences"], "sentence") for story in stories]
        return {
            "stories": self.packer.pack(tokenized_stories),
            "propositions": self.packer.pack_propositions([]),
            "sentence_index": sentence_index(stories),
            "proposition_index": pad(proposition_index, -1),
            "sentence_keys": pad(sentence_keys, NO_KEY),
            "proposition_keys": pad(proposition_keys, NO_KEY),
        }

    def start_stream(self, model: Any) -> BeliefStream:
        return RelationStream(model, self.packer)


def sentence_index(stories: Sequence[Story]) -> Tensor:
    """[B, T]: the sentences of all stories numbered in one run, and -1 in the padding."""
    rows = []
    start = 0
    for story in stories:
        end = start + len(story["sentences"])
        rows.append(range(start, end))
        start = end
    return pad(rows, -1)
