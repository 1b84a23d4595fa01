"""What the selector is given: each paragraph's tokens with the question's, and what the words alone say about it.

A few thousand questions are too few for an encoder to learn that a paragraph naming another's subject is a bridge. The
fields of each tuple of features are in the order of the stored weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from ...common.backbones import max_input_tokens
from ...common.batches import pad
from ...common.parts import load_part
from ...text.subwords import FramedTokens, SubwordTokenizer
from ..configuration_git import GITConfig
from ..graph.builders import builder_of, with_sentence_graph
from ..graph.paragraphs import sentences_of
from ..reading.windows import check_question_fits
from ..terms import ContextWords, as_spelt_in, phrase_of, terms_of, words_of
from ..types import Array, Example, Paragraph

_COMPARING_WORDS = frozenset(["both", "or", "same", "common", "between", "and"])
# Counts are capped and divided by these, to lie between 0 and 1 like the other features.
_LONG_SUBJECT_WORDS = 5
_MANY_SUBJECTS = 3


class NamingFeatures(NamedTuple):
    """How the question names a paragraph's subject."""

    is_named: bool
    is_named_on_its_own: bool  # That is, not only as part of another paragraph's subject.
    length_if_named: float
    title_in_question: float


class OverlapFeatures(NamedTuple):
    """The shares of the question that a paragraph has. Each is given twice: as it is, and less the best paragraph's."""

    in_title: float
    in_paragraph: float
    in_best_sentence: float
    of_bigrams: float


class QuestionFeatures(NamedTuple):
    num_named_subjects: float
    may_compare: bool


class TitleLink(NamedTuple):
    """How one paragraph names another's subject."""

    names_in_full: bool
    relevance_of_sentence: float
    share_in_text: float
    share_in_title: float


class EntityLink(NamedTuple):
    """The entities that two paragraphs share and the question lacks. Each counts less the more paragraphs have it."""

    plain: float
    by_relevance_of_sentence: float


NUM_PARAGRAPH_FEATURES = len(NamingFeatures._fields) + 2 * len(OverlapFeatures._fields) + len(QuestionFeatures._fields)
NUM_LINK_FEATURES = len(TitleLink._fields) + len(EntityLink._fields)


class SelectionFeatures(NamedTuple):
    paragraphs: Array  # [paragraphs, features]
    links: Array  # [paragraphs, paragraphs, features], from the row's paragraph to the column's
    coverage: Array  # [paragraphs, question terms], the weight of each term that the paragraph has
    words: ContextWords


@dataclass
class SelectorInput:
    """What `GITForMultiHopQA.select` takes for one question."""

    features: SelectionFeatures
    pairs: list[FramedTokens]  # The question with each paragraph.
    pad_id: int
    trimmed: list[int]  # The paragraphs that did not fit the selector's window.
    encoded: Tensor | None = None  # The encoder's outputs for the first pairs, if an earlier call has made them.


