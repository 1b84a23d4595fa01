"""A backbone's tokenizer, used so that the user's text is only ever text: "[SEP]" in a story is no separator."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from .errors import InputError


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

    Example:
        >>> subwords = SubwordTokenizer(AutoTokenizer.from_pretrained("google-bert/bert-base-uncased"))
        >>> question, passage = subwords.split(["Who?", "Ana did."])
        >>> subwords.frame(question.ids, passage.ids).starts
        [1, 4]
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
