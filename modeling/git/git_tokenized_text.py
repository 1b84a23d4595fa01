"""The chosen paragraphs as one run of tokens, in which any span of their characters can be looked up."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..common.subwords import SubwordTokenizer
from .configuration_git import GITConfig
from .graph.paragraphs import Paragraph, sentences_of
from .graph.stored import TITLE_PART

TokenPlace = tuple[int, int, int, int]  # A token's paragraph, its sentence, and its start and end in the paragraph.

# The place of a token that is in no sentence: a special token, or one of the question or of a title.
NOWHERE = (-1, -1, 0, 0)


class _Stretch(NamedTuple):
    """The tokens of one title, or of one paragraph's text."""

    first_token: int
    spans: list[tuple[int, int]]  # The characters of each.


def overlapping_tokens(token_spans: Sequence[tuple[int, int]], start: int, end: int) -> range:
    """The numbers of the tokens that overlap characters `start` to `end`."""
    first = bisect_right(token_spans, start, key=lambda span: span[1])
    stop = bisect_left(token_spans, end, key=lambda span: span[0])
    return range(first, stop)


class TokenizedText:
    """Each of the `chosen` paragraphs of a built example, after its title."""

    def __init__(
        self, example: Mapping[str, Any], chosen: Sequence[int], subwords: SubwordTokenizer, config: GITConfig
    ) -> None:
        self.ids: list[int] = []
        self.places: list[TokenPlace] = []
        self._titles: dict[int, _Stretch] = {}
        self._texts: dict[int, _Stretch] = {}
        for index in chosen:
            paragraph = example["context"][index]
            # An encoder learns that a lone colon starts an untitled paragraph. A T5 expects plain prose.
            if paragraph["title"] or not config.has_decoder:
                self._add_title(index, paragraph, subwords)
            self._add_text(index, paragraph, subwords)

    def tokens_of(self, span: Mapping[str, Any]) -> range:
        """The tokens that overlap a node or an answer. There are none if its paragraph was not chosen."""
        stretches = self._titles if span.get("part") == TITLE_PART else self._texts
        stretch = stretches.get(span["paragraph"])
        if stretch is None:
            return range(0)
        tokens = overlapping_tokens(stretch.spans, span["start"], span["end"])
        return range(stretch.first_token + tokens.start, stretch.first_token + tokens.stop)

    def covers(self, tokens: range, span: Mapping[str, Any]) -> bool:
        """Whether the tokens reach both ends of a span of text. A tokenizer may leave characters out."""
        if not tokens:
            return False
        _, _, start, _ = self.places[tokens[0]]
        _, _, _, end = self.places[tokens[-1]]
        return bool(start <= span["start"] and end >= span["end"])

    def _add_title(self, index: int, paragraph: Paragraph, subwords: SubwordTokenizer) -> None:
        tokens = subwords.split([f"{paragraph['title'] or ''}:"])[0]
        self._titles[index] = _Stretch(len(self.ids), tokens.spans)
        self.ids += tokens.ids
        self.places += [NOWHERE] * len(tokens.ids)

    def _add_text(self, index: int, paragraph: Paragraph, subwords: SubwordTokenizer) -> None:
        stretch = _Stretch(len(self.ids), [])
        self._texts[index] = stretch
        sentences = sentences_of(paragraph)
        tokenized = subwords.split([sentence.strip() for sentence in sentences])
        for number, (sentence, tokens) in enumerate(zip(sentences, tokenized, strict=True)):
            if not sentence.strip():
                continue
            indent = len(sentence) - len(sentence.lstrip())
            offset = paragraph["sentence_spans"][number][0] + indent
            self.ids += tokens.ids
            for start, end in tokens.spans:
                stretch.spans.append((offset + start, offset + end))
                self.places.append((index, number, offset + start, offset + end))
