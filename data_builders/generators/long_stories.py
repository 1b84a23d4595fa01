"""Long stories as in BABILong (Kuratov et al., 2024): a story's sentences, in their order, among unrelated prose."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from edgewise.modeling.common.inputs import as_text, as_texts, require
from edgewise.modeling.mage.types import SINGLE_WORD
from edgewise.modeling.text.sentences import sentence_spans
from edgewise.modeling.text.words import folded_words, is_content_word

from ..errors import DataError
from ..formats.base.format import Example
from ..io.sources import PathLike, find_files, open_sources

_BLANK_LINE = re.compile(r"\n\s*\n")
_KEPT_FIELDS = ("id", "group", "query", "question", "answer", "answer_aliases", "candidates", SINGLE_WORD)


class DistractorText:
    """Prose to hide stories in.

    Args:
        sentences: The prose, in its order.

    Example:
        >>> prose = DistractorText(["It rained all day."])
        >>> prose.scatter({"context": "Ana left.", "query": "Who left?"}, 8, random.Random(1))["context"]
        'It rained all day. Ana left. It rained all day.'
    """

    def __init__(self, sentences: Iterable[str]) -> None:
        self.sentences = [sentence for sentence in sentences if sentence.strip()]
        if not self.sentences:
            raise DataError("the distractor text has no words")

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """The plain text of a file, a folder, an archive or a pattern. A line's end counts as a space."""
        sentences = []
        for source in open_sources(find_files([path])):
            text = "".join(line for _, line in source.lines())
            if not text.strip():
                raise DataError(f"{source.name}: the distractor text has no words")
            for paragraph in _BLANK_LINE.split(text):
                sentences.extend(_sentences_of(" ".join(paragraph.split())))
        return cls(sentences)

    def scatter(
        self, example: Mapping[str, Any], num_words: int, rng: random.Random, lookalike_share: float = 0.0
    ) -> Example:
        """Put each sentence of a cloze example's passages at a random place in an excerpt of the prose.

        Args:
            example: Raw or built. Its clusters and edges are not kept, since they do not cover the prose.
            num_words: Words of prose to add, which the passages share. The text starts over where it is too short.
            rng: Draws the excerpt and the places.
            lookalike_share: The probability that a sentence of the excerpt gives way to one with a word of the story.

        Returns:
            A raw example with the same query and answer.
        """
        if num_words < 0:
            raise DataError(f"num_words must be 0 or more; got {num_words}")
        context = require(example, "context")
        is_one_text = not isinstance(context, list | tuple)
        passages = [as_text(context, "context")] if is_one_text else as_texts(context, "context")

        long_passages = []
        for index, passage in enumerate(passages):
            share_of_words = (num_words + index) // len(passages)
            lookalikes = self._lookalikes_of(passage) if lookalike_share else []
            excerpt = self._excerpt(share_of_words, rng, lookalikes, lookalike_share)
            long_passages.append(_interleave(_sentences_of(passage), excerpt, rng))

        long_example = {name: example[name] for name in _KEPT_FIELDS if name in example}
        if SINGLE_WORD in example.get("notes", ()):
            long_example[SINGLE_WORD] = True
        return long_example | {"context": long_passages[0] if is_one_text else long_passages}

    def _excerpt(
        self, num_words: int, rng: random.Random, lookalikes: Sequence[list[str]], lookalike_share: float
    ) -> list[str]:
        """Sentences from a random start on. The last is cut to fit."""
        excerpt = []
        position = rng.randrange(len(self.sentences))
        while num_words > 0:
            sentence = self.sentences[position % len(self.sentences)]
            position += 1
            if lookalikes and rng.random() < lookalike_share:
                sentence = rng.choice(rng.choice(lookalikes))
            words = sentence.split()
            excerpt.append(sentence if len(words) <= num_words else " ".join(words[:num_words]) + ".")
            num_words -= len(words)
        return excerpt

    def _lookalikes_of(self, passage: str) -> list[list[str]]:
        """For each of the passage's content words that the prose has, the sentences with it."""
        words = dict.fromkeys(folded_words(passage))
        return [self._sentences_by_word[word] for word in words if word in self._sentences_by_word]

    @cached_property
    def _sentences_by_word(self) -> dict[str, list[str]]:
        sentences_by_word = defaultdict(list)
        for sentence in self.sentences:
            for word in set(folded_words(sentence)):
                sentences_by_word[word].append(sentence)
        return {word: sentences for word, sentences in sentences_by_word.items() if is_content_word(word)}


def _sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _interleave(story: list[str], excerpt: list[str], rng: random.Random) -> str:
    places = sorted(rng.choices(range(len(excerpt) + 1), k=len(story)))
    sentences = []
    num_taken = 0
    for sentence, place in zip(story, places, strict=True):
        sentences.extend(excerpt[num_taken:place])
        sentences.append(sentence)
        num_taken = place
    return " ".join(sentences + excerpt[num_taken:])
