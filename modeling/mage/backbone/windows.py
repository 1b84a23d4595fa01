"""A cloze example as a masked language model reads it: windows of the passages, each followed by the masked query."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import regex
from torch import Tensor
from transformers import PreTrainedTokenizerFast

from ...common.backbones import max_input_tokens
from ...common.batches import pad, stack_padded
from ...common.errors import InputError
from ...text.linker.capitals import in_ordinary_case
from ...text.linker.ranker import load_linker
from ...text.linker.tagger import Tagger
from ...text.subwords import SpellingTokenizer, spell
from ...text.words import PLACEHOLDER, SENTENCE_ENDS, as_displayed, fold, word_set
from ..configuration_mage import MageConfig
from ..tokens import find_gap
from ..types import ClozeExample
from .questions import as_statement

NO_TOKEN = -1  # In `token_positions`, for a subword whose state is not kept.
NUM_SPELLINGS = 2  # A word as it stands, and with its first letter in the other case.

_LEFT_CONTEXT_SHARE = 1 / 8  # Of a window. It repeats the end of the window before.
_GAP_STAND_IN = "x"  # Keeps the gap's place while the text is split into subwords.
_CLINGS_TO_THE_LEFT = word_set(". , ; : ! ? ) '' n't 's 'd 'm 'll 're 've")
_CLINGS_TO_THE_RIGHT = word_set("( `` `")
_WORD_OF_OTHER_SCRIPT = regex.compile(r"(?:[\p{L}--\p{Latin}]\p{M}*)+", regex.V1)
_PLAIN_QUOTES = {"``": '"', "''": '"', "`": "'"}


class _Word(NamedTuple):
    text: str
    position: int  # Among the example's tokens, or NO_TOKEN for a word that we add.
    follows_space: bool = True
    is_gap: bool = False


class _Subwords(NamedTuple):
    """The passages, the query, or a window that has some of both."""

    ids: list[int]
    token_positions: list[int]
    gap: int | None  # Where the mask is. The passages have none.


class WindowMaker:
    """Makes the inputs of `MageBackbone`.

    Args:
        tokenizer: The backbone's. What it has no token for is spelt out.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerFast) -> None:
        if tokenizer.mask_token_id is None:
            raise InputError("the backbone's tokenizer has no mask token; use a masked language model")
        self.subwords = SpellingTokenizer(tokenizer)
        self.mask_id: int = tokenizer.mask_token_id

    def __call__(self, examples: Sequence[ClozeExample], config: MageConfig) -> dict[str, Tensor]:
        """The arguments of `MageBackbone.forward`, for examples that have their structure.

        A reader that knows only English gets a word in another script as a name in Latin letters. Its tokenizer may
        give that word's bytes, but the backbone can make little of them.
        """
        tagger = load_linker(config.linker_weights()).tagger
        capacity = min(config.window, max_input_tokens(config.backbone or {})) - self.subwords.overhead(1)
        windows = []
        first_subwords = []
        for example in examples:
            words = self._words_of(example, tagger)
            if config.known_languages == ("en",):
                words = [_in_latin_letters(word) for word in words]
            query_start = example["sequence_starts"][-1]
            passage = self._split(words[:query_start])
            query = self._split(_with_gap(words[query_start:], tagger))
            windows.append(self._cut(passage, query, capacity))
            first_subwords.append(self._first_subwords(words))
        return self._pad(windows) | {"first_subwords": pad(first_subwords, item_shape=(NUM_SPELLINGS,))}

    def _pad(self, windows: list[list[_Subwords]]) -> dict[str, Tensor]:
        pad_id = self.subwords.pad_id
        input_ids = [pad([window.ids for window in row], pad_id) for row in windows]
        attention_mask = [pad([[True] * len(window.ids) for window in row], dtype=bool) for row in windows]
        token_positions = [pad([window.token_positions for window in row], NO_TOKEN) for row in windows]
        return {
            "input_ids": stack_padded(input_ids, pad_id),
            "attention_mask": stack_padded(attention_mask),
            "token_positions": stack_padded(token_positions, NO_TOKEN),
            "gap_positions": pad([[window.gap for window in row] for row in windows]),
        }

    def _words_of(self, example: ClozeExample, tagger: Tagger) -> list[_Word]:
        """The tokens as prose has them. Text may come in one case only, and with spaces around punctuation."""
        tokens = example["tokens"]
        starts = example["token_starts"]
        sequence_starts = set(example["sequence_starts"])
        passage_tokens = tokens[: example["sequence_starts"][-1]]
        is_cased = any(token[:1].isupper() for token in passage_tokens)
        texts = [as_displayed(token) for token in tokens]
        texts = in_ordinary_case(texts, tagger) if is_cased else self._with_capitals(texts)

        words = []
        for position, text in enumerate(texts):
            previous = tokens[position - 1]
            follows_space = position in sequence_starts or starts[position] > starts[position - 1] + len(previous)
            if text.lower() in _CLINGS_TO_THE_LEFT or previous in _CLINGS_TO_THE_RIGHT:
                follows_space = False
            words.append(_Word(_PLAIN_QUOTES.get(text, text), position, follows_space))
        return words

    def _with_capitals(self, tokens: Sequence[str]) -> list[str]:
        """A word is taken for a name if the tokenizer knows it better with a capital, that is, in fewer subwords."""
        distinct = list(dict.fromkeys(tokens))
        as_given = self.subwords.split(distinct)
        capitalised = self.subwords.split([token.capitalize() for token in distinct])
        names = {"i"}
        for token, lower, upper in zip(distinct, as_given, capitalised, strict=True):
            if len(upper.ids) < len(lower.ids) and token not in _CLINGS_TO_THE_LEFT:
                names.add(token)

        texts = []
        opens_sentence = True
        for token in tokens:
            needs_capital = token.islower() and (opens_sentence or token in names)
            texts.append(token.capitalize() if needs_capital else token)
            if token in SENTENCE_ENDS or token == "``":
                opens_sentence = True
            elif token[:1].isalnum() or token == PLACEHOLDER:
                opens_sentence = False
        return texts

    def _split(self, words: Sequence[_Word]) -> _Subwords:
        """The words' subwords, with one mask for the gap."""
        parts: list[str] = []
        starts = []
        length = 0
        for word in words:
            space = " " if parts and word.follows_space else ""
            starts.append(length)  # A word owns the space before it.
            parts.append(space + word.text)
            length += len(parts[-1])
        [split] = self.subwords.split(["".join(parts)])

        ids: list[int] = []
        token_positions = []
        gap = None
        for subword_id, (start, _) in zip(split.ids, split.spans, strict=True):
            word = words[bisect_right(starts, start) - 1]
            if word.is_gap and gap is not None:
                continue
            if word.is_gap:
                gap = len(ids)
            ids.append(self.mask_id if word.is_gap else subword_id)
            token_positions.append(word.position)
        return _Subwords(ids, token_positions, gap)

    def _cut(self, passage: _Subwords, query: _Subwords, capacity: int) -> list[_Subwords]:
        """Windows from the end backward, so that the text which leads up to the query is read in one piece."""
        assert query.gap is not None
        if len(query.ids) > capacity // 2:
            raise InputError(
                f"field 'query' takes {len(query.ids):,} of the backbone's subwords, and {capacity // 2} fit; "
                "move its start into the context"
            )
        room = capacity - len(query.ids)
        windows: list[_Subwords] = []
        end = len(passage.ids)
        while end > 0 or not windows:
            start = max(0, end - room)
            first_kept = start + int(room * _LEFT_CONTEXT_SHARE) if start else 0
            framed = self.subwords.frame(passage.ids[start:end] + query.ids)
            query_start = framed.starts[0] + end - start

            token_positions = [NO_TOKEN] * len(framed.ids)
            token_positions[query_start - (end - first_kept) : query_start] = passage.token_positions[first_kept:end]
            if not windows:
                token_positions[query_start : query_start + len(query.ids)] = query.token_positions
            windows.append(_Subwords(framed.ids, token_positions, query_start + query.gap))
            end = first_kept
        return windows

    def _first_subwords(self, words: Sequence[_Word]) -> list[list[int]]:
        """How each word would begin if it filled the gap."""
        distinct = list(dict.fromkeys(word.text for word in words))
        as_given = self.subwords.split(distinct)
        in_other_case = self.subwords.split([text[:1].swapcase() + text[1:] for text in distinct])
        first_ids = {}
        for text, *spellings in zip(distinct, as_given, in_other_case, strict=True):
            first_ids[text] = [spelling.ids[0] if spelling.ids else self.subwords.unknown_id for spelling in spellings]
        return [first_ids[word.text] for word in words]


