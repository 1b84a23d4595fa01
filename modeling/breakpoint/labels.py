"""The targets of the losses, from a batch of built examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..common.batches import pad
from ..common.modeling import TRAINER_PADDING
from .batch import HostArray, Targets
from .configuration_breakpoint import NO_LABEL, BreakpointConfig
from .encoding.tokens import TextEncoder
from .structure import AT_MOST_ONE, EQUIVALENT, IMPLIES
from .types import Question, Story, StoryExample

IGNORED_TOKEN = -100  # what PyTorch's cross-entropy skips


class AnsweredQuestion(NamedTuple):
    story_index: int
    question: Question
    weight: float


def is_labelled(example: StoryExample) -> bool:
    """Whether a built example has anything to learn from: beliefs, an answer, or which story is plausible."""
    if example["plausible"] is not None:
        return True
    return any(story["labels"] or _answered_questions(story) for story in example["stories"])


def batch_labels(examples: Sequence[StoryExample], text: TextEncoder, config: BreakpointConfig) -> Targets:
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
    targets: Targets = {
        "beliefs": beliefs,
        "host_beliefs": HostArray(beliefs.numpy()),
        "weight": torch.tensor(story_weights),
    }
    if config.constraint_loss_weight:
        targets["at_most_one"] = _constraint_members(stories, AT_MOST_ONE)
        targets["equivalent"] = _constraint_members(stories, EQUIVALENT)
        targets["implies"] = _constraint_members(stories, IMPLIES)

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


def belief_index(examples: Sequence[StoryExample]) -> Tensor:
    """[examples, beliefs]: where each example's beliefs lie in the flattened [B, T, P], with -1 in the padding."""
    stories = [story for example in examples for story in example["stories"]]
    shape = table_shape(stories)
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


def _answered_questions(story: Story) -> list[Question]:
    return [question for question in story["questions"] if question["answer"]]


def table_shape(stories: Sequence[Story]) -> tuple[int, int, int]:
    """B, T and P: the stories, and the most sentences and propositions that one has."""
    num_sentences = max(len(story["sentences"]) for story in stories)
    num_propositions = max(len(story["propositions"]) for story in stories)
    return len(stories), num_sentences, num_propositions


def _belief_table(stories: Sequence[Story]) -> Tensor:
    """[B, T, P], with `NO_LABEL` in the padding and where a story has none."""
    table = np.full(table_shape(stories), NO_LABEL)
    for index, story in enumerate(stories):
        if story["labels"]:
            table[index, : len(story["sentences"]), : len(story["propositions"])] = story["labels"]
    return torch.from_numpy(table)


def _constraint_members(stories: Sequence[Story], kind: str) -> Tensor:
    """[B, K, P] with 1 at each constraint's propositions, except -1 at the last of an equivalence or implication."""
    constraints_by_story = []
    for story in stories:
        constraints_by_story.append([constraint for constraint in story["constraints"] if constraint["kind"] == kind])

    num_stories, _, num_propositions = table_shape(stories)
    members = np.zeros((num_stories, max(map(len, constraints_by_story)), num_propositions), np.int8)
    for story_index, constraints in enumerate(constraints_by_story):
        for row, constraint in enumerate(constraints):
            members[story_index, row, constraint["propositions"]] = 1
            if kind != AT_MOST_ONE:
                members[story_index, row, constraint["propositions"][-1]] = -1
    return torch.from_numpy(members)


def _generation_targets(
    questions: Sequence[AnsweredQuestion], stories: Sequence[Story], text: TextEncoder, window: int
) -> Targets:
    """For T5 to answer each question from the sentences up to it."""
    prompts = []
    answers = []
    for story_index, question, _ in questions:
        sentences = stories[story_index]["sentences"][: question["sentence"] + 1]
        prompts.append((sentences, question["question"]))
        answers.append(question["answer"] or "")
    inputs = text.questions(prompts, window)
    return {
        "question_ids": inputs["input_ids"],
        "question_mask": inputs["attention_mask"],
        "answer_ids": pad(text.with_special_tokens(answers), IGNORED_TOKEN),
        "answer_weight": torch.tensor([question.weight for question in questions]),
    }


def _option_targets(questions: Sequence[AnsweredQuestion]) -> Targets:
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


def _regeneration_targets(stories: Sequence[Story], text: TextEncoder) -> Targets:
    """For T5 to write each sentence again from its breakpoint."""
    sentences = [sentence for story in stories for sentence in story["sentences"]]
    return {"sentence_ids": pad(text.with_special_tokens(sentences), IGNORED_TOKEN)}
