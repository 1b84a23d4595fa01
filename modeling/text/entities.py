"""Finders of the entities and noun phrases that tie sentences together."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from ..common.errors import InputError
from .words import DETERMINERS, fold, is_content_word, split_words

Finder = Callable[[Sequence[str]], list[list[str]]]

_NAME_JOINERS = frozenset(["of", "the", "de", "van", "von", "-", "&"])


@cache
def load_finder(name: str) -> Finder:
    """`rules`, `spacy:MODEL`, or `ner:MODEL` for a token-classification model."""
    kind, _, model = name.partition(":")
    if name == "rules":
        return lambda texts: [list(_phrases_by_rule(text)) for text in texts]
    if kind not in ("spacy", "ner") or not model:
        raise InputError(f"entity_finder must be rules, spacy:MODEL or ner:MODEL; got {name!r}")
    try:
        return _spacy_finder(model) if kind == "spacy" else _token_classifier(model)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f"entity_finder {name} cannot be loaded: {str(error).splitlines()[0]}") from None


def _phrases_by_rule(text: str) -> Iterator[str]:
    """Runs of capitalised words, years, and runs of two or three other words after a determiner."""
    words = split_words(text)
    folded = [fold(word.text) for word in words]
    content = [is_content_word(word) for word in folded]
    named = [is_content and not word.text.islower() for word, is_content in zip(words, content, strict=True)]
    start = 0
    while start < len(words):
        end = start + 1
        if named[start]:
            while end < len(words) and (named[end] or (folded[end] in _NAME_JOINERS and any(named[end + 1 : end + 2]))):
                end += 1
        elif content[start] and start and folded[start - 1] in DETERMINERS:
            while end < min(len(words), start + 3) and content[end] and not named[end]:
                end += 1
        if named[start] or end - start > 1 or (len(folded[start]) == 4 and folded[start].isdecimal()):
            yield text[words[start].start : words[end - 1].end]
        start = end


def _spacy_finder(model: str) -> Finder:
    try:
        import spacy
    except ImportError:
        raise ImportError("spaCy is not installed; it comes with edgewise's `spacy` extra") from None
    language = spacy.load(model)

    def find(texts: Sequence[str]) -> list[list[str]]:
        return [
            [span.text for span in (*document.ents, *(document.noun_chunks if document.has_annotation("DEP") else ()))]
            for document in language.pipe(texts)
        ]

    return find


def _token_classifier(model: str) -> Finder:
    from transformers import pipeline

    tagger = pipeline("token-classification", model=model, aggregation_strategy="first")
    # A stride makes the pipeline read a long sentence in windows instead of cutting it.
    window = min(tagger.tokenizer.model_max_length, tagger.model.config.max_position_embeddings - 2)
    tagger.tokenizer.model_max_length = window

    def find(texts: Sequence[str]) -> list[list[str]]:
        found: list[Any] = [tagger(text, stride=window // 8) if text.strip() else [] for text in texts]
        return [[text[span["start"] : span["end"]] for span in spans] for text, spans in zip(texts, found, strict=True)]

    return find
