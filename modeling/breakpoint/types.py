"""The stories that the processor takes, and the results that it gives. At run time they are plain dicts."""

from typing import NotRequired, TypedDict


class Constraint(TypedDict):
    """A logical tie of one of the `CONSTRAINT_KINDS` between some of a story's propositions, given by index."""

    kind: str
    propositions: list[int]


class Option(TypedDict):
    """An answer that is right if the proposition at that index has that label."""

    answer: str
    proposition: int
    label: int


class Question(TypedDict):
    """A question that is asked after the `sentence` at that index."""

    question: str
    sentence: int
    answer: str | None
    kind: str | None
    options: list[Option]


class StoryTexts(TypedDict):
    """All that a head reads of a story."""

    sentences: list[str]
    propositions: list[str]


class Story(StoryTexts):
    """A checked story. Its `labels` are empty, or have a row for each sentence of indices into `LABELS`."""

    separators: list[str] | None
    slots: list[str]
    labels: list[list[int]]
    constraints: list[Constraint]
    questions: list[Question]


class StoryExample(TypedDict):
    """A built example of one story, or of a pair in which the story that is not `plausible` has a `conflict`."""

    stories: list[Story]
    plausible: int | None
    conflict: list[int]


class Belief(TypedDict):
    """The label of a proposition after a sentence, its probability, and the sentence from which it has stood."""

    proposition: str
    label: str
    score: float
    since: int | None
    probabilities: NotRequired[dict[str, float]]


class SlotValue(TypedDict):
    """What fills a slot after a sentence, if anything, its score, and the sentence that set or withdrew it."""

    slot: str
    value: str | None
    score: float
    since: int | None


class StoryResult(TypedDict):
    """A row of beliefs for each sentence. `unread` lists any sentences in a language that the reader does not know."""

    sentences: list[str]
    beliefs: list[list[Belief]]
    windows: int
    slots: NotRequired[list[list[SlotValue]]]
    unread: NotRequired[list[int]]
    answers: NotRequired[list[str | None]]


class PairResult(TypedDict):
    """Which of two stories is plausible, with what probability, and which two sentences of the other conflict."""

    plausible: int
    conflict: list[int]
    score: float
    stories: list[StoryResult]
