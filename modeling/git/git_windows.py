"""A question and its chosen paragraphs, as the windows of tokens that the reader takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..common.backbones import max_input_tokens
from ..common.errors import InputError
from ..common.processing_reader import pad
from ..common.subwords import SubwordTokenizer
from .configuration_git import GITConfig
from .structure_git import answer_type, edge_pairs, sentences_of

Flags = NDArray[np.bool_]

NOWHERE = (-1, -1, 0, 0)


@dataclass
class Window:
    example: Mapping[str, Any]
    ids: list[int]
    type_ids: list[int]
    question: range
    places: NDArray[np.int64]  # [T, 4]: each token's paragraph, sentence, start and end; NOWHERE outside sentences

    @property
    def sentences(self) -> list[tuple[int, int]]:
        return [(p, s) for p, s in dict.fromkeys(map(tuple, self.places[:, :2].tolist())) if s >= 0]

    def sentence_masks(self) -> list[Flags]:
        return [(self.places[:, :2] == sentence).all(1) for sentence in self.sentences]

    def tokens_in(self, span: Mapping[str, int]) -> Flags:
        paragraphs, _, starts, ends = self.places.T
        inside: Flags = (paragraphs == span["paragraph"]) & (ends > span["start"]) & (starts < span["end"])
        return inside


def check_question(length: int, window: int, setting: str) -> None:
    if length > window * 3 // 4:
        raise InputError(f"the question has {length} tokens, which leaves no room for text in a {setting} of {window}")


def make_windows(
    example: Mapping[str, Any], chosen: Sequence[int], subwords: SubwordTokenizer, config: GITConfig
) -> list[Window]:
    """Nothing is cut: text that does not fit goes on in another window, which repeats a quarter of the last."""
    question = subwords.split([example["question"]])[0].ids
    size = min(config.window, max_input_tokens(config.backbone or {})) - subwords.overhead(2)
    check_question(len(question), size, "window")
    ids: list[int] = []
    places: list[tuple[int, int, int, int]] = []
    for index in chosen:
        paragraph = example["context"][index]
        sentences = sentences_of(paragraph)
        title, *pieces = subwords.split([f"{paragraph['title'] or ''}:", *(text.strip() for text in sentences)])
        ids += title.ids
        places += [NOWHERE] * len(title.ids)
        for number, (text, own) in enumerate(zip(sentences, pieces, strict=True)):
            if text.strip():
                offset = paragraph["sentence_spans"][number][0] + len(text) - len(text.lstrip())
                ids += own.ids
                places += [(index, number, offset + start, offset + end) for start, end in own.spans]

    room, windows = size - len(question), []
    for first in range(0, max(1, len(ids) - room // 4), room - room // 4):
        framed = subwords.frame(question, ids[first : first + room])
        (question_start, text_start), own_places = framed.starts, places[first : first + room]
        own_places = [NOWHERE] * text_start + own_places + [NOWHERE] * (len(framed.ids) - text_start - len(own_places))
        asked = range(question_start, question_start + len(question))
        windows.append(Window(example, framed.ids, framed.type_ids, asked, np.array(own_places)))
    return windows


def reader_inputs(windows: Sequence[Window], subwords: SubwordTokenizer, config: GITConfig) -> dict[str, Tensor]:
    steps = max(len(window.ids) for window in windows)
    graphs = [_graph(window, config) for window in windows]
    return {
        "input_ids": pad([window.ids for window in windows], subwords.pad_id),
        "attention_mask": pad([[1] * len(window.ids) for window in windows]),
        "token_type_ids": pad([window.type_ids for window in windows]),
        "question_mask": pad([[step in window.question for step in range(steps)] for window in windows], dtype=bool),
        "sentence_mask": _stacked([window.sentence_masks() for window in windows], steps),
        "node_mask": _stacked([masks for masks, _ in graphs], steps),
        "edges": pad([edges for _, edges in graphs], fill=-1, item_shape=(3,)),
    }


def reader_labels(by_example: Sequence[Sequence[Window]]) -> dict[str, Tensor]:
    windows = [window for own in by_example for window in own]
    bounds = [_answer_bounds(window) for window in windows]
    return {
        "start": pad([starts for starts, _ in bounds], dtype=bool),
        "end": pad([ends for _, ends in bounds], dtype=bool),
        "type": torch.tensor([answer_type(window.example["answer"]) for window in windows]),
        "support": pad([[_support(window, *place) for place in window.sentences] for window in windows], fill=-1),
        "weight": torch.tensor([1 / len(own) / len(by_example) for own in by_example for _ in own]),
    }


def _stacked(masks: list[list[Flags]], steps: int) -> Tensor:
    return pad(
        [[np.pad(mask, (0, steps - len(mask))) for mask in own] for own in masks], dtype=bool, item_shape=(steps,)
    )


def _graph(window: Window, config: GITConfig) -> tuple[list[Flags], list[tuple[int, int, int]]]:
    """The nodes that have tokens in the window, and the edges among them."""
    nodes, paragraphs = window.example["nodes"], set(window.places[:, 0].tolist())
    masks = {number: window.tokens_in(node) for number, node in enumerate(nodes) if node["paragraph"] in paragraphs}
    local = {number: index for index, number in enumerate(number for number, mask in masks.items() if mask.any())}
    edges = set()
    for source, target, kind in edge_pairs(window.example, local):
        if kind in config.edge_types:
            edges.add((local[source], local[target], config.edge_types.index(kind)))
        elif window.example["entity_finder"] is None:  # SAE's own kinds may be left out of the config, the user's not.
            raise InputError(f"edge type {kind!r} is not among the config's: {', '.join(config.edge_types)}")
    return [masks[number] for number in local], sorted(edges)


def _answer_bounds(window: Window) -> tuple[Flags, Flags]:
    starts, ends = np.zeros((2, len(window.ids)), bool)
    for span in window.example["answer_spans"]:
        tokens = window.tokens_in(span).nonzero()[0]
        if len(tokens) and window.places[tokens[0], 2] <= span["start"] and window.places[tokens[-1], 3] >= span["end"]:
            starts[tokens[0]] = ends[tokens[-1]] = True
    if window.example["answer_spans"] and not starts.any():
        starts[0] = ends[0] = True
    return starts, ends


def _support(window: Window, index: int, sentence: int) -> int:
    paragraph = window.example["context"][index]
    return int(sentence in paragraph["supporting_sentences"]) if paragraph["supporting_sentences"] else -1
