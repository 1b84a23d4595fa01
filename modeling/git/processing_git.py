"""Between text and `GITForMultiHopQA`: batches for training, and the steps from a question to its result."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import Any, ClassVar, Self, cast

import torch
from torch import Tensor
from transformers import AutoTokenizer, PreTrainedTokenizerBase

from ..common.backbones import load_pretrained
from ..common.batches import move_to_device
from ..common.errors import InputError
from ..common.inputs import as_phrase, is_built, require
from ..common.modeling import evaluating
from ..common.parts import load_part
from ..common.pipeline import CheckedExample
from ..common.processing import ReaderProcessor
from ..text.subwords import SpellingTokenizer
from .answers.confidence import confidence_features, confidence_labels
from .answers.results import AnswerOptions, closest_passages, foreign_paragraphs, format_result
from .configuration_git import COMPARISONS_PART, GITConfig
from .graph.builders import with_sentence_graph
from .graph.labels import supporting_paragraphs
from .graph.structure import DATASET_COLUMNS, add_structure
from .modeling_git import GITForMultiHopQA
from .pipeline_git import MultiHopPipeline
from .reading.reader import Reader
from .reading.training import blank_labels, is_labelled, labels_by_example, number_windows, reader_labels
from .reading.windows import keep_outputs, make_windows, window_tensors
from .selection.features import selector_input
from .selection.like_names import without_namesakes
from .selection.retrieval import ContextSearch, Retriever, RetrieverSearch, gather
from .selection.training import hop_label, hop_targets, pad_selector_inputs
from .types import Example, MultiHopResult, Reading, Request, Selection, Window

# Doubtful paragraphs are added only while all can be expected to fit one window. English has about this many.
_USUAL_CHARACTERS_PER_TOKEN = 3.5
_MIN_CALIBRATION_EXAMPLES = 20


class GITProcessor(ReaderProcessor):
    """Examples are `{"question": text, "context": paragraphs}`, with `answer` and `supporting_facts` for training.

    A paragraph is a string, a list of sentences, `{"title": ..., "text": either}` with any keys of the caller's, or a
    document of LangChain, Haystack or LlamaIndex.

    Args:
        config: The model's config.
        tokenizer: The reader's.
        selector_tokenizer: The selector's.
    """

    config: GITConfig
    config_class = GITConfig
    pipeline_class = MultiHopPipeline
    options: ClassVar[tuple[str, ...]] = ("evidence", "handle_impossible_answer", "top_k", "retriever")
    dataset_columns = DATASET_COLUMNS
    add_structure = staticmethod(add_structure)

    def __init__(
        self, config: GITConfig, tokenizer: PreTrainedTokenizerBase, selector_tokenizer: PreTrainedTokenizerBase
    ) -> None:
        super().__init__(config, tokenizer)
        self.selector_tokenizer = selector_tokenizer

    @classmethod
    def from_config(cls, config: GITConfig) -> Self:
        """The processor for a model made by `from_backbone`, with its backbones' tokenizers."""
        selector_name = config.selector_name_or_path or config.backbone_name_or_path
        tokenizer = load_pretrained(AutoTokenizer, config.backbone_name_or_path, config)
        selector_tokenizer = load_pretrained(AutoTokenizer, selector_name, config)
        return cls(config, tokenizer, selector_tokenizer)

    def to_dict(self) -> dict[str, Any]:
        """Only the model's config says whether it is calibrated, since training does not reach the processor's."""
        settings = super().to_dict()
        settings["config"].pop("calibrated", None)
        return settings

    @cached_property
    def subwords(self) -> SpellingTokenizer:
        return SpellingTokenizer(self.tokenizer)

    @cached_property
    def selector_subwords(self) -> SpellingTokenizer:
        return SpellingTokenizer(self.selector_tokenizer)

    # Answering.

    def predict(
        self,
        model: GITForMultiHopQA,
        examples: Sequence[Mapping[str, Any]],
        evidence: bool = False,
        handle_impossible_answer: bool | None = None,
        top_k: int = 1,
        retriever: Retriever | None = None,
    ) -> list[MultiHopResult]:
        """Select paragraphs, answer and cite.

        Args:
            model: The reader.
            examples: Raw or built.
            evidence: Add `sentence_scores`, for every sentence that was read, and `no_answer_score`.
            handle_impossible_answer: Answer "" where the context seems to hold no answer. False asks for a guess. By
                default a model declines if it has learnt to, which its config's `can_abstain` says.
            top_k: Above 1, add up to `top_k - 1` `alternatives`.
            retriever: `retriever(query, k)` returns paragraphs, and is called once a hop. One of LangChain, Haystack or
                LlamaIndex will do. The examples then need no `context`, and each result has the `queries`, the
                `context` that was gathered, and the three `closest` paragraphs.

        Returns:
            For each example: `answer`, `score`, `supporting_facts`, the `paragraphs` that were used, and how long text
            was handled. A model that can or may decline adds `no_answer_score`. A `note` says that the text is in an
            unknown language, or that a comparison could not be settled, so that any answer is only a guess.
        """
        options = AnswerOptions(evidence, _may_decline(model.config, handle_impossible_answer), top_k)
        if retriever is not None:
            return [self._retrieve_and_answer(model, example, retriever, options) for example in examples]
        built = [self._built(example) for example in examples]
        selections = self.select_paragraphs(model, built)
        readings = self.read_paragraphs(model, built, selections, top_k)
        return self._results(model, built, selections, readings, options)

    def select_paragraphs(self, model: GITForMultiHopQA, examples: Sequence[Example]) -> list[Selection]:
        """What the selector makes of each built example. That of an example without paragraphs is empty."""
        if not self._selects(model):
            return [_gold_selection(example) for example in examples]
        small = {number: example for number, example in enumerate(examples) if self._is_scored_whole(example)}
        whole_selections = dict(zip(small, self._select(model, small.values()), strict=True))
        selections = []
        for number, example in enumerate(examples):
            selection = whole_selections.get(number) or self._select_from_shortlist(model, example)
            selections.append(self._narrowed(model, example, selection))
        return selections

    def read_paragraphs(
        self,
        model: GITForMultiHopQA,
        examples: Sequence[Example],
        selections: Sequence[Selection],
        top_k: int = 1,
        gold_windows: Sequence[Sequence[Window]] = (),
    ) -> list[Reading]:
        """What the reader makes of the selected paragraphs. `gold_windows` that the model has run on are used again."""
        requests = []
        for number, (example, selection) in enumerate(zip(examples, selections, strict=True)):
            paragraphs = _paragraphs_to_read(example, selection, self.config)
            has_run = gold_windows and paragraphs == supporting_paragraphs(example)
            requests.append(Request(example, paragraphs, gold_windows[number] if has_run else ()))
        if not self.config.split_comparisons:
            return self._read(model, requests, top_k)
        read_with_comparisons: Callable[..., list[Reading]] = load_part(COMPARISONS_PART)
        return read_with_comparisons(requests, selections, partial(self._read, model), top_k, self.config)

    def _built(self, example: Mapping[str, Any]) -> Example:
        if not isinstance(example, CheckedExample):
            example = add_structure(example, self.config, keep_metadata=True)
        return cast(Example, example)

    def _selects(self, model: GITForMultiHopQA) -> bool:
        return bool(model.config.selector) and not self.config.use_gold_paragraphs

    def _is_scored_whole(self, example: Example) -> bool:
        return 0 < len(example["context"]) <= (self.config.shortlist_above or math.inf)

    def _select(self, model: GITForMultiHopQA, examples: Iterable[Example]) -> list[Selection]:
        return model.select([selector_input(example, self.selector_subwords, self.config) for example in examples])

    def _select_again(self, model: GITForMultiHopQA, example: Example, earlier: Selection) -> Selection:
        """For an example that has gained paragraphs at its end. Only those are encoded."""
        inputs = selector_input(example, self.selector_subwords, self.config)
        inputs.encoded = earlier.candidates.encoded if earlier.candidates else None
        [selection] = model.select([inputs])
        return selection

    def _select_from_shortlist(self, model: GITForMultiHopQA, example: Example) -> Selection:
        search = ContextSearch(example, self.config)
        selection, _ = gather(example["question"], search, partial(self._select_again, model), self.config)
        return selection.renumbered(search.indices)

    def _narrowed(self, model: GITForMultiHopQA, example: Example, selection: Selection) -> Selection:
        """Without the paragraphs that would mislead the reader."""
        return without_namesakes(example, self._in_known_languages(model, example, selection))

    def _in_known_languages(self, model: GITForMultiHopQA, example: Example, selection: Selection) -> Selection:
        """If the reader could not read a selected paragraph, select again among those that it can, if there are any."""
        if not foreign_paragraphs(example, _paragraphs_to_read(example, selection, self.config), self.config):
            return selection
        foreign = foreign_paragraphs(example, sorted(selection.relevance), self.config)
        known = sorted(selection.relevance.keys() - foreign)
        if not known:
            return selection
        paragraphs = [example["context"][index] for index in known]
        [among_known] = self._select(model, [with_sentence_graph(example["question"], paragraphs, self.config)])
        return replace(among_known.renumbered(known), foreign=foreign)

    def _read(self, model: GITForMultiHopQA, requests: Sequence[Request], top_k: int) -> list[Reading]:
        windows_by_request = []
        for example, paragraphs, windows in requests:
            windows_by_request.append(windows or make_windows(example, paragraphs, self.subwords, self.config))
        readings: list[Reading] = model.read(windows_by_request, self.subwords, top_k)
        return readings

    def _results(
        self,
        model: GITForMultiHopQA,
        examples: Sequence[Example],
        selections: Sequence[Selection],
        readings: Sequence[Reading],
        options: AnswerOptions,
    ) -> list[MultiHopResult]:
        results = []
        for example, selection, reading in zip(examples, selections, readings, strict=True):
            assessment = model.assess(example, selection, reading)
            results.append(format_result(example, selection, reading, assessment, options, self.config))
        return results

    def _retrieve_and_answer(
        self, model: GITForMultiHopQA, example: Mapping[str, Any], retriever: Retriever, options: AnswerOptions
    ) -> MultiHopResult:
        if not self._selects(model):
            raise InputError("a retriever needs a model that has a selector, and use_gold_paragraphs turned off")
        if is_built(example, "nodes") or example.get("nodes") is not None:
            raise InputError("a retriever takes raw examples without a graph, since it adds to their paragraphs")
        question = as_phrase(require(example, "question"), "question")
        search = RetrieverSearch(retriever, example.get("context") or [], self.config)
        selection, queries = gather(question, search, partial(self._select_again, model), self.config)

        if search.items:
            built = self._built({"question": question, "context": search.items})
        elif options.may_decline:
            built = with_sentence_graph(question, [], self.config)
        else:
            raise InputError(
                'the retriever found no paragraph; with handle_impossible_answer=True the answer is then ""'
            )
        selections = [self._narrowed(model, built, selection)]
        readings = self.read_paragraphs(model, [built], selections, options.top_k)
        [result] = self._results(model, [built], selections, readings, options)
        closest = closest_passages(built, selections[0])
        return {**result, "context": search.items, "queries": queries, "closest": closest}

    # Training, validation and calibration.

    def collate(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """A Trainer would leave a batch without `example_labels` out of its `label_ids`, and misalign the rest."""
        inputs = super().collate(examples)
        return inputs if "labels" in inputs else {**inputs, "example_labels": blank_labels(inputs)}

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        """The reader gets the supporting paragraphs, or all of them where none is marked."""
        inputs = self._reader_batch(self._gold_windows(examples))
        if "labels" in inputs and self.config.selector:
            selector_inputs = [selector_input(example, self.selector_subwords, self.config) for example in examples]
            inputs["selector_inputs"] = pad_selector_inputs(selector_inputs)
            inputs["labels"]["hops"] = hop_targets([hop_label(example) for example in examples], self.config)
        return inputs

    def _gold_windows(self, examples: Sequence[Example]) -> list[list[Window]]:
        windows_by_example = []
        for example in examples:
            if not example["context"]:
                raise InputError("field 'context' has no paragraphs")
            paragraphs = supporting_paragraphs(example) or range(len(example["context"]))
            windows_by_example.append(make_windows(example, paragraphs, self.subwords, self.config))
        return windows_by_example

    def _reader_batch(self, windows_by_example: list[list[Window]]) -> dict[str, Any]:
        reader: Reader[GITForMultiHopQA] = load_part(self.config.reader_part)()
        windows = list(chain.from_iterable(windows_by_example))
        inputs = window_tensors(windows, self.subwords) | reader.own_inputs(windows)
        inputs["example_windows"] = number_windows(windows_by_example)

        has_labels = [is_labelled(first.example) for first, *_ in windows_by_example]
        if not any(has_labels):
            return inputs
        if not all(has_labels):
            raise InputError(f"example {has_labels.index(False)} of the batch lacks its answer or supporting facts")
        labels = reader_labels(windows_by_example) | reader.own_labels(windows, self.subwords, self.config)
        return {**inputs, "labels": labels, "example_labels": labels_by_example(labels, inputs["example_windows"])}

    @torch.no_grad()
    def predict_with_loss(
        self, model: GITForMultiHopQA, examples: Sequence[Example], handle_impossible_answer: bool | None = None
    ) -> tuple[Tensor, list[MultiHopResult]]:
        """The loss of built, labelled examples and the results that `predict` gives them, for validation.

        The selector runs once. GIT runs again only where the selected paragraphs are not the gold ones.
        """
        gold_windows = self._gold_windows(examples)
        outputs = model(**move_to_device(self._reader_batch(gold_windows), model.device), return_dict=True)
        keep_outputs(list(chain.from_iterable(gold_windows)), outputs)
        loss = outputs.loss
        if model.config.selector:
            selections = self._select(model, examples)
            loss = loss + model.selection_loss(selections, [hop_label(example) for example in examples])
        if self._selects(model) and all(map(self._is_scored_whole, examples)):
            selections = [self._narrowed(model, *pair) for pair in zip(examples, selections, strict=True)]
        else:
            selections = self.select_paragraphs(model, examples)

        readings = self.read_paragraphs(model, examples, selections, gold_windows=gold_windows)
        options = AnswerOptions(may_decline=_may_decline(model.config, handle_impossible_answer))
        return loss, self._results(model, examples, selections, readings, options)

    def calibrate(self, model: GITForMultiHopQA, examples: Iterable[Mapping[str, Any]], batch_size: int = 8) -> int:
        """Fit the model's confidence head in place, so that a `score` is again the probability of being right.

        The head starts from its present weights, and is drawn towards them. A model that can decline keeps its way of
        doing so, unless some of the examples have no answer.

        Args:
            model: A reader that has a selector. Its config then says `calibrated`.
            examples: Raw or built ones that it was not trained on. Those without an `answer` are skipped.
            batch_size: Examples that are read at once.

        Returns:
            How many examples the head was fitted to. With fewer than 20 that is 0, and the model stays as it was.
        """
        if not self._selects(model):
            raise InputError("calibration needs a model that has a selector, and use_gold_paragraphs turned off")
        labelled = [example for example in map(self._built, examples) if example["answer"] is not None]
        features = []
        labels = []
        with evaluating(model):
            for first in range(0, len(labelled), batch_size):
                batch = labelled[first : first + batch_size]
                selections = self.select_paragraphs(model, batch)
                readings = self.read_paragraphs(model, batch, selections)
                for example, selection, reading in zip(batch, selections, readings, strict=True):
                    if reading.answers:
                        features.append(confidence_features(example, selection, reading))
                        labels.append(confidence_labels(example, reading.answers[0]))
        if len(features) < _MIN_CALIBRATION_EXAMPLES:
            return 0
        model.fit_confidence(torch.tensor(features), torch.tensor(labels).float())
        return len(features)


def _may_decline(config: GITConfig, handle_impossible_answer: bool | None) -> bool:
    return bool(config.can_abstain if handle_impossible_answer is None else handle_impossible_answer)


def _gold_selection(example: Example) -> Selection:
    if not example["context"]:
        return Selection({})
    gold = tuple(supporting_paragraphs(example))
    if not gold:
        raise InputError("with use_gold_paragraphs, or without a selector, supporting paragraphs must be marked")
    return Selection({gold: 1.0}, is_gold=True)


def _paragraphs_to_read(example: Example, selection: Selection, config: GITConfig) -> list[int]:
    """The likeliest set. With `read_threshold` also others that may be needed, and all in order of that probability."""
    chosen = list(selection.best())
    if config.read_threshold is None or selection.is_gold:
        return chosen

    marginals = selection.marginals()
    lengths = {index: len(example["context"][index]["text"]) for index in marginals}
    room = config.window * _USUAL_CHARACTERS_PER_TOKEN - len(example["question"])
    room -= sum(lengths[index] for index in chosen)
    for index, probability in marginals.items():
        if index not in chosen and probability >= config.read_threshold and lengths[index] <= room:
            chosen.append(index)
            room -= lengths[index]
    return [index for index in marginals if index in chosen]
