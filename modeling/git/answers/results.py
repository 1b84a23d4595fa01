"""From a reading to the result that a caller gets: an answer or a decline, and citations in the caller's own terms."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import cast

from ...common.errors import InputError
from ...text.languages import unknown_language
from ..configuration_git import GITConfig
from ..graph.paragraphs import metadata_of
from ..terms import is_yes_no
from ..types import (
    Answer,
    Assessment,
    ClosePassage,
    Doubt,
    Example,
    MultiHopResult,
    Paragraph,
    PlacedAnswer,
    Reading,
    ScoredAnswer,
    Selection,
    SentenceId,
    SupportingFact,
)

_BLANK_LINE = re.compile(r"\n\s*\n")
# What is listed under such a heading is not so.
_NEGATING_HEADING = re.compile(
    r"\b(?:non[- ]?goal|anti[- ]?goal|out[- ]of[- ]scope|exclu(?:sion|ded)|unsupported|prohibited|forbidden|don['’]ts"
    r"|(?:not|never)(?: yet)? (?:in scope|[a-z]+ed|eligible)|won['’]t (?:do|fix)|rejected (?:idea|alternative))s?\b",
    re.IGNORECASE,
)
_NUM_CLOSEST = 3
_MIN_WORDS_TO_TELL = 5  # A shorter block, such as a heading, passes for any language.


@dataclass(frozen=True)
class AnswerOptions:
    """The options of `GITProcessor.predict` that shape a result."""

    evidence: bool = False
    may_decline: bool = False
    top_k: int = 1

    def __post_init__(self) -> None:
        if isinstance(self.top_k, bool) or not isinstance(self.top_k, int) or self.top_k < 1:
            raise InputError(f"top_k must be a whole number from 1; got {self.top_k!r}")


def format_result(
    example: Example,
    selection: Selection,
    reading: Reading,
    assessment: Assessment,
    options: AnswerOptions,
    config: GITConfig,
) -> MultiHopResult:
    used, support, no_answer, scores = assessment
    doubt = language_doubt(example, reading, used, config) or reading.doubt or heading_doubt(example, reading, used)
    answers = []
    for answer, score in zip(reading.answers, scores, strict=True):
        answers.append(_scored_answer(example, answer, score * doubt.weight if doubt else score))
    cited = _cited_sentences(reading, support, used, config.support_threshold)
    # A built row has no paragraphs where its data set's retrieval found none, and then there is nothing to guess.
    may_decline = options.may_decline or not example["context"]
    if may_decline and (doubt or no_answer >= declining_threshold(example["question"], config)):
        answers.insert(0, {"answer": "", "score": no_answer})
        cited = []

    best: ScoredAnswer = answers[0] if answers else {"answer": "", "score": 0.0}
    facts = [_fact(example, sentence, support[sentence]) for sentence in cited]
    result = cast(MultiHopResult, {**best, "supporting_facts": facts, "paragraphs": used})
    if doubt:
        result["note"] = doubt.note
    if options.top_k > 1:
        result["alternatives"] = answers[1 : options.top_k]
    if options.evidence or may_decline or config.can_abstain:
        result["no_answer_score"] = no_answer
    if options.evidence:
        result["sentence_scores"] = [
            {"paragraph": index, "sent_id": number, "score": score} for (index, number), score in support.items()
        ]
    if not selection.is_gold:
        result["paragraphs_score"] = min(1.0, selection.sets.get(tuple(used), 0.0))
        result["trimmed_for_selection"] = selection.trimmed
    if selection.foreign:
        result["skipped_for_language"] = selection.foreign
    result["windows"] = reading.num_windows
    return result


def heading_doubt(example: Example, reading: Reading, used: list[int]) -> Doubt | None:
    """A reader may find the question's words in a list, and say yes although the list's heading negates it."""
    if not reading.answers or reading.answers[0].text != "yes" or _NEGATING_HEADING.search(example["question"]):
        return None
    for index in used:
        if heading := _NEGATING_HEADING.search(example["context"][index]["title"] or ""):
            return Doubt(f'the text that would say yes stands under "{heading[0]}"', weight=0.5)
    return None


def declining_threshold(question: str, config: GITConfig) -> float:
    if config.not_said_threshold is not None and is_yes_no(question):
        return config.not_said_threshold
    return config.no_answer_threshold


def closest_passages(example: Example, selection: Selection) -> list[ClosePassage]:
    """What is most worth reading, with an answer or without: the chosen paragraphs, and then the most relevant."""
    chosen = selection.best()
    relevance = selection.relevance
    passages = []
    for index in sorted(relevance, key=lambda index: (index not in chosen, -relevance[index]))[:_NUM_CLOSEST]:
        paragraph = example["context"][index]
        passage = {"title": paragraph["title"], "text": paragraph["text"], "paragraph": index}
        passages.append(cast(ClosePassage, _with_callers_keys(passage, paragraph)))
    return passages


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
        if part.answers:
            cited.update(each.span[:2] for each in part.answers[0].quotations if each.span)
    return sorted(cited)


def _scored_answer(example: Example, answer: Answer, score: float) -> ScoredAnswer:
    if answer.items:
        return {"answer": answer.text, "score": score, "items": [_placed(example, item) for item in answer.items]}
    return cast(ScoredAnswer, {"answer": answer.text, "score": score} | _placed(example, answer))


def _placed(example: Example, answer: Answer) -> PlacedAnswer:
    placed: PlacedAnswer = {"answer": answer.text}
    if answer.paragraph is not None:
        placed["paragraph"] = answer.paragraph
    if answer.span is not None:
        index, sentence, start, end = answer.span
        origin = _origin(example["context"][index], sentence)
        placed.update({"sent_id": sentence, "start": start - origin, "end": end - origin})
    return placed


def _fact(example: Example, sentence: SentenceId, score: float) -> SupportingFact:
    index, number = sentence
    paragraph = example["context"][index]
    start, end = paragraph["sentence_spans"][number]
    origin = _origin(paragraph, number)
    fact: SupportingFact = {
        "title": paragraph["title"],
        "sent_id": number,
        "text": paragraph["text"][start:end],
        "paragraph": index,
        "score": score,
        "start": start - origin,
        "end": end - origin,
    }
    return cast(SupportingFact, _with_callers_keys(fact, paragraph))


def _with_callers_keys(ours: Mapping[str, object], paragraph: Paragraph) -> dict[str, object]:
    metadata = metadata_of(paragraph)
    if metadata.keys() & ours.keys():  # Such as a retriever's own `score`.
        ours = {**ours, "metadata": metadata}
    return {**ours, **{name: value for name, value in metadata.items() if name not in ours}}


def _origin(paragraph: Paragraph, sentence: int) -> int:
    """Offsets count in the string that the caller gave: the paragraph's text, or the sentence if it came in a list."""
    return paragraph["sentence_spans"][sentence][0] if paragraph["came_split"] else 0


