from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from transformers import AutoTokenizer

from .backbones import window_of
from .breakpoint_conflicts import candidates_of, conflict_inputs
from .breakpoint_text import Sentence, TextEncoder, window_count
from .configuration_breakpoint import LABELS, NO_LABEL, BreakpointConfig
from .errors import InputError
from .processing_reader import Example, ReaderProcessor, on_device, pad
from .structure_breakpoint import AT_MOST_ONE, EQUIVALENT, add_structure
from .subwords import Subwords

Story = Mapping[str, Any]

_IGNORED = -100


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
        return TextEncoder(Subwords(self.tokenizer))

    @property
    def _window(self) -> int:
        """T5's positions are relative, so it has no limit of its own."""
        return int(
            self.config.window if self.config.has_decoder else min(self.config.window, window_of(self.config.backbone))
        )

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        inputs = self._inputs(examples)
        if any(map(is_labelled, examples)):
            inputs["labels"] = self._labels(examples, inputs)
        return inputs

    def question_inputs(self, asked: Sequence[tuple[Sequence[str], str]]) -> dict[str, Tensor]:
        """The arguments of `generate`, for each pair of sentences and a question on them."""
        rows = self._framed([f"question: {question} context: {' '.join(sentences)}" for sentences, question in asked])
        if (longest := max(map(len, rows))) > self._window:
            raise InputError(
                f"a question with its story has {longest} tokens; raise the config's window of {self._window}"
            )
        return {
            "input_ids": pad(rows, self._text.subwords.pad_id),
            "attention_mask": pad([[1] * len(row) for row in rows]),
        }

    @torch.no_grad()
    def predict(self, model: Any, examples: Sequence[Example], evidence: bool = False) -> list[dict[str, Any]]:
        """`sentences`, `beliefs`, `windows`, and `answers` if there are questions.

        A pair gives `plausible`, `conflict`, `score` and its two `stories`. With `evidence`, each belief also has its
        three `probabilities`.
        """
        examples = [add_structure(example, self.config) for example in examples]
        outputs = model(**on_device(self._inputs(examples), model.device))
        beliefs = iter(outputs.logits.softmax(-1).cpu())
        conflict_logits = outputs.conflict_logits
        results = []
        for example in examples:
            stories = [self._story_result(model, story, next(beliefs), evidence) for story in example["stories"]]
            if len(stories) == 1:
                results.append(stories[0])
                continue
            candidates = candidates_of(example["stories"])
            own, conflict_logits = conflict_logits[: len(candidates)], conflict_logits[len(candidates) :]
            results.append(_pair_result(candidates, own.softmax(0).tolist()) | {"stories": stories})
        return results

    def _inputs(self, examples: Sequence[Example]) -> dict[str, Any]:
        stories = [story for example in examples for story in example["stories"]]
        sentences = [[self._text.sentence(text) for text in story["sentences"]] for story in stories]
        numbers: dict[str, int] = {}
        proposition_index = [
            [numbers.setdefault(text, len(numbers)) for text in story["propositions"]] for story in stories
        ]
        propositions = [self._text.sentence(text) for text in numbers]
        key_numbers: dict[str, int] = {}

        def keys(texts: Sequence[Sentence]) -> Tensor:
            return pad(
                [[key_numbers.setdefault(k, len(key_numbers)) if k else -1 for k in each.keys] for each in texts], -1
            )

        ends = np.cumsum([len(own) for own in sentences])
        inputs = {
            "stories": self._text.windows(sentences, self._window, self.config.multi_pass),
            "propositions": self._text.windows([[each] for each in propositions], self._window),
            "sentence_index": pad([range(end - len(own), end) for own, end in zip(sentences, ends, strict=True)], -1),
            "proposition_index": pad(proposition_index, -1),
            "sentence_keys": keys([sentence for own in sentences for sentence in own]),
            "proposition_keys": keys(propositions),
        }
        if len(stories) > len(examples):
            if not self.config.conflict_evidence:
                raise InputError("pairs of stories need a model trained with the config's conflict_evidence")
            inputs["conflict_inputs"] = conflict_inputs(
                examples, sentences, self._text.subwords, self._window, self.config
            )
        return inputs

    def _labels(self, examples: Sequence[Example], inputs: dict[str, Any]) -> dict[str, Tensor]:
        stories = [story for example in examples for story in example["stories"]]
        weights = [1 / len(example["stories"]) / len(examples) for example in examples for _ in example["stories"]]
        beliefs = np.full((*inputs["sentence_index"].shape, inputs["proposition_index"].shape[1]), NO_LABEL)
        for table, story in zip(beliefs, stories, strict=True):
            if story["labels"]:
                table[: len(story["sentences"]), : len(story["propositions"])] = story["labels"]
        labels = {"beliefs": torch.from_numpy(beliefs), "weight": torch.tensor(weights)}
        if self.config.constraint_loss_weight:
            labels["at_most_one"] = _members(stories, AT_MOST_ONE, beliefs.shape[2])
            labels["equivalent"] = _members(stories, EQUIVALENT, beliefs.shape[2])
        if "conflict_inputs" in inputs:
            right = [
                story == 1 - example["plausible"] and example["conflict"] in ([], pair)
                if example["plausible"] is not None
                else False
                for example in examples
                if len(example["stories"]) == 2
                for story, *pair in candidates_of(example["stories"])
            ]
            labels |= {"conflicts": torch.tensor(right), "examples": torch.tensor(len(examples))}
        if self.config.has_decoder:
            labels |= self._decoder_labels(list(zip(stories, weights, strict=True)))
        return labels

    def _decoder_labels(self, stories: list[tuple[Story, float]]) -> dict[str, Tensor]:
        labels = {}
        answered = [(story, weight, [q for q in story["questions"] if q["answer"]]) for story, weight in stories]
        questions = [(story, weight / len(own), question) for story, weight, own in answered for question in own]
        if questions and self.config.answer_loss_weight:
            inputs = self.question_inputs([_asked(story, question) for story, _, question in questions])
            labels["question_ids"], labels["question_mask"] = inputs["input_ids"], inputs["attention_mask"]
            labels["answer_ids"] = pad(self._framed([question["answer"] for *_, question in questions]), _IGNORED)
            labels["answer_weight"] = torch.tensor([weight for _, weight, _ in questions])
        if self.config.generation_loss_weight:
            labels["sentence_ids"] = pad(
                self._framed([text for story, _ in stories for text in story["sentences"]]), _IGNORED
            )
            labels["sentence_weight"] = torch.tensor(
                [w / len(story["sentences"]) for story, w in stories for _ in story["sentences"]]
            )
        return labels

    def _framed(self, texts: Sequence[str]) -> list[list[int]]:
        subwords = self._text.subwords
        return [subwords.frame(pieces.ids).ids for pieces in subwords.split(texts)]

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
        windows = window_count([self._text.sentence(text) for text in story["sentences"]], room)
        result = {"sentences": list(story["sentences"]), "beliefs": rows, "windows": windows}
        return result | ({"answers": self._answers(model, story, beliefs)} if story["questions"] else {})

    def _answers(self, model: Any, story: Story, beliefs: Tensor) -> list[str | None]:
        """None for a question without options, if there is no decoder to answer it."""
        if self.config.generates_answers:
            inputs = self.question_inputs([_asked(story, question) for question in story["questions"]])
            texts = self.tokenizer.batch_decode(
                model.generate(**on_device(inputs, model.device)), skip_special_tokens=True
            )
            return [text.strip() for text in texts]
        answers = []
        for question in story["questions"]:
            now = beliefs[question["sentence"]].tolist()
            scored = [(now[option["proposition"]][option["label"]], option["answer"]) for option in question["options"]]
            answers.append(max(scored)[1] if scored else None)
        return answers


