"""What the adapters learn from: questions with the paragraphs that a selector might hand over."""

import random
import re

import notes
from mix import Example, keep_paragraphs, without_answer, without_titles

from edgewise.modeling.git.terms import is_yes_no, share_of, terms_of, words_of

# How many questions of each source are read with their answer, and how many without.
_COUNTS = {
    "hotpotqa": (330, 110),
    "2wiki": (70, 25),
    "musique": (75, 20),
    "single-hop": (40, 20),
    "notes": (130, 0),
}
_NUM_UNANSWERABLE_NOTES = 60
_FIRST_UNUSED_SEED = 10_000
_NUM_CHECKS = 130
_DISTRACTOR_SHARE = 0.25
_UNTITLED_SHARE = 0.25
_MAX_CHARACTERS = 2000
# "Ines Roca (born 1970) is a Portuguese novelist and ..."
_DEFINITION = re.compile(r"\b(is|was) (an? (?:[\w-]+ ){0,3}?[\w-]+?)(?=[,.]| (?:and|who|that|of|in|from|by|\w+ed)\b)")


def reading_tasks(train: dict[str, list[Example]]) -> list[Example]:
    rng = random.Random(0)
    tasks = []
    for source, (num_intact, num_without) in _COUNTS.items():
        # 2Wiki's comparisons are all split into simple questions before they reach the reader.
        examples = [each for each in train[source] if source != "2wiki" or not _compares(each)]
        for example in examples[:num_intact]:
            tasks.append(_as_read(example, num_distractors=int(rng.random() < _DISTRACTOR_SHARE), rng=rng))
        lacking = [without_answer(example) for example in reversed(examples)]
        for example in [each for each in lacking if each is not None][:num_without]:
            tasks.append(_as_read(example, num_distractors=1, rng=rng))
    for seed in range(_NUM_UNANSWERABLE_NOTES):
        tasks.append(
            _as_read(notes.make_example(_FIRST_UNUSED_SEED + seed, is_answerable=False), num_distractors=2, rng=rng)
        )
    tasks += _checks(train["hotpotqa"][::-1], rng)
    return [task for task in tasks if sum(map(_length, task["context"])) <= _MAX_CHARACTERS]


def _compares(example: Example) -> bool:
    return is_yes_no(example["question"]) or " or " in example["question"]


def _length(paragraph: Example) -> int:
    return sum(map(len, paragraph["text"]))


def _terms(paragraph: Example) -> set[str]:
    return terms_of(words_of(" ".join([paragraph["title"] or "", *paragraph["text"]])))


def _as_read(example: Example, num_distractors: int, rng: random.Random) -> Example:
    """The supporting paragraphs and the distractors that best match the question, the best match first."""
    context = example["context"]
    question_terms = terms_of(words_of(example["question"]))
    ranked = sorted(range(len(context)), key=lambda index: -share_of(question_terms, _terms(context[index])))
    distractors = [index for index in ranked if not context[index]["is_supporting"]][:num_distractors]
    task = keep_paragraphs(example, [i for i in ranked if context[i]["is_supporting"] or i in distractors])
    if rng.random() < _UNTITLED_SHARE:
        task = without_titles(task)
    # Training reads the paragraphs that are marked. The distractors have no supporting sentence, and so no label.
    return task | {"context": [paragraph | {"is_supporting": True} for paragraph in task["context"]]}


def _checks(examples: list[Example], rng: random.Random) -> list[Example]:
    """Is a subject what its own paragraph says, or what another does? Untrained, Flan-T5 says yes to most."""
    tasks: list[Example] = []
    for example in examples:
        defined = []
        for paragraph in example["context"]:
            match = _DEFINITION.search(paragraph["text"][0])
            if match:
                defined.append((paragraph, match))
        if len(defined) < 2:
            continue
        (paragraph, own), (_, other) = rng.sample(defined, 2)
        is_true = len(tasks) % 2 == 0
        if not is_true and terms_of(words_of(other[2])) <= _terms(paragraph):
            continue
        name = paragraph["title"].partition(" (")[0]
        tasks.append(
            {
                "source": "checks",
                "question": f"{own[1].title()} {name} {own[2] if is_true else other[2]}?",
                "context": [paragraph | {"text": paragraph["text"][:2]}],
                "answer": "yes" if is_true else "no",
                "supporting_facts": [{"paragraph": 0, "sent_id": 0}],
            }
        )
        if len(tasks) == _NUM_CHECKS:
            break
    return tasks
