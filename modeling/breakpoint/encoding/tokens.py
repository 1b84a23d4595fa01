"""Sentences and propositions as tokens, each followed by a breakpoint."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from torch import Tensor
from transformers import PreTrainedTokenizerBase

from ...common.batches import pad
from ...common.errors import InputError
from ...text.subwords import SpellingTokenizer
from ...text.words import fold, is_content_word, singular, split_words

# A breakpoint has an embedding of its own and no place in the vocabulary, so no text can be taken for one.
BREAKPOINT_ID = -1
# Enough for the distinct sentences and propositions of a small training set, which come again in every epoch.
CACHED_TEXTS = 65_536
NO_KEY = -1


class Sentence(NamedTuple):
    """A tokenized sentence or proposition. Its breakpoint is both its last token and its last word.

    Attributes:
        ids: The id of each token.
        word_of_token: The index of each token's word.
        keys: For each word, the spelling by which it is matched with other words. None for a function word.
    """

    ids: list[int]
    word_of_token: list[int]
    keys: list[str | None]


class TextEncoder:
    """Tokenizes the texts of stories, and remembers the recent ones."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer
        self.subwords = SpellingTokenizer(tokenizer)
        self.sentence = lru_cache(maxsize=CACHED_TEXTS)(self._tokenize_sentence)

    def with_special_tokens(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of each text as the backbone was pretrained to take it, with no breakpoint."""
        return [self.subwords.frame(tokens.ids).ids for tokens in self.subwords.split(texts)]

    def questions(self, questions: Sequence[tuple[Sequence[str], str]], window: int) -> dict[str, Tensor]:
        """T5's inputs for each pair of a story's sentences and a question, in the wording of its pretraining."""
        prompts = []
        for sentences, question in questions:
            story = " ".join(sentences)
            prompts.append(f"question: {question} context: {story}")
        input_ids = self.with_special_tokens(prompts)

        longest = max(map(len, input_ids))
        if longest > window:
            raise InputError(f"a question with its story has {longest} tokens; raise the config's window of {window}")
        attention_mask = [[1] * len(row) for row in input_ids]
        return {"input_ids": pad(input_ids, self.subwords.pad_id), "attention_mask": pad(attention_mask)}

    def _tokenize_sentence(self, text: str) -> Sentence:
        if not text:  # A tokenizer may make a token even of that.
            return Sentence(ids=[BREAKPOINT_ID], word_of_token=[0], keys=[None])
        words = split_words(text)
        tokens = self.subwords.split([text])[0]

        word_of_token = []
        word_index = 0
        for token_start, _ in tokens.spans:
            while word_index < len(words) - 1 and words[word_index].end <= token_start:
                word_index += 1
            word_of_token.append(word_index)

        keys = [_matching_key(word.text) for word in words]
        return Sentence(
            ids=[*tokens.ids, BREAKPOINT_ID], word_of_token=[*word_of_token, len(words)], keys=[*keys, None]
        )


def number_keys(keys: Iterable[str | None], numbers: dict[str, int]) -> list[int]:
    """The number of each key, or -1 for None. A key that is new to `numbers` is added with the next number."""
    numbered = []
    for key in keys:
        if key:
            numbered.append(numbers.setdefault(key, len(numbers)))
        else:
            numbered.append(NO_KEY)
    return numbered


def _matching_key(word: str) -> str | None:
    """Equal for "Apples" and "apple"."""
    folded = fold(word)
    if is_content_word(folded) or folded.isdecimal():
        return singular(folded)
    return None
