"""A question and its chosen paragraphs as the windows of tokens that the reader takes, and windows as tensors."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...common.batches import pad, stack_padded
from ...common.errors import InputError
from ...common.parts import load_part
from ...text.subwords import SubwordTokenizer
from ..configuration_git import GITConfig
from ..graph.builders import QUESTION_PART, TITLE_PART, check_graph_fits, joined_pairs
from ..graph.paragraphs import sentences_of
from ..terms import as_spelt_in
from ..types import AnswerSpan, Example, Node, Paragraph, TokenMask, Window
from .reader import Reader

_TokenPlace = tuple[int, int, int, int]  # A token's paragraph, its sentence, and its start and end in the paragraph.

# The place of a token that is in no sentence: a special token, or one of the question or of a title.
_NOWHERE = (-1, -1, 0, 0)

# A window repeats a quarter of the last, so that an answer that one window cuts is whole in the next.
_OVERLAP_DIVISOR = 4
_MAX_QUESTION_SHARE = 0.75
# The model holds a table of all pairs of a window's nodes. This is eight nodes to each token of a usual window.
_MAX_NODES_IN_WINDOW = 4096


def make_windows(
    example: Example, chosen: Sequence[int], subwords: SubwordTokenizer, config: GITConfig
) -> list[Window]:
    """The question with the `chosen` paragraphs. Nothing is cut: text that does not fit goes on in another window."""
    if not chosen:
        return []
    reader: Reader[object] = load_part(config.reader_part)()
    paragraphs = [example["context"][index] for index in chosen]
    prompt = reader.prompt(as_spelt_in(example["question"], paragraphs), config)
    prompt_tokens = subwords.split([prompt])[0]
    size = reader.window_size(subwords, config)
    check_question_fits(len(prompt_tokens.ids), size, "window")
    text = _TokenizedText(example, chosen, subwords, reader.marks_untitled_paragraphs)

    room = size - len(prompt_tokens.ids)
    overlap = room // _OVERLAP_DIVISOR
    windows = []
    for first in range(0, max(1, len(text.ids) - overlap), room - overlap):
        text_ids = text.ids[first : first + room]
        tokens, question, text_start = reader.frame(prompt_tokens.ids, text_ids, subwords)
        places = [_NOWHERE] * text_start + text.places[first : first + room]
        places += [_NOWHERE] * (len(tokens.ids) - len(places))
        text_range = range(first, first + len(text_ids))
        windows.append(Window(example, tokens.ids, tokens.type_ids, question, np.array(places), text_range, text_start))

    lost_indent = _indent_of(example["question"]) - _indent_of(prompt)
    question_spans = [(start + lost_indent, end + lost_indent) for start, end in prompt_tokens.spans]
    windows_by_node = _place_nodes(windows, text, question_spans)
    _place_edges(windows, windows_by_node, config)
    _place_answers(windows, text)
    return windows


def check_question_fits(num_tokens: int, window: int, setting: str) -> None:
    if num_tokens > window * _MAX_QUESTION_SHARE:
        raise InputError(
            f"the question has {num_tokens} tokens, which leaves no room for text in a {setting} of {window}"
        )


class _Segment(NamedTuple):
    """The tokens of one title, or of one paragraph's text."""

    first_token: int
    spans: list[tuple[int, int]]  # The characters of each.


class _TokenizedText:
    """The `chosen` paragraphs, each after its title, as one run of tokens in which any span can be looked up."""

    def __init__(
        self, example: Example, chosen: Sequence[int], subwords: SubwordTokenizer, marks_untitled: bool
    ) -> None:
        self.ids: list[int] = []
        self.places: list[_TokenPlace] = []
        self._titles: dict[int | None, _Segment] = {}
        self._texts: dict[int | None, _Segment] = {}
        for index in chosen:
            paragraph = example["context"][index]
            if paragraph["title"] or marks_untitled:
                self._add_title(index, paragraph, subwords)
            self._add_text(index, paragraph, subwords)

    def tokens_of(self, span: Node | AnswerSpan) -> range:
        """The tokens that overlap a node or an answer. There are none if its paragraph was not chosen."""
        segments = self._titles if span.get("part") == TITLE_PART else self._texts
        segment = segments.get(span["paragraph"])
        if segment is None:
            return range(0)
        tokens = _overlapping_tokens(segment.spans, span["start"], span["end"])
        return range(segment.first_token + tokens.start, segment.first_token + tokens.stop)

    def covers(self, tokens: range, span: AnswerSpan) -> bool:
        """Whether the tokens reach both ends of a span of text. A tokenizer may leave characters out."""
        if not tokens:
            return False
        _, _, start, _ = self.places[tokens[0]]
        _, _, _, end = self.places[tokens[-1]]
        return start <= span["start"] and end >= span["end"]

    def _add_title(self, index: int, paragraph: Paragraph, subwords: SubwordTokenizer) -> None:
        tokens = subwords.split([f"{paragraph['title'] or ''}:"])[0]
        self._titles[index] = _Segment(len(self.ids), tokens.spans)
        self.ids += tokens.ids
        self.places += [_NOWHERE] * len(tokens.ids)

    def _add_text(self, index: int, paragraph: Paragraph, subwords: SubwordTokenizer) -> None:
        segment = _Segment(len(self.ids), [])
        self._texts[index] = segment
        sentences = sentences_of(paragraph)
        tokenized = subwords.split([sentence.strip() for sentence in sentences])
        for number, (sentence, tokens) in enumerate(zip(sentences, tokenized, strict=True)):
            if not sentence.strip():
                continue
            offset = paragraph["sentence_spans"][number][0] + _indent_of(sentence)
            self.ids += tokens.ids
            for start, end in tokens.spans:
                segment.spans.append((offset + start, offset + end))
                self.places.append((index, number, offset + start, offset + end))


