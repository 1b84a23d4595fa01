"""From the selector's and the reader's evidence to two probabilities: that there is an answer, and that ours is right.

The fields of the tuples of evidence are in the order of the confidence head's weights.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import initialization

from ..selection.selector import RELEVANCE_SCALE
from ..terms import (
    asks_for_name,
    asks_for_number,
    name_terms_of,
    offers_choice,
    share_of,
    stems_of,
    terms_of,
    words_of,
)
from ..types import Answer, Example, Reading, Selection

# Log-odds are capped at about ±7, so that no one feature can overrule all others.
_MIN_PROBABILITY = 1e-3
_LOG_ODDS_SCALE = 0.25  # This brings log-odds to about the size of the other features.
_SHORT_QUESTION_WORDS = 12
# An answer counts as right from this F1 of its words, so that "Porto" is right for "Porto, Portugal".
RIGHT_FROM_F1 = 0.5


class ReaderEvidence(NamedTuple):
    answer_log_odds: float
    answer_probability: float
    answer_log_odds_if_answerable: float
    no_answer_log_odds: float
    no_answer_probability: float
    no_answer_log_odds_if_simple: float
    is_yes_no: bool
    is_split_comparison: bool
    has_wrong_type: bool
    repeats_question: float
    log_answer_words: float
    rival_log_odds: float
    rival_probability: float
    is_unsplit_choice: bool
    answer_log_odds_if_unsplit_choice: float


class CitationEvidence(NamedTuple):
    answer_sentence_log_odds: float
    weakest_paragraph_log_odds: float


class SelectorEvidence(NamedTuple):
    missing_log_odds_if_simple: float
    missing_log_odds_if_not_simple: float
    set_log_odds_if_not_simple: float
    answer_paragraph_probability: float
    highest_relevance: float
    lowest_relevance: float
    is_one_paragraph: bool
    is_long_chain: bool
    is_simple: bool


class WordEvidence(NamedTuple):
    question_stems_in_text: float
    question_names_in_text: float


class AnswerKindEvidence(NamedTuple):
    """A yes or a no, a long answer and a list each earn their trust in a way of their own."""

    no_answer_log_odds_if_yes_no: float
    answer_log_odds_if_answerable_yes_no: float
    missing_log_odds_if_yes_no: float
    alike_log_odds: float
    alike_log_odds_if_one_paragraph: float
    no_answer_log_odds_if_one_paragraph: float
    is_list: bool


_EVIDENCE = ReaderEvidence, CitationEvidence, SelectorEvidence, WordEvidence, AnswerKindEvidence
FEATURE_NAMES = tuple(name for kind in _EVIDENCE for name in kind._fields)


class ConfidenceHead(nn.Module):
    """Two logistic regressions: whether the context holds an answer, and if so whether the best one is right.

    It is fitted to held-out answers, and has no part in the loss.
    """

    def __init__(self, num_features: int | None = None) -> None:
        """A head that was fitted to fewer features weighs only the first ones."""
        super().__init__()
        self.weight = nn.Parameter(torch.empty(2, len(FEATURE_NAMES[:num_features])))
        self.bias = nn.Parameter(torch.empty(2))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Until it is fitted, the head passes on the reader's own two probabilities."""
        weight = torch.zeros_like(self.weight)
        weight[0, FEATURE_NAMES.index("no_answer_log_odds")] = -1 / _LOG_ODDS_SCALE
        weight[1, FEATURE_NAMES.index("answer_log_odds")] = 1 / _LOG_ODDS_SCALE
        initialization.copy_(self.weight, weight)  # These leave alone what was loaded from a checkpoint.
        initialization.zeros_(self.bias)

    def forward(self, features: Tensor) -> Tensor:
        """[..., features] to the two logits, [..., 2]."""
        features = features[..., : self.weight.shape[1]].to(self.weight)
        return nn.functional.linear(features, self.weight, self.bias).float()

    @torch.enable_grad()
    def fit(self, features: Tensor, labels: Tensor, weights: Tensor, bias_penalty: float = 1.0) -> None:
        """Ridge regressions that are drawn towards the present weights, so that few answers change little.

        Args:
            features: [answers, features].
            labels: [answers, 2]: whether the context holds an answer, and whether the reader's is right.
            weights: [answers, 2]: how much each label counts.
            bias_penalty: That of the weights is 1.
        """
        features = features[..., : self.weight.shape[1]]
        with torch.no_grad():
            present_logits = self(features).cpu()
        weight_change = torch.zeros(self.weight.shape, requires_grad=True)
        bias_change = torch.zeros(self.bias.shape, requires_grad=True)
        optimizer = torch.optim.LBFGS([weight_change, bias_change], max_iter=200, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimizer.zero_grad()
            logits = present_logits + nn.functional.linear(features, weight_change, bias_change)
            total = nn.functional.binary_cross_entropy_with_logits(logits, labels, weights, reduction="sum")
            total = total + weight_change.square().sum() + bias_penalty * bias_change.square().sum()
            total.backward()
            return total

        optimizer.step(loss)
        self.weight.data += weight_change.data.to(self.weight)
        self.bias.data += bias_change.data.to(self.bias)


def calibrated_scores(logits: Tensor, answers: Sequence[Answer]) -> tuple[float, list[float]]:
    """From the head's logits to the probability that there is no answer, and the score of each answer."""
    has_answer, is_right = logits.sigmoid().tolist()
    best, *others = [answer.probability for answer in answers]
    # If the best is wrong, the others share what is left as they share the rest of the reader's probability.
    remaining = max(1 - best, sum(others)) or 1.0
    scores = [has_answer * is_right]
    for probability in others:
        scores.append(has_answer * min(is_right, (1 - is_right) * probability / remaining))
    return 1 - has_answer, scores


def confidence_labels(example: Example, answer: Answer) -> tuple[bool, bool]:
    """What the head should say of an answer to a labelled example."""
    if not example["answer"]:
        return False, False
    words = Counter(words_of(answer.text))
    for gold_answer in [example["answer"], *example["answer_aliases"]]:
        gold_words = Counter(words_of(gold_answer))
        f1 = 2 * (words & gold_words).total() / max(1, words.total() + gold_words.total())
        if f1 >= RIGHT_FROM_F1 or answer.text == gold_answer:
            return True, True
    return True, False


def used_paragraphs(selection: Selection, reading: Reading) -> list[int]:
    """Of the paragraphs that were read, those that the best answer draws on."""
    read = {index for index, _ in reading.support}
    if reading.parts:
        return sorted(read)
    used: set[int] = set()
    for index in _answer_paragraphs(selection, reading):
        used.update(read.intersection(selection.best(including=index)))
    return sorted(used or selection.best())


def _answer_paragraphs(selection: Selection, reading: Reading) -> list[int]:
    """Those that the best answer quotes. A yes or a no is taken to rest on the likeliest of all sentences."""
    if not reading.answers or not reading.support:
        return []
    if reading.answers[0].paragraph is not None:
        return [each.paragraph for each in reading.answers[0].quotations if each.paragraph is not None]
    marginals = selection.marginals()
    index, _ = max(reading.support, key=lambda sentence: reading.support[sentence] * marginals.get(sentence[0], 0.0))
    return [index]


def confidence_features(example: Example, selection: Selection, reading: Reading) -> list[float]:
    """The head's input, for a reading that has an answer."""
    used = used_paragraphs(selection, reading)
    # The reader can tell whether one paragraph answers a simple question, even in other words than the question's.
    # Only the selector can tell that a link of a longer chain is missing.
    is_short = len(example["question"].split()) <= _SHORT_QUESTION_WORDS or len(example["context"]) == 1
    is_simple = len(used) == 1 and is_short and reading.answers[0].paragraph is not None
    evidence = [
        *_reader_evidence(example["question"], reading, is_simple),
        *_citation_evidence(reading, used),
        *_selector_evidence(selection, reading, used, is_simple),
        *_word_evidence(example, used),
        *_answer_kind_evidence(selection, reading, used),
    ]
    return [float(feature) for feature in evidence]


def _reader_evidence(question: str, reading: Reading, is_simple: bool) -> ReaderEvidence:
    answer = reading.answers[0]
    is_yes_no = answer.paragraph is None
    has_digit = any(character.isdigit() for character in answer.text)
    has_wrong_type = (asks_for_number(question) and not has_digit) or (asks_for_name(question) and has_digit)
    share_in_question = share_of(terms_of(words_of(answer.text)), terms_of(words_of(question)))
    rival = 1 - answer.probability if answer.rival is None else answer.rival
    # The decoder is too sure of a choice between two things that it was not asked about one by one.
    is_unsplit_choice = offers_choice(question) and not reading.parts
    return ReaderEvidence(
        answer_log_odds=_log_odds(answer.probability),
        answer_probability=answer.probability,
        answer_log_odds_if_answerable=_log_odds(answer.probability / (1 - reading.no_answer + _MIN_PROBABILITY)),
        no_answer_log_odds=_log_odds(reading.no_answer),
        no_answer_probability=reading.no_answer,
        no_answer_log_odds_if_simple=_log_odds(reading.no_answer) * is_simple,
        is_yes_no=is_yes_no,
        is_split_comparison=bool(reading.parts),
        has_wrong_type=has_wrong_type and not is_yes_no,
        repeats_question=share_in_question * (not offers_choice(question)),
        log_answer_words=math.log1p(len(answer.text.split())),
        rival_log_odds=_log_odds(rival),
        rival_probability=rival,
        is_unsplit_choice=is_unsplit_choice,
        answer_log_odds_if_unsplit_choice=_log_odds(answer.probability) * is_unsplit_choice,
    )


def _citation_evidence(reading: Reading, used: list[int]) -> CitationEvidence:
    best_support = dict.fromkeys(used, 0.0)
    for (index, _), score in reading.support.items():
        if index in best_support:
            best_support[index] = max(best_support[index], score)
    span = reading.answers[0].span
    answer_support = reading.support.get(span[:2], 0.0) if span else max(best_support.values())
    return CitationEvidence(_log_odds(answer_support), _log_odds(min(best_support.values())))


def _selector_evidence(selection: Selection, reading: Reading, used: list[int], is_simple: bool) -> SelectorEvidence:
    paragraph = reading.answers[0].paragraph
    relevance = [selection.relevance.get(index, 0.0) * RELEVANCE_SCALE for index in used]
    return SelectorEvidence(
        missing_log_odds_if_simple=_log_odds(selection.missing) * is_simple,
        missing_log_odds_if_not_simple=_log_odds(selection.missing) * (not is_simple),
        set_log_odds_if_not_simple=_log_odds(selection.sets.get(tuple(used), 0.0)) * (not is_simple),
        answer_paragraph_probability=selection.marginals().get(used[0] if paragraph is None else paragraph, 0.0),
        highest_relevance=max(relevance),
        lowest_relevance=min(relevance),
        is_one_paragraph=len(used) == 1,
        is_long_chain=len(used) > 2 and not reading.parts,
        is_simple=is_simple,
    )


def _word_evidence(example: Example, used: list[int]) -> WordEvidence:
    used_words = []
    for index in used:
        paragraph = example["context"][index]
        used_words += words_of(f"{paragraph['title'] or ''} {paragraph['text']}")
    question_stems = stems_of(terms_of(words_of(example["question"])))
    question_names = name_terms_of(example["question"])
    return WordEvidence(
        question_stems_in_text=share_of(question_stems, stems_of(used_words)),
        question_names_in_text=share_of(question_names, set(used_words)) if question_names else 1.0,
    )


def _answer_kind_evidence(selection: Selection, reading: Reading, used: list[int]) -> AnswerKindEvidence:
    answer = reading.answers[0]
    is_yes_no = answer.paragraph is None and not reading.parts
    if_answerable = 1 / (1 - reading.no_answer + _MIN_PROBABILITY)
    alike = _log_odds((answer.probability if answer.alike is None else answer.alike) * if_answerable)
    return AnswerKindEvidence(
        no_answer_log_odds_if_yes_no=_log_odds(reading.no_answer) * is_yes_no,
        answer_log_odds_if_answerable_yes_no=alike * is_yes_no,
        missing_log_odds_if_yes_no=_log_odds(selection.missing) * is_yes_no,
        alike_log_odds=alike,
        alike_log_odds_if_one_paragraph=alike * (len(used) == 1),
        no_answer_log_odds_if_one_paragraph=_log_odds(reading.no_answer) * (len(used) == 1),
        is_list=bool(answer.items),
    )


def _log_odds(probability: float) -> float:
    capped = min(max(probability, _MIN_PROBABILITY), 1 - _MIN_PROBABILITY)
    return math.log(capped / (1 - capped)) * _LOG_ODDS_SCALE
