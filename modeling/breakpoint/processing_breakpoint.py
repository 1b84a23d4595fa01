from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

import torch
from torch import Tensor
from transformers import AutoTokenizer

from ..common.backbones import max_input_tokens
from ..common.errors import InputError
from ..common.processing_reader import Example, ReaderProcessor, move_to_device, pad
from ..common.subwords import SubwordTokenizer
from .breakpoint_conflicts import candidates_of, conflict_inputs
from .breakpoint_keys import keyed_by_names, keyed_by_words
from .breakpoint_labels import Story, batch_labels, is_labelled
from .breakpoint_text import Sentence, TextEncoder, window_count
from .configuration_breakpoint import LABELS, BreakpointConfig
from .structure_breakpoint import add_structure


class BreakpointProcessor(ReaderProcessor):
    """Examples are `{"story": text or sentences, "propositions": [text]}`.

    They may have `labels`, a row for each sentence; `questions`; and `constraints`. `{"stories": [one, other]}` asks
    which of two stories is plausible.
    """

    config_class = BreakpointConfig
    add_structure = staticmethod(add_structure)

    @classmethod
    def from_config(cls, config: BreakpointConfig) -> Self:
        """For a model made by `from_backbone`, with its backbone's tokenizer."""
        return cls(config, AutoTokenizer.from_pretrained(config.backbone_name_or_path))

    @cached_property
    def _text(self) -> TextEncoder:
        return TextEncoder(SubwordTokenizer(self.tokenizer))

    @property
    def _window(self) -> int:
        """T5's positions are relative, so it has no limit of its own."""
        return int(
            self.config.window
            if self.config.has_decoder
            else min(self.config.window, max_input_tokens(self.config.backbone))
        )

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        inputs = self._inputs(examples)
        if any(map(is_labelled, examples)):
            inputs["labels"] = batch_labels(examples, self._text, self.config)
        return inputs

    def question_inputs(self, asked: Sequence[tuple[Sequence[str], str]]) -> dict[str, Tensor]:
        """The arguments of `generate`, for each pair of sentences and a question on them."""
        return self._text.questions(asked, self._window)

    @torch.no_grad()
    def predict(self, model: Any, examples: Sequence[Example], evidence: bool = False) -> list[dict[str, Any]]:
        """`sentences`, `beliefs`, `windows`, and `answers` if there are questions.

        A pair gives `plausible`, `conflict`, `score` and its two `stories`. In a pair, or with `evidence`, each belief
        also has its three `probabilities`.
        """
        examples = [add_structure(example, self.config) for example in examples]
        outputs = model(**move_to_device(self._inputs(examples), model.device))
        beliefs = iter(outputs.logits.softmax(-1).cpu())
        conflict_logits = outputs.conflict_logits
        results = []
        for example in examples:
            is_pair = len(example["stories"]) == 2
            stories = [
                self._story_result(model, story, next(beliefs), evidence or is_pair) for story in example["stories"]
            ]
            if not is_pair:
                results.append(stories[0])
                continue
            candidates = candidates_of(example["stories"])
            own, conflict_logits = conflict_logits[: len(candidates)], conflict_logits[len(candidates) :]
            results.append(_pair_result(candidates, own.softmax(0).tolist()) | {"stories": stories})
        return results

    def _texts(self, story: Story) -> list[list[Sentence]]:
        """What is encoded together. The relations head takes sentences apart, so a late one reads as an early one."""
        sentences = [self._text.sentence(text) for text in story["sentences"]]
        are_apart = self.config.head == "relations" and not (self.config.lookahead or self.config.multi_pass)
        return [[sentence] for sentence in sentences] if are_apart else [sentences]

    def _inputs(self, examples: Sequence[Example]) -> dict[str, Any]:
        stories = [story for example in examples for story in example["stories"]]
        texts = [text for story in stories for text in self._texts(story)]
        if self.config.head == "relations":
            keyed = keyed_by_names(stories, self.config)
        else:
            keyed = keyed_by_words(stories, self._text)
        starts = accumulate((len(story["sentences"]) for story in stories), initial=0)
        inputs = {
            "stories": self._text.windows(texts, self._window, self.config.multi_pass),
            "propositions": self._text.windows([[each] for each in keyed.propositions], self._window),
            "sentence_index": pad([range(start, end) for start, end in pairwise(starts)], -1),
            "proposition_index": pad(keyed.proposition_index, -1),
            "sentence_keys": pad(keyed.sentence_keys, -1),
            "proposition_keys": pad(keyed.proposition_keys, -1),
        }
        if len(stories) > len(examples):
            if not self.config.conflict_evidence:
                raise InputError("pairs of stories need a model trained with the config's conflict_evidence")
            sentences = [[self._text.sentence(text) for text in story["sentences"]] for story in stories]
            inputs["conflict_inputs"] = conflict_inputs(
                examples, sentences, self._text.subwords, self._window, self.config
            )
        return inputs

    def _story_result(self, model: Any, story: Story, beliefs: Tensor, evidence: bool) -> dict[str, Any]:
        beliefs = beliefs[: len(story["sentences"]), : len(story["propositions"])]
        scores, labels = (part.tolist() for part in beliefs.max(-1))
        rows = [
            [
                {"proposition": text, "label": LABELS[label], "score": score}
                for text, label, score in zip(story["propositions"], *row, strict=True)
            ]
            for row in zip(labels, scores, strict=True)
        ]
        if evidence:
            for belief, three in zip(
                (belief for row in rows for belief in row), beliefs.flatten(0, 1).tolist(), strict=True
            ):
                belief["probabilities"] = dict(zip(LABELS, three, strict=True))
        room = self._window - self._text.subwords.overhead(1)
        windows = sum(window_count(text, room) for text in self._texts(story))
        result = {"sentences": list(story["sentences"]), "beliefs": rows, "windows": windows}
        return result | ({"answers": self._answers(model, story, beliefs)} if story["questions"] else {})

    def _answers(self, model: Any, story: Story, beliefs: Tensor) -> list[str | None]:
        """None for a question without options, if there is no decoder to answer it."""
        if self.config.generates_answers:
            inputs = self.question_inputs(
                [(story["sentences"][: q["sentence"] + 1], q["question"]) for q in story["questions"]]
            )
            texts = self.tokenizer.batch_decode(
                model.generate(**move_to_device(inputs, model.device)), skip_special_tokens=True
            )
            return [text.strip() for text in texts]
        answers = []
        for question in story["questions"]:
            now = beliefs[question["sentence"]].tolist()
            scored = [(now[option["proposition"]][option["label"]], option["answer"]) for option in question["options"]]
            answers.append(max(scored)[1] if scored else None)
        return answers


def _pair_result(candidates: list[tuple[int, int, int]], probabilities: list[float]) -> dict[str, Any]:
    scored = list(zip(probabilities, candidates, strict=True))
    blame = [sum(probability for probability, (story, _, _) in scored if story == side) for side in (0, 1)]
    faulty = int(blame[1] > blame[0])
    _, (_, *conflict) = max(item for item in scored if item[1][0] == faulty)
    return {"plausible": 1 - faulty, "conflict": conflict, "score": min(1.0, blame[faulty])}
