"""Copies of questions as users will bring them: without titles, without the answer, alone, or off the topic."""

import random

import notes
from mix import Example, without_answer, without_titles

from benchmarks.multi_hop.searched import keep_paragraphs

_UNTITLED_SHARE = 0.6
_ALONE_SHARE = 0.15
_LACKING_SHARE = 0.45
_OFF_TOPIC = [
    "What is the capital of Peru?",
    "Who wrote Middlemarch?",
    "How tall is Mount Kenya?",
    "When did the Second World War end?",
    "What is the boiling point of water?",
    "Who won the World Cup in 1998?",
    "Is Canberra the capital of Australia?",
    "How many legs does a spider have?",
    "What is the wifi password?",
    "Why is the sky blue?",
    "Which is larger, Mars or Venus?",
    "Where do penguins live?",
    "Does the office have a gym?",
    "What time does the last train leave?",
]


def alone(example: Example) -> Example:
    """A copy with the supporting paragraphs and no others."""
    indices = [index for index, paragraph in enumerate(example["context"]) if paragraph["is_supporting"]]
    return keep_paragraphs(example, indices or [0])


def off_topic(example: Example, question: str) -> Example:
    """A few of the example's paragraphs, with a question that has nothing to do with them."""
    context = [paragraph | {"is_supporting": False} for paragraph in example["context"][:5]]
    fields = {"question": question, "context": context, "answer": "", "is_impossible": True}
    return {"id": f"{example['id']}: {question}", "source": "off-topic", **fields}


def unanswerable(examples: dict[str, list[Example]], count: int, seed: int) -> list[Example]:
    """`count` notes that lack the last fact, and half as many questions that are off the topic."""
    rng = random.Random(seed)
    made = [notes.make_example(seed + number, is_answerable=False) for number in range(count)]
    questions = [*_OFF_TOPIC, *(example["question"] for example in examples["single-hop"][: len(_OFF_TOPIC)])]
    for number in range(count // 2):
        source = "hotpotqa" if number % 4 == 0 else "notes"
        made.append(off_topic(rng.choice(examples[source]), rng.choice(questions)))
    return made


def selector_variants(example: Example, rng: random.Random) -> list[Example]:
    """The example, and some copies of it."""
    copies = [example]
    if example["source"] != "notes" and rng.random() < _UNTITLED_SHARE:
        copies.append(without_titles(example))
    lacking = without_answer(rng.choice(copies))
    if rng.random() < _ALONE_SHARE:
        copies.append(alone(rng.choice(copies)))
    if lacking is not None and rng.random() < _LACKING_SHARE:
        copies.append(lacking)
    return copies


def without_answer_sentences(example: Example) -> Example | None:
    """A one-hop question's own paragraph, less the sentences that hold the answer. None if nothing is left."""
    [paragraph] = alone(example)["context"]
    answer = example["answer"].casefold()
    sentences = [sentence for sentence in paragraph["text"] if answer not in sentence.casefold()]
    if not sentences or answer in paragraph["title"].casefold():
        return None
    context = [{"title": None, "text": sentences}]
    fields = {"question": example["question"], "context": context, "answer": "", "is_impossible": True}
    return {"id": f"{example['id']}, near miss", "source": "near miss", **fields}
