"""Which sentences support an answer that a decoder has written, from their words and from their states.

The fields of each tuple of features are in the order of the stored weights.
"""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...common.batches import pad
from ..terms import (
    LOG_COUNT_DIVISOR,
    ContextWords,
    is_yes_no,
    name_terms_of,
    offers_choice,
    phrase_of,
    share_of,
    stems_of,
    terms_of,
    usual_names,
    words_of,
)
from ..types import Array, Example, SentenceId, Window
from .reader import build_mlp

_HIDDEN_SIZE = 32

_YEAR = re.compile(r"\d{4}")
_PRONOUNS = frozenset(["he", "she", "it", "they", "his", "her", "its", "their"])


class SentenceEvidence(NamedTuple):
    """What a sentence has of the answer, of the question and of other paragraphs.

    Each is given three times: for the sentence, for the best of its paragraph, and for the best that is later.
    """

    holds_answer: bool
    first_holds_answer: bool
    answer_terms: float
    question_stems: float
    log_stems_new_in_paragraph: float
    log_stems_in_no_other_paragraph: float
    log_question_bigrams: float
    other_subject: float
    log_bridge_names: float
    has_year: bool


class SentenceSetting(NamedTuple):
    is_first: bool
    is_second: bool
    log_position: float
    log_sentences: float
    log_length: float
    opens_with_pronoun: bool
    subject_in_question: float
    question_is_closed: bool
    is_only_paragraph: bool
    is_in_long_chain: bool


NUM_SENTENCE_FEATURES = 3 * len(SentenceEvidence._fields) + len(SentenceSetting._fields)


