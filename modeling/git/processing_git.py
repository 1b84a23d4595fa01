from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from transformers import AutoTokenizer

from ..common.backbones import group_by_length, max_input_tokens
from ..common.errors import InputError
from ..common.processing_reader import Example, ReaderProcessor, move_to_device, pad
from ..common.subwords import FramedTokens, SubwordTokenizer
from .configuration_git import GITConfig
from .git_decoding import decode
from .git_heads import Readings
from .git_selection_features import LINK_FEATURES, PARAGRAPH_FEATURES, selection_features
from .git_windows import Window, check_question, make_windows, reader_inputs, reader_labels
from .structure_git import add_structure, sentences_of


class GITProcessor(ReaderProcessor):
    """Examples are `{"question": text, "context": paragraphs}`, with `answer` and `supporting_facts` for training.

    A paragraph is a string, a list of sentences, or `{"title": ..., "text": either}`.
    """

    config_class = GITConfig
    add_structure = staticmethod(add_structure)

    def __init__(self, config: GITConfig, tokenizer: Any, selector_tokenizer: Any) -> None:
        super().__init__(config, tokenizer)
        self.selector_tokenizer = selector_tokenizer

    @classmethod
    def from_config(cls, config: GITConfig) -> Self:
        """For a model made by `from_backbone`, with its backbones' tokenizers."""
        names = config.backbone_name_or_path, config.selector_name_or_path or config.backbone_name_or_path
        return cls(config, *map(AutoTokenizer.from_pretrained, names))

    @cached_property
    def _subwords(self) -> SubwordTokenizer:
        return SubwordTokenizer(self.tokenizer)

    @cached_property
    def _selector_subwords(self) -> SubwordTokenizer:
        return SubwordTokenizer(self.selector_tokenizer)

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        """The reader gets the supporting paragraphs, or all of them where none is marked."""
        gold = [_supporting(example) for example in examples]
        windows = [
            make_windows(example, own or range(len(example["context"])), self._subwords, self.config)
            for example, own in zip(examples, gold, strict=True)
        ]
        inputs: dict[str, Any] = reader_inputs([w for own in windows for w in own], self._subwords, self.config)
        labelled = [bool(own and example["answer"]) for example, own in zip(examples, gold, strict=True)]
        if any(labelled) and not all(labelled):
            raise InputError(f"example {labelled.index(False)} of the batch lacks its answer or supporting facts")
        if all(labelled):
            marks = [[paragraph["is_supporting"] for paragraph in example["context"]] for example in examples]
            inputs["labels"] = reader_labels(windows) | {"paragraphs": pad(marks, dtype=bool)}
            if self.config.selector:
                inputs["selector_inputs"] = self._selector_inputs(examples)[0]
        return inputs

    @torch.no_grad()
    def predict(self, model: Any, examples: Sequence[Example], evidence: bool = False) -> list[dict[str, Any]]:
        """`answer`, `score`, `supporting_facts`, the chosen `paragraphs`, and how long text was handled.

        With `evidence`, also `sentence_scores` for every sentence that was read.
        """
        examples = [add_structure(example, self.config) for example in examples]
        selections = self._select(model, examples)
        windows = [
            make_windows(example, selection["paragraphs"], self._subwords, self.config)
            for example, selection in zip(examples, selections, strict=True)
        ]
        readings = iter(self._read(model, [window for own in windows for window in own]))
        results = []
        for own, selection in zip(windows, selections, strict=True):
            result, support = decode(own, [next(readings) for _ in own], self.config)
            if evidence:
                result["sentence_scores"] = [
                    {"paragraph": p, "sent_id": s, "score": x} for (p, s), x in support.items()
                ]
            results.append(result | selection | {"windows": len(own)})
        return results

    def _select(self, model: Any, examples: Sequence[Example]) -> list[dict[str, Any]]:
        if self.config.use_gold_paragraphs or model.selector is None:
            if not all(map(_supporting, examples)):
                raise InputError(
                    "with use_gold_paragraphs, or without a selector, supporting paragraphs must be marked"
                )
            return [{"paragraphs": _supporting(example)} for example in examples]
        selections = []
        # The links of a batch are padded to its largest question, so large ones go apart.
        for group in group_by_length([len(example["context"]) for example in examples], max_tokens=512):
            inputs, trimmed = self._selector_inputs([examples[index] for index in group])
            all_candidates = model.selector(**move_to_device(inputs, model.device))
            for index, candidates, cut in zip(group, all_candidates, trimmed, strict=True):
                chosen, score = model.selector.hops.search(candidates, self.config.beam_size)
                selections.append(
                    (index, {"paragraphs": chosen, "paragraphs_score": score, "trimmed_for_selection": cut})
                )
        return [selection for _, selection in sorted(selections, key=lambda item: item[0])]

    def _read(self, model: Any, windows: list[Window]) -> list[Readings]:
        readings = {}
        for group in group_by_length([len(window.ids) for window in windows]):
            inputs = reader_inputs([windows[index] for index in group], self._subwords, self.config)
            outputs = model(**move_to_device(inputs, model.device))
            for row, index in enumerate(group):
                readings[index] = Readings(*(outputs[name][row].cpu() for name in Readings._fields))
        return [readings[index] for index in range(len(windows))]

    def _selector_inputs(self, examples: Sequence[Example]) -> tuple[dict[str, Tensor], list[list[int]]]:
        """Also, for each example, the paragraphs that did not fit the selector's window."""
        features = [selection_features(example) for example in examples]
        pairs = [self._pairs(example, own.sentence_relevance) for example, own in zip(examples, features, strict=True)]
        count = max(len(own) for own in pairs)
        width = max(len(pair.ids) for own in pairs for pair, _ in own)
        terms = max(own.coverage.shape[1] for own in features)
        ids = np.full((len(examples), count, width), self._selector_subwords.pad_id)
        type_ids = np.zeros_like(ids)
        links = np.zeros((len(examples), count, count, LINK_FEATURES), np.float32)
        coverage = np.zeros((len(examples), count, terms), np.float32)
        for row, (own_pairs, own) in enumerate(zip(pairs, features, strict=True)):
            for column, (pair, _) in enumerate(own_pairs):
                ids[row, column, : len(pair.ids)], type_ids[row, column, : len(pair.ids)] = pair.ids, pair.type_ids
            links[row, : len(own_pairs), : len(own_pairs)] = own.links
            coverage[row, : len(own_pairs), : own.coverage.shape[1]] = own.coverage
        arrays = {"input_ids": ids, "type_ids": type_ids, "links": links, "coverage": coverage}
        inputs = {name: torch.from_numpy(array) for name, array in arrays.items()}
        inputs["lengths"] = pad([[len(pair.ids) for pair, _ in own] for own in pairs])
        inputs["features"] = pad(
            [own.paragraphs for own in features], dtype=np.float32, item_shape=(PARAGRAPH_FEATURES,)
        )
        return inputs, [[index for index, (_, trimmed) in enumerate(own) if trimmed] for own in pairs]

    def _pairs(self, example: Example, relevance: list[list[float]]) -> list[tuple[FramedTokens, bool]]:
        """The question with each paragraph: its title, its first sentence, and the most relevant others that fit."""
        subwords = self._selector_subwords
        question = subwords.split([example["question"]])[0].ids
        limit = max_input_tokens(self.config.selector) - subwords.overhead(2)
        check_question(len(question), limit, "selector's backbone")
        room = min(
            limit - len(question), max(self.config.selector_window - len(question), self.config.selector_window // 2)
        )
        pairs = []
        for paragraph, scores in zip(example["context"], relevance, strict=True):
            title, *sentences = (
                p.ids for p in subwords.split([f"{paragraph['title'] or ''}:", *sentences_of(paragraph)])
            )
            kept, left = {}, max(0, room - len(title))
            for number in sorted(range(len(sentences)), key=lambda number: (number > 0, -scores[number])):
                kept[number] = sentences[number][:left]
                left -= len(kept[number])
            text = title[:room] + [token for number in sorted(kept) for token in kept[number]]
            pairs.append((subwords.frame(question, text), len(text) < len(title) + sum(map(len, sentences))))
        return pairs


def _supporting(example: Example) -> list[int]:
    return [index for index, paragraph in enumerate(example["context"]) if paragraph["is_supporting"]]
