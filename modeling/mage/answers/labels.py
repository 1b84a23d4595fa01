"""What the reader learns from a labelled example, and a count of the examples from which it can learn nothing."""

import logging

import regex

from ...common.errors import InputError
from ...text.words import widen_to_words
from ..configuration_mage import NO_ANSWER, MageConfig
from ..tokens import answer_key
from ..types import ANSWER_NOT_IN_PASSAGE, ANSWER_OF_SEVERAL_WORDS, ClozeExample
from .choices import Choice, Choices, positions_of

logger = logging.getLogger(__name__)

_ADD_ANSWERS = (
    "add the answers with `processor = processor.extended(examples)` and `model = model.grown(processor.config)`"
)
_WITHOUT_SPACES = regex.compile(r"[\p{Han}\p{Hiragana}]\w|\w[\p{Han}\p{Hiragana}]")
_REFUSED_AFTER = 16  # Examples, if none of them can be learnt from.


def right_choices(example: ClozeExample, choices: Choices, config: MageConfig) -> list[Choice]:
    """What the labels hold. With none, the example adds nothing to the loss."""
    answer = example["answer"]
    if answer is None:
        return []
    key = answer_key(answer)
    if key in choices:
        return [choices[key]]
    if answer and not example["candidates"] and _widens_to(answer, example, config):
        positions = positions_of([key], example, config)[key]
        if positions:
            return [Choice(positions, None)]
    is_unanswerable = ANSWER_NOT_IN_PASSAGE in example["notes"] and key not in ("yes", "no")
    return [choices[NO_ANSWER]] if config.can_abstain and is_unanswerable else []


def needs_answer_class(answer: str, example: ClozeExample, config: MageConfig) -> bool:
    """Whether the reader is to learn an example's answer as a class, since it cannot point at it."""
    if config.answer_mode == "extractive":
        return False
    if config.answer_mode == "classification" or ANSWER_NOT_IN_PASSAGE in example["notes"]:
        return True
    if ANSWER_OF_SEVERAL_WORDS not in example["notes"]:
        return False
    return config.answer_span == "word" or not _widens_to(answer, example, config)


def _widens_to(answer: str, example: ClozeExample, config: MageConfig) -> bool:
    """Whether pointing at one token could stand for all those of an example's answer."""
    if config.answer_span == "word":
        return widen_to_words(answer, 0, 1) == (0, len(answer))
    if not _WITHOUT_SPACES.search(answer):
        return True
    # The linker finds no mentions in such a script, but the user's clusters may give them.
    mentions = {" ".join(example["tokens"][start:end]) for chain in example["chains"] for start, end in chain}
    return answer_key(answer) in map(answer_key, mentions)


def cause_of_missing_label(example: ClozeExample, config: MageConfig) -> str:
    """Why `right_choices` gives nothing for a labelled example, and what would mend that."""
    if not example["answer"]:
        return f"it has no answer, and the reader cannot decline (can_abstain); {_ADD_ANSWERS}"
    if config.answer_mode == "classification":
        return f"the answer is not among the config's answers; {_ADD_ANSWERS}"
    remedy = _ADD_ANSWERS if config.answer_mode == "both" else f"set answer_mode='both' and {_ADD_ANSWERS}"
    if ANSWER_NOT_IN_PASSAGE in example["notes"]:
        return f"the answer is neither in the passage nor among the config's answers; {remedy}"
    if not _WITHOUT_SPACES.search(example["answer"]):
        remedy = f"set answer_span='mention', or {remedy}"
    return f"the answer is more than one token; give candidates, or {remedy}"


class LabelCheck:
    """Counts, for a data collator, the examples that add nothing to the loss.

    A collator never sees its data set whole. It takes the first pass for over when such an example comes again.
    """

    def __init__(self) -> None:
        self.num_examples = 0
        self.unlearnable: set[int] = set()
        self.has_learnable = False
        self.cause = ""  # That of the first such example.
        self._num_reported = 0

    def count(self, num_examples: int, unlearnable: set[int], has_learnable: bool) -> None:
        """Add a batch. Warn as the count grows, and refuse where there is nothing to learn.

        Args:
            num_examples: The batch's labelled examples.
            unlearnable: A hash of each that adds nothing to the loss.
            has_learnable: Whether there is any other.
        """
        self.has_learnable |= has_learnable
        has_come_again = bool(unlearnable) and unlearnable <= self.unlearnable
        if not has_come_again:
            self.num_examples += num_examples
            self.unlearnable |= unlearnable
        if not self.has_learnable and (has_come_again or self.num_examples >= _REFUSED_AFTER):
            raise InputError(f"the reader can learn from none of the {self.num_examples} examples so far: {self.cause}")

        num_unlearnable = len(self.unlearnable)
        if num_unlearnable > self._num_reported and (has_come_again or num_unlearnable >= 10 * self._num_reported):
            message = "the reader cannot learn from %d of the %d examples so far, which add nothing to the loss: %s"
            logger.warning(message, num_unlearnable, self.num_examples, self.cause)
            self._num_reported = num_unlearnable
