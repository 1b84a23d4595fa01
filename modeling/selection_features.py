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

from .structure_git import sentences_of, subject_of
from .words import FUNCTION_WORDS, folded_words, singular

PARAGRAPH_FEATURES, LINK_FEATURES = 14, 6
_COMPARING = frozenset(["both", "or", "same", "common", "between", "and"])


class SelectionFeatures(NamedTuple):
    paragraphs: NDArray[np.float32]  # [P, PARAGRAPH_FEATURES]
    links: NDArray[np.float32]  # [P, P, LINK_FEATURES], from the row's paragraph to the column's
    coverage: NDArray[np.float32]  # [P, Q], the weight of each question term that the paragraph has
    sentence_relevance: list[list[float]]


def selection_features(example: Mapping[str, Any]) -> SelectionFeatures:
    question, context = _words(example["question"]), example["context"]
    titles = [_words(subject_of(paragraph["title"])) for paragraph in context]
    sentences = [[_words(sentence) for sentence in sentences_of(paragraph)] for paragraph in context]
    full_titles = [_terms(_words(paragraph["title"] or "")) for paragraph in context]
    terms = [title.union(*map(_terms, parts)) for title, parts in zip(full_titles, sentences, strict=True)]
    counts = Counter(term for own in terms for term in own)
    rarity = {term: math.log(1 + len(context) / (counts[term] + 0.5)) for term in counts.keys() | set(question)}

    def share(wanted: Iterable[str], present: set[str]) -> float:
        weights = [(rarity.get(term, 1.0), term in present) for term in sorted(wanted)]
        return sum(weight for weight, found in weights if found) / (sum(weight for weight, _ in weights) or 1)

    asked = _terms(question)
    coverage = np.array([[rarity[term] * (term in own) for term in sorted(asked)] or [0] for own in terms], np.float32)
    coverage /= sum(rarity[term] for term in sorted(asked)) or 1
    relevance = [[share(asked, _terms(sentence)) for sentence in parts] for parts in sentences]
    phrases = [_phrase(title) if title else None for title in titles]
    named = [phrase is not None and phrase in _phrase(question) for phrase in phrases]
    named_phrases = [phrase or "" for phrase, is_named in zip(phrases, named, strict=True) if is_named]
    pairs = set(pairwise(question))

    own_rows = np.array(
        [
            [
                named[index],
                named[index]
                and not any(phrases[index] in other and phrases[index] != other for other in named_phrases),  # type: ignore[operator]
                named[index] * min(len(titles[index]), 5) / 5,
                share(full_titles[index], asked),
                share(asked, full_titles[index]),
                coverage[index].sum(),
                max(relevance[index], default=0),
                len(pairs & {pair for part in sentences[index] for pair in pairwise(part)}) / (len(pairs) or 1),
            ]
            for index in range(len(context))
        ],
        np.float32,
    )
    shared_row = [min(len(named_phrases), 3) / 3, bool(_COMPARING & set(question))]
    behind_the_best = own_rows[:, 4:] - own_rows[:, 4:].max(0)
    rows = np.hstack([own_rows, behind_the_best, np.tile(shared_row, (len(context), 1))]).astype(np.float32)

    links = np.zeros((len(context), len(context), LINK_FEATURES), np.float32)
    title_terms = [_terms(title) for title in titles]
    for source, parts in enumerate(sentences):
        worded = [_phrase(part) for part in parts]
        whole, new_terms = "".join(worded), terms[source] - full_titles[source] - asked
        for target, phrase in enumerate(phrases):
            if phrase is None or target == source or not title_terms[target] & terms[source]:
                continue
            if phrase in whole and phrase not in (phrases[source] or ""):
                best = max(
                    (score for score, part in zip(relevance[source], worded, strict=True) if phrase in part), default=0
                )
                links[source, target, :2] = 1, best
            links[source, target, 2] = share(title_terms[target], new_terms)
            links[source, target, 3] = share(title_terms[target], title_terms[source])
    links[..., 4:] = _shared_entities(example, relevance, asked)
    return SelectionFeatures(rows, links, coverage, relevance)


def _shared_entities(example: Mapping[str, Any], relevance: list[list[float]], asked: set[str]) -> NDArray[np.float32]:
    """[P, P, 2]: entities that few paragraphs share and the question lacks, also weighted by the sentence they are in."""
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
