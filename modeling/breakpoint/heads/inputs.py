"""The processor's side of a head: from the texts of stories to the tensors of a batch."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from torch import Tensor

from ...common.batches import pad
from ...common.errors import InputError
from ...text.words import is_name
from ..batch import HostLayout, TensorGroup
from ..configuration_breakpoint import BreakpointConfig
from ..encoding.tokens import Sentence, TextEncoder
from ..encoding.windows import WindowPacker
from ..types import StoryTexts

# Padding up to these sizes costs less than a batch of its own would.
FEW_SENTENCES = 16
FEW_PROPOSITIONS = 32
FEW_CHARACTERS = 200
FEW_NAMES = 8

_WORD = re.compile(r"\w+")


class HeadInputs:
    """Makes the inputs of the paper's encoder. A head that needs more tensors, or others, overrides a method."""

    def __init__(self, config: BreakpointConfig, text: TextEncoder) -> None:
        self.config = config
        self.text = text

    @cached_property
    def packer(self) -> WindowPacker:
        return WindowPacker(self.config, self.text)

    def batch(self, stories: Sequence[StoryTexts]) -> dict[str, Any]:
        """The arguments of the model's `forward` that do not depend on labels."""
        if self.config.placeholders:
            stories = [with_placeholders(story, self.config.placeholders) for story in stories]
        sentence_index = number_sentences(stories)
        row_of_proposition = number_propositions(stories)
        rows = [[row_of_proposition[text] for text in story["propositions"]] for story in stories]
        proposition_index = pad(rows, -1)
        return {
            "stories": self.story_inputs(stories),
            "propositions": self.proposition_inputs(stories),
            "sentence_index": sentence_index,
            "proposition_index": proposition_index,
            "host_layout": HostLayout(sentence_index.numpy(), proposition_index.numpy()),
            "head_tensors": self.head_tensors(stories),
        }

    def story_inputs(self, stories: Sequence[StoryTexts]) -> TensorGroup:
        """The encoder's inputs for all sentences, story after story."""
        return self.packer.pack([self._tokenize(story["sentences"], "sentence") for story in stories])

    def proposition_inputs(self, stories: Sequence[StoryTexts]) -> TensorGroup:
        """The encoder's inputs for the distinct propositions, in the order of `number_propositions`."""
        tokens_of_text: dict[str, Sentence] = {}
        for story in stories:
            texts = story["propositions"]
            tokens_of_text.update(zip(texts, self._tokenize(texts, "proposition"), strict=True))
        return self.packer.pack_propositions(list(tokens_of_text.values()))

    def head_tensors(self, stories: Sequence[StoryTexts]) -> TensorGroup:
        """What only this head reads. It finds them in its batch's `head_tensors`."""
        return {}

    def padded_shape(self, story: StoryTexts) -> list[int]:
        """The story's size in each dimension in which a batch is padded. A small size counts as `FEW_...`."""
        return [
            max(FEW_SENTENCES, len(story["sentences"])),
            max(FEW_PROPOSITIONS, len(story["propositions"])),
            max([FEW_CHARACTERS, *map(len, story["sentences"])]),
            max([FEW_CHARACTERS, *map(len, story["propositions"])]),
        ]

    def count_windows(self, sentences: Sequence[str]) -> int:
        """In how many windows the story is read."""
        return self.packer.count(self.packer.tokenize(sentences, "sentence"))

    def _tokenize(self, texts: Sequence[str], kind: str) -> list[Sentence]:
        """A story's sentences or propositions, whose words will be padded to those of the longest."""
        sentences = self.packer.tokenize(texts, kind)
        padded_words = len(sentences) * max((len(sentence.keys) for sentence in sentences), default=0)
        if padded_words > max(self.config.max_characters, BreakpointConfig.max_characters):
            raise InputError(
                f"{len(sentences):,} {kind}s, each padded to the longest, take {padded_words:,} words; "
                "split the longest, or raise the config's max_characters to that"
            )
        return sentences


def with_placeholders(story: StoryTexts, placeholders: Sequence[str]) -> StoryTexts:
    """The texts with a placeholder for each name of the propositions. Their order says nothing of the story.

    Example:
        >>> with_placeholders({"sentences": ["Zoe met Ana's son."], "propositions": ["Zoe knows Ana"]}, ["red", "two"])
        {'sentences': ["two met red's son."], 'propositions': ['two knows red']}
    """
    names = sorted(filter(is_name, set(_WORD.findall(" ".join(story["propositions"])))))
    if len(names) > len(placeholders):
        raise InputError(
            f"a story's propositions have {len(names)} capitalised names, and the config has {len(placeholders)} "
            "placeholders; ask about fewer at once"
        )
    placeholder_of = dict(zip(names, placeholders, strict=False))

    def replaced(texts: Sequence[str]) -> list[str]:
        return [_WORD.sub(lambda word: placeholder_of.get(word[0], word[0]), text) for text in texts]

    return {"sentences": replaced(story["sentences"]), "propositions": replaced(story["propositions"])}


def number_sentences(stories: Sequence[StoryTexts]) -> Tensor:
    """[B, T]: the number of each story's sentences among those of all stories, and -1 in the padding."""
    return number_in_one_run([len(story["sentences"]) for story in stories])


def number_in_one_run(counts: Sequence[int]) -> Tensor:
    """Rows of so many numbers each, which count on from one row to the next, with -1 in the padding."""
    rows = []
    start = 0
    for count in counts:
        rows.append(range(start, start + count))
        start += count
    return pad(rows, -1)


def number_propositions(stories: Sequence[StoryTexts]) -> dict[str, int]:
    """The number of each distinct proposition. Stories that have the same one share it, so it is encoded once."""
    numbers: dict[str, int] = {}
    for story in stories:
        for text in story["propositions"]:
            numbers.setdefault(text, len(numbers))
    return numbers
