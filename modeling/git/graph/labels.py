"""Align an example's answer and supporting facts with its text."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, pairwise
from typing import Any

from ...common.errors import InputError
from ...common.inputs import as_index, as_mapping, as_phrase, optional_list, plain_values
from ...text.words import fold_text
from ..types import LIST_SEPARATOR, AnswerSpan, Paragraph
from .paragraphs import columns_to_rows, title_of

ANSWER_TYPES = ("span", "yes", "no")
SPAN_ANSWER = ANSWER_TYPES.index("span")
FACT_POINTS_NOWHERE = "fact_points_nowhere"


def answer_type(answer: str) -> int:
    """The index in `ANSWER_TYPES`."""
    word = answer.strip().removesuffix(".").lower()  # People also type "Yes." and "no ".
    if word in ANSWER_TYPES:
        return ANSWER_TYPES.index(word)
    return SPAN_ANSWER


def supporting_paragraphs(example: Mapping[str, Any]) -> list[int]:
    return [index for index, paragraph in enumerate(example["context"]) if paragraph["is_supporting"]]


def mark_support(example: Mapping[str, Any], paragraphs: list[Paragraph]) -> tuple[list[dict[str, Any]], list[str]]:
    """Mark the supporting paragraphs and sentences, in place.

    Returns:
        The facts as given, for scoring, and a note for each that names no sentence.
    """
    if isinstance(example.get("supporting_facts"), Mapping):
        items = columns_to_rows(example["supporting_facts"], "supporting_facts", "title", "sent_id")
    else:
        items = optional_list(example, "supporting_facts")
    indices_by_title = defaultdict(list)
    for index, paragraph in enumerate(paragraphs):
        indices_by_title[_title_key(title_of(paragraph, index))].append(index)

    facts = []
    notes = []
    for number, item in enumerate(items):
        field = f"supporting_facts[{number}]"
        fact: Mapping[str, Any]
        item = plain_values(item)
        if isinstance(item, list) and len(item) == 2:
            fact = {"title": item[0], "sent_id": item[1]}
        else:
            fact = as_mapping(item, field)
        if fact.get("paragraph") is None:
            title = as_phrase(fact.get("title"), f"{field}.title")
            index = _paragraph_titled(title, indices_by_title[_title_key(title)], paragraphs, field)
        else:
            index = as_index(fact["paragraph"], f"{field}.paragraph")
            title = str(index)

        paragraph_exists = index < len(paragraphs)
        sentence = _sentence_of(fact, paragraphs[index]["sentence_spans"] if paragraph_exists else [], field)
        if paragraph_exists:
            title = title_of(paragraphs[index], index)
            paragraphs[index]["is_supporting"] = True
        if paragraph_exists and sentence < len(paragraphs[index]["sentence_spans"]):
            paragraphs[index]["supporting_sentences"].append(sentence)
        else:
            notes.append(FACT_POINTS_NOWHERE)
        facts.append({"title": title, "sent_id": sentence})
    return facts, notes


def _sentence_of(fact: Mapping[str, Any], sentence_spans: list[tuple[int, int]], field: str) -> int:
    """A data set that marks an answer's place, and no sentences, gives the `character` at which the answer starts."""
    if fact.get("character") is None:
        return as_index(fact.get("sent_id"), f"{field}.sent_id")
    character = as_index(fact["character"], f"{field}.character")
    return bisect_right(sentence_spans, character, key=lambda span: span[1])


def _title_key(title: str) -> str:
    """A title typed a second time may differ in case, spacing or the form of its accents."""
    return " ".join(fold_text(title).split())


def _paragraph_titled(title: str, similar: list[int], paragraphs: list[Paragraph], field: str) -> int:
    """An exact title goes before a similar one. Without either, the index is past the end."""
    exact = [index for index in similar if paragraphs[index]["title"] == title]
    indices = exact or similar
    if len({paragraphs[index]["text"] for index in indices}) > 1:
        raise InputError(f"field {field!r} names a title that several paragraphs have; give its 'paragraph'")
    return min(indices, default=len(paragraphs))


def find_answer_spans(answer: str, paragraphs: list[Paragraph]) -> list[AnswerSpan]:
    """Where the answer stands or, for a list that stands nowhere as a whole, where its items do."""
    spans = _find_mentions(answer, paragraphs)
    if spans or LIST_SEPARATOR not in answer:
        return spans
    mentions = [_find_mentions(item, paragraphs) for item in list_items(answer)]
    return list(chain.from_iterable(mentions)) if all(mentions) else []


def list_items(answer: str) -> list[str]:
    return [item for item in answer.split(LIST_SEPARATOR) if item.strip()]


def _find_mentions(answer: str, paragraphs: list[Paragraph]) -> list[AnswerSpan]:
    """The closest kind of match, in supporting sentences if it is there, and otherwise in supporting paragraphs."""
    is_labelled = any(paragraph["is_supporting"] for paragraph in paragraphs)
    sentence_regions = []
    paragraph_regions = []
    for index, paragraph in enumerate(paragraphs):
        if paragraph["is_supporting"] or not is_labelled:
            paragraph_regions.append((index, 0, len(paragraph["text"])))
            for sentence in paragraph["supporting_sentences"]:
                sentence_regions.append((index, *paragraph["sentence_spans"][sentence]))

    for regions in (sentence_regions, paragraph_regions):
        for pattern in _answer_patterns(answer):
            spans: list[AnswerSpan] = []
            for index, start, end in regions:
                for match in pattern.finditer(paragraphs[index]["text"], start, end):
                    spans.append({"paragraph": index, "start": match.start(), "end": match.end()})
            if spans:
                return spans
    return []


def _answer_patterns(answer: str) -> list[re.Pattern[str]]:
    """From strict to loose: as whole words, in any case, with any spacing of punctuation, and inside other words."""
    spellings = dict.fromkeys([answer, unicodedata.normalize("NFC", answer), unicodedata.normalize("NFD", answer)])
    as_written = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    respaced = "|".join(map(_with_any_spacing, spellings))
    patterns = [
        rf"(?<!\w)(?:{as_written})(?!\w)",
        rf"(?i)(?<!\w)(?:{as_written})(?!\w)",
        rf"(?i)(?<!\w)(?:{respaced})(?!\w)",
        as_written,
    ]
    return [re.compile(re.sub("['’]", "['’]", pattern)) for pattern in patterns]


def _with_any_spacing(answer: str) -> str:
    """Text that was decoded from word pieces has "£48, 200" for "£48,200". Two words still need their space."""
    tokens = re.findall(r"[^\W_]+|\S", answer)
    pattern = "".join(map(re.escape, tokens[:1]))
    for previous, token in pairwise(tokens):
        pattern += (r"\s+" if previous.isalnum() and token.isalnum() else r"\s*") + re.escape(token)
    return pattern
