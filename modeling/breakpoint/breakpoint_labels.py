"""The tensors that `breakpoint_losses` takes, from a batch of built examples."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..common.batches import pad
from ..common.modeling import TRAINER_PADDING
from ..common.processing import Example
from .breakpoint_conflicts import candidates_of
from .breakpoint_host import HostArray
from .breakpoint_text import TextEncoder
from .configuration_breakpoint import NO_LABEL, BreakpointConfig
from .structure import AT_MOST_ONE, EQUIVALENT

Story = Mapping[str, Any]

IGNORED_TOKEN = -100  # what PyTorch's cross-entropy skips


class AnsweredQuestion(NamedTuple):
    story_index: int
    question: Mapping[str, Any]
    weight: float


def is_labelled(example: Example) -> bool:
    """Whether a built example has anything to learn from: beliefs, an answer, or which story is plausible."""
    if example["plausible"] is not None:
        return True
    return any(story["labels"] or _answered_questions(story) for story in example["stories"])


def batch_labels(examples: Sequence[Example], text: TextEncoder, config: BreakpointConfig) -> dict[str, Any]:
    """The targets of each loss that the config and the examples call for.

    Every example weighs the same. Its weight is shared equally by its stories, and a story's by its questions.
    """
    stories = []
    story_weights = []
    for example in examples:
        for story in example["stories"]:
            stories.append(story)
            story_weights.append(1 / len(example["stories"]) / len(examples))

    beliefs = _belief_table(stories)
    targets = {"beliefs": beliefs, "host_beliefs": HostArray(beliefs.numpy()), "weight": torch.tensor(story_weights)}
    if config.constraint_loss_weight:
        targets["at_most_one"] = _constraint_members(stories, AT_MOST_ONE)
        targets["equivalent"] = _constraint_members(stories, EQUIVALENT)
    if len(stories) > len(examples):
        targets |= _conflict_targets(examples)

    questions = []
    for story_index, story in enumerate(stories):
        answered = _answered_questions(story)
        for question in answered:
            questions.append(AnsweredQuestion(story_index, question, story_weights[story_index] / len(answered)))
    if questions and config.generates_answers:
        targets |= _generation_targets(questions, stories, text, config.window)
    elif config.answer_loss_weight:
        targets |= _option_targets(questions)

    if config.has_decoder and config.generation_loss_weight:
        targets |= _regeneration_targets(stories, text)
    return targets


def belief_index(examples: Sequence[Example]) -> Tensor:
    """[examples, beliefs]: where each example's beliefs lie in the flattened [B, T, P], with -1 in the padding."""
    stories = [story for example in examples for story in example["stories"]]
    shape = (len(stories), _most(stories, "sentences"), _most(stories, "propositions"))
    places_by_story = iter(np.arange(np.prod(shape)).reshape(shape))
    rows = []
    for example in examples:
        places = []
        for story in example["stories"]:
            places.append(next(places_by_story)[: len(story["sentences"]), : len(story["propositions"])].ravel())
        rows.append(np.concatenate(places))
    return pad(rows, fill=-1)


def example_labels(belief_table: Tensor, index: Tensor) -> dict[str, Tensor]:
    """The labels of [B, T, P] in the layout of `belief_index`, with -100 in the padding and where there is none."""
    labels = belief_table.flatten()[index]
    return {"beliefs": labels.masked_fill((index < 0) | (labels == NO_LABEL), TRAINER_PADDING)}


def _answered_questions(story: Story) -> list[Mapping[str, Any]]:
    return [question for question in story["questions"] if question["answer"]]


def _most(stories: Sequence[Story], field: str) -> int:
    return max(len(story[field]) for story in stories)


def _belief_table(stories: Sequence[Story]) -> Tensor:
    """[B, T, P], with `NO_LABEL` in the padding and where a story has none."""
    table = np.full((len(stories), _most(stories, "sentences"), _most(stories, "propositions")), NO_LABEL)
    for index, story in enumerate(stories):
        if story["labels"]:
            table[index, : len(story["sentences"]), : len(story["propositions"])] = story["labels"]
    return torch.from_numpy(table)


