"""A backbone's tokenizer, used so that the user's text is only ever text: "[SEP]" in a story is no separator."""

import hashlib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import regex
from tokenizers import Tokenizer

from ..common.errors import InputError


class SubwordTokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]  # Each token's characters in the text.


class FramedTokens(NamedTuple):
    ids: list[int]
    type_ids: list[int]
    starts: list[int]  # Where each part begins among the ids.


class _Slot(NamedTuple):
    """A place in the backbone's layout of an input, such as `[CLS] A [SEP] B [SEP]`."""

    special_id: int | None  # None where a text goes.
    type_id: int


class SubwordTokenizer:
    """Splits texts into a backbone's tokens and, as a separate step, puts its special tokens around them.

    Args:
        tokenizer: A fast tokenizer of transformers'. It is left unchanged.
    """

    def __init__(self, tokenizer: Any) -> None:
        if not tokenizer.is_fast:
            raise InputError(f"{type(tokenizer).__name__} gives no offsets; use a backbone with a tokenizer.json")
        self._tokenizer = tokenizer
        self.pad_id: int = tokenizer.pad_token_id or 0
        self.unknown_id: int = tokenizer.unk_token_id or self.pad_id

        # A copy, since these settings would otherwise change under threads and other users of the tokenizer.
        self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # That is, split them like any other text.

        added_tokens = self._backend.get_added_tokens_decoder()
        self._special_ids = {token_id for token_id, token in added_tokens.items() if token.special}
        self._special_ids.discard(tokenizer.unk_token_id)
        self._layouts = {1: self._find_layout("a"), 2: self._find_layout("a", "b")}

    def __reduce__(self) -> tuple[type, tuple[Any]]:
        """Made anew when unpickled, because the backend would forget `encode_special_tokens`."""
        return type(self), (self._tokenizer,)

    @cached_property
    def without_stop(self) -> dict[int, int]:
        """From each token that ends in a stop or a comma, such as "),", to the token for what precedes that."""
        vocabulary = self._backend.get_vocab()
        with_stop = [token for token in vocabulary if token.endswith((".", ",", ":")) and token[:-1] in vocabulary]
        return {vocabulary[token]: vocabulary[token[:-1]] for token in with_stop}

    def split(self, texts: Sequence[str]) -> list[SubwordTokens]:
        """Each text as it would be cut in the middle of a paragraph, that is, after a space."""
        encodings = self._backend.encode_batch([f" {text}" for text in texts], add_special_tokens=False)
        results = []
        for text, encoding in zip(texts, encodings, strict=True):
            spans = [(max(start - 1, 0), max(end - 1, 0)) for start, end in encoding.offsets]  # Less that space.
            tokens = SubwordTokens(encoding.ids, spans)
            if not self._special_ids.isdisjoint(tokens.ids):
                tokens = self._spell_out_special_tokens(tokens, text)
            results.append(tokens)
        return results

    def frame(self, *parts: Sequence[int]) -> FramedTokens:
        """The ids of one or two texts among the backbone's special tokens."""
        layout = self._layouts[len(parts)]
        if len(layout) - self.overhead(len(parts)) != len(parts):
            raise InputError("the backbone's tokenizer puts no separator between two texts")

        framed = FramedTokens(ids=[], type_ids=[], starts=[])
        remaining_parts = iter(parts)
        for slot in layout:
            if slot.special_id is None:
                framed.starts.append(len(framed.ids))
                ids = next(remaining_parts)
            else:
                ids = [slot.special_id]
            framed.ids.extend(ids)
            framed.type_ids.extend([slot.type_id] * len(ids))
        return framed

    def overhead(self, parts: int) -> int:
        """How many special tokens `frame` adds to that many texts."""
        return sum(slot.special_id is not None for slot in self._layouts[parts])

    def _find_layout(self, first_text: str, second_text: str | None = None) -> list[_Slot]:
        sample = self._backend.encode(first_text, second_text)
        layout: list[_Slot] = []
        for is_special, run in groupby(range(len(sample.ids)), key=sample.special_tokens_mask.__getitem__):
            if is_special:
                layout.extend(_Slot(sample.ids[position], sample.type_ids[position]) for position in run)
            else:
                layout.append(_Slot(None, sample.type_ids[next(run)]))
        return layout

    def _spell_out_special_tokens(self, tokens: SubwordTokens, text: str) -> SubwordTokens:
        """A Unigram model has "</s>" among its ordinary pieces, and finds it even with special tokens turned off."""
        spelled = SubwordTokens(ids=[], spans=[])
        for token_id, (start, end) in zip(tokens.ids, tokens.spans, strict=True):
            ids = [token_id]
            if token_id in self._special_ids:
                letter_by_letter = " ".join(text[start:end])
                ids = self._backend.encode(letter_by_letter, add_special_tokens=False).ids
            spelled.ids.extend(ids)
            spelled.spans.extend([(start, end)] * len(ids))
        return spelled