class CitationHead(nn.Module):
    """The sum of a small network over a sentence's features and a linear function of its state."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.lexical = build_mlp(NUM_SENTENCE_FEATURES, _HIDDEN_SIZE, 1)
        self.semantic = nn.Linear(size, 1, bias=False)

    def forward(self, sentence_states: Tensor, features: Tensor) -> Tensor:
        """[..., size] and [..., NUM_SENTENCE_FEATURES] to logits [...]."""
        dtype = self.semantic.weight.dtype
        logits: Tensor = self.lexical(features.to(dtype)) + self.semantic(sentence_states.to(dtype))
        return logits[..., 0].float()


def score_sentences(
    head: CitationHead, example: Example, sentence_states: Mapping[SentenceId, Tensor], answer: str
) -> dict[SentenceId, float]:
    """The probability that each of these sentences supports `answer`."""
    if not sentence_states:
        return {}
    states = torch.stack(list(sentence_states.values()))
    features = torch.from_numpy(sentence_features(example, list(sentence_states), answer))
    scores = head(states, features.to(states.device)).sigmoid().tolist()
    return dict(zip(sentence_states, scores, strict=True))


def labelled_sentence_features(windows: Sequence[Window]) -> Tensor:
    """[windows, sentences, features]. In training, a T5 cites for the labelled answer."""
    rows = []
    # The features come from whole paragraphs, so the windows of one long paragraph get theirs together.
    for _, group in groupby(windows, key=lambda window: (id(window.example), window.paragraphs)):
        like_windows = list(group)
        example = like_windows[0].example
        sentences = [sentence for window in like_windows for sentence in window.sentences]
        features = sentence_features(example, sentences, example["answer"] or "")
        ends = np.cumsum([len(window.sentences) for window in like_windows])
        rows += np.split(features, ends[:-1])
    return pad(rows, dtype=np.float32, item_shape=(NUM_SENTENCE_FEATURES,))


def sentence_features(example: Example, sentences: Sequence[SentenceId], answer: str) -> Array:
    """[sentences, NUM_SENTENCE_FEATURES], for sentences that are read together."""
    indices = list(dict.fromkeys(index for index, _ in sentences))
    paragraphs = [example["context"][index] for index in indices]
    words = ContextWords(example["question"], paragraphs)
    subjects = []
    for name, paragraph_words in zip(usual_names(paragraphs, words), words.paragraphs, strict=True):
        subjects.append([paragraph_words.subject_terms, terms_of(words_of(name))])
    names = [name_terms_of(paragraph["text"]) for paragraph in paragraphs]
    is_closed = is_yes_no(example["question"]) or offers_choice(example["question"])

    features = {}
    for position, index in enumerate(indices):
        others = [other for other in range(len(indices)) if other != position]
        other_subjects = [subject for other in others for subject in subjects[other]]
        other_names = set().union(*(names[other] for other in others))
        evidence = _evidence(words, position, other_subjects, other_names & names[position], answer)
        best_from = _best_from_each_row(evidence)
        subject_in_question = max(share_of(subject, words.question_terms) for subject in subjects[position])

        for number, sentence in enumerate(words.paragraphs[position].sentences):
            setting = SentenceSetting(
                is_first=number == 0,
                is_second=number == 1,
                log_position=math.log1p(number) / LOG_COUNT_DIVISOR,
                log_sentences=math.log(len(evidence)) / LOG_COUNT_DIVISOR,
                log_length=math.log1p(len(sentence)) / LOG_COUNT_DIVISOR,
                opens_with_pronoun=not _PRONOUNS.isdisjoint(sentence[:1]),
                subject_in_question=subject_in_question,
                question_is_closed=is_closed,
                is_only_paragraph=len(indices) == 1,
                is_in_long_chain=len(indices) > 2,
            )
            features[index, number] = [*evidence[number], *best_from[0], *best_from[number + 1], *setting]
    rows = [features[sentence] for sentence in sentences]
    return np.array(rows, np.float32).reshape(len(sentences), NUM_SENTENCE_FEATURES)


def _best_from_each_row(evidence: Array) -> Array:
    """[sentences + 1, features]: the most of each feature in a sentence or any later one. The last row is zero."""
    padded = np.pad(evidence, [(0, 1), (0, 0)])
    return np.maximum.accumulate(padded[::-1])[::-1]


def _evidence(
    words: ContextWords, position: int, other_subjects: list[set[str]], shared_names: set[str], answer: str
) -> Array:
    """[sentences, features]: the `SentenceEvidence` in the paragraph at `position`."""
    paragraph = words.paragraphs[position]
    answer_words = words_of(answer) if answer.lower() not in ("yes", "no") else []
    question_stems = stems_of(words.question_terms - paragraph.subject_terms)
    question_bigrams = set(pairwise(words.question))
    bridge_names = shared_names - words.question_terms
    stems_elsewhere = set()
    for other in words.paragraphs:
        if other is not paragraph:
            stems_elsewhere |= stems_of(other.terms)

    rows = []
    stems_so_far: set[str] = set()
    answer_was_seen = False
    for sentence in paragraph.sentences:
        terms = terms_of(sentence)
        matched_stems = question_stems & stems_of(terms)
        holds_answer = bool(answer_words) and phrase_of(answer_words) in phrase_of(sentence)
        new_terms = terms - paragraph.subject_terms
        evidence = SentenceEvidence(
            holds_answer=holds_answer,
            first_holds_answer=holds_answer and not answer_was_seen,
            answer_terms=share_of(terms_of(answer_words), terms),
            question_stems=share_of(question_stems, matched_stems),
            log_stems_new_in_paragraph=math.log1p(len(matched_stems - stems_so_far)),
            log_stems_in_no_other_paragraph=math.log1p(len(matched_stems - stems_elsewhere)),
            log_question_bigrams=math.log1p(len(question_bigrams.intersection(pairwise(sentence)))),
            other_subject=max((share_of(subject, new_terms) for subject in other_subjects), default=0),
            log_bridge_names=math.log1p(len(bridge_names & new_terms)),
            has_year=any(_YEAR.fullmatch(term) for term in terms),
        )
        rows.append(evidence)
        stems_so_far |= matched_stems
        answer_was_seen = answer_was_seen or holds_answer
    return np.array(rows, np.float32)
