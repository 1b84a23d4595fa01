"""The examples that the ready-made cloze reader is trained and validated on."""

import gzip
import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from everyday_passages import NOT_SAID, pattern_examples, read_passages
from state_cache import Row

from edgewise.data_builders import build_dataset
from edgewise.modeling import MageConfig, MageProcessor
from edgewise.modeling.text.mentions import find_mentions
from edgewise.modeling.text.sentences import sentence_spans
from edgewise.modeling.text.words import PLACEHOLDER, folded_words, split_words

LAMBADA_DEVELOPMENT = "lambada/lambada_development_plain_text.txt.gz"
HELD_OUT_EVERY = 10

_NUM_LAMBADA_PASSAGES = 2600  # Of 4,869, to save encoding time.
_NUM_PATTERN_EXAMPLES = 1700
_EVERYDAY_REPEATS = 3

_NUM_TALES = 150  # A later tale is also in the Children's Book Test.
_GAPS_IN_A_TALE = 3
_TALE_CONTEXT_SENTENCES = (2, 8)
_LONGEST_TALE_QUERY = 50  # words
_NAME_SHARE = 0.5  # Of the gaps. Names are far rarer than nouns in these tales.
_NEW_WORD_SHARE = 0.1  # Gaps whose word the context lacks.

_QUESTIONS_ON_A_PARAGRAPH = 1
_LONGEST_ANSWER = 3  # words
_REMOVED_ANSWER_SHARE = 0.15

Example = dict[str, Any]


class Mix(NamedTuple):
    """Built examples. Those for validation are kept apart by their source."""

    train: list[Row]
    validation: dict[str, list[Row]]


def read_mix(data: Path) -> Mix:
    """A tenth of each public set is held out, by passage, tale or paragraph."""
    rng = random.Random(0)
    lambada = build_dataset("mage", data / LAMBADA_DEVELOPMENT)
    groups = {
        "lambada": [[row] for row in lambada.select(range(_NUM_LAMBADA_PASSAGES))],
        "tales": [built(_tale_gaps(tale, rng)) for tale in _read_tales(data)],
        "squad": [built(_short_questions(paragraph, rng)) for paragraph in _read_squad(data)],
    }
    train = built(list(pattern_examples(_NUM_PATTERN_EXAMPLES, seed=0)))
    train += built(read_passages("train")) * _EVERYDAY_REPEATS
    validation = {"everyday": built(read_passages("validation"))}
    for name, source_groups in groups.items():
        validation[name] = []
        for index, rows in enumerate(source_groups):
            split = train if index % HELD_OUT_EVERY else validation[name]
            split.extend(rows)
    return Mix(train, validation)


def built(examples: list[Example]) -> list[Row]:
    config = MageConfig()
    return [MageProcessor.add_structure(example, config) for example in examples]


def _read_tales(data: Path) -> list[list[str]]:
    with gzip.open(data / "tales/train.txt.gz", "rt", encoding="utf-8") as file:
        tales = file.read().split("\n\n")
    return [tale.splitlines() for tale in tales[:_NUM_TALES]]


def _tale_gaps(sentences: list[str], rng: random.Random) -> list[Example]:
    """Unlike LAMBADA's, these gaps stand anywhere in a sentence, after a longer text that has its capitals."""
    gaps: dict[str, list[Example]] = {"name": [], "noun": [], "new": []}
    for index in range(_TALE_CONTEXT_SENTENCES[0], len(sentences)):
        start = max(0, index - rng.randint(*_TALE_CONTEXT_SENTENCES))
        for kind, example in _gaps_in(sentences[index], " ".join(sentences[start:index])):
            gaps[kind].append(example)

    weights = [_NAME_SHARE, 1 - _NAME_SHARE - _NEW_WORD_SHARE, _NEW_WORD_SHARE]
    examples = []
    for kind in rng.choices(list(gaps), weights, k=_GAPS_IN_A_TALE):
        if gaps[kind]:
            examples.append(gaps[kind].pop(rng.randrange(len(gaps[kind]))))
    return examples


def _gaps_in(sentence: str, context: str) -> Iterator[tuple[str, Example]]:
    words = split_words(sentence)
    if len(words) > _LONGEST_TALE_QUERY:
        return
    context_words = set(folded_words(context))
    for mention in find_mentions([word.text for word in words]):
        if mention.kind == "pronoun":
            continue
        word = words[mention.end - 1]
        kind = mention.kind if context_words.issuperset(folded_words(word.text)) else "new"
        query = sentence[: word.start] + PLACEHOLDER + sentence[word.end :]
        yield kind, {"context": context, "query": query, "answer": word.text}


def _read_squad(data: Path) -> list[dict[str, Any]]:
    with gzip.open(data / "squad2/dev.json.gz", "rt", encoding="utf-8") as file:
        articles = json.load(file)["data"]
    return [paragraph for article in articles for paragraph in article["paragraphs"]]


def _short_questions(paragraph: dict[str, Any], rng: random.Random) -> list[Example]:
    """Questions by people, on the answer's sentence and a neighbour, or now and then on the sentences without it."""
    text = paragraph["context"]
    spans = sentence_spans(text)
    examples = []
    for question in islice(filter(_has_short_answer, paragraph["qas"]), _QUESTIONS_ON_A_PARAGRAPH):
        answer, *others = sorted(question["answers"], key=lambda answer: len(answer["text"]))
        index = next(index for index, (_, end) in enumerate(spans) if answer["answer_start"] < end)
        first = max(0, index - rng.randint(0, 1))
        sentences = [text[start:end] for start, end in spans[first : first + 2]]
        labels = {"answer": answer["text"], "answer_aliases": [other["text"] for other in others]}

        without_answer = [text[start:end] for start, end in spans if answer["text"] not in text[start:end]]
        if without_answer and rng.random() < _REMOVED_ANSWER_SHARE:
            sentences = without_answer[:2]
            labels = {"answer": NOT_SAID}
        examples.append({"context": " ".join(sentences), "query": question["question"], **labels})
    return examples


def _has_short_answer(question: dict[str, Any]) -> bool:
    return any(len(split_words(answer["text"])) <= _LONGEST_ANSWER for answer in question["answers"])