# Spell out what a tokenizer lacks, so that a model can tell ✅ from ❌, and one name in another script from the next.
#
# A name's spelling depends only on its own characters. So a question and a text agree on it, wherever and whenever each
# is tokenized.


# Punctuation, and the marks of code and of drawn boxes, stay unknown: their names would only drown the words.
_SPELLABLE = regex.compile(
    r"""
    (?P<latin> [\p{Latin}--\p{ASCII}] ) \p{M}*
    | (?P<word> (?: [\p{L}--\p{Latin}] \p{M}* )+ )
    | (?P<digit> [\p{Nd}--\p{ASCII}] )
    | (?P<invisible> \p{Cf}+ )
    | (?P<symbol> [[\p{Sm}\p{Sc}\p{So}\p{No}\p{Nl}%‰‱§¶†‡]--[\p{Block=Box_Drawing}|]] ) \p{M}* (?: (?P=symbol) \p{M}* )*
    """,
    regex.VERBOSE | regex.V1,
)
_TAG = regex.compile(r"<[/!]?\p{L}[^<>]{0,200}>")  # As in HTML, or around an address. It means no "less than".
# What people mean by a symbol, where its name in Unicode tells only its shape. Each key is a part of such names.
_MEANINGS = {
    "CHECK MARK": "yes",
    "BOX WITH CHECK": "yes",
    "CROSS MARK": "no",
    "BALLOT X": "no",
    "BALLOT BOX": "no",
    "MULTIPLICATION X": "no",
    "MULTIPLICATION SIGN": "x",
    "PLUS-MINUS": "plus or minus",
}
# A mark may come before its item, as in a checklist. A bare "no" there is read with the item that came before.
_HEADS_ITEM = regex.compile(r"(?<=(?:^|[.,;•])[-* \t]*|^[-*• \t]*\p{So}.{0,200})\X[ \t]*\p{L}", regex.MULTILINE)
_BEFORE_ITEM = {"yes": "; yes,", "no": "; not"}
_SOFT_HYPHEN = "\xad"  # T5 has a token for it, which cuts a word into unrelated pieces.
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]
_SYLLABLES_IN_STAND_IN = 3  # Two words then share a stand-in about once in 400,000 pairs.


