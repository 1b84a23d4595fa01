"""The hop scorer of `selector_features="names"`, which also links paragraphs by the names and rare words they share.

It needs no titles. The fields of each tuple of features are in the order of the stored weights.
"""

import math
import re
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...text.words import FUNCTION_WORDS
from ..configuration_git import GITConfig
from ..terms import (
    LOG_COUNT_DIVISOR,
    ContextWords,
    asks_for_number,
    is_yes_no,
    name_terms_of,
    offers_choice,
    share_of,
    stems_of,
    terms_of,
    usual_names,
)
from ..types import MASKED_LOGIT, Array, Candidates, Example
from .features import (
    NUM_LINK_FEATURES,
    NUM_PARAGRAPH_FEATURES,
    SelectionFeatures,
    TitleLink,
    entity_links,
    paragraph_features,
    question_coverage,
    title_links,
)
from .selector import HopScorer, num_step_features, step_features, weighted_sum

# Each of these inside a question tends to open one more hop: "the city where the author of ... lives".
_NESTING_WORDS = frozenset(["of", "that", "which", "who", "whose", "where", "when"])
_NUMBER = re.compile(r"\d+")


class MatchFeatures(NamedTuple):
    """Which parts of the question a paragraph has. Each is given twice: as it is, and less the best paragraph's."""

    names: float
    names_in_opening: float
    name_bigrams: float
    other_stems: float
    other_stems_in_best_sentence: float
    terms: float
    numbers: float
    has_number_to_give: bool
    log_length: float
    has_title: bool


class QuestionFormFeatures(NamedTuple):
    log_length: float
    log_nesting: float
    log_articles: float
    log_paragraphs: float
    is_yes_no: bool
    offers_choice: bool
    names_in_context: float
    stems_in_context: float


class SharedItems(NamedTuple):
    """[paragraphs, paragraphs] each: how much the row's paragraph shares with the column's."""

    plain: Array
    by_relevance_of_row: Array  # Of the sentence that has the item.
    by_relevance_of_both: Array
    in_opening_of_column: Array  # Also by the relevance of the row's sentence.


_KINDS_OF_SHARED_ITEMS = 3  # Names, pairs of terms, and other terms.
_NUM_PARAGRAPH_FEATURES = (
    2 * NUM_PARAGRAPH_FEATURES + 2 * len(MatchFeatures._fields) + len(QuestionFormFeatures._fields)
)
_NUM_LINK_FEATURES = NUM_LINK_FEATURES + len(TitleLink._fields) + _KINDS_OF_SHARED_ITEMS * len(SharedItems._fields)


