"""Beliefs, shown as a timeline for each proposition and each slot, with the sentence that decided each change."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from edgewise.metrics.proposition_scores.proposition_tally import is_right_answer

from ...typedefs import Example, Result
from ..page import View
from .timelines import SlotTimeline, Timeline, slot_timelines_of, timelines_of

# More timelines than fit a screen: those that are never true are then folded away.
MAX_UNFOLDED_TIMELINES = 12
# The axis has at most this many numbers, which fit side by side on a phone, and takes the first step that allows it.
MAX_TICKS = 8
TICK_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_ORDINALS = ("first", "second")


class AnsweredQuestion(NamedTuple):
    text: str
    sentence: int
    answer: str | None
    gold_answer: str | None


@dataclass(frozen=True, kw_only=True)
class StoryContent:
    """`conflict` has the sentences that cannot both be, and `ticks` those that the axis numbers, all from 0."""

    heading: str | None
    sentences: list[str]
    conflict: list[int]
    ticks: list[int]
    timelines: list[Timeline]
    folded_timelines: list[Timeline]
    slot_timelines: list[SlotTimeline]
    questions: list[AnsweredQuestion]


@dataclass(frozen=True, kw_only=True)
class BeliefContent:
    """Only a pair of stories has a verdict."""

    stories: list[StoryContent]
    verdict: str | None = None
    score: float | None = None
    gold_verdict: str | None = None


def as_page(row: Example, result: Result) -> View:
    if "stories" in result:
        return _pair_view(row, result)
    story = _story_content(row["stories"][0], result, heading=None, conflict=[])
    return View("beliefs.html.jinja", BeliefContent(stories=[story]), _is_right(story))


def as_text(row: Example, result: Result) -> list[str]:
    """Each sentence, with the beliefs and the values that it changed."""
    if "stories" in result:
        blamed_sentences = result["stories"][1 - result["plausible"]]["sentences"]
        return [_verdict(result), *(f"  {blamed_sentences[index]}" for index in result["conflict"])]

    story = row["stories"][0]
    lines = []
    for index, sentence in enumerate(result["sentences"]):
        states = [*result["beliefs"][index], *(result["slots"][index] if "slots" in result else ())]
        lines += [sentence, *(change_as_text(state) for state in states if state["since"] == index)]
    for question in _questions(story, result):
        lines.append(f"{question.text}  {question.answer or '(no answer)'}")
    return lines


def change_as_text(change: Mapping[str, Any]) -> str:
    """A belief or a slot's value, as it stands under the sentence that changed it."""
    if "slot" in change:
        value = "(none)" if change["value"] is None else change["value"]
        return f"  {change['slot']} = {value}  ({change['score']:.2f})"
    return f"  {change['label']:<8}{change['proposition']}  ({change['score']:.2f})"


def _pair_view(row: Example, result: Result) -> View:
    stories = []
    for index, story in enumerate(row["stories"]):
        conflict = [] if index == result["plausible"] else result["conflict"]
        stories.append(_story_content(story, result["stories"][index], f"The {_ORDINALS[index]} story", conflict))
    gold_verdict = None
    is_right = None
    if row["plausible"] is not None:
        gold_verdict = _verdict(row)
        is_right = row["plausible"] == result["plausible"] and row["conflict"] in ([], result["conflict"])
    content = BeliefContent(stories=stories, verdict=_verdict(result), score=result["score"], gold_verdict=gold_verdict)
    return View("beliefs.html.jinja", content, is_right)


def _verdict(pair: Example | Result) -> str:
    verdict = f"The {_ORDINALS[pair['plausible']]} story is plausible."
    if pair["conflict"]:
        numbers = " and ".join(str(index + 1) for index in pair["conflict"])
        verdict += f" In the other, sentences {numbers} conflict."
    return verdict


def _story_content(story: Example, result: Result, heading: str | None, conflict: list[int]) -> StoryContent:
    timelines = timelines_of(story, result)
    shown_timelines = []
    folded_timelines = []
    for timeline in timelines:
        is_ever_true = any(interval.label == "true" for interval in timeline.intervals)
        if len(timelines) <= MAX_UNFOLDED_TIMELINES or is_ever_true or timeline.mistakes:
            shown_timelines.append(timeline)
        else:
            folded_timelines.append(timeline)
    return StoryContent(
        heading=heading,
        sentences=story["sentences"],
        conflict=conflict,
        ticks=_ticks(len(story["sentences"])),
        timelines=shown_timelines,
        folded_timelines=folded_timelines,
        slot_timelines=slot_timelines_of(result),
        questions=_questions(story, result),
    )


def _ticks(num_sentences: int) -> list[int]:
    step = next((step for step in TICK_STEPS if num_sentences <= step * MAX_TICKS), TICK_STEPS[-1])
    return list(range(step - 1, num_sentences, step))


def _questions(story: Example, result: Result) -> list[AnsweredQuestion]:
    questions = []
    for question, answer in zip(story["questions"], result.get("answers", ()), strict=True):
        questions.append(AnsweredQuestion(question["question"], question["sentence"], answer, question["answer"]))
    return questions


def _is_right(story: StoryContent) -> bool | None:
    """Whether every labelled belief and answer is right. None if nothing is labelled."""
    outcomes = []
    for timeline in story.timelines + story.folded_timelines:
        if any(interval.label is not None for interval in timeline.gold_intervals):
            outcomes.append(not timeline.mistakes)
    for question in story.questions:
        if question.gold_answer:
            outcomes.append(is_right_answer(question.answer, question.gold_answer))
    return all(outcomes) if outcomes else None