class Spelling(NamedTuple):
    """What the model reads in place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


class SpellingTokenizer(SubwordTokenizer):
    """A `SubwordTokenizer` that gives the tokens of a spelling in place of the unknown token.

    Each of those has the span of the characters that were spelt, so spans still count in the caller's text. A text that
    the tokenizer knows gets its usual tokens, less any soft hyphens.
    """

    def split(self, texts: Sequence[str]) -> list[SubwordTokens]:
        results = super().split(texts)
        for index, (text, tokens) in enumerate(zip(texts, results, strict=True)):
            if self.unknown_id in tokens.ids or _SOFT_HYPHEN in text:
                results[index] = self._split_with_spellings(text, tokens)
        return results

    def _split_with_spellings(self, text: str, tokens: SubwordTokens) -> SubwordTokens:
        spelt_text = []
        origins: list[tuple[int, int]] = []  # For each character of that, its span in `text`.
        position = 0
        for start, end, spelling in [*self._spellings(text, tokens), Spelling(len(text), len(text), "")]:
            spelt_text += [text[position:start], spelling]
            origins += [(index, index + 1) for index in range(position, start)]
            origins += [(start, end)] * len(spelling.rstrip()) + [(end, end)] * spelling.endswith(" ")
            position = end

        [spelt] = super().split(["".join(spelt_text)])
        spans = [(origins[start][0], origins[end - 1][1]) if end else (0, 0) for start, end in spelt.spans]
        return SubwordTokens(spelt.ids, spans)

    def _spellings(self, text: str, tokens: SubwordTokens) -> Iterator[Spelling]:
        position = 0  # Tokens overlap where the tokenizer makes several characters of one.
        for token_id, (start, end) in zip(tokens.ids, tokens.spans, strict=True):
            if token_id == self.unknown_id or text[start:end] == _SOFT_HYPHEN:
                yield from spell(text, max(start, position), end)
                position = max(end, position)


def spell(text: str, start: int, end: int) -> Iterator[Spelling]:
    """Spell the letters, digits and symbols from `start` to `end` in plain English letters.

    Example:
        >>> [spelling.text for spelling in spell("Łódź ≥ α", 0, 8)]
        ['L', 'o', 'z', 'greater than or equal to', 'alpha']
    """
    for match in _SPELLABLE.finditer(text, start, end):
        if match["invisible"]:  # Such as a soft hyphen.
            spelling = ""
        elif match["latin"]:
            spelling = _letter_name(match["latin"]) or _stand_in(match[0])
        elif match["word"]:
            # A word gets a stand-in, since the names of its letters would be many times as long.
            spelling = (len(match[0]) == 1 and _letter_name(match[0])) or _stand_in(match[0])
        elif match["digit"]:
            spelling = str(unicodedata.digit(match["digit"], 0))
        elif _TAG.match(text, match.start()):
            continue
        else:
            spelling = _symbol_in_text(match)
        yield Spelling(match.start(), match.end(), spelling)


def _letter_name(letter: str) -> str | None:
    """The letter's own name, without its script and its accents: "o" for ø, and "alpha" for α."""
    _, is_letter, name = unicodedata.name(letter, "").partition(" LETTER ")
    if not is_letter:
        return None
    name = name.partition(" WITH ")[0].split()[-1]
    return name.title() if letter.isupper() else name.lower()


def _stand_in(word: str) -> str:
    """A made-up name. A transliteration would merge the names that sound alike, as many Chinese ones do."""
    digest = hashlib.sha256(unicodedata.normalize("NFKC", word).casefold().encode()).digest()
    number = int.from_bytes(digest)
    syllables = []
    for _ in range(_SYLLABLES_IN_STAND_IN):
        number, index = divmod(number, len(_SYLLABLES))
        syllables.append(_SYLLABLES[index])
    return "".join(syllables).title()


def _symbol_in_text(match: regex.Match[str]) -> str:
    """A symbol as words of their own. A row of equal symbols, such as a rating's stars, is counted."""
    text, start, end = match.string, match.start(), match.end()
    words = _symbol_name(match["symbol"])
    count = match[0].count(match["symbol"])
    if count > 1:
        words = f"{count} {words}"
    elif words in _BEFORE_ITEM and _HEADS_ITEM.match(text, start):
        words = _BEFORE_ITEM[words]
    space_before = " " if text[start - 1 : start].strip() else ""
    space_after = " " if text[end : end + 1].isalnum() else ""
    return space_before + words + space_after


def _symbol_name(symbol: str) -> str:
    name = unicodedata.name(symbol, "")
    meaning = next((meaning for part, meaning in _MEANINGS.items() if part in name), None)
    return meaning or name.removesuffix(" SIGN").replace("-", " ").lower() or _stand_in(symbol)
