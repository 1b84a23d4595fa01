"""The scores of the pipeline's results against the rows that it read."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from .proposition_scoring import LABELS, PropositionTally, ScoringError

Story = Mapping[str, Any]

_LABEL_OF_CODE = {-1: None, **dict(enumerate(LABELS))}  # as a built row stores its labels
_LABEL_OF_WORD = {"yes": "true", "no": "false", "maybe": "unknown", "": None, "none": None}


class BeliefTally:
    """Counts beliefs, constraints and answers to questions, one row at a time."""

    def __init__(self) -> None:
        self.propositions = PropositionTally()
        self.answer_outcomes: dict[str, list[bool]] = defaultdict(list)
        self.num_rows = 0
        self.num_rows_with: Counter[str] = Counter()

    def add(self, row: Mapping[str, Any], result: Mapping[str, Any]) -> None:
        """Count a story or a pair of stories, built or as the pipeline takes it, with its result."""
        stories = row.get("stories") or [row]
        story_results = result.get("stories") or [result]
        if len(stories) != len(story_results) or not all("beliefs" in each for each in story_results):
            raise ScoringError(f"row {self.num_rows}: expected a result with the 'beliefs' of each of its stories")
        has_labels = False
        has_answers = False
        for story, story_result in zip(stories, story_results, strict=True):
            labels = gold_labels(story) if row.get("format_version") else _labels_in_words(story)
            if labels:
                self.propositions.add(self._believed(story, story_result), labels, story.get("constraints") or ())
                has_labels |= any(label is not None for sentence_labels in labels for label in sentence_labels)
            if row.get("source") != "propara":  # Its questions only hold the grid, which the metric `propara` scores.
                has_answers |= self._add_answers(story, story_result)
        self.num_rows += 1
        self.num_rows_with.update(proposition_examples=has_labels, answer_examples=has_answers)

    def scores(self) -> dict[str, float]:
        """Those of `PropositionTally` and of the answers, with the number of rows behind each where it is not all."""
        scores = self.propositions.scores()
        for name, outcomes in sorted(self.answer_outcomes.items()):
            scores[name] = sum(outcomes) / len(outcomes)
        for name, count in self.num_rows_with.items():
            if 0 < count < self.num_rows:
                scores[name] = count
        return scores

    def weights(self) -> dict[str, float]:
        """The denominators of `scores`."""
        return self.propositions.weights() | {name: len(outcomes) for name, outcomes in self.answer_outcomes.items()}

    def _believed(self, story: Story, result: Mapping[str, Any]) -> list[list[str]]:
        propositions = [str(proposition).strip() for proposition in story.get("propositions") or ()]
        labels = []
        for beliefs in result["beliefs"]:
            if [belief["proposition"].strip() for belief in beliefs] != propositions:
                raise ScoringError(f"row {self.num_rows}: the result in its place is about other propositions")
            labels.append([belief["label"] for belief in beliefs])
        return labels

    def _add_answers(self, story: Story, result: Mapping[str, Any]) -> bool:
        """Whether any of the story's questions has a right answer."""
        questions = story.get("questions") or ()
        answers = result.get("answers") or ()
        if len(answers) != len(questions):
            raise ScoringError(f"row {self.num_rows}: {len(questions)} questions, and {len(answers)} answers to them")
        has_answers = False
        for question, answer in zip(questions, answers, strict=True):
            if not isinstance(question, Mapping) or question.get("answer") in (None, ""):
                continue
            has_answers = True
            is_right = is_right_answer(answer, str(question["answer"]))
            self.answer_outcomes["answer_accuracy"].append(is_right)
            self.answer_outcomes["questions_answered"].append(answer is not None)
            if question.get("kind"):
                self.answer_outcomes[f"answer_accuracy_{question['kind']}"].append(is_right)
        return has_answers


def gold_labels(story: Story) -> list[list[str | None]]:
    """A built story's `"true"`, `"false"`, `"unknown"` or None, by sentence and proposition. Empty without labels."""
    return [[_LABEL_OF_CODE[code] for code in codes] for codes in story["labels"]]


def is_right_answer(answer: str | None, gold_answer: str) -> bool:
    return (answer or "").casefold() == gold_answer.casefold()


def _labels_in_words(story: Story) -> list[list[str | None]]:
    """A raw story's labels. A flat list is the one row of a story of one sentence."""
    rows = story.get("labels") or []
    if not all(isinstance(row, list) for row in rows):
        rows = [rows]
    words = [[str(label).strip().lower() for label in row] for row in rows]
    return [[_LABEL_OF_WORD.get(word, word) for word in row] for row in words]