def is_labelled(example: Example) -> bool:
    return example["plausible"] is not None or any(
        story["labels"] or any(question["answer"] for question in story["questions"]) for story in example["stories"]
    )


def _asked(story: Story, question: Mapping[str, Any]) -> tuple[list[str], str]:
    return story["sentences"][: question["sentence"] + 1], question["question"]


def _members(stories: Sequence[Story], kind: str, width: int) -> Tensor:
    """[B, K, P] with 1 at each constraint's propositions, except -1 at the second of an equivalent pair."""
    groups = [[each["propositions"] for each in story["constraints"] if each["kind"] == kind] for story in stories]
    members = np.zeros((len(stories), max(map(len, groups)), width), np.int8)
    for table, own in zip(members, groups, strict=True):
        for row, group in zip(table, own, strict=False):
            row[group] = [1, -1] if kind == EQUIVALENT else 1
    return torch.from_numpy(members)


def _pair_result(candidates: list[tuple[int, int, int]], probabilities: list[float]) -> dict[str, Any]:
    scored = list(zip(probabilities, candidates, strict=True))
    blame = [sum(probability for probability, (story, _, _) in scored if story == side) for side in (0, 1)]
    faulty = int(blame[1] > blame[0])
    _, (_, *conflict) = max(item for item in scored if item[1][0] == faulty)
    return {"plausible": 1 - faulty, "conflict": conflict, "score": min(1.0, blame[faulty])}
