"""The questions that the ready-made reader learns from. All come from train splits, or are made up,
except those of `load_squad`.

An example that `is_impossible` has no answer in its context.
"""

import gzip
import json
import random
import re
from pathlib import Path
from typing import Any, NamedTuple

import notes

from benchmarks.data_files import read_json
from benchmarks.multi_hop.searched import keep_paragraphs
from edgewise.modeling.text.sentences import sentence_spans

Example = dict[str, Any]

_HELD_OUT_SHARE = 0.25
_NUM_NOTES = 520
_NUM_SQUAD_ARTICLES = 4
_NUM_SINGLE_HOP_PARAGRAPHS = 5
_QUESTION_FOR_RELATION = {
    "director": "Who directed {}?",
    "date of birth": "When was {} born?",
    "date of death": "When did {} die?",
    "place of birth": "Where was {} born?",
    "place of death": "Where did {} die?",
    "country of citizenship": "What is the nationality of {}?",
    "country": "Which country is {} in?",
    "publication date": "When was {} released?",
    "father": "Who is the father of {}?",
    "mother": "Who was {}'s mother?",
    "spouse": "Who is {} married to?",
    "performer": "Who performed {}?",
    "composer": "Who wrote the music for {}?",
    "cause of death": "What did {} die of?",
}


class Mix(NamedTuple):
    """Answerable questions by source. `held_out` chooses settings and fits the calibration."""

    train: dict[str, list[Example]]
    held_out: dict[str, list[Example]]


def load_mix(data: Path) -> Mix:
    """`data` holds hotpotqa/train.json.gz, 2wiki/train.json.gz and musique/train.jsonl.gz."""
    hotpotqa = read_json(data / "hotpotqa/train.json.gz")
    two_wiki = read_json(data / "2wiki/train.json.gz")
    musique_lines = gzip.decompress((data / "musique/train.jsonl.gz").read_bytes()).splitlines()
    musique = [json.loads(line) for line in musique_lines]

    # HotpotQA's dev questions are all of the level "hard", so most of the hard ones are held out, and come first.
    hotpotqa.sort(key=lambda record: ["hard", "medium", "easy"].index(record["level"]))
    hotpotqa_parts = hotpotqa[200:600] + hotpotqa[850:], hotpotqa[:200] + hotpotqa[600:850]
    note_seeds = _split(list(range(_NUM_NOTES)))

    parts = []
    for side in (0, 1):
        wiki_records = _split(two_wiki)[side]
        musique_records = _split(musique)[side]
        single_hop = [step for record in musique_records for step in _musique_steps(record)]
        single_hop += [step for record in wiki_records[::2] for step in _two_wiki_steps(record)[:1]]
        random.Random(0).shuffle(single_hop)
        parts.append(
            {
                "hotpotqa": [from_hotpotqa(record, "hotpotqa") for record in hotpotqa_parts[side]],
                "2wiki": [from_hotpotqa(record, "2wiki") for record in wiki_records],
                "musique": [from_musique(record) for record in musique_records],
                "single-hop": single_hop,
                "notes": [notes.make_example(seed) for seed in note_seeds[side]],
            }
        )
    return Mix(*parts)


def load_squad(data: Path) -> list[Example]:
    """For the score alone: questions on the first articles of squad2/dev.json.gz, which benchmarks leave out."""
    articles = read_json(data / "squad2/dev.json.gz")["data"]
    examples = []
    for article in articles[:_NUM_SQUAD_ARTICLES]:
        for paragraph in article["paragraphs"]:
            context = [{"title": None, "text": paragraph["context"]}]
            for record in paragraph["qas"]:
                answer, *aliases = [each["text"] for each in record["answers"]] or [""]
                fields = {"question": record["question"], "context": context, "is_impossible": not answer}
                examples.append(
                    {"id": record["id"], "source": "squad2", "answer": answer, "answer_aliases": aliases, **fields}
                )
    return random.Random(0).sample(examples, len(examples))


def _split(records: list[Any]) -> tuple[list[Any], list[Any]]:
    num_held_out = int(len(records) * _HELD_OUT_SHARE)
    return records[num_held_out:], records[:num_held_out]