def _overlapping_tokens(token_spans: Sequence[tuple[int, int]], start: int, end: int) -> range:
    """The numbers of the tokens that overlap characters `start` to `end`."""
    first = bisect_right(token_spans, start, key=lambda span: span[1])
    stop = bisect_left(token_spans, end, key=lambda span: span[0])
    return range(first, stop)


def _indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())


def _place_nodes(windows: Sequence[Window], text: _TokenizedText, question_spans: list[tuple[int, int]]) -> list[range]:
    """Give each window the nodes that have tokens in it, and return the numbers of each node's windows."""
    windows_by_node = []
    for number, node in enumerate(windows[0].example["nodes"]):
        if node.get("part") == QUESTION_PART:
            tokens = _overlapping_tokens(question_spans, node["start"], node["end"])
            node_windows = range(len(windows) if tokens else 0)
            for index in node_windows:
                windows[index].nodes[number] = windows[index].question[tokens.start : tokens.stop]
        else:
            tokens = text.tokens_of(node)
            node_windows = _windows_with(tokens, windows)
            for index in node_windows:
                windows[index].nodes[number] = windows[index].positions_of(tokens)
        windows_by_node.append(node_windows)

    most_nodes = max(len(window.nodes) for window in windows)
    if most_nodes > _MAX_NODES_IN_WINDOW:
        raise InputError(f"{most_nodes:,} nodes lie in one window, and {_MAX_NODES_IN_WINDOW:,} fit")
    return windows_by_node


def _place_edges(windows: Sequence[Window], windows_by_node: Sequence[range], config: GITConfig) -> None:
    """Give each window the edges among its nodes."""
    example = windows[0].example
    check_graph_fits(example, config)
    type_numbers = {name: config.edge_types.index(name) for name in config.edge_types}
    for edge in example["edges"]:
        if edge["type"] not in type_numbers:
            continue
        for index, members in _members_by_window(edge["nodes"], windows_by_node).items():
            for source, target in joined_pairs(example, edge["type"], members):
                windows[index].edges.add((source, target, type_numbers[edge["type"]]))


def _members_by_window(members: list[int], windows_by_node: Sequence[range]) -> dict[int, list[int]]:
    if len(members) == 2:  # A paragraph's node may have thousands of these edges, and be in every window.
        source_windows, target_windows = (windows_by_node[member] for member in members)
        first = max(source_windows.start, target_windows.start)
        stop = min(source_windows.stop, target_windows.stop)
        return dict.fromkeys(range(first, stop), members)

    members_by_window = defaultdict(list)
    for member in members:
        for index in windows_by_node[member]:
            members_by_window[index].append(member)
    return members_by_window


def _place_answers(windows: Sequence[Window], text: _TokenizedText) -> None:
    """Give each window the mentions of the answer that it has whole."""
    for span in windows[0].example.get("answer_spans", ()):
        tokens = text.tokens_of(span)
        if not text.covers(tokens, span):
            continue
        for index in _windows_with(tokens, windows):
            positions = windows[index].positions_of(tokens)
            if len(positions) == len(tokens):
                windows[index].answers.append(positions)


def _windows_with(text_tokens: range, windows: Sequence[Window]) -> range:
    """The numbers of the windows that have any of these tokens.

    Each node, edge and answer looks up its own windows. If each window searched them all, the time would be quadratic.
    """
    if not text_tokens:
        return range(0)
    first = bisect_right(windows, text_tokens.start, key=lambda window: window.text.stop)
    stop = bisect_left(windows, text_tokens.stop, key=lambda window: window.text.start)
    return range(first, stop)


def window_tensors(windows: Sequence[Window], subwords: SubwordTokenizer) -> dict[str, Tensor]:
    """The arguments of `GITForMultiHopQA.forward` that describe the text and its graph."""
    num_tokens = max(len(window.ids) for window in windows)
    return {
        "input_ids": pad([window.ids for window in windows], subwords.pad_id),
        "attention_mask": pad([[1] * len(window.ids) for window in windows]),
        "token_type_ids": pad([window.type_ids for window in windows]),
        "question_mask": torch.from_numpy(_range_masks([window.question for window in windows], num_tokens)),
        "sentence_mask": stack_padded([window.sentence_masks() for window in windows]),
        "node_mask": stack_padded([_range_masks(window.nodes.values(), num_tokens) for window in windows]),
        "edges": pad([_edge_rows(window) for window in windows], fill=-1, item_shape=(3,)),
    }


def _edge_rows(window: Window) -> list[tuple[int, int, int]]:
    """The window's edges, with each node named by its row in `node_mask`."""
    rows = {number: row for row, number in enumerate(window.nodes)}
    return sorted((rows[source], rows[target], edge_type) for source, target, edge_type in window.edges)


def _range_masks(ranges: Iterable[range], num_tokens: int) -> TokenMask:
    """[ranges, tokens]."""
    bounds = np.array([(positions.start, positions.stop) for positions in ranges]).reshape(-1, 2)
    positions = np.arange(num_tokens)
    return (bounds[:, :1] <= positions) & (positions < bounds[:, 1:])


def keep_outputs(windows: Sequence[Window], outputs: Mapping[str, Any]) -> None:
    """Give each window of a batch its rows of the model's logits and states."""
    for name, value in outputs.items():
        if isinstance(value, Tensor) and name != "loss":
            for window, rows in zip(windows, value, strict=True):
                window.outputs[name] = rows