def selector_input(example: Example, subwords: SubwordTokenizer, config: GITConfig) -> SelectorInput:
    """The features of the config's hop scorer, and as much of each paragraph as fits the selector's window."""
    if builder_of(example) not in ("sae", None):
        example = with_sentence_graph(example["question"], example["context"], config)
    features = load_part(config.hop_scorer_part).features_of(example)
    question_ids = subwords.split([as_spelt_in(example["question"], example["context"])])[0].ids
    limit = max_input_tokens(config.selector or {}) - subwords.overhead(2)
    check_question_fits(len(question_ids), limit, "selector's backbone")
    # However long the question, the paragraph gets half of the window, if the backbone has room.
    room = max(config.selector_window - len(question_ids), config.selector_window // 2)
    room = min(room, limit - len(question_ids))

    pairs = []
    trimmed = []
    for index, paragraph in enumerate(example["context"]):
        text_ids, was_trimmed = _fit_paragraph(paragraph, features.words.sentence_relevance[index], room, subwords)
        pairs.append(subwords.frame(question_ids, text_ids))
        if was_trimmed:
            trimmed.append(index)
    return SelectorInput(features, pairs, subwords.pad_id, trimmed)


def _fit_paragraph(
    paragraph: Paragraph, relevance: list[float], room: int, subwords: SubwordTokenizer
) -> tuple[list[int], bool]:
    """Its title, its first sentence and the most relevant others that fit, and whether anything was left out."""
    sentences = sentences_of(paragraph)
    title_ids = subwords.split([f"{paragraph['title'] or ''}:"])[0].ids
    first_then_relevant = sorted(range(len(sentences)), key=lambda number: (number > 0, -relevance[number]))
    room_left = room - len(title_ids)
    kept = {}
    for number in first_then_relevant:
        if room_left < 0:  # Something is left out, and the rest of a long paragraph need not even be tokenized.
            break
        sentence_ids = subwords.split([sentences[number]])[0].ids
        kept[number] = sentence_ids[:room_left]
        room_left -= len(sentence_ids)

    ids = title_ids[:room]
    for number in sorted(kept):
        ids += kept[number]
    return ids, room_left < 0


def pad_pairs(pairs: Sequence[FramedTokens], pad_id: int) -> dict[str, Tensor]:
    """The arguments of `ParagraphSelector.encode`."""
    return {
        "input_ids": pad([pair.ids for pair in pairs], pad_id),
        "type_ids": pad([pair.type_ids for pair in pairs]),
        "lengths": torch.tensor([len(pair.ids) for pair in pairs]),
    }


def question_coverage(words: ContextWords) -> Array:
    """[paragraphs, question terms]: the weight of each term that a paragraph has."""
    question_terms = sorted(words.question_terms)
    total_weight = sum(words.rarity[term] for term in question_terms)
    coverage = np.zeros((len(words.paragraphs), max(1, len(question_terms))), np.float32)
    for row, paragraph in enumerate(words.paragraphs):
        for column, term in enumerate(question_terms):
            if term in paragraph.terms:
                coverage[row, column] = words.rarity[term] / total_weight
    return coverage


def paragraph_features(words: ContextWords, coverage: Array) -> Array:
    """[paragraphs, NUM_PARAGRAPH_FEATURES]."""
    question_phrase = phrase_of(words.question)
    question_bigrams = set(pairwise(words.question))
    named_subjects = []
    for paragraph in words.paragraphs:
        if paragraph.subject and paragraph.subject_phrase in question_phrase:
            named_subjects.append(paragraph.subject_phrase)

    naming_rows = []
    overlap_rows = []
    for paragraph, covered, relevance in zip(words.paragraphs, coverage, words.sentence_relevance, strict=True):
        phrase = paragraph.subject_phrase
        is_named = phrase in named_subjects
        is_inside_longer_name = any(phrase in other and phrase != other for other in named_subjects)
        name_length = min(len(paragraph.subject), _LONG_SUBJECT_WORDS) / _LONG_SUBJECT_WORDS
        title_in_question = words.weighted_share(paragraph.title_terms, words.question_terms)
        naming_rows.append(
            NamingFeatures(is_named, is_named and not is_inside_longer_name, is_named * name_length, title_in_question)
        )

        question_in_title = words.weighted_share(words.question_terms, paragraph.title_terms)
        bigrams = {bigram for sentence in paragraph.sentences for bigram in pairwise(sentence)}
        bigram_share = len(question_bigrams & bigrams) / max(1, len(question_bigrams))
        overlap_rows.append(OverlapFeatures(question_in_title, covered.sum(), max(relevance, default=0), bigram_share))

    overlaps = np.array(overlap_rows)
    gaps_to_best = overlaps - overlaps.max(0)
    num_named = min(len(named_subjects), _MANY_SUBJECTS) / _MANY_SUBJECTS
    may_compare = not _COMPARING_WORDS.isdisjoint(words.question)
    question_rows = np.tile(QuestionFeatures(num_named, may_compare), (len(overlaps), 1))
    return np.hstack([naming_rows, overlaps, gaps_to_best, question_rows]).astype(np.float32)


def title_links(words: ContextWords) -> Array:
    """[paragraphs, paragraphs, features]: the `TitleLink` from the row's paragraph to the column's."""
    count = len(words.paragraphs)
    links = np.zeros((count, count, len(TitleLink._fields)), np.float32)
    for row, source in enumerate(words.paragraphs):
        sentences = list(zip(map(phrase_of, source.sentences), words.sentence_relevance[row], strict=True))
        new_terms = source.terms - source.title_terms - words.question_terms
        for column, target in enumerate(words.paragraphs):
            if column == row or target.subject_terms.isdisjoint(source.terms):
                continue
            mentions = [relevance for sentence, relevance in sentences if target.subject_phrase in sentence]
            names_in_full = bool(mentions) and target.subject_phrase not in source.subject_phrase
            links[row, column] = TitleLink(
                names_in_full=names_in_full,
                relevance_of_sentence=max(mentions) if names_in_full else 0,
                share_in_text=words.weighted_share(target.subject_terms, new_terms),
                share_in_title=words.weighted_share(target.subject_terms, source.subject_terms),
            )
    return links


def entity_links(example: Example, words: ContextWords) -> Array:
    """[paragraphs, paragraphs, features]: the `EntityLink` from the row's paragraph to the column's."""
    relevance_at = {}  # By a sentence's paragraph and start, which is how a node names it.
    for index, paragraph in enumerate(example["context"]):
        for (start, _), relevance in zip(paragraph["sentence_spans"], words.sentence_relevance[index], strict=True):
            relevance_at[index, start] = relevance

    count = len(words.paragraphs)
    links = np.zeros((count, count, len(EntityLink._fields)), np.float32)
    for edge in example["edges"]:
        if not edge["entity"] or terms_of(words_of(edge["entity"])) <= words.question_terms:
            continue
        best_relevance: dict[int, float] = {}
        for number in edge["nodes"]:
            node = example["nodes"][number]
            index = cast(int, node["paragraph"])  # SAE's graph has no node in the question.
            best_relevance[index] = max(best_relevance.get(index, 0), relevance_at[index, node["start"]])
        members = list(best_relevance)
        weights = np.array([EntityLink(1, relevance) for relevance in best_relevance.values()]) / (len(members) - 1)
        links[np.ix_(members, members)] += weights[:, None]
    return np.log1p(links)
