from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from tokenizers import Tokenizer, models
from torch import Tensor
from transformers import PreTrainedTokenizerFast

from ..common.errors import InputError
from ..common.processing_reader import Example, ReaderProcessor, move_to_device, pad
from ..text.words import fold, folded_words, is_content_word
from .configuration_mage import MageConfig
from .modeling_mage import SPECIAL_WORDS, UNKNOWN_ID
from .structure_mage import add_structure, occurrences


class _Choice(NamedTuple):
    """An answer that an example allows: where it starts in the passages, and its place in `config.answers`."""

    positions: list[int]
    answer_index: int | None


class MageProcessor(ReaderProcessor):
    """Examples are `{"context": text or passages, "query": text}`, with optional `answer`, `candidates` and clusters.

    The tokenizer only stores the vocabulary. A word outside it takes an anonymous embedding, keeps its coreference
    edges, and can be pointed at like any other.
    """

    config_class = MageConfig
    add_structure = staticmethod(add_structure)

    @classmethod
    def from_examples(cls, examples: Iterable[Mapping[str, Any]], config: MageConfig, min_count: int = 1) -> Self:
        """Learn the vocabulary and the answers. Make the model from the new processor's `config`."""
        return cls(config, _word_list(SPECIAL_WORDS)).extended(examples, min_count)

    def extended(self, examples: Iterable[Mapping[str, Any]], min_count: int = 1) -> Self:
        """A processor that also knows the examples' words and answers. Known ones keep their ids."""
        counts: Counter[str] = Counter()
        answers = {_key(answer): answer for answer in self.config.answers}
        for raw in examples:
            example = add_structure(raw, self.config)
            counts.update(set(map(fold, example["tokens"])))
            mode, cannot_point = self.config.answer_mode, any(note.startswith("answer_") for note in example["notes"])
            if example["answer"] and (mode == "classification" or (mode == "both" and cannot_point)):
                answers.setdefault(_key(example["answer"]), example["answer"])
        # CNN's entity markers mean nothing outside their article, so they stay anonymous.
        new = [word for word, count in counts.items() if count >= min_count and not word.startswith("@entity")]
        return self.with_words(new, answers=list(answers.values()))

    def with_words(self, new: Iterable[str], **settings: Any) -> Self:
        words = sorted(self.word_ids, key=self.word_ids.__getitem__)
        words += sorted(set(new) - set(words))
        return type(self)(self.config.updated(vocab_size=len(words), **settings), _word_list(words))

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return dict(self.tokenizer.get_vocab())

    def encode(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        return self._encode(examples)[0]

    @torch.no_grad()
    def predict(self, model: Any, examples: Sequence[Example], evidence: bool = False) -> list[dict[str, Any]]:
        """`answer` and `score`, with `passage`, `start` and `end` where it was pointed at.

        With `evidence`, also the `tokens`, their `attention` and the `chains`.
        """
        examples = [add_structure(example, self.config) for example in examples]
        inputs, allowed = self._encode(examples)
        inputs.pop("labels", None)
        logits = model(**move_to_device(inputs, model.device)).logits
        results = []
        for example, choices, row in zip(examples, allowed, logits.softmax(-1).tolist(), strict=True):
            result = self._best_answer(example, choices, row)
            if evidence:
                attention = row[: example["length"]] if choices else [0.0] * example["length"]
                result |= {"tokens": example["tokens"], "attention": attention, "chains": example["chains"]}
            results.append(result)
        return results

    def _encode(self, examples: Sequence[Example]) -> tuple[dict[str, Tensor], list[dict[str, _Choice]]]:
        words = [[fold(token) for token in example["tokens"]] for example in examples]
        rows = [self._token_inputs(*pair) for pair in zip(examples, words, strict=True)]
        inputs = {name: pad([row[name] for row in rows]) for name in ("input_ids", "word_ids", "chain_ids")}
        inputs["sequence_ids"] = pad([row["sequence_ids"] for row in rows], fill=-1)
        inputs["features"] = pad([row["features"] for row in rows], dtype=np.float32, item_shape=(3,))
        if self.config.uses_edges:
            inputs["edges"] = pad([self._edges(example) for example in examples], fill=-1, item_shape=(3,))

        answer_indices = {_key(answer): index for index, answer in enumerate(self.config.answers)}
        allowed = [self._choices(*pair, answer_indices) for pair in zip(examples, words, strict=True)]
        inputs["choices"] = self._mask([list(choices.values()) for choices in allowed], inputs["input_ids"])
        if any(example["answer"] for example in examples):
            keys = [_key(example["answer"] or "") for example in examples]
            right = [[choices[key]] if key in choices else [] for key, choices in zip(keys, allowed, strict=True)]
            inputs["labels"] = self._mask(right, inputs["input_ids"])
        return inputs, allowed

    def _token_inputs(self, example: Example, words: list[str]) -> dict[str, Any]:
        *passage_starts, query_start = example["sequence_starts"]
        numbers: dict[str, int] = {}
        word_ids = np.array([numbers.setdefault(word, len(numbers)) for word in words])
        sequence_ids = np.searchsorted(passage_starts, np.arange(len(words)), side="right")
        sequence_ids[query_start:] = 0
        chain_ids = np.zeros(len(words), np.int64)
        for number, chain in enumerate(example["chains"], start=1):
            for start, end in chain:
                chain_ids[start:end] = number
        in_query = np.zeros(len(numbers), bool)
        in_query[word_ids[query_start:]] = self.config.query_feature
        features = [
            [token[0].isupper() for token in example["tokens"]],
            in_query[word_ids] & (sequence_ids > 0),
            np.array([is_content_word(word) for word in numbers])[word_ids],
        ]
        return {
            "input_ids": np.array([self.word_ids.get(word, UNKNOWN_ID) for word in numbers])[word_ids],
            "word_ids": word_ids,
            "sequence_ids": sequence_ids,
            "chain_ids": chain_ids,
            "features": np.column_stack(features),
        }

    def _edges(self, example: Example) -> Any:
        edges, known = example["edges"], self.config.edge_types
        if unknown := sorted(set(edges["type"]) - set(known)):
            raise InputError(f"edge type {unknown[0]!r} is not among the config's edge_types: {', '.join(known)}")
        return np.column_stack([edges["source"], edges["target"], [known.index(name) for name in edges["type"]]])

    def _choices(self, example: Example, words: list[str], answer_indices: dict[str, int]) -> dict[str, _Choice]:
        passage_words = words[: example["sequence_starts"][-1]] if self.config.answer_mode != "classification" else []
        if example["candidates"]:
            positions = {_key(text): occurrences(text, passage_words) for text in example["candidates"]}
        else:
            positions = defaultdict(list, {key: [] for key in answer_indices})
            for position, word in enumerate(passage_words):
                positions[word].append(position)
        choices = {key: _Choice(found, answer_indices.get(key)) for key, found in positions.items()}
        return {key: choice for key, choice in choices.items() if choice.positions or choice.answer_index is not None}

    def _mask(self, rows: list[list[_Choice]], input_ids: Tensor) -> Tensor:
        steps = input_ids.shape[1]
        mask = np.zeros((len(rows), steps + len(self.config.answers)), bool)
        for target, choices in zip(mask, rows, strict=True):
            target[[position for choice in choices for position in choice.positions]] = True
            target[[steps + choice.answer_index for choice in choices if choice.answer_index is not None]] = True
        return torch.from_numpy(mask)

    def _best_answer(self, example: Example, choices: dict[str, _Choice], row: list[float]) -> dict[str, Any]:
        if not choices:
            return {"answer": "", "score": 0.0, "note": "no candidate is in the passage or among the known answers"}
        answer_scores = row[len(row) - len(self.config.answers) :]

        def score(choice: _Choice) -> float:
            pointed = sum(row[position] for position in choice.positions)
            return pointed if choice.answer_index is None else pointed + answer_scores[choice.answer_index]

        key, choice = max(choices.items(), key=lambda item: score(item[1]))
        result: dict[str, Any] = {"answer": "", "score": min(1.0, score(choice))}
        if not choice.positions:
            return result | {"answer": self.config.answers[choice.answer_index]}
        first = max(choice.positions, key=row.__getitem__)
        last = first + (key.count(" ") if example["candidates"] else 0)
        passage = bisect_right(example["sequence_starts"], first) - 1
        start, end = example["token_starts"][first], example["token_starts"][last] + len(example["tokens"][last])
        return result | {
            "answer": example["context"][passage][start:end],
            "passage": passage,
            "start": start,
            "end": end,
        }


def _key(answer: str) -> str:
    return " ".join(folded_words(answer))


def _word_list(words: Sequence[str]) -> Any:
    vocabulary = models.WordLevel({word: index for index, word in enumerate(words)}, unk_token=words[UNKNOWN_ID])
    return PreTrainedTokenizerFast(tokenizer_object=Tokenizer(vocabulary))