def _constraint_members(stories: Sequence[Story], kind: str) -> Tensor:
    """[B, K, P] with 1 at each constraint's propositions, except -1 at the second of an equivalent pair."""
    constraints_by_story = []
    for story in stories:
        constraints_by_story.append([constraint for constraint in story["constraints"] if constraint["kind"] == kind])

    shape = (len(stories), max(map(len, constraints_by_story)), _most(stories, "propositions"))
    members = np.zeros(shape, np.int8)
    for story_index, constraints in enumerate(constraints_by_story):
        for row, constraint in enumerate(constraints):
            members[story_index, row, constraint["propositions"]] = [1, -1] if kind == EQUIVALENT else 1
    return torch.from_numpy(members)


def _conflict_targets(examples: Sequence[Example]) -> dict[str, Tensor]:
    """Which candidates are right. Where only the story is labelled, any two of its sentences are.

    `candidate_index` [pairs, candidates] has the places of each pair's candidates among all, and -1 in the padding.
    """
    is_right: list[bool] = []
    candidate_index = []
    for example in examples:
        if len(example["stories"]) != 2:
            continue
        first_candidate = len(is_right)
        faulty_story = None if example["plausible"] is None else 1 - example["plausible"]
        for story, earlier, later in candidates_of(example["stories"]):
            is_right.append(story == faulty_story and example["conflict"] in ([], [earlier, later]))
        candidate_index.append(range(first_candidate, len(is_right)))
    return {
        "conflicts": torch.tensor(is_right),
        "candidate_index": pad(candidate_index, fill=-1),
        "examples": torch.tensor(len(examples)),
    }


def _generation_targets(
    questions: Sequence[AnsweredQuestion], stories: Sequence[Story], text: TextEncoder, window: int
) -> dict[str, Tensor]:
    """For T5 to answer each question from the sentences up to it."""
    prompts = []
    answers = []
    for story_index, question, _ in questions:
        sentences = stories[story_index]["sentences"][: question["sentence"] + 1]
        prompts.append((sentences, question["question"]))
        answers.append(question["answer"])
    inputs = text.questions(prompts, window)
    return {
        "question_ids": inputs["input_ids"],
        "question_mask": inputs["attention_mask"],
        "answer_ids": pad(text.with_special_tokens(answers), IGNORED_TOKEN),
        "answer_weight": torch.tensor([question.weight for question in questions]),
    }


def _option_targets(questions: Sequence[AnsweredQuestion]) -> dict[str, Any]:
    """The story, sentence, proposition and label of each option, the right one first.

    A question none of whose options is right is left out.
    """
    options_by_question = []
    weights = []
    for story_index, question, weight in questions:
        right = [option for option in question["options"] if option["answer"] == question["answer"]]
        wrong = [option for option in question["options"] if option["answer"] != question["answer"]]
        if not right:
            continue
        rows = [(story_index, question["sentence"], option["proposition"], option["label"]) for option in right + wrong]
        options_by_question.append(rows)
        weights.append(weight)
    if not options_by_question:
        return {}
    options = pad(options_by_question, fill=-1, item_shape=(4,))
    stories, _, propositions, _ = options[:, 0].numpy().T
    return {
        "options": options,
        "option_weight": torch.tensor(weights),
        "host_right_options": HostArray(np.stack([stories, propositions], axis=1)),
    }


def _regeneration_targets(stories: Sequence[Story], text: TextEncoder) -> dict[str, Tensor]:
    """For T5 to write each sentence again from its breakpoint."""
    sentences = [sentence for story in stories for sentence in story["sentences"]]
    return {"sentence_ids": pad(text.with_special_tokens(sentences), IGNORED_TOKEN)}
