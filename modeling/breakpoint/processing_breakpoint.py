"""From stories to the model's tensors, and from its logits to beliefs."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import torch
from torch import Tensor
from transformers import AutoTokenizer

from ..common.backbones import load_pretrained
from ..common.batches import ReaderBatch, move_to_device
from ..common.errors import InputError, check_finite
from ..common.modeling import TRAINER_PADDING
from ..common.processing import Example, ReaderProcessor
from ..common.subwords import SpellingTokenizer
from .breakpoint_beliefs import belief_rows
from .breakpoint_conflicts import Candidate, candidates_of, conflict_inputs
from .breakpoint_host import HostArray
from .breakpoint_inputs import HeadInputs, MemoryInputs, PaperInputs, RelationInputs, Story
from .breakpoint_labels import batch_labels, belief_index, example_labels, is_labelled
from .breakpoint_languages import (
    check_proposition_languages,
    check_story_language,
    readable_sentences,
    unread_indices,
    with_doubt,
)
from .breakpoint_padding import MAX_PADDING_FACTOR, groups_of_like_shape
from .breakpoint_text import TextEncoder
from .configuration_breakpoint import BreakpointConfig
from .entailment_inputs import EntailmentInputs
from .heads.locations.inputs import LocationInputs
from .pipeline_breakpoint import BeliefTrackingPipeline
from .structure import DATASET_COLUMNS, add_structure

HEAD_INPUTS: dict[str, type[HeadInputs]] = {
    "memory": MemoryInputs,
    "published": PaperInputs,
    "paper": PaperInputs,
    "relations": RelationInputs,
    "entailment": EntailmentInputs,
    "locations": LocationInputs,
}


class BreakpointProcessor(ReaderProcessor):
    """Makes the inputs of `BreakpointForPropositionCls`, and reads its outputs.

    An example is `{"story": text or sentences, "propositions": [text]}`. It may have `labels`, a row for each
    sentence; `questions`; and `constraints`. `{"stories": [one, other]}` asks which of two stories is plausible.

    Args:
        config: The model's settings.
        tokenizer: Its backbone's fast tokenizer.

    Example:
        >>> processor = AutoProcessor.from_pretrained(checkpoint)
        >>> batch = processor({"story": "Ana left. It rained.", "propositions": ["Ana is here"]})
        >>> model(**batch).logits.shape
        torch.Size([1, 2, 1, 3])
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

        Example:
            >>> processor = BreakpointProcessor.from_config(model.config)
        """
        return cls(config, load_pretrained(AutoTokenizer, config.backbone_name_or_path, config))

    def __call__(
        self, examples: Mapping[str, Any] | Sequence[Mapping[str, Any]], return_tensors: str | None = "pt"
    ) -> ReaderBatch:
        """Make the model's inputs, as every reader's processor does.

        A list of examples always gets `example_labels`, with -100 where it has no label. A Trainer would otherwise
        leave that batch out of its `label_ids`, and pair each later label with another example's prediction.
        """
        batch = super().__call__(examples, return_tensors)
        if not isinstance(examples, Mapping) and "example_labels" not in batch:
            batch["example_labels"] = {"beliefs": 0 * batch["belief_index"] + TRAINER_PADDING}
        return batch

    def head_inputs(self) -> HeadInputs:
        """The part of the processor that depends on the config's head."""
        return HEAD_INPUTS[self.config.head](self.config, self._text)

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        """The model's arguments for built examples, with labels if any example has them."""
        self._check_padded_beliefs(examples)
        inputs = self._inputs_with_labels(examples)
        inputs["belief_index"] = belief_index(examples)
        if "labels" in inputs:
            inputs["example_labels"] = example_labels(inputs["labels"]["beliefs"], inputs["belief_index"])
        return inputs

    def question_inputs(self, asked: Sequence[tuple[Sequence[str], str]]) -> dict[str, Tensor]:
        """The arguments of the model's `generate`.

        Args:
            asked: Pairs of a story's sentences and a question on them.

        Returns:
            `input_ids` and `attention_mask`.

        Example:
            >>> inputs = processor.question_inputs([(["Ana went to the barn."], "Where is Ana?")])
            >>> processor.tokenizer.batch_decode(model.generate(**inputs), skip_special_tokens=True)
            ['barn']
        """
        return self._text.questions(asked, self.head_inputs().window)

    @torch.no_grad()
    def predict(self, model: Any, examples: Sequence[Example], evidence: bool = False) -> list[dict[str, Any]]:
        """Run the model on a batch, or on parts of it where stories of unlike shape would be mostly padding.

        Args:
            model: A `BreakpointForPropositionCls` in evaluation mode.
            examples: Raw or built. Their labels are not read.
            evidence: Give each belief all three `probabilities`, as those of a pair always have.

        Returns:
            For a story: `sentences`; `beliefs`, with `proposition`, `label`, `score` and `since` for each sentence
            and proposition; `windows`; `answers` if it has questions; and `unread`, the indices of any sentences in a
            language that the reader does not know. For a pair: `plausible`, `conflict`, `score`, and
            such a result for each of its `stories`.

        Example:
            >>> [result] = processor.predict(model, [{"story": "Ana left.", "propositions": ["Ana is here"]}])
            >>> result["beliefs"][0][0]["label"]
            'false'
        """
        examples = [add_structure(example, self.config) for example in examples]
        results: dict[int, dict[str, Any]] = {}
        for indices in self._groups_of_like_shape(examples):
            group = [examples[index] for index in indices]
            outputs = model(**move_to_device(self._unlabelled_inputs(group), model.device), return_dict=True)
            results.update(zip(indices, self._decode(model, group, outputs, evidence), strict=True))
        return [results[index] for index in range(len(examples))]

    @torch.no_grad()
    def predict_with_loss(self, model: Any, examples: Sequence[Example]) -> tuple[Tensor, list[dict[str, Any]]]:
        """The loss on labelled examples and the results of `predict`, from one pass of the model."""
        examples = [add_structure(example, self.config) for example in examples]
        loss = torch.zeros((), device=model.device)
        results: dict[int, dict[str, Any]] = {}
        for indices in self._groups_of_like_shape(examples):
            group = [examples[index] for index in indices]
            outputs = model(**move_to_device(self._inputs_with_labels(group), model.device), return_dict=True)
            results.update(zip(indices, self._decode(model, group, outputs, evidence=False), strict=True))
            if outputs.loss is not None:
                loss += outputs.loss * len(group) / len(examples)
        return loss, [results[index] for index in range(len(examples))]

    @cached_property
    def _text(self) -> TextEncoder:
        return TextEncoder(SpellingTokenizer(self.tokenizer))

    def _groups_of_like_shape(self, examples: Sequence[Example]) -> list[list[int]]:
        head_inputs = self.head_inputs()
        shapes = []
        for example in examples:
            story_shapes = [head_inputs.padded_shape(story) for story in example["stories"]]
            shapes.append([max(sizes) for sizes in zip(*story_shapes, strict=True)])
        return groups_of_like_shape(shapes)

    def _check_padded_beliefs(self, examples: Sequence[Example]) -> None:
        """`forward` returns one table for the whole batch, so it cannot take the stories apart as `predict` does."""
        stories = [story for example in examples for story in example["stories"]]
        num_sentences = max(len(story["sentences"]) for story in stories)
        num_propositions = max(len(story["propositions"]) for story in stories)
        if len(examples) > 1 and num_sentences * num_propositions > MAX_PADDING_FACTOR * self.config.max_beliefs:
            raise InputError(
                f"a batch has a story of {num_sentences:,} sentences and one of {num_propositions:,} propositions, "
                "and each would be padded to both; use a batch size of 1, or raise the config's max_beliefs"
            )

    def _inputs_with_labels(self, examples: Sequence[Example]) -> dict[str, Any]:
        inputs = self._unlabelled_inputs(examples)
        if any(is_labelled(example) for example in examples):
            inputs["labels"] = batch_labels(examples, self._text, self.config)
        return inputs

    def _unlabelled_inputs(self, examples: Sequence[Example]) -> dict[str, Any]:
        stories = [self._readable_story(story) for example in examples for story in example["stories"]]
        head_inputs = self.head_inputs()
        inputs = head_inputs.batch(stories)
        inputs["propositions"]["host_index"] = HostArray(inputs["proposition_index"].numpy())
        has_pairs = len(stories) > len(examples)
        if has_pairs:
            if not self.config.conflict_evidence:
                raise InputError("pairs of stories need a model trained with the config's conflict_evidence")
            inputs["conflict_inputs"] = conflict_inputs(examples, self._text, head_inputs.window, self.config)
        return inputs

    def _readable_story(self, story: Story) -> Story:
        """The story as the model is given it, without any lone foreign sentence."""
        known_languages = self.config.known_languages
        readable = readable_sentences(story["sentences"], known_languages)
        check_story_language(story["sentences"], readable, story["propositions"], known_languages)
        check_proposition_languages(story["propositions"], known_languages)
        return {**story, "sentences": readable}

    def _decode(self, model: Any, examples: Sequence[Example], outputs: Any, evidence: bool) -> list[dict[str, Any]]:
        probabilities_by_story = iter(outputs.logits.softmax(-1).cpu())
        num_earlier_candidates = 0
        results = []
        for example in examples:
            is_pair = len(example["stories"]) == 2
            story_results = []
            for story in example["stories"]:
                story_results.append(
                    self._story_result(model, story, next(probabilities_by_story), evidence or is_pair)
                )
            if not is_pair:
                results.append(story_results[0])
                continue

            candidates = candidates_of(example["stories"])
            conflict_logits = outputs.conflict_logits[num_earlier_candidates:][: len(candidates)]
            num_earlier_candidates += len(candidates)
            check_finite(conflict_logits)
            pair_result = _pair_result(candidates, conflict_logits.softmax(0).tolist())
            results.append(pair_result | {"stories": story_results})
        return results

    def _story_result(self, model: Any, story: Story, padded_probabilities: Tensor, evidence: bool) -> dict[str, Any]:
        sentences = list(story["sentences"])
        propositions = story["propositions"]
        readable = readable_sentences(sentences, self.config.known_languages)
        probabilities = with_doubt(padded_probabilities[: len(sentences), : len(propositions)], readable)
        check_finite(probabilities)
        result = {
            "sentences": sentences,
            "beliefs": [row.as_beliefs(propositions, evidence) for row in belief_rows(probabilities)],
            "windows": self.head_inputs().count_windows(readable),
        }
        if unread := unread_indices(readable):
            result["unread"] = unread
        if story["questions"] and self.config.generates_answers:
            result["answers"] = self._generate_answers(model, story)
        elif story["questions"]:
            result["answers"] = [_choose_option(question, probabilities) for question in story["questions"]]
        return result

    def _generate_answers(self, model: Any, story: Story) -> list[str]:
        prompts = []
        for question in story["questions"]:
            prompts.append((story["sentences"][: question["sentence"] + 1], question["question"]))
        answer_ids = model.generate(**move_to_device(self.question_inputs(prompts), model.device))
        answers = self.tokenizer.batch_decode(answer_ids, skip_special_tokens=True)
        return [answer.strip() for answer in answers]


def _choose_option(question: Mapping[str, Any], probabilities: Tensor) -> str | None:
    """The answer of the best-believed option, or None for a question without options."""
    beliefs = probabilities[question["sentence"]].tolist()
    scored_answers: list[tuple[float, str]] = []
    for option in question["options"]:
        scored_answers.append((beliefs[option["proposition"]][option["label"]], option["answer"]))
    if not scored_answers:
        return None
    _, answer = max(scored_answers)
    return answer


def _pair_result(candidates: Sequence[Candidate], probabilities: Sequence[float]) -> dict[str, Any]:
    """The story with more of the probability is at fault, in its likeliest candidate."""
    scored_by_story: tuple[list[tuple[float, Candidate]], ...] = ([], [])
    blame = [0.0, 0.0]
    for candidate, probability in zip(candidates, probabilities, strict=True):
        scored_by_story[candidate.story].append((probability, candidate))
        blame[candidate.story] += probability

    faulty_story = int(blame[1] > blame[0])
    _, conflict = max(scored_by_story[faulty_story])
    return {
        "plausible": 1 - faulty_story,
        "conflict": [conflict.earlier, conflict.later],
        "score": min(1.0, blame[faulty_story]),  # Rounding can take the sum past 1.
    }
