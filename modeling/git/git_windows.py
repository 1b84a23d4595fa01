"""A question and its chosen paragraphs, as the windows of tokens that the reader takes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..common.backbones import max_input_tokens
from ..common.errors import InputError
from ..common.subwords import SubwordTokenizer, SubwordTokens
from .configuration_git import GITConfig
from .git_tokenized_text import NOWHERE, TokenizedText, overlapping_tokens
from .graph.stored import QUESTION_PART, check_graph_fits, joined_pairs

TokenMask = NDArray[np.bool_]
SentenceId = tuple[int, int]  # A paragraph's index, and a sentence's number in it.

# A window repeats a quarter of the last, so that an answer that one window cuts is whole in the next.
_OVERLAP_DIVISOR = 4
_MAX_QUESTION_SHARE = 0.75
# The model holds a table of all pairs of a window's nodes. This is eight nodes to each token of a usual window.
_MAX_NODES_IN_WINDOW = 4096


@dataclass
class Window:
    """What the reader takes at once."""

    example: Mapping[str, Any]
    ids: list[int]
    type_ids: list[int]
    question: range  # The positions of its tokens.
    places: NDArray[np.int64]  # [tokens, 4]: each token's paragraph, sentence, and start and end in the paragraph
    text: range  # Which tokens of the chosen paragraphs it has.
    text_start: int  # The position of the first of those.
    nodes: dict[int, range] = field(default_factory=dict)  # From a node's number in the example to its positions.
    edges: set[tuple[int, int, int]] = field(default_factory=set)  # The numbers of two nodes, and of a type.
    answers: list[range] = field(default_factory=list)  # The positions of each mention that the window does not cut.

    @cached_property
    def sentences(self) -> list[SentenceId]:
        """The sentences that have tokens here, in order."""
        distinct = dict.fromkeys(map(tuple, self.places[:, :2].tolist()))
        return [(paragraph, sentence) for paragraph, sentence in distinct if sentence >= 0]

    @cached_property
    def paragraphs(self) -> list[int]:
        return list(dict.fromkeys(paragraph for paragraph, _ in self.sentences))

    def sentence_masks(self) -> list[TokenMask]:
        return [(self.places[:, :2] == sentence).all(1) for sentence in self.sentences]

    def positions_of(self, text_tokens: range) -> range:
        """Where some tokens of the chosen paragraphs stand here, as far as they do."""
        shift = self.text_start - self.text.start
        return range(max(text_tokens.start, self.text.start) + shift, min(text_tokens.stop, self.text.stop) + shift)


def check_question_fits(num_tokens: int, window: int, setting: str) -> None:
    if num_tokens > window * _MAX_QUESTION_SHARE:
        raise InputError(
            f"the question has {num_tokens} tokens, which leaves no room for text in a {setting} of {window}"
        )


def make_windows(
    example: Mapping[str, Any], chosen: Sequence[int], subwords: SubwordTokenizer, config: GITConfig
) -> list[Window]:
    """The question with the `chosen` paragraphs. Nothing is cut: text that does not fit goes on in another window."""
    if config.has_decoder:
        question = f"{_as_written_question(example['question'])} {config.instruction}"
        size = config.window - subwords.overhead(1)  # T5's positions are relative, and have no end.
    else:
        question = example["question"]
        size = min(config.window, max_input_tokens(config.backbone or {})) - subwords.overhead(2)
    question_tokens = subwords.split([question])[0]
    question_ids = question_tokens.ids
    check_question_fits(len(question_ids), size, "window")
    text = TokenizedText(example, chosen, subwords, config)

    room = size - len(question_ids)
    overlap = room // _OVERLAP_DIVISOR
    windows = []
    for first in range(0, max(1, len(text.ids) - overlap), room - overlap):
        part = slice(first, first + room)
        text_ids = text.ids[part]
        if config.has_decoder:
            framed = subwords.frame(text_ids + question_ids)
            text_start = framed.starts[0]
            # The end token counts as the question's, since T5's heads rest on it when they have nothing to attend to.
            question_positions = range(text_start + len(text_ids), len(framed.ids))
        else:
            framed = subwords.frame(question_ids, text_ids)
            question_start, text_start = framed.starts
            question_positions = range(question_start, question_start + len(question_ids))

        places = [NOWHERE] * text_start + text.places[part]
        places += [NOWHERE] * (len(framed.ids) - len(places))
        text_range = range(first, first + len(text_ids))
        windows.append(
            Window(example, framed.ids, framed.type_ids, question_positions, np.array(places), text_range, text_start)
        )

    windows_by_node = _place_nodes(windows, text, question_tokens, config)
    _place_edges(windows, windows_by_node, config)
    _place_answers(windows, text)
    return windows


def _as_written_question(question: str) -> str:
    """With a capital and a question mark, which people leave out when they type and a T5 has learnt to expect."""
    question = question.strip()
    ending = "?" if question[-1].isalnum() else ""
    return question[0].upper() + question[1:] + ending


def _windows_with(text_tokens: range, windows: Sequence[Window]) -> range:
    """The numbers of the windows that have any of these tokens.

    Each node, edge and answer looks up its own windows. If each window searched them all, the time would be quadratic.
    """
    if not text_tokens:
        return range(0)
    first = bisect_right(windows, text_tokens.start, key=lambda window: window.text.stop)
    stop = bisect_left(windows, text_tokens.stop, key=lambda window: window.text.start)
    return range(first, stop)


def _place_nodes(
    windows: Sequence[Window], text: TokenizedText, question_tokens: SubwordTokens, config: GITConfig
) -> list[range]:
    """Give each window the nodes that have tokens in it, and return the numbers of each node's windows."""
    question = windows[0].example["question"]
    indent = len(question) - len(question.lstrip()) if config.has_decoder else 0  # A T5 gets the question without it.
    windows_by_node = []
    for number, node in enumerate(windows[0].example["nodes"]):
        if node.get("part") == QUESTION_PART:
            tokens = overlapping_tokens(question_tokens.spans, node["start"] - indent, node["end"] - indent)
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


def _place_answers(windows: Sequence[Window], text: TokenizedText) -> None:
    """Give each window the mentions of the answer that it has whole."""
    for span in windows[0].example.get("answer_spans", ()):
        tokens = text.tokens_of(span)
        if not text.covers(tokens, span):
            continue
        for index in _windows_with(tokens, windows):
            positions = windows[index].positions_of(tokens)
            if len(positions) == len(tokens):
                windows[index].answers.append(positions)
