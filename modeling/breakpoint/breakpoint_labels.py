"""The tensors that `breakpoint_losses` takes, from a batch of built examples."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..common.processing_reader import Example, pad
from .breakpoint_conflicts import candidates_of
from .breakpoint_text import TextEncoder
from .configuration_breakpoint import NO_LABEL, BreakpointConfig
from .structure_breakpoint import AT_MOST_ONE, EQUIVALENT

Story = Mapping[str, Any]

_IGNORED = -100


def is_labelled(example: Example) -> bool:
    stories = example["stories"]
    return example["plausible"] is not None or any(story["labels"] or _answered(story) for story in stories)


def batch_labels(examples: Sequence[Example], text: TextEncoder, config: BreakpointConfig) -> dict[str, Tensor]:
    stories = [story for example in examples for story in example["stories"]]
    weights = [1 / len(example["stories"]) / len(examples) for example in examples for _ in example["stories"]]
    steps, width = (max(len(story[part]) for story in stories) for part in ("sentences", "propositions"))
    beliefs = np.full((len(stories), steps, width), NO_LABEL)
    for table, story in zip(beliefs, stories, strict=True):
        if story["labels"]:
            table[: len(story["sentences"]), : len(story["propositions"])] = story["labels"]
    labels = {"beliefs": torch.from_numpy(beliefs), "weight": torch.tensor(weights)}
    if config.constraint_loss_weight:
        labels["at_most_one"] = _members(stories, AT_MOST_ONE, width)
        labels["equivalent"] = _members(stories, EQUIVALENT, width)
    if len(stories) > len(examples):
        right = [is_right for example in examples if len(example["stories"]) == 2 for is_right in _conflicts(example)]
        labels |= {"conflicts": torch.tensor(right), "examples": torch.tensor(len(examples))}

    questions = [(n, each, weights[n] / len(own)) for n, own in enumerate(map(_answered, stories)) for each in own]
    if questions and config.generates_answers:
        asked = text.questions(
            [(stories[n]["sentences"][: q["sentence"] + 1], q["question"]) for n, q, _ in questions], config.window
        )
        labels["question_ids"], labels["question_mask"] = asked["input_ids"], asked["attention_mask"]
        labels["answer_ids"] = pad(text.framed([question["answer"] for _, question, _ in questions]), _IGNORED)
        labels["answer_weight"] = torch.tensor([weight for *_, weight in questions])
    elif config.answer_loss_weight and (choices := [(rows, w) for n, q, w in questions if (rows := _options(n, q))]):
        labels["options"] = pad([rows for rows, _ in choices], fill=-1, item_shape=(4,))
        labels["option_weight"] = torch.tensor([weight for _, weight in choices])
    if config.has_decoder and config.generation_loss_weight:
        told = [story["sentences"] for story in stories]
        labels["sentence_ids"] = pad(text.framed([sentence for own in told for sentence in own]), _IGNORED)
        labels["sentence_weight"] = torch.tensor([weights[n] / len(own) for n, own in enumerate(told) for _ in own])
    return labels


def _answered(story: Story) -> list[Any]:
    return [question for question in story["questions"] if question["answer"]]


def _options(story: int, question: Mapping[str, Any]) -> list[tuple[int, int, int, int]]:
    """Story, sentence, proposition and label of each option, the right one first; nothing if none is right."""
    options = sorted(question["options"], key=lambda option: option["answer"] != question["answer"])
    if not options or options[0]["answer"] != question["answer"]:
        return []
    return [(story, question["sentence"], option["proposition"], option["label"]) for option in options]


def _conflicts(example: Example) -> list[bool]:
    """Where only the story is labelled, any two of its sentences count as right."""
    faulty = None if example["plausible"] is None else 1 - example["plausible"]
    return [story == faulty and example["conflict"] in ([], pair) for story, *pair in candidates_of(example["stories"])]


def _members(stories: Sequence[Story], kind: str, width: int) -> Tensor:
    """[B, K, P] with 1 at each constraint's propositions, except -1 at the second of an equivalent pair."""
    groups = [[each["propositions"] for each in story["constraints"] if each["kind"] == kind] for story in stories]
    members = np.zeros((len(stories), max(map(len, groups)), width), np.int8)
    for table, own in zip(members, groups, strict=True):
        for row, group in zip(table, own, strict=False):
            row[group] = [1, -1] if kind == EQUIVALENT else 1
    return torch.from_numpy(members)