def from_hotpotqa(record: Example, source: str) -> Example:
    """Also for 2WikiMultihopQA, which has the same layout."""
    titles = [title for title, _ in record["context"]]
    facts = []
    for title, sent_id in record["supporting_facts"]:
        facts.append({"paragraph": titles.index(title), "sent_id": sent_id})
    supporting = {fact["paragraph"] for fact in facts}
    context = []
    for index, (title, sentences) in enumerate(record["context"]):
        context.append({"title": title, "text": sentences, "is_supporting": index in supporting})
    return {
        "id": record["_id"],
        "source": source,
        "question": record["question"],
        "context": context,
        "answer": record["answer"],
        "supporting_facts": facts,
    }


def from_musique(record: Example) -> Example:
    """MuSiQue marks paragraphs. The sentence that holds each step's answer stands in for a supporting one."""
    context = []
    for paragraph in record["paragraphs"]:
        text = paragraph["paragraph_text"]
        sentences = [text[start:end] for start, end in sentence_spans(text)]
        context.append({"title": paragraph["title"], "text": sentences, "is_supporting": paragraph["is_supporting"]})
    facts = []
    for step in record["question_decomposition"]:
        facts += _first_fact_with(step["answer"], context, step["paragraph_support_idx"])
    return {
        "id": record["id"],
        "source": "musique",
        "question": record["question"],
        "context": context,
        "answer": record["answer"],
        "answer_aliases": record["answer_aliases"],
        "supporting_facts": facts,
    }


def _first_fact_with(answer: str, context: list[Example], index: int) -> list[dict[str, int]]:
    for sent_id, sentence in enumerate(context[index]["text"]):
        if answer.casefold() in sentence.casefold():
            return [{"paragraph": index, "sent_id": sent_id}]
    return []


def _musique_steps(record: Example) -> list[Example]:
    """Each step of the decomposition that is worded as a question, with the earlier answers filled in."""
    example = from_musique(record)
    steps = record["question_decomposition"]
    examples = []
    for step in steps:
        if ">>" not in step["question"]:
            question = re.sub(r"#(\d)", lambda match: steps[int(match[1]) - 1]["answer"], step["question"])
            examples += _single_hop(example, question, step["answer"], step["paragraph_support_idx"])
    return examples


def _two_wiki_steps(record: Example) -> list[Example]:
    example = from_hotpotqa(record, "2wiki")
    titles = [paragraph["title"] for paragraph in example["context"]]
    examples = []
    for subject, relation, answer in reversed(record["evidences"]):
        if subject in titles and relation in _QUESTION_FOR_RELATION:
            question = _QUESTION_FOR_RELATION[relation].format(subject)
            examples += _single_hop(example, question, answer, titles.index(subject))
    return examples


def _single_hop(example: Example, question: str, answer: str, index: int) -> list[Example]:
    """The paragraph at `index` among a few of the example's others. Empty if it does not hold the answer."""
    paragraphs = example["context"]
    others = [paragraph for paragraph in paragraphs if not holds(paragraph, answer)]
    random.Random(question).shuffle(others)
    others.sort(key=lambda paragraph: not paragraph["is_supporting"])
    context = [paragraphs[index] | {"is_supporting": True}]
    context += [paragraph | {"is_supporting": False} for paragraph in others[: _NUM_SINGLE_HOP_PARAGRAPHS - 1]]
    facts = _first_fact_with(answer, context, 0)
    if not facts:
        return []
    fields = {"question": question, "context": context, "answer": answer, "supporting_facts": facts}
    return [{"id": f"{example['id']}: {question}", "source": "single-hop", **fields}]


def holds(paragraph: Example, answer: str) -> bool:
    sentences = [paragraph["text"]] if isinstance(paragraph["text"], str) else paragraph["text"]
    text = " ".join([paragraph["title"] or "", *sentences])
    return answer.casefold() in text.casefold()


def without_titles(example: Example) -> Example:
    return example | {"context": [paragraph | {"title": None} for paragraph in example["context"]]}


def without_answer(example: Example) -> Example | None:
    """A copy without any paragraph that holds the answer. None for yes and no, or if nothing would be left."""
    paragraphs = example["context"]
    indices = [index for index, paragraph in enumerate(paragraphs) if not holds(paragraph, example["answer"])]
    if example["answer"] in ("yes", "no") or len(indices) in (0, len(paragraphs)):
        return None
    return keep_paragraphs(example, indices) | {"answer": "", "answer_aliases": [], "is_impossible": True}
