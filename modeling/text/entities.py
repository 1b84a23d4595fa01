"""Finders of what ties sentences together: entities and noun phrases, and in any script the titles of paragraphs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import regex

from ..common.errors import InputError
from .words import DETERMINERS, fold, is_content_word, split_words

# From sentences to the phrases of each.
Finder = Callable[[Sequence[str]], list[list[str]]]

_NAME_JOINERS = frozenset(["of", "the", "de", "van", "von", "-", "&"])
_LONGEST_NOUN_PHRASE = 3  # Words after the determiner.
_DIGITS_IN_A_YEAR = 4
_RESERVED_POSITIONS = 2  # RoBERTa's positions start after its padding id.
_WINDOW_OVERLAP = 1 / 8  # Far longer than a name, so that none is lost at a window's edge.

# Words of these scripts have no spaces between them, or in Korean none before their particles.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Tibetan}\p{Line_Break=Complex_Context}ー"
_INSIDE_A_WORD = regex.compile(rf"(?<=[\w--[{_UNSPACED}]])[\w--[{_UNSPACED}]]", regex.V1)
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_WORD = regex.compile(rf"[{_UNSPACED}]{{1,2}}|[\p{{L}}--\p{{Latin}}][\w--\p{{Latin}}]*", regex.V1)


@cache
def load_finder(name: str) -> Finder:
    """Load an entity finder, once a process.

    Args:
        name: `"rules"`, `"spacy:MODEL"`, or `"ner:MODEL"` for a token-classification model.

    Example:
        >>> load_finder("rules")(["Ines Duarte wrote a short novel in 1987."])
        [['Ines Duarte', 'short novel', '1987']]
    """
    if name == "rules":
        return _find_by_rules
    kind, _, model = name.partition(":")
    if kind not in ("spacy", "ner") or not model:
        raise InputError(f"entity_finder must be rules, spacy:MODEL or ner:MODEL; got {name!r}")
    try:
        if kind == "spacy":
            return partial(_find_with_spacy, _load_spacy(model))
        return partial(_find_with_tagger, _load_tagger(model))
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"entity_finder {name} cannot be loaded: {cause}") from None


def _find_by_rules(texts: Sequence[str]) -> list[list[str]]:
    return [list(_RuleFinder(text).phrases()) for text in texts]


class _RuleFinder:
    """Finds runs of capitalised words, years, and runs of two or three other words after a determiner."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = split_words(text)
        self.folded = [fold(word.text) for word in self.words]
        self.is_content = [is_content_word(word) for word in self.folded]
        self.is_name = []
        for word, is_content in zip(self.words, self.is_content, strict=True):
            self.is_name.append(is_content and not word.text.islower())

    def phrases(self) -> Iterator[str]:
        start = 0
        while start < len(self.words):
            end = self._end_of_phrase(start)
            if end is None:
                start += 1
            else:
                yield self.text[self.words[start].start : self.words[end - 1].end]
                start = end

    def _end_of_phrase(self, start: int) -> int | None:
        if self.is_name[start]:
            return self._end_of_name(start)
        if self.is_content[start] and start > 0 and self.folded[start - 1] in DETERMINERS:
            end = self._end_of_noun_phrase(start)
            return end if end - start > 1 else None
        word = self.folded[start]
        is_year = len(word) == _DIGITS_IN_A_YEAR and word.isdecimal()
        return start + 1 if is_year else None

    def _end_of_name(self, start: int) -> int:
        for index in range(start + 1, len(self.words)):
            precedes_name = index + 1 < len(self.words) and self.is_name[index + 1]
            joins_names = precedes_name and self.folded[index] in _NAME_JOINERS
            if not (self.is_name[index] or joins_names):
                return index
        return len(self.words)

    def _end_of_noun_phrase(self, start: int) -> int:
        limit = min(len(self.words), start + _LONGEST_NOUN_PHRASE)
        for index in range(start + 1, limit):
            if self.is_name[index] or not self.is_content[index]:
                return index
        return limit


def _load_spacy(model: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise ImportError("spaCy is not installed; it comes with edgewise's `spacy` extra") from None
    return spacy.load(model)


def _find_with_spacy(language: Any, texts: Sequence[str]) -> list[list[str]]:
    phrases = []
    for document in language.pipe(texts):
        spans = list(document.ents)
        if document.has_annotation("DEP"):  # Noun chunks need a parser.
            spans.extend(document.noun_chunks)
        phrases.append([span.text for span in spans])
    return phrases


def _load_tagger(model: str) -> Any:
    from transformers import pipeline

    tagger = pipeline("token-classification", model=model, aggregation_strategy="first")
    num_positions = tagger.model.config.max_position_embeddings - _RESERVED_POSITIONS
    tagger.tokenizer.model_max_length = min(tagger.tokenizer.model_max_length, num_positions)
    return tagger


def _find_with_tagger(tagger: Any, texts: Sequence[str]) -> list[list[str]]:
    # A stride makes the pipeline read a long sentence in windows instead of cutting it.
    stride = int(tagger.tokenizer.model_max_length * _WINDOW_OVERLAP)
    phrases = []
    for text in texts:
        entities = tagger(text, stride=stride) if text.strip() else []
        phrases.append([text[entity["start"] : entity["end"]] for entity in entities])
    return phrases


def is_mostly_latin(text: str) -> bool:
    """Whether most of the text's words are in the Latin script. Two letters of an unspaced script count as a word."""
    return text.isascii() or len(_LATIN_WORD.findall(text)) >= len(_OTHER_WORD.findall(text))


class TitleFinder:
    """Searches a text for many titles, in a time that does not grow with their number.

    Example:
        >>> TitleFinder(["长河", "周文"]).titles_in("这本书是周文写的。")
        ['周文']
    """

    def __init__(self, titles: Iterable[str]) -> None:
        self.titles = {title.strip() for title in titles if any(map(str.isalpha, title))}
        self.lengths_by_initial: dict[str, list[int]] = defaultdict(list)
        for initial, length in sorted({(title[0], len(title)) for title in self.titles}):
            self.lengths_by_initial[initial].append(length)

    def titles_in(self, text: str) -> list[str]:
        """Each mention of a title that is not part of a longer word, in the order of the text."""
        found = []
        for start, character in enumerate(text):
            for length in self.lengths_by_initial.get(character, ()):
                end = start + length
                if end > len(text) or text[start:end] not in self.titles:
                    continue
                if not _INSIDE_A_WORD.match(text, start) and not _INSIDE_A_WORD.match(text, end):
                    found.append(text[start:end])
        return found
