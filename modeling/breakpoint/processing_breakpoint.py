"""From stories to the model's tensors, and from its logits to beliefs."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

import torch
from torch import Tensor
from transformers import AutoTokenizer

from ..common.backbones import load_pretrained
from ..common.batches import move_to_device
from ..common.errors import InputError, check_finite
from ..common.modeling import TRAINER_PADDING
from ..common.parts import load_part
from ..common.pipeline import CheckedExample
from ..common.processing import Example, ReaderProcessor
from .batch import BeliefBatch
from .beliefs import belief_rows, with_doubt
from .configuration_breakpoint import BreakpointConfig
from .encoding.tokens import TextEncoder
from .heads.inputs import HeadInputs
from .heads.registry import head_class
from .labels import batch_labels, belief_index, example_labels, is_labelled, table_shape
from .modeling_breakpoint import BeliefOutput, BreakpointForPropositionCls
from .pipeline_breakpoint import BeliefTrackingPipeline
from .structure import (
    DATASET_COLUMNS,
    add_structure,
    check_proposition_languages,
    check_story_language,
    readable_sentences,
    unread_indices,
)
from .types import PairResult, Question, Story, StoryExample, StoryResult, StoryTexts

MAX_PADDING_FACTOR = 4  # An example's tables are padded to at most this many times their size.


class BreakpointProcessor(ReaderProcessor):
    """Makes the inputs of `BreakpointForPropositionCls`, and reads its outputs.

    An example is `{"story": text, sentences or chat messages, "propositions": [text]}`. It may have `slots`; `labels`,
    a row for each sentence; `questions`; and `constraints`. `{"stories": [one, other]}` asks which of two stories is
    plausible.

    Args:
        config: The model's settings.
        tokenizer: Its backbone's fast tokenizer.
    """

    config_class = BreakpointConfig
    pipeline_class = BeliefTrackingPipeline
    dataset_columns = DATASET_COLUMNS
    add_structure = staticmethod(add_structure)

    @classmethod
    def from_config(cls, config: BreakpointConfig) -> Self:
        """The processor of a model that `from_backbone` made.

        Args:
            config: That model's `config`.

        Returns:
            A processor with the backbone's tokenizer.
        """
        return cls(config, load_pretrained(AutoTokenizer, config.backbone_name_or_path, config))

    def collate(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """A list of examples always gets `example_labels`, with -100 where it has no label.

        A Trainer would otherwise leave that batch out of its `label_ids`, and pair each later label with another
        example's prediction.
        """
        inputs = super().collate(examples)
        inputs.setdefault("example_labels", {"beliefs": torch.full_like(inputs["belief_index"], TRAINER_PADDING)})
        return inputs

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        """The model's arguments for built examples, with labels if any example has them."""
        built = cast(Sequence[StoryExample], examples)
        self._check_padded_beliefs(built)
        inputs = self._inputs(built, with_labels=True)
        inputs["belief_index"] = belief_index(built)
        if "labels" in inputs:
            inputs["example_labels"] = example_labels(inputs["labels"]["beliefs"], inputs["belief_index"])
        return inputs

    @torch.no_grad()
    def predict(
        self, model: BreakpointForPropositionCls, examples: Sequence[Example], evidence: bool = False
    ) -> list[dict[str, Any]]:
        """Run the model on a batch, or on parts of it where stories of unlike shape would be mostly padding.

        Args:
            model: The model, in evaluation mode.
            examples: Raw or built. Their labels are not read.
            evidence: Give each belief all three `probabilities`, as those of a pair always have.

        Returns:
            For a story: `sentences`; `beliefs`, with `proposition`, `label`, `score` and `since` for each sentence
            and proposition; `slots` if it has any, with `slot`, `value`, `score` and `since` for each sentence and
            slot; `windows`; `answers` if it has questions; and `unread`, the indices of any sentences in a language
            that the reader does not know. For a pair: `plausible`, `conflict`, `score`, and such a result for each of
            its `stories`.
        """
        _, results = self._run(model, examples, evidence=evidence)
        return results

    @torch.no_grad()
    def predict_with_loss(
        self, model: BreakpointForPropositionCls, examples: Sequence[Example]
    ) -> tuple[Tensor, list[dict[str, Any]]]:
        """The loss on labelled examples and the results of `predict`, from one pass of the model."""
        return self._run(model, examples, with_labels=True)

    def calibrate(self, model: BreakpointForPropositionCls, examples: Iterable[Example]) -> bool:
        """Refit the model's scores, in place, so that each is again the probability that its label is right.

        Fine-tuning makes scores too sure. Only the entailment head has a calibration to refit. If its gate skips too
        many of these examples' changes, the config's `skip_threshold` is lowered too.

        Args:
            model: The model, with or without PEFT's adapters.
            examples: Raw or built, which the model was not trained on. Those without labels are passed over.

        Returns:
            Whether the scores were refitted. With another head, or too few labels, nothing changes.
        """
        return model.calibrate(self._labelled_batches(examples, model.device))

    def question_inputs(self, asked: Sequence[tuple[Sequence[str], str]]) -> dict[str, Tensor]:
        """The arguments of the model's `generate`.

        Args:
            asked: Pairs of a story's sentences and a question on them.

        Returns:
            `input_ids` and `attention_mask`.
        """
        return self._text.questions(asked, self.config.window_size)

    def head_inputs(self) -> HeadInputs:
        """The part of the processor that depends on the config's head."""
        inputs_class: type[HeadInputs] = head_class(self.config.head).inputs_class
        return inputs_class(self.config, self._text)

    @cached_property
    def _text(self) -> TextEncoder:
        return TextEncoder(self.tokenizer)

    def _conflict_inputs(self) -> Any:
        """The `PairInputs`, whose code a checkpoint has only if it takes pairs."""
        if not self.config.conflict_evidence:
            raise InputError("pairs of stories need a model trained with the config's conflict_evidence")
        return load_part(self.config.conflict_parts[1])(self.config, self._text)

    def _run(
        self,
        model: BreakpointForPropositionCls,
        examples: Sequence[Example],
        evidence: bool = False,
        with_labels: bool = False,
    ) -> tuple[Tensor, list[Any]]:
        """The mean loss and each example's result, from a pass for each group of like shape."""
        checked = [each if isinstance(each, CheckedExample) else add_structure(each, self.config) for each in examples]
        built = cast(list[StoryExample], checked)
        loss = torch.zeros((), device=model.device)
        results: dict[int, StoryResult | PairResult] = {}
        for indices in groups_of_like_shape([self._padded_shape(example) for example in built]):
            group = [built[index] for index in indices]
            outputs = model(**move_to_device(self._inputs(group, with_labels), model.device), return_dict=True)
            results.update(zip(indices, self._decode(model, group, outputs, evidence), strict=True))
            if outputs.loss is not None:
                loss += outputs.loss * len(group) / len(built)
        return loss, [results[index] for index in range(len(built))]

    def _inputs(self, examples: Sequence[StoryExample], with_labels: bool) -> dict[str, Any]:
        stories = [self._readable_story(story) for example in examples for story in example["stories"]]
        has_pairs = len(stories) > len(examples)
        inputs = self.head_inputs().batch(stories)
        if has_pairs:
            inputs["conflict_inputs"] = self._conflict_inputs().batch(examples)
        if with_labels and any(is_labelled(example) for example in examples):
            inputs["labels"] = batch_labels(examples, self._text, self.config)
            if has_pairs:
                inputs["labels"] |= self._conflict_inputs().targets(examples)
        return inputs

    def _labelled_batches(self, examples: Iterable[Example], device: torch.device) -> Iterator[BeliefBatch]:
        """A batch for each story that has labels."""
        for example in examples:
            for story in add_structure(example, self.config)["stories"]:
                if story["labels"]:
                    inputs = self._inputs([{"stories": [story], "plausible": None, "conflict": []}], with_labels=True)
                    yield BeliefBatch(**move_to_device(inputs, device))

    def _readable_story(self, story: Story) -> StoryTexts:
        """The story as the model is given it, without any lone foreign sentence."""
        known_languages = self.config.known_languages
        readable = readable_sentences(story["sentences"], known_languages)
        unread = [story["sentences"][index] for index in unread_indices(readable)]
        check_story_language(readable, unread, story["propositions"], known_languages)
        check_proposition_languages(story["propositions"], known_languages)
        return {"sentences": readable, "propositions": story["propositions"]}

    def _padded_shape(self, example: StoryExample) -> list[int]:
        head_inputs = self.head_inputs()
        story_shapes = [head_inputs.padded_shape(story) for story in example["stories"]]
        return [max(sizes) for sizes in zip(*story_shapes, strict=True)]

    def _check_padded_beliefs(self, examples: Sequence[StoryExample]) -> None:
        """`forward` returns one table for the whole batch, so it cannot take the stories apart as `predict` does."""
        stories = [story for example in examples for story in example["stories"]]
        _, num_sentences, num_propositions = table_shape(stories)
        if len(examples) > 1 and num_sentences * num_propositions > MAX_PADDING_FACTOR * self.config.max_beliefs:
            raise InputError(
                f"a batch has a story of {num_sentences:,} sentences and one of {num_propositions:,} propositions, "
                "and each would be padded to both; use a batch size of 1, or raise the config's max_beliefs"
            )

    def _decode(
        self,
        model: BreakpointForPropositionCls,
        examples: Sequence[StoryExample],
        outputs: BeliefOutput,
        evidence: bool,
    ) -> list[StoryResult | PairResult]:
        assert outputs.logits is not None
        probabilities_by_story = iter(outputs.logits.softmax(-1).cpu())
        conflict_logits = outputs.conflict_logits
        results: list[StoryResult | PairResult] = []
        for example in examples:
            stories = example["stories"]
            if len(stories) == 1:
                results.append(self._story_result(model, stories[0], next(probabilities_by_story), evidence))
                continue
            story_results = []
            for story in stories:
                story_results.append(self._story_result(model, story, next(probabilities_by_story), evidence=True))
            pair_result, conflict_logits = self._conflict_inputs().decode(stories, story_results, conflict_logits)
            results.append(pair_result)
        return results

    def _story_result(
        self, model: BreakpointForPropositionCls, story: Story, padded_probabilities: Tensor, evidence: bool
    ) -> StoryResult:
        sentences = list(story["sentences"])
        propositions = story["propositions"]
        readable = readable_sentences(sentences, self.config.known_languages)
        probabilities = with_doubt(padded_probabilities[: len(sentences), : len(propositions)], readable)
        check_finite(probabilities)
        result: StoryResult = {
            "sentences": sentences,
            "beliefs": [row.as_beliefs(propositions, evidence) for row in belief_rows(probabilities)],
            "windows": self.head_inputs().count_windows(readable),
        }
        if slots := story.get("slots"):
            check_proposition_languages(slots, self.config.known_languages)
            reader = load_part(self.config.slot_part).start(model, self.head_inputs(), slots)
            _, result["slots"] = reader.read_story(readable)
        if unread := unread_indices(readable):
            result["unread"] = unread
        if story["questions"] and self.config.generates_answers:
            result["answers"] = self._generate_answers(model, story)
        elif story["questions"]:
            result["answers"] = [_choose_option(question, probabilities) for question in story["questions"]]
        return result

    def _generate_answers(self, model: BreakpointForPropositionCls, story: Story) -> list[str | None]:
        prompts = []
        for question in story["questions"]:
            prompts.append((story["sentences"][: question["sentence"] + 1], question["question"]))
        answer_ids = model.generate(**move_to_device(self.question_inputs(prompts), model.device))
        answers = self.tokenizer.batch_decode(answer_ids, skip_special_tokens=True)
        return [answer.strip() for answer in answers]


