"""A backbone's tokenizer, used so that the user's text is only ever text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from .errors import InputError


class SubwordTokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]  # in the text


class FramedTokens(NamedTuple):
    ids: list[int]
    type_ids: list[int]
    starts: list[int]  # of each part


class SubwordTokenizer:
    def __init__(self, tokenizer: Any) -> None:
        if not tokenizer.is_fast:
            raise InputError(f"{type(tokenizer).__name__} gives no offsets; use a backbone with a tokenizer.json")
        # A copy, since these settings would otherwise change under threads and other users of the tokenizer.
        self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True
        added = self._backend.get_added_tokens_decoder()
        self._markers = {index for index, token in added.items() if token.special} - {tokenizer.unk_token_id}
        self._templates = {1: self._backend.encode("a"), 2: self._backend.encode("a", "b")}
        self.pad_id: int = tokenizer.pad_token_id or 0
        self.unknown_id: int = tokenizer.unk_token_id or self.pad_id

    def split(self, texts: Sequence[str]) -> list[SubwordTokens]:
        """Each text as it would be cut in the middle of a paragraph, that is, after a space."""
        results = []
        encodings = self._backend.encode_batch([f" {text}" for text in texts], add_special_tokens=False)
        for text, encoding in zip(texts, encodings, strict=True):
            pieces = SubwordTokens(
                encoding.ids, [(max(start - 1, 0), max(end - 1, 0)) for start, end in encoding.offsets]
            )
            results.append(self._spelled_out(pieces, text) if self._markers.intersection(pieces.ids) else pieces)
        return results

    def frame(self, *parts: Sequence[int]) -> FramedTokens:
        """One or two runs of ids among the backbone's special tokens."""
        template, framed = self._templates[len(parts)], FramedTokens([], [], [])
        previous_was_special = True
        for token, type_id, special in zip(template.ids, template.type_ids, template.special_tokens_mask, strict=True):
            if special or previous_was_special:
                run = [token] if special else parts[len(framed.starts)]
                if not special:
                    framed.starts.append(len(framed.ids))
                framed.ids.extend(run)
                framed.type_ids.extend([type_id] * len(run))
            previous_was_special = bool(special)
        if len(framed.starts) != len(parts):
            raise InputError("the backbone's tokenizer puts no separator between two texts")
        return framed

    def overhead(self, parts: int) -> int:
        return int(sum(self._templates[parts].special_tokens_mask))

    def _spelled_out(self, pieces: SubwordTokens, text: str) -> SubwordTokens:
        """A Unigram model has "</s>" among its ordinary pieces, and finds it even with special tokens turned off."""
        spelled = SubwordTokens([], [])
        for token, (start, end) in zip(*pieces, strict=True):
            ids = [token]
            if token in self._markers:
                ids = self._backend.encode(" ".join(text[start:end]), add_special_tokens=False).ids
            spelled.ids.extend(ids)
            spelled.spans.extend([(start, end)] * len(ids))
        return spelled
