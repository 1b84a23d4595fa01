"""Labelled examples from what our own search finds for a question, so that the distractors are the real ones."""

import random
import re
from typing import Any, NamedTuple

from benchmarks.multi_hop.document_sets import PIECE_LENGTH, Evidence, Question, letters, pieces
from edgewise.modeling import GITConfig
from edgewise.modeling.git.graph.paragraphs import read_paragraph, split_paragraph
from edgewise.modeling.git.selection.retrieval import next_query
from edgewise.modeling.text.sentences import sentence_spans
from edgewise.workflows.retrieval.document_index import DocumentIndex

Example = dict[str, Any]
Passage = dict[str, Any]

MAX_CHARACTERS = 2100  # About what one window holds.
_SEARCH_SIZE = GITConfig.retrieval_size
_DEEP_SEARCH_SIZE = 100  # Where the evidence is looked for if the search has missed it.
_SECOND_SEARCH_SHARE = 0.2


class Searched(NamedTuple):
    found: Example  # With what the search found. It is impossible if that lacks any of the evidence.
    complete: Example  # With the rest of the evidence added.


def search_for(index: DocumentIndex, question: Question, source: str, rng: random.Random) -> Searched | None:
    """None if some evidence is in no passage."""
    ranked = index.search(question.text, _DEEP_SEARCH_SIZE)
    gold: dict[str, set[int]] = {}  # By a passage's id, its supporting sentences.
    for evidence in question.evidence:
        holders = [passage for passage in ranked if _holds_evidence(index, passage, evidence)]
        if not holders:
            return None
        # A year or an amount may stand in many rows, and is likeliest meant where the other items are.
        holder = max(holders, key=lambda passage: passage["passage_id"] in gold)
        gold.setdefault(holder["passage_id"], set()).update(_supporting_sentences(holder, evidence, question))

    found = {passage["passage_id"]: passage for passage in ranked[:_SEARCH_SIZE]}
    bridges = [passage for key, passage in found.items() if key in gold]
    if bridges and (gold.keys() - found.keys() or rng.random() < _SECOND_SEARCH_SHARE):
        bridge = split_paragraph(read_paragraph(bridges[0], "bridge"), "en")
        query = next_query(question.text, [bridge], GITConfig())
        found |= {passage["passage_id"]: passage for passage in index.search(query, _SEARCH_SIZE)}
    complete = found | {passage["passage_id"]: passage for passage in ranked if passage["passage_id"] in gold}
    return Searched(*(_example(question, source, passages, gold) for passages in (found, complete)))


def _holds_evidence(index: DocumentIndex, passage: Passage, evidence: Evidence) -> bool:
    if not any(_holds(f"{passage['title']} {passage['text']}", piece) for piece in evidence.pieces):
        return False
    return evidence.is_row in (None, index.passage(passage).table is not None)


def _holds(text: str, piece: str) -> bool:
    """A piece of full length may start or end inside a word."""
    if len(piece) == PIECE_LENGTH:
        return letters(piece) in letters(text)
    piece_words, words = (" ".join(re.findall(r"[^\W_]+", each.lower())) for each in (piece, text))
    return f" {piece_words} " in f" {words} "


def _supporting_sentences(passage: Passage, evidence: Evidence, question: Question) -> list[int]:
    sentences = [passage["text"][start:end] for start, end in sentence_spans(passage["text"])]
    for wanted in (evidence.pieces, pieces(question.answer)):
        numbers = [number for number, text in enumerate(sentences) if any(_holds(text, piece) for piece in wanted)]
        if numbers:
            return numbers
    return [0]


def _example(question: Question, source: str, passages: dict[str, Passage], gold: dict[str, set[int]]) -> Example:
    context = []
    facts = []
    for index, (key, passage) in enumerate(passages.items()):
        context.append({"title": passage["title"], "text": passage["text"], "is_supporting": key in gold})
        facts += [{"paragraph": index, "sent_id": number} for number in sorted(gold.get(key, ()))]
    answer = _as_items(question.answer) if gold.keys() <= passages.keys() else ""
    return {
        "source": source,
        "kind": question.kind,
        "question": question.text,
        "context": context,
        "answer": answer,
        "is_impossible": not answer,
        "supporting_facts": facts,
    }


def _as_items(answer: str) -> str:
    """An answer of several sentences is a list of them."""
    return "; ".join(answer[start:end].strip().rstrip(".,;:") for start, end in sentence_spans(answer))


def among_results(example: Example, num_distractors: int) -> Example:
    """The supporting passages among the search's best others that fit, in the order of the search."""
    lengths = [len(passage["text"]) for passage in example["context"]]
    kept = [index for index, passage in enumerate(example["context"]) if passage["is_supporting"]]
    count = max(1, len(kept)) + num_distractors
    for index, length in enumerate(lengths):
        if index not in kept and len(kept) < count and length + sum(lengths[each] for each in kept) <= MAX_CHARACTERS:
            kept.append(index)
    return all_marked(keep_paragraphs(example, sorted(kept)))


def all_marked(example: Example) -> Example:
    """Training reads the paragraphs that are marked. The distractors have no supporting sentence."""
    return example | {"context": [paragraph | {"is_supporting": True} for paragraph in example["context"]]}


def keep_paragraphs(example: Example, indices: list[int]) -> Example:
    """A copy with only these paragraphs, in this order."""
    facts = []
    for fact in example["supporting_facts"]:
        if fact["paragraph"] in indices:
            facts.append(fact | {"paragraph": indices.index(fact["paragraph"])})
    context = [example["context"][index] for index in indices]
    return example | {"context": context, "supporting_facts": facts}
