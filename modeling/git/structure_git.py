"""From a question and its paragraphs to sentences, nodes, typed edges and aligned labels."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import Any

from ..common.configuration_reader import FORMAT_VERSION
from ..common.errors import InputError
from ..common.inputs import (
    as_flag,
    as_index,
    as_list,
    as_mapping,
    as_text,
    as_texts,
    describe,
    is_built,
    optional_list,
    optional_text,
    require,
)
from ..text.entities import load_finder
from ..text.sentences import sentence_spans
from ..text.words import FUNCTION_WORDS, fold_text, folded_words
from .configuration_git import QUESTION_ENTITY, SAME_PARAGRAPH, SHARED_ENTITY, GITConfig

Paragraph = dict[str, Any]

ANSWER_TYPES = ("span", "yes", "no")


def add_structure(example: Mapping[str, Any], config: GITConfig) -> dict[str, Any]:
    """An entry of `edges` joins all pairs of its nodes, which keeps a name that is everywhere from taking n² room."""
    if is_built(example, "nodes") and example["entity_finder"] in (config.entity_finder, None):
        return dict(example)
    if is_built(example, "nodes"):
        question, paragraphs = example["question"], example["context"]
        return {**example, **_sentence_graph(question, paragraphs, config)}
    question = as_text(require(example, "question"), "question")
    paragraphs = _paragraphs(require(example, "context"), config)
    graph = _given_graph(example, paragraphs, config) or _sentence_graph(question, paragraphs, config)
    facts, notes = _mark_support(example, paragraphs)
    answer = optional_text(example, "answer")
    spans = _answer_spans(answer, paragraphs) if answer and answer_type(answer) == 0 else None
    supporting = [paragraph for paragraph in paragraphs if paragraph["is_supporting"]]
    return {
        "id": optional_text(example, "id"),
        "group": optional_text(example, "group"),
        "question": question,
        "context": paragraphs,
        **graph,
        "answer": answer,
        "answer_aliases": as_texts(optional_list(example, "answer_aliases"), "answer_aliases", allow_blank=True),
        "answer_spans": spans or [],
        "supporting_facts": facts,
        "length": len(question) + sum(len(paragraph["text"]) for paragraph in supporting or paragraphs),
        "notes": notes + ["answer_not_aligned"] * (spans == []),
        "format_version": FORMAT_VERSION,
    }


def answer_type(answer: str) -> int:
    return ANSWER_TYPES.index(answer.lower()) if answer.lower() in ANSWER_TYPES else 0


def edge_pairs(example: Mapping[str, Any], among: Container[int]) -> Iterator[tuple[int, int, str]]:
    """The edges between some of a built example's nodes. SAE's entity edges join different paragraphs only."""
    nodes = example["nodes"]
    for edge in example["edges"]:
        only_across = example["entity_finder"] is not None and edge["type"] != SAME_PARAGRAPH
        for source, target in combinations([number for number in edge["nodes"] if number in among], 2):
            if not only_across or nodes[source]["paragraph"] != nodes[target]["paragraph"]:
                yield source, target, edge["type"]


def sentences_of(paragraph: Paragraph) -> list[str]:
    return [paragraph["text"][start:end] for start, end in paragraph["sentence_spans"]]


def subject_of(title: str | None) -> str:
    """ "Mercury (planet)" is called "Mercury" in text."""
    return re.sub(r"\s\([^()]*\)$", "", html.unescape(title or ""))


def _paragraphs(context: Any, config: GITConfig) -> list[Paragraph]:
    if isinstance(context, Mapping) and isinstance(context.get("title"), list):
        context = _zipped(context, "context", "title", "sentences")
    items = [context] if isinstance(context, str) else as_list(context, "context")
    if not items:
        raise InputError("field 'context' has no paragraphs")
    config.check_limit("max_paragraphs", len(items), "paragraphs")
    bodies = [_title_and_body(item, f"context[{index}]") for index, item in enumerate(items)]
    size = sum(len(body) if isinstance(body, str) else sum(map(len, body)) for _, body, _ in bodies)
    config.check_limit("max_characters", size, "characters")
    paragraphs: list[Paragraph] = []
    for title, body, is_supporting in bodies:
        text, spans = (body, sentence_spans(body, config.language)) if isinstance(body, str) else _joined(body)
        paragraph = {"title": title, "text": text, "sentence_spans": spans, "came_split": not isinstance(body, str)}
        paragraphs.append(paragraph | {"is_supporting": is_supporting, "supporting_sentences": []})
    if not any(paragraph["text"].strip() for paragraph in paragraphs):
        raise InputError("field 'context' has no text")
    return paragraphs


def _zipped(columns: Mapping[str, Any], field: str, *names: str) -> list[dict[str, Any]]:
    """The Hub keeps a list of objects as an object of lists."""
    lists = [as_list(columns.get(name), f"{field}.{name}") for name in names]
    if len(set(map(len, lists))) > 1:
        raise InputError(f"field {field!r} has lists of different lengths for {' and '.join(names)}")
    return [dict(zip(names, values, strict=True)) for values in zip(*lists, strict=True)]


def _title_and_body(item: Any, field: str) -> tuple[str | None, str | list[str], bool]:
    if isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[1], list | tuple):
        item = {"title": item[0], "sentences": item[1]}
    elif isinstance(item, str | list | tuple):
        item = {"text": item}
    item = as_mapping(item, field)
    body = item.get("text") if item.get("sentences") is None else item["sentences"]
    read = as_texts if isinstance(body, list | tuple) else as_text
    title = None if item.get("title") is None else as_text(item["title"], f"{field}.title", allow_blank=True)
    return (
        title,
        read(body, f"{field}.text", allow_blank=True),
        as_flag(item.get("is_supporting"), f"{field}.is_supporting"),
    )


def _joined(sentences: list[str]) -> tuple[str, list[tuple[int, int]]]:
    parts, spans, end = [], [], 0
    for sentence in sentences:
        gap = " " * bool(end and sentence[:1].strip())
        parts += [gap, sentence]
        spans.append((end + len(gap), end := end + len(gap) + len(sentence)))
    return "".join(parts), spans


def _sentence_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> dict[str, Any]:
    """SAE's graph. A paragraph's title counts as an entity of its first sentence."""
    nodes = [
        {"paragraph": index, "start": start, "end": end}
        for index, paragraph in enumerate(paragraphs)
        for start, end in paragraph["sentence_spans"]
        if paragraph["text"][start:end].strip()
    ]
    texts = [paragraphs[node["paragraph"]]["text"][node["start"] : node["end"]] for node in nodes]
    asked, *found = load_finder(config.entity_finder)([question, *texts])
    by_paragraph, by_entity = defaultdict(list), defaultdict(list)
    for number, (node, entities) in enumerate(zip(nodes, found, strict=True)):
        title = [] if node["paragraph"] in by_paragraph else [subject_of(paragraphs[node["paragraph"]]["title"])]
        by_paragraph[node["paragraph"]].append(number)
        for key in dict.fromkeys(filter(None, map(_key, [*title, *entities]))):
            by_entity[key].append(number)

    asked_keys = list(dict.fromkeys(filter(None, map(_key, asked))))
    # Splitting into words is the slow part, and most sentences have no word of the question's entities.
    first_words = [key.partition(" ")[0] for key in asked_keys]
    likely = (n for n, text in enumerate(map(fold_text, texts)) if any(word in text for word in first_words))
    worded = ((number, f" {' '.join(folded_words(texts[number]))} ") for number in likely)
    holders = {number for number, words in worded if any(f" {key} " in words for key in asked_keys)}
    holders.update(number for key in asked_keys for number in by_entity.get(key, ()))
    edges = [{"type": SAME_PARAGRAPH, "nodes": group, "entity": None} for group in by_paragraph.values() if group[1:]]
    for kind, entity, group in [
        (QUESTION_ENTITY, None, sorted(holders)),
        *((SHARED_ENTITY, entity, group) for entity, group in by_entity.items()),
    ]:
        if len({nodes[number]["paragraph"] for number in group}) > 1:
            edges.append({"type": kind, "nodes": group, "entity": entity})
    return {"nodes": nodes, "edges": edges, "entity_finder": config.entity_finder}


@lru_cache(maxsize=1 << 14)
def _key(phrase: str) -> str:
    words = folded_words(phrase)
    first = next((index for index, word in enumerate(words) if word not in FUNCTION_WORDS), len(words))
    return " ".join(words[first:])


def _given_graph(example: Mapping[str, Any], paragraphs: list[Paragraph], config: GITConfig) -> dict[str, Any] | None:
    if example.get("nodes") is None and example.get("edges") is None:
        return None
    given_nodes, given_edges = as_list(example.get("nodes"), "nodes"), optional_list(example, "edges")
    config.check_limit("max_edges", max(len(given_nodes), len(given_edges)), "nodes or edges")
    nodes = [_node(as_mapping(node, f"nodes[{i}]"), f"nodes[{i}]", paragraphs) for i, node in enumerate(given_nodes)]
    edges = []
    for index, item in enumerate(given_edges):
        field = f"edges[{index}]"
        edge = as_mapping(item, field)
        ends = [as_index(edge.get(end), f"{field}.{end}") for end in ("source", "target")]
        if max(ends) >= len(nodes):
            raise InputError(f"field {field!r} names node {max(ends)}, and there are {len(nodes)} nodes")
        edges.append({"type": as_text(edge.get("type"), f"{field}.type"), "nodes": ends, "entity": None})
    return {"nodes": nodes, "edges": edges, "entity_finder": None}


def _node(node: Mapping[str, Any], field: str, paragraphs: list[Paragraph]) -> dict[str, int]:
    """A paragraph, one of its sentences, or characters `start` to `end` of either."""
    index = as_index(node.get("paragraph"), f"{field}.paragraph")
    if index >= len(paragraphs):
        raise InputError(f"field {field!r} names paragraph {index}, and there are {len(paragraphs)}")
    text, spans = paragraphs[index]["text"], paragraphs[index]["sentence_spans"]
    start, end = 0, len(text)
    if node.get("sent_id") is not None:
        if (sentence := as_index(node["sent_id"], f"{field}.sent_id")) >= len(spans):
            raise InputError(f"field {field!r} names sentence {sentence}, and that paragraph has {len(spans)}")
        start, end = spans[sentence]
    if node.get("start") is not None or node.get("end") is not None:
        first, last = (start + as_index(node.get(name), f"{field}.{name}") for name in ("start", "end"))
        if not first < last <= end:
            raise InputError(f"field {field!r} is {describe(node)}; expected start < end <= {end - start}")
        start, end = first, last
    return {"paragraph": index, "start": start, "end": end}


def _mark_support(example: Mapping[str, Any], paragraphs: list[Paragraph]) -> tuple[list[dict[str, Any]], list[str]]:
    """The facts as given, for scoring, and a note for each that names no sentence."""
    given = example.get("supporting_facts")
    items = _zipped(given, "supporting_facts", "title", "sent_id") if isinstance(given, Mapping) else None
    by_title = defaultdict(list)
    for index, paragraph in enumerate(paragraphs):
        by_title[_loosely(title_of(paragraph, index))].append(index)
    facts, notes = [], []
    for number, item in enumerate(optional_list(example, "supporting_facts") if items is None else items):
        field = f"supporting_facts[{number}]"
        is_pair = isinstance(item, list | tuple) and len(item) == 2
        fact = as_mapping(dict(zip(["title", "sent_id"], item, strict=True)) if is_pair else item, field)
        sentence = as_index(fact.get("sent_id"), f"{field}.sent_id")
        if fact.get("paragraph") is None:
            title = as_text(fact.get("title"), f"{field}.title")
            named = by_title[_loosely(title)]
            named = [index for index in named if paragraphs[index]["title"] == title] or named
            if len({paragraphs[index]["text"] for index in named}) > 1:
                raise InputError(f"field {field!r} names a title that several paragraphs have; give its 'paragraph'")
            index = min(named, default=len(paragraphs))
        else:
            title = str(index := as_index(fact["paragraph"], f"{field}.paragraph"))
        if index < len(paragraphs):
            title, paragraphs[index]["is_supporting"] = title_of(paragraphs[index], index), True
        facts.append({"title": title, "sent_id": sentence})
        if index < len(paragraphs) and sentence < len(paragraphs[index]["sentence_spans"]):
            paragraphs[index]["supporting_sentences"].append(sentence)
        else:
            notes.append("fact_points_nowhere")
    return facts, notes


def _loosely(title: str) -> str:
    """A title typed a second time may differ in case, spacing or the form of its accents."""
    return " ".join(fold_text(title).split())


def title_of(paragraph: Paragraph, index: int) -> str:
    """An untitled paragraph is cited by its number."""
    return str(paragraph["title"] or index)


def _answer_spans(answer: str, paragraphs: list[Paragraph]) -> list[dict[str, int]]:
    """The closest kind of match, in supporting sentences if it is there, and otherwise in supporting paragraphs."""
    spellings = dict.fromkeys([answer, unicodedata.normalize("NFC", answer), unicodedata.normalize("NFD", answer)])
    literal = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    literal = "(?:" + re.sub("['’]", "['’]", literal) + ")"
    patterns = [rf"(?<!\w){literal}(?!\w)", rf"(?i)(?<!\w){literal}(?!\w)", literal]
    for supporting_only in (True, False):
        for pattern in patterns:
            if spans := list(_matches(re.compile(pattern), paragraphs, supporting_only)):
                return spans
    return []


def _matches(pattern: re.Pattern[str], paragraphs: list[Paragraph], supporting_only: bool) -> Iterator[dict[str, int]]:
    labelled = any(paragraph["is_supporting"] for paragraph in paragraphs)
    for index, paragraph in enumerate(paragraphs):
        if paragraph["is_supporting"] or not labelled:
            spans = paragraph["sentence_spans"]
            regions = (
                [spans[i] for i in paragraph["supporting_sentences"]]
                if supporting_only
                else [(0, len(paragraph["text"]))]
            )
            for region in regions:
                for match in pattern.finditer(paragraph["text"], *region):
                    yield {"paragraph": index, "start": match.start(), "end": match.end()}