def _choose_option(question: Question, probabilities: Tensor) -> str | None:
    """The answer of the best-believed option, or None for a question without options."""
    beliefs = probabilities[question["sentence"]].tolist()
    scored_answers: list[tuple[float, str]] = []
    for option in question["options"]:
        scored_answers.append((beliefs[option["proposition"]][option["label"]], option["answer"]))
    if not scored_answers:
        return None
    _, answer = max(scored_answers)
    return answer


@dataclass
class _Group:
    members: list[int]
    padded_shape: list[int]
    smallest_size: int


def groups_of_like_shape(shapes: Sequence[Sequence[int]]) -> list[list[int]]:
    """The indices of the shapes, in groups where padding makes none more than `MAX_PADDING_FACTOR` times larger.

    A batch is padded in several dimensions at once, so unlike shapes would multiply its cost.

    Example:
        >>> groups_of_like_shape([(500, 1), (1, 500), (400, 2)])
        [[0, 2], [1]]
    """
    groups: list[_Group] = []
    for index, shape in enumerate(shapes):
        size = math.prod(shape)
        for group in groups:
            padded_shape = list(map(max, group.padded_shape, shape))
            smallest_size = min(group.smallest_size, size)
            if math.prod(padded_shape) <= MAX_PADDING_FACTOR * smallest_size:
                group.members.append(index)
                group.padded_shape = padded_shape
                group.smallest_size = smallest_size
                break
        else:
            groups.append(_Group([index], list(shape), size))
    return [group.members for group in groups]
