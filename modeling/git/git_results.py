"""From a reading to the result that a caller gets: an answer, its score, and citations in the caller's own terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch

from ..common.errors import InputError, check_finite
from .configuration_git import GITConfig
from .git_choosing import Choice
from .git_confidence import confidence_features
from .git_decoder_reading import score_sentences
from .git_languages import language_doubt
from .git_readings import Answer, Reading
from .git_windows import SentenceId
from .graph.paragraphs import metadata_of


@dataclass(frozen=True)
class AnswerOptions:
    """See `GITProcessor.predict`."""

    evidence: bool = False
    may_decline: bool = False
    top_k: int = 1

    def __post_init__(self) -> None:
        if isinstance(self.top_k, bool) or not isinstance(self.top_k, int) or self.top_k < 1:
            raise InputError(f"top_k must be a whole number from 1; got {self.top_k!r}")


def used_paragraphs(choice: Choice, reading: Reading) -> list[int]:
    """Of the paragraphs that were read, those that the best answer draws on."""
    read = {index for index, _ in reading.support}
    if reading.parts:
        return sorted(read)
    answer_paragraph = reading.answers[0].paragraph if reading.answers else None
    likeliest = choice.selection.best()
    if answer_paragraph is None or answer_paragraph in likeliest:
        return list(likeliest)
    return sorted(read.intersection(choice.selection.best(including=answer_paragraph)))


def make_result(
    model: Any, example: Mapping[str, Any], choice: Choice, reading: Reading, config: GITConfig, options: AnswerOptions
) -> dict[str, Any]:
    used = used_paragraphs(choice, reading)
    support = reading.support
    if config.has_decoder and reading.answers:
        states = {sentence: state for sentence, state in reading.sentence_states.items() if sentence[0] in used}
        support = support | score_sentences(model, example, states, reading.answers[0].text)

    no_answer, scores = _chances(model, example, choice, reading, used)
    check_finite(no_answer, *scores, *support.values())
    doubt = language_doubt(example, reading, used, config) or reading.doubt
    if doubt:
        scores = [score * doubt.weight for score in scores]
    answers = [_describe(example, *scored) for scored in zip(reading.answers, scores, strict=True)]
    cited = _cited_sentences(reading, support, used, config.support_threshold)
    if options.may_decline and (doubt or no_answer >= config.no_answer_threshold):
        answers.insert(0, {"answer": "", "score": no_answer})
        cited = []

    result = answers[0] if answers else {"answer": "", "score": 0.0}
    if doubt:
        result["note"] = doubt.note
    result["supporting_facts"] = [_fact(example, sentence, support[sentence]) for sentence in cited]
    if options.top_k > 1:
        result["alternatives"] = answers[1 : options.top_k]
    if options.evidence or options.may_decline or config.can_abstain:
        result["no_answer_score"] = no_answer
    if options.evidence:
        result["sentence_scores"] = [
            {"paragraph": index, "sent_id": number, "score": score} for (index, number), score in support.items()
        ]
    result["paragraphs"] = used
    if not choice.is_gold:
        result["paragraphs_score"] = min(1.0, choice.selection.sets.get(tuple(used), 0.0))
        result["trimmed_for_selection"] = choice.trimmed
    if choice.foreign:
        result["skipped_for_language"] = choice.foreign
    result["windows"] = reading.num_windows
    return result


def nothing_found(options: AnswerOptions) -> dict[str, Any]:
    """The result when a retriever gave no paragraph."""
    if not options.may_decline:
        raise InputError('the retriever found no paragraph; with handle_impossible_answer=True the answer is then ""')
    result: dict[str, Any] = {"answer": "", "score": 1.0, "supporting_facts": [], "no_answer_score": 1.0}
    if options.top_k > 1:
        result["alternatives"] = []
    if options.evidence:
        result["sentence_scores"] = []
    return result | {"paragraphs": [], "paragraphs_score": 0.0, "trimmed_for_selection": [], "windows": 0}


def _chances(
    model: Any, example: Mapping[str, Any], choice: Choice, reading: Reading, used: list[int]
) -> tuple[float, list[float]]:
    """The chance that there is no answer, and the score of each answer."""
    if not reading.answers:
        return 1.0, []
    probabilities = [answer.probability for answer in reading.answers]
    if model.confidence is None or choice.is_gold:  # The head was fitted with the selector's evidence.
        return reading.no_answer, probabilities

    features = torch.tensor(confidence_features(example, choice, reading, used))
    has_answer, is_right = model.confidence.chances(features)
    # If the best is wrong, the others share what is left as they share the rest of the reader's probability.
    remaining = max(1 - probabilities[0], sum(probabilities[1:])) or 1.0
    others = [min(is_right, (1 - is_right) * probability / remaining) for probability in probabilities[1:]]
    return 1 - has_answer, [has_answer * chance for chance in (is_right, *others)]


def _cited_sentences(
    reading: Reading, support: Mapping[SentenceId, float], used: list[int], threshold: float
) -> list[SentenceId]:
    cited: set[SentenceId] = set()
    for index in used:
        sentences = [sentence for sentence in support if sentence[0] == index]
        cited.update(sentence for sentence in sentences if support[sentence] >= threshold)
        if sentences:  # A paragraph was chosen because something in it is needed.
            cited.add(max(sentences, key=support.__getitem__))
    for part in (reading, *reading.parts):
        place = part.answers[0].place if part.answers else None
        if place is not None:
            cited.add((place.paragraph, place.sentence))
    return sorted(cited)


def _origin(paragraph: Mapping[str, Any], sentence: int) -> int:
    """Offsets count in the string that the caller gave: the paragraph's text, or the sentence if it came in a list."""
    start: int = paragraph["sentence_spans"][sentence][0]
    return start if paragraph["came_split"] else 0


def _describe(example: Mapping[str, Any], answer: Answer, score: float) -> dict[str, Any]:
    described = {"answer": answer.text, "score": score}
    if answer.place is None:
        return described if answer.paragraph is None else described | {"paragraph": answer.paragraph}
    index, sentence, start, end = answer.place
    origin = _origin(example["context"][index], sentence)
    return described | {"paragraph": index, "sent_id": sentence, "start": start - origin, "end": end - origin}


def _fact(example: Mapping[str, Any], sentence: SentenceId, score: float) -> dict[str, Any]:
    index, number = sentence
    paragraph = example["context"][index]
    start, end = paragraph["sentence_spans"][number]
    origin = _origin(paragraph, number)
    fact = {
        "title": paragraph["title"],
        "sent_id": number,
        "text": paragraph["text"][start:end],
        "paragraph": index,
        "score": score,
        "start": start - origin,
        "end": end - origin,
    }
    metadata = metadata_of(paragraph)
    if metadata.keys() & fact.keys():  # Such as a retriever's own `score`.
        fact["metadata"] = dict(metadata)
    return fact | {name: value for name, value in metadata.items() if name not in fact}
