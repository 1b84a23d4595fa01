"""Pairs of stories with no weights of their own: the conflict is asked of the belief head, or of T5's decoder.

The authors ask the decoder, and keep propositions for the physical states. Propositions serve any backbone.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ....common.batches import pad
from ....common.errors import InputError
from ....layers.mask_hooks import as_mask
from ...batch import BeliefBatch, TensorGroup
from ...configuration_breakpoint import TRUE, BreakpointConfig
from ...encoding.backbone import MaskedEncoder
from ...encoding.windows import WindowPacker
from ...labels import IGNORED_TOKEN
from ...losses import MASKED_LOGIT, text_losses
from ...types import Story, StoryExample
from ..base import BeliefHead, HeadOutput
from .pairs import PairInputs, candidates_of

EARLIER_PROPOSITION = "a later sentence conflicts with this"
LATER_PROPOSITION = "this conflicts with the sentence {distance} before"
STORY_NAMES = ("A", "B")
STORY_QUESTION = "Which story is implausible?"
CONFLICT_QUESTION = "Which two sentences conflict?"


class PropositionInputs(PairInputs):
    """Makes the tensors of `PropositionConflicts`."""

    def batch(self, examples: Sequence[StoryExample]) -> TensorGroup:
        places = self.places(examples)
        longest_distance = max(later - earlier for _, _, earlier, later in places)
        texts = [LATER_PROPOSITION.format(distance=distance) for distance in range(1, longest_distance + 1)]
        packer = WindowPacker(self.config, self.text)
        propositions = packer.pack_propositions(packer.tokenize([EARLIER_PROPOSITION, *texts], "proposition"))
        return {"places": torch.tensor(places), "propositions": propositions}


class PropositionConflicts(nn.Module):
    """Scores two sentences by the log-odds of a proposition at each one's breakpoint. Each story is read alone."""

    def __init__(self, config: BreakpointConfig, encoder: MaskedEncoder) -> None:
        super().__init__()

    def predict(
        self, encoder: MaskedEncoder, head: BeliefHead, beliefs: HeadOutput, batch: BeliefBatch, inputs: TensorGroup
    ) -> Tensor:
        """[C], a logit for each candidate."""
        propositions = encoder(**inputs["propositions"], reuse=True)
        rows = torch.arange(len(propositions.breakpoints), device=batch.sentence_index.device)
        asked = batch._replace(proposition_index=rows.expand(len(batch.sentence_index), -1))
        logits = head(beliefs.sentences, propositions, asked).float()  # [B, T, 1 + distances, 3]
        log_odds: Tensor = logits[..., TRUE] - logits[..., :TRUE].logsumexp(-1)
        _, stories, earlier, later = inputs["places"].unbind(1)
        return log_odds[stories, earlier, 0] + log_odds[stories, later, later - earlier]


class AnswerInputs(PairInputs):
    """Makes the tensors of `AnswerConflicts`: Q questions, their A answers, and each candidate's two answers."""

    def batch(self, examples: Sequence[StoryExample]) -> TensorGroup:
        self.places(examples)  # It refuses a story that is too long.
        questions: list[tuple[list[str], str]] = []
        answers: list[tuple[int, str]] = []  # each with the number of its question
        answers_of_candidate = []
        for stories in (example["stories"] for example in examples if len(example["stories"]) == 2):
            first_question, first_answer = len(questions), len(answers)
            questions += _questions_on(stories)
            answers += [(first_question, name) for name in STORY_NAMES]
            for story, earlier, later in candidates_of(stories):
                answers_of_candidate.append((first_answer + story, len(answers)))
                answers.append((first_question + 1 + story, f"{earlier + 1}, {later + 1}"))
        return {
            **self.text.questions(questions, self.config.window),
            "answer_ids": pad(self.text.with_special_tokens([answer for _, answer in answers]), IGNORED_TOKEN),
            "question_of_answer": torch.tensor([question for question, _ in answers]),
            "answers_of_candidate": torch.tensor(answers_of_candidate),
        }


class AnswerConflicts(nn.Module):
    """Asks T5 which story is implausible, given both, and which two sentences conflict, given each alone.

    The authors generate the answers freely. Here each question's well-formed answers are ranked, so none is malformed.
    """

    def __init__(self, config: BreakpointConfig, encoder: MaskedEncoder) -> None:
        super().__init__()
        if not config.has_decoder:
            raise InputError("conflict_evidence 'answers' needs a T5 backbone; with another, take 'propositions'")

    def predict(
        self, encoder: MaskedEncoder, head: BeliefHead, beliefs: HeadOutput, batch: BeliefBatch, inputs: TensorGroup
    ) -> Tensor:
        """[C], the log-probability of each candidate's story and, within that story, of its two sentences."""
        t5: Any = encoder.backbone
        answer_ids, question_of_answer = inputs["answer_ids"], inputs["question_of_answer"]
        mask = as_mask(inputs["attention_mask"].bool()[:, None, None], t5)
        states = t5.get_encoder()(input_ids=inputs["input_ids"], attention_mask=mask).last_hidden_state
        source = {"encoder_outputs": (states[question_of_answer],), "attention_mask": mask[question_of_answer]}
        likelihoods: Tensor = -text_losses(t5, answer_ids, **source) * (answer_ids != IGNORED_TOKEN).sum(1)  # [A]

        is_own_answer = question_of_answer == torch.arange(len(states), device=states.device)[:, None]  # [Q, A]
        totals = likelihoods.where(is_own_answer, MASKED_LOGIT).logsumexp(1)
        return (likelihoods - totals[question_of_answer])[inputs["answers_of_candidate"]].sum(1)


def _questions_on(stories: Sequence[Story]) -> list[tuple[list[str], str]]:
    """The sentences and the question for both stories together, and then for each alone."""
    both = [f"({name}) {' '.join(story['sentences'])}" for name, story in zip(STORY_NAMES, stories, strict=True)]
    questions = [(both, STORY_QUESTION)]
    for story in stories:
        numbered = [f"({number}) {sentence}" for number, sentence in enumerate(story["sentences"], start=1)]
        questions.append((numbered, CONFLICT_QUESTION))
    return questions
