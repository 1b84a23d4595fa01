"""Read each question's chosen paragraphs."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ..common.subwords import SubwordTokenizer
from .configuration_git import GITConfig
from .git_choosing import Choice
from .git_comparisons import UNSETTLED, compare, is_unsettled, plan_comparison
from .git_decoder_reading import decode_answers, encode_windows
from .git_graph_builders import with_question
from .git_readings import Reading
from .git_span_reading import decode_spans, run_span_heads
from .git_windows import make_windows

# Doubtful paragraphs are added only while all can be expected to fit one window. English has about this many.
_CHARACTERS_PER_TOKEN = 3.5


class Request(NamedTuple):
    example: Mapping[str, Any]
    paragraphs: list[int]


def paragraphs_to_read(example: Mapping[str, Any], choice: Choice, config: GITConfig) -> list[int]:
    """The likeliest set. With `read_threshold` also others that may be needed, and all in order of that chance."""
    chosen = list(choice.selection.best())
    if config.read_threshold is None or choice.is_gold:
        return chosen

    marginals = choice.selection.marginals()
    lengths = {index: len(example["context"][index]["text"]) for index in marginals}
    room = config.window * _CHARACTERS_PER_TOKEN - len(example["question"]) - sum(lengths[index] for index in chosen)
    for index, chance in marginals.items():
        if index not in chosen and chance >= config.read_threshold and lengths[index] <= room:
            chosen.append(index)
            room -= lengths[index]
    return [index for index in marginals if index in chosen]


class Reader:
    """A model's reader with its tokenizer."""

    def __init__(self, model: Any, subwords: SubwordTokenizer, config: GITConfig) -> None:
        self.model = model
        self.subwords = subwords
        self.config = config

    def answer(self, examples: Sequence[Mapping[str, Any]], choices: Sequence[Choice], top_k: int) -> list[Reading]:
        """A reading for each example."""
        readings = {}
        requests = {}
        for number, (example, choice) in enumerate(zip(examples, choices, strict=True)):
            compared = self._answer_comparison(example, choice) if self.config.split_comparisons else None
            if compared is None:
                requests[number] = Request(example, paragraphs_to_read(example, choice, self.config))
            else:
                readings[number] = compared
        for (number, request), reading in zip(requests.items(), self.read(list(requests.values()), top_k), strict=True):
            candidates = list(choices[number].selection.marginals())
            if self.config.split_comparisons and is_unsettled(request.example, candidates, request.paragraphs):
                reading.doubt = UNSETTLED
            readings[number] = reading
        return [readings[number] for number in range(len(examples))]

    def _answer_comparison(self, example: Mapping[str, Any], choice: Choice) -> Reading | None:
        comparison = plan_comparison(example, list(choice.selection.marginals()))
        if comparison is None:
            return None
        requests = []
        for side in comparison.sides:
            requests.append(Request(with_question(example, side.question, self.config), side.paragraphs))
        top_k = 2 if comparison.kind == "both" else 1  # "Both" needs the chance of yes and that of no.
        return compare(example, comparison, self.read(requests, top_k))

    def read(self, requests: Sequence[Request], top_k: int) -> list[Reading]:
        """The windows of all requests share the encoder's batches."""
        windows_by_request = [make_windows(*request, self.subwords, self.config) for request in requests]
        all_windows = [window for windows in windows_by_request for window in windows]
        readings = []
        if self.config.has_decoder:
            encoded = iter(encode_windows(self.model, all_windows, self.subwords))
            for windows in windows_by_request:
                request_encoded = list(islice(encoded, len(windows)))
                readings.append(decode_answers(self.model, request_encoded, self.subwords, self.config, top_k))
        else:
            logits = iter(run_span_heads(self.model, all_windows, self.subwords))
            for windows in windows_by_request:
                readings.append(decode_spans(windows, list(islice(logits, len(windows))), self.config, top_k))
        return readings
