"""Documents with coreference, from CoNLL files or OntoNotes' tables, and the cloze examples that are made from them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from edgewise.modeling.common.inputs import as_index, as_list, as_texts, describe, optional_list
from edgewise.modeling.text.words import PLACEHOLDER

from ...errors import DataError
from ...io.records import Record
from ..base.columns import objects_in
from ..base.format import Credit, Example, Format, digest, with_lists
from . import conll
from .conll import Clusters
from .running_text import Gap, find_gaps

_SPECIAL_PIECES = ("[CLS]", "[SEP]", "<s>", "</s>")


def _parse_conll(record: Record) -> Iterator[Example]:
    yield _document(*conll.parse_document(record.value))


def _parse_conllu(record: Record) -> Iterator[Example]:
    yield _document(*conll.parse_conllu_document(record.value))


def _parse_clusters(record: Record) -> Iterator[Example]:
    """`sentences` of tokens, and `clusters` of spans that count through the document, with inclusive ends."""
    fields = with_lists(record, "sentences", "tokens", "clusters", "subtoken_map")
    if fields.get("sentences") is None:
        tokens = as_texts(fields.get("tokens"), "tokens")
    else:
        tokens = []
        for sentence in as_list(fields["sentences"], "sentences"):
            tokens += as_texts(sentence, "sentences")

    clusters = []
    for cluster in optional_list(fields, "clusters"):
        clusters.append([_exclusive_span(span, len(tokens), "clusters") for span in as_list(cluster, "clusters")])
    if fields.get("subtoken_map") is not None:
        tokens, clusters = _joined_pieces(tokens, clusters, as_list(fields["subtoken_map"], "subtoken_map"))
    yield _document(tokens, clusters)


def _joined_pieces(pieces: list[str], clusters: Clusters, subtoken_map: list[Any]) -> tuple[list[str], Clusters]:
    """Files that were prepared for BERT have its word pieces, and a map from each to its word."""
    word_numbers = [as_index(number, "subtoken_map") for number in subtoken_map]
    if len(word_numbers) != len(pieces) or max(word_numbers, default=-1) >= len(pieces):
        raise DataError(f"field 'subtoken_map' must have a word's number for each of {len(pieces)} pieces")
    words = [""] * (max(word_numbers, default=-1) + 1)
    for piece, number in zip(pieces, word_numbers, strict=True):
        if piece not in _SPECIAL_PIECES:
            words[number] += piece.removeprefix("##").lstrip("▁Ġ")
    word_clusters = []
    for cluster in clusters:
        word_clusters.append([[word_numbers[start], word_numbers[end - 1] + 1] for start, end in cluster])
    return [word or "_" for word in words], word_clusters


def _parse_hub_document(record: Record) -> Iterator[Example]:
    """Each part is a document, as in CoNLL-2012, since entities are numbered anew in it."""
    sentences = objects_in(record.get("sentences"), "sentences")
    for _, part in groupby(sentences, key=lambda sentence: sentence.get("part_id")):
        tokens: list[str] = []
        clusters = defaultdict(list)
        for sentence in part:
            words = as_texts(sentence.get("words"), "sentences.words")
            for mention in optional_list(sentence, "coref_spans"):
                entity, *span = as_list(mention, "coref_spans") or [None]
                start, end = _exclusive_span(span, len(words), "coref_spans")
                clusters[as_index(entity, "coref_spans")].append([len(tokens) + start, len(tokens) + end])
            tokens += words
        yield _document(tokens, list(clusters.values()))


def _exclusive_span(value: Any, num_tokens: int, field: str) -> list[int]:
    span = [as_index(position, field) for position in as_list(value, field)]
    if len(span) != 2 or not span[0] <= span[1] < num_tokens:
        raise DataError(
            f"field {field!r} has {describe(value)}; expected a first and a last token, from 0 to {num_tokens - 1}"
        )
    return [span[0], span[1] + 1]


def _document(tokens: list[str], clusters: Clusters) -> Example:
    words = [conll.TREEBANK_SPELLINGS.get(word, word) for word in map(str.strip, tokens)]
    return {"context_tokens": words, "token_clusters": [sorted(spans) for spans in clusters if spans]}


def _parse_cloze(document_format: Format, record: Record) -> Iterator[Example]:
    for document in document_format.parse(record):
        tokens = document["context_tokens"]
        group = digest(tokens)
        for gap in find_gaps(tokens):
            clusters = [_mentions_before_gap(spans, gap) for spans in document["token_clusters"]]
            example = {
                "context_tokens": tokens[gap.context_start : gap.query_start],
                "query_tokens": [*tokens[gap.query_start : gap.hidden_word], PLACEHOLDER],
                "answer": tokens[gap.hidden_word],
                "group": group,
            }
            if document["token_clusters"]:
                yield example | {"token_clusters": [cluster for cluster in clusters if cluster]}
            else:  # As in most treebanks. The model's linker takes over.
                yield example | {"builder_notes": ["no_coreference_marked"]}


def _mentions_before_gap(spans: list[list[int]], gap: Gap) -> list[list[Any]]:
    """Mentions as `[passage 0 or "query", start, end]`. One that reaches the hidden word would give it away."""
    mentions: list[list[Any]] = []
    for start, end in spans:
        if gap.context_start <= start and end <= gap.query_start:
            mentions.append([0, start - gap.context_start, end - gap.context_start])
        elif gap.query_start <= start and end <= gap.hidden_word:
            mentions.append(["query", start - gap.query_start, end - gap.query_start])
    return mentions


_ONTONOTES = Format(
    name="ontonotes",
    method="mage",
    parse=_parse_clusters,
    fields=("sentences|tokens", "clusters"),
    optional_fields=("doc_key", "document_id", "subtoken_map"),
    absent_fields=("query", "question", "query_tokens", "propositions"),
    credit=Credit("Coreference in OntoNotes' layout", "Pradhan, Moschitti, Xue, Uryupina and Zhang (2012)"),
)
# These give whole documents, for `read_conll`.
DOCUMENT_FORMATS = (
    Format(
        name="conll",
        method="mage",
        parse=_parse_conll,
        text_start=conll.BEGIN,
        split_text=partial(conll.split_documents, conll.BEGIN),
    ),
    Format(
        name="conllu",
        method="mage",
        parse=_parse_conllu,
        text_start=conll.CONLLU_START,
        split_text=partial(conll.split_documents, conll.NEW_DOCUMENT),
    ),
    replace(_ONTONOTES, parse=_parse_hub_document, fields=("sentences.words", "sentences.coref_spans")),
    _ONTONOTES,
)
CLOZE_FORMATS = tuple(replace(layout, parse=partial(_parse_cloze, layout)) for layout in DOCUMENT_FORMATS)
