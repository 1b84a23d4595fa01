"""What the words alone say about paragraphs: how each meets the question, and how one leads to another.

A few thousand questions are too few for an encoder to learn that a paragraph naming another's subject is a bridge.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.words import FUNCTION_WORDS, folded_words, singular
from .structure_git import Paragraph, sentences_of, subject_of

PARAGRAPH_FEATURES, LINK_FEATURES = 14, 6
_COMPARING = frozenset(["both", "or", "same", "common", "between", "and"])


class SelectionFeatures(NamedTuple):
    paragraphs: NDArray[np.float32]  # [P, PARAGRAPH_FEATURES]
    links: NDArray[np.float32]  # [P, P, LINK_FEATURES], from the row's paragraph to the column's
    coverage: NDArray[np.float32]  # [P, Q], the weight of each question term that the paragraph has
    sentence_relevance: list[list[float]]


def selection_features(example: Mapping[str, Any]) -> SelectionFeatures:
    text = _Text(example)
    weights = np.array(
        [[text.rarity[term] * (term in each.terms) for term in sorted(text.asked)] or [0] for each in text.paragraphs]
    )
    coverage = (weights / (sum(text.rarity[term] for term in sorted(text.asked)) or 1)).astype(np.float32)
    links = np.concatenate([_title_links(text), _shared_entities(example, text.relevance, text.asked)], axis=-1)
    return SelectionFeatures(_paragraph_features(text, coverage), links, coverage, text.relevance)


class _Paragraph:
    def __init__(self, paragraph: Paragraph) -> None:
        self.subject = _words(subject_of(paragraph["title"]))
        self.phrase, self.subject_terms = _phrase(self.subject), _terms(self.subject)
        self.title_terms = _terms(_words(paragraph["title"] or ""))
        self.sentences = [_words(sentence) for sentence in sentences_of(paragraph)]
        self.terms = self.title_terms.union(*map(_terms, self.sentences))


class _Text:
    """A question's words and its paragraphs'. A term weighs more the fewer of these paragraphs have it."""

    def __init__(self, example: Mapping[str, Any]) -> None:
        self.question, self.paragraphs = _words(example["question"]), list(map(_Paragraph, example["context"]))
        self.asked = _terms(self.question)
        counts = Counter(term for each in self.paragraphs for term in each.terms)
        self.rarity = {
            term: math.log(1 + len(self.paragraphs) / (counts[term] + 0.5)) for term in {*counts, *self.asked}
        }
        self.relevance = [[self.share(self.asked, set(words)) for words in each.sentences] for each in self.paragraphs]

    def share(self, wanted: Iterable[str], present: set[str]) -> float:
        weights = [(self.rarity.get(term, 1.0), term in present) for term in sorted(wanted)]
        return sum(weight for weight, found in weights if found) / (sum(weight for weight, _ in weights) or 1)


def _paragraph_features(text: _Text, coverage: NDArray[np.float32]) -> NDArray[np.float32]:
    named = [each.phrase for each in text.paragraphs if each.subject and each.phrase in _phrase(text.question)]
    pairs = set(pairwise(text.question))
    own = np.array(
        [
            [
                each.phrase in named,
                each.phrase in named and not any(each.phrase in other for other in set(named) - {each.phrase}),
                (each.phrase in named) * min(len(each.subject), 5) / 5,
                text.share(each.title_terms, text.asked),
                text.share(text.asked, each.title_terms),
                covered.sum(),
                max(relevance, default=0),
                len(pairs.intersection(pair for words in each.sentences for pair in pairwise(words)))
                / (len(pairs) or 1),
            ]
            for each, covered, relevance in zip(text.paragraphs, coverage, text.relevance, strict=True)
        ]
    )
    behind_the_best = own[:, 4:] - own[:, 4:].max(0)
    of_the_question = [min(len(named), 3) / 3, bool(_COMPARING.intersection(text.question))]
    return np.hstack([own, behind_the_best, np.tile(of_the_question, (len(own), 1))]).astype(np.float32)


def _title_links(text: _Text) -> NDArray[np.float32]:
    """[P, P, 4]: whether one names the other's subject, in how relevant a sentence, in part, or in its own title."""
    links = np.zeros((len(text.paragraphs), len(text.paragraphs), 4), np.float32)
    for row, source in enumerate(text.paragraphs):
        sentences = list(zip(map(_phrase, source.sentences), text.relevance[row], strict=True))
        new_terms = source.terms - source.title_terms - text.asked
        for column, target in enumerate(text.paragraphs):
            if column != row and target.subject_terms & source.terms:
                naming = [relevance for sentence, relevance in sentences if target.phrase in sentence]
                if naming and target.phrase not in source.phrase:
                    links[row, column, :2] = 1, max(naming)
                links[row, column, 2:] = [
                    text.share(target.subject_terms, terms) for terms in (new_terms, source.subject_terms)
                ]
    return links


def _shared_entities(example: Mapping[str, Any], relevance: list[list[float]], asked: set[str]) -> NDArray[np.float32]:
    """[P, P, 2]: entities that few paragraphs share and the question lacks, also weighted by their sentence."""
    context, nodes = example["context"], example["nodes"]
    scores = {
        (index, span[0]): score
        for index, paragraph in enumerate(context)
        for span, score in zip(paragraph["sentence_spans"], relevance[index], strict=True)
    }
    shared = np.zeros((len(context), len(context), 2), np.float32)
    for edge in example["edges"]:
        if edge["entity"] and not _terms(_words(edge["entity"])) <= asked:
            best: dict[int, float] = {}
            for node in (nodes[number] for number in edge["nodes"]):
                best[node["paragraph"]] = max(best.get(node["paragraph"], 0), scores[node["paragraph"], node["start"]])
            weights = np.array([[1, score] for score in best.values()]) / (len(best) - 1)
            shared[np.ix_(list(best), list(best))] += weights[:, None]
    return np.log1p(shared)


def _words(text: str) -> list[str]:
    return [word if word in FUNCTION_WORDS else singular(word) for word in folded_words(text) if word[:1].isalnum()]


def _terms(words: list[str]) -> set[str]:
    return set(words) - FUNCTION_WORDS


def _phrase(words: list[str]) -> str:
    return f" {' '.join(words)} "