# Text in a language that the reader does not know is kept out of its answers.


def foreign_paragraphs(example: Example, paragraphs: Iterable[int], config: GITConfig) -> list[int]:
    """Those of the `paragraphs` in which the reader can read nothing."""
    return [index for index in paragraphs if _foreign_throughout(example["context"][index]["text"], config)]


def language_doubt(example: Example, reading: Reading, used: list[int], config: GITConfig) -> Doubt | None:
    """Whether the question, a paragraph that was used or the text around the answer is in an unknown language."""
    if not config.known_languages or not example["context"]:
        return None
    if language := unknown_language(example["question"], config.known_languages):
        return _doubt("question", language)
    for text in [*(example["context"][index]["text"] for index in used), *_around_answer(example, reading)]:
        if language := _foreign_throughout(text, config):
            return _doubt("text", language)
    return None


def _foreign_throughout(text: str, config: GITConfig) -> str | None:
    """The text's language, unless it is known, or a block between blank lines is in a known one."""
    language = unknown_language(text, config.known_languages)
    if language is None:
        return None
    blocks = [block for block in _BLANK_LINE.split(text) if len(block.split()) >= _MIN_WORDS_TO_TELL]
    return language if all(unknown_language(block, config.known_languages) for block in blocks) else None


def _doubt(part: str, language: str) -> Doubt:
    return Doubt(f"the {part} seems to be in {language}, which this reader does not know", weight=0.0)


def _around_answer(example: Example, reading: Reading) -> list[str]:
    """The sentence and the block that the answer comes from, without the answer, which may be a title or a motto."""
    if not reading.answers or not reading.support:
        return []
    span = reading.answers[0].span
    index, number = span[:2] if span else max(reading.support, key=reading.support.__getitem__)
    text = example["context"][index]["text"]
    sentence_start, sentence_end = example["context"][index]["sentence_spans"][number]
    start, end = span[2:] if span else (sentence_start, sentence_start)
    sentence = text[sentence_start:start] + text[end:sentence_end]
    block = _BLANK_LINE.split(text[:start])[-1] + _BLANK_LINE.split(text[end:], maxsplit=1)[0]
    return [sentence, block]