def _in_latin_letters(word: _Word) -> _Word:
    if word.text.isascii() or not _WORD_OF_OTHER_SCRIPT.fullmatch(word.text):
        return word
    return word._replace(text="".join(spelling.text for spelling in spell(word.text, 0, len(word.text))))


def _with_gap(query: list[_Word], tagger: Tagger) -> list[_Word]:
    """The query with one gap in a finished sentence. A question is followed by its answer, which has the gap."""
    tokens = [word.text for word in query]
    gap = find_gap(tokens)
    if gap is None:
        # The query's last token stands for the gap, and so takes in its state.
        added = []
        for text in as_statement(tokens, tagger):
            position = query[-1].position if text == PLACEHOLDER else NO_TOKEN
            added.append(_Word(text, position, fold(text) not in _CLINGS_TO_THE_LEFT))
        gap_start = len(query) + [word.text for word in added].index(PLACEHOLDER)
        gap = range(gap_start, gap_start + 1)
        query = query + added

    before = query[: gap.start]
    after = query[gap.stop :]
    follows_word = bool(before) and before[-1].text[-1:].isalnum()
    first = query[gap.start]
    mask = _Word(_GAP_STAND_IN, first.position, first.follows_space or follows_word, is_gap=True)
    if not after:  # Without a full stop, the backbone would put one in the gap.
        is_in_quotation = sum(word.text in '"“”' for word in before) % 2 == 1
        after = [_Word('."' if is_in_quotation else ".", NO_TOKEN, follows_space=False)]
    return [*before, mask, *after]
