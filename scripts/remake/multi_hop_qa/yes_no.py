"""Questions that a short text answers with yes or no, or leaves open. Untrained, Flan-T5 seldom leaves one open."""

import csv
import gzip
import random
import re
from pathlib import Path

from mix import Example

from benchmarks.data_files import read_json

_ENTAILMENT_ANSWERS = {"entailment": "yes", "contradiction": "no", "neutral": ""}
_RULE_ANSWERS = {"Yes": "yes", "No": "no", "Irrelevant": ""}
_SUBJECT_AND_VERB = re.compile(r"((?:The|An?|Two|Some) (?:\w+ )?\w+) (is|are) (.*?)\.?$")
_OPPOSITES = {"yes": "no", "no": "yes", "": ""}


def _example(source: str, question: str, text: str, answer: str) -> Example:
    return {
        "source": source,
        "question": question,
        "context": [{"title": None, "text": text, "is_supporting": True}],
        "answer": answer,
        "is_impossible": not answer,
    }


def entailment_questions(data: Path, count: int) -> list[Example]:
    """The edited SNLI pairs whose hypothesis turns into a question by moving its verb."""
    with gzip.open(data / "nli/snli_edited/train.tsv.gz", "rt", encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    examples = []
    for row in rows:
        if match := _SUBJECT_AND_VERB.match(row["sentence2"]):
            question = f"{match[2].title()} {match[1].lower()} {match[3]}?"
            examples.append(_example("SNLI", question, row["sentence1"], _ENTAILMENT_ANSWERS[row["gold_label"]]))
    return random.Random(0).sample(examples, count)


def rule_questions(data: Path, count: int) -> list[Example]:
    """ShARC's first turns, each after what the asker says of their own case."""
    examples = []
    for turn in read_json(data / "sharc/sharc_dev.json.gz"):
        if not turn["history"] and turn["answer"] in _RULE_ANSWERS:
            question = f"{turn['scenario']} {turn['question']}".strip()
            examples.append(_example("ShARC", question, turn["snippet"], _RULE_ANSWERS[turn["answer"]]))
    return random.Random(0).sample(examples, count)


def reworded_claim(example: Example, rng: random.Random) -> Example:
    """A claim on a contract, perhaps as its opposite, so that its usual label cannot be learnt in place of reading."""
    question = example["question"]
    answer = example["answer"]
    if rng.random() < 0.4 and " shall not " in question:
        question, answer = question.replace(" shall not ", " may ", 1), _OPPOSITES[answer]
    elif rng.random() < 0.4 and " Party may " in question:
        question, answer = question.replace(" may ", " may not ", 1).replace(" some ", " any "), _OPPOSITES[answer]
    if rng.random() < 0.4:
        question = re.sub(r"Is it true that (Receiving Party) may (?!not)", r"Can the \1 ", question)
    return example | {"question": question, "answer": answer}
