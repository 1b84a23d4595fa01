"""The question sets that the ready-made multi-hop reader is measured on. Each is in a seeded random order."""

import gzip
import json
import random
from pathlib import Path
from typing import Any

from benchmarks.data_files import read_json

Question = dict[str, Any]

# SQuAD's first articles are left for choosing settings, and are never reported.
NUM_SQUAD_ARTICLES_SET_ASIDE = 4


def load_sets(data: Path) -> dict[str, list[Question]]:
    """A question has `question`, `context`, its right `answers` (none if there is none), and perhaps `facts`."""
    hotpotqa = _shuffled([_from_hotpotqa(record) for record in read_json(data / "hotpotqa/dev.json.gz")])
    two_wiki = [_from_hotpotqa(record) for record in read_json(data / "2wiki/dev.json.gz")]
    musique_lines = gzip.decompress((data / "musique/dev.jsonl.gz").read_bytes()).splitlines()
    articles = read_json(data / "squad2/dev.json.gz")["data"]
    return {
        "hotpotqa": hotpotqa,
        "untitled": [_untitled(question) for question in hotpotqa],
        "yes-no": [question for question in hotpotqa if _is_yes_no(question)],
        "removed": _without_answers(hotpotqa),
        "2wiki": _shuffled(two_wiki),
        "musique": _shuffled([_from_musique(json.loads(line)) for line in musique_lines]),
        "squad2": _shuffled(_from_squad(articles[NUM_SQUAD_ARTICLES_SET_ASIDE:])),
        "squad2-set-aside": _shuffled(_from_squad(articles[:NUM_SQUAD_ARTICLES_SET_ASIDE])),
    }


def _shuffled(questions: list[Question]) -> list[Question]:
    return random.Random(0).sample(questions, len(questions))


def _is_yes_no(question: Question) -> bool:
    return question["answers"][0] in ("yes", "no")


def _from_hotpotqa(record: dict[str, Any]) -> Question:
    return {
        "id": record["_id"],
        "question": record["question"],
        "context": [{"title": title, "text": sentences, "id": title} for title, sentences in record["context"]],
        "answers": [record["answer"]],
        "facts": [tuple(fact) for fact in record["supporting_facts"]],
    }


def _untitled(question: Question) -> Question:
    context = [paragraph | {"title": None} for paragraph in question["context"]]
    return question | {"id": f"{question['id']} untitled", "context": context}


def _without_answers(questions: list[Question]) -> list[Question]:
    """Copies without any paragraph that holds the answer, in its title or its text."""
    copies = []
    for question in questions:
        answer = question["answers"][0].casefold()
        context = []
        for paragraph in question["context"]:
            if answer not in " ".join([paragraph["title"], *paragraph["text"]]).casefold():
                context.append(paragraph)
        if not _is_yes_no(question) and 0 < len(context) < len(question["context"]):
            copies.append(question | {"id": f"{question['id']} removed", "context": context, "answers": []})
    return copies


def _from_musique(record: dict[str, Any]) -> Question:
    return {
        "id": record["id"],
        "question": record["question"],
        "context": [{"title": each["title"], "text": each["paragraph_text"]} for each in record["paragraphs"]],
        "answers": [record["answer"], *record["answer_aliases"]],
        "hops": len(record["question_decomposition"]),
    }


def _from_squad(articles: list[dict[str, Any]]) -> list[Question]:
    questions = []
    for article in articles:
        for paragraph in article["paragraphs"]:
            context = [{"title": None, "text": paragraph["context"]}]
            for record in paragraph["qas"]:
                answers = [answer["text"] for answer in record["answers"]]
                questions.append(
                    {"id": record["id"], "question": record["question"], "context": context, "answers": answers}
                )
    return questions