class NameHopScorer(HopScorer):
    """It leaves out the encoder's vectors, which would tie it to one kind of text."""

    def __init__(self, config: GITConfig, encoder_size: int) -> None:
        super().__init__(config)
        size = config.selector_size
        num_features = num_step_features(_NUM_PARAGRAPH_FEATURES, _NUM_LINK_FEATURES)
        self.paragraph_mlp = nn.Sequential(nn.Linear(num_features, size), nn.GELU())
        self.next = nn.Linear(size + num_features, 1)
        # Two logits: that the next paragraph is missing, and that the set is complete.
        self.set_mlp = nn.Sequential(nn.Linear(2 * size + 2, size), nn.GELU(), nn.Linear(size, 2))

    @staticmethod
    def features_of(example: Example) -> SelectionFeatures:
        """What goes by a paragraph's title is given twice: by its own title, and by the usual name of its subject."""
        context = example["context"]
        words = ContextWords(example["question"], context)
        coverage = question_coverage(words)
        subjects = usual_names(context, words)
        titles = [paragraph["title"] or subject for paragraph, subject in zip(context, subjects, strict=True)]
        words_by_title = words.retitled(titles)
        words_by_subject = words.retitled(subjects)

        matches = _matches(example, words)
        paragraphs = [
            paragraph_features(words_by_title, coverage),
            paragraph_features(words_by_subject, coverage),
            matches,
            matches - matches.max(0),
            np.tile(_question_features(example["question"], words), (len(matches), 1)),
        ]
        names = [name_terms_of(f"{paragraph['title'] or ''} {paragraph['text']}") for paragraph in context]
        links = [
            title_links(words_by_title),
            entity_links(example, words),
            title_links(words_by_subject),
            _word_links(words, names),
        ]
        return SelectionFeatures(
            np.hstack(paragraphs).astype(np.float32), np.concatenate(links, axis=-1), coverage, words
        )

    def step_logits(
        self, candidates: Candidates, chosen: Tensor, is_paragraph: Tensor, may_be_next: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        features = step_features(candidates, chosen, is_paragraph)
        hidden_states = self.paragraph_mlp(features)  # [sets, paragraphs, size]
        next_logits = self.next(torch.cat([hidden_states, features], dim=-1))[..., 0].float()
        next_logits = next_logits.masked_fill(~may_be_next, MASKED_LOGIT)

        num_chosen = chosen.sum(-1, keepdim=True)
        likely_next = weighted_sum(next_logits.softmax(-1) * may_be_next, hidden_states)  # Zero when none is left.
        chosen_mean = weighted_sum(chosen, hidden_states) / num_chosen.clamp(min=1)
        is_covered = (chosen @ candidates.coverage > 0).to(chosen.dtype)
        covered_share = is_covered @ candidates.coverage.amax(-2)[..., None]
        set_states = torch.cat([likely_next, chosen_mean, covered_share, num_chosen], dim=-1)
        missing_logits, stop_logits = self.set_mlp(set_states).float().chunk(2, dim=-1)
        return next_logits, missing_logits, stop_logits


def _matches(example: Example, words: ContextWords) -> Array:
    """[paragraphs, features]: the `MatchFeatures` of each."""
    question = example["question"]
    question_names = name_terms_of(question)
    question_numbers = set(_NUMBER.findall(question))
    plain_stems = stems_of(words.question_terms - question_names)
    name_bigrams = {bigram for bigram in pairwise(words.question) if question_names.issuperset(bigram)}

    rows = []
    for paragraph, paragraph_words in zip(example["context"], words.paragraphs, strict=True):
        sentences = paragraph_words.sentences
        opening_terms = paragraph_words.title_terms.union(*map(terms_of, sentences[:1]))
        bigrams = {bigram for sentence in [paragraph_words.subject, *sentences] for bigram in pairwise(sentence)}
        stem_shares = [share_of(plain_stems, stems_of(sentence)) for sentence in sentences]
        numbers = set(_NUMBER.findall(paragraph["text"]))
        features = MatchFeatures(
            names=words.weighted_share(question_names, paragraph_words.terms),
            names_in_opening=words.weighted_share(question_names, opening_terms),
            name_bigrams=len(name_bigrams & bigrams) / max(1, len(name_bigrams)),
            other_stems=share_of(plain_stems, stems_of(paragraph_words.terms)),
            other_stems_in_best_sentence=max(stem_shares, default=0),
            terms=share_of(words.question_terms, paragraph_words.terms),
            numbers=share_of(question_numbers, numbers),
            has_number_to_give=asks_for_number(question) and bool(numbers - question_numbers),
            log_length=math.log1p(sum(map(len, sentences))) / LOG_COUNT_DIVISOR,
            has_title=bool(paragraph_words.title_terms),
        )
        rows.append(features)
    return np.array(rows, np.float32)


def _question_features(question: str, words: ContextWords) -> QuestionFormFeatures:
    context_terms = set().union(*(paragraph.terms for paragraph in words.paragraphs))
    question_names = name_terms_of(question)
    nesting = sum(word in _NESTING_WORDS for word in words.question[1:]) + question.count("'s ")
    return QuestionFormFeatures(
        log_length=math.log1p(len(words.question)) / LOG_COUNT_DIVISOR,
        log_nesting=math.log1p(nesting),
        log_articles=math.log1p(words.question.count("the")),
        log_paragraphs=math.log(len(words.paragraphs)) / LOG_COUNT_DIVISOR,
        is_yes_no=is_yes_no(question),
        offers_choice=offers_choice(question),
        names_in_context=share_of(question_names, context_terms) if question_names else 1,
        stems_in_context=share_of(stems_of(words.question_terms), stems_of(context_terms)),
    )


def _word_links(words: ContextWords, names: list[set[str]]) -> Array:
    """[paragraphs, paragraphs, features]: shared names, pairs of terms and other terms, which the question lacks."""
    name_mentions: list[list[set[Any]]] = []  # By paragraph and sentence. The title counts in the first sentence.
    bigram_mentions: list[list[set[Any]]] = []
    other_mentions: list[list[set[Any]]] = []
    for paragraph, paragraph_names in zip(words.paragraphs, names, strict=True):
        sentences = list(paragraph.sentences)
        if sentences:
            sentences[0] = [*paragraph.subject, "the", *sentences[0]]  # A function word keeps the two from pairing.
        new_terms = [terms_of(sentence) - words.question_terms for sentence in sentences]
        name_mentions.append([terms & paragraph_names for terms in new_terms])
        other_mentions.append([terms - paragraph_names for terms in new_terms])
        bigram_mentions.append([_new_bigrams(sentence, words.question_terms) for sentence in sentences])

    kinds = [name_mentions, bigram_mentions, other_mentions]
    return np.concatenate([_shared(mentions, words.sentence_relevance) for mentions in kinds], axis=-1)


def _new_bigrams(sentence: list[str], question_terms: set[str]) -> set[tuple[str, str]]:
    bigrams = set()
    for bigram in pairwise(sentence):
        if FUNCTION_WORDS.isdisjoint(bigram) and not question_terms.issuperset(bigram):
            bigrams.add(bigram)
    return bigrams


def _shared(mentions: list[list[set[Any]]], sentence_relevance: list[list[float]]) -> Array:
    """[paragraphs, paragraphs, features]: the `SharedItems`, where an item counts less the more paragraphs have it."""
    counts = Counter(item for sentences in mentions for item in set().union(*sentences))
    shared_items = sorted(item for item, count in counts.items() if count > 1)
    columns = {item: column for column, item in enumerate(shared_items)}

    has_item = np.zeros((len(mentions), len(columns)), np.float32)
    relevance = np.zeros_like(has_item)
    opens_with_item = np.zeros_like(has_item)
    for row, sentences in enumerate(mentions):
        for number, items in enumerate(sentences):
            present = [columns[item] for item in items if item in columns]
            has_item[row, present] = 1
            relevance[row, present] = np.maximum(relevance[row, present], sentence_relevance[row][number])
            if number == 0:
                opens_with_item[row, present] = 1

    specificity = 1 / (has_item.sum(0) - 1)
    totals = SharedItems(
        plain=(has_item * specificity) @ has_item.T,
        by_relevance_of_row=(relevance * specificity) @ has_item.T,
        by_relevance_of_both=(relevance * specificity) @ relevance.T,
        in_opening_of_column=(relevance * specificity) @ opens_with_item.T,
    )
    return np.log1p(np.stack(totals, axis=-1))
