"""What the reader makes of a question and its chosen paragraphs, whichever backbone it has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from torch import Tensor

from ..text.words import widen_to_words
from .git_terms import as_phrase, words_of
from .git_windows import SentenceId


class Place(NamedTuple):
    """A slice of one sentence. The offsets count in the paragraph's text."""

    paragraph: int
    sentence: int
    start: int
    end: int


class Answer(NamedTuple):
    text: str
    probability: float
    place: Place | None = None  # None for yes, no, and a title that its paragraph does not repeat.
    paragraph: int | None = None
    rival: float | None = None  # From a decoder: the chance of the best phrase that is unlike its window's best.


def quote(example: Mapping[str, Any], place: Place, probability: float) -> Answer:
    """The answer at `place`, widened so that it cuts no written word, number or date."""
    paragraph = example["context"][place.paragraph]
    offset, sentence_end = paragraph["sentence_spans"][place.sentence]
    sentence = paragraph["text"][offset:sentence_end]
    start, end = widen_to_words(sentence, place.start - offset, place.end - offset)
    whole_place = place._replace(start=offset + start, end=offset + end)
    return Answer(sentence[start:end], probability, whole_place, place.paragraph)


class Doubt(NamedTuple):
    """Why a reading is no more than a guess, however sure the reader is. A model that may decline then does so."""

    note: str
    weight: float  # What the scores of its answers are multiplied by.


@dataclass
class Reading:
    answers: list[Answer]  # The best first. Empty if the text has nothing to quote.
    no_answer: float  # The reader's own chance that the text holds no answer.
    support: dict[SentenceId, float]  # The score of every sentence that was read.
    num_windows: int
    sentence_states: dict[SentenceId, Tensor] = field(default_factory=dict)  # From a T5, which cites after answering.
    parts: list["Reading"] = field(default_factory=list)  # Of a comparison: the reading for each of its two sides.
    doubt: Doubt | None = None


def distinct_answers(answers: Iterable[Answer], limit: int) -> list[Answer]:
    """The first `limit` answers that are not part of an earlier one, or an earlier one with words added."""
    kept: list[Answer] = []
    phrases: list[str] = []
    for answer in answers:
        phrase = as_phrase(words_of(answer.text) or [answer.text])
        if not any(phrase in earlier or earlier in phrase for earlier in phrases):
            kept.append(answer)
            phrases.append(phrase)
        if len(kept) == limit:
            break
    return kept


def merge_support(scores: Iterable[tuple[SentenceId, float]]) -> dict[SentenceId, float]:
    """A sentence that was read twice keeps its higher score."""
    support: dict[SentenceId, float] = {}
    for sentence, score in scores:
        support[sentence] = max(score, support.get(sentence, 0.0))
    return support
