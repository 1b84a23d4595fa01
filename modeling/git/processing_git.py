"""Between text and `GITForMultiHopQA`: batches for training, and the steps from a question to its result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Self

import torch
from torch import Tensor
from transformers import AutoTokenizer

from ..common.backbones import load_pretrained
from ..common.batches import move_to_device, pad
from ..common.errors import InputError
from ..common.inputs import as_list, as_phrase, is_built, require
from ..common.processing import Example, ReaderProcessor
from ..common.subwords import SpellingTokenizer
from .configuration_git import GITConfig
from .git_answering import Reader, paragraphs_to_read
from .git_choosing import Choice, Chooser, gold_choice
from .git_hop_targets import HopLabel, hop_targets
from .git_labels import supporting_paragraphs
from .git_languages import foreign_paragraphs
from .git_reader_inputs import (
    citation_inputs,
    decoder_labels,
    labels_by_example,
    number_windows,
    reader_inputs,
    reader_labels,
)
from .git_results import AnswerOptions, make_result, nothing_found
from .git_retrieval import ContextSearch, Retriever, RetrieverSearch, gather
from .git_selector_inputs import pad_selector_inputs, selector_input
from .git_span_reading import decode_spans, logits_by_window
from .git_windows import Window, make_windows
from .graph.structure import DATASET_COLUMNS, add_structure
from .pipeline_git import MultiHopPipeline


class GITProcessor(ReaderProcessor):
    """Examples are `{"question": text, "context": paragraphs}`, with `answer` and `supporting_facts` for training.

    A paragraph is a string, a list of sentences, `{"title": ..., "text": either}` with any keys of the caller's, or a
    document of LangChain or Haystack.

    Args:
        config: The model's config.
        tokenizer: The reader's.
        selector_tokenizer: The selector's.

    Example:
        >>> processor = GITProcessor.from_config(model.config)
        >>> loss = model(**processor(labelled_examples)).loss
        >>> results = processor.predict(model, examples)
    """

    config_class = GITConfig
    pipeline_class = MultiHopPipeline
    options: ClassVar[tuple[str, ...]] = ("evidence", "handle_impossible_answer", "top_k", "retriever")
    dataset_columns = DATASET_COLUMNS
    add_structure = staticmethod(add_structure)

    def __init__(self, config: GITConfig, tokenizer: Any, selector_tokenizer: Any) -> None:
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

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        """The reader gets the supporting paragraphs, or all of them where none is marked."""
        inputs = self._encode_windows(examples, self._training_windows(examples))
        if "labels" in inputs and self.config.selector:
            selector_inputs = [selector_input(example, self.selector_subwords, self.config) for example in examples]
            inputs["selector_inputs"] = pad_selector_inputs(selector_inputs, self.selector_subwords.pad_id)
            inputs["labels"]["hops"] = hop_targets([_hop_label(example) for example in examples], self.config)
        return inputs

    def _training_windows(self, examples: Sequence[Example]) -> list[list[Window]]:
        windows_by_example = []
        for example in examples:
            paragraphs = supporting_paragraphs(example) or range(len(example["context"]))
            windows_by_example.append(make_windows(example, paragraphs, self.subwords, self.config))
        return windows_by_example

    def _encode_windows(self, examples: Sequence[Example], windows_by_example: list[list[Window]]) -> dict[str, Any]:
        all_windows = [window for windows in windows_by_example for window in windows]
        inputs: dict[str, Any] = reader_inputs(all_windows, self.subwords)
        inputs["example_windows"] = number_windows(windows_by_example)
        if self.config.has_decoder:
            inputs["sentence_features"] = citation_inputs(all_windows)

        is_labelled = [_is_labelled(example) for example in examples]
        if not any(is_labelled):
            return inputs
        if not all(is_labelled):
            raise InputError(f"example {is_labelled.index(False)} of the batch lacks its answer or supporting facts")
        labels = reader_labels(windows_by_example)
        marks = [[paragraph["is_supporting"] for paragraph in example["context"]] for example in examples]
        labels["paragraphs"] = pad(marks, dtype=bool)
        labels["is_impossible"] = torch.tensor([example["answer"] == "" for example in examples])
        if self.config.has_decoder:
            labels["answer_ids"] = decoder_labels(all_windows, self.subwords, self.config)
        return inputs | {"labels": labels, "example_labels": labels_by_example(labels, inputs["example_windows"])}

    @torch.no_grad()
    def predict(
        self,
        model: Any,
        examples: Sequence[Example],
        evidence: bool = False,
        handle_impossible_answer: bool | None = None,
        top_k: int = 1,
        retriever: Retriever | None = None,
    ) -> list[dict[str, Any]]:
        """Choose paragraphs, answer and cite.

        Args:
            model: A `GITForMultiHopQA`.
            examples: Raw or built.
            evidence: Add `sentence_scores`, for every sentence that was read, and `no_answer_score`.
            handle_impossible_answer: Answer "" where the context seems to hold no answer. False asks for a guess. By
                default a model declines if it has learnt to, which its config's `can_abstain` says.
            top_k: Above 1, add up to `top_k - 1` `alternatives`.
            retriever: `retriever(query, k)` returns paragraphs, and is called once a hop. The examples then need no
                `context`, and each result has the `queries`, and the `context` that was gathered.

        Returns:
            For each example: `answer`, `score`, `supporting_facts`, the `paragraphs` that were used, and how long text
            was handled. A model that can or may decline adds `no_answer_score`. A `note` says that the text is in an
            unknown language, or that a comparison could not be settled, so that any answer is only a guess.
        """
        options = AnswerOptions(evidence, _may_decline(model.config, handle_impossible_answer), top_k)
        if retriever is not None:
            return [self._retrieve_and_answer(model, example, retriever, options) for example in examples]
        examples = [add_structure(example, self.config, keep_metadata=True) for example in examples]
        readable = [example for example in examples if example["context"]]
        answers = iter(self._answer(model, readable, self.choose(model, readable), options) if readable else ())
        # A built row has no paragraphs where its data set's retrieval found none.
        declining = replace(options, may_decline=True)
        return [next(answers) if example["context"] else nothing_found(declining) for example in examples]

    def choose(self, model: Any, examples: Sequence[Example]) -> list[Choice]:
        """The selector's view of each built example."""
        if not self._selects(model):
            return [gold_choice(example) for example in examples]
        chooser = Chooser(model, self.selector_subwords, self.config)
        small_choices = iter(chooser.choose([example for example in examples if not self._needs_shortlist(example)]))
        choices = []
        for example in examples:
            if self._needs_shortlist(example):
                search = ContextSearch(example, self.config)
                choice = gather(example["question"], search, chooser, self.config).choice
                assert choice is not None  # A search of a context always finds something.
                choices.append(choice.renumbered(search.indices))
            else:
                choices.append(next(small_choices)[0])
        return choices

    def _selects(self, model: Any) -> bool:
        return model.selector is not None and not self.config.use_gold_paragraphs

    def _needs_shortlist(self, example: Example) -> bool:
        return self.config.shortlist_above is not None and len(example["context"]) > self.config.shortlist_above

    def _answer(
        self, model: Any, examples: Sequence[Example], choices: Sequence[Choice], options: AnswerOptions
    ) -> list[dict[str, Any]]:
        choices = [self._in_known_languages(model, *pair) for pair in zip(examples, choices, strict=True)]
        readings = Reader(model, self.subwords, self.config).answer(examples, choices, options.top_k)
        results = []
        for example, choice, reading in zip(examples, choices, readings, strict=True):
            results.append(make_result(model, example, choice, reading, self.config, options))
        return results

    def _in_known_languages(self, model: Any, example: Example, choice: Choice) -> Choice:
        """If the reader could not read a chosen paragraph, choose again among those that it can, if there are any."""
        if not foreign_paragraphs(example, paragraphs_to_read(example, choice, self.config), self.config):
            return choice
        foreign = foreign_paragraphs(example, sorted(choice.relevance), self.config)
        if len(foreign) == len(choice.relevance):
            return choice
        return Chooser(model, self.selector_subwords, self.config).choose_without(example, choice, foreign)

    def _retrieve_and_answer(
        self, model: Any, example: Example, retriever: Retriever, options: AnswerOptions
    ) -> dict[str, Any]:
        if not self._selects(model):
            raise InputError("a retriever needs a model that has a selector, and use_gold_paragraphs turned off")
        if is_built(example, "nodes") or example.get("nodes") is not None:
            raise InputError("a retriever takes raw examples without a graph, since it adds to their paragraphs")
        question = as_phrase(require(example, "question"), "question")
        given = example.get("context") or []
        given = [given] if isinstance(given, str) else as_list(given, "context")
        self.config.check_limit("max_paragraphs", len(given), "paragraphs")

        search = RetrieverSearch(retriever, given, self.config)
        gathered = gather(question, search, Chooser(model, self.selector_subwords, self.config), self.config)
        if gathered.choice is None:
            result = nothing_found(options)
        else:
            built = add_structure({"question": question, "context": search.items}, self.config, keep_metadata=True)
            [result] = self._answer(model, [built], [gathered.choice], options)
        return result | {"context": search.items, "queries": gathered.queries}

    @torch.no_grad()
    def predict_with_loss(
        self, model: Any, examples: Sequence[Example], handle_impossible_answer: bool | None = None
    ) -> tuple[Tensor, list[dict[str, Any]]]:
        """The loss of built, labelled examples and the results that `predict` gives them, for validation.

        The selector runs once. A span head reads again only where the chosen paragraphs are not the gold ones.
        """
        windows_by_example = self._training_windows(examples)
        inputs = move_to_device(self._encode_windows(examples, windows_by_example), model.device)
        outputs = model(**inputs, return_dict=True)
        loss = outputs.loss
        choices = []
        if model.selector is not None:
            chosen = Chooser(model, self.selector_subwords, self.config).choose(examples)
            labels = inputs["labels"]
            all_candidates = [candidates for _, candidates in chosen]
            loss = loss + model.selector.loss(all_candidates, labels["paragraphs"], labels["is_impossible"])
            choices = [choice for choice, _ in chosen]
        if not self._selects(model) or any(map(self._needs_shortlist, examples)):
            choices = self.choose(model, examples)

        options = AnswerOptions(may_decline=_may_decline(model.config, handle_impossible_answer))
        if self.config.has_decoder or self.config.split_comparisons or self.config.known_languages:
            return loss, self._answer(model, examples, choices, options)
        logits = iter(logits_by_window(outputs))
        results = []
        for example, choice, windows in zip(examples, choices, windows_by_example, strict=True):
            gold_logits = list(islice(logits, len(windows)))
            if paragraphs_to_read(example, choice, self.config) == supporting_paragraphs(example):
                reading = decode_spans(windows, gold_logits, self.config, options.top_k)
                results.append(make_result(model, example, choice, reading, self.config, options))
            else:
                results += self._answer(model, [example], [choice], options)
        return loss, results


def _may_decline(config: GITConfig, handle_impossible_answer: bool | None) -> bool:
    return bool(config.can_abstain if handle_impossible_answer is None else handle_impossible_answer)


def _hop_label(example: Example) -> HopLabel:
    return HopLabel(tuple(supporting_paragraphs(example)), len(example["context"]), example["answer"] == "")


def _is_labelled(example: Example) -> bool:
    is_impossible = example["answer"] == ""
    return is_impossible or bool(example["answer"] and supporting_paragraphs(example))
