"""What the adapters learn from: questions with the paragraphs that a selector might hand over."""

import random
import re
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import notes
from mix import Example, without_answer, without_titles
from yes_no import entailment_questions, reworded_claim, rule_questions

from benchmarks.multi_hop.searched import MAX_CHARACTERS, Searched, all_marked, among_results, keep_paragraphs
from edgewise.modeling.git.terms import is_yes_no, share_of, terms_of, words_of

# How many questions of each source are read with their answer, and how many without.
_COUNTS = {
    "hotpotqa": (430, 80),
    "2wiki": (90, 20),
    "musique": (75, 15),
    "single-hop": (30, 10),
    "notes": (100, 0),
}
# The same for documents. A source's questions are read again, with other distractors, once all have been.
_DOCUMENT_COUNTS = {
    "written": (1720, 110),
    "TAT-QA": (850, 30),
    "ContractNLI": (324, 0),
    "COVID-QA": (220, 15),
    "FairytaleQA": (100, 0),
}
_NUM_COMPUTED = 90  # Questions on TAT-QA's tables whose answer would have to be computed.
_NUM_ENTAILMENTS = 300
_NUM_RULES = 120
_DISTRACTORS = (0, 1, 1, 2, 2, 3)
_NUM_UNANSWERABLE_NOTES = 50
_FIRST_UNUSED_SEED = 10_000
_NUM_CHECKS = 80
_DISTRACTOR_SHARE = 0.4
_UNTITLED_SHARE = 0.25
# "Ines Roca (born 1970) is a Portuguese novelist and ..."
_DEFINITION = re.compile(r"\b(is|was) (an? (?:[\w-]+ ){0,3}?[\w-]+?)(?=[,.]| (?:and|who|that|of|in|from|by|\w+ed)\b)")


def reading_tasks(train: dict[str, list[Example]], documents: dict[str, list[Searched]], data: Path) -> list[Example]:
    rng = random.Random(0)
    tasks = _paragraph_tasks(train, rng) + _document_tasks(documents, rng)
    tasks += entailment_questions(data, _NUM_ENTAILMENTS) + rule_questions(data, _NUM_RULES)
    tasks = [task for task in tasks if sum(map(_length, task["context"])) <= MAX_CHARACTERS]
    # The options in the prompt have capitals.
    return [task | {"answer": task["answer"].title()} if task["answer"] in ("yes", "no") else task for task in tasks]


def _document_tasks(documents: dict[str, list[Searched]], rng: random.Random) -> list[Example]:
    tasks = []
    for source, (num_intact, num_without) in _DOCUMENT_COUNTS.items():
        examples = [each.complete for each in documents[source]]
        if source == "TAT-QA":
            computed = [each for each in examples if each["is_impossible"]]
            tasks += [among_results(example, rng.choice(_DISTRACTORS)) for example in computed[:_NUM_COMPUTED]]
            examples = [each for each in examples if not each["is_impossible"]]
        if source == "ContractNLI":
            examples = [reworded_claim(example, rng) for example in examples]
        tasks += [among_results(example, rng.choice(_DISTRACTORS)) for example in islice(cycle(examples), num_intact)]
        tasks += [
            among_results(example, rng.choice(_DISTRACTORS))
            for example in islice(_without_evidence(examples), num_without)
        ]
    # Yes, no and not said are the hardest to learn, so they are read twice.
    closed = [each.complete for each in documents["written"] if each.complete["kind"] in ("yesno", "silent")]
    return tasks + [among_results(example, rng.choice((0, 0, 1))) for example in closed]


def _without_evidence(examples: list[Example]) -> Iterator[Example]:
    """Copies as they are when the search or the selector has failed."""
    for example in examples:
        lacking = without_answer(example) if example["answer"] and "; " not in example["answer"] else None
        if lacking is not None and not lacking["supporting_facts"]:
            yield lacking


def _paragraph_tasks(train: dict[str, list[Example]], rng: random.Random) -> list[Example]:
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
    return tasks + _checks(train["hotpotqa"][::-1], rng)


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
    return all_marked(task)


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
